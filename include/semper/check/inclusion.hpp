// Trace inclusion and equivalence: the choice of search, and the report of a trace that only one model has.
#pragma once

#include <semper/check/antichain_search.hpp>
#include <semper/check/comparison.hpp>
#include <semper/check/inclusion_sweep.hpp>
#include <semper/check/subsets.hpp>
#include <semper/check/warnings.hpp>
#include <semper/core/base.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace semper::detail {

/// Whether the traces of one side are traces of the other.
class inclusion {
public:
    SEMPER_COLD inclusion(duel& of, std::size_t which, bool infinite)
        : duel_(of), which_(which), side_(*of.sides[which]), allowed_(*of.sides[1 - which], infinite),
          sweep_(std::make_unique<inclusion_sweep>(side_, allowed_)) {}

    stage now = stage::going;

    [[nodiscard]] const statistics& stats() const { return antichains_ ? antichains_->stats : sweep_->stats; }

    /// Goes on for about `more` pairs.
    SEMPER_COLD void run(std::size_t more) {
        enough_ += more;
        if (sweep_) now = sweep_->run(enough_);
        if (now == stage::given_up) {
            antichains_ = std::make_unique<antichain_search>(side_, allowed_);
            sweep_.reset();
        }
        if (antichains_) now = antichains_->run(enough_);
    }

    SEMPER_COLD void explain() {
        const grace for_trace(side_.payer());
        side_.record(antichains_ ? *antichains_->counterexample : *sweep_->counterexample);
        recording& run = *side_.run;
        const buffer<u32> word = side_.spell();
        u32 set = subsets::root;
        std::size_t step = 0;
        for (u32 next = 0; step < word.size() && (next = allowed_.after(set, word[step])) != none; ++step) set = next;
        if (step + 1 < word.size() || (step == word.size() && (!allowed_.is_infinite || allowed_.can_rest(set))))
            throw_model_error("it is not deterministic: an atom gave another answer when a trace was replayed", run);

        std::vector<std::string>& seen = duel_.out.observed;
        for (const u32 letter : word)
            if (letter >= letters::first) seen.push_back(side_.words.name(letter));
        duel_.show_run(which_, "A run");
        append(duel_.text, {"Observed: ", seen.empty() ? "nothing" : listed(seen), "\n"});
        if (step < word.size()) explain_refusal(set);
        else explain_rest(run.loop == unlimited);
        duel_.out.verdict = verdict::violated;
    }

    /// Finite traces do not show that a model has stopped, and one that does nothing refines anything.
    SEMPER_COLD void warn_of_idleness() const {
        if (allowed_.is_infinite) return;
        const char* title = duel_.titles[which_];
        if (stats().deadlocks > 0)
            warn(duel_.out, warning::deadlock,
                 concat(
                     {"A deadlock is reachable in ", title,
                      ", and finite traces do not show it. Compare with semper::trace_kind::infinite; if runs may end "
                      "there, give the model is_final(state)."}));
        if (!allowed_.has_seen_letter())
            warn(duel_.out, warning::unfired_trigger, concat({"No visible action of ", title, " ever happens."}));
    }

private:
    SEMPER_COLD void explain_refusal(u32 set) {
        std::vector<std::string> offers;
        u32 last = none;
        for (const u64 move : allowed_.moves(set))
            if (std::exchange(last, move_letter(move)) != move_letter(move)) offers.push_back(side_.words.name(last));
        const char* verb = !side_.sees_atoms() ? "take " : set == subsets::root ? "start with " : "go on to ";
        append(duel_.text, {"At the last step, ", duel_.titles[1 - which_], " cannot ", verb, duel_.out.observed.back(),
                            ". It offers ", offers.empty() ? "nothing" : listed(offers), ".\n"});
    }

    SEMPER_COLD void explain_rest(bool ends) {
        const char* quietly = side_.sees_atoms() ? "with no change" : "silently";
        append(duel_.text, {"Then the run ", ends ? "ends" : concat({"goes on ", quietly, " for ever"}), ", but ",
                            duel_.titles[1 - which_], " can neither end there nor go on ", quietly, " for ever.\n"});
    }

    duel& duel_;
    std::size_t which_;
    side& side_;
    subsets allowed_;
    std::unique_ptr<inclusion_sweep> sweep_;
    std::unique_ptr<antichain_search> antichains_;
    std::size_t enough_ = 0;
};

using inclusions = std::vector<std::unique_ptr<inclusion>>;

SEMPER_COLD inline void add_up(const inclusions& searches, budget& payer) {
    statistics& total = payer.stats = {};
    for (const auto& each : searches) {
        total.states += std::min(each->stats().states, payer.limits().max_states);
        total.transitions += each->stats().transitions;
        total.deadlocks += each->stats().deadlocks;
        total.depth = std::max(total.depth, each->stats().depth);
    }
}

/// The searches take turns, so that an endless one cannot hide another's counterexample. Gives the one that has
/// found one, or null.
SEMPER_COLD inline inclusion* run_in_turn(const inclusions& searches, budget& payer) {
    for (std::size_t more = 4, left = searches.size(); left > 0; more = std::min<std::size_t>(2 * more, 4096))
        for (const auto& each : searches) {
            if (each->now == stage::included) continue;
            try {
                each->run(more);
            } catch (...) {
                add_up(searches, payer);
                throw;
            }
            add_up(searches, payer);
            if (each->now == stage::refuted) return each.get();
            if (each->now == stage::included) --left;
        }
    return nullptr;
}

SEMPER_COLD inline void compare_traces(duel& work, bool infinite, bool both_ways) {
    const std::string length =
        concat({infinite ? "infinite" : "finite", work.words().hides_stutter ? " stutter-free" : ""});
    if (!both_ways) {
        work.titles[0] = "the implementation";
        work.titles[1] = "the specification";
    }
    work.claim = both_ways ? concat({"the two models have the same ", length, " traces"})
                           : concat({"the specification has every ", length, " trace of the implementation"});
    work.conduct([&] {
        inclusions searches;
        for (std::size_t which = 0; which < (both_ways ? 2U : 1U); ++which)
            searches.push_back(std::make_unique<inclusion>(work, which, infinite));
        if (inclusion* refuted = run_in_turn(searches, work.payer())) return refuted->explain();
        for (side* each : work.sides) each->guard([&] { each->with.finish_audit(); });
        for (const auto& each : searches) each->warn_of_idleness();
        work.payer().stats.complete = true;
        work.out.verdict = verdict::holds;
    });
}

}  // namespace semper::detail
