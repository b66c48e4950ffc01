// State graphs and traces as pictures, in Graphviz's DOT language.
#pragma once

#include <semper/check/explored_graph.hpp>
#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/check/trace_text.hpp>
#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/print.hpp>
#include <semper/core/text.hpp>
#include <semper/io/dot_text.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace semper::detail {

class state_picture {
public:
    struct node_style {
        bool is_initial = false, is_deadlock = false, is_final = false, is_open = false, is_marked = false;
    };
    struct edge_style {
        bool is_silent = false, is_optional = false, is_marked = false;
        auto operator<=>(const edge_style&) const = default;
    };

    /// `more` may be null.
    SEMPER_COLD state_picture(const description* more, const std::string& caption) : more_(more) {
        out_ = "digraph {\n"
               "  graph [fontname=Helvetica, fontsize=12, labelloc=t, nodesep=0.35, ranksep=0.35]\n"
               "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", color=\"#44546a\", "
               "fillcolor=\"#f2f5f9\", height=0.35, width=0.5, margin=\"0.12,0.06\"]\n"
               "  edge [fontname=Helvetica, fontsize=10, color=\"#44546a\", arrowsize=0.7]\n";
        if (!caption.empty()) append(out_, {"  label=", dot_quoted(caption), "\n"});
    }

    SEMPER_COLD void add_node(std::size_t number, value_ref state, node_style style) {
        append(out_, {"  s", number, " [label=", dot_quoted(lines_of(state), "\\l")});
        if (style.is_deadlock) out_ += ", fillcolor=\"#fbd9d3\", shape=octagon, style=filled, margin=0.02";
        if (style.is_final) out_ += ", peripheries=2";
        if (style.is_open) out_ += R"(, style="rounded,dashed")";
        if (style.is_marked) out_ += marked;
        out_ += "]\n";
        if (style.is_initial)
            append(out_,
                   {"  start", number, " [shape=point, width=0.08, height=0.08, fillcolor=\"#44546a\", label=\"\"]\n",
                    "  start", number, " -> s", number, "\n"});
    }

    /// `lines` has a line for each action. An edge that goes `back` is drawn upwards.
    SEMPER_COLD void add_edge(std::size_t from, std::size_t to, const std::string& lines, edge_style style,
                              bool back = false) {
        append(out_, {"  s", back ? to : from, " -> s", back ? from : to, " [label=", dot_quoted(lines),
                      back ? ", dir=back" : ""});
        if (style.is_optional) out_ += ", style=dashed";
        if (style.is_silent) out_ += R"(, fontcolor="#7f8a99", fontname="Helvetica-Oblique")";
        append(out_, {style.is_marked ? marked : "", "]\n"});
    }

    [[nodiscard]] bool is_silent(value_ref action) const {
        return more_ != nullptr && more_->is_silent(action.address);
    }

    /// With room on both sides, which Graphviz does not leave between an edge and its label.
    static std::string line_of(value_ref action) { return concat({" ", plain_text(action), "  "}); }

    std::string finish() { return std::move(out_ += "}\n"); }

private:
    static constexpr const char* marked = ", color=\"#c0392b\", penwidth=2";

    static std::string plain_text(value_ref value) {
        const std::string text = to_text(value);
        return value.type->kind() == value_kind::text && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
    }

    /// A line for each field, and one for the labels. A single line has no line break, so that it is centred.
    [[nodiscard]] SEMPER_COLD std::string lines_of(value_ref state) const {
        const schema& type = *state.type;
        std::string lines;
        if (type.kind() != value_kind::record || type.child_count() == 0 || type.child_name(0).empty() ||
            type.append_text(state.address, lines)) {
            lines = concat({plain_text(state), "\n"});
        } else {
            value_parts fields(state);
            for (std::size_t i = 0; i < fields.size(); ++i) append_field(lines, type.child_name(i), fields[i]);
        }
        std::string labels;
        for (std::size_t i = 0; more_ != nullptr && i < more_->labels.size(); ++i)
            if (more_->has_label(state.address, i)) append(labels, {labels.empty() ? "" : ", ", more_->labels[i]});
        if (!labels.empty()) append(lines, {"{", labels, "}\n"});
        if (lines.find('\n') + 1 == lines.size()) lines.pop_back();
        return lines;
    }

    /// A few records in an array, such as processes, get a line each.
    static void append_field(std::string& lines, const std::string& name, value_ref field) {
        value_parts parts(field);
        if (field.type->kind() != value_kind::sequence || parts.size() == 0 || parts.size() > 8 ||
            parts[0].type->kind() != value_kind::record)
            return append(lines, {name, ": ", to_text(field), "\n"});
        for (std::size_t i = 0; i < parts.size(); ++i) append(lines, {name, "[", i, "]: ", to_text(parts[i]), "\n"});
    }

    const description* more_;
    std::string out_;
};

/// From the number of a vertex, or of an edge, to the address of its state or action.
using address_by_number = std::function<const void*(u32)>;

/// `marks` has a flag for each vertex and then for each edge, or is empty. Parallel edges of one style are drawn as
/// one.
SEMPER_COLD inline std::string graph_picture(const graph_shape& graph, const address_by_number& state,
                                             const address_by_number& action, const std::vector<bool>& marks) {
    state_picture picture(graph.schemas.more.get(), {});
    const auto is_marked = [&](std::size_t i) { return !marks.empty() && marks[i]; };
    for (u32 v = 0; v < graph.facts.size(); ++v) {
        const auto [is_expanded, is_deadlock, is_terminal] = graph.facts[v];
        picture.add_node(v, {graph.schemas.state, state(v)},
                         {v < graph.initial_count, is_deadlock, is_terminal && !is_deadlock,
                          !is_expanded && !is_terminal, is_marked(v)});
    }
    std::vector<std::tuple<u32, state_picture::edge_style, u32, u32>> edges;  // target, style, action, edge
    for (u32 v = 0; v < graph.facts.size(); ++v) {
        edges.clear();
        for (u32 e = graph.out_starts[v]; e < graph.out_starts[v + 1]; ++e)
            edges.emplace_back(graph.targets[e],
                               state_picture::edge_style{picture.is_silent({graph.schemas.action, action(e)}),
                                                         graph.is_optional[graph.actions[e]],
                                                         is_marked(graph.facts.size() + e)},
                               graph.actions[e], e);
        std::sort(edges.begin(), edges.end());
        std::string lines;
        for (std::size_t i = 0; i < edges.size(); ++i) {
            const auto [target, style, number, e] = edges[i];
            const bool is_last =
                i + 1 == edges.size() || std::get<0>(edges[i + 1]) != target || std::get<1>(edges[i + 1]) != style;
            if (is_last || std::get<2>(edges[i + 1]) != number)
                append(lines, {lines.empty() ? "" : "\n", state_picture::line_of({graph.schemas.action, action(e)})});
            if (is_last) picture.add_edge(v, target, std::exchange(lines, {}), style, target < v);
        }
    }
    return picture.finish();
}

/// `found` is the result that the run belongs to, or null. A long run is drawn as a report prints it, without its
/// middle.
SEMPER_COLD inline std::string run_picture(const trace_view& run, const description* more, const outcome* found) {
    const std::size_t blamed = found != nullptr ? found->for_report.blamed_step : unlimited;
    const ending end = found != nullptr ? found->for_report.end : ending::cut_short;
    const bool has_property = found != nullptr && found->for_report.property;
    state_picture picture(
        more, has_property ? concat({name_of(found->verdict), ": ", to_text(*found->for_report.property), "\n "}) : "");
    const auto node_of = [&](std::size_t step) { return step == run.steps && run.loop != unlimited ? run.loop : step; };
    for (std::size_t step = 0, shown = 0; step <= run.steps; step = next_shown(run, shown = step, blamed)) {
        const bool is_last = step == run.steps;
        if (node_of(step) == step)
            picture.add_node(step, run.state(step),
                             {step == 0, is_last && end == ending::deadlock, is_last && end == ending::final_state,
                              false, step == node_of(blamed)});
        if (step == 0) continue;
        const value_ref action = run.action(step - 1);
        const bool after_gap = step > shown + 1;
        std::string label = concat({" ", step, ".", state_picture::line_of(action)});
        if (const std::string message = run.message(step - 1); !message.empty())
            append(label, {"\n (", message, ")  "});
        picture.add_edge(shown, node_of(step),
                         after_gap ? concat({" ... ", counted(step - shown, "step"), " ..."}) : label,
                         {after_gap || picture.is_silent(action), after_gap, step > run.loop}, node_of(step) < shown);
    }
    return picture.finish();
}

}  // namespace semper::detail
