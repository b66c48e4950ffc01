// CTL and CTL*: the set of states that satisfy a state formula, from those of its parts.
//
// The operators of CTL are fixed points. Any other path formula, and any that needs a fair cycle, is asked of all
// states at once through a product (Emerson and Lei, 1987). On a graph that is not complete each formula has two
// sets: the states that surely satisfy it, and, if `hopeful`, those that may. Negation swaps the two.
#pragma once

#include <semper/check/lowering.hpp>
#include <semper/check/property.hpp>
#include <semper/check/run_search.hpp>
#include <semper/core/base.hpp>
#include <semper/search/accepted_runs.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/fixed_point.hpp>

#include <utility>

namespace semper::detail {

/// The graph must not grow while this lives.
class labelling {
public:
    /// `cuts` bears on the hopeful sets of those path formulas that no finite path can settle.
    SEMPER_COLD explicit labelling(const arena& in, cut_paths cuts = cut_paths::are_no_runs)
        : in_(in), graph_(in.graph), cuts_(cuts), first_column_(in.graph.labels.size()), known_(in.graph.payer()),
          columns_(in.graph.payer()), unexpanded_(graph_.is_complete() ? graph_.no_nodes() : graph_.unexpanded()) {}
    labelling(const labelling&) = delete;
    labelling& operator=(const labelling&) = delete;
    ~labelling() {
        while (graph_.labels.size() > first_column_) graph_.labels.pop_back();
        for (meaning& each : in_.logic.meanings)
            if (!each.is_action && each.index >= first_column_) each.index = none;
    }

    /// The states that satisfy the state formula `f`, or its negation.
    SEMPER_COLD node_set states(const node& f, bool positive, bool hopeful) {
        if (f.what == op::negation) return states(*f.operands[0], !positive, hopeful);
        if (!positive) return complemented(states(f, true, !hopeful));
        hopeful = hopeful && (!graph_.is_complete() || cuts_ == cut_paths::may_go_on);
        return remembered(&f, hopeful, [&] { return evaluate(f, hopeful); });
    }

    /// The states from which a fair run starts.
    SEMPER_COLD node_set fair_states(bool hopeful) {
        if (!in_.fair.any_unconditional) return complemented(graph_.no_nodes());
        hopeful = hopeful && !graph_.is_complete();
        return remembered(nullptr, hopeful, [&] { return accepting(ltl::top, hopeful); });
    }

    /// Gives the placeholders of a formula their meaning, and returns the formula.
    SEMPER_COLD u32 supply(const lowered& path, bool hopeful) {
        buffer<u32> columns(graph_.payer());
        for (const lowered::placeholder& each : path.placeholders)
            columns.push_back(graph_.add_label(states(*each.f, each.positive, hopeful)));
        for (std::size_t i = 0; i < columns.size(); ++i)
            in_.logic.meanings[path.placeholders[i].proposition].index = columns[i];
        return path.formula;
    }

private:
    template <class Make>
    node_set remembered(const node* f, bool hopeful, const Make& make) {
        const u32 number = number_of(known_, f, hopeful ? 1 : 0);
        if (number == columns_.size()) {
            columns_.push_back(none);
            const u32 column = graph_.add_label(make());
            columns_[number] = column;
        }
        return label(columns_[number]);
    }

    [[nodiscard]] SEMPER_SHARED node_set label(u32 column) const {
        node_set set = copy_of(graph_.labels[column]);
        set.resize(set_words(graph_.size()));
        return set;
    }

    [[nodiscard]] SEMPER_SHARED node_set complemented(node_set set) const {
        complement(set, graph_.size());
        return set;
    }

    /// Nothing is sure of a state that has not been labelled, and everything is possible.
    SEMPER_COLD node_set evaluate(const node& f, bool hopeful) {
        node_set set = lowering::is_leaf(f)      ? label(in_.logic.meaning_of(f).index)
                       : is_boolean(f.what)      ? boolean(f, hopeful)
                       : offers_witness(f, true) ? exists(f, true, hopeful)
                                                 : complemented(exists(f, false, !hopeful));
        if (hopeful) unite(set, complemented(label(state_graph::labelled)));
        else intersect(set, label(state_graph::labelled));
        return set;
    }

    SEMPER_COLD node_set boolean(const node& f, bool hopeful) {
        if (f.what == op::equivalence) {
            node_set both = states(*f.operands[0], true, hopeful), neither = states(*f.operands[0], false, hopeful);
            intersect(both, states(*f.operands[1], true, hopeful));
            intersect(neither, states(*f.operands[1], false, hopeful));
            unite(both, neither);
            return both;
        }
        node_set set = states(*f.operands[0], !is_negated(f, 0), hopeful);
        for (std::size_t i = 1; i < f.operands.size(); ++i)
            (f.what == op::conjunction ? intersect : unite)(set, states(*f.operands[i], true, hopeful));
        return set;
    }

    /// `E` or `EX` of the operand of `f`, or of its negation.
    SEMPER_COLD node_set exists(const node& f, bool positive, bool hopeful) {
        const node& path = *f.operands[0];
        // Only a product can tell that no run takes a transition which is cut off.
        const bool has_cuts = graph_.with.model.has_cuts();
        if (is_step_quantifier(f.what) && has_cuts)
            return accepting(supply(in_.logic.lower(f, positive, true), hopeful), hopeful);
        if (is_step_quantifier(f.what)) {
            node_set goals = states(path, positive, hopeful), open = complemented(graph_.no_nodes());
            node_set set = hopeful ? copy_of(unexpanded_) : graph_.no_nodes();
            intersect(goals, fair_states(hopeful));
            pass{graph_, goals, set, open, successors::some}.run(graph_.with.helpers());
            return set;
        }
        bool is_ctl = path.what > op::next && path.what <= op::release;
        for (const node_ptr& each : path.operands) is_ctl = is_ctl && !is_path_formula(*each);
        const bool is_weak = (path.what != op::eventually && path.what != op::until) == positive;
        if (!is_ctl || (is_weak && (in_.fair.count > 0 || has_cuts)))
            return accepting(supply(in_.logic.lower(path, positive, false), hopeful), hopeful);

        // Each is `hold U goal` or `hold W goal`.
        node_set hold = states(*path.operands[0], positive, hopeful), goal = graph_.no_nodes();
        if (path.operands.size() == 2) {
            goal = states(*path.operands[1], positive, hopeful);
            if ((path.what == op::release) == positive) {
                std::swap(hold, goal);
                intersect(goal, hold);
            }
        } else if (!is_weak) {
            std::swap(hold, goal);
            complement(hold, graph_.size());
        }
        return until(std::move(hold), std::move(goal), is_weak, hopeful);
    }

    SEMPER_COLD node_set until(node_set hold, node_set goal, bool is_weak, bool hopeful) {
        node_set ends = hopeful ? copy_of(unexpanded_) : graph_.no_nodes();  // where a run may stay in `hold`
        if (is_weak) unite(ends, label(state_graph::terminal));
        intersect(ends, hold);
        intersect(goal, fair_states(hopeful));
        unite(goal, ends);
        subtract(hold, unexpanded_);
        if (!is_weak) {
            spread(graph_, goal, std::move(hold), successors::some, graph_.with.helpers());
            return goal;
        }
        // It fails outside `hold`, and then wherever all successors fail.
        subtract(hold, goal);
        unite(goal, hold);
        node_set failing = complemented(std::move(goal));
        spread(graph_, failing, std::move(hold), successors::all, graph_.with.helpers());
        return complemented(std::move(failing));
    }

    SEMPER_COLD node_set accepting(u32 formula, bool hopeful) {
        product::plan how = in_.plan(true);
        how.grows_graph = false;
        if (hopeful && !in_.logic.formulas.is_cosafety(formula)) how.cuts = cuts_;
        product all(graph_, in_.follower, in_.logic.meanings, in_.follower.state_of(formula), graph_.size(), how);
        all.grow(unlimited);
        node_set set = accepted_runs(all, in_.fair).starts(hopeful);
        keep_first(set, graph_.size());
        return set;
    }

    arena in_;
    state_graph& graph_;
    cut_paths cuts_;
    std::size_t first_column_;
    interner<u64> known_;
    buffer<u32> columns_;  // by the numbers of `known_`
    node_set unexpanded_;
};

}  // namespace semper::detail
