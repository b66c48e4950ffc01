// How much of an object's audit is done, by the number of its calls.
//
// To compare two objects is to make every call on both, and each state has a successor to compare for every call. Left
// alone, that grows with the square. So beyond 1,000 calls the audit does at most the work that 1,000 would take, and a
// few comparisons for each state.
#pragma once

#include <semper/core/base.hpp>
#include <semper/search/space.hpp>

#include <algorithm>

namespace semper::detail {

class audit_effort {
public:
    explicit audit_effort(std::size_t calls)
        : calls_(std::max(calls, max_in_full)),
          period_(std::min(16 * calls_ * calls_ / (max_in_full * max_in_full), calls_ / 2)) {}

    [[nodiscard]] bool is_thinned() const { return calls_ > max_in_full; }

    /// How many comparisons are as costly as `count` with 1,000 calls.
    [[nodiscard]] std::size_t share_of(std::size_t count) const {
        return std::max<std::size_t>(count * max_in_full / calls_, 4);
    }

    /// How many take the place of `count` that are only a sample. The wider an object, the less of it they could cover.
    [[nodiscard]] std::size_t sample_of(std::size_t count) const { return share_of(share_of(count)); }

    /// Whether a thinned audit compares the transitions of successor `i`. A search that has failed does its batch
    /// again, a state at a time, and then only the successor that was picked last can be to blame.
    bool picks(const bench& on, std::size_t i, bool is_second_time) {
        if (is_second_time) return i == last_;
        ++seen_;
        if (seen_ > sample_of(4096) && mix(seen_) % period_ != 0) return false;
        last_ = on.source_count == 0 ? i : i - std::upper_bound(on.starts, on.starts + on.source_count, i)[-1];
        return true;
    }

private:
    static constexpr std::size_t max_in_full = 1000;

    std::size_t calls_, period_, seen_ = 0, last_ = unlimited;
};

}  // namespace semper::detail
