// A graph on numbered nodes, some of which may not have been expanded yet, and sets of its nodes.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/level_counter.hpp>

#include <algorithm>

namespace semper::detail {

/// A bit for each node. The bits beyond the last node are 0.
using node_set = buffer<u64>;

SEMPER_INLINE std::size_t set_words(std::size_t nodes) { return (nodes + 63) / 64; }
SEMPER_INLINE bool has(const node_set& set, u32 node) { return (set[node / 64] >> node % 64 & 1) != 0; }
SEMPER_INLINE void add(node_set& set, u32 node) { set[node / 64] |= u64{1} << node % 64; }

SEMPER_SHARED inline node_set copy_of(const node_set& set) {
    node_set copy(set.payer());
    copy.append(set);
    return copy;
}

/// Cuts a set down to the first `nodes` nodes.
SEMPER_SHARED inline void keep_first(node_set& set, std::size_t nodes) {
    set.resize(set_words(nodes));
    if (nodes % 64 != 0) set.back() &= low_bits(nodes % 64);
}

SEMPER_SHARED inline void complement(node_set& set, std::size_t nodes) {
    for (u64& word : set) word = ~word;
    keep_first(set, nodes);
}

SEMPER_SHARED inline void unite(node_set& set, const node_set& other) {
    for (std::size_t w = 0; w < set.size(); ++w) set[w] |= other[w];
}

SEMPER_SHARED inline void intersect(node_set& set, const node_set& other) {
    for (std::size_t w = 0; w < set.size(); ++w) set[w] &= other[w];
}

SEMPER_SHARED inline void subtract(node_set& set, const node_set& other) {
    for (std::size_t w = 0; w < set.size(); ++w) set[w] &= ~other[w];
}

/// The lowest member, or `none`.
SEMPER_SHARED inline u32 first_of(const node_set& set) {
    for (u32 w = 0; w < set.size(); ++w)
        if (set[w] != 0) return 64 * w + lowest_bit(set[w]);
    return none;
}

/// Whether a set has all of the first `nodes` nodes.
SEMPER_SHARED inline bool is_full(const node_set& set, std::size_t nodes) {
    for (std::size_t w = 0; w < set_words(nodes); ++w)
        if ((~set[w] & low_bits(nodes - 64 * w)) != 0) return false;
    return true;
}

struct digraph {
    /// Edges are numbered, and those of a node run from `first` up to `last`.
    struct edge_range {
        u32 first = none, last = 0;
    };

    explicit digraph(budget& payer) : out(payer), targets(payer) {}

    [[nodiscard]] SEMPER_INLINE u32 size() const { return out.count(); }
    [[nodiscard]] SEMPER_INLINE bool is_expanded(u32 node) const { return out[node].first != none; }
    [[nodiscard]] node_set no_nodes() const { return {out.payer(), set_words(size()), 0}; }

    [[nodiscard]] SEMPER_SHARED node_set unexpanded() const {
        node_set set = no_nodes();
        for (u32 node = 0; node < size(); ++node)
            if (!is_expanded(node)) add(set, node);
        return set;
    }

    buffer<edge_range> out;
    buffer<u32> targets;
};

/// A path, as the node where it starts and its edges.
struct path {
    u32 start;
    buffer<u32> edges;
};

/// What a search for a path does with an edge.
enum class turn : u8 { skip, follow, arrive };

/// Breadth-first search for a shortest path of one edge or more, from any of the nodes `first` up to `last`.
/// `judge` takes an edge and gives a `turn`. If no edge is one to arrive by, `start` is `none`, and `level` is that of
/// the farthest node.
class path_search {
public:
    template <class Judge>
    path find(const digraph& graph, u32 first, u32 last, const Judge& judge) {
        return find(graph, first, last, &judge,
                    [](const void* f, u32 edge) { return (*static_cast<const Judge*>(f))(edge); });
    }

    level_counter level;

private:
    SEMPER_SHARED path find(const digraph& graph, u32 first, u32 last, const void* judge,
                            turn (*ask)(const void*, u32)) {
        struct visit {
            u32 node, edge, parent;
        };
        budget& payer = graph.out.payer();
        buffer<visit> queue(payer);
        node_set seen = graph.no_nodes();
        path found{none, buffer<u32>(payer)};
        for (u32 node = first; node < last; ++node) {
            queue.push_back({node, none, none});
            add(seen, node);
        }
        level = {queue.size()};
        for (u32 next = 0; next < queue.size(); ++next) {
            level.reach(next, queue.size());
            const digraph::edge_range edges = graph.out[queue[next].node];
            for (u32 edge = edges.first; edge < edges.last; ++edge) {
                const turn what = ask(judge, edge);
                if (what == turn::arrive) {
                    found.edges.push_back(edge);
                    for (; queue[next].parent != none; next = queue[next].parent)
                        found.edges.push_back(queue[next].edge);
                    found.start = queue[next].node;
                    std::reverse(found.edges.begin(), found.edges.end());
                    return found;
                }
                if (what == turn::skip || has(seen, graph.targets[edge])) continue;
                add(seen, graph.targets[edge]);
                queue.push_back({graph.targets[edge], edge, next});
            }
        }
        return found;
    }
};

/// A shortest path to `goal` from one of the first `roots` nodes. There must be one.
SEMPER_COLD inline path path_to(const digraph& graph, u32 roots, u32 goal) {
    if (goal < roots) return {goal, buffer<u32>(graph.out.payer())};
    return path_search().find(graph, 0, roots,
                              [&](u32 edge) { return graph.targets[edge] == goal ? turn::arrive : turn::follow; });
}

}  // namespace semper::detail
