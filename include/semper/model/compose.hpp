// The model of program graphs that run side by side, over shared variables and channels.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/model/graph_copies.hpp>
#include <semper/model/graph_description.hpp>
#include <semper/model/initial_values.hpp>
#include <semper/model/program_graph.hpp>
#include <semper/model/wiring.hpp>

#include <array>
#include <memory>
#include <type_traits>
#include <vector>

namespace semper {
namespace detail {

/// What `compose` takes: a graph, or copies of one.
template <class Graph>
struct component_traits {
    using graph = Graph;
    using process = process_state<typename Graph::location_type, typename Graph::locals_type>;
    using storage = std::array<process, 1>;
    static std::size_t count(const Graph& /*one*/) { return 1; }
    static const Graph* at(const Graph& one, std::size_t /*copy*/) { return &one; }
};

template <class Graph, std::size_t Count>
struct component_traits<graph_copies<Graph, Count>> : component_traits<Graph> {
    using process = typename component_traits<Graph>::process;
    using storage = std::conditional_t<Count == 0, std::vector<process>, std::array<process, Count>>;
    static std::size_t count(const graph_copies<Graph, Count>& all) { return all.size(); }
    static const Graph* at(const graph_copies<Graph, Count>& all, std::size_t copy) { return &all.graph(copy); }
};

template <class T>
concept graph_component = is_program_graph<T> || requires(const T& x) { detail::graph_copies(x); };

/// Unlike a tuple it is trivially copyable where its parts are.
template <class First, class... Rest>
struct process_lists {
    First first;
    process_lists<Rest...> rest;
};
template <class Last>
struct process_lists<Last> {
    Last first;
};

template <class Shared, class... List>
struct composed_state {
    Shared shared;
    process_lists<List...> processes;
};
template <class... List>
struct composed_state<void, List...> {
    process_lists<List...> processes;
};

template <class T>
constexpr void add_features(graph_features& has) {
    if constexpr (is_channel<T>) (facts_of_channel<T>.capacity > 0 ? has.buffers : has.meetings) = true;
    else if constexpr (std::is_same_v<T, mutex> || std::is_same_v<T, condition_variable>) has.locks = true;
    else if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; })
        add_features<typename T::value_type>(has);
}

/// Looks as far as edges can name: at members, and their elements.
template <class... Member>
constexpr graph_features features_among(part_types<Member...>) {
    graph_features has{false, false, false};
    (add_features<Member>(has), ...);
    return has;
}

template <class Shared, class... Rest>
struct shared_among : std::type_identity<Shared> {};
template <class Next, class... Rest>
struct shared_among<void, Next, Rest...> : shared_among<Next, Rest...> {};

}  // namespace detail

/// What `compose` and `unfold` give. Each `List` holds the processes of one component.
template <class Shared, class... List>
class graph_system {
    using variables = detail::variables_or_none<Shared>;
    using u8 = detail::u8;
    static constexpr detail::graph_features has =
        detail::features_among(detail::parts_of<variables, detail::natural_form<variables>>{});
    // Features are left out only to save compiling them.
    static constexpr detail::graph_features described = detail::has_compiled_engine ? detail::graph_features{} : has;

public:
    /// Its member `shared` has the shared variables.
    using state = detail::composed_state<Shared, List...>;
    using action = graph_action;
    using with_footprints = graph_system;

    template <class... Component>
    SEMPER_COLD explicit graph_system(variables shared, const Component&... components) : shared_(std::move(shared)) {
        detail::component_graphs all[sizeof...(Component)];
        starts_.resize(1);
        add_components<0>(all, components...);
        detail::value_ref first{};
        if constexpr (!std::is_void_v<Shared>) first = detail::ref_to(shared_.all()[0]);
        description_ = detail::describe_graphs<described>(all, first);
        wires_ = static_cast<const detail::wiring*>(description_->graph_wiring());
    }

    /// The shared variable, or element of one, starts with any of `values`.
    template <detail::names_part Named, class Range = std::initializer_list<typename detail::part_named<Named>::type>>
    graph_system& domain(const Named& variable, const Range& values) & {
        using part = detail::part_named<Named>;
        static_assert(std::is_same_v<typename part::owner, Shared>,
                      "semper: this is no shared variable, so state its domain on its program graph");
        const detail::locator where = detail::as_part(variable).where;
        shared_.vary([&](variables& all) -> auto& { return *reinterpret_cast<typename part::type*>(where.in(&all)); },
                     values);
        return *this;
    }
    template <detail::names_part Named, class Range = std::initializer_list<typename detail::part_named<Named>::type>>
    [[nodiscard]] graph_system domain(const Named& variable, const Range& values) && {
        return std::move(domain(variable, values));
    }

    /// Of the values that the domains allow, the shared variables start with those that meet `condition`.
    graph_system& initially(const auto& condition) & {
        shared_.require(condition);
        return *this;
    }
    [[nodiscard]] graph_system initially(const auto& condition) && { return std::move(initially(condition)); }

    [[nodiscard]] SEMPER_COLD std::vector<state> initial() const {
        detail::limit_initial_states(shared_.all().size() * starts_.size());
        std::vector<state> all;
        for ([[maybe_unused]] const variables& shared : shared_.all())
            for (const state& each : starts_) {
                all.push_back(each);
                if constexpr (!std::is_void_v<Shared>) detail::overwrite(all.back().shared, shared);
            }
        return all;
    }

    void successors(const state& from, auto&& step) const {
        expand<0>(from, from.processes, 0, step);
        if constexpr (has.buffers)
            if (wires_->first_loss != wires_->last_loss) successors_of(from, wires_->processes.size(), step);
    }

    /// Only the transitions that one process starts, which a rendezvous's sender does. Processes are numbered in the
    /// order of composition, and the number after the last stands for the channels, which lose messages.
    template <class Step>
    void successors_of(const state& from, std::size_t process, Step&& step) const {
        receiver<Step> to{*wires_, step};
        wires_->template offer_all<has.meetings>(process, &from, &to.take, &to);
    }

    [[nodiscard]] bool is_final(const state& now) const {
        for (std::size_t process = 0; process < wires_->processes.size(); ++process)
            if (!wires_->place_of(process, &now).is_final) return false;
        return true;
    }

    [[nodiscard]] bool is_optional(const action& taken) const { return (taken.move & 1) != 0; }
    [[nodiscard]] std::shared_ptr<const detail::description> describe() const { return description_; }
    /// For the rest of the library: the processes, and their graphs and footprints.
    [[nodiscard]] const detail::wiring& wires() const { return *wires_; }
    [[nodiscard]] const graph_system& composition() const { return *this; }
    void list_bounds(auto& /*out*/) const {}

private:
    template <class Step>
    struct receiver {
        const detail::wiring& wires;
        Step& step;

        static void take(void* context, const detail::firing& transition) {
            const receiver& to = *static_cast<const receiver*>(context);
            to.step(transition.action, [&](state& next) { to.wires.fire(transition, &next); });
        }
    };

    template <std::size_t Index, class Lists>
    SEMPER_INLINE static auto& list_at(Lists& lists) {
        if constexpr (Index == 0) return lists.first;
        else return list_at<Index - 1>(lists.rest);
    }

    /// The inner loop of a search. What is not simple it leaves to the wiring.
    template <std::size_t Index, class Lists, class Step>
    SEMPER_INLINE void expand(const state& from, const Lists& lists, std::size_t first, Step& step) const {
        const detail::wired_process& layout = wires_->processes[first];
        const detail::graph_move* const* row = wires_->rows.data() + layout.row;
        const std::int64_t lowest = layout.lowest;
        const std::size_t stride = layout.span + 1, count = lists.first.size();
        const auto* const bytes = reinterpret_cast<const u8*>(&from);
        for (std::size_t i = 0; i < count; ++i, row += stride) {
            const auto& self = lists.first[i];
            const auto at = static_cast<std::size_t>(static_cast<std::int64_t>(self.at) - lowest);
            for (const detail::graph_move *move = row[at], *last = row[at + 1]; move != last; ++move) {
                if (!move->gate.passes(bytes)) continue;
                if ((has.meetings || has.buffers) && move->slot == detail::none) [[unlikely]] {
                    receiver<Step> to{*wires_, step};
                    wires_->template offer<has.meetings>(*move, &from, &to.take, &to);
                    continue;
                }
                const void* const value = move->chosen != nullptr ? move->chosen : bytes + move->slot;
                if (move->guard.run != nullptr && !move->guard(&self, &from, value)) continue;
                step(action{move->code, 0}, [&](state& next) __attribute__((always_inline)) {
                    auto& moved = list_at<Index>(next.processes)[i];
                    moved.at = static_cast<decltype(moved.at)>(move->target);
                    if (move->effect.run != nullptr) move->effect(&moved, &next, value);
                });
            }
        }
        if constexpr (Index + 1 < sizeof...(List)) expand<Index + 1>(from, lists.rest, first + count, step);
    }

    template <std::size_t Index, class Component, class... Rest>
    SEMPER_COLD void add_components(detail::component_graphs* to, const Component& component, const Rest&... rest) {
        using traits = detail::component_traits<Component>;
        auto& [graphs, layout] = to[Index];
        graphs.resize(traits::count(component));
        for (std::size_t i = 0; i < graphs.size(); ++i) graphs[i] = &traits::at(component, i)->shared_table();

        const state& sample = detail::specimen<state>.value;
        layout = detail::layout_within(&sample, list_at<Index>(sample.processes), !detail::is_program_graph<Component>);
        if constexpr (requires(typename traits::storage all) { all.resize(1); })
            for (state& each : starts_) list_at<Index>(each.processes).resize(graphs.size());
        for (std::size_t i = 0; i < graphs.size(); ++i) add_starts<Index>(*traits::at(component, i), i);
        if constexpr (sizeof...(Rest) > 0) add_components<Index + 1>(to, rest...);
    }

    /// Multiplies the initial states by the ways in which one process can start.
    template <std::size_t Index, class Graph>
    SEMPER_COLD void add_starts(const Graph& graph, std::size_t copy) {
        if (graph.initial_locals().empty())
            detail::refuse_model(
                {"no values of ", graph.name(), "'s variables meet its domains and initial condition"});
        const std::size_t before = starts_.size();
        std::size_t count = 0;
        for (const detail::graph_location& location : graph.table().locations)
            for (std::size_t v = 0; location.is_initial && v < graph.initial_locals().size(); ++v)
                for (std::size_t earlier = 0; earlier < before; ++earlier, ++count) {
                    detail::limit_initial_states(count + 1);
                    if (count >= before) starts_.push_back(starts_[earlier]);
                    auto& process = list_at<Index>(starts_[count].processes)[copy];
                    process.at = static_cast<decltype(process.at)>(location.value);
                    if constexpr (requires { process.locals; })
                        detail::overwrite(process.locals, graph.initial_locals()[v]);
                }
    }

    detail::initial_values<variables> shared_;
    std::vector<state> starts_;  // all but their shared variables
    std::shared_ptr<const detail::description> description_;
    const detail::wiring* wires_ = nullptr;
};

/// Runs graphs, and `copies` of graphs, side by side. The shared variables start as `shared`.
template <class Shared, detail::graph_component First, detail::graph_component... Rest>
    requires(!detail::graph_component<Shared>)
[[nodiscard]] auto compose(const Shared& shared, const First& first, const Rest&... rest) {
    using wanted = std::conditional_t<std::is_same_v<Shared, detail::no_variables>, void, Shared>;
    constexpr auto suits = []<class Component>(const Component*) {
        using own = typename detail::component_traits<Component>::graph::shared_type;
        return std::is_void_v<own> || std::is_same_v<own, wanted>;
    };
    static_assert(suits(static_cast<First*>(nullptr)) && (suits(static_cast<Rest*>(nullptr)) && ...),
                  "semper: composed graphs share one struct, so give them all the same fourth template argument");
    static_assert(std::is_void_v<wanted> || detail::natural_form<Shared> == detail::type_form::record,
                  "semper: compose takes program graphs, after the plain struct of their shared variables if you like");
    return graph_system<wanted, typename detail::component_traits<First>::storage,
                        typename detail::component_traits<Rest>::storage...>(shared, first, rest...);
}

/// The same, where the shared variables start with their default values.
template <detail::graph_component First, detail::graph_component... Rest>
[[nodiscard]] auto compose(const First& first, const Rest&... rest) {
    using shared = typename detail::shared_among<typename detail::component_traits<First>::graph::shared_type,
                                                 typename detail::component_traits<Rest>::graph::shared_type...>::type;
    return semper::compose(detail::variables_or_none<shared>{}, first, rest...);
}

/// The transition system of one graph.
template <class... T>
[[nodiscard]] auto unfold(const program_graph<T...>& graph) {
    return semper::compose(graph);
}

}  // namespace semper
