// What a user may ask of an execution as threads, and what it returns.
#pragma once

#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/check/trace_text.hpp>
#include <semper/core/options.hpp>
#include <semper/core/print.hpp>
#include <semper/core/text.hpp>

#include <chrono>
#include <cstdint>
#include <ostream>
#include <stop_token>
#include <string>
#include <string_view>

namespace semper {

struct execute_options {
    std::size_t max_steps = unlimited;
    std::chrono::duration<double> timeout = std::chrono::duration<double>::max();
    std::stop_token stop{};
    std::size_t max_recorded = 100'000;  ///< The trace keeps this many steps, from the start.
    std::uint64_t seed = 0;              ///< For the choice among initial states, and among enabled steps.
    bool takes_optional = false;         ///< Whether losses, spurious wake-ups and optional edges happen.
};

// GCC takes the enumerator for a shadow of the atom `deadlock`, where that is declared first.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
/// Why an execution ended.
enum class stopped : detail::u8 { finished, deadlock, assertion, max_steps, timeout, request };
#pragma GCC diagnostic pop

/// What one process learns of a step that it took part in. It is valid during the call that it is handed to.
template <class Model>
struct executed_step {
    std::string_view process;
    std::size_t number;  ///< From 1, in the order of the trace.
    typename Model::action action;
    const typename Model::state& state;  ///< As this step left it.
};

namespace detail {

/// The part of an `execute_result` that is free of the model's types.
struct execute_outcome {
    semper::stopped stopped = semper::stopped::finished;
    std::size_t steps = 0;
    std::string reason;  ///< For a deadlock, who waits for what; for an assertion, which one failed.
};

/// The recorded steps and, if there were more, the last state.
SEMPER_COLD inline std::string executed_steps(const trace_view& run, std::size_t steps, value_ref last) {
    std::string out;
    append_steps(out, run);
    if (steps > run.steps)
        append(out, {"  ... ", counted(steps - run.steps, "step"), " not recorded, to ", to_text(last), "\n"});
    return out;
}

SEMPER_COLD inline std::string execute_report(const execute_outcome& found, const trace_view& run, value_ref last) {
    constexpr const char* causes[] = {"finished",           "deadlock",  "assertion failed",
                                      "step limit reached", "timed out", "stopped on request"};
    std::string out = concat({causes[static_cast<u8>(found.stopped)], " after ", counted(found.steps, "step"), ":\n",
                              executed_steps(run, found.steps, last)});
    if (found.stopped == stopped::deadlock) append(out, {"The run ends in a deadlock:\n", found.reason});
    if (found.stopped == stopped::assertion) append(out, {"Next, ", found.reason, ".\n"});
    return out;
}

}  // namespace detail

template <class Model>
struct [[nodiscard]] execute_result : detail::execute_outcome {
    semper::trace<Model> trace;
    typename Model::state last;  ///< The trace's last state, unless there were more steps than it keeps.

    /// False for a deadlock or a failed assertion.
    explicit operator bool() const {
        return stopped != semper::stopped::deadlock && stopped != semper::stopped::assertion;
    }
};

template <class Model>
std::ostream& operator<<(std::ostream& out, const execute_result<Model>& found) {
    return out << detail::execute_report(found, detail::typed_trace_view<Model>(found.trace),
                                         {&found.trace.description->state(), &found.last});
}

}  // namespace semper
