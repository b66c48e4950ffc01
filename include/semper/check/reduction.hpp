// Whether partial-order reduction is sound for a model and a property, and its plan if so.
#pragma once

#include <semper/check/composed_model.hpp>
#include <semper/check/fairness.hpp>
#include <semper/check/invariant.hpp>
#include <semper/check/reducible.hpp>
#include <semper/check/warnings.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/logic/printer.hpp>

#include <span>
#include <string>

namespace semper::detail {

inline constexpr const char* needs_fairness = "fairness depends on the steps that it would leave out";

/// The reduction of one model for one property.
class reduction {
public:
    /// `property` is null for `explore`.
    SEMPER_COLD reduction(const composed_model& system, const node* property, std::span<const constraint> constraints,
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

    SEMPER_COLD void apply_to(space& model) { model.selects.reset(plan_->make_selector(model, record)); }

private:
    SEMPER_COLD bool has_trigger_on_runs(const node& property) {
        buffer<trigger> triggers(payer_);
        list_triggers(property, true, false, triggers);
        bool found = false;
        for (const trigger& each : triggers) found = found || !is_about_now(*each.implication->operands[0]);
        return found;
    }

    SEMPER_COLD std::string find_obstacle(const composed_model& system, const node* property,
                                          std::span<const constraint> constraints, const options& limits) {
        if (limits.max_depth != unlimited) return "options::max_depth counts steps of the whole model";
        if (property != nullptr) {
            const reducibility shape(*property);
            if (shape.obstacle != nullptr) return shape.obstacle;
            is_finite = shape.is_finite;
            can_only_prove = !constraints.empty() && !shape.is_finite;
            // Only a search that knows the fairness can warn that every fair run leaves a bound, or that none fires a
            // trigger.
            bool needs = can_only_prove && (!shape.is_universal || system.has_cuts || has_trigger_on_runs(*property));
            for (const constraint& each : constraints) needs |= each.how == strength::unconditional;
            if (needs) return needs_fairness;
        }
        seen_.leaves.resize(system.leaves, 0);
        buffer<const node*> watched(payer_);
        system.list_bounds(watched);
        if (property != nullptr) watched.push_back(property);
        for (const node* each : watched) {
            const node* const opaque = each != nullptr ? seen_.watch(*each) : nullptr;
            if (each == nullptr || opaque != nullptr)
                return concat({each == nullptr ? "the predicate of constrain" : to_text(*opaque, *each),
                               " may read the whole state; text, in and where say what they read"});
        }
        const owned<space> erased = system.make_space(payer_);
        if (erased->has_own_identity()) return "the states have an identity of their own, which must be audited";
        bench first = erased->make_bench();
        erased->start(first);
        plan_ = system.plan({&erased->state_schema(), first.found[0]}, seen_, payer_);
        return plan_ ? "" : "the model has too many processes and edges";
    }

    const options no_limits_{.progress = [](const statistics& /*so_far*/) {}};
    budget payer_;
    visibility seen_;
    owned<reduction_plan> plan_;
};

/// Statistics have no notes, so what cannot be reduced is refused.
SEMPER_ENTRY(COLD) statistics explore_reduced(const composed_model& system, space& erased) {
    const options& limits = erased.payer().limits();
    reduction plan(system, nullptr, {}, limits);
    if (!plan.obstacle.empty() && !plan.is_broken)
        refuse_argument({"explore cannot apply options::partial_order: ", plan.obstacle});
    if (!plan.is_broken) plan.apply_to(erased);
    statistics counts = count_states(erased);
    counts.reduced = plan.record.has_dropped;
    return counts;
}

}  // namespace semper::detail
