// A program graph: locations, typed variables, and edges with guards and effects (Baier and Katoen, "Principles of
// Model Checking", 2008, chapter 2). `unfold` and `compose` make models of them.
#pragma once

#include <semper/core/print.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/core/text_of.hpp>
#include <semper/model/edge_builder.hpp>
#include <semper/model/graph_atoms.hpp>
#include <semper/model/graph_table.hpp>
#include <semper/model/initial_values.hpp>

#include <concepts>
#include <initializer_list>
#include <source_location>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper {

/// `Location` is an enumeration or an integer. `Label` is anything that prints, and an edge's action goes by that
/// text. `Locals` is a struct of the process's own variables, and `Shared` one of variables and channels that it has
/// in common with others. Each but the first may be `void`.
template <class Location, class Label = void, class Locals = void, class Shared = void>
class program_graph {
    static_assert(std::is_enum_v<Location> || std::is_integral_v<Location>,
                  "semper: the locations of a program graph are an enumeration or an integer type");
    static_assert((std::is_void_v<Locals> || std::is_class_v<Locals>) &&
                      (std::is_void_v<Shared> || std::is_class_v<Shared>),
                  "semper: put a program graph's variables in a struct, or give void if there are none");
    static_assert(std::is_void_v<Locals> || !std::is_same_v<Locals, Shared>,
                  "semper: a callback could not tell local from shared variables, so give them different types");
    using variables = detail::variables_or_none<Locals>;
    using reference = process_ref<Location, Label, Locals>;
    using builder = detail::edge_builder<Location, Locals, Shared>;

public:
    using location_type = Location;
    using locals_type = Locals;
    using shared_type = Shared;

    program_graph(std::string name, Location initial, variables values = {})
        : program_graph(std::move(name), {initial}, std::move(values)) {}

    /// It may start at any of several locations.
    SEMPER_COLD program_graph(std::string name, std::initializer_list<Location> initial, variables values = {})
        : name_(std::move(name)), table_(new detail::graph_table{name_, &detail::schema_of<Location>()}),
          values_(std::move(values)) {
        for (const Location each : initial) mention(each).is_initial = true;
    }

    /// An edge with no label. It is silent, unless it uses a channel.
    builder edge(Location from, Location to, std::source_location written = std::source_location::current()) {
        return add(from, {}, to, written);
    }

    builder edge(Location from, const detail::variables_or_none<Label>& label, Location to,
                 std::source_location written = std::source_location::current())
        requires(!std::is_void_v<Label>)
    {
        return add(from, detail::symbol_of(label), to, written);
    }

    /// A state with no transition is no deadlock if every process is at a final location.
    template <std::same_as<Location>... More>
    program_graph& final(Location location, More... more) & {
        for (const Location each : {location, more...}) mention(each).is_final = true;
        return *this;
    }
    template <std::same_as<Location>... More>
    program_graph final(Location location, More... more) && {
        return std::move(final(location, more...));
    }

    /// The local variable starts with any of `values`.
    template <class T, class Range = std::initializer_list<T>>
    program_graph& domain(T variables::* variable, const Range& values) & {
        values_.vary([&](variables& all) -> T& { return all.*variable; }, values);
        return *this;
    }
    template <class T, class Range = std::initializer_list<T>>
    program_graph domain(T variables::* variable, const Range& values) && {
        return std::move(domain(variable, values));
    }

    /// Of the values that the domains allow, the locals start with those that meet `condition`.
    template <class Condition>
    program_graph& initially(const Condition& condition) & {
        values_.require(condition);
        return *this;
    }
    template <class Condition>
    program_graph initially(const Condition& condition) && {
        return std::move(initially(condition));
    }

    // Atoms. They go by the graph's name, so they hold for any model that it is part of.

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] reference process() const { return reference(name()); }
    /// One of several copies.
    [[nodiscard]] reference operator[](std::integral auto copy) const {
        if (detail::wide_integer{copy} < 0) detail::refuse_model({"there is no process ", name(), "[", +copy, "]"});
        return reference(name(), static_cast<std::size_t>(copy));
    }
    [[nodiscard]] auto in(Location location) const { return process().in(location); }
    [[nodiscard]] auto where(const auto&... arguments) const { return process().where(arguments...); }
    [[nodiscard]] auto does(const auto&... label) const { return process().does(label...); }
    [[nodiscard]] auto enabled(const auto&... label) const { return process().enabled(label...); }

    // For the rest of the library.

    [[nodiscard]] const detail::graph_table& table() const { return table_.get(); }
    [[nodiscard]] const detail::shared_graph_table& shared_table() const { return table_; }
    [[nodiscard]] const std::vector<variables>& initial_locals() const { return values_.all(); }

    /// These only give a clear error where a model is wanted.
    using state = detail::no_variables;
    using action = detail::no_variables;
    template <class T = void>
    auto initial() const {
        static_assert(detail::never<T>,
                      "semper: a program graph is no model yet, so pass unfold(graph) or compose(...)");
        return state{};
    }
    void successors(const state& /*from*/, auto&& /*step*/) const {}

private:
    detail::graph_location& mention(Location location) {
        const detail::u32 position = table_.edit().mention(static_cast<std::int64_t>(location));
        return table_.edit().locations[position];
    }

    SEMPER_COLD builder add(Location from, const std::string& label, Location to, std::source_location written) {
        return {table_,
                table_.edit().add_edge(static_cast<std::int64_t>(from), label, static_cast<std::int64_t>(to), written)};
    }

    std::string name_;  // as in the table, which an edit may replace while the user holds `name()`
    detail::shared_graph_table table_;
    detail::initial_values<variables> values_;
};

}  // namespace semper
