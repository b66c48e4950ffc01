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
#include <semper/run/past_memory.hpp>

#include <algorithm>
#include <utility>

namespace semper::detail {

class run_judge {
public:
    /// The property is in `work.out`, and its grouped form in `work`.
    SEMPER_COLD explicit run_judge(job& work)
        : work_(work), logic_(*work.grouped, work.with), automaton_(logic_.formulas, work.payer()), sets_(work.payer()),
          questions_(work.payer()), answers_(work.payer()), key_(work.payer()), targets_(work.payer()),
          moves_(work.payer()), letter_(work.payer()), triggers_(work.payer()), past_(automaton_, work.payer()),
          signals_(work.payer()) {
        const lowered denial = logic_.lower(*work.grouped, false, true);
        if (!denial.placeholders.empty() && !work.grouped->has_past)
            refuse_argument({"no single run can refute ", to_text(*work.out.for_report.property),
                             ", so random runs cannot test it; use check"});
        sets_.intern({});
        const u32 first = automaton_.state_of(with_signals(denial) ^ 1);
        start_ = sets_.intern({&first, 1});
        watch_triggers();
        letter_.resize(logic_.meanings.size(), truth::no);
    }

    [[nodiscard]] bool needs_successors() const { return work_.with.tests.need_successors(); }

    void start() {
        now_ = start_;
        memory_ = 0;
        is_first_ = true;
    }

    /// All that it keeps of the steps so far.
    [[nodiscard]] u64 progress() const { return u64{memory_} << 32 | now_; }

    /// Goes back to the `progress()` that it had after some step.
    void resume(u64 earlier) {
        now_ = static_cast<u32>(earlier);
        memory_ = static_cast<u32>(earlier >> 32);
        is_first_ = false;
    }

    /// Reads the one source of `on`. False if the formula is refuted, whichever action follows.
    bool arrive(const bench& on) {
        for (std::size_t p = 0; p < letter_.size(); ++p) {
            const meaning is = logic_.meanings[p];
            if (is.is_action) letter_[p] = truth::unknown;
            else if (is.index != none)
                letter_[p] = truth_of(is.index < state_graph::first_condition ||
                                      work_.with.tests.evaluate(is.index - state_graph::first_condition, on, 1) != 0);
        }
        if (!past_.empty()) past_.read(memory_, letter_.data());
        for (const past_signal each : signals_)
            if (each.needs_action) letter_[each.proposition] = truth::unknown;
        return successor(now_) != 0;
    }

    /// Reads the one action on `taken`. False if the formula is refuted.
    bool take(const bench& taken) {
        u32 kind = 0;
        if (work_.with.actions.has_tests()) work_.with.actions.sort(taken, &kind);
        for (std::size_t p = 0; p < letter_.size(); ++p)
            if (const meaning is = logic_.meanings[p]; is.is_action)
                letter_[p] = truth_of(is.index == none || work_.with.actions.passes(kind, is.index));
        if (!past_.empty()) memory_ = past_.read(memory_, letter_.data());
        note_triggers(is_first_);
        now_ = successor(now_);
        is_first_ = false;
        return now_ != 0;
    }

    /// Whether the formula is true if the run ends in the state that has arrived.
    bool accepts_end() {
        for (std::size_t p = 0; p < letter_.size(); ++p)
            if (logic_.meanings[p].is_action) letter_[p] = truth::no;
        u32 set = now_;
        // The last state repeats, and the letter is the same for ever once the memory of the past has come to rest.
        for (u32 memory = memory_, lap = 0;; ++lap, set = successor(set)) {
            const u32 after = past_.empty() ? memory : past_.read(memory, letter_.data());
            note_triggers(is_first_ && lap == 0);
            if (std::exchange(memory, after) == after) break;
        }
        const auto states = sets_[set];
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

    struct past_signal {
        u32 proposition;
        bool needs_action;  // it is open until the action is known
    };

    static truth truth_of(bool value) { return value ? truth::yes : truth::no; }

    /// The formula of `made`, whose placeholders are past-time operators and get their values from now on.
    SEMPER_COLD u32 with_signals(const lowered& made) {
        for (const lowered::placeholder& each : made.placeholders) {
            const auto is_it = [&](past_signal known) { return known.proposition == each.proposition; };
            if (std::any_of(signals_.begin(), signals_.end(), is_it)) continue;
            const node& f = *each.f;
            const u32 first = with_signals(logic_.lower(*f.operands[0], true, false));
            const u32 last = f.operands.size() == 1 ? first : with_signals(logic_.lower(*f.operands[1], true, false));
            past_.add(each.proposition, each.positive, f.what, first, last);
            signals_.push_back({each.proposition, f.has_action && f.what != op::previously});
        }
        return made.formula;
    }

    SEMPER_COLD void watch_triggers() {
        buffer<trigger> all(work_.payer());
        list_triggers(*work_.grouped, true, false, all);
        for (const trigger& each : all)
            if (const node& left = *each.implication->operands[0];
                !is_condition(*each.implication) && !left.has_path_operator && (!left.has_branching || left.has_past))
                triggers_.push_back({each, automaton_.state_of(with_signals(logic_.lower(left, true, false)))});
    }

    void note_triggers(bool is_first) {
        const auto fires = [&](const watched& each) {
            return (each.which.is_later || is_first) && automaton_.is_settled(each.state, letter_.data());
        };
        const watched* const end = std::remove_if(triggers_.begin(), triggers_.end(), fires);
        triggers_.resize(static_cast<std::size_t>(end - triggers_.begin()));
    }

    u32 successor(u32 set) {
        key_.clear();
        key_.resize(1 + (letter_.size() + 15) / 16, 0);
        key_[0] = set;
        for (std::size_t p = 0; p < letter_.size(); ++p)
            key_[1 + p / 16] |= static_cast<u32>(letter_[p]) << 2 * (p % 16);
        const u32 question = questions_.intern(key_);
        if (question == answers_.size()) answers_.push_back(work_out_successor(set));
        return answers_[question];
    }

    SEMPER_COLD u32 work_out_successor(u32 set) {
        moves_.clear();
        targets_.clear();
        for (const u32 state : sets_[set]) automaton_.moves(state, letter_.data(), moves_);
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
    past_memory past_;
    buffer<past_signal> signals_;
    u32 start_ = 0, now_ = 0, memory_ = 0;
    bool is_first_ = true;
};

}  // namespace semper::detail
