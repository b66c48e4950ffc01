// Makes `explored_graph` a Boost graph: bidirectional, with lists of vertices and edges, and with property maps.
#pragma once

#include <semper/check/explored_graph.hpp>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace semper {

/// `get(vertex_state, graph)` and `get(edge_action, graph)` are property maps. So are the bundles, which are the same.
inline constexpr boost::vertex_bundle_t vertex_state = boost::vertex_bundle;
inline constexpr boost::edge_bundle_t edge_action = boost::edge_bundle;

namespace detail {

template <class Graph>
struct edge_at {
    typename Graph::edge operator()(u32 index) const { return {index}; }
};

template <class Graph, class Key, class Value>
struct content_map : boost::put_get_helper<const Value&, content_map<Graph, Key, Value>> {
    using key_type = Key;
    using value_type = Value;
    using reference = const Value&;
    using category = boost::lvalue_property_map_tag;

    content_map() = default;
    explicit content_map(const Graph& of) : graph(&of) {}
    reference operator[](Key key) const { return (*graph)[key]; }

    const Graph* graph = nullptr;
};

/// Of an edge: its index, or else its weight, which is 1 so that distances count steps.
template <class Edge, bool IsIndex>
struct edge_number_map : boost::put_get_helper<std::size_t, edge_number_map<Edge, IsIndex>> {
    using key_type = Edge;
    using value_type = std::size_t;
    using reference = std::size_t;
    using category = boost::readable_property_map_tag;

    reference operator[](Edge e) const { return IsIndex ? e.index : 1; }
};

template <class Model, class Tag>
struct graph_map {};
template <class Model>
struct graph_map<Model, boost::vertex_index_t> {
    using type = boost::typed_identity_property_map<u32>;
    using const_type = type;
};
template <class Model, class Tag>
    requires std::same_as<Tag, boost::edge_index_t> || std::same_as<Tag, boost::edge_weight_t>
struct graph_map<Model, Tag> {
    using type = edge_number_map<typename explored_graph<Model>::edge, std::same_as<Tag, boost::edge_index_t>>;
    using const_type = type;
};
template <class Model>
struct graph_map<Model, boost::vertex_bundle_t> {
    using type = content_map<explored_graph<Model>, u32, typename Model::state>;
    using const_type = type;
};
template <class Model>
struct graph_map<Model, boost::edge_bundle_t> {
    using type = content_map<explored_graph<Model>, typename explored_graph<Model>::edge, typename Model::action>;
    using const_type = type;
};

template <class Iterator, class Base>
std::pair<Iterator, Iterator> between(Base first, Base last) {
    return {Iterator(typename Iterator::base_type(first)), Iterator(typename Iterator::base_type(last))};
}

template <class Model>
using boost_traits = boost::graph_traits<explored_graph<Model>>;

}  // namespace detail
}  // namespace semper

template <class Model>
struct boost::graph_traits<semper::explored_graph<Model>> {
    using vertex_descriptor = std::uint32_t;
    using edge_descriptor = typename semper::explored_graph<Model>::edge;
    using directed_category = bidirectional_tag;
    using edge_parallel_category = allow_parallel_edge_tag;
    struct traversal_category : bidirectional_graph_tag,
                                adjacency_graph_tag,
                                vertex_list_graph_tag,
                                edge_list_graph_tag {};

    using vertex_iterator = counting_iterator<std::uint32_t>;
    using adjacency_iterator = const std::uint32_t*;
    using edge_iterator = transform_iterator<semper::detail::edge_at<semper::explored_graph<Model>>, vertex_iterator>;
    using out_edge_iterator = edge_iterator;
    using in_edge_iterator =
        transform_iterator<semper::detail::edge_at<semper::explored_graph<Model>>, const std::uint32_t*>;
    using vertices_size_type = std::uint32_t;
    using edges_size_type = std::uint32_t;
    using degree_size_type = std::uint32_t;

    static vertex_descriptor null_vertex() { return semper::detail::none; }
};

template <class Model>
struct boost::graph_traits<const semper::explored_graph<Model>> : graph_traits<semper::explored_graph<Model>> {};

template <class Model, class Tag>
struct boost::property_map<semper::explored_graph<Model>, Tag> : semper::detail::graph_map<Model, Tag> {};
template <class Model, class Tag>
struct boost::property_map<const semper::explored_graph<Model>, Tag> : semper::detail::graph_map<Model, Tag> {};

namespace semper {

template <class Model>
std::uint32_t num_vertices(const explored_graph<Model>& g) {
    return static_cast<std::uint32_t>(shape_of(g).facts.size());
}
template <class Model>
std::uint32_t num_edges(const explored_graph<Model>& g) {
    return shape_of(g).out_starts.back();
}
template <class Model>
auto vertices(const explored_graph<Model>& g) {
    return detail::between<typename detail::boost_traits<Model>::vertex_iterator>(0U, semper::num_vertices(g));
}
template <class Model>
auto edges(const explored_graph<Model>& g) {
    return detail::between<typename detail::boost_traits<Model>::edge_iterator>(0U, semper::num_edges(g));
}
template <class Model>
std::uint32_t source(typename explored_graph<Model>::edge e, const explored_graph<Model>& g) {
    return shape_of(g).sources[e.index];
}
template <class Model>
std::uint32_t target(typename explored_graph<Model>::edge e, const explored_graph<Model>& g) {
    return shape_of(g).targets[e.index];
}
template <class Model>
auto out_edges(std::uint32_t v, const explored_graph<Model>& g) {
    const detail::u32* starts = &shape_of(g).out_starts[v];
    return detail::between<typename detail::boost_traits<Model>::out_edge_iterator>(starts[0], starts[1]);
}
template <class Model>
auto in_edges(std::uint32_t v, const explored_graph<Model>& g) {
    const detail::u32 *starts = &shape_of(g).in_starts[v], *all = shape_of(g).in_edges.data();
    return detail::between<typename detail::boost_traits<Model>::in_edge_iterator>(all + starts[0], all + starts[1]);
}
template <class Model>
auto adjacent_vertices(std::uint32_t v, const explored_graph<Model>& g) {
    const detail::u32 *starts = &shape_of(g).out_starts[v], *all = shape_of(g).targets.data();
    return std::pair{all + starts[0], all + starts[1]};
}
template <class Model>
std::uint32_t out_degree(std::uint32_t v, const explored_graph<Model>& g) {
    return shape_of(g).out_starts[v + 1] - shape_of(g).out_starts[v];
}
template <class Model>
std::uint32_t in_degree(std::uint32_t v, const explored_graph<Model>& g) {
    return shape_of(g).in_starts[v + 1] - shape_of(g).in_starts[v];
}
template <class Model>
std::uint32_t degree(std::uint32_t v, const explored_graph<Model>& g) {
    return semper::out_degree(v, g) + semper::in_degree(v, g);
}

template <class Tag, class Model, class Map = typename detail::graph_map<Model, Tag>::type>
Map get(Tag /*which*/, [[maybe_unused]] const explored_graph<Model>& g) {
    if constexpr (std::constructible_from<Map, const explored_graph<Model>&>) return Map(g);
    else return Map();
}
template <class Tag, class Model, class Map = typename detail::graph_map<Model, Tag>::type>
typename Map::reference get(Tag which, const explored_graph<Model>& g, typename Map::key_type key) {
    return semper::get(which, g)[key];
}

}  // namespace semper
