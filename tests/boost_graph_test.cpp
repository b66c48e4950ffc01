// State graphs as Boost graphs, and Boost graphs as models.
#include "support/dice.hpp"
#include "support/graph.hpp"

#include <semper/boost_graph.hpp>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <boost/graph/grid_graph.hpp>
#include <boost/graph/reverse_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using explored = semper::explored_graph<support::graph_model>;

BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<explored>));
BOOST_CONCEPT_ASSERT((boost::EdgeListGraphConcept<explored>));
BOOST_CONCEPT_ASSERT((boost::BidirectionalGraphConcept<explored>));
BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<explored>));
BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<explored, explored::vertex, boost::vertex_index_t>));
BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<explored, explored::vertex, boost::vertex_bundle_t>));
BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<explored, explored::edge, boost::edge_index_t>));
BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<explored, explored::edge, boost::edge_bundle_t>));

std::vector<int> distances_from(support::graph graph, int vertex) {
    graph.initial = {vertex};
    return graph.distances();
}

void check_edges(const explored& graph, const support::graph& origin) {
    std::size_t entering = 0;
    for (const auto v : boost::make_iterator_range(vertices(graph))) {
        const auto& listed = origin.at(get(semper::vertex_state, graph, v).vertex).edges;
        REQUIRE(out_degree(v, graph) == listed.size());
        auto expected = listed.begin();
        for (const auto e : boost::make_iterator_range(out_edges(v, graph))) {
            CHECK(source(e, graph) == v);
            CHECK(get(get(semper::edge_action, graph), e) == expected->action);
            CHECK(graph[target(e, graph)].vertex == (expected++)->target);
        }
        for (const auto e : boost::make_iterator_range(in_edges(v, graph))) CHECK(target(e, graph) == v);
        entering += in_degree(v, graph);
    }
    CHECK(entering == num_edges(graph));
}

struct counter {
    using state = int;
    using action = bool;
    state initial() const { return 0; }
    void successors(state s, auto&& step) const { step(s % 2 == 0, s + 1); }
};

}  // namespace

TEST_CASE("Boost's algorithms give the naive answers on a state graph") {
    for (unsigned seed = 0; seed < support::rounds(60); ++seed) {
        CAPTURE(seed);
        support::dice roll(seed);
        const support::graph origin = seed % 20 == 0 ? roll.long_graph(70) : roll.small_graph();
        const explored graph(support::graph_model{&origin});
        CHECK(graph.stats().complete);
        CHECK(num_vertices(graph) == semper::explore(support::graph_model{&origin}).states);
        check_edges(graph, origin);

        std::vector<std::size_t> component(num_vertices(graph)), forth(component), back(component);
        boost::strong_components(graph,
                                 boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
        boost::dijkstra_shortest_paths(graph, 0, boost::distance_map(forth.data()));
        boost::dijkstra_shortest_paths(boost::make_reverse_graph(graph), 0, boost::distance_map(back.data()));
        const std::vector<int> from_first = distances_from(origin, graph[0].vertex);
        for (const auto v : boost::make_iterator_range(vertices(graph))) {
            const int there = from_first[static_cast<std::size_t>(graph[v].vertex)];
            const int home = distances_from(origin, graph[v].vertex)[static_cast<std::size_t>(graph[0].vertex)];
            CHECK(forth[v] == static_cast<std::size_t>(there));
            CHECK(back[v] == static_cast<std::size_t>(home));
            CHECK((component[v] == component[0]) == (there >= 0 && home >= 0));
        }

        const semper::statistics again = semper::explore(semper::as_model(graph, {0}));
        CHECK(again.states == std::ranges::count_if(from_first, [](int distance) { return distance >= 0; }));
    }
}

TEST_CASE("a limit on depth gives a part of the graph, and other limits throw") {
    const semper::explored_graph part(counter{}, {.max_depth = 3});
    CHECK(num_vertices(part) == 4);
    CHECK(num_edges(part) == 3);
    CHECK(part[*out_edges(0, part).first]);
    CHECK(part.is_expanded(2));
    CHECK(!part.is_expanded(3));
    CHECK(!part.stats().complete);
    CHECK_THROWS_WITH_AS(semper::explored_graph(counter{}, {.max_memory = 1 << 18}),
                         doctest::Contains("options::max_memory"), semper::limit_error);
}

TEST_CASE("an adjacency list is a model, with its edges' bundles as actions") {
    enum class road { lane, bridge };
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, road> towns(4);
    add_edge(0, 1, road::lane, towns);
    add_edge(1, 2, road::bridge, towns);
    add_edge(2, 0, road::lane, towns);
    add_edge(3, 3, road::lane, towns);
    const auto crosses = always(eventually(semper::does(road::bridge)));
    CHECK(semper::check(semper::as_model(towns, {0}), crosses));
    const auto found = semper::check(semper::as_model(towns, {0, 3}), crosses);
    REQUIRE(found.trace);
    CHECK(found.trace->states.front() == 3);
    CHECK_THROWS_AS(static_cast<void>(semper::as_model(towns, {4})), std::invalid_argument);
}

TEST_CASE("vertices that are addresses are numbered, and a property map gives actions") {
    boost::adjacency_list<boost::listS, boost::listS, boost::undirectedS, std::string,
                          boost::property<boost::edge_weight_t, int>>
        net;
    auto *const hub = add_vertex("hub", net), *const leaf = add_vertex("leaf", net);
    add_edge(hub, leaf, 7, net);
    const auto walk = semper::as_model(net, {leaf}, get(boost::edge_weight, net));
    const auto found = semper::check(walk, semper::always([&](std::size_t s) { return net[walk.vertex(s)] != "hub"; }));
    REQUIRE(found.trace);
    CHECK(found.trace->states == std::vector<std::size_t>{1, 0});
    CHECK(found.trace->actions == std::vector{7});
}

TEST_CASE("an implicit graph is a model") {
    const boost::array<std::size_t, 2> lengths{{3, 4}}, corner{};
    const semper::statistics stats = semper::explore(semper::as_model(boost::grid_graph<2>(lengths), {corner}));
    CHECK(stats.states == 12);
    CHECK(stats.transitions == 34);
}
