// Reads and writes Mealy machines in the DOT dialects of automata learning.
#pragma once

#include <semper/check/neighbours.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/core/text_of.hpp>
#include <semper/io/dot_edges.hpp>
#include <semper/io/dot_text.hpp>
#include <semper/io/mealy_labels.hpp>
#include <semper/model/mealy.hpp>
#include <semper/model/value_table.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {

/// A machine read from a file. Its states are the names of the nodes.
using text_mealy = mealy<std::string, std::string, std::string>;

namespace detail {

class mealy_reader {
    using edge = dot_edges::edge;

public:
    explicit mealy_reader(std::string_view text)
        : graph_(text), degrees_(graph_.nodes.size()), lines_(graph_.labels.size()) {
        for (const edge& each : graph_.edges) {
            ++degrees_[each.source];
            ++degrees_[each.target];
            if (lines_[each.label].empty()) lines_[each.label] = label_lines(graph_.labels[each.label], graph_.tokens);
        }
        for (const edge& each : graph_.edges)
            if (!marks_start(each) && !has_inputs_above(each))
                for (const std::string_view line : split_at(lines_[each.label], '\n'))
                    if (!trimmed(line).empty() && line.find(separator_) == std::string_view::npos) separator_ = "/";
    }

    text_mealy read() {
        text_mealy machine(name(find_start()));
        value_table<u64> ends;
        for (const edge& each : graph_.edges) {
            if (marks_start(each)) continue;
            if (const u32 known = ends.size();
                graph_.is_strict && ends.add(u64{each.source} << 32 | each.target) < known)
                fail(each, "is repeated, and a `strict` graph keeps only one; remove that word");
            if (trimmed(lines_[each.label]).empty()) fail(each, "has no label `input/output`");
            if (has_inputs_above(each)) read_html(each, machine);
            else read_lines(each, machine);
        }
        return machine;
    }

private:
    [[nodiscard]] std::string name(u32 node) const { return std::string(graph_.nodes[node]); }

    [[noreturn]] SEMPER_COLD void fail(const edge& at, std::string_view fault) const {
        graph_.tokens.fail(at.position,
                           {"the edge from ", text_of(name(at.source)), " to ", text_of(name(at.target)), " ", fault});
    }

    [[nodiscard]] bool marks_start(const edge& e) const {
        return graph_.nodes[e.source].starts_with("__start") || (degrees_[e.source] == 1 && lines_[e.label].empty());
    }

    [[nodiscard]] bool has_inputs_above(const edge& e) const {
        return graph_.labels[e.label].kind == dot_token::form::html && lines_[e.label].find('\n') != std::string::npos;
    }

    [[nodiscard]] u32 find_start() const {
        const edge* found = nullptr;
        for (const edge& each : graph_.edges) {
            if (graph_.nodes[each.target].starts_with("__start")) fail(each, "enters the mark of the initial state");
            if (!marks_start(each)) continue;
            if (found != nullptr && found->target != each.target)
                fail(each,
                     concat({"marks a second initial state, after line ", graph_.tokens.line_of(found->position)}));
            found = &each;
        }
        if (found == nullptr)
            graph_.tokens.fail(0, {"no initial state is marked; add an edge such as `__start0 -> s0`"});
        return found->target;
    }

    void read_html(const edge& e, text_mealy& machine) {
        const std::vector<std::string_view> lines = split_at(lines_[e.label], '\n');
        if (lines.size() > 2) fail(e, "has more than one <br/>; write <input<br/>output>");
        for (const std::string_view input : split_at(lines[0], '|')) add(e, input, lines[1], machine);
    }

    void read_lines(const edge& e, text_mealy& machine) {
        for (const std::string_view line : split_at(lines_[e.label], '\n')) {
            if (trimmed(line).empty()) continue;
            const std::size_t cut = line.find(separator_);
            if (cut == std::string_view::npos)
                fail(e, concat({"has the label ", text_of(std::string(line)), ", which is not `input/output`"}));
            add(e, line.substr(0, cut), line.substr(cut + separator_.size()), machine);
        }
    }

    void add(const edge& e, std::string_view input_text, std::string_view output_text, text_mealy& machine) {
        const std::string input = decoded_symbol(input_text), output = decoded_symbol(output_text);
        if (input.empty()) fail(e, "has an empty input");
        const auto known = machine.step(name(e.source), input);
        if (!known) machine.edge(name(e.source), input, output, name(e.target));
        else if (known->first != name(e.target) || known->second != output)
            fail(e, concat({"takes ", text_of(input), ", as an earlier one to ", text_of(known->first),
                            " does with the output ", text_of(known->second), "; a Mealy machine is deterministic"}));
    }

    dot_edges graph_;
    std::vector<u32> degrees_;
    std::vector<std::string> lines_;      // of each label that an edge has
    std::string_view separator_ = " / ";  // if every label has it, a bare slash is a part of a name
};

}  // namespace detail

/// Throws `parse_error`, with the line and the cause.
[[nodiscard]] inline text_mealy mealy_from_dot(std::string_view text) { return detail::mealy_reader(text).read(); }

/// The reachable part of a machine, as text that Graphviz draws and `mealy_from_dot` reads.
template <class State, class Input, class Output>
[[nodiscard]] std::string mealy_to_dot(const mealy<State, Input, Output>& machine, options limits = {}) {
    limits.max_depth = unlimited;
    detail::value_table<State> states;
    for (const auto& each : semper::reachable_states(machine, limits)) states.add(each);
    std::string out = "digraph mealy {\n  __start0 [label=\"\", shape=none];\n  __start0 -> s0;\n";
    for (detail::u32 i = 0; i < states.size(); ++i) {
        detail::append(out, {"  s", i, " [label=", detail::dot_quoted(detail::symbol_of(states[i])), "];\n"});
        for (const auto& move : detail::moves_from<mealy<State, Input, Output>>(machine, states[i])) {
            const std::string input = detail::symbol_of(move.action.input);
            if (input.empty()) detail::refuse_argument({"an input whose text is empty cannot be written as DOT"});
            detail::append(out, {"  s", i, " -> s", states.find(move.target), " [label=\""});
            detail::append_symbol(out, input, true);
            out += " / ";
            detail::append_symbol(out, detail::symbol_of(move.action.output), false);
            out += "\"];\n";
        }
    }
    return out += "}\n";
}

}  // namespace semper
