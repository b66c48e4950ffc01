// A stable sort by small keys, in linear time.
#pragma once

#include <semper/core/base.hpp>

#include <vector>

namespace semper::detail {

/// Calls `place(from, to)` for each position in `keys`, which are all below `limit`. Returns where each key's run
/// starts, and then the end of the last.
template <class Place>
std::vector<u32> sort_by_key(std::size_t limit, const std::vector<u32>& keys, const Place& place) {
    std::vector<u32> starts(limit + 2);
    for (const u32 key : keys) ++starts[key + std::size_t{2}];
    for (std::size_t i = 2; i < starts.size(); ++i) starts[i] += starts[i - 1];
    for (u32 from = 0; from < keys.size(); ++from) place(from, starts[keys[from] + std::size_t{1}]++);
    starts.pop_back();
    return starts;
}

}  // namespace semper::detail
