// The transition-based generalised Büchi automaton of LTL formulas, built as far as it is asked for.
//
// There is one acceptance condition for each eventuality.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/automaton_states.hpp>
#include <semper/logic/follower.hpp>
#include <semper/logic/ltl.hpp>
#include <semper/logic/tableau.hpp>

#include <span>

namespace semper::detail {

class automaton final : public follower {
public:
    /// `formulas` must outlive the automaton, and may go on growing.
    SEMPER_COLD automaton(const ltl& formulas, budget& payer)
        : formulas_(formulas), states_(formulas, payer), tableau_(formulas, payer), sets_(payer), scratch_(payer),
          seen_(payer), reads_(payer), recurrent_(payer), values_(payer) {
        sets_.intern({});
    }
    automaton(ltl&&, budget&) = delete;

    /// The state that accepts exactly the words that satisfy `formula`. States are numbered from 0 as they are found.
    SEMPER_COLD u32 state_of(u32 formula) {
        const bool splits = formula == ltl::top || formulas_.kind(formula) == op::all;
        const u32 state = states_.find(splits ? formulas_.operands(formula) : std::span<const u32>{&formula, 1});
        return state != none ? state : states_.find({&ltl::bottom, 1});
    }
    [[nodiscard]] u32 size() const { return states_.size(); }

    /// The eventualities that a move puts off, as sorted formulas.
    [[nodiscard]] std::span<const u32> pending(u32 set) const override { return sets_[set]; }
    /// The literals over unknown propositions that a move needs, as sorted formulas.
    [[nodiscard]] std::span<const u32> guard(u32 set) const { return sets_[set]; }

    SEMPER_SHARED std::span<const u32> reads(u32 state) override {
        if (state >= reads_.size()) reads_.resize(size(), none);
        if (reads_[state] == none) reads_[state] = find_reads(state);
        return sets_[reads_[state]];
    }

    /// Appends the moves of `state` on the letters that agree with `letter`.
    SEMPER_SHARED void moves(u32 state, const truth* letter, buffer<move>& out) override {
        const tableau::choice terms = tableau_.expand(states_[state], letter);
        for (u32 term = terms.begin; term < terms.end; ++term) {
            const u32 target = states_.find(select(term, role::obligation, role::obligation));
            if (target == none) continue;
            const u32 put_off = sets_.intern(select(term, role::put_off, role::waiting));
            out.push_back({target, put_off, sets_.intern(select(term, role::guard, role::guard))});
        }
    }

    /// Whether `state` has a move to "true" that needs no unknown proposition.
    bool is_settled(u32 state, const truth* letter) override { return all_hold(state, letter, false); }

    bool accepts_constant(u32 state, const truth* letter) override { return all_hold(state, letter, true); }

    SEMPER_SHARED bool may_accept(u32 state) override {
        if (state >= recurrent_.size()) recurrent_.resize(size(), none);
        if (recurrent_[state] == none) recurrent_[state] = can_recur(state) ? 1 : 0;
        return recurrent_[state] != 0;
    }

private:
    using op = ltl::op;
    using role = tableau::role;

    SEMPER_SHARED std::span<const u32> select(u32 term, role one, role other) {
        scratch_.clear();
        for (const u32 item : tableau_.items(term))
            if (tableau::role_of(item) == one || tableau::role_of(item) == other)
                scratch_.push(tableau::formula_of(item));
        if (one != other) scratch_.make_set(0);
        return scratch_.from(0);
    }

    /// Adds to `seen_` the subformulas of what is in it.
    SEMPER_COLD void descend(bool through_next) {
        for (u32 at = 0; at < seen_.size(); ++at)
            if (through_next || formulas_.kind(seen_[at]) != op::next) seen_.insert(formulas_.operands(seen_[at]));
    }

    SEMPER_COLD u32 find_reads(u32 state) {
        seen_.clear();
        seen_.insert(states_[state]);
        descend(false);
        scratch_.clear();
        for (u32 at = 0; at < seen_.size(); ++at)
            if (formulas_.is_literal(seen_[at])) scratch_.push(formulas_.proposition(seen_[at]));
        scratch_.make_set(0);
        return sets_.intern(scratch_.from(0));
    }

    /// Only `R` and `W` can last for ever, so on an accepting cycle every other member comes again from inside one.
    SEMPER_COLD bool can_recur(u32 state) {
        seen_.clear();
        for (const u32 f : states_[state])
            if (formulas_.is_eventuality(f ^ 1)) seen_.insert(f);
        descend(true);
        const u32 renewable = seen_.size();
        seen_.insert(states_[state]);
        return seen_.size() == renewable;
    }

    SEMPER_SHARED bool all_hold(u32 state, const truth* letter, bool for_ever) {
        seen_.clear();
        values_.clear();
        bool all = true;
        for (const u32 f : states_[state]) all = all && holds(f, letter, for_ever);
        return all;
    }

    /// Whether `f` holds by `letter` alone, or else when that letter is repeated `for_ever`.
    SEMPER_SHARED bool holds(u32 f, const truth* letter, bool for_ever) {
        if (formulas_.is_literal(f))
            return letter[formulas_.proposition(f)] == (formulas_.kind(f) == op::positive ? truth::yes : truth::no);
        if (const u32 place = seen_.place_of(f); place != none) return values_[place] != 0;
        const op kind = formulas_.kind(f);
        std::span<const u32> deciding = formulas_.operands(f);
        if (kind == op::until || kind == (for_ever ? op::release : op::weak_until)) deciding = deciding.last(1);
        if (kind == op::next && !for_ever) return false;
        const bool needs_all = kind == op::yes || kind == op::all || formulas_.is_release(f);
        bool value = needs_all;
        for (std::size_t i = 0; i < deciding.size() && value == needs_all; ++i)
            value = holds(deciding[i], letter, for_ever);
        seen_.insert(f);
        values_.push(value ? 1 : 0);
        return value;
    }

    const ltl& formulas_;
    automaton_states states_;
    tableau tableau_;
    interner<u32> sets_;
    number_stack scratch_;
    formula_set seen_;
    buffer<u32> reads_, recurrent_;  // by state
    number_stack values_;            // by place in `seen_`
};

}  // namespace semper::detail
