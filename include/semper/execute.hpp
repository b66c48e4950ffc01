// Runs a composition of program graphs as real threads, one for each process.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/model/compose.hpp>
#include <semper/run/execute_result.hpp>
#include <semper/run/executor.hpp>
#include <semper/semper.hpp>

#include <concepts>
#include <exception>
#include <memory>
#include <new>
#include <type_traits>

namespace semper {
namespace detail {

/// Makes a failed assertion the outcome. Any other error is thrown, nested in a `model_error` with the trace to it.
SEMPER_COLD inline void settle_error(const std::exception_ptr& error, execute_outcome& found, const trace_view& run,
                                     value_ref last) {
    const options limits;
    try {
        std::rethrow_exception(error);
    } catch (const failed_assertion& failed) {
        found.stopped = stopped::assertion;
        found.reason = failed.what();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (...) {
        std::string message = concat({"semper: the execution failed: ", current_cause(budget(limits)),
                                      "\nIt had taken these steps:\n", executed_steps(run, found.steps, last)});
        message.pop_back();
        std::throw_with_nested(model_error(message));
    }
}

template <class Model>
execute_result<Model> execute_with(const Model& system, const execute_options& limits, executor_rim rim) {
    using state = typename Model::state;
    const std::vector<state> starts = system.initial();
    if (starts.empty()) throw broken_model("it has no initial state");
    rim.copy = [](const void* from) -> std::shared_ptr<void> {
        return std::make_shared<state>(*static_cast<const state*>(from));
    };
    executor threads(system.wires(), limits, rim);
    const std::size_t start = threads.lots().below(starts.size());
    threads.run({0, start, {}, rim.copy(&starts[start])});

    execute_result<Model> found{threads.outcome, {}, *static_cast<const state*>(threads.last.state.get())};
    found.trace.description = system.describe();
    for (done_step& each : threads.recorded) {
        found.trace.states.push_back(*static_cast<const state*>(std::exchange(each.state, {}).get()));
        if (each.number > 0) found.trace.actions.push_back(each.action);
        append(found.trace.code, {each.number > 0 ? " " : "", each.choice});
    }
    const typed_trace_view<Model> run(found.trace);
    try {
        list_messages(found.trace.messages, run, *found.trace.description);
    } catch (...) {
        if (!threads.error) threads.error = std::current_exception();
    }
    if (threads.error) settle_error(threads.error, found, run, {&found.trace.description->state(), &found.last});
    return found;
}

template <class Model>
inline constexpr bool is_graph_system = false;
template <class... T>
inline constexpr bool is_graph_system<graph_system<T...>> = true;

template <class Model>
constexpr bool require_graph_system() {
    static_assert(is_graph_system<Model>, "semper: only program graphs run as threads, so give execute what compose "
                                          "or unfold returns");
    return is_graph_system<Model>;
}

}  // namespace detail

/// Runs `system` until it ends or reaches a limit, and returns once all its threads have ended.
template <class Model>
execute_result<Model> execute(const Model& system, const execute_options& limits = {}) {
    if constexpr (detail::require_graph_system<Model>()) return detail::execute_with(system, limits, {});
}

/// The same, where each process calls `on_step` after each of its steps: on its own thread, in parallel with the
/// others, and before it takes part in another step.
template <class Model, class OnStep>
execute_result<Model> execute(const Model& system, const execute_options& limits, const OnStep& on_step) {
    static_assert(std::invocable<const OnStep&, const executed_step<Model>&>,
                  "semper: on_step takes (const auto& step), and is not mutable, as several threads call it at once");
    const auto listener = [&](const executed_step<Model>& step) { on_step(step); };
    const auto tell = [](const void* to, std::string_view process, const detail::done_step& step) {
        (*static_cast<decltype(listener)*>(to))(
            {process, step.number, step.action, *static_cast<const typename Model::state*>(step.state.get())});
    };
    if constexpr (detail::require_graph_system<Model>())
        return detail::execute_with(system, limits, {nullptr, tell, &listener});
}

}  // namespace semper
