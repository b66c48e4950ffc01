// Searches on the fly, from the initial states, for fair runs that satisfy a formula or that an automaton accepts.
//
// The product grows breadth-first, and each time it has grown fourfold, what there is of it is searched for cycles.
// So a lasso near the initial states costs the same whatever lies beyond it, even infinity, and its stem is a
// shortest one. All the searches together cost a constant times the last. A long lasso can hide from this in a
// wide model, so a small share of the work goes to a second product, which grows depth-first.
#pragma once

#include <semper/check/lowering.hpp>
#include <semper/core/base.hpp>
#include <semper/core/owned.hpp>
#include <semper/logic/automaton.hpp>
#include <semper/search/accepted_runs.hpp>
#include <semper/search/product.hpp>
#include <semper/search/state_graph.hpp>
#include <semper/search/tally.hpp>

#include <exception>
#include <optional>

namespace semper::detail {

/// All that the searches of one check share.
struct arena {
    state_graph& graph;
    lowering& logic;
    automaton& follower;
    const fairness_sets& fair;

    [[nodiscard]] product::plan plan(bool keeps_all_edges) const {
        return {.keeps_all_edges = keeps_all_edges || fair.any_unconditional, .goals_suffice = !fair.any_unconditional};
    }
};

/// Runs `work`, which makes the graph grow. If memory runs out, it closes the graph to make room for a last look at
/// what there is, and returns false.
template <class Work>
bool within_memory(state_graph& graph, const Work& work) {
    try {
        work();
        return true;
    } catch (const limit_reached& reached) {
        if (reached.which == limit::time || reached.which == limit::stop) throw;
        graph.close(reached.which);
        return false;
    }
}

class run_search {
public:
    enum class aim : u8 {
        any_start,   ///< Whether some initial state has such a run.
        each_start,  ///< Which initial states have one.
    };

    /// The runs that `machine` accepts from `start`.
    struct language {
        follower& machine;
        u32 start;
        bool is_finite;  ///< Each of them has a prefix that settles it.
        cut_paths cuts = cut_paths::are_no_runs;
    };

    SEMPER_COLD static language runs_of(const arena& in, u32 formula, cut_paths cuts = cut_paths::are_no_runs) {
        return {in.follower, in.follower.state_of(formula), in.logic.formulas.is_cosafety(formula), cuts};
    }

    run_search(const arena& in, u32 formula, aim what, bool grows_graph = true)
        : run_search(in, runs_of(in, formula), what, grows_graph) {}

    SEMPER_COLD run_search(const arena& in, const language& wanted, aim what, bool grows_graph = true)
        : sure(in.graph.payer()), possible(in.graph.payer()), in_(in), wanted_(wanted),
          is_each_(what == aim::each_start && in.graph.initial_count() > 1), refutes_(what == aim::any_start),
          product_(in.graph, wanted.machine, in.logic.meanings, wanted.start, in.graph.initial_count(),
                   plan(grows_graph)) {}

    /// Sets of initial states: those known to have such a run, and those not known to have none. For `any_start`
    /// each has all the initial states or none.
    node_set sure, possible;
    /// One such run, if `run` was asked to show one and it ended with the aim met.
    std::optional<route> example;

    /// Searches until the aim is met, or cannot be, or `most` nodes have been seen. Returns whether it was met.
    SEMPER_COLD bool run(bool shows, std::size_t most = unlimited) {
        for (std::size_t enough = 256;; enough *= 4) {
            const bool has_more = grow(enough);
            accepted_runs runs(product_, in_.fair);
            note(runs);
            if (is_full(sure, product_.roots()) && (!shows || !has_more || is_shortest(runs, enough))) {
                if (shows) example.emplace(runs.example());
                return true;
            }
            if (fault_) std::rethrow_exception(fault_);
            if (!has_more || is_lost()) return false;
            if (dive(enough / 64, shows)) return true;
            if (in_.graph.is_out_of_room() || enough >= most) return false;
        }
    }

private:
    [[nodiscard]] product::plan plan(bool grows_graph) const {
        product::plan how = in_.plan(is_each_);
        how.grows_graph = grows_graph;
        how.cuts = wanted_.cuts;
        how.stops_at_goal = how.goals_suffice && !is_each_;
        return how;
    }

    /// A model often breaks in the very state that violates a property. So a fault first ends the expanding, and is
    /// thrown only if the states known by then give no answer.
    bool grow(std::size_t enough) {
        bool has_more = false;
        try {
            within_memory(in_.graph, [&] {
                // A look just before the end would be paid for twice.
                has_more = product_.grow(enough) &&
                           (enough < 1 << 16 || !product_.is_narrowing() || product_.grow(enough / 2 * 3));
            });
        } catch (const fault&) {
            if (!refutes_) throw;
            fault_ = std::current_exception();
            in_.graph.close(limit::states);
            product_.grow(unlimited);
        }
        return has_more;
    }

    void note(const accepted_runs& runs) {
        const auto roots = [&](bool hopeful) {
            const bool all = runs.exist() || (hopeful && !product_.is_complete());
            node_set set = is_each_ ? runs.starts(hopeful)
                                    : node_set(sure.payer(), set_words(product_.roots()), all ? ~u64{0} : 0);
            keep_first(set, product_.roots());
            return set;
        };
        sure = roots(false);
        possible = product_.is_complete() ? copy_of(sure) : roots(true);
    }

    /// Under unconditional fairness the caller needs to know of each initial state.
    [[nodiscard]] bool is_lost() const {
        node_set open = copy_of(possible);
        subtract(open, sure);
        return !is_full(possible, product_.roots()) && (!in_.fair.any_unconditional || first_of(open) == none);
    }

    /// A finite trace should be a shortest one that can be continued fairly. To learn whether a nearer goal can be
    /// may take for ever, so the search gives that up at a million nodes.
    [[nodiscard]] bool is_shortest(const accepted_runs& runs, std::size_t enough) const {
        return !wanted_.is_finite || enough >= 1 << 20 || runs.first_goal(false) == runs.first_goal(true);
    }

    struct diver {
        diver(const arena& in, const language& wanted)
            : graph(in.graph.with, stats),
              deep(graph, wanted.machine, in.logic.meanings, wanted.start, graph.initial_count(), in.plan(true)) {}

        statistics stats;
        state_graph graph;
        product deep;
    };

    SEMPER_COLD bool dive(std::size_t enough, bool shows) {
        budget& payer = in_.graph.payer();
        // A finite trace should be a shortest one, but for a large automaton any witness is better than none.
        const bool wants_shortest = wanted_.is_finite && (refutes_ || in_.graph.with.automaton_size <= 1000);
        if (enough < 256 || wants_shortest || is_each_ || !product_.how().grows_graph ||
            in_.graph.cut() != limit::no_limit || payer.limits().max_depth != unlimited)
            return false;
        if (!diver_) diver_.reset(new diver(in_, wanted_));
        in_.graph.with.samples.is_paused = true;
        const bool had_room = within_memory(in_.graph, [&] { diver_->deep.dive(enough); });
        in_.graph.with.samples.is_paused = false;
        if (!had_room) return false;
        accepted_runs runs(diver_->deep, in_.fair);
        if (!runs.exist()) return false;
        note(runs);
        if (shows) example.emplace(runs.example());
        return true;
    }

    arena in_;
    language wanted_;
    bool is_each_, refutes_;
    product product_;
    owned<diver> diver_;
    std::exception_ptr fault_;
};

}  // namespace semper::detail
