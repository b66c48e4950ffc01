// A job that has no property: the model's graph, as far as it is needed.
#pragma once

#include <semper/check/job.hpp>
#include <semper/core/base.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/state_graph.hpp>

#include <algorithm>

namespace semper::detail {

class graph_job : public job {
public:
    explicit graph_job(space& of) : job(of) {}

    statistics stats;  ///< Of the graph.

    SEMPER_INLINE state_graph& graph() {
        if (!graph_) make_graph();
        return *graph_;
    }

    /// Expands all the states that the limits on states and depth allow.
    SEMPER_COLD void explore() {
        const statistics before = payer().stats;
        guard([&] {
            for (std::size_t count = 1024; graph().explore(count); count += 1024) {
                payer().stats.states = before.states + stats.states;
                payer().stats.transitions = before.transitions + stats.transitions;
            }
            graph().count();
            with.finish_audit();
        });
        statistics& total = payer().stats;
        total.states = before.states + stats.states;
        total.transitions = before.transitions + stats.transitions;
        total.deadlocks += stats.deadlocks;
        total.depth = std::max(total.depth, stats.depth);
    }

private:
    SEMPER_COLD void make_graph() {
        guard([&] { graph_.reset(new state_graph(with, stats)); });
    }

    owned<state_graph> graph_;
};

}  // namespace semper::detail
