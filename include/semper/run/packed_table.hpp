// A table of up to ten rows, as one word for each key: the next state is `word >> state`, cut to six bits.
//
// The word does not depend on the state, so an event waits for a shift where it would wait for a load. With up to
// eight keys there is also a word for each four events in a row.
#pragma once

#include <semper/core/base.hpp>
#include <semper/run/event_keys.hpp>
#include <semper/run/monitor_table.hpp>

#include <algorithm>
#include <vector>

namespace semper::detail {

struct packed_table {
    /// A state is its row times this.
    static constexpr u32 width = 6, max_rows = 64 / width, few_keys = 8;

    std::vector<u64> by_key;   ///< Empty if the table does not fit.
    std::vector<u64> by_four;  ///< By four keys as octal digits, the first event's on top. Empty if they do not fit.

    SEMPER_COLD void pack(const monitor_table& table, const event_keys& keys) {
        if (table.rows() > max_rows || keys.count == 0) return;
        for (u32 key = 0; key < std::max(keys.count, +few_keys); ++key) {
            const u32 letter = keys.letters[std::min(key, keys.count - 1)];
            u64& word = by_key.emplace_back();
            for (u32 row = 0; row < table.rows(); ++row)
                word |= u64{table.next[row * table.width + letter]} / table.width * width << row * width;
        }
        if (keys.count <= few_keys) by_four = doubled(doubled(by_key, table.rows()), table.rows());
    }

private:
    SEMPER_SHARED static std::vector<u64> doubled(const std::vector<u64>& words, u32 rows) {
        std::vector<u64> pairs;
        for (const u64 first : words)
            for (const u64 second : words) {
                u64& both = pairs.emplace_back();
                for (u32 state = 0; state < rows * width; state += width)
                    both |= (second >> (first >> state & 63) & 63) << state;
            }
        return pairs;
    }
};

}  // namespace semper::detail
