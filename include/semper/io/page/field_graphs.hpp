// Graphs for a model that declares none: one for each enumeration in its state, and for each component that is a
// single value. Their locations and edges are those of the transitions that they are shown.
#pragma once

#include <semper/core/print.hpp>
#include <semper/io/page/json.hpp>
#include <semper/logic/name_table.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

namespace semper::detail::page {

class field_graph {
public:
    static constexpr std::size_t max_locations = 32, max_edges = 128;

    std::string name;                  ///< The field's path.
    std::vector<std::size_t> parts{};  ///< The same, as numbers.

    field_graph(std::string path, std::vector<std::size_t> way) : name(std::move(path)), parts(std::move(way)) {}

    [[nodiscard]] std::string location(value_ref state) const {
        for (const std::size_t part : parts) state = state.type->part(state.address, part);
        return to_text(state);
    }

    void start_in(value_ref state) { locations_.add(location(state)); }

    void learn(value_ref before, const std::string& action, value_ref after) {
        if (!is_small()) return;
        const u32 from = locations_.add(location(before)), to = locations_.add(location(after));
        if (from != to && edges_.size() < max_edges) edges_.insert({from, to, actions_.add(action)});
    }

    [[nodiscard]] bool is_small() const { return locations_.size() <= max_locations; }

    [[nodiscard]] json picture() const {
        json locations = json::array(), edges = json::array();
        for (u32 i = 0; i < locations_.size(); ++i)
            locations.add(json::object({{"name", locations_[i]}, {"initial", i == 0}}));
        for (const auto& [from, to, action] : edges_)
            edges.add(json::object({{"from", from}, {"to", to}, {"label", actions_[action]}}));
        return json::object({{"name", name}, {"locations", locations}, {"edges", edges}, {"observed", true}});
    }

private:
    name_table locations_, actions_;
    std::set<std::array<u32, 3>> edges_;
};

/// Finds the fields that get a graph.
class field_finder {
public:
    static constexpr std::size_t max_fields = 24, max_visits = 2000;

    /// The components in `drawn` have a graph of their own.
    field_finder(const std::vector<std::string>& components, const std::vector<std::string>& drawn, value_ref state)
        : components_(components), drawn_(drawn) {
        visit(state, {});
    }

    std::vector<field_graph> found;

private:
    static bool has(const std::vector<std::string>& names, const std::string& name) {
        return std::find(names.begin(), names.end(), name) != names.end();
    }

    void visit(value_ref value, const std::string& path) {
        const schema& type = *value.type;
        if (found.size() == max_fields || ++visits_ > max_visits || has(drawn_, path)) return;
        if (type.kind() == value_kind::enumeration || (type.kind() < value_kind::record && has(components_, path)))
            found.emplace_back(path.empty() ? "state" : path, parts_);
        if (type.kind() != value_kind::record && type.fixed_size() == schema::npos) return;
        for (std::size_t i = 0; i < type.size(value.address) && visits_ < max_visits; ++i) {
            parts_.push_back(i);
            visit(type.part(value.address, i), path_to_part(path, type, i));
            parts_.pop_back();
        }
    }

    const std::vector<std::string>&components_, &drawn_;
    std::vector<std::size_t> parts_;
    std::size_t visits_ = 0;
};

}  // namespace semper::detail::page
