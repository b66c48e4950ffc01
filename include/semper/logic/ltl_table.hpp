// The store of LTL formulas in negation normal form, and what their syntax alone shows.
//
// Formulas are hash-consed in pairs: `f ^ 1` is the negation of `f`, so a rule and its dual are written once. An
// operand's number is below its formula's. The eventual and universal classes are those of Etessami and Holzmann,
// "Optimizing Büchi automata" (2000); implication follows Somenzi and Bloem, "Efficient Büchi automata from LTL
// formulae" (2000), cut off after a fixed number of steps.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace semper::detail {

/// A list of numbers that is used as a stack of sets: each runs from some `base` to the end.
class number_stack : public buffer<u32> {
public:
    using buffer::buffer;

    SEMPER_SHARED void push(u32 number) { push_back(number); }
    [[nodiscard]] std::span<const u32> from(std::size_t base) const { return {data() + base, size() - base}; }

    /// Sorts the numbers from `base` on and drops repeats.
    SEMPER_SHARED void make_set(std::size_t base) {
        if (size() - base < 2) return;
        std::qsort(data() + base, size() - base, sizeof(u32), [](const void* left, const void* right) {
            const u32 a = *static_cast<const u32*>(left), b = *static_cast<const u32*>(right);
            return a < b ? -1 : static_cast<int>(a > b);
        });
        u32* last = data() + base;
        for (const u32 number : from(base + 1))
            if (number != *last) *++last = number;
        resize(static_cast<std::size_t>(last + 1 - data()));
    }

    /// Whether the set of formulas from `base` on holds one together with its negation.
    [[nodiscard]] SEMPER_SHARED bool has_opposites(std::size_t base) const {
        for (std::size_t i = base + 1; i < size(); ++i)
            if (((*this)[i - 1] ^ 1) == (*this)[i]) return true;
        return false;
    }
};

class ltl_table {
public:
    static constexpr u32 top = 0, bottom = 1;
    /// Formula numbers fit in this many bits.
    static constexpr u32 number_bits = 30;

    /// Duals are neighbours, and `next` is its own. `F a` is `true U a`, and `G a` is `false R a`.
    enum class op : u8 { yes, no, positive, negative, all, any, until, release, weak_until, strong_release, next };

    explicit ltl_table(budget& payer) : nodes_(payer), facts_(payer), key_(payer) { make(op::yes, {}); }

    [[nodiscard]] u32 size() const { return facts_.count(); }
    [[nodiscard]] op kind(u32 f) const { return facts_[f].kind; }
    [[nodiscard]] bool is_literal(u32 f) const { return kind(f) == op::positive || kind(f) == op::negative; }
    /// Whether it is `a U b` or `a W b`.
    [[nodiscard]] bool is_until(u32 f) const { return kind(f) == op::until || kind(f) == op::weak_until; }
    /// Whether it is `a R b` or `a M b`.
    [[nodiscard]] bool is_release(u32 f) const { return is_until(f ^ 1); }
    /// Whether it is `a U b` or `a M b`, which cannot be put off for ever.
    [[nodiscard]] bool is_eventuality(u32 f) const { return kind(f) == op::until || kind(f) == op::strong_release; }

    /// Valid until the next formula is made. A literal has none.
    [[nodiscard]] SEMPER_SHARED std::span<const u32> operands(u32 f) const {
        return is_literal(f) ? std::span<const u32>{} : nodes_[f].subspan(1);
    }
    [[nodiscard]] u32 left(u32 f) const { return facts_[f].first; }
    /// The last operand, so also the only one of `next`.
    [[nodiscard]] u32 right(u32 f) const { return facts_[f].last; }
    [[nodiscard]] u32 proposition(u32 literal) const { return left(literal); }

    /// Whether a word that satisfies `f` still does with anything put in front: `f` is `F f`.
    [[nodiscard]] bool is_eventual(u32 f) const { return facts_[f].eventual; }
    [[nodiscard]] bool is_universal(u32 f) const { return is_eventual(f ^ 1); }
    /// Whether it has no `G`, `R` or `W`.
    [[nodiscard]] bool is_cosafety(u32 f) const { return facts_[f].cosafety; }
    [[nodiscard]] bool is_safety(u32 f) const { return is_cosafety(f ^ 1); }
    /// Whether it has no temporal operator and only a few literals.
    [[nodiscard]] bool is_small_condition(u32 f) const { return facts_[f].weight < heavy; }

    /// True only if `f` implies `g`. Every rule also holds of informative prefixes (Kupferman and Vardi, "Model
    /// checking of safety properties", 2001), so putting `g` for `f` never delays the end of a co-safety formula.
    [[nodiscard]] SEMPER_SHARED bool implies(u32 f, u32 g) const {
        int fuel = 128;
        return proves(f, g, fuel);
    }

protected:
    [[nodiscard]] budget& payer() const { return facts_.payer(); }

    /// The formula exactly as given. For a literal, the one word is its proposition.
    SEMPER_COLD u32 make(op what, std::span<const u32> words) {
        payer().spend(1 + words.size());
        if (size() >> number_bits != 0) throw limit_reached{limit::numbers};
        const u32 known = size(), f = add(what, words, 0);
        if (f == known) add(what == op::next ? what : op(static_cast<u8>(what) ^ 1), words, is_literal(f) ? 0 : 1);
        return f;
    }

private:
    static constexpr u32 heavy = 16;

    struct facts {
        u64 literals;  // a Bloom filter
        u32 first, last;
        u32 weight;  // the number of literals, up to `heavy`, which a temporal operator weighs too
        op kind;
        bool eventual, cosafety;
    };

    SEMPER_COLD u32 add(op what, std::span<const u32> words, u32 flip) {
        key_.clear();
        key_.push(static_cast<u32>(what));
        for (const u32 word : words) key_.push(word ^ flip);
        const u32 f = nodes_.intern(key_.from(0));
        if (f < size()) return f;
        facts_.push_back({0, key_[words.empty() ? 0 : 1], key_.back(), what > op::any ? heavy : 0, what, true,
                          what != op::release && what != op::weak_until});
        facts& made = facts_.back();
        if (is_literal(f)) {
            made.literals = u64{1} << (mix(f) >> 58);
            made.weight = 1;
            made.eventual = false;
        }
        for (const u32 operand : operands(f)) {
            made.literals |= facts_[operand].literals;
            made.weight = std::min(made.weight + facts_[operand].weight, u32{heavy});
            made.eventual = made.eventual && is_eventual(operand);
            made.cosafety = made.cosafety && is_cosafety(operand);
        }
        if (what == op::release || what == op::strong_release) made.eventual = is_eventual(made.last);
        if (what == op::until) made.eventual = made.first == top || is_eventual(made.last);
        return f;
    }

    SEMPER_COLD bool proves(u32 f, u32 g, int& fuel) const {
        if (f == g || f == bottom || g == top) return true;
        if (--fuel < 0 || (facts_[f].literals & facts_[g].literals) == 0) return false;
        if (kind(g) == op::all) return each_proves(g ^ 1, f ^ 1, fuel);
        if (kind(f) == op::any) return each_proves(f, g, fuel);
        return proves_by_premise(f, g, fuel) || proves_by_premise(g ^ 1, f ^ 1, fuel);
    }

    SEMPER_COLD bool each_proves(u32 f, u32 g, int& fuel) const {
        for (const u32 operand : operands(f))
            if (!proves(operand, g, fuel)) return false;
        return true;
    }

    /// The rules that take `f` apart. Those that take `g` apart are their contrapositives.
    SEMPER_COLD bool proves_by_premise(u32 f, u32 g, int& fuel) const {
        if (kind(f) == op::all) {
            for (const u32 operand : operands(f))
                if (fuel < 0 || proves(operand, g, fuel)) return fuel >= 0;
            return false;
        }
        const u32 a = left(f), b = right(f);
        if (kind(f) == op::next)
            return (kind(g) == op::next && proves(b, right(g), fuel)) || (is_eventual(g) && proves(b, g, fuel));
        const bool may_wait = is_until(g) && (is_eventuality(f) || !is_eventuality(g));
        if (is_release(f))
            return proves(b, g, fuel) || (may_wait && proves(b, left(g), fuel) && proves(a, right(g), fuel));
        return is_until(f) && proves(b, g, fuel) &&
               ((is_eventuality(f) && is_eventual(g)) || (may_wait && proves(a, left(g), fuel)) || proves(a, g, fuel));
    }

    interner<u32> nodes_;
    buffer<facts> facts_;
    number_stack key_;
};

}  // namespace semper::detail
