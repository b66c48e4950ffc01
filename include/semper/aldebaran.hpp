// Aldebaran (.aut) text, in which CADP, mCRL2 and LTSmin exchange labelled transition systems.
#pragma once

#include <semper/check/observation.hpp>
#include <semper/check/side.hpp>
#include <semper/io/aut_reader.hpp>
#include <semper/model/lts.hpp>
#include <semper/semper.hpp>

#include <string>
#include <string_view>

namespace semper {
namespace detail {

SEMPER_COLD inline std::string aut_text(side& model) {
    model.explore();
    const state_graph& graph = model.graph();
    if (!graph.is_complete()) throw limit_reached{graph.cut()};
    model.refuse_cuts("an Aldebaran file");
    if (graph.initial_count() > 1)
        refuse_argument({"an Aldebaran file has one initial state, but the model has ", graph.initial_count()});
    for (const std::string& name : model.words.actions)
        if (is_silent_in_aut(name) || name.empty() || name.find_first_of("\r\n") != std::string::npos)
            refuse_argument({"an Aldebaran file cannot have a visible action called `", name, "`; rename or hide it"});

    std::string out = concat({"des (0, ", graph.targets.size(), ", ", graph.size(), ")\n"});
    for (u32 state = 0; state < graph.size(); ++state)
        for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge) {
            const u32 letter = letters::plain(model.letter(state, edge));
            const std::string label = letter == letters::silent ? "i" : concat({"\"", model.words.name(letter), "\""});
            const std::size_t before = out.size();
            append(out, {"(", state, ", ", label, ", ", graph.targets[edge], ")\n"});
            model.payer().charge(out.size() - before);
            model.payer().spend();
        }
    return out;
}

}  // namespace detail

/// The model that the text describes. The labels `i` and `tau` are silent. Throws `parse_error`.
[[nodiscard]] inline lts parse_aut(std::string_view text) { return detail::aut_reader(text).read(); }

/// The reachable part of a model. Throws `limit_error` if it reaches a limit.
template <class Model>
[[nodiscard]] std::string to_aut(const Model& system, const options& limits = {}) {
    static_assert(detail::require_model<Model>());
    detail::budget payer(limits);
    detail::lettering words(payer);
    detail::typed_side<Model> all(system, words, payer);
    all.sort_by(all.numbers);
    return all.seen.conduct_or_throw([&] { return detail::aut_text(all.seen); });
}

}  // namespace semper
