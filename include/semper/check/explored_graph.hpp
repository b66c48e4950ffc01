// A model's reachable states and transitions, kept as the user's own objects.
#pragma once

#include <semper/check/check.hpp>
#include <semper/check/graph_job.hpp>
#include <semper/core/base.hpp>
#include <semper/core/counting_sort.hpp>
#include <semper/core/description.hpp>
#include <semper/model/relay.hpp>
#include <semper/search/action_numbers.hpp>
#include <semper/search/model_space.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace semper {
namespace detail {

/// The part of an explored graph that is free of the model's types. Edges are numbered in the order of their sources.
struct graph_shape {
    struct vertex_facts {
        bool is_expanded, is_deadlock, is_terminal;
    };

    std::vector<u32> sources, targets, actions;  ///< By edge. The last are numbers of distinct actions.
    std::vector<u32> out_starts, in_starts;      ///< By vertex, and one more.
    std::vector<u32> in_edges;
    std::vector<vertex_facts> facts;
    std::vector<bool> is_optional;  ///< By action.
    u32 initial_count = 0;
    statistics stats;
    model_schemas schemas;

    /// The model's one condition must be `deadlock`.
    SEMPER_COLD void copy(graph_job& model) {
        const state_graph& graph = model.graph();
        model.payer().charge(16 * graph.targets.size() + std::size_t{12} * graph.size());
        for (std::vector<u32>* column : {&sources, &targets, &actions}) column->reserve(graph.targets.size());
        for (u32 state = 0; state < graph.size(); ++state) {
            out_starts.push_back(static_cast<u32>(targets.size()));
            facts.push_back({graph.is_expanded(state), has(graph.labels[state_graph::first_condition], state),
                             has(graph.labels[state_graph::terminal], state)});
            for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge) {
                if (graph.classes[edge] == none) {
                    facts.back().is_expanded = false;
                    continue;
                }
                sources.push_back(state);
                targets.push_back(graph.targets[edge]);
                actions.push_back(graph.classes[edge]);
            }
            model.payer().spend();
        }
        out_starts.push_back(static_cast<u32>(targets.size()));
        in_edges.resize(targets.size());
        in_starts = sort_by_key(graph.size(), targets, [&](u32 edge, u32 place) { in_edges[place] = edge; });
        initial_count = graph.initial_count();
        schemas = model.with.model.schemas();
    }
};

}  // namespace detail

/// Vertices are numbered from 0, breadth-first, so the initial states come first. It does not refer to its model.
template <class Model>
class explored_graph {
public:
    using vertex = std::uint32_t;
    struct edge {
        std::uint32_t index = 0;
        bool operator==(const edge&) const = default;
    };

    /// `max_states` and `max_depth` give a part of the graph. Any other limit throws `limit_error`.
    explicit explored_graph(const Model& system, const options& limits = {}) {
        static_assert(detail::require_model<Model>());
        detail::budget payer(limits);
        detail::model_space<Model> erased(system, payer);
        const detail::node_ptr is_deadlock = detail::make_node(detail::op::deadlock);
        detail::graph_job model(erased);
        collector actions(*this, erased);
        detail::action_numbers<typename Model::action> numbers(actions, payer);
        model.with.actions.sort_by(numbers);
        model.conduct_or_throw([&] {
            model.with.tests.add(*is_deadlock);
            model.explore();
            shape_.copy(model);
            copy_states(model);
        });
        shape_.stats = payer.measured();
        shape_.stats.complete = model.stats.complete;
    }

    const typename Model::state& operator[](vertex v) const { return states_[v].value; }
    const typename Model::action& operator[](edge e) const { return actions_[shape_.actions[e.index]].value; }

    /// The vertices below this are the initial states.
    [[nodiscard]] vertex initial_count() const { return shape_.initial_count; }
    /// False if a limit or a bound has kept some of the state's transitions out of the graph.
    [[nodiscard]] bool is_expanded(vertex v) const { return shape_.facts[v].is_expanded; }
    [[nodiscard]] const statistics& stats() const { return shape_.stats; }

    friend const detail::graph_shape& shape_of(const explored_graph& graph) { return graph.shape_; }

private:
    struct collector final : detail::action_meaning {
        collector(explored_graph& into, const detail::space& of) : graph(into), model(of) {}

        detail::u32 number_for(const void* action) override {
            graph.actions_.push_back({*static_cast<const typename Model::action*>(action)});
            graph.shape_.is_optional.push_back(model.optional(action, 1) != 0);
            return static_cast<detail::u32>(graph.actions_.size() - 1);
        }

        explored_graph& graph;
        const detail::space& model;
    };

    void copy_states(detail::graph_job& model) {
        const std::size_t count = shape_.facts.size();
        model.payer().charge(count * sizeof(typename Model::state));
        if constexpr (!std::is_trivially_copyable_v<typename Model::state>) model.payer().watch_process();
        states_.reserve(count);
        detail::image_batch images(model.payer());
        detail::bench& on = model.with.on;
        while (states_.size() < count) {
            model.graph().load(states_.size(), std::min(detail::max_batch, count - states_.size()), images);
            model.with.model.load(images, 0, images.size(), on);
            for (std::size_t i = 0; i < images.size(); ++i)
                states_.push_back({on.sources.as<typename Model::state>()[i]});
            model.payer().spend(images.size());
        }
    }

    detail::graph_shape shape_;
    std::vector<detail::boxed_value<typename Model::state>> states_;
    std::vector<detail::boxed_value<typename Model::action>> actions_;
};

}  // namespace semper
