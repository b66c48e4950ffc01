// Splits a graph into its strongly connected components, in linear time and with no recursion.
//
// It is Tarjan's algorithm (Depth-first search and linear graph algorithms, 1972) in Pearce's form, which keeps one
// number a node (A space-efficient algorithm for finding strongly connected components, 2016).
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/digraph.hpp>

#include <algorithm>
#include <span>

namespace semper::detail {

/// The graph must have fewer than 2^31 nodes.
class component_search {
public:
    explicit component_search(const digraph& of)
        : graph_(of), marks_(of.out.payer(), of.size(), unvisited), frames_(of.out.payer()), members_(of.out.payer()) {}

    /// Calls `found(members, has_cycle)` for each new component that `root` reaches, after those that the component
    /// leads to. The members come as the search left them, so each cycle has an edge that leads to no earlier one.
    /// `found` may reorder them, and may `leave_out` any.
    template <class Found>
    SEMPER_INLINE void split_from(u32 root, const Found& found) {
        if (marks_[root] != unvisited) return;
        search(root, &found, [](const void* f, std::span<u32> members, bool has_cycle) {
            (*static_cast<const Found*>(f))(members, has_cycle);
        });
    }

    template <class Found>
    SEMPER_INLINE void split(const Found& found) {
        for (u32 root = 0; root < graph_.size(); ++root) split_from(root, found);
    }

    /// What the members of a component have in common, once it has been found.
    [[nodiscard]] SEMPER_INLINE u32 name_of(u32 node) const { return marks_[node]; }

    /// Makes the search pass over a node, as if it were not there.
    SEMPER_INLINE void leave_out(u32 node) { marks_[node] = none; }
    /// Lets a node be split again. The rest of its component must be too, or be left out.
    SEMPER_INLINE void reopen(u32 node) { marks_[node] = unvisited; }

private:
    // Once a node is visited, its mark is the lowest visit number that it is known to reach. When its component is
    // complete it becomes that component's name, which is a member's number with the top bit set.
    static constexpr u32 unvisited = 0, finished = u32{1} << 31;

    struct frame {
        u32 node, edge, last;
        u32 visit, low;
    };

    SEMPER_HOT void search(u32 root, const void* found, void (*tell)(const void*, std::span<u32>, bool)) {
        const digraph::edge_range* const out = graph_.out.data();
        const u32* const targets = graph_.targets.data();
        u32* const marks = marks_.data();
        u32 visits = 0;
        const auto enter = [&](u32 node) SEMPER_INLINE_LAMBDA {
            const digraph::edge_range edges = out[node];
            for (u32 edge = edges.first; edge < edges.last; ++edge) __builtin_prefetch(out + targets[edge]);
            marks[node] = ++visits;
            return frame{node, edges.first, edges.last, visits, none};
        };
        for (frame top = enter(root);;) {
            if (top.edge < top.last) {
                const u32 target = targets[top.edge++];
                if (marks[target] == unvisited) {
                    frames_.push_back(top);
                    top = enter(target);
                } else {
                    top.low = std::min(top.low, marks[target]);
                }
                continue;
            }
            marks_.payer().spend();
            members_.push_back(top.node);
            if (top.low < top.visit) {
                marks[top.node] = top.low;
            } else {
                u32* first = members_.end();
                while (first != members_.data() && marks[first[-1]] >= top.visit) marks[*--first] = finished | top.node;
                tell(found, {first, members_.end()}, top.low == top.visit);
                members_.resize(static_cast<std::size_t>(first - members_.data()));
            }
            if (frames_.empty()) return;
            const u32 low = top.low;
            top = frames_.pop_back();
            top.low = std::min(top.low, low);
        }
    }

    const digraph& graph_;
    buffer<u32> marks_;
    buffer<frame> frames_;
    buffer<u32> members_;  // nodes that the search has left, and whose components are not complete
};

}  // namespace semper::detail
