// What the page is told of a result, and of the steps of a run.
#pragma once

#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/io/page/atom_values.hpp>
#include <semper/io/page/json.hpp>
#include <semper/io/page/model_view.hpp>

#include <concepts>
#include <sstream>
#include <string>
#include <type_traits>

namespace semper::detail::page {

/// The page asks for steps, and a file holds them, in blocks of this many.
inline constexpr std::size_t block_steps = 64;

/// Any result, free of its model's types.
struct finding {
    std::string verdict;  ///< Empty for a result that has none.
    std::string report;
    outcome found{};
    bool has_statistics = false;
    std::string code{};  ///< Of its trace, if it has one.
};

template <class Result>
finding finding_of(const Result& result) {
    std::ostringstream report;
    report << result;
    finding made{{}, report.str()};
    if constexpr (requires { report << result.verdict; }) made.verdict = (std::ostringstream() << result.verdict).str();
    else if constexpr (std::is_constructible_v<bool, const Result&>)
        made.verdict = static_cast<bool>(result)                 ? "passed"
                       : made.report.starts_with("inconclusive") ? "inconclusive"
                                                                 : "failed";
    if constexpr (std::derived_from<Result, outcome>) {
        made.found = static_cast<const outcome&>(result);
        made.has_statistics = true;
        // The result of a comparison keeps its whole report there.
        if (made.found.for_report.explanation == made.report) made.found.for_report.explanation.clear();
    } else {
        if constexpr (requires { std::string(result.reason); }) made.found.reason = result.reason;
        if constexpr (requires { made.found.warnings = result.warnings; }) made.found.warnings = result.warnings;
        if constexpr (requires { ending{result.end}; }) made.found.for_report.end = result.end;
    }
    if constexpr (requires { result.trace->code; })
        if (result.trace) made.code = result.trace->code;
    return made;
}

inline json statistics_json(const statistics& stats) {
    return json::object({{"states", stats.states},
                         {"depth", stats.depth},
                         {"microseconds", static_cast<u64>(stats.time.count() * 1e6)},
                         {"memory", size_text(stats.memory)}});
}

inline json finding_json(const finding& made, const atom_values& atoms) {
    const auto& notes = made.found.for_report;
    json warnings = json::array();
    for (const warning& each : made.found.warnings) warnings.add(each.message);
    return json::object({{"verdict", made.verdict},
                         {"report", made.report},
                         {"reason", made.found.reason},
                         {"warnings", warnings},
                         {"explanation", notes.explanation},
                         {"bound", notes.model ? notes.model->bound() : ""},
                         {"blamed", json::position(notes.blamed_step)},
                         {"atoms", atoms.names()},
                         {"code", made.code}});
}

/// The action that a run takes from state `step`, or null.
inline const void* action_after(const trace_view& run, std::size_t step) {
    if (step < run.steps) return run.action(step).address;
    return run.loop != unlimited ? run.action(run.loop).address : nullptr;
}

/// What leads to state `step`, and the atoms' values there.
inline json step_json(const model_view& model, const trace_view& run, std::size_t step, const std::string& atoms) {
    json made = step == 0 ? model_view::start(run.state(0))
                          : model.transition(run.state(step - 1), run.action(step - 1), run.state(step));
    return made.set("atoms", atoms);
}

}  // namespace semper::detail::page
