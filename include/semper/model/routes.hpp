// `send_to`, whose channel is known only when the step is taken. Composition makes it one edge for each channel, so
// that searches, reductions and the executor meet only channels with fixed names.
#pragma once

#include <semper/model/graph_table.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace semper::detail {

/// The guard of one route. The route numbered `count` takes every index that lies outside the array.
template <class Index>
struct index_test {
    Index index;
    std::size_t wanted, count;

    bool operator()(const void* self, const void* shared, const void* value) const {
        const auto found = static_cast<std::size_t>(static_cast<std::int64_t>(index(self, shared, value)));
        return (found < count ? found : count) == wanted;
    }
};

/// `edge` as it is taken along one of its routes. The route's guard comes last, as the others may protect its index.
template <class Edge>
SEMPER_COLD Edge along_route(const Edge& edge, const Edge& route) {
    Edge made{edge.source,        edge.target,  edge.written,  edge.label,  edge.is_optional,
              edge.routed_clause, edge.clauses, route.touches, edge.choices};
    made.clauses[edge.routed_clause] = route.clauses[1];
    made.clauses.adopt(new edge_clause(route.clauses[0]));
    made.touches.reads_locals |= edge.touches.reads_locals;
    made.touches.writes_locals |= edge.touches.writes_locals;
    for (const footprint::access& each : edge.touches.shared)
        if (each.path != edge.clauses[edge.routed_clause].name) made.touches.shared.adopt(new footprint::access(each));
    return made;
}

/// Replaces each edge that has routes by those.
template <class Edge, class Location>
SEMPER_COLD void expand_routes(basic_shared_table<basic_graph_table<Edge, Location>>& table) {
    bool has_routes = false;
    for (const Edge& edge : table.get().edges) has_routes = has_routes || !edge.routes.empty();
    if (!has_routes) return;
    auto& graph = table.edit();
    roster<Edge> edges;
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        Edge& edge = graph.edges[i];
        for (const Edge& route : edge.routes) edges.adopt(new Edge(detail::along_route(edge, route)));
        if (edge.routes.empty()) edges.adopt(new Edge(std::move(edge)));
    }
    graph.edges = std::move(edges);
}

}  // namespace semper::detail
