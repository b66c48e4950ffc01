// What a model may give to `step` in place of the next state: a function that edits a copy of the last.
#pragma once

#include <semper/core/base.hpp>

#include <concepts>
#include <type_traits>

namespace semper::detail {

template <class State, class Result, class Effect, class Parameter>
constexpr bool takes_reference(Result (Effect::* /*call*/)(Parameter) const) {
    return std::is_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>;
}

/// False for an effect that could only change a copy, or nothing: the search would lose its transition unseen.
template <class Effect, class State>
constexpr bool can_edit() {
    if constexpr (!std::invocable<Effect&, State>) return true;
    else if constexpr (
        requires { detail::takes_reference<State>(&Effect::template operator()<State&>); } &&
        requires { detail::takes_reference<State>(&Effect::template operator()<State>); })
        return detail::takes_reference<State>(&Effect::template operator()<State>);  // `auto` or `auto&&`
    else return !std::is_pointer_v<std::decay_t<Effect>> && !requires { &Effect::operator(); };
}

/// An argument of `step` that can only be meant as an effect.
template <class Effect, class State>
concept no_state = (!std::convertible_to<Effect, const State&> || std::invocable<Effect&, State&>) &&
                   !std::same_as<std::remove_cvref_t<Effect>, State>;

template <class Effect, class State>
constexpr bool require_effect() {
    if constexpr (!std::invocable<Effect&, State&>) {
        static_assert(never<Effect>, "semper: give step the next state, or a function that takes a state& to edit");
    } else {
        static_assert(can_edit<std::remove_reference_t<Effect>, State>(),
                      "semper: an effect edits the state in place, so it must take it as state&");
        static_assert(!std::same_as<std::invoke_result_t<Effect&, State&>, State> || std::is_scalar_v<State>,
                      "semper: an effect's result is not used, so edit its argument, or give step the next state");
        static_assert(!std::same_as<std::invoke_result_t<Effect&, State&>, bool>,
                      "semper: an effect cannot refuse by returning false, so test the guard before you call step");
    }
    return std::invocable<Effect&, State&>;
}

/// Whether it is one. If not, the build stops with the reason.
template <class Effect, class State>
inline constexpr bool is_effect = require_effect<Effect, State>();

}  // namespace semper::detail
