// The product of a state graph and an automaton, built on the fly. It makes the graph grow only where the automaton
// can follow, and a batch at a time, so that the search for lassos has the batched look-ups of a plain one.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/level_counter.hpp>
#include <semper/search/move_table.hpp>
#include <semper/search/pair_index.hpp>
#include <semper/search/state_graph.hpp>

#include <algorithm>

namespace semper::detail {

class product : public digraph {
public:
    struct plan {
        /// The graph may be expanded. Otherwise nodes at its unexpanded states stay unexpanded.
        bool grows_graph = true;
        /// Otherwise edges are kept only where they could lie on an accepting cycle.
        bool keeps_all_edges = false;
        /// Every finite path can be continued fairly, so a node from which all runs are accepted needs no more work.
        bool goals_suffice = true;
        bool stops_at_goal = false;
        cut_paths cuts = cut_paths::are_no_runs;
    };

    /// The roots are the first `roots` states of the graph, with the same numbers, and the automaton in `start`.
    SEMPER_COLD product(state_graph& over, follower& machine, const buffer<meaning>& meanings, u32 start, u32 roots,
                        plan how)
        : digraph(over.payer()), graph(over), moves(over, machine, meanings, how.cuts), kinds(over.payer()),
          goals(over.payer()), index_(over.payer()), nodes_(over.payer()), stack_(over.payer()), plan_(how),
          roots_(roots), level_{roots} {
        for (u32 state = 0; state < roots; ++state) reach(start, state, none, none);
    }

    state_graph& graph;
    move_table moves;
    buffer<u32> kinds;  ///< By edge.
    /// Nodes from which every run is accepted, or where an accepted run ends. They are in the order found.
    buffer<u32> goals;

    [[nodiscard]] const plan& how() const { return plan_; }
    [[nodiscard]] u32 roots() const { return roots_; }
    [[nodiscard]] u32 state_of(u32 node) const { return nodes_[node].state; }
    [[nodiscard]] bool is_complete() const { return expanded_ == size(); }
    /// Whether some kept edge leads to an earlier node, without which there is no cycle.
    [[nodiscard]] bool may_have_cycle() const { return has_back_edge_; }
    [[nodiscard]] SEMPER_INLINE bool may_be_on_accepting_cycle(u32 node) const {
        return out[node].first < out[node].last && (!plan_.keeps_all_edges || moves.known_may_accept(nodes_[node].q));
    }
    /// Whether the level that it is at has fewer nodes than the one before, as happens towards the end.
    [[nodiscard]] bool is_narrowing() const { return is_narrowing_; }

    /// Goes on breadth-first until `count` nodes have been visited. Returns whether more could be.
    SEMPER_SHARED bool grow(std::size_t count) {
        while (next_ < std::min<std::size_t>(count, size()) && !is_done()) {
            const auto end = static_cast<u32>(std::min<std::size_t>(size(), next_ + graph.stretch()));
            if (plan_.grows_graph) {
                for (u32 node = next_; node < end; ++node) graph.request(nodes_[node].state);
                graph.fulfil();
            }
            for (; next_ < end && !is_done(); ++next_) {
                if (level_.reach(next_, size())) begin_level();
                if (!is_expanded(next_)) visit(next_);
            }
        }
        return next_ < size();
    }

    /// Goes on depth-first instead, preferring nodes that may accept. It needs all edges kept.
    SEMPER_SHARED void dive(std::size_t count) {
        while (expanded_ < count && !is_done() && graph.cut() == limit::no_limit &&
               (!stack_.empty() || next_ < roots_)) {
            const u32 node = stack_.empty() ? next_++ : stack_.pop_back();
            if (is_expanded(node)) continue;
            graph.request(nodes_[node].state);
            graph.fulfil();
            visit(node);
            for (const bool accepting : {false, true})
                for (u32 edge = out[node].last; edge > out[node].first; --edge)
                    if (const u32 target = targets[edge - 1]; moves.may_accept(nodes_[target].q) == accepting)
                        stack_.push_back(target);
        }
    }

    /// A shortest path to `node`, in the state graph.
    SEMPER_COLD path stem(u32 node) const {
        path way{node, buffer<u32>(graph.payer())};
        if (plan_.keeps_all_edges) return project(path_to(*this, roots_, node));
        for (; way.start >= roots_; way.start = nodes_[way.start].parent) way.edges.push_back(nodes_[way.start].via);
        std::reverse(way.edges.begin(), way.edges.end());
        return way;
    }

    /// The same path in the state graph.
    [[nodiscard]] SEMPER_COLD path project(path way) const {
        u32 state = way.start = nodes_[way.start].state;
        for (u32& edge : way.edges) {
            const u32 target = nodes_[targets[edge]].state, action_class = moves.action_class(kinds[edge]);
            edge = graph.out[state].first;
            while (graph.targets[edge] != target || graph.class_of(edge) != action_class) ++edge;
            state = target;
        }
        return way;
    }

private:
    struct pair {
        u32 state, q;
        u32 parent, via;  // the node and the graph's edge by which it was found
    };

    [[nodiscard]] SEMPER_INLINE bool is_done() const { return plan_.stops_at_goal && !goals.empty(); }

    void begin_level() {
        graph.estimate_depth(level_.depth);
        is_narrowing_ = size() - next_ < width_;
        width_ = size() - next_;
    }

    SEMPER_INLINE u32 reach(u32 q, u32 state, u32 parent, u32 via) {
        const u32 node = index_.find(q, state, size());
        if (node != size()) return node;
        nodes_.push_back({state, q, parent, via});
        out.push_back({});
        return node;
    }

    SEMPER_HOT void visit(u32 node) {
        const u32 state = nodes_[node].state, q = nodes_[node].q, first = targets.count();
        if (!has(graph.labels[state_graph::labelled], state)) return;
        const u32 row = moves.row(q, state);
        const bool ends = has(graph.labels[state_graph::terminal], state);
        const bool is_goal = moves.is_settled(row) || (ends && moves.accepts_end(q, state));
        if (is_goal) goals.push_back(node);
        if (!is_goal || !plan_.goals_suffice) {
            if (!graph.is_expanded(state) && (is_goal || !moves.is_stuck(row, q, state))) return;
            if (plan_.cuts == cut_paths::may_go_on && leaves_bound(row, q, state)) return;
            if (std::max(size(), first) >= none / 2) throw limit_reached{limit::numbers};
            follow(node, row, graph.out[state]);
        }
        out[node] = {first, targets.count()};
        ++expanded_;
        graph.payer().spend();
    }

    SEMPER_COLD bool leaves_bound(u32 row, u32 q, u32 state) {
        for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge)
            if (const u32 taken = graph.class_of(edge);
                graph.with.actions.is_cut(taken) && !moves.moves(row, taken, q, state).empty())
                return true;
        return false;
    }

    SEMPER_INLINE void follow(u32 node, u32 row, edge_range edges) {
        const u32 state = nodes_[node].state, q = nodes_[node].q;
        const bool keeps = plan_.keeps_all_edges || moves.may_accept(q);
        u32 earliest = none;
        for (u32 edge = edges.first; edge < edges.last; ++edge)
            for (const move_table::move each : moves.moves(row, graph.class_of(edge), q, state)) {
                const u32 target = reach(each.target, graph.targets[edge], node, edge);
                if (!keeps) continue;
                kinds.push_back(each.kind);
                targets.push_back(target);
                earliest = std::min(earliest, target);
            }
        has_back_edge_ = has_back_edge_ || earliest <= node;
    }

    pair_index index_;
    buffer<pair> nodes_;
    buffer<u32> stack_;
    plan plan_;
    u32 roots_, next_ = 0, expanded_ = 0;
    level_counter level_;
    u32 width_ = 0;  // of that level
    bool has_back_edge_ = false, is_narrowing_ = false;
};

}  // namespace semper::detail
