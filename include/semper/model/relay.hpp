// How a model that is made of others runs them.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/effect.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/model.hpp>
#include <semper/core/overwrite.hpp>

#include <concepts>
#include <type_traits>
#include <vector>

namespace semper::detail {

/// Stands in for the effect of a transition that is cut off.
struct cut_off {};

template <class Effect>
concept is_cut_off = std::same_as<std::remove_cvref_t<Effect>, cut_off>;

/// A `step` that hands each transition on as `sink(action, effect)`, and runs no effect itself.
template <class Model, class Sink>
struct relay_step {
    using state = typename Model::state;
    using action = typename Model::action;

    SEMPER_INLINE void operator()(const action& taken, const state& next) const {
        sink(taken, [&next](state& edited) SEMPER_INLINE_LAMBDA { detail::overwrite(edited, next); });
    }

    template <no_state<state> Effect>
    SEMPER_INLINE void operator()(const action& taken, Effect&& effect) const {
        if constexpr (is_effect<Effect, state>)
            sink(taken, [&effect](state& edited) SEMPER_INLINE_LAMBDA { static_cast<void>(effect(edited)); });
    }

    void cut(const action& taken) const { sink(taken, cut_off{}); }

    const Sink& sink;
};

template <class Model, class Sink>
SEMPER_INLINE void relay_successors(const Model& system, const typename Model::state& s, const Sink& sink) {
    relay_step<Model, Sink> step{sink};
    system.successors(s, step);
}

/// A sink that runs effects itself holds one while it takes a transition. It refuses a `step` inside the effect.
class sole_step {
public:
    SEMPER_INLINE explicit sole_step(bool& is_stepping) : is_stepping_(is_stepping) {
        if (is_stepping) refuse_nested_step();
        is_stepping = true;
    }
    sole_step(const sole_step&) = delete;
    sole_step& operator=(const sole_step&) = delete;
    SEMPER_INLINE ~sole_step() { is_stepping_ = false; }

private:
    bool& is_stepping_;
};

/// A value in a struct of its own, as `std::vector<bool>` would give it no address.
template <class T>
struct boxed_value {
    T value;
};

template <class Model>
std::vector<boxed_value<typename Model::state>> initial_list(const Model& system) {
    std::vector<boxed_value<typename Model::state>> all;
    const auto add = [&](const typename Model::state& first) { all.push_back({first}); };
    if constexpr (has_one_initial_state<Model>) add(system.initial());
    else
        for (auto&& each : system.initial()) add(each);
    return all;
}

template <class Model>
SEMPER_INLINE bool is_optional_in([[maybe_unused]] const Model& system,
                                  [[maybe_unused]] const typename Model::action& taken) {
    if constexpr (has_optional_actions<Model>) return system.is_optional(taken);
    else return false;
}

/// Whether these are all models. If not, the build stops.
template <class... Models>
constexpr bool require_parts() {
    static_assert((model<Models> && ...), "semper: only models can be composed or wrapped, so unfold a program "
                                          "graph, or pass this one to semper::explore to learn what it lacks");
    static_assert(((has_final_states<Models> || !requires(Models& m, typename Models::state& s) {
                       m.is_final(s);
                   }) && ...), "semper: declare is_final as bool is_final(const state&) const");
    static_assert(((has_optional_actions<Models> || !requires(Models& m, typename Models::action& a) {
                       m.is_optional(a);
                   }) && ...), "semper: declare is_optional as bool is_optional(const action&) const");
    return (model<Models> && ...);
}

/// The audit of a real object's hidden state needs the object alone, and without it a proof would be worthless.
template <class Model>
void require_nothing_hidden([[maybe_unused]] const Model& system) {
    if constexpr (requires { system.real_objects(); })
        if (!system.real_objects().is_seen_whole && !system.real_objects().rules.ignores_hidden_state)
            refuse_argument({"an object's hidden state cannot be audited in a composition, so check the object alone, ",
                             "and then vouch for its observers with ignore_hidden_state()"});
}

}  // namespace semper::detail
