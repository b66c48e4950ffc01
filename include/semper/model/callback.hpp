// Works out what a guard or an effect asks to be handed, and hands it that and no more. So its footprint cannot be
// wrong: what it does not ask for it cannot reach, and what it is not said to write is const.
#pragma once

#include <semper/core/base.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/model/closure.hpp>
#include <semper/model/graph_table.hpp>
#include <semper/model/shared_part.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

namespace semper::detail {

/// One process's part of a state.
template <class Location, class Locals>
struct process_state {
    Location at;
    Locals locals;
};
template <class Location>
struct process_state<Location, void> {
    Location at;
};

// Where a parameter comes from. Each is handed over as a `T&`, and `T` may be const.

template <class Process, class T>
struct from_locals {
    using type = T;
    using read_only = from_locals<Process, const T>;
    SEMPER_INLINE static T& get(const locator*, const void* self, const void*, const void*) {
        return static_cast<Process*>(const_cast<void*>(self))->locals;
    }
    static void record(graph_table& graph, std::size_t edge, const std::string* const*) {
        graph.edges[edge].touches.reads_locals = true;
        graph.edges[edge].touches.writes_locals |= !std::is_const_v<T>;
    }
};

template <std::size_t Position, bool IsDirect, class T>
struct from_shared {
    using type = T;
    using read_only = from_shared<Position, IsDirect, const T>;
    SEMPER_INLINE static T& get(const locator* parts, const void*, const void* shared, const void*) {
        void* const address = IsDirect ? static_cast<u8*>(const_cast<void*>(shared)) + parts[Position].offset
                                       : parts[Position].in(shared);
        return *static_cast<T*>(address);
    }
    static void record(graph_table& graph, std::size_t edge, const std::string* const* names) {
        graph.touch(edge, names[Position] != nullptr ? *names[Position] : std::string(), !std::is_const_v<T>);
    }
};

template <class T>
struct from_value {
    using type = const T;
    using read_only = from_value;
    SEMPER_INLINE static const T& get(const locator*, const void*, const void*, const void* value) {
        return *static_cast<const T*>(value);
    }
    static void record(graph_table&, std::size_t, const std::string* const*) {}
};

/// A user's function, and the places of the shared parts named beside it.
template <class F, std::size_t Parts, class... Source>
struct callback {
    static constexpr bool writes = (!std::is_const_v<typename Source::type> || ...);
    F function;
    locator parts[Parts + 1];

    SEMPER_INLINE decltype(auto) operator()([[maybe_unused]] const void* self, [[maybe_unused]] const void* shared,
                                            [[maybe_unused]] const void* value) const {
        return function(Source::get(parts, self, shared, value)...);
    }
    static void record([[maybe_unused]] graph_table& graph, [[maybe_unused]] std::size_t edge,
                       [[maybe_unused]] const std::string* const* names) {
        (Source::record(graph, edge, names), ...);
    }
};

template <class F, class... Argument>
concept callable_with = requires(const F& f) { f(std::declval<Argument>()...); };

/// Whether `F` would take a temporary for `One`, and so cannot change it.
template <class F, class One, class... Source>
concept only_reads =
    callable_with<F, std::conditional_t<std::is_same_v<One, Source>, typename Source::type, typename Source::type&>...>;

template <class F, bool MayWrite, std::size_t Parts, class... Source>
auto callback_for(part_types<Source...>) {
    if constexpr (!MayWrite) {
        if constexpr (callable_with<F, const typename Source::type&...>)
            return static_cast<callback<F, Parts, typename Source::read_only...>*>(nullptr);
    } else if constexpr (callable_with<F, typename Source::type&...>) {
        return static_cast<callback<
            F, Parts, std::conditional_t<only_reads<F, Source, Source...>, typename Source::read_only, Source>...>*>(
            nullptr);
    }
}

/// Whether a parameter is a copy of `Variables`, so that changes to it would be lost.
template <class Variables, class Result, class F, class... Parameter>
constexpr bool copies_variables(Result (F::* /*call*/)(Parameter...) const) {
    return (std::is_same_v<Parameter, Variables> || ...);
}

template <class F, class Variables>
concept takes_copy_of = requires { requires detail::copies_variables<Variables>(&F::operator()); };

template <class... A, class... B, class... C>
part_types<A..., B..., C...> joined(part_types<A...>, part_types<B...>, part_types<C...>);

/// What an edge has to offer to a callback that names the parts `Named`.
template <class Process, class Locals, class Shared, class Value, class Named>
struct offer_of {
    static constexpr unsigned locals = 1, whole = 2, value = 4;
    static constexpr unsigned all = (std::is_void_v<Locals> ? 0 : locals) | (std::is_void_v<Value> ? 0 : value) |
                                    (std::is_void_v<Shared> || Named::count > 0 ? 0 : whole);

    template <unsigned Chosen>
    using sources = decltype(detail::joined(
        std::conditional_t<(Chosen & locals) != 0, part_types<from_locals<Process, Locals>>, part_types<>>{},
        std::conditional_t<(Chosen & whole) != 0, part_types<from_shared<0, true, Shared>>, Named>{},
        std::conditional_t<(Chosen & value) != 0, part_types<from_value<Value>>, part_types<>>{}));

    /// A pointer to the callback for `F`, or void if nothing on offer suits it. A generic lambda cannot tell us which
    /// things it means, so it gets the named parts alone, or everything.
    template <class F, bool MayWrite, unsigned Chosen = 0>
    static auto choose() {
        constexpr bool is_generic = std::is_class_v<F> && !requires { &F::operator(); };
        if constexpr ((Chosen & ~all) == 0 && (!is_generic || Chosen == 0 || Chosen == all)) {
            using found = decltype(detail::callback_for<F, MayWrite, Named::count>(sources<Chosen>{}));
            if constexpr (!std::is_void_v<found>) return found{};
            else if constexpr (Chosen < all) return choose<F, MayWrite, Chosen + 1>();
        } else {
            return choose<F, MayWrite, Chosen + 1>();
        }
    }
};

template <class... Part, std::size_t... I>
part_types<from_shared<I, Part::is_direct, typename Part::type>...> sources_for(std::index_sequence<I...>);

/// Stands in for a function where a variable alone is named.
template <class Locals, class T>
struct local_reader {
    T Locals::* member;
    const T& operator()(const Locals& locals) const { return locals.*member; }
};
template <class Locals, class T>
local_reader<Locals, T> reader_of(T Locals::* member) {
    return {member};
}
template <class T>
struct part_reader {
    T operator()(const T& part) const { return part; }
};

/// Stands in for a callback that a `static_assert` has refused, so that no further errors follow.
struct refused_callback {
    static constexpr bool writes = true;
    bool operator()(const void*, const void*, const void*) const { return false; }
};

/// Whether a list of arguments starts with a text for the callback that follows.
template <class First, class... Rest>
inline constexpr bool is_caption = [] {
    constexpr bool is_text = std::is_convertible_v<const First&, std::string_view>;
    static_assert(!is_text || sizeof...(Rest) > 0,
                  "semper: this text is only shown, not run, so give a function after it");
    return is_text;
}();

/// Makes the callbacks of one edge, and records their footprints.
template <class Process, class Locals, class Shared, class Value>
struct callback_maker {
    graph_table& graph;
    std::size_t edge;

    /// Users name parts and then give the function. This turns the list `Turns` times, until the function is first.
    template <bool MayWrite, std::size_t Turns, class First, class... Rest>
    auto make(const First& first, const Rest&... rest) const {
        if constexpr (Turns > 0) {
            static_assert(names_part<First>, "semper: name shared members, as &shared::x, and then give one function");
            return make<MayWrite, Turns - 1>(rest..., detail::as_part(first));
        } else if constexpr (!names_part<First>) {
            return bind<MayWrite, std::decay_t<const First&>>(first, rest...);
        } else if constexpr (requires(const Locals* locals) { locals->*first; }) {
            return make<MayWrite, 0>(detail::reader_of(first), rest...);
        } else {
            return make<MayWrite, 0>(part_reader<typename part_named<First>::type>{}, rest..., detail::as_part(first));
        }
    }

    template <bool MayWrite, class F, class... Part>
    auto bind(const F& function, const Part&... part) const {
        static_assert((std::is_same_v<typename Part::owner, Shared> && ...),
                      "semper: only members of the graph's shared struct, its fourth template argument, can be named");
        static_assert(
            !MayWrite || !(takes_copy_of<F, Locals> || takes_copy_of<F, Shared>),
            "semper: this effect would change a copy of the variables, so take them as T&, or as const T& to read");
        using named = decltype(detail::sources_for<Part...>(std::index_sequence_for<Part...>{}));
        using found = decltype(offer_of<Process, Locals, Shared, Value, named>::template choose<F, MayWrite>());
        static_assert(!std::is_void_v<found>,
                      "semper: a callback takes, in this order, any of: its locals; the shared members named beside "
                      "it, or else the shared struct; the value received or chosen before it. Only `then` may take "
                      "them as non-const, and a generic lambda gets the named members alone, or everything");
        if constexpr (std::is_void_v<found>) {
            return refused_callback{};
        } else {
            using made = std::remove_pointer_t<found>;
            const std::string* const names[] = {&part.name..., nullptr};
            made::record(graph, edge, names);
            return made{function, {part.where...}};
        }
    }
};

/// The `erased_call::function` of a closure. Only a test's result counts.
template <class Closure, bool IsTest>
bool run_closure(const void* closure, const void* self, const void* shared, const void* value) {
    const Closure& call = *static_cast<const Closure*>(closure);
    if constexpr (IsTest) return static_cast<bool>(call(self, shared, value));
    else static_cast<void>(call(self, shared, value));
    return true;
}

}  // namespace semper::detail
