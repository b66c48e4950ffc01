// One rank's share of the product of a state graph and an automaton. A node lies with its model state.
//
// It grows breadth-first, and keeps the graph as deep as itself. An edge is kept by the rank that it leads to, which
// hears of it anyway. So everything that follows works backwards.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/distributed/shared_graph.hpp>
#include <semper/distributed/shared_moves.hpp>
#include <semper/search/pair_index.hpp>
#include <semper/search/product.hpp>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace semper::detail {

class shared_product {
public:
    struct edge {
        u32 source;
        u32 tag;   ///< The source's rank in the low bits, and above them the edge's kind there.
        u32 next;  ///< The one before it that leads to the same node.
    };
    struct pair {
        u32 state, q;
        u32 last_edge;
    };

    /// The roots are the initial states, with the same numbers, and the automaton in `start`.
    SEMPER_COLD shared_product(shared_graph& over, follower& machine, const buffer<meaning>& meanings, u32 start,
                               product::plan plan)
        : graph(over), all(over.all), moves(over, machine, meanings, plan.cuts), how(plan), nodes(all.payer()),
          edges(all.payer()), goals(all.payer()), open(all.payer()), level_ends(all.payer()), automaton_(machine),
          index_(all.payer()), waiting_(all.payer()), may_accept_(all.payer()),
          rank_bits_(static_cast<u32>(std::bit_width(all.size() - 1))) {
        for (u32 state = 0; state < roots(); ++state) reach(start, state);
    }

    shared_graph& graph;
    ranks& all;
    shared_moves moves;
    product::plan how;
    buffer<pair> nodes;
    buffer<edge> edges;
    buffer<u32> goals;       ///< Nodes from which every run is accepted, or where an accepted run ends.
    buffer<u32> open;        ///< Nodes that a limit or a bound has kept from being expanded.
    buffer<u32> level_ends;  ///< Of the levels that have been visited.

    /// Over all ranks.
    struct {
        u64 visited = 0, goals = 0, open = 0;
    } total;

    [[nodiscard]] u32 roots() const { return graph.search.states.initial_count(); }
    /// The nodes below this have been visited.
    [[nodiscard]] u32 visited() const { return next_; }
    [[nodiscard]] node_set no_nodes() const { return {all.payer(), set_words(nodes.size()), 0}; }
    [[nodiscard]] SEMPER_INLINE u32 rank_of(const edge& e) const { return e.tag & ((u32{1} << rank_bits_) - 1); }
    [[nodiscard]] SEMPER_INLINE u32 kind_of(const edge& e) const { return e.tag >> rank_bits_; }

    SEMPER_INLINE bool may_accept(u32 q) {
        while (q >= may_accept_.size()) may_accept_.push_back(automaton_.may_accept(may_accept_.count()) ? 1 : 0);
        return may_accept_[q] != 0;
    }

    /// Visits a level. Returns false if there was none.
    SEMPER_SHARED bool grow() {
        level_search& search = graph.search;
        while (how.grows_graph && search.depth() <= level_ends.size() && !search.is_over()) search.finish_level(false);
        const u64 before = total.visited;
        const u32 end = nodes.count();
        level_ends.push_back(end);
        for (buffer<u32> again(all.payer());;) {
            posted_ = 0;
            while (posted_ < all.quota() && !again.empty()) visit(again.pop_back());
            for (; posted_ < all.quota() && next_ < end; ++next_) visit(next_);
            const ranks::figures sums =
                all.exchange({again.size() + (end - next_), waiting_.size(), next_, goals.size(), open.size()});
            for (u32 rank = 0; rank < all.size(); ++rank) receive(rank);
            total = {sums[2], sums[3], sums[4]};
            if (sums[0] + sums[1] == 0) return total.visited > before;
            if (sums[1] != 0) moves.learn();
            again.append(waiting_);
            waiting_.clear();
        }
    }

private:
    SEMPER_INLINE u32 reach(u32 q, u32 state) {
        const u32 node = index_.find(q, state, nodes.count());
        if (node == nodes.size()) nodes.push_back({state, q, none});
        return node;
    }

    /// A node that needs a move which has yet to be worked out posts nothing, and is visited again.
    SEMPER_HOT void visit(u32 node) {
        const u32 state = nodes[node].state, q = nodes[node].q;
        ++posted_;
        all.payer().spend();
        if (!graph.is_labelled(state)) return open.push_back(node);
        const shared_moves::row row = moves.row_of(q, graph.letter_of(state));
        if (row.is_goal && how.goals_suffice) return goals.push_back(node);
        std::span<const shared_moves::move> found;
        if (graph.is_expanded(state)) {
            const digraph::edge_range out = graph.out(state);
            bool is_known = true;
            for (u32 e = out.first; e < out.last; ++e) is_known &= moves.find(row.number, graph.class_of(e), found);
            if (!is_known) return waiting_.push_back(node);
            if (how.cuts == cut_paths::may_go_on && leaves_bound(row.number, out)) open.push_back(node);
            else follow(node, row.number, out);
        } else {
            const bool may_be_stuck = !row.is_goal && moves.ignores_actions(q);
            if (may_be_stuck && !moves.find(row.number, none, found)) return waiting_.push_back(node);
            if (!may_be_stuck || !found.empty()) open.push_back(node);
        }
        if (row.is_goal) goals.push_back(node);
    }

    SEMPER_COLD bool leaves_bound(u32 row, digraph::edge_range out) {
        std::span<const shared_moves::move> found;
        for (u32 e = out.first; e < out.last && found.empty(); ++e)
            if (graph.with.actions.is_cut(graph.class_of(e))) moves.find(row, graph.class_of(e), found);
        return !found.empty();
    }

    SEMPER_INLINE void follow(u32 node, u32 row, digraph::edge_range out) {
        if (moves.kind_count() > none >> rank_bits_) throw limit_reached{limit::numbers};
        const u32 stays = how.keeps_all_edges || may_accept(nodes[node].q) ? on_cycle : 0;
        std::span<const shared_moves::move> found;
        for (u32 e = out.first; e < out.last; ++e) {
            moves.find(row, graph.class_of(e), found);
            const partition_store::link target = graph.target(e);
            buffer<u32>& words = all.to(target.rank);
            for (const shared_moves::move each : found) {
                words.resize(words.size() + 4);
                u32* const at = words.end() - 4;
                at[0] = target.state;
                at[1] = each.target;
                at[2] = node | stays;
                at[3] = each.kind;
            }
            posted_ += found.size();
        }
    }

    /// The edge by which a node is found is always kept, so that the kept edges have a shortest path to it.
    SEMPER_HOT void receive(u32 rank) {
        const std::span<const u32> words = all.from(rank);
        if (std::max(nodes.size(), edges.size() / 2) + words.size() >= none / 2) throw limit_reached{limit::numbers};
        for (const u32 *at = words.data(), *end = at + words.size(); at != end; at += 4) {
            const u32 known = nodes.count(), node = reach(at[1], at[0]);
            if (node != known && !how.keeps_all_edges && ((at[2] & on_cycle) == 0 || !may_accept(at[1]))) continue;
            edges.push_back({at[2] & ~on_cycle, at[3] << rank_bits_ | rank, nodes[node].last_edge});
            nodes[node].last_edge = edges.count() - 1;
        }
    }

    static constexpr u32 on_cycle = u32{1} << 31;  // beside a source that may lie on an accepting cycle

    follower& automaton_;
    pair_index index_;
    buffer<u32> waiting_;
    buffer<u8> may_accept_;
    u32 rank_bits_, next_ = 0;
    std::size_t posted_ = 0;
};

}  // namespace semper::detail
