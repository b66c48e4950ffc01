// The names of a composition of program graphs: its states as text sees them, its actions, and who waits for what.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/linker.hpp>
#include <semper/model/passed_message.hpp>
#include <semper/model/routes.hpp>
#include <semper/model/waiting.hpp>
#include <semper/model/wiring.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// Where and how the copies of one graph lie in a state.
struct component_layout {
    std::size_t offset = 0, stride = 0;
    bool has_copies = false;
    void* (*element)(void* vector, std::size_t index) = nullptr;  ///< If they are in a vector.
    const void* (*first)(const void* vector) = nullptr;
    const schema* mark = nullptr;
    const schema* locals = nullptr;
    std::size_t locals_offset = 0;
};

/// An enumeration of just the locations that a graph has, so that text which names another is refused.
template <class Enumerator = enumerator>
class location_schema final : public schema {
public:
    explicit location_schema(const schema& type)
        : schema(value_kind::enumeration, type.width(), type.is_signed()), type_(type) {}

    std::vector<Enumerator> values;

    [[nodiscard]] std::string name() const override { return type_.name(); }
    [[nodiscard]] std::span<const enumerator> enumerators() const override { return values; }

private:
    const schema& type_;
};

/// A process as a record: `at`, and then its locals.
template <class Locations = location_schema<>>
class process_schema final : public schema {
public:
    process_schema(const schema& location_type, const component_layout& layout)
        : schema(value_kind::record), locations(location_type), layout_(layout),
          is_whole_(layout.locals != nullptr && layout.locals->kind() != value_kind::record) {}

    Locations locations;

    SEMPER_COLD void require_no_variable_named_at(std::string_view process_name) const {
        for (std::size_t i = 1; i < child_count(); ++i)
            if (child_name(i) == "at")
                refuse_model({process_name, " has a variable named at, which is its location's name"});
    }

    [[nodiscard]] std::string name() const override { return layout_.mark->name(); }
    [[nodiscard]] std::size_t child_count() const override {
        return layout_.locals == nullptr ? 1 : is_whole_ ? 2 : 1 + layout_.locals->child_count();
    }
    [[nodiscard]] const schema& child(std::size_t index) const override {
        if (index == 0) return locations;
        return is_whole_ ? *layout_.locals : layout_.locals->child(index - 1);
    }
    [[nodiscard]] std::string child_name(std::size_t index) const override {
        return index == 0 ? "at" : is_whole_ ? "locals" : layout_.locals->child_name(index - 1);
    }
    [[nodiscard]] bool has_fixed_offsets() const override {
        return layout_.locals == nullptr || is_whole_ || layout_.locals->has_fixed_offsets();
    }
    [[nodiscard]] std::size_t size(const void* /*address*/) const override { return child_count(); }
    [[nodiscard]] value_ref part(const void* address, std::size_t index) const override {
        if (index == 0) return {&locations, address};
        const void* const locals = static_cast<const char*>(address) + layout_.locals_offset;
        return is_whole_ ? value_ref{layout_.locals, locals} : layout_.locals->part(locals, index - 1);
    }

private:
    component_layout layout_;
    bool is_whole_;  // locals that are no plain struct are one field
};

template <graph_features Has, class Wiring = wiring, class Record = record_schema>
class graph_description final : public description {
public:
    static constexpr std::int64_t max_span = 1 << 20;

    SEMPER_COLD graph_description() : action_({this}) {}
    SEMPER_COLD ~graph_description() override = default;

    Wiring wires;

    SEMPER_COLD void add_component(std::span<const graph_table* const> graphs, const component_layout& layout) {
        const std::string& called = graphs[0]->name;
        claim(called, "two components are named ");
        const std::size_t first = wires.processes.size();
        for (std::size_t i = 0; i < graphs.size(); ++i) {
            if (graphs[i]->name != called)
                refuse_model({"copies share one name, but there are ", called, " and ", graphs[i]->name});
            const locator at = layout.element != nullptr ? locator{0, layout.element, layout.offset, i}
                                                         : locator{layout.offset + i * layout.stride};
            components.push_back(layout.has_copies ? concat({called, "[", i, "]"}) : concat({called}));
            edges_ += graphs[i]->edges.size();
            if (edges_ > max_moves)
                refuse_model({components.back(), " takes the model past ", with_commas(max_moves), " edges"});
            const bool is_known = i > 0 && graphs[i] == graphs[i - 1];
            const graph_table* const graph = is_known ? wires.processes.back().graph : keep(*graphs[i]);
            wires.processes.adopt(new wired_process{components.back(), graph, at});
        }
        auto& type = wires.kept.adopt(new process_schema<>(*graphs[0]->location_type, layout));
        type.require_no_variable_named_at(called);
        list_locations(first, type.locations.values);
        if (!layout.has_copies) state_.add(called, type, layout.offset);
        else
            state_.add(called, wires.kept.adopt(new array_schema(type, graphs.size(), layout.stride, layout.first)),
                       layout.offset);
    }

    /// Follows the components.
    SEMPER_COLD void link(value_ref shared) {
        for (std::size_t i = 0; shared.type != nullptr && i < shared.type->child_count(); ++i) {
            claim(shared.type->child_name(i), "a component and a shared variable are both named ");
            const schema* inner = &shared.type->child(i);
            while (inner->kind() == value_kind::sequence && &inner->child(0) != inner) inner = &inner->child(0);
            if (inner->name() != "rendezvous_point")
                state_.add(shared.type->child_name(i), shared.type->child(i), shared.type->offset(shared.address, i));
        }
        const linker<Has, Wiring> linked(wires, shared.address);
        for (u32 i = 0; i < linked.action_names.size(); ++i) action_names.push_back(concat({linked.action_names[i]}));
    }

    [[nodiscard]] const schema& state() const override { return state_; }
    [[nodiscard]] const schema& action() const override { return action_; }

    [[nodiscard]] bool involves(const void* action, std::size_t component) const override {
        bool found = false;
        for (const move_facts* side : sides(wires, action)) found = found || side->process == component;
        return found;
    }

    [[nodiscard]] bool bears_name(const void* action, std::size_t wanted) const override {
        bool found = false;
        for (const move_facts* side : sides(wires, action)) found = found || has_name(*side, wanted);
        return found;
    }

    [[nodiscard]] bool acts_by_name(const void* action, std::size_t component, std::size_t wanted) const override {
        for (const move_facts* side : sides(wires, action))
            if (side->process == component) return has_name(*side, wanted);
        return false;
    }

    [[nodiscard]] bool may_bear_name(std::size_t component, std::size_t wanted) const override {
        bool may = false;
        for (const move_facts& each : wires.facts) may = may || (each.process == component && has_name(each, wanted));
        return may;
    }

    /// The labels, or where there are none, the channels.
    [[nodiscard]] std::string event(const void* action) const override {
        const sides all(wires, action);
        const move_facts& own = *all.moves[0];
        if (own.process == none) return own.remark;
        std::string text;
        for (std::size_t i = 0; i < all.count; ++i)
            if (all.has_new_label(i)) append(text, {text.empty() ? "" : " ", all.moves[i]->edge->label});
        if (!text.empty()) return text;
        if (own.meeting != nullptr) return own.meeting->name;
        append_transfers(*own.edge, text);
        return text.erase(0, 1);
    }

    [[nodiscard]] bool is_silent(const void* action) const override {
        const move_facts& own = wires.facts[as_action(action).move / 2];
        return own.names.empty() || own.process == none;
    }

    [[nodiscard]] std::string message(const void* state, const void* action) const override {
        if constexpr (Has.buffers || Has.meetings) return detail::passed_message(wires, state, as_action(action));
        else return description::message(state, action);
    }

    [[nodiscard]] std::string waiting(const void* state) const override { return detail::who_waits<Has>(wires, state); }
    [[nodiscard]] const void* graph_wiring() const override { return &wires; }

private:
    struct action_writer {
        const graph_description* names;
        void operator()(const void* action, std::string& out) const {
            names->append_action(sides(names->wires, action), out);
        }
    };

    SEMPER_COLD const graph_table* keep(const graph_table& graph) {
        graph_table& kept = wires.kept.adopt(new graph_table(graph));
        if constexpr (Has.buffers || Has.meetings) detail::expand_routes(kept);
        return &kept;
    }

    static graph_action as_action(const void* action) { return *static_cast<const graph_action*>(action); }

    static bool has_name(const move_facts& move, std::size_t wanted) {
        bool found = false;
        for (const u32 each : move.names) found = found || each == wanted;
        return found;
    }

    /// The moves of an action: the one that starts it, and then those that receive.
    struct sides {
        const move_facts* moves[max_listeners + 1];
        std::size_t count = 1;

        sides(const Wiring& all, const void* action) {
            moves[0] = &all.facts[as_action(action).move / 2];
            if constexpr (Has.meetings) count += all.receivers_of(as_action(action), moves + 1);
        }
        [[nodiscard]] const move_facts* const* begin() const { return moves; }
        [[nodiscard]] const move_facts* const* end() const { return moves + count; }

        [[nodiscard]] bool has_new_label(std::size_t side) const {
            for (std::size_t i = 0; i < side; ++i)
                if (moves[i]->edge->label == moves[side]->edge->label) return false;
            return !moves[side]->edge->label.empty();
        }
    };

    /// `machine: coin`, `user[0] -> machine: coffee`, `sender: data!`, or with nothing else to say, `user[0]: to idle`.
    SEMPER_COLD void append_action(const sides& all, std::string& out) const {
        const move_facts& own = *all.moves[0];
        if (own.process == none) return append(out, {own.remark});
        for (std::size_t i = 0; i < all.count; ++i)
            append(out, {i == 0 ? "" : i == 1 ? " -> " : ", ", components[all.moves[i]->process]});
        out += ':';
        if (own.names.empty())
            append(out, {" to ", wires.processes[own.process].graph->locations[own.edge->target].name});
        if (own.meeting != nullptr) append(out, {" ", own.meeting->name});
        const bool is_broadcast = own.meeting != nullptr && own.meeting->channel->how == delivery::broadcast;
        for (std::size_t i = 0; i < all.count; ++i) {
            const move_facts& side = *all.moves[i];
            if (all.has_new_label(i)) append(out, {" ", side.edge->label});
            append_transfers(*side.edge, out);
            if (!side.remark.empty() && (i == 0 || !is_broadcast)) append(out, {" (", side.remark, ")"});
        }
    }

    SEMPER_COLD static void append_transfers(const graph_edge& edge, std::string& out) {
        for (const edge_clause& each : edge.clauses)
            if (Has.buffers && each.channel != nullptr && !each.synchronises())
                append(out, {" ", each.name, each.what == edge_clause::kind::send ? "!" : "?"});
    }

    SEMPER_COLD void claim(const std::string& word, const char* clash) {
        if (!is_word(word))
            refuse_model({"text cannot spell the name \"", word, "\"; use letters, digits and underscores"});
        if (taken_.find(word) != none) refuse_model({clash, word});
        taken_.add(word);
    }

    /// Gives the processes from `first` on one range of locations.
    SEMPER_COLD void list_locations(std::size_t first, std::vector<enumerator>& out) {
        std::int64_t low = INT64_MAX, high = INT64_MIN;
        for (std::size_t p = first; p < wires.processes.size(); ++p) {
            bool starts = false;
            for (const graph_location& each : wires.processes[p].graph->locations) {
                if (!each.is_initial && !each.has_edge)
                    refuse_model({components[p], " has no location ", each.name, ", which is said to be final"});
                low = std::min(low, each.value);
                high = std::max(high, each.value);
                starts = starts || each.is_initial;
            }
            if (!starts) refuse_model({components[p], " has no initial location"});
        }
        if (wide_integer{high} - low >= max_span)
            refuse_model(
                {"the locations of ", components[first], " run from ", low, " to ", high, "; number them closely"});
        out.resize(static_cast<std::size_t>(high - low) + 1);
        for (std::size_t p = first; p < wires.processes.size(); ++p) {
            wires.processes[p].lowest = low;
            wires.processes[p].span = out.size();
            for (const graph_location& each : wires.processes[p].graph->locations)
                out[static_cast<std::size_t>(each.value - low)] = {each.name, each.value};
        }
        std::size_t count = 0;
        for (const enumerator& each : out)
            if (!each.name.empty()) out[count++] = each;
        out.resize(count);
    }

    Record state_;
    basic_printed_schema<action_writer> action_;
    name_table taken_;
    std::size_t edges_ = 0;
};

/// One graph, or copies of one, or graphs that were made for each index.
struct component_graphs {
    std::vector<const graph_table*> graphs;
    component_layout layout;
};

/// `shared` is the first value of the shared variables, if there are any.
template <graph_features Has>
SEMPER_COLD std::shared_ptr<const description> describe_graphs(std::span<const component_graphs> all,
                                                               value_ref shared) {
    auto* const made = new graph_description<Has>;
    std::shared_ptr<const description> owner(static_cast<const description*>(made));
    for (const component_graphs& each : all) made->add_component(each.graphs, each.layout);
    if (made->components.size() == 1) made->name = made->components[0];
    made->link(shared);
    return owner;
}
SEMPER_ENTRY_INSTANCE(describe_graphs<graph_features{}>);

}  // namespace semper::detail
