// Follows a formula along one run of a model, by the subset construction on its automaton, as far as runs need it.
//
// The run has refuted the formula once no state of the automaton is left, or if it may end where none accepts the
// last state for ever. A step that has been seen before costs its atoms and two look-ups.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/lowering.hpp>
#include <semper/check/property.hpp>
#include <semper/check/warnings.hpp>
#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/automaton.hpp>

#include <algorithm>

namespace semper::detail {

class run_judge {
public:
    /// The property is in `work.out`, and its grouped form in `work`.
    SEMPER_COLD explicit run_judge(job& work)
        : work_(work), logic_(*work.grouped, work.with), automaton_(logic_.formulas, work.payer()), sets_(work.payer()),
          questions_(work.payer()), answers_(work.payer()), key_(work.payer()), targets_(work.payer()),
          moves_(work.payer()), letter_(work.payer()), triggers_(work.payer()) {
        const lowered denial = logic_.lower(*work.grouped, false, true);
        if (!denial.placeholders.empty())
            refuse_argument({"no single run can refute ", to_text(*work.out.for_report.property),
                             ", so random runs cannot test it; use check"});
        sets_.intern({});
        const u32 first = automaton_.state_of(denial.formula ^ 1);
        start_ = sets_.intern({&first, 1});
        watch_triggers();
        letter_.resize(logic_.meanings.size(), truth::no);
    }

    [[nodiscard]] bool needs_successors() const { return work_.with.tests.need_successors(); }

    void start() {
        now_ = start_;
        is_first_ = true;
    }

    /// Reads the one source of `on`. False if the formula is refuted, whichever action follows.
    bool arrive(const bench& on) {
        for (std::size_t p = 0; p < letter_.size(); ++p) {
            const meaning is = logic_.meanings[p];
            if (is.is_action) letter_[p] = truth::unknown;
            else
                letter_[p] = truth_of(is.index < state_graph::first_condition ||
                                      work_.with.tests.evaluate(is.index - state_graph::first_condition, on, 1) != 0);
        }
        return successor() != 0;
    }

    /// Reads the one action on `taken`. False if the formula is refuted.
    bool take(const bench& taken) {
        u32 kind = 0;
        if (work_.with.actions.has_tests()) work_.with.actions.sort(taken, &kind);
        for (std::size_t p = 0; p < letter_.size(); ++p)
            if (const meaning is = logic_.meanings[p]; is.is_action)
                letter_[p] = truth_of(is.index == none || work_.with.actions.passes(kind, is.index));
        note_triggers();
        now_ = successor();
        is_first_ = false;
        return now_ != 0;
    }

    /// Whether the formula is true if the run ends in the state that has arrived.
    bool accepts_end() {
        for (std::size_t p = 0; p < letter_.size(); ++p)
            if (logic_.meanings[p].is_action) letter_[p] = truth::no;
        note_triggers();
        const auto states = sets_[now_];
        return std::any_of(states.begin(), states.end(),
                           [&](u32 state) { return automaton_.accepts_constant(state, letter_.data()); });
    }

    /// Warns of the implications whose left side no run has made true.
    SEMPER_COLD void warn_of_triggers() {
        warn_of_unfired_conditions(work_);
        for (const watched& each : triggers_) warn_of_trigger(work_.out, each.which);
    }

private:
    struct watched {
        trigger which;
        u32 state;  // which is settled where the left side is true
    };

    static truth truth_of(bool value) { return value ? truth::yes : truth::no; }

    SEMPER_COLD void watch_triggers() {
        buffer<trigger> all(work_.payer());
        list_triggers(*work_.grouped, true, false, all);
        for (const trigger& each : all)
            if (const node& left = *each.implication->operands[0];
                !is_condition(*each.implication) && !left.has_path_operator && !left.has_branching)
                triggers_.push_back({each, automaton_.state_of(logic_.lower(left, true, false).formula)});
    }

    void note_triggers() {
        const auto fires = [&](const watched& each) {
            return (each.which.is_later || is_first_) && automaton_.is_settled(each.state, letter_.data());
        };
        const watched* const end = std::remove_if(triggers_.begin(), triggers_.end(), fires);
        triggers_.resize(static_cast<std::size_t>(end - triggers_.begin()));
    }

    u32 successor() {
        key_.clear();
        key_.resize(1 + (letter_.size() + 15) / 16, 0);
        key_[0] = now_;
        for (std::size_t p = 0; p < letter_.size(); ++p)
            key_[1 + p / 16] |= static_cast<u32>(letter_[p]) << 2 * (p % 16);
        const u32 question = questions_.intern(key_);
        if (question == answers_.size()) answers_.push_back(work_out_successor());
        return answers_[question];
    }

    SEMPER_COLD u32 work_out_successor() {
        moves_.clear();
        targets_.clear();
        for (const u32 state : sets_[now_]) automaton_.moves(state, letter_.data(), moves_);
        for (const automaton::move& each : moves_) targets_.push(each.target);
        targets_.make_set(0);
        return sets_.intern(targets_.from(0));
    }

    job& work_;
    lowering logic_;
    automaton automaton_;
    interner<u32> sets_;       // of the automaton's states; 0 is the empty one
    interner<u32> questions_;  // a set and a letter
    buffer<u32> answers_, key_;
    number_stack targets_;
    buffer<automaton::move> moves_;
    buffer<truth> letter_;
    buffer<watched> triggers_;  // that have not fired
    u32 start_ = 0, now_ = 0;
    bool is_first_ = true;
};

}  // namespace semper::detail
