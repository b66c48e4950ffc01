// Program graphs, and compositions of them, as pictures in Graphviz's DOT language.
#pragma once

#include <semper/core/names.hpp>
#include <semper/core/print.hpp>
#include <semper/core/text.hpp>
#include <semper/io/state_dot.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/model/compose.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

SEMPER_COLD inline std::string clause_caption(const edge_clause& clause) {
    using kind = edge_clause::kind;
    switch (clause.what) {
    case kind::guard: return concat({"[", clause.name.empty() ? "guard" : clause.name.c_str(), "]"});
    case kind::effect: return concat({"/ ", clause.name.empty() ? "effect" : clause.name.c_str()});
    case kind::assertion: return concat({"assert(", clause.name, ")"});
    case kind::send: return concat({clause.name, "!"});
    case kind::receive: return concat({clause.name, "?"});
    case kind::lock: return concat({"lock(", clause.name, ")"});
    case kind::unlock: return concat({"unlock(", clause.name, ")"});
    case kind::wait: return concat({"wait(", clause.name, ")"});
    case kind::wake: return concat({"wake(", clause.name, ")"});
    case kind::notify_one: return concat({"notify_one(", clause.name, ")"});
    case kind::notify_all: return concat({"notify_all(", clause.name, ")"});
    }
    return {};
}

/// `sell: coffee? [guard] / effect`, and, if a callback has no text, the shared variables that callbacks name.
/// A silent edge is a tau.
SEMPER_COLD inline std::string edge_caption(const graph_edge& edge) {
    std::string text = edge.label, before;
    const auto add = [&](const std::string& word, bool is_callback) {
        append(text, {text.empty() ? "" : is_callback ? " " : before.empty() ? ": " : ", ", word});
        before = word;
    };
    if (edge.choices.type != nullptr) add(concat({"choose(", counted(edge.choices.count, "value"), ")"}), false);
    bool is_spelled_out = true;
    for (const edge_clause& each : edge.clauses) {
        const std::string word = clause_caption(each);
        const bool is_callback = each.what <= edge_clause::kind::effect, is_opaque = is_callback && each.name.empty();
        if (!is_opaque || word != before) add(word, is_callback);
        is_spelled_out = is_spelled_out && !is_opaque;
    }
    name_table named;
    for (const footprint::access& each : edge.touches.shared)
        if (!is_spelled_out && each.by_callback && !each.path.empty()) named.add(each.path);
    for (u32 i = 0; i < named.size(); ++i) append(text, {i == 0 ? " on " : ", ", named[i]});
    return concat({" ", text.empty() ? std::string_view("\u03c4") : text, "  "});
}

/// Its nodes are numbered from `first`. Parallel edges of one style are drawn as one.
SEMPER_COLD inline std::string program_picture(const graph_table& graph, const std::string& caption,
                                               std::size_t first) {
    state_picture picture(nullptr, caption);
    for (std::size_t i = 0; i < graph.locations.size(); ++i) {
        const graph_location& place = graph.locations[i];
        picture.add_node(first + i, detail::ref_to(place.name),
                         {.is_initial = place.is_initial, .is_final = place.is_final});
    }
    std::vector<std::size_t> edges(graph.edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = i;
    const auto arrow = [&](std::size_t i) {
        return std::tuple(graph.edges[i].source, graph.edges[i].target, graph.edges[i].is_optional);
    };
    std::sort(edges.begin(), edges.end(),
              [&](auto a, auto b) { return std::pair(arrow(a), a) < std::pair(arrow(b), b); });
    for (std::size_t next = 0; next < edges.size();) {
        const std::size_t head = edges[next];
        const graph_edge& edge = graph.edges[head];
        name_table captions;
        for (; next < edges.size() && arrow(edges[next]) == arrow(head); ++next)
            captions.add(edge_caption(graph.edges[edges[next]]));
        std::string lines;
        for (u32 i = 0; i < captions.size(); ++i) append(lines, {i == 0 ? "" : "\n", captions[i]});
        picture.add_edge(first + edge.source, first + edge.target, lines, {.is_optional = edge.is_optional},
                         edge.target < edge.source);
    }
    return picture.finish();
}

SEMPER_COLD inline std::string channel_caption(const channel_facts& channel) {
    if (channel.is_instant()) return channel.how == delivery::broadcast ? "broadcast" : "rendezvous";
    return concat({channel.is_lossy ? "lossy " : "", channel.duplicates ? "duplicating " : "",
                   channel.how == delivery::bag ? "bag" : "FIFO", " of ", channel.capacity});
}

/// A line for each kind of channel, with the names of those of that kind.
SEMPER_COLD inline std::string channel_legend(const wiring& wires) {
    name_table kinds, members;
    std::vector<std::string> lines;
    for (const wired_object& each : wires.objects) {
        const edge_clause& use = *each.first_use;
        const u32 known = members.size();
        if (use.channel == nullptr || members.add(before_index(use.name)) < known) continue;
        const u32 kind = kinds.add(channel_caption(*use.channel));
        if (kind == lines.size()) lines.push_back(concat({kinds[kind], ": ", before_index(use.name)}));
        else append(lines[kind], {", ", before_index(use.name)});
    }
    std::string legend;
    for (const std::string& line : lines) append(legend, {line, "\n"});
    return legend;
}

/// A box for each process. Neighbouring copies that look alike share one.
SEMPER_COLD inline std::string composition_picture(const wiring& wires) {
    std::string out = state_picture(nullptr, channel_legend(wires)).finish();
    out.replace(out.rfind('}'), std::string::npos, "  graph [style=rounded, color=\"#b4bdc9\"]\n");
    const auto& all = wires.processes;
    for (std::size_t from = 0, to = 0, nodes = 0; from < all.size(); from = to) {
        const graph_table& graph = *all[from].graph;
        const std::string look = program_picture(graph, {}, 0);
        const auto is_alike = [&](const graph_table& other) {
            return &other == &graph || (other.name == graph.name && program_picture(other, {}, 0) == look);
        };
        for (to = from + 1; to < all.size() && is_alike(*all[to].graph);) ++to;
        const char* const joint = to - from == 2 ? ", " : " to ";
        const std::string box = program_picture(
            graph, to - from == 1 ? all[from].name : concat({all[from].name, joint, all[to - 1].name}), nodes);
        append(out, {"subgraph cluster", from, " ", std::string_view(box).substr(box.find('{'))});
        nodes += graph.locations.size();
    }
    return out += "}\n";
}

}  // namespace detail

/// The locations and edges of a graph.
template <class... T>
[[nodiscard]] std::string to_dot(const program_graph<T...>& graph) {
    return detail::program_picture(graph.table(), graph.name(), 0);
}

/// The graphs of a composition side by side, under a list of its channels.
template <class... T>
[[nodiscard]] std::string to_dot(const graph_system<T...>& system) {
    return detail::composition_picture(system.wires());
}

}  // namespace semper
