// A generalised Büchi automaton as a graph, and what its strongly connected components say of it.
//
// All here takes linear time, except that a lasso takes one search for each acceptance set.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/component_search.hpp>
#include <semper/search/digraph.hpp>

#include <span>

namespace semper::detail {

/// It starts in state 0. What a label means is the owner's affair.
struct omega_graph : digraph {
    /// What an edge leaves pending if no accepting cycle may use it.
    static constexpr u64 rejecting = ~u64{0};

    explicit omega_graph(budget& payer) : digraph(payer), labels(payer), pending(payer) {}

    [[nodiscard]] budget& payer() const { return out.payer(); }

    /// States are made in order: first the edges of one, then `close_state`.
    SEMPER_SHARED void add_edge(u32 label, u32 target, u64 unmet) {
        payer().spend();
        if (targets.size() >= none / 2) throw limit_reached{limit::numbers};
        labels.push_back(label);
        targets.push_back(target);
        pending.push_back(unmet);
    }
    SEMPER_SHARED void close_state() { out.push_back({out.empty() ? 0 : out.back().last, targets.count()}); }

    buffer<u32> labels;
    buffer<u64> pending;  ///< By edge: the acceptance sets that it is not in.
};

/// Numbers the states of a graph as a search meets them.
class first_use_numbers {
public:
    first_use_numbers(budget& payer, u32 states, u32 start) : numbers_(payer, states, none), order_(payer) {
        (*this)(start);
    }

    SEMPER_SHARED u32 operator()(u32 state) {
        if (numbers_[state] == none) {
            numbers_[state] = order_.count();
            order_.push_back(state);
        }
        return numbers_[state];
    }
    [[nodiscard]] u32 size() const { return order_.count(); }
    [[nodiscard]] u32 original(u32 number) const { return order_[number]; }

private:
    buffer<u32> numbers_, order_;
};

/// No edge leads to a component with a higher number.
class omega_components {
public:
    SEMPER_COLD explicit omega_components(const omega_graph& of)
        : graph_(of), component_(of.payer(), of.size(), none), facts_(of.payer()) {
        component_search(of).split([this](std::span<const u32> members, bool has_cycle) { add(members, has_cycle); });
    }

    [[nodiscard]] u32 size() const { return facts_.count(); }
    u32 operator[](u32 state) const { return component_[state]; }
    [[nodiscard]] bool is_inner(u32 state, u32 edge) const {
        return component_[graph_.targets[edge]] == component_[state];
    }
    [[nodiscard]] bool is_on_cycle(u32 state) const { return facts_[component_[state]].has_cycle; }
    [[nodiscard]] bool is_on_accepting_cycle(u32 state) const { return facts_[component_[state]].unmet == 0; }
    /// Whether `state` accepts some word.
    [[nodiscard]] bool is_live(u32 state) const { return facts_[component_[state]].is_live; }

private:
    struct facts {
        u64 unmet = omega_graph::rejecting;
        bool has_cycle = false, is_live = false;
    };

    SEMPER_SHARED void add(std::span<const u32> members, bool has_cycle) {
        for (const u32 state : members) component_[state] = size();
        facts made{.has_cycle = has_cycle};
        for (const u32 state : members)
            for (u32 edge = graph_.out[state].first; edge < graph_.out[state].last; ++edge) {
                if (is_inner(state, edge)) made.unmet &= graph_.pending[edge];
                else made.is_live = made.is_live || is_live(graph_.targets[edge]);
            }
        made.is_live = made.is_live || made.unmet == 0;
        facts_.push_back(made);
    }

    const omega_graph& graph_;
    buffer<u32> component_;
    buffer<facts> facts_;
};

/// The part of `graph` that accepting runs from `start` use. Edges between components get `between` as pending.
SEMPER_COLD inline omega_graph trimmed(const omega_graph& graph, u32 start = 0, u64 between = omega_graph::rejecting) {
    const omega_components parts(graph);
    omega_graph made(graph.payer());
    for (first_use_numbers number(graph.payer(), graph.size(), start); made.size() < number.size();
         made.close_state()) {
        const u32 state = number.original(made.size());
        for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge) {
            if (!parts.is_live(graph.targets[edge])) continue;
            const u64 inside = parts.is_on_accepting_cycle(state) ? graph.pending[edge] : omega_graph::rejecting;
            made.add_edge(graph.labels[edge], number(graph.targets[edge]),
                          parts.is_inner(state, edge) ? inside : between);
        }
    }
    return made;
}

/// The edges of an accepting run: a shortest stem, and a cycle. If there is no such run, the cycle is empty.
struct omega_lasso {
    SEMPER_COLD explicit omega_lasso(const omega_graph& graph) : stem(graph.payer()), cycle(graph.payer()) {
        const omega_components parts(graph);
        if (!parts.is_live(0)) return;
        u32 at = 0;
        const auto walk = [&](buffer<u32>& edges, const auto& judge) {
            edges.append(path_search().find(graph, at, at + 1, judge).edges);
            at = graph.targets[edges.back()];
        };
        if (!parts.is_on_accepting_cycle(0))
            walk(stem, [&](u32 edge) {
                return parts.is_on_accepting_cycle(graph.targets[edge]) ? turn::arrive : turn::follow;
            });
        const u32 entry = at;
        for (u64 unmet = omega_graph::rejecting; unmet != 0 || at != entry;) {
            walk(cycle, [&](u32 edge) {
                if (!parts.is_inner(entry, edge)) return turn::skip;
                const bool arrives = unmet != 0 ? (unmet & ~graph.pending[edge]) != 0 : graph.targets[edge] == entry;
                return arrives ? turn::arrive : turn::follow;
            });
            unmet &= graph.pending[cycle.back()];
        }
    }

    buffer<u32> stem, cycle;
};

}  // namespace semper::detail
