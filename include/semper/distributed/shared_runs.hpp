// Searches by several ranks, from the initial states, for fair runs that satisfy a formula.
//
// Each time the product has grown eightfold, what there is of it is searched for cycles. So a lasso near the initial
// states is found whatever lies beyond it.
#pragma once

#include <semper/check/lowering.hpp>
#include <semper/core/base.hpp>
#include <semper/distributed/owcty.hpp>
#include <semper/distributed/shared_product.hpp>
#include <semper/distributed/shared_trace.hpp>
#include <semper/logic/automaton.hpp>

#include <optional>
#include <utility>

namespace semper::detail {

/// All that the searches of one check share.
struct shared_arena {
    shared_graph& graph;
    lowering& logic;
    automaton& follower;
    const fairness_sets& fair;
};

class shared_runs {
public:
    /// With `is_each`, the aim is a run from each initial state, and otherwise one from any.
    SEMPER_COLD shared_runs(const shared_arena& in, u32 formula, bool is_each, bool grows_graph = true,
                            cut_paths cuts = cut_paths::are_no_runs)
        : sure(in.graph.all.payer()), possible(in.graph.all.payer()),
          product(in.graph, in.follower, in.logic.meanings, in.follower.state_of(formula),
                  {.grows_graph = grows_graph,
                   .keeps_all_edges = is_each || in.fair.any_unconditional,
                   .goals_suffice = !in.fair.any_unconditional,
                   .cuts = cuts}),
          all_(in.graph.all), fair_(in.fair), is_each_(is_each), is_finite_(in.logic.formulas.is_cosafety(formula)) {}

    /// If the product keeps all its edges: the nodes known to have such a run, and those not known to have none.
    node_set sure, possible;
    shared_product product;
    /// One such run, if `run` was asked to show one and met its aim.
    std::optional<route> example;

    /// Whether the aim has been met, or cannot be, or neither before a limit.
    SEMPER_COLD truth run(bool shows) {
        const bool stops_at_goal = product.how.goals_suffice && !is_each_;
        for (u64 enough = 256;; enough = 8 * product.total.visited) {
            bool has_more = true;
            while (has_more && product.total.visited < enough && (!stops_at_goal || product.total.goals == 0))
                has_more = product.grow();
            if (stops_at_goal && product.total.goals > 0) {
                if (shows) example.emplace(shared_trace(product).path_to(std::move(product.goals)));
                return truth::yes;
            }
            if (is_finite_ && stops_at_goal && has_more) continue;
            owcty cycles(product, fair_);
            const truth answer = judge(cycles, !has_more && product.total.open == 0);
            if (answer == truth::yes && shows && has_more && !is_shortest()) continue;
            if (answer == truth::yes && shows) show(cycles);
            if (answer != truth::unknown || !has_more) return answer;
        }
    }

private:
    /// Whether some rank has a root that passes `test`.
    template <class Test>
    bool any_root(const Test& test) {
        bool found = false;
        for (u32 root = 0; root < product.roots() && !found; ++root) found = test(root);
        return all_.any(found);
    }

    SEMPER_COLD truth judge(const owcty& cycles, bool is_complete) {
        if (product.how.keeps_all_edges) find_starts(cycles, is_complete);
        if (!is_each_) return cycles.exists() ? truth::yes : is_complete ? truth::no : truth::unknown;
        if (!any_root([&](u32 root) { return !has(sure, root); })) return truth::yes;
        // Under unconditional fairness the caller needs to know of each initial state.
        const bool is_lost =
            any_root([&](u32 root) { return !has(possible, root); }) &&
            (!fair_.any_unconditional || !any_root([&](u32 root) { return has(possible, root) && !has(sure, root); }));
        return is_lost ? truth::no : truth::unknown;
    }

    SEMPER_COLD void find_starts(const owcty& cycles, bool is_complete) {
        sure = copy_of(cycles.good);
        for (std::size_t i = 0; product.how.goals_suffice && i < product.goals.size(); ++i) add(sure, product.goals[i]);
        add_ancestors(product, sure);
        possible = copy_of(sure);
        if (is_complete) return;
        for (const u32 node : product.open) add(possible, node);
        for (u32 node = product.visited(); node < product.nodes.size(); ++node) add(possible, node);
        add_ancestors(product, possible);
    }

    /// A finite trace should be a shortest one that can be continued fairly. To learn whether some goal can be may
    /// take for ever, so the search gives that up at a million nodes.
    bool is_shortest() {
        if (!is_finite_ || product.how.goals_suffice || product.total.visited >= 1 << 20) return true;
        bool is_open = false;
        for (const u32 goal : product.goals) is_open = is_open || (has(possible, goal) && !has(sure, goal));
        return !all_.any(is_open);
    }

    SEMPER_COLD void show(owcty& cycles) {
        buffer<u32> ends(all_.payer());
        for (const u32 goal : product.goals)
            if (product.how.goals_suffice || has(sure, goal)) ends.push_back(goal);
        shared_trace trace(product);
        example.emplace(all_.any(!ends.empty()) ? trace.path_to(std::move(ends)) : trace.lasso(cycles));
    }

    ranks& all_;
    const fairness_sets& fair_;
    bool is_each_, is_finite_;
};

}  // namespace semper::detail
