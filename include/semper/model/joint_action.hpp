// The actions of composed models, each of which holds the actions of the parts that take it, and the ways to look
// through them to the user's own.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/logic/atoms.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

namespace semper::detail {

/// Unlike `std::tuple` it is plain data if its members are, which a search copies and packs fastest.
template <class First, class Rest>
struct part_pair {
    First first;
    Rest rest;
};

template <class First, class... Rest>
struct part_chain_of {
    using type = part_pair<First, typename part_chain_of<Rest...>::type>;
};
template <class Last>
struct part_chain_of<Last> {
    using type = Last;
};
template <class... T>
using part_chain = typename part_chain_of<T...>::type;

/// Member `I` of a chain of `Count`.
template <std::size_t I, std::size_t Count>
SEMPER_INLINE auto& chain_member(auto& chain) {
    if constexpr (Count == 1) return chain;
    else if constexpr (I == 0) return chain.first;
    else return detail::chain_member<I - 1, Count - 1>(chain.rest);
}

/// One of N copies acts.
template <class Action>
struct copy_action {
    u32 copy;
    Action action;
};

/// One of N copies acts; or all do, and then `copy` is 0 and the others follow in order.
template <class Action>
struct copies_action {
    u32 copy;
    Action action;
    std::vector<copy_action<Action>> others;
};

/// `shares<A>::any(a, f)` calls `f(part, action)` for each part that takes `a`, until one call gives true. `part` is
/// its number, as an `std::integral_constant` where the parts differ in type.
template <class Action>
struct shares {};

template <class Action, class Rest>
struct shares<part_pair<std::optional<Action>, Rest>> {
    template <template <class> class Test>
    static constexpr bool some = [] {
        if constexpr (requires { typename Rest::value_type; })
            return Test<Action>::value || Test<typename Rest::value_type>::value;
        else return Test<Action>::value || shares<Rest>::template some<Test>;
    }();

    template <std::size_t I = 0>
    SEMPER_INLINE static bool any(const part_pair<std::optional<Action>, Rest>& joint, const auto& f) {
        if (joint.first && f(std::integral_constant<std::size_t, I>{}, *joint.first)) return true;
        if constexpr (requires { typename Rest::value_type; })
            return joint.rest && f(std::integral_constant<std::size_t, I + 1>{}, *joint.rest);
        else return shares<Rest>::template any<I + 1>(joint.rest, f);
    }
};

template <class Action>
struct shares<copy_action<Action>> {
    template <template <class> class Test>
    static constexpr bool some = Test<Action>::value;

    SEMPER_INLINE static bool any(const copy_action<Action>& joint, const auto& f) {
        return f(std::size_t{joint.copy}, joint.action);
    }
};

template <class Action>
struct shares<copies_action<Action>> : shares<copy_action<Action>> {
    static bool any(const copies_action<Action>& joint, const auto& f) {
        bool found = f(std::size_t{joint.copy}, joint.action);
        for (const auto& each : joint.others) found = found || f(std::size_t{each.copy}, each.action);
        return found;
    }
};

template <class Action>
concept is_joint_action = requires { shares<Action>::template some<std::is_void>; };

/// The action of one part, or null.
template <class Joint>
const void* share_in(const void* joint, std::size_t part) {
    const void* found = nullptr;
    shares<Joint>::any(*static_cast<const Joint*>(joint), [&](std::size_t each, const auto& action) {
        if (each == part) found = std::addressof(action);
        return each == part;
    });
    return found;
}

/// Needs no <variant>, which a program that has one has included.
template <std::size_t I = 0, template <class...> class Variant, class... T>
SEMPER_INLINE void visit_held(const auto& f, const Variant<T...>& value) {
    if (value.index() == I) f(get<I>(value));
    else if constexpr (I + 1 < sizeof...(T)) detail::visit_held<I + 1>(f, value);
}

/// A value on which the parts of a handshake must agree, or nothing.
struct agreed_value {
    struct kind {
        bool (*same)(const void*, const void*);
    };
    template <class T>
    static constinit inline kind kind_of{[](const void* a, const void* b) {
        return detail::same(*static_cast<const T*>(a), *static_cast<const T*>(b));
    }};

    const void* address = nullptr;
    const kind* type = nullptr;
};

/// `Pick::takes<T>` says at which types a descent through joint actions and variants stops.
template <class Pick>
struct descent {
    template <class T>
    struct reaches {
        static constexpr bool value = [] {
            if constexpr (Pick::template takes<T>) return true;
            else if constexpr (is_joint_action<T>) return shares<T>::template some<descent::reaches>;
            else return false;
        }();
    };
    template <template <class...> class Variant, class... T>
        requires(form_of<Variant<T...>> == type_form::variant)
    struct reaches<Variant<T...>> {
        static constexpr bool value = [] {
            if constexpr (Pick::template takes<Variant<T...>>) return true;
            else return (reaches<T>::value || ...);
        }();
    };

    /// The first value there that `pick` accepts.
    template <class T>
    SEMPER_INLINE static agreed_value find([[maybe_unused]] const Pick& pick, [[maybe_unused]] const T& action) {
        agreed_value found;
        [[maybe_unused]] const auto look = [&](const auto& inner) {
            found = descent::find(pick, inner);
            return found.address != nullptr;
        };
        if constexpr (Pick::template takes<T>) {
            if (pick(action)) found = {std::addressof(action), &agreed_value::kind_of<T>};
        } else if constexpr (reaches<T>::value && is_joint_action<T>) {
            shares<T>::any(action, [&](auto /*part*/, const auto& inner) { return look(inner); });
        } else if constexpr (reaches<T>::value) {
            detail::visit_held(look, action);
        }
        return found;
    }
};

/// Picks by a user's predicate. One that is generic sees the user's own actions, and no joint one.
template <class P>
struct pick_by {
    template <class T>
    static constexpr bool takes = [] {
        if constexpr (is_joint_action<T> && std::is_class_v<P> && !requires { &P::operator(); }) return false;
        else return std::is_invocable_v<const P&, const T&>;
    }();

    template <class T>
    bool operator()(const T& action) const {
        if constexpr (require_predicate<P, T, false>()) return std::invoke(predicate, action);
        else return false;
    }

    P predicate;
};

/// Picks the data that a named action carries: the alternative of a variant, unless that is a mere name.
struct pick_data {
    template <class T>
    static constexpr bool takes = form_of<T> == type_form::variant;

    bool operator()(const auto& /*action*/) const { return true; }
};

template <class Action>
SEMPER_INLINE agreed_value data_of(const Action& action) {
    agreed_value found;
    if constexpr (is_joint_action<Action>) {
        if constexpr (descent<pick_data>::reaches<Action>::value)
            shares<Action>::any(action, [&](auto /*part*/, const auto& inner) {
                found = detail::data_of(inner);
                return found.address != nullptr;
            });
    } else if constexpr (pick_data::takes<Action>) {
        detail::visit_held(
            [&]<class T>(const T& held) {
                if constexpr (pick_data::takes<T>) found = detail::data_of(held);
                else if constexpr (!std::is_enum_v<T> && !std::is_empty_v<T>)
                    found = {std::addressof(held), &agreed_value::kind_of<T>};
            },
            action);
    }
    return found;
}

}  // namespace semper::detail
