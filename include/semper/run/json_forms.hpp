// Results, simulations, trails and graphs as JSON, in the forms that docs/command_line.md lists. It needs
// nlohmann/json.
#pragma once

#include <semper/check/explored_graph.hpp>
#include <semper/check/report.hpp>
#include <semper/io/json_text.hpp>
#include <semper/io/utf8.hpp>
#include <semper/run/simulate.hpp>
#include <semper/run/trails.hpp>

#include <nlohmann/json.hpp>

#include <string>
#include <utility>

namespace semper {
namespace detail {

/// All but the trace and the report.
SEMPER_COLD inline nlohmann::json outcome_json(const outcome& found) {
    const auto& notes = found.for_report;
    const statistics& stats = found.stats;
    nlohmann::json warnings = nlohmann::json::array();
    for (const warning& each : found.warnings)
        warnings.push_back({{"kind", name_of(each.kind)}, {"message", as_utf8(each.message)}});
    std::vector<std::string> remarks = found.notes;
    for (std::string& each : remarks) each = as_utf8(each);
    return {{"verdict", name_of(found.verdict)},
            {"property", notes.property ? as_utf8(to_text(*notes.property)) : ""},
            {"bound", notes.model ? as_utf8(notes.model->bound()) : ""},
            {"reason", as_utf8(found.reason)},
            {"explanation", as_utf8(notes.explanation)},
            {"warnings", std::move(warnings)},
            {"notes", remarks},
            {"stats",
             {{"states", stats.states},
              {"transitions", stats.transitions},
              {"deadlocks", stats.deadlocks},
              {"depth", stats.depth},
              {"complete", stats.complete},
              {"reduced", stats.reduced},
              {"seconds", stats.time.count()},
              {"bytes", stats.memory}}}};
}

/// Reads what `to_json` makes of a trail. The choices may be left out.
SEMPER_COLD inline trail trail_from(const json_message& form) {
    trail run;
    form.for_each_object("steps", [&](const json_message& step) {
        run.records.push_back({step.has("choice") ? step.number("choice") : 0,
                               run.records.empty() ? "" : step.text("action"), step.text("state")});
    });
    json_message::require(!run.records.empty(), "steps", "an array that has the start");
    if (form.has("loop")) run.loop = form.number("loop");
    const std::string end = form.text_if_any("end");
    json_message::require(end.empty() || end == "deadlock" || end == "final", "end", "deadlock, final or null");
    json_message::require(!run.loop || (*run.loop < run.records.size() - 1 && end.empty()), "loop",
                          "a step before the last, of a run with no end");
    if (!end.empty()) run.end = end == "final" ? ending::final_state : ending::deadlock;
    return run;
}

}  // namespace detail

[[nodiscard]] inline nlohmann::json to_json(const trail& run) {
    nlohmann::json form{{"steps", nlohmann::json::array()}, {"loop", nullptr}, {"end", nullptr}};
    nlohmann::json& steps = form["steps"];
    for (const trail::record& each : run.records) {
        nlohmann::json& step = steps.emplace_back();
        if (steps.size() > 1) step["action"] = detail::as_utf8(each.action);
        step["choice"] = each.choice;
        step["state"] = detail::as_utf8(each.state);
    }
    if (run.loop) form["loop"] = *run.loop;
    if (run.end != ending::cut_short) form["end"] = detail::ending_name(run.end);
    return form;
}

template <class Model>
[[nodiscard]] nlohmann::json to_json(const result<Model>& found) {
    nlohmann::json form = detail::outcome_json(found);
    form["trace"] = found.trace ? semper::to_json(semper::to_trail(found)) : nullptr;
    form["report"] = detail::as_utf8(detail::report_text(found));
    return form;
}

/// For the result of a check for all sizes.
template <class Result>
    requires requires { typename Result::instance_result; }
[[nodiscard]] nlohmann::json to_json(const Result& found) {
    nlohmann::json form = semper::to_json(static_cast<const typename Result::instance_result&>(found));
    form.update({{"processes", found.processes},
                 {"view_size", found.view_size},
                 {"views", found.views},
                 {"contexts", found.contexts}});
    return form;
}

template <class Model>
[[nodiscard]] nlohmann::json to_json(const simulation<Model>& made) {
    nlohmann::json form{
        {"reason", detail::as_utf8(made.reason)}, {"note", detail::as_utf8(made.note)}, {"departure", nullptr}};
    form["trace"] = made.trace.states.empty() ? nullptr : semper::to_json(semper::to_trail(made));
    if (made.departure) form["departure"] = *made.departure;
    return form;
}

template <class Model>
[[nodiscard]] nlohmann::json to_json(const explored_graph<Model>& graph) {
    const detail::graph_shape& shape = shape_of(graph);
    const auto text = [](const detail::schema* type, const auto& value) {
        return detail::as_utf8(detail::whole_text({type, std::addressof(value)}));
    };
    nlohmann::json states = nlohmann::json::array(), edges = nlohmann::json::array();
    for (detail::u32 v = 0; v < shape.facts.size(); ++v) states.push_back(text(shape.schemas.state, graph[v]));
    for (typename explored_graph<Model>::edge e; e.index < shape.targets.size(); ++e.index)
        edges.push_back({shape.sources[e.index], text(shape.schemas.action, graph[e]), shape.targets[e.index]});
    return {{"states", std::move(states)},
            {"initial", graph.initial_count()},
            {"edges", std::move(edges)},
            {"complete", graph.stats().complete}};
}

}  // namespace semper
