// Decides whether a check of a composed model is reduced, and makes its result the one that the plain search gives.
#pragma once

#include <semper/check/composed_model.hpp>
#include <semper/check/fairness.hpp>
#include <semper/check/notes.hpp>
#include <semper/check/reduction.hpp>
#include <semper/check/result.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>

#include <optional>
#include <span>
#include <utility>

namespace semper::detail {

/// One search of a space that the model has made.
using composed_search = any_result (*)(const composed_model&, space&, const node_ptr&, std::span<const constraint>);

class reduced_check {
public:
    reduced_check(const composed_model& system, const node_ptr& property, std::span<const constraint> constraints,
                  const options& limits, composed_search how)
        : system_(system), property_(property), constraints_(constraints), limits_(limits), search_(how),
          whole_(limits), reduction_(system, property.get(), constraints, limits) {}

    SEMPER_COLD any_result run() {
        any_result found = reduction_.obstacle.empty() ? reduce() : attempt(false, unlimited);
        // Unasked, it would be noise in the report of a small model.
        const bool matters = limits_.partial_order || found.stats.states >= noticeable || !is_settled(found);
        if (!reduction_.obstacle.empty() && matters) note_no_reduction(found, reduction_.obstacle);
        if (!is_settled(found) && found.stats.states < furthest_.states && is_interrupted()) found.stats = furthest_;
        found.for_report.constraints = constraints_.size();
        found.stats.time = whole_.measured().time;
        found.stats.memory = peak_;
        return found;
    }

private:
    /// The states of the first reduced search, and of the trial that shows whether the reduction pays. Unless the first
    /// is promising, the trial waits until the plain search has taken so many that it adds little to the time.
    static constexpr std::size_t glance = 384, trial = 2048, patience = 64 * trial;
    /// Those that the plain search may take to find a shortest trace, and to give any other answer just as it does
    /// without the reduction.
    static constexpr std::size_t for_shortest = 1 << 22, for_others = 1 << 15;
    static constexpr std::size_t noticeable = 100'000;

    static bool is_settled(const outcome& found) { return found.verdict != verdict::inconclusive; }
    [[nodiscard]] bool is_interrupted() {
        return limits_.stop.stop_requested() || whole_.measured().time >= limits_.timeout;
    }

    /// One search, of at most so many states.
    SEMPER_COLD any_result attempt(bool is_reduced, std::size_t most, budget::checkpoint review = {}) {
        options own = limits_;
        own.max_states = std::min(own.max_states, most);
        if (own.timeout != decltype(own.timeout)::max()) own.timeout -= whole_.measured().time;
        if (most <= 4 * trial) own.threads = {};
        if (limits_.progress) own.progress = std::cref(limits_.progress);
        was_reduced_ = is_reduced;
        budget payer(own);
        payer.review = review;
        const owned<space> erased = system_.make_space(payer);
        if (is_reduced) reduction_.apply_to(*erased);
        any_result found =
            search_(system_, *erased, property_, is_reduced ? std::span<const constraint>() : constraints_);
        found.stats.reduced = is_reduced && reduction_.record.has_dropped;
        if (const selector* sets = erased->selects.get(); is_reduced && most <= trial && sets->dropped > 0)
            share_dropped_ = static_cast<double>(sets->dropped) / static_cast<double>(sets->alternatives);
        was_capped_ = most != unlimited && !found.stats.complete;
        peak_ = std::max(peak_, found.stats.memory);
        if (!is_settled(found) && found.stats.states > furthest_.states) furthest_ = found.stats;
        return found;
    }

    SEMPER_COLD any_result reduce() {
        try {
            return reduce_if_it_pays();
        } catch (const model_error&) {
            if (!was_reduced_ || !reduction_.record.has_dropped) throw;
            // The plain search throws the error with the shortest way there, unless it meets a violation first.
            if (any_result plain = attempt(false, for_shortest); is_settled(plain)) return plain;
            throw;
        }
    }

    /// Whether a search of `most` states got as far as one of more would.
    [[nodiscard]] bool is_over(const outcome& found, std::size_t most) {
        return is_settled(found) || limits_.max_states <= most ||
               (found.stats.states < most && (limits_.bitstate != 0 || is_interrupted()));
    }

    SEMPER_COLD any_result reduce_if_it_pays() {
        if (any_result first = attempt(true, glance); is_over(first, glance)) return confirm(std::move(first));
        if (limits_.partial_order == true || share_dropped_ > 0.75) pays_ = hold_trial();
        if (pays_ == true) return confirm(attempt(true, unlimited));

        any_result plain = attempt(false, unlimited, {pays_.has_value() ? unlimited : patience, &keeps_plain, this});
        if (pays_ == true) return confirm(attempt(true, unlimited));
        if (is_interrupted()) return plain;
        // The budget looks only now and then, and the result must not depend on when.
        const bool is_stuck = !is_settled(plain) && limits_.bitstate == 0;
        if (!pays_.has_value() && (plain.stats.states >= patience || is_stuck)) pays_ = hold_trial();
        const bool has_hope = is_stuck && share_dropped_ > 0 && !reduction_.can_only_prove;
        if (pays_ != true && !has_hope) return plain;
        any_result found = attempt(true, unlimited);
        if (is_settled(found)) return confirm(std::move(found));
        return is_settled(plain) ? std::move(plain) : std::move(found);
    }

    /// Holds the trial in the midst of the plain search.
    SEMPER_COLD static bool keeps_plain(void* context) {
        reduced_check& self = *static_cast<reduced_check*>(context);
        try {
            self.pays_ = self.hold_trial();
        } catch (const model_error&) {  // which the reduced search then meets again
            self.pays_ = true;
        }
        self.was_reduced_ = false;
        return self.pays_ == false;
    }

    /// To choose costs about twice what a state does without it. So the reduction must drop nearly all alternatives,
    /// or get deeper than the plain search does with several times the states. That search also finds an answer that
    /// is near, which the reduced one may put off behind a long stretch of independent steps.
    SEMPER_COLD bool hold_trial() {
        const any_result tried = attempt(true, trial);
        if (reduction_.can_only_prove && is_settled(tried) && !tried) {
            reduction_.obstacle = needs_fairness;
            return false;
        }
        if (is_over(tried, trial)) return true;
        const bool is_sure = limits_.partial_order == true || share_dropped_ > 0.9;
        if (!is_sure && share_dropped_ <= 0.2) return false;
        const any_result plain = attempt(false, 4 * trial);
        return !plain.trace && (is_sure || (!is_settled(plain) && plain.stats.depth < tried.stats.depth));
    }

    /// A search of the whole reduced space leaves no doubt. Any other has seen what lay on its own way: a longer
    /// trace perhaps, or another part of the model to warn of.
    SEMPER_COLD any_result confirm(any_result found) {
        if (reduction_.can_only_prove && !found) {
            reduction_.obstacle = needs_fairness;
            return attempt(false, unlimited);
        }
        const bool is_whole = found.stats.complete && !found.trace && is_settled(found);
        bool has_idle_trigger = false;
        for (const warning& each : found.warnings) has_idle_trigger |= each.kind == warning::unfired_trigger;
        const bool is_plain = !found.stats.reduced && constraints_.empty() && !was_capped_;
        if (is_plain || (is_whole && !has_idle_trigger)) return found;
        const bool is_finite = found.trace && !found.trace->is_lasso;
        // Whoever asks for the reduction knows that the whole model is too large to wait for.
        std::size_t most =
            is_finite && reduction_.is_finite && limits_.partial_order != true ? for_shortest : for_others;
        // An answer may lie nearer by the plain search's order, which takes less time for as many states.
        if (!is_settled(found) && limits_.bitstate == 0) most = std::max(most, found.stats.states);
        any_result plain = attempt(false, most);
        if (!is_settled(plain)) {
            if (is_finite && found.stats.reduced)
                found.notes.emplace_back("Partial-order reduction found this trace, and there may be a shorter one: "
                                         "the search without it reached its limit first.");
            return found;
        }
        if (plain.trace || !plain || !found) return plain;
        found.warnings = std::move(plain.warnings);
        return found;
    }

    const composed_model& system_;
    const node_ptr& property_;
    std::span<const constraint> constraints_;
    const options& limits_;
    composed_search search_;
    budget whole_;  // keeps the time
    reduction reduction_;
    std::size_t peak_ = 0;
    statistics furthest_;       // of the attempts that reached a limit
    std::optional<bool> pays_;  // once the trial is held
    double share_dropped_ = 0;  // in that, or before it in the first search
    bool was_reduced_ = false;  // the last attempt
    bool was_capped_ = false;   // whether a limit of ours may have narrowed it
};

SEMPER_ENTRY(COLD)
any_result check_composed(const composed_model& system, const node_ptr& property,
                          std::span<const constraint> constraints, const options& limits, composed_search how) {
    validate(*property);
    return reduced_check(system, property, constraints, limits, how).run();
}

}  // namespace semper::detail
