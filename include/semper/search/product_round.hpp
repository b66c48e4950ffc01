// Visits nodes of one level of a product on several threads.
//
// Each thread takes numbers for nodes and edges a block at a time, and gives a pair its node by compare-and-swap in
// the index. So a level has the nodes that one thread would give it, in another order. What is left of a block becomes
// nodes with no edges, which nothing leads to. The threads only read the automaton, and leave to the search any node
// that needs more of it, or at which a run may end.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/crew.hpp>
#include <semper/search/product.hpp>

#include <algorithm>
#include <atomic>

namespace semper::detail {

template <class Crew>
class product_round {
public:
    product_round(product& of, Crew& helpers)
        : of_(of), helpers_(helpers), hands_(of.graph.payer()), counts_(of.graph.payer()) {}

    /// Returns whether no node is left for the search.
    SEMPER_SHARED bool visit(u32 first, u32 last) {
        const std::size_t count = last - first, members = helpers_.size();
        const std::size_t degree = of_.graph.targets.size() / of_.graph.size() + 1;
        const auto block = static_cast<u32>(std::clamp<std::size_t>(count / members / 32, 8, 256));
        const std::size_t nodes = (3 * count / block + members) * block, edges = 3 * degree * (count + members * block);
        const std::size_t rows = of_.index_.rows();
        if (rows * members > count || std::max(of_.size() + nodes, of_.targets.size() + edges) >= none / 2)
            return false;

        of_.index_.lengthen(of_.graph.size());
        of_.out.reserve(of_.size() + nodes);
        of_.nodes_.reserve(of_.size() + nodes);
        for (buffer<u32>* each : {&of_.targets, &of_.kinds}) each->reserve(each->size() + edges);
        nodes_.offer(of_.size(), nodes, block);
        edges_.offer(of_.targets.size(), edges, static_cast<u32>(2 * degree * block));
        hands_.resize(members, {});
        const std::size_t stride = rows + 16;  // a cache line apart
        counts_.resize(members * stride, 0);

        static_cast<crew&>(helpers_).share(count, count / members / 2 + 1,
                                           [&](std::size_t from, std::size_t to, u32 member) {
                                               visit(static_cast<u32>(first + from), static_cast<u32>(first + to),
                                                     hands_[member], &counts_[member * stride]);
                                           });

        of_.out.resize(nodes_.end());
        of_.nodes_.resize(nodes_.end());
        for (buffer<u32>* each : {&of_.targets, &of_.kinds}) each->resize(edges_.end());
        bool is_done = true;
        for (std::size_t member = 0; member < members; ++member) {
            const hand& each = hands_[member];
            for (u32 node = each.nodes.first; node < each.nodes.last; ++node) {
                of_.nodes_[node] = of_.nodes_[0];
                of_.out[node] = {0, 0};
            }
            for (u32 q = 0; q < rows; ++q) of_.index_.counted(q, counts_[member * stride + q]);
            of_.expanded_ += each.expanded + each.nodes.last - each.nodes.first;
            of_.has_back_edge_ = of_.has_back_edge_ || each.has_back_edge;
            is_done = is_done && !each.has_left_some;
        }
        of_.graph.payer().spend(count);
        return is_done;
    }

private:
    struct block_of_numbers {
        u32 first = 0, last = 0;
    };

    class alignas(64) pool {
    public:
        void offer(std::size_t first, std::size_t count, u32 block) {
            next_ = first;
            end_ = first + count;
            block_ = block;
        }
        /// Replaces `own` with a block of `least` numbers or more, if there is one.
        bool refill(block_of_numbers& own, std::size_t least) {
            const std::size_t count = std::max<std::size_t>(block_, least), first = next_.fetch_add(count);
            if (first + count > end_) return false;
            own = {static_cast<u32>(first), static_cast<u32>(first + count)};
            return true;
        }
        [[nodiscard]] std::size_t end() const { return std::min(next_.load(), end_); }

    private:
        std::atomic<std::size_t> next_;
        std::size_t end_ = 0;
        u32 block_ = 0;
    };

    /// What one thread holds, and has done.
    struct hand {
        block_of_numbers nodes, edges;
        u32 expanded = 0;
        bool has_back_edge = false, has_left_some = false;
    };

    SEMPER_HOT void visit(u32 first, u32 last, hand& shared, u32* counts) {
        hand own = shared;
        for (u32 node = first; node < last; ++node) {
            if (of_.is_expanded(node)) continue;
            if (visit(node, own, counts)) ++own.expanded;
            else own.has_left_some = true;
        }
        shared = own;
    }

    SEMPER_INLINE bool visit(u32 node, hand& own, u32* counts) {
        const state_graph& graph = of_.graph;
        const u32 state = of_.nodes_[node].state, q = of_.nodes_[node].q;
        const u32 row = of_.ordinary_row(q, state);
        if (row == none) return false;
        const bool keeps = of_.keeps_edges(q);
        const digraph::edge_range edges = graph.out[state];
        u32 next = own.edges.first;
        // Edges of one class have the same moves.
        for (u32 first = edges.first, last = first; first < edges.last; first = last) {
            const u32 action_class = graph.class_of(first);
            if (graph.classes.empty()) last = edges.last;
            while (last < edges.last && graph.classes[last] == action_class) ++last;
            const auto moves = of_.moves.known_moves(row, action_class);
            if (!moves) return false;
            const std::size_t room = keeps ? moves->size() * (last - first) : 0;
            if (own.edges.last - next < room && !move_edges(own.edges, next, room)) return false;
            for (const move_table::move each : *moves)
                if (!follow(node, {first, last}, each, keeps ? &next : nullptr, own, counts)) return false;
        }
        of_.out[node] = {own.edges.first, next};
        own.edges.first = next;
        return true;
    }

    /// Keeps the product's edges from `*next` on, unless that is null.
    SEMPER_INLINE bool follow(u32 node, digraph::edge_range edges, move_table::move by, u32* next, hand& own,
                              u32* counts) {
        const pair_index::shared_row index = of_.index_.share(by.target);
        const u32* const states = of_.graph.targets.data();
        for (u32 edge = edges.first; edge < edges.last; ++edge) {
            u32 target = index.find(states[edge]);
            if (target == none) {
                if (own.nodes.first == own.nodes.last && !nodes_.refill(own.nodes, 1)) return false;
                target = index.claim(states[edge], own.nodes.first);
                if (target == none) return false;
                if (target == own.nodes.first) {
                    of_.nodes_[target] = {states[edge], by.target, node, edge};
                    of_.out[own.nodes.first++] = {};
                    ++counts[by.target];
                }
            }
            if (next == nullptr) continue;
            of_.kinds[*next] = by.kind;
            of_.targets[(*next)++] = target;
            own.has_back_edge |= target <= node;
        }
        return true;
    }

    /// A node's edges must lie together. Takes those up to `next` to a block with room for `more`.
    SEMPER_INLINE bool move_edges(block_of_numbers& own, u32& next, std::size_t more) {
        const u32 first = own.first, count = next - first;
        if (!edges_.refill(own, 2 * (count + more))) return false;
        for (buffer<u32>* each : {&of_.targets, &of_.kinds})
            std::copy_n(each->data() + first, count, each->data() + own.first);
        next = own.first + count;
        return true;
    }

    product& of_;
    Crew& helpers_;
    buffer<hand> hands_;
    buffer<u32> counts_;  // for each thread, the nodes that it has added for each state of the automaton
    pool nodes_, edges_;
};

}  // namespace semper::detail
