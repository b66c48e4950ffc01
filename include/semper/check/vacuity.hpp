// The warnings that need a state graph: triggers that speak of runs, and states that fairness rules out.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/labelling.hpp>
#include <semper/check/run_search.hpp>
#include <semper/check/warnings.hpp>

#include <algorithm>

namespace semper::detail {

/// Whether some fair run may be `wanted`, as far as the states seen so far can tell.
SEMPER_COLD inline bool may_have_run(const arena& in, const run_search::language& wanted) {
    run_search search(in, wanted, run_search::aim::any_start, false);
    search.run(false);
    return first_of(search.possible) != none;
}

/// Whether the left side of an implication may be true where it counts. For a condition or an action, only the states
/// seen so far count: the others did not matter to the proof.
SEMPER_COLD inline bool may_fire(const arena& in, labelling& sets, trigger which) {
    const node& left = *which.implication->operands[0];
    if (!is_path_formula(left)) {
        node_set states = sets.states(left, true, !is_condition(left));
        if (!which.is_later) keep_first(states, in.graph.initial_count());
        return first_of(states) != none;
    }
    if (left.what == op::atom && which.is_later) {
        const action_classes& seen = in.graph.with.actions;
        bool fires = false;
        for (u32 each = 0; each < seen.size(); ++each)
            fires = fires || seen.passes(each, in.logic.meaning_of(left).index);
        return fires;
    }
    const u32 formula = sets.supply(in.logic.lower(left, true, false), true);
    return may_have_run(in, run_search::runs_of(in, which.is_later ? in.logic.formulas.eventually(formula) : formula));
}

/// The implications inside conditions whose left side is true in some initial state.
SEMPER_COLD inline fired_triggers fired_at_start(const expander& with) {
    space& model = with.model;
    conditions tests(model.payer());
    for (u32 c = 0; c < with.tests.size(); ++c) tests.add(with.tests[c]);
    if (tests.have_all_fired()) return {tests, model.payer()};  // there is none
    bench all = model.make_bench(), batch = model.make_bench();
    batch.keeps_actions = true;
    model.start(all);
    for (std::size_t first = 0; first < all.found_count; first += max_batch) {
        space::adopt(all.found, first, std::min(max_batch, all.found_count - first), batch);
        if (tests.need_successors()) model.expand(batch);
        for (u32 c = 0; c < tests.size(); ++c) tests.evaluate(c, batch, low_bits(batch.source_count));
    }
    return {tests, model.payer()};
}

/// Warns of the triggers that must fire at the start of a run, and of those that are no conditions.
template <class Test>
SEMPER_COLD void warn_of_other_triggers(job& work, const node& property, const Test& may_fire) {
    fired_triggers fired = fired_at_start(work.with);
    warn_of_triggers(work, property, [&](trigger each) {
        return is_condition(*each.implication) ? !each.is_later && !fired.has(each) : !may_fire(each);
    });
}

SEMPER_COLD inline std::string text_at_end_of(job& work, const route& way) {
    const grace small(work.payer());
    recording run(work.with.model);
    follow_or_throw(run, way);
    return to_text(value_ref{&work.with.model.state_schema(), run.states[run.actions.size()]});
}

SEMPER_COLD inline void warn_of_unfair_state(outcome& out, const std::string& state) {
    warn(
        out, warning::unfair_states,
        concat({"No fair run passes through the reachable state ", state, ", so the property was not checked there."}));
}

SEMPER_COLD inline void warn_of_unfair_states(job& work, const arena& in, labelling& sets) {
    node_set unfair = sets.fair_states(true);
    complement(unfair, in.graph.size());
    if (first_of(unfair) == none) return;
    const route way = in.graph.route_along(path_to(in.graph, in.graph.initial_count(), first_of(unfair)));
    warn_of_unfair_state(work.out, text_at_end_of(work, way));
}

/// `G p && q` is nearly always `G (p && q)` without its brackets.
SEMPER_COLD inline void warn_of_missing_brackets(outcome& out) {
    const node& property = *out.for_report.property;
    for (std::size_t i = 1; property.what == op::conjunction && i < property.operands.size(); ++i) {
        const node &before = *property.operands[i - 1], &part = *property.operands[i];
        const node& path = before.what == op::all_paths && before.is_ctl ? *before.operands[0] : before;
        if (path.what == op::always && is_condition(part) && !part.has_initially && part.what != op::top)
            return warn(
                out, warning::initial_only,
                concat({to_text(part, property), " was tested in the initial states alone. Put it inside the "
                                                 "brackets of the operator before it, or write initially(...)."}));
    }
}

SEMPER_COLD inline void warn_of_no_run(outcome& out) {
    warn(out, warning::no_run_in_bound,
         concat({"Every ", out.for_report.constraints > 0 ? "fair " : "",
                 "run leaves the bound, so nothing could have violated what must eventually happen. To check liveness, "
                 "make the model finite instead: let counters wrap around, or let the work end."}));
}

SEMPER_COLD inline void warn_of_vacuity(job& work, const arena& in, const node& property) {
    if_limits_allow([&] { in.graph.explore_further(states_beyond_proof); });
    // A witness says nothing of the states that were not seen, and a trigger may fire there.
    const bool saw_enough = !work.run || in.graph.is_complete();
    warn_of_deadlock(work);
    warn_of_missing_brackets(work.out);
    if (saw_enough) warn_of_unfired_conditions(work);
    if (in.graph.is_out_of_room()) return;
    in.graph.close(limit::no_limit);
    // A limit that ends these searches makes the check inconclusive: the pass might mean nothing.
    labelling sets(in);
    if (saw_enough) warn_of_other_triggers(work, property, [&](trigger each) { return may_fire(in, sets, each); });
    if (in.fair.any_unconditional) warn_of_unfair_states(work, in, sets);
}

}  // namespace semper::detail
