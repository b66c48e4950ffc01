// The one concept that every algorithm takes, and its optional refinements.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>

#include <concepts>
#include <iterator>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace semper {
namespace detail {

/// Stands in for the `step` that a search hands to `successors`.
template <class State, class Action>
struct any_step {
    void operator()(const Action& /*action*/, const State& /*next*/) const {}
    template <class Effect>
    void operator()(const Action& /*action*/, Effect&& /*effect*/) const {}
};

template <class Model>
concept has_types = requires {
    typename Model::state;
    typename Model::action;
};

template <class Model>
concept has_one_initial_state = requires(const Model& m) {
    { m.initial() } -> std::convertible_to<typename Model::state>;
};

template <class Model>
concept has_initial_states = requires(const Model& m, std::remove_reference_t<decltype(m.initial())>& range) {
    { *std::ranges::begin(range) } -> std::convertible_to<typename Model::state>;
};

template <class Model>
concept has_successors =
    requires(const Model& m, const typename Model::state& s,
             any_step<typename Model::state, typename Model::action> step) { m.successors(s, step); };

template <class Model>
concept has_final_states = requires(const Model& m, const typename Model::state& s) {
    { m.is_final(s) } -> std::convertible_to<bool>;
};

/// An optional action, such as a fault, may be taken but need not be: no fairness forces it, and a run may end in a
/// state that offers nothing else.
template <class Model>
concept has_optional_actions = requires(const Model& m, const typename Model::action& a) {
    { m.is_optional(a) } -> std::convertible_to<bool>;
};

/// A model whose const functions change it, such as one that fills a table as it goes, says `for_one_thread`.
template <class Model>
concept is_thread_safe = !requires { requires Model::for_one_thread; };

/// Such a model calls `cut(step, action)` for a transition that exists, but leads out of the part to be searched.
template <class Model>
concept has_cuts = Model::cuts_transitions;

/// A `step` with no `cut` of its own does not hear of it.
template <class Step, class Action>
void cut([[maybe_unused]] Step& step, [[maybe_unused]] const Action& action) {
    if constexpr (requires { step.cut(action); }) step.cut(action);
}

/// A flaw that we find in a model, as opposed to an exception of its own.
class broken_model : public model_error {
public:
    SEMPER_COLD explicit broken_model(std::string_view cause) : model_error(concat({lead, cause})) {}

    /// For a caller that has a trace to add.
    [[nodiscard]] const char* cause() const { return what() + lead.size(); }

private:
    static constexpr std::string_view lead = "semper: the model is broken: ";
};

[[noreturn]] SEMPER_COLD inline void refuse_nested_step() {
    throw broken_model("it called step inside an effect; call it once for each transition");
}

/// What a model throws when one of its assertions fails. A check makes it a counterexample, whose report has
/// "Next, " before the message.
struct failed_assertion : std::logic_error {
    using std::logic_error::logic_error;
};

}  // namespace detail

/// A type with `state`, `action`, `initial() const` and `successors(const state&, auto&& step) const`.
template <class Model>
concept model =
    detail::has_types<Model> && std::copy_constructible<typename Model::state> &&
    std::copy_constructible<typename Model::action> &&
    (detail::has_one_initial_state<Model> || detail::has_initial_states<Model>) && detail::has_successors<Model>;

}  // namespace semper
