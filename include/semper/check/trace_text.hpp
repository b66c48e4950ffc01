// A trace as numbered steps, made to be read in a log.
#pragma once

#include <semper/check/fold_text.hpp>
#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/options.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace semper::detail {

/// A trace with its types erased.
class trace_view {
public:
    trace_view(std::size_t step_count, std::size_t loop_start) : steps(step_count), loop(loop_start) {}
    trace_view(const trace_view&) = delete;
    trace_view& operator=(const trace_view&) = delete;

    [[nodiscard]] virtual value_ref state(std::size_t i) const = 0;
    /// The action that leads from state `i`.
    [[nodiscard]] virtual value_ref action(std::size_t i) const = 0;
    /// What that action passes, as in `description::message`.
    [[nodiscard]] virtual std::string message(std::size_t /*i*/) const { return {}; }

    std::size_t steps;
    std::size_t loop;  ///< `unlimited` if it is no lasso.
    bool shows_every_step = false;

protected:
    ~trace_view() = default;
};

/// Fills a trace's `messages`. It may run the model's code.
SEMPER_COLD inline void list_messages(std::vector<std::string>& out, const trace_view& run, const description& model) {
    for (std::size_t step = 0; step < run.steps; ++step) {
        std::string text = model.message(run.state(step).address, run.action(step).address);
        if (text.empty()) continue;
        out.resize(step + 1);
        out[step].swap(text);
    }
}

/// The next step to show after `step`. A long trace shows its ends, and the steps around its landmarks.
inline std::size_t next_shown(const trace_view& run, std::size_t step, std::size_t marked) {
    constexpr std::size_t most = 100, ends = 30, around = 5;
    if (run.shows_every_step || run.steps <= most || step < ends) return step + 1;
    std::size_t next = run.steps - ends;
    for (const std::size_t landmark : {run.loop, marked})
        if (landmark != unlimited && step < landmark + around)
            next = std::min(next, landmark - std::min(landmark, around));
    return next <= step + 2 ? step + 1 : next;
}

/// Appends a line for each step. The step `marked` gets an arrow.
SEMPER_ENTRY(COLD) void append_steps(std::string& out, const trace_view& run, std::size_t marked = unlimited) {
    const std::size_t digits = concat({run.steps}).size();
    std::size_t width = 7;
    for (std::size_t step = 0; (step = next_shown(run, step, marked)) <= run.steps;)
        if (const std::size_t length = to_text(run.action(step - 1)).size(); length <= 32)
            width = std::max(width, length);

    for (std::size_t step = 0, shown = 0; step <= run.steps; step = next_shown(run, shown = step, marked)) {
        const bool after_gap = step > shown + 1;
        if (after_gap) append(out, {"  ... ", counted(step - shown - 1, "step"), " left out ...\n"});
        const std::string number = concat({step});
        const std::string action = step == 0 ? "(start)" : to_text(run.action(step - 1));
        const bool whole = step == 0 || step == run.steps || step == run.loop || after_gap;
        const std::size_t indent = digits + width + 6;
        const std::string message = step == 0 ? "" : run.message(step - 1);
        std::string state = whole ? folded(to_text(run.state(step)), indent + 1) : "";
        // In a long state the change would be hard to find, or even left out.
        if (step > 0 && (!whole || state.size() > 60)) {
            const std::string change = changes(run.state(step - 1), run.state(step));
            if (!whole) state = change;
            else if (!change.empty() && change != state)
                state = concat({change, "\n", std::string(indent, ' '), state});
        }
        out += step == marked ? "> " : "  ";
        out.append(digits - number.size(), ' ');
        append(out, {number, "  ", action});
        out.append(2 + width - std::min(width, action.size()), ' ');
        if (!message.empty()) append(out, {"(", message, ") "});
        append(out, {state.empty() ? "(no change)" : "", state, "\n"});
        if (step == run.loop) append(out, {"  -- from here the steps repeat for ever --\n"});
    }
}

/// Appends the calls that take a real object through the trace. Other models have none.
inline void append_calls(std::string& out, const trace_view& run, const description* model) {
    if (model != nullptr && run.steps > 0)
        model->append_calls(out, run.steps, run.loop, &run, [](const void* view, std::size_t i) {
            return static_cast<const trace_view*>(view)->action(i).address;
        });
}

/// Appends the line of code that gives the trace again.
SEMPER_COLD inline void append_replay(std::string& out, const std::string& code, std::string_view instead) {
    if (code.size() <= 1000) append(out, {"Replay: semper::replay(model, \"", code, "\")\n"});
    else out += instead;
}

}  // namespace semper::detail
