// A model's states as the user's own values: those next to a state, and all that can be reached.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/within_budget.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/value_numbers.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/model/moves_from.hpp>
#include <semper/model/value_table.hpp>

#include <vector>

namespace semper {

/// The reachable states, nearest first; with `max_depth`, those that near. Any other limit is a `limit_error`.
template <model Model>
[[nodiscard]] std::vector<typename Model::state> reachable_states(const Model& system, const options& limits = {}) {
    using state = typename Model::state;
    std::vector<state> found;
    detail::value_numbers<state>* seen = nullptr;  // null while the audit walks, which may go further
    const detail::node_ptr note =
        detail::make_node(detail::make_atom<state, true>(detail::atom::kind::state, {}, {}, [&](const state& s) {
            if (seen != nullptr && seen->is_new(s)) found.push_back(s);
            return true;
        }));
    detail::within_budget(system, limits, [&](detail::job& task) {
        detail::value_numbers<state> met(task.payer());
        seen = &met;
        task.with.tests.add(*note);
        detail::sweep_all(task, true);
        seen = nullptr;
    });
    return found;
}

namespace detail {

template <class Model, class Test>
std::vector<typename Model::state> post_if(const Model& system, const typename Model::state& s, const Test& counts) {
    value_table<typename Model::state> found;
    for (const auto& each : moves_from<Model>(system, s))
        if (counts(each.action)) found.add(each.target);
    return found.values();
}

template <class Model, class Test>
std::vector<typename Model::state> pre_if(const Model& system, const typename Model::state& s, const Test& counts) {
    std::vector<typename Model::state> all, found;
    if constexpr (requires { system.listed_states(); }) all = system.listed_states();
    else all = semper::reachable_states(system);
    for (const auto& source : all)
        for (const auto& each : moves_from<Model>(system, source))
            if (counts(each.action) && detail::same(each.target, s)) {
                found.push_back(source);
                break;
            }
    return found;
}

}  // namespace detail

/// The distinct successors of `s`, by any action or by the one given.
template <model Model>
[[nodiscard]] std::vector<typename Model::state> post(const Model& system, const typename Model::state& s) {
    return detail::post_if(system, s, [](const auto&) { return true; });
}
template <model Model>
[[nodiscard]] std::vector<typename Model::state> post(const Model& system, const typename Model::state& s,
                                                      const typename Model::action& by) {
    return detail::post_if(system, s, [&](const auto& taken) { return detail::same(taken, by); });
}

/// The predecessors of `s` among the states of a table, or among the reachable ones of any other model.
template <model Model>
[[nodiscard]] std::vector<typename Model::state> pre(const Model& system, const typename Model::state& s) {
    return detail::pre_if(system, s, [](const auto&) { return true; });
}
template <model Model>
[[nodiscard]] std::vector<typename Model::state> pre(const Model& system, const typename Model::state& s,
                                                     const typename Model::action& by) {
    return detail::pre_if(system, s, [&](const auto& taken) { return detail::same(taken, by); });
}

}  // namespace semper
