// Sets of letters as reduced ordered binary decision diagrams, so that equal sets are equal numbers.
//
// See Brace, Rudell and Bryant, "Efficient implementation of a BDD package" (1990). 0 is the set of all letters, and
// `s ^ 1` is the complement of `s`. An intersection costs up to the product of the sizes, and recurses once for each
// proposition.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace semper::detail {

class letter_sets {
public:
    static constexpr u32 all = 0, empty = 1;

    explicit letter_sets(budget& payer) : nodes_(payer), recent_(payer, 256, {}) {
        nodes_.intern(std::array{none, all, all});
    }

    [[nodiscard]] budget& payer() const { return recent_.payer(); }
    /// Every set is below twice this.
    [[nodiscard]] u32 size() const { return nodes_.size(); }

    /// The letters in which a proposition is true.
    u32 with(u32 proposition) { return make(proposition, empty, all); }

    /// The lowest proposition that a set depends on, or `none`.
    [[nodiscard]] u32 first(u32 set) const { return words(set)[0]; }
    /// The set for one value of `proposition`, which is no higher than `first(set)`.
    [[nodiscard]] u32 given(u32 set, u32 proposition, bool value) const {
        return first(set) == proposition ? words(set)[value ? 2 : 1] ^ (set & 1) : set;
    }

    u32 either(u32 a, u32 b) { return both(a ^ 1, b ^ 1) ^ 1; }
    u32 without(u32 a, u32 b) { return both(a, b ^ 1); }

    SEMPER_SHARED u32 both(u32 a, u32 b) {
        if (a > b) std::swap(a, b);
        if (a == all || a == b) return b;
        if (a == empty || a == (b ^ 1)) return empty;
        if (const memo known = slot(a, b); known.a == a && known.b == b) return known.result;
        payer().spend();
        const u32 p = std::min(first(a), first(b));
        const u32 low = both(given(a, p, false), given(b, p, false));
        const u32 result = make(p, low, both(given(a, p, true), given(b, p, true)));
        slot(a, b) = {a, b, result};
        return result;
    }

private:
    struct memo {
        u32 a = 0, b = 0, result = 0;
    };

    [[nodiscard]] const u32* words(u32 set) const { return nodes_.all_words() + std::size_t{3} * (set / 2); }
    memo& slot(u32 a, u32 b) { return recent_[mix(u64{a} << 32 | b) & (recent_.size() - 1)]; }

    u32 make(u32 proposition, u32 low, u32 high) {
        if (low == high) return low;
        if (2 * std::size_t{size()} > recent_.size()) recent_.resize(2 * recent_.size(), {});
        const u32 flip = high & 1;
        return 2 * nodes_.intern(std::array{proposition, low ^ flip, high ^ flip}) + flip;
    }

    interner<u32> nodes_;
    buffer<memo> recent_;
};

}  // namespace semper::detail
