// Decides whether a check of a composed model is reduced, and makes its result the one that the plain search gives.
#pragma once

#include <semper/check/fairness.hpp>
#include <semper/check/invariant.hpp>
#include <semper/check/notes.hpp>
#include <semper/check/reducible.hpp>
#include <semper/check/result.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/footprints.hpp>
#include <semper/search/graph_rules.hpp>
#include <semper/search/model_space.hpp>
#include <semper/search/product_rules.hpp>

#include <exception>
#include <optional>
#include <span>
#include <string>

namespace semper::detail {

inline constexpr const char* needs_fairness = "fairness depends on the steps that it would leave out";

/// The reduction of one model for one property.
template <class Model>
class reduction {
    using composition = std::remove_cvref_t<decltype(std::declval<const Model&>().composition())>;
    static constexpr bool has_graphs = requires(const composition& c) { c.wires(); };
    using rules = std::conditional_t<has_graphs, graph_rules<>, product_rules<>>;
    using plan = typename rules::plan;

public:
    /// `property` is null for `explore`.
    SEMPER_COLD reduction(const Model& system, const node* property, std::span<const constraint> constraints,
                          const options& limits)
        : payer_(no_limits_), seen_(payer_) {
        try {
            obstacle = find_obstacle(system, property, constraints, limits);
        } catch (...) {  // which the plain search meets too, and reports
            obstacle = "the model could not be examined";
            is_broken = true;
        }
    }

    std::string obstacle;  ///< Empty if it is sound.
    bool is_broken = false;
    bool is_finite = true;  ///< Whether `check` promises a shortest trace for the property.
    /// A reduced search knows no fairness. With this, what it refutes may still hold of the fair runs.
    bool can_only_prove = false;
    reduction_record record;

    SEMPER_COLD stubborn_sets<rules>& apply_to(space& model) {
        auto* const made = new stubborn_sets<rules>(*plan_, model, record);
        model.selects.reset(made);
        return *made;
    }

private:
    SEMPER_COLD bool has_trigger_on_runs(const node& property) {
        buffer<trigger> triggers(payer_);
        list_triggers(property, true, false, triggers);
        bool found = false;
        for (const trigger& each : triggers) found = found || !is_about_now(*each.implication->operands[0]);
        return found;
    }

    SEMPER_COLD std::string find_obstacle(const Model& system, const node* property,
                                          std::span<const constraint> constraints, const options& limits) {
        if (limits.max_depth != unlimited) return "options::max_depth counts steps of the whole model";
        if (property != nullptr) {
            const reducibility<> shape(*property);
            if (shape.obstacle != nullptr) return shape.obstacle;
            is_finite = shape.is_finite;
            can_only_prove = !constraints.empty() && !shape.is_finite;
            // Only a search that knows the fairness can warn that every fair run leaves a bound, or that none fires a
            // trigger.
            bool needs = can_only_prove && (!shape.is_universal || has_cuts<Model> || has_trigger_on_runs(*property));
            for (const constraint& each : constraints) needs |= each.how == strength::unconditional;
            if (needs) return needs_fairness;
        }
        if constexpr (!has_graphs) seen_.leaves.resize(system.composition().describe()->leaves.size(), 0);
        buffer<const node*> watched(payer_);
        system.list_bounds(watched);
        if (property != nullptr) watched.push_back(property);
        for (const node* each : watched) {
            const node* const opaque = each != nullptr ? seen_.watch(*each) : nullptr;
            if (each == nullptr || opaque != nullptr)
                return concat({each == nullptr ? "the predicate of constrain" : to_text(*opaque, *each),
                               " may read the whole state; text, in and where say what they read"});
        }
        model_space<Model> erased(system, payer_);
        if (erased.has_own_identity()) return "the states have an identity of their own, which must be audited";
        bench first = erased.make_bench();
        erased.start(first);
        const value_ref initial{&erased.state_schema(), first.found[0]};
        if constexpr (has_graphs) {
            if (!plan::can_plan(system.composition().wires())) return "the model has too many processes and edges";
            plan_.reset(new plan(system.composition().wires(), initial, seen_, payer_));
        } else {
            plan_.reset(new plan(system.composition(), initial, seen_, payer_));
        }
        return {};
    }

    const options no_limits_{.progress = [](const statistics& /*so_far*/) {}};
    budget payer_;
    visibility seen_;
    owned<plan> plan_;
};

/// Statistics have no notes, so what cannot be reduced is refused.
template <class Model>
SEMPER_COLD statistics explore_reduced(const Model& system, space& erased) {
    const options& limits = erased.payer().limits();
    reduction<Model> plan(system, nullptr, {}, limits);
    if (!plan.obstacle.empty() && !plan.is_broken)
        refuse_argument({"explore cannot apply options::partial_order: ", plan.obstacle});
    if (!plan.is_broken) plan.apply_to(erased);
    job work(erased, limits.threads.helpers());
    count_states(work);
    work.out.stats.reduced = plan.record.has_dropped;
    return work.out.stats;
}

template <class Model>
class reduced_check {
public:
    using search = result<Model> (*)(const Model&, space&, const node_ptr&, std::span<const constraint>);

    reduced_check(const Model& system, const node_ptr& property, std::span<const constraint> constraints,
                  const options& limits, search how)
        : system_(system), property_(property), constraints_(constraints), limits_(limits), search_(how),
          whole_(limits), reduction_(system, property.get(), constraints, limits) {}

    SEMPER_COLD result<Model> run() {
        result<Model> found = reduction_.obstacle.empty() ? reduce() : attempt(false, unlimited);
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
    SEMPER_COLD result<Model> attempt(bool is_reduced, std::size_t most, budget::checkpoint review = {}) {
        options own = limits_;
        own.max_states = std::min(own.max_states, most);
        if (own.timeout != decltype(own.timeout)::max()) own.timeout -= whole_.measured().time;
        if (most <= 4 * trial) own.threads = {};
        if (limits_.progress) own.progress = std::cref(limits_.progress);
        was_reduced_ = is_reduced;
        budget payer(own);
        payer.review = review;
        model_space<Model> erased(system_, payer);
        const auto* const sets = is_reduced ? &reduction_.apply_to(erased) : nullptr;
        result<Model> found =
            search_(system_, erased, property_, is_reduced ? std::span<const constraint>() : constraints_);
        found.stats.reduced = is_reduced && reduction_.record.has_dropped;
        if (is_reduced && most <= trial && sets->dropped > 0)
            share_dropped_ = static_cast<double>(sets->dropped) / static_cast<double>(sets->alternatives);
        was_capped_ = most != unlimited && !found.stats.complete;
        peak_ = std::max(peak_, found.stats.memory);
        if (!is_settled(found) && found.stats.states > furthest_.states) furthest_ = found.stats;
        return found;
    }

    SEMPER_COLD result<Model> reduce() {
        try {
            return reduce_if_it_pays();
        } catch (const model_error&) {
            if (!was_reduced_ || !reduction_.record.has_dropped) throw;
            // The plain search throws the error with the shortest way there, unless it meets a violation first.
            if (result<Model> plain = attempt(false, for_shortest); is_settled(plain)) return plain;
            throw;
        }
    }

    /// Whether a search of `most` states got as far as one of more would.
    [[nodiscard]] bool is_over(const outcome& found, std::size_t most) {
        return is_settled(found) || limits_.max_states <= most ||
               (found.stats.states < most && (limits_.bitstate != 0 || is_interrupted()));
    }

    SEMPER_COLD result<Model> reduce_if_it_pays() {
        if (result<Model> first = attempt(true, glance); is_over(first, glance)) return confirm(std::move(first));
        if (limits_.partial_order == true || share_dropped_ > 0.75) pays_ = hold_trial();
        if (pays_ == true) return confirm(attempt(true, unlimited));

        result<Model> plain = attempt(false, unlimited, {pays_.has_value() ? unlimited : patience, &keeps_plain, this});
        if (pays_ == true) return confirm(attempt(true, unlimited));
        if (is_interrupted()) return plain;
        // The budget looks only now and then, and the result must not depend on when.
        const bool is_stuck = !is_settled(plain) && limits_.bitstate == 0;
        if (!pays_.has_value() && (plain.stats.states >= patience || is_stuck)) pays_ = hold_trial();
        const bool has_hope = is_stuck && share_dropped_ > 0 && !reduction_.can_only_prove;
        if (pays_ != true && !has_hope) return plain;
        result<Model> found = attempt(true, unlimited);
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
        const result<Model> tried = attempt(true, trial);
        if (reduction_.can_only_prove && is_settled(tried) && !tried) {
            reduction_.obstacle = needs_fairness;
            return false;
        }
        if (is_over(tried, trial)) return true;
        const bool is_sure = limits_.partial_order == true || share_dropped_ > 0.9;
        if (!is_sure && share_dropped_ <= 0.2) return false;
        const result<Model> plain = attempt(false, 4 * trial);
        return !plain.trace && (is_sure || (!is_settled(plain) && plain.stats.depth < tried.stats.depth));
    }

    /// A search of the whole reduced space leaves no doubt. Any other has seen what lay on its own way: a longer
    /// trace perhaps, or another part of the model to warn of.
    SEMPER_COLD result<Model> confirm(result<Model> found) {
        if (reduction_.can_only_prove && !found) {
            reduction_.obstacle = needs_fairness;
            return attempt(false, unlimited);
        }
        const bool is_whole = found.stats.complete && !found.trace && is_settled(found);
        bool has_idle_trigger = false;
        for (const warning& each : found.warnings) has_idle_trigger |= each.kind == warning::unfired_trigger;
        const bool is_plain = !found.stats.reduced && constraints_.empty() && !was_capped_;
        if (is_plain || (is_whole && !has_idle_trigger)) return found;
        const bool is_finite = found.trace && !found.trace->loop;
        // Whoever asks for the reduction knows that the whole model is too large to wait for.
        std::size_t most =
            is_finite && reduction_.is_finite && limits_.partial_order != true ? for_shortest : for_others;
        // An answer may lie nearer by the plain search's order, which takes less time for as many states.
        if (!is_settled(found) && limits_.bitstate == 0) most = std::max(most, found.stats.states);
        result<Model> plain = attempt(false, most);
        if (!is_settled(plain)) {
            if (is_finite && found.stats.reduced)
                found.notes.push_back("Partial-order reduction found this trace, and there may be a shorter one: "
                                      "the search without it reached its limit first.");
            return found;
        }
        if (plain.trace || !plain || !found) return plain;
        found.warnings = std::move(plain.warnings);
        return found;
    }

    const Model& system_;
    const node_ptr& property_;
    std::span<const constraint> constraints_;
    const options& limits_;
    search search_;
    budget whole_;  // keeps the time
    reduction<Model> reduction_;
    std::size_t peak_ = 0;
    statistics furthest_;       // of the attempts that reached a limit
    std::optional<bool> pays_;  // once the trial is held
    double share_dropped_ = 0;  // in that, or before it in the first search
    bool was_reduced_ = false;  // the last attempt
    bool was_capped_ = false;   // whether a limit of ours may have narrowed it
};

}  // namespace semper::detail
