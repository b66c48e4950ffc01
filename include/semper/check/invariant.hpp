// Invariants, reachability and deadlock: one breadth-first sweep, which keeps no transitions.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/warnings.hpp>
#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/sweep.hpp>

namespace semper::detail {

/// Gives the verdict when a sweep has found no state that breaks the invariant.
SEMPER_SHARED inline void conclude_unbroken(outcome& out, limit cut, verdict if_broken) {
    if (cut != limit::no_limit) throw limit_reached{cut};
    out.verdict = if_broken == verdict::holds ? verdict::violated : verdict::holds;
}

/// Looks for a state that breaks the invariant `condition`. `if_broken` is then the verdict, and the other
/// one if there is none. That answers a reachability question too, if the model has one initial state.
SEMPER_SHARED inline void check_invariant(job& work, const node& condition, verdict if_broken) {
    work.with.tests.add(condition);
    sweep search(work.with);
    const std::size_t found = search.run(true);
    if (found != unlimited) {
        work.show(if_broken, search.route_to(found), nullptr, &condition);
        if (if_broken == verdict::holds)
            if_limits_allow([&] { search.run(false, search.progress() + states_beyond_proof); });
    } else {
        conclude_unbroken(work.out, search.cut(), if_broken);
    }
    if (work.out.verdict != verdict::holds) return;
    if (work.payer().stats.complete) warn_of_unfired_conditions(work);
    warn_of_deadlock(work);
}

/// Checks the property, which is `always` or `AG` of a condition.
SEMPER_ENTRY(SHARED) void check_plain_invariant(job& work) {
    work.conduct([&] {
        const node* condition = work.out.for_report.property.get();
        while (!is_condition(*condition)) condition = condition->operands[0].get();
        check_invariant(work, *condition, verdict::violated);
    });
}

/// Counts the model. A limit leaves the counts incomplete.
SEMPER_SHARED inline void count_states(job& work) {
    work.conduct([&] {
        sweep search(work.with);
        search.run(false);
        if (search.cut() == limit::no_limit) work.out.verdict = verdict::holds;
    });
}

SEMPER_ENTRY(SHARED) statistics count_states(space& of) {
    job work(of, of.payer().limits().threads.helpers());
    count_states(work);
    return work.out.stats;
}

}  // namespace semper::detail
