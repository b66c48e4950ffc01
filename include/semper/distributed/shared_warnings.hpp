// The warnings of a pass that need what all the ranks have seen.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/vacuity.hpp>
#include <semper/check/warnings.hpp>
#include <semper/distributed/shared_runs.hpp>

namespace semper::detail {

/// An implication inside a condition has fired if it has on any rank.
SEMPER_COLD inline void warn_of_unfired_conditions(ranks& all, job& work) {
    fired_triggers fired(work.with.tests, work.payer());
    warn_of_triggers(work, *work.out.for_report.property,
                     [&](trigger each) { return is_condition(*each.implication) && !all.any(fired.has(each)); });
}

/// Whether this rank has a state, or an action, of which `left` is true. That is a condition or an action's atom.
SEMPER_COLD inline bool has_seen(const shared_arena& in, const node& left, bool is_later) {
    const bool is_true = left.what != op::negation;
    if (!is_true && left.operands[0]->what == op::negation)
        return has_seen(in, *left.operands[0]->operands[0], is_later);
    const node& leaf = is_true ? left : *left.operands[0];
    const meaning which = in.logic.meaning_of(leaf);
    const shared_graph& graph = in.graph;
    bool found = false;
    for (u32 each = 0; which.is_action && each < graph.with.actions.size(); ++each)
        found = found || graph.with.actions.passes(each, which.index);
    const u32 count = is_later ? graph.letter_count() : graph.search.states.initial_count();
    for (u32 i = 0; !which.is_action && i < count; ++i)
        found = found || graph.has_label(is_later ? i : graph.letter_of(i), which.index) == is_true;
    return found;
}

SEMPER_COLD inline bool may_have_run(const shared_arena& in, u32 formula, cut_paths cuts = cut_paths::are_no_runs) {
    return shared_runs(in, formula, false, false, cuts).run(false) != truth::no;
}

/// As `may_fire` for one process. A trigger that would need labelling counts as one that fires.
SEMPER_COLD inline bool may_fire(const shared_arena& in, trigger which) {
    const node& left = *which.implication->operands[0];
    if (is_condition(left) || (left.what == op::atom && which.is_later))
        return in.graph.all.any(has_seen(in, left, which.is_later));
    const lowered fires = in.logic.lower(left, true, true);
    if (!fires.placeholders.empty()) return true;
    return may_have_run(in, which.is_later ? in.logic.formulas.eventually(fires.formula) : fires.formula);
}

SEMPER_COLD inline void warn_of_unfair_states(job& work, const shared_arena& in) {
    shared_runs fair(in, ltl::top, true, false);
    while (fair.product.grow()) {
    }
    fair.run(false);
    u64 state = none;
    for (u32 node = 0; node < fair.product.nodes.size(); ++node)
        if (!has(fair.possible, node)) state = std::min<u64>(state, fair.product.nodes[node].state);
    const u32 holder = in.graph.all.least(state);
    if (state != none)
        warn_of_unfair_state(work.out, text_at_end_of(work, in.graph.search.states.route_to(holder, state)));
}

SEMPER_COLD inline void warn_of_vacuity(job& work, const shared_arena& in, const node& property) {
    in.graph.search.explore_further(states_beyond_proof);
    in.graph.search.throw_any_fault();
    // A witness says nothing of the states that were not seen, and a trigger may fire there.
    const bool saw_enough = !work.run || work.payer().stats.complete;
    warn_of_deadlock(work);
    warn_of_missing_brackets(work.out);
    if (saw_enough) warn_of_unfired_conditions(in.graph.all, work);
    if (saw_enough) warn_of_other_triggers(work, property, [&](trigger each) { return may_fire(in, each); });
    if (in.fair.any_unconditional) warn_of_unfair_states(work, in);
}

}  // namespace semper::detail
