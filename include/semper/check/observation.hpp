// What a comparison observes, and the only part of it that knows the models' types.
#pragma once

#include <semper/check/side.hpp>
#include <semper/core/model.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/formula.hpp>
#include <semper/logic/parse.hpp>
#include <semper/search/action_numbers.hpp>
#include <semper/search/model_space.hpp>

#include <concepts>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

template <class... Atoms>
struct chosen_atoms {
    std::tuple<Atoms...> atoms;
    bool hides_stutter;
};

struct names_alone {};

template <class T>
inline constexpr bool is_chosen_atoms = false;
template <class... Atoms>
inline constexpr bool is_chosen_atoms<chosen_atoms<Atoms...>> = true;

/// The first side names the atom.
SEMPER_COLD inline void add_atom(side& to, bool is_first, node_ptr atom) {
    if (!is_condition(*atom) || atom->has_initially)
        refuse_argument({"over takes conditions on one state, but ", to_text(*atom), " is about runs or actions"});
    if (to.with.tests.size() == lettering::max_atoms) refuse_argument({"over takes at most 64 atoms"});
    if (is_first) to.words.atoms.push_back(to_text(*atom));
    to.add_condition(std::move(atom));
}

/// `Which` is 0 for the first model and 1 for the second.
template <int Which, class Model, class Atom>
void add_atoms(side& to, const Model& system, const Atom& atom) {
    if constexpr (std::convertible_to<const Atom&, std::string_view>) {
        detail::add_atom(to, Which == 0, detail::bind_text(atom, system));
    } else if constexpr (requires { atom.first, atom.second; }) {
        detail::add_atoms<Which>(to, system, std::get<Which>(atom));
    } else if constexpr (formula_or_callable<Atom>) {
        detail::add_atom(to, Which == 0, detail::bind(detail::to_node<Model>(atom), system));
    } else if constexpr (requires { std::begin(atom); }) {
        for (const auto& each : atom) detail::add_atoms<Which>(to, system, each);
    } else {
        static_assert(never<Atom>, "semper: an atom is text, a predicate, a formula, a std::pair of those with one "
                                   "for each model, or a range of any of these");
    }
}

template <class Model>
struct typed_side {
    typed_side(const Model& system, lettering& words, budget& payer)
        : erased(system, payer), seen(erased, words), numbers(seen, payer) {}

    /// `how` is any argument of the comparison.
    template <int Which, class Setting>
    void observe([[maybe_unused]] const Model& system, [[maybe_unused]] const Setting& how) {
        if constexpr (is_chosen_atoms<Setting>) {
            std::apply([&](const auto&... atoms) { (detail::add_atoms<Which>(seen, system, atoms), ...); }, how.atoms);
            if (!seen.sees_atoms()) refuse_argument({"over needs at least one atom"});
            seen.words.hides_stutter = how.hides_stutter;
        } else if constexpr (std::same_as<Setting, names_alone>) {
            seen.sees_messages = false;
        }
    }

    void sort_by(action_sorter& sorter) {
        if (!seen.sees_atoms() || has_cuts<Model> || has_optional_actions<Model>) seen.sort_by(sorter);
    }

    model_space<Model> erased;
    side seen;
    action_numbers<typename Model::action> numbers;
};

}  // namespace detail

/// Compares models by which of these atoms are true in each state, and not by their actions. An atom is text, a
/// predicate or a formula that suits both models, a `std::pair` with one for each, or a range of any of these.
template <class... Atoms>
[[nodiscard]] detail::chosen_atoms<Atoms...> over(Atoms... atoms) {
    return {{std::move(atoms)...}, false};
}

/// The same, and a step that changes none of them is silent.
template <class... Atoms>
[[nodiscard]] detail::chosen_atoms<Atoms...> over_changes(Atoms... atoms) {
    return {{std::move(atoms)...}, true};
}

/// Compares models by their actions, without the messages that program graphs pass on channels.
[[nodiscard]] inline detail::names_alone over_names() { return {}; }

}  // namespace semper
