// Makes an automaton smaller, where its labels are sets of letters.
//
// States that simulate each other merge, and an edge loses the letters that a better one has: see Babiak et al.,
// "Compositional approach to suspension and other improvements to LTL translation" (2013). Each round of the fixed
// point compares all pairs of edges, so it is given up past a fixed amount of work.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/logic/letter_sets.hpp>
#include <semper/search/omega_graph.hpp>

#include <algorithm>
#include <utility>

namespace semper::detail {

/// The edges of one state, before those that differ only in their letters are joined.
class edge_list {
public:
    struct edge {
        u32 letters, target;
        u64 pending;
    };

    explicit edge_list(letter_sets& sets) : edges(sets.payer()), sets_(sets) {}

    buffer<edge> edges;

    SEMPER_SHARED void join() {
        std::sort(edges.begin(), edges.end(), [](const edge& a, const edge& b) {
            return a.target != b.target ? a.target < b.target : a.pending < b.pending;
        });
        std::size_t kept = 0;
        for (const edge& each : edges) {
            edge* const last = kept == 0 ? nullptr : &edges[kept - 1];
            if (last != nullptr && last->target == each.target && last->pending == each.pending)
                last->letters = sets_.either(last->letters, each.letters);
            else edges[kept++] = each;
        }
        edges.resize(kept);
    }

    /// Makes the edges those of the next state of `graph`, and leaves the list empty.
    SEMPER_SHARED void close_state(omega_graph& graph) {
        join();
        for (const edge& each : edges)
            if (each.letters != letter_sets::empty) graph.add_edge(each.letters, each.target, each.pending);
        graph.close_state();
        edges.clear();
    }

private:
    letter_sets& sets_;
};

class omega_simulation {
public:
    omega_simulation(const omega_graph& graph, letter_sets& sets) : graph_(graph), sets_(sets), holds_(sets.payer()) {}

    /// Finds the largest direct simulation. False if that is too much work.
    SEMPER_COLD bool find() {
        const u32 size = graph_.size();
        if (size > 2048) return false;
        holds_.resize(std::size_t{size} * size, 1);
        for (bool changed = true; std::exchange(changed, false);)
            for (u32 weak = size; weak-- > 0;)
                for (u32 strong = size; strong-- > 0;) {
                    if (work_ > max_work) return false;
                    if (weak == strong || !simulates(strong, weak) || answers(strong, weak, true)) continue;
                    holds_[std::size_t{weak} * size + strong] = 0;
                    changed = true;
                }
        return true;
    }

    /// The result may have states that are out of reach. It starts in `start`.
    SEMPER_COLD omega_graph quotient(u32& start) {
        const buffer<u32> leader = leaders();
        start = leader[0];
        omega_graph made(graph_.payer());
        edge_list list(sets_);
        for (u32 state = 0; state < graph_.size(); ++state) {
            for (u32 e = graph_.out[state].first; leader[state] == state && e < graph_.out[state].last; ++e)
                list.edges.push_back({graph_.labels[e], leader[graph_.targets[e]], graph_.pending[e]});
            list.join();
            // A letter that an edge loses is always left on a best edge, as the order is strict.
            for (edge_list::edge& worse : list.edges)
                for (std::size_t i = 0; i < list.edges.size() && ++work_ < 2 * max_work; ++i)
                    if (const edge_list::edge& better = list.edges[i]; &better != &worse &&
                                                                       (better.pending & ~worse.pending) == 0 &&
                                                                       simulates(better.target, worse.target))
                        worse.letters = sets_.without(worse.letters, better.letters);
            list.close_state(made);
        }
        return made;
    }

private:
    static constexpr u64 max_work = 20'000'000;

    [[nodiscard]] bool simulates(u32 strong, u32 weak) const {
        return holds_[std::size_t{weak} * graph_.size() + strong] != 0;
    }

    /// Whether `strong` has a move for each of those of `weak`, to a state that simulates its target.
    SEMPER_SHARED bool answers(u32 strong, u32 weak, bool minds_acceptance) {
        const digraph::edge_range own = graph_.out[strong];
        for (u32 e = graph_.out[weak].first; e < graph_.out[weak].last; ++e) {
            work_ += 1 + own.last - own.first;
            graph_.payer().spend(1 + own.last - own.first);
            u32 open = graph_.labels[e];
            for (u32 f = own.first; f < own.last && open != letter_sets::empty; ++f)
                if ((!minds_acceptance || (graph_.pending[f] & ~graph_.pending[e]) == 0) &&
                    simulates(graph_.targets[f], graph_.targets[e]))
                    open = sets_.without(open, graph_.labels[f]);
            if (open != letter_sets::empty || work_ > 2 * max_work) return false;
        }
        return true;
    }

    /// For each state, the one that takes its place. No state leads to one in a higher component, so no cycle is new.
    buffer<u32> leaders() {
        const omega_components parts(graph_);
        const auto is_before = [&](u32 a, u32 b) { return parts[a] != parts[b] ? parts[a] < parts[b] : a < b; };
        buffer<u32> leader(graph_.payer());
        for (u32 state = 0; state < graph_.size(); ++state) {
            u32 best = state;
            for (u32 other = 0; other < graph_.size(); ++other) {
                if (!is_before(other, best)) continue;
                // A state on no cycle is passed once at most, so the acceptance of its edges means nothing.
                if ((simulates(other, state) && simulates(state, other)) ||
                    (!parts.is_on_cycle(state) && answers(other, state, false) && answers(state, other, false)))
                    best = other;
            }
            leader.push_back(best);
        }
        for (u32& each : leader)
            while (leader[each] != each) each = leader[each];
        return leader;
    }

    const omega_graph& graph_;
    letter_sets& sets_;
    buffer<u8> holds_;
    u64 work_ = 0;
};

/// Leaves each component only the acceptance sets that no other implies there, numbered from 0.
SEMPER_COLD inline void compact_acceptance(omega_graph& graph) {
    const omega_components parts(graph);
    const auto for_inner_edges = [&](const auto& visit) {
        for (u32 state = 0; state < graph.size(); ++state)
            for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge)
                if (parts.is_inner(state, edge) && parts.is_on_accepting_cycle(state))
                    visit(parts[state], graph.pending[edge]);
    };
    buffer<u64> needed(graph.payer(), parts.size(), 0), implying(graph.payer());
    for_inner_edges([&](u32 part, u64 pending) { needed[part] |= pending; });
    for (u64 bit = u64{1} << 63; bit != 0; bit >>= 1) {
        implying.clear();
        for (const u64 sets : needed) implying.push_back(sets & ~bit);
        for_inner_edges([&](u32 part, u64 pending) { implying[part] &= (pending & bit) != 0 ? pending : ~u64{0}; });
        for (u32 part = 0; part < parts.size(); ++part)
            if (implying[part] != 0) needed[part] &= ~bit;
    }
    for_inner_edges([&](u32 part, u64& pending) {
        u64 packed = 0, place = 1;
        for (u64 left = needed[part]; left != 0; left &= left - 1, place <<= 1)
            if ((pending >> lowest_bit(left) & 1) != 0) packed |= place;
        pending = packed;
    });
}

/// An automaton for the same words, in which every state accepts some word unless there is none.
SEMPER_COLD inline omega_graph reduced(const omega_graph& original, letter_sets& sets) {
    omega_graph graph = trimmed(original);
    // The acceptance of an edge between components is free to choose, and each choice lets other states merge.
    for (int round = 0, idle = 0; idle < 2 && round < 8; ++round) {
        const std::size_t before = graph.size() + graph.targets.size();
        graph = trimmed(graph, 0, round % 2 == 0 ? omega_graph::rejecting : 0);
        if (round > 1) compact_acceptance(graph);
        omega_simulation relation(graph, sets);
        if (!relation.find()) break;
        u32 start = 0;
        const omega_graph merged = relation.quotient(start);
        graph = trimmed(merged, start);
        idle = round < 2 || graph.size() + graph.targets.size() < before ? 0 : idle + 1;
    }
    compact_acceptance(graph);
    return graph;
}

}  // namespace semper::detail
