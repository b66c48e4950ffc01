// Reads the edges of a DOT digraph and their labels, by recursive descent on the language's whole grammar. Other
// attributes, and ports, only affect a drawing, and are skipped.
#pragma once

#include <semper/core/base.hpp>
#include <semper/io/dot_tokens.hpp>
#include <semper/logic/name_table.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace semper::detail {

class dot_edges {
public:
    static constexpr int max_nesting = 100;

    struct edge {
        u32 source, target;
        u32 label;  ///< 0, which is empty, if it has none.
        std::size_t position;
    };

    explicit dot_edges(std::string_view text) : tokens(text), labels(1) {
        is_strict = tokens.take_if("strict");
        if (!tokens.take_if("digraph")) tokens.expected("`digraph`");
        if (tokens.next.is_id()) tokens.take();
        read_body(0, 0);
        if (tokens.next.kind != dot_token::form::end) tokens.expected("nothing after the graph");
    }

    dot_tokens tokens;
    bool is_strict = false;
    name_table nodes;
    std::vector<dot_token> labels;
    std::vector<edge> edges;

private:
    /// The nodes at one end of an edge, as a stretch of `mentions_`.
    struct group {
        std::size_t first, last, position;
    };

    dot_token read_id(std::string_view what) {
        if (!tokens.next.is_id()) tokens.expected(what);
        return tokens.take();
    }

    void read_body(u32 default_label, int depth) {
        if (depth > max_nesting) tokens.fail(tokens.next.position, {"subgraphs nest over ", max_nesting, " deep"});
        if (!tokens.take_if("{")) tokens.expected("`{`");
        while (!tokens.take_if("}")) {
            const bool of_edges = tokens.next.is("edge");
            if (of_edges || tokens.next.is("node") || tokens.next.is("graph")) {
                tokens.take();
                if (!tokens.next.is("[")) tokens.expected("`[`");
                const u32 label = read_attributes(default_label);
                if (of_edges) default_label = label;
            } else {
                read_statement(default_label, depth);
            }
            tokens.take_if(";");
        }
    }

    void read_statement(u32 default_label, int depth) {
        std::vector<group> chain;
        if (tokens.next.is_id()) {
            const dot_token name = tokens.take();
            if (tokens.take_if("=")) return static_cast<void>(read_id("a value"));
            chain.push_back(read_node(name));
        } else {
            chain.push_back(read_end("a statement or `}`", default_label, depth));
        }
        while (tokens.take_if("->")) chain.push_back(read_end("a node", default_label, depth));
        if (tokens.next.is("--")) tokens.expected("`->`");
        const u32 label = read_attributes(default_label);
        for (std::size_t i = 1; i < chain.size(); ++i) {
            const group from = chain[i - 1], to = chain[i];
            for (std::size_t at = to.first; at < to.last; ++at)
                if (mentions_[at] != mentions_[to.first])
                    tokens.fail(to.position, {"an edge to several nodes is no transition of a machine"});
            for (std::size_t at = from.first; at < from.last && to.first < to.last; ++at)
                edges.push_back({mentions_[at], mentions_[to.first], label, from.position});
        }
    }

    group read_end(std::string_view what, u32 default_label, int depth) {
        if (!tokens.next.is("subgraph") && !tokens.next.is("{")) return read_node(read_id(what));
        const std::size_t first = mentions_.size(), position = tokens.next.position;
        if (tokens.take_if("subgraph") && tokens.next.is_id()) {
            // Graphviz would go on with the earlier one's nodes and defaults.
            const u32 known = subgraphs_.size();
            if (subgraphs_.add(tokens.take().text) < known) tokens.fail(position, {"two subgraphs have this name"});
        }
        read_body(default_label, depth + 1);
        return {first, mentions_.size(), position};
    }

    group read_node(const dot_token& name) {
        for (int part = 0; part < 2 && tokens.take_if(":"); ++part) read_id("a port");
        mentions_.push_back(nodes.add(name.text));
        return {mentions_.size() - 1, mentions_.size(), name.position};
    }

    /// Gives the last label in the lists, or else `label`.
    u32 read_attributes(u32 label) {
        while (tokens.take_if("["))
            while (!tokens.take_if("]")) {
                const bool is_label = read_id("an attribute or `]`").text == "label";
                if (!tokens.take_if("=")) tokens.expected("`=`");
                dot_token value = read_id("a value");
                if (is_label) {
                    label = static_cast<u32>(labels.size());
                    labels.push_back(std::move(value));
                }
                if (!tokens.take_if(",")) tokens.take_if(";");
            }
        return label;
    }

    std::vector<u32> mentions_;
    name_table subgraphs_;
};

}  // namespace semper::detail
