// A job on a model, with a budget of its own, for a call that has no verdict to give.
#pragma once

#include <semper/check/check.hpp>
#include <semper/check/job.hpp>
#include <semper/search/model_space.hpp>
#include <semper/search/sweep.hpp>

namespace semper::detail {

/// Runs `work(job&)` with the errors of a check. As it has no verdict to give, a limit is a `limit_error`.
template <class Model, class Work>
void within_budget(const Model& system, const options& limits, const Work& work) {
    static_assert(require_model<Model>());
    budget payer(limits);
    payer.watch_process();
    model_space<Model> erased(system, payer);
    job task(erased);
    task.conduct_or_throw([&] {
        work(task);
        task.with.finish_audit();
    });
}

/// Visits all states, or those within `max_depth`.
SEMPER_SHARED inline void sweep_all(job& task, bool has_condition) {
    sweep search(task.with);
    search.run(has_condition);
    if (search.cut() != limit::no_limit && search.cut() != limit::depth) throw limit_reached{search.cut()};
}

}  // namespace semper::detail
