// Expands a set of formulas by one letter: the ways to satisfy it now, and what each leaves to the rest of the word.
//
// This is the tableau of Couvreur, "On-the-fly verification of linear temporal logic" (1999), with redundant terms
// dropped at every subformula as in Gastin and Oddoux, "Fast LTL to Büchi automata translation" (2001). Each
// subformula is expanded once a call; one with a single term costs its size, and alternatives multiply.
//
// Dropping terms loses no word. Call a term good for a word if the word meets its guard and obligations, and every
// eventuality that it puts off has a goal that is false now. A word that satisfies the formulas has a good term, a
// term that dominates a good one is good, and a run of good terms puts nothing off for ever. Co-safety formulas need
// no such care, because a dominating term is no further from the end of an informative prefix.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/logic/follower.hpp>
#include <semper/logic/ltl_table.hpp>

#include <algorithm>
#include <span>

namespace semper::detail {

class tableau {
public:
    /// A term is a sorted set of items. An item is a formula, with its role in the top bits.
    enum class role : u8 {
        guard,       ///< A literal over an unknown proposition, which must hold now.
        put_off,     ///< An eventuality that is put off, though its goal may hold now.
        obligation,  ///< A formula that must hold from the next letter on.
        waiting      ///< An eventuality that is put off at no loss.
    };
    static role role_of(u32 item) { return static_cast<role>(item >> ltl_table::number_bits); }
    static u32 formula_of(u32 item) { return item & static_cast<u32>(low_bits(ltl_table::number_bits)); }

    /// Terms by number, which stand for their disjunction.
    struct choice {
        u32 begin, end;
        [[nodiscard]] u32 size() const { return end - begin; }
    };

    tableau(const ltl_table& formulas, budget& payer)
        : formulas_(formulas), items_(payer), terms_(payer), known_(payer), expanded_(payer) {}

    /// The terms of the conjunction of `members`. They are valid until the next call.
    SEMPER_SHARED choice expand(std::span<const u32> members, const truth* letter) {
        while (!expanded_.empty()) known_[expanded_.pop_back()] = unexpanded;
        known_.resize(formulas_.size(), unexpanded);
        items_.clear();
        terms_.clear();
        letter_ = letter;
        cosafety_ = true;
        for (const u32 f : members) cosafety_ = cosafety_ && formulas_.is_cosafety(f);
        single(0);  // `anything`
        return all_of(members);
    }

    [[nodiscard]] std::span<const u32> items(u32 number) const { return items(terms_[number]); }

private:
    using op = ltl_table::op;

    struct term {
        std::size_t begin, end;
        u64 demands;  // a Bloom filter of the guard and of what is put off
    };

    static constexpr choice nothing{0, 0}, anything{0, 1}, unexpanded{none, none};
    /// A term is compared with this many others at most, and searched for implications up to this size.
    static constexpr u32 window = 128;

    static u32 item(role what, u32 f) { return static_cast<u32>(what) << ltl_table::number_bits | f; }
    static bool is_anything(choice c) { return c.begin == 0 && c.end == 1; }
    [[nodiscard]] std::span<const u32> items(const term& t) const { return {items_.data() + t.begin, t.end - t.begin}; }

    SEMPER_SHARED choice of(u32 f) {
        if (known_[f].begin == none) {
            items_.payer().spend();
            expanded_.push(f);
            known_[f] = compute(f);
        }
        return known_[f];
    }

    choice compute(u32 f) {
        const std::size_t base = items_.size();
        switch (formulas_.kind(f)) {
        case op::yes: return anything;
        case op::no: return nothing;
        case op::all: return all_of(formulas_.operands(f));
        case op::any: return any_of(formulas_.operands(f));
        case op::positive:
        case op::negative:
            if (const truth value = letter_[formulas_.proposition(f)]; value != truth::unknown)
                return (value == truth::yes) == (formulas_.kind(f) == op::positive) ? anything : nothing;
            items_.push(item(role::guard, f));
            return single(base);
        case op::next:
            for (const u32 g :
                 formulas_.operands(formulas_.kind(formulas_.right(f)) == op::all ? formulas_.right(f) : f))
                items_.push(item(role::obligation, g));
            return single(base);
        default: return unfold(f);
        }
    }

    /// `a U b` is `b | a & X(a U b)`, and `a R b` is `b & (a | X(a R b))`.
    SEMPER_SHARED choice unfold(u32 f) {
        const bool until = formulas_.is_until(f);
        const u32 goal = until ? formulas_.right(f) : formulas_.left(f);
        if (until && is_anything(of(goal))) return anything;
        const choice meanwhile = of(until ? formulas_.left(f) : formulas_.right(f));
        if (meanwhile.size() == 0) return until ? of(goal) : nothing;
        const choice reached = of(goal);
        if (is_anything(reached)) return meanwhile;

        const bool exclusive = reached.size() != 0 && formulas_.is_small_condition(goal);
        const std::size_t base = items_.size();
        items_.push(item(role::obligation, f));
        if (formulas_.is_eventuality(f))
            items_.push(item(cosafety_ || exclusive || reached.size() == 0 ? role::waiting : role::put_off, f));
        choice later = single(base);
        if (exclusive) later = product(later, of(goal ^ 1));
        return until ? sum(reached, product(meanwhile, later)) : product(meanwhile, sum(reached, later));
    }

    SEMPER_SHARED choice all_of(std::span<const u32> operands) {
        if (operands.size() == 1) return of(operands[0]);
        for (const u32 f : operands)
            if (of(f).size() == 0) return nothing;
        const std::size_t base = items_.size();
        for (const u32 f : operands)
            if (known_[f].size() == 1) copy_items(known_[f].begin);
        choice result = base == items_.size() ? anything : single(base);
        for (const u32 f : operands)
            if (known_[f].size() > 1) result = product(result, known_[f]);
        return result;
    }

    SEMPER_SHARED choice any_of(std::span<const u32> operands) {
        for (const u32 f : operands)
            if (is_anything(of(f))) return anything;
        const u32 first = terms_.count();
        for (const u32 f : operands) offer_all(first, known_[f]);
        return {first, terms_.count()};
    }

    SEMPER_SHARED choice sum(choice a, choice b) {
        if (a.size() == 0) return b;
        const u32 first = terms_.count();
        offer_all(first, a);
        offer_all(first, b);
        return {first, terms_.count()};
    }

    SEMPER_SHARED choice product(choice a, choice b) {
        if (is_anything(a)) return b;
        if (is_anything(b)) return a;
        const u32 first = terms_.count();
        for (u32 i = a.begin; i < a.end; ++i)
            for (u32 j = b.begin; j < b.end; ++j) {
                const std::size_t base = items_.size();
                copy_items(i);
                copy_items(j);
                if (single(base).size() == 0 || !offer(first, terms_.pop_back())) items_.resize(base);
            }
        return {first, terms_.count()};
    }

    SEMPER_SHARED void copy_items(u32 number) {
        items_.reserve(items_.size() + items(number).size());  // so that the source stays where it is
        items_.append(items(number));
    }

    /// Makes a term of the items from `base` on, unless they contradict each other.
    SEMPER_SHARED choice single(std::size_t base) {
        items_.payer().spend(items_.size() - base);
        items_.make_set(base);
        if (items_.has_opposites(base)) return nothing;
        u64 demands = 0;
        for (const u32 each : items_.from(base))
            if (role_of(each) < role::obligation) demands |= u64{1} << (mix(each) >> 58);
        keep({base, items_.size(), demands});
        return {terms_.count() - 1, terms_.count()};
    }

    SEMPER_SHARED void keep(const term& t) {
        if (terms_.count() == none - 1) throw limit_reached{limit::numbers};
        terms_.push_back(t);
    }

    SEMPER_SHARED void offer_all(u32 first, choice c) {
        const bool alone = first == terms_.count();
        for (u32 i = c.begin; i < c.end; ++i)
            if (alone) keep(term(terms_[i]));
            else offer(first, terms_[i]);
    }

    /// Adds `t` to the terms from `first` on and drops those that it dominates, unless it is dominated itself.
    SEMPER_SHARED bool offer(u32 first, term t) {
        const u32 rivals = std::min(terms_.count() - first, u32{window});
        items_.payer().spend(1 + rivals * (t.end - t.begin));
        for (u32 i = first; i < first + rivals; ++i)
            if (dominates(terms_[i], t)) return false;
        for (u32 i = first + rivals; i-- > first;)
            if (dominates(t, terms_[i])) terms_[i] = terms_.pop_back();
        keep(t);
        return true;
    }

    [[nodiscard]] SEMPER_SHARED bool dominates(const term& easy, const term& hard) const {
        if ((easy.demands & ~hard.demands) != 0) return false;
        const std::span<const u32> given = items(hard);
        std::size_t at = 0;
        for (const u32 each : items(easy)) {
            if (role_of(each) == role::waiting) break;
            while (at < given.size() && given[at] < each) ++at;
            if (at < given.size() && given[at] == each) continue;
            if (role_of(each) != role::obligation || !follows(formula_of(each), given)) return false;
        }
        return true;
    }

    [[nodiscard]] bool follows(u32 f, std::span<const u32> given) const {
        if (given.size() > window) return false;
        bool found = false;
        for (const u32 each : given)
            found = found || (role_of(each) == role::obligation && formulas_.implies(formula_of(each), f));
        return found;
    }

    const ltl_table& formulas_;
    const truth* letter_ = nullptr;
    bool cosafety_ = false;
    number_stack items_;
    buffer<term> terms_;
    buffer<choice> known_;  // by formula
    number_stack expanded_;
};

}  // namespace semper::detail
