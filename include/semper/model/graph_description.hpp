// The description of a composition of program graphs: the names of its processes, variables and actions.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/names.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/action_sides.hpp>
#include <semper/model/linker.hpp>
#include <semper/model/passed_message.hpp>
#include <semper/model/process_schema.hpp>
#include <semper/model/routes.hpp>
#include <semper/model/waiting.hpp>
#include <semper/model/wiring.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace semper::detail {

template <graph_features Has, class Wiring = wiring, class Record = record_schema>
class graph_description final : public description {
public:
    static constexpr std::int64_t max_span = 1 << 20;

    SEMPER_COLD graph_description() : action_({this}) {}
    SEMPER_COLD ~graph_description() override = default;

    Wiring wires;

    SEMPER_COLD void add_component(std::span<const shared_graph_table* const> graphs, const component_layout& layout) {
        const std::string& called = graphs[0]->get().name;
        claim(called, "two components are named ");
        const std::size_t first = wires.processes.size();
        for (std::size_t i = 0; i < graphs.size(); ++i) {
            if (graphs[i]->get().name != called)
                refuse_model({"copies share one name, but there are ", called, " and ", graphs[i]->get().name});
            const locator at = layout.element != nullptr ? locator{0, layout.element, layout.offset, i}
                                                         : locator{layout.offset + i * layout.stride};
            components.push_back(layout.has_copies ? concat({called, "[", i, "]"}) : concat({called}));
            edges_ += graphs[i]->get().edges.size();
            if (edges_ > max_moves)
                refuse_model({components.back(), " takes the model past ", with_commas(max_moves), " edges"});
            const bool is_known = i > 0 && graphs[i] == graphs[i - 1];
            const graph_table* const graph = is_known ? wires.processes.back().graph : keep(*graphs[i]);
            wires.processes.adopt(new wired_process{components.back(), graph, at});
        }
        auto& type = wires.kept.adopt(new process_schema<>(*graphs[0]->get().location_type, layout));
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
        for (const move_facts* side : sides_of(action)) found = found || side->process == component;
        return found;
    }

    [[nodiscard]] bool bears_name(const void* action, std::size_t wanted) const override {
        bool found = false;
        for (const move_facts* side : sides_of(action)) found = found || has_name(*side, wanted);
        return found;
    }

    [[nodiscard]] bool acts_by_name(const void* action, std::size_t component, std::size_t wanted) const override {
        for (const move_facts* side : sides_of(action))
            if (side->process == component) return has_name(*side, wanted);
        return false;
    }

    [[nodiscard]] bool may_bear_name(std::size_t component, std::size_t wanted) const override {
        bool may = false;
        for (const move_facts& each : wires.facts) may = may || (each.process == component && has_name(each, wanted));
        return may;
    }

    [[nodiscard]] std::string event(const void* action) const override { return sides_of(action).event(); }

    [[nodiscard]] bool is_silent(const void* action) const override {
        const move_facts& own = wires.facts[as_action(action).move / 2];
        return own.name_count == 0 || own.process == none;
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
        void operator()(const void* action, std::string& out) const { names->sides_of(action).append_text(out); }
    };

    SEMPER_COLD const graph_table* keep(const shared_graph_table& graph) {
        shared_graph_table& kept = wires.kept.adopt(new shared_graph_table(graph));
        if constexpr (Has.buffers || Has.meetings) detail::expand_routes(kept);
        return &kept.get();
    }

    static graph_action as_action(const void* action) { return *static_cast<const graph_action*>(action); }
    action_sides<Has, Wiring> sides_of(const void* action) const { return {wires, as_action(action)}; }

    [[nodiscard]] bool has_name(const move_facts& move, std::size_t wanted) const {
        bool found = false;
        for (const u32 each : wires.names_of(move)) found = found || each == wanted;
        return found;
    }

    SEMPER_COLD void claim(const std::string& word, const char* clash) {
        if (const std::string fault = spelling_fault(word); !fault.empty()) refuse_model({fault});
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
    std::vector<const shared_graph_table*> graphs;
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
