// Results, and their parts, as text.
#pragma once

#include <semper/check/result.hpp>
#include <semper/check/trace_text.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/printer.hpp>

#include <memory>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace semper {
namespace detail {

template <class T>
const void* element_address(const std::vector<T>& values, std::size_t i) {
    static constexpr bool both[] = {false, true};
    if constexpr (std::is_same_v<T, bool>) return &both[values[i] ? 1 : 0];
    else return std::addressof(values[i]);
}

template <class Model>
class typed_trace_view final : public trace_view {
public:
    explicit typed_trace_view(const trace<Model>& run)
        : trace_view(run.actions.size(), run.loop.value_or(unlimited)), run_(run) {}

    [[nodiscard]] value_ref state(std::size_t i) const override {
        return {run_.description ? &run_.description->state() : &schema_of<typename Model::state>(),
                detail::element_address(run_.states, i)};
    }
    [[nodiscard]] value_ref action(std::size_t i) const override {
        return {run_.description ? &run_.description->action() : &schema_of<typename Model::action>(),
                detail::element_address(run_.actions, i)};
    }
    [[nodiscard]] std::string message(std::size_t i) const override {
        return i < run_.messages.size() ? run_.messages[i] : std::string();
    }

private:
    const trace<Model>& run_;
};

/// As files and the explorer spell it.
inline const char* ending_name(ending end) {
    return end == ending::deadlock ? "deadlock" : end == ending::final_state ? "final" : "";
}

inline const char* sentence_for(ending end) {
    if (end == ending::cut_short) return "";
    return end == ending::deadlock ? "The run ends in a deadlock.\n" : "The run ends in a final state.\n";
}

SEMPER_COLD inline void append_warnings(std::string& out, const std::vector<warning>& warnings) {
    for (const warning& each : warnings) append(out, {"Warning: ", each.message, "\n"});
}

inline const char* name_of(verdict v) {
    return v == verdict::holds ? "holds" : v == verdict::violated ? "violated" : "inconclusive";
}

inline const char* name_of(warning::cause kind) {
    switch (kind) {
    case warning::cause::unfired_trigger: return "unfired_trigger";
    case warning::cause::deadlock: return "deadlock";
    case warning::cause::unfair_states: return "unfair_states";
    case warning::cause::initial_only: return "initial_only";
    case warning::cause::no_run_in_bound: return "no_run_in_bound";
    }
    return "";
}

SEMPER_COLD inline std::string time_text(double seconds) {
    const auto micros = static_cast<u64>(seconds * 1e6);
    if (micros < 10'000) return concat({with_commas(micros), " us"});
    return micros < 10'000'000 ? concat({with_commas(micros / 1000), " ms"})
                               : concat({with_commas(micros / 1'000'000), " s"});
}

SEMPER_ENTRY(COLD) std::string summary(const statistics& stats) {
    std::string out = concat({counted(stats.states, "state"), stats.reduced ? " after partial-order reduction, " : ", ",
                              counted(stats.transitions, "transition"), ", "});
    if (stats.deadlocks > 0) append(out, {counted(stats.deadlocks, "deadlock"), ", "});
    append(out,
           {"depth ", with_commas(stats.depth), ", ", time_text(stats.time.count()), ", ", size_text(stats.memory)});
    return out;
}

/// `run` and `code` are the trace's, or null.
SEMPER_ENTRY(COLD) std::string report_text(const outcome& found, const trace_view* run, const std::string* code) {
    const auto& notes = found.for_report;
    std::string out = concat({name_of(found.verdict), ": ", notes.property ? to_text(*notes.property) : ""});
    if (notes.constraints > 0) append(out, {", under ", counted(notes.constraints, "fairness constraint")});
    if (const std::string bound = notes.model ? notes.model->bound() : ""; !bound.empty())
        append(out, {", within the bound ", bound});
    out += '\n';
    if (!found.reason.empty()) append(out, {found.reason, "\n"});
    if (run != nullptr) {
        append(out, {found.verdict == verdict::holds ? "Witness" : "Counterexample", ", in ",
                     counted(run->steps, "step"), ":\n"});
        append_steps(out, *run, notes.blamed_step);
        if (notes.end == ending::deadlock)
            append(out, {"The run ends in a deadlock", notes.waiting.empty() ? ": no action is enabled.\n" : ":\n",
                         notes.waiting});
        if (notes.end == ending::final_state) out += sentence_for(notes.end);
    }
    if (!notes.explanation.empty()) append(out, {notes.explanation, "\n"});
    if (run == nullptr && found.verdict == verdict::violated)
        out += "No single run can show this, so there is no trace.\n";
    if (run != nullptr) append_calls(out, *run, notes.model.get());
    if (notes.model && !notes.model->identity_note.empty() && found.verdict == verdict::holds)
        append(out, {notes.model->identity_note, "\n"});
    if (run != nullptr) append_replay(out, *code, "Replay: semper::replay(model, result.trace->code)\n");
    append_warnings(out, found.warnings);
    for (const std::string& each : found.notes) append(out, {"Note: ", each, "\n"});
    append(out, {summary(found.stats), "\n"});
    return out;
}

template <class Model>
std::string report_text(const result<Model>& found) {
    if (!found.trace) return detail::report_text(found, nullptr, nullptr);
    const typed_trace_view<Model> run(*found.trace);
    return detail::report_text(found, &run, &found.trace->code);
}

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, verdict v) { return out << detail::name_of(v); }

inline std::ostream& operator<<(std::ostream& out, const warning& w) { return out << w.message; }

inline std::ostream& operator<<(std::ostream& out, const statistics& stats) {
    return out << detail::summary(stats) << (stats.complete ? "" : " (incomplete)");
}

template <class Model>
std::ostream& operator<<(std::ostream& out, const trace<Model>& run) {
    std::string text;
    if (!run.states.empty()) detail::append_steps(text, detail::typed_trace_view<Model>(run));
    return out << text;
}

template <class Model>
std::ostream& operator<<(std::ostream& out, const result<Model>& found) {
    return out << detail::report_text(found);
}

}  // namespace semper
