// Compares partial-order reduction with the plain search, on random properties of any composed model.
#pragma once

#include "support/dice.hpp"

#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <string>
#include <vector>

namespace support {

/// Makes the text of properties from atoms on states and on actions.
struct property_dice {
    dice& roll;
    std::vector<std::string> states, actions;

    std::string among(const std::vector<std::string>& all) {
        return all[static_cast<std::size_t>(roll.below(static_cast<int>(all.size())))];
    }
    std::string atom(bool may_act) {
        return roll.one_in(12) ? "deadlock" : "(" + among(may_act && roll.one_in(3) ? actions : states) + ")";
    }
    std::string path(int size, bool is_temporal = true) {
        if (size == 0) return (roll.one_in(3) ? "!" : "") + atom(is_temporal);
        if (is_temporal && !roll.one_in(3))
            return std::string(roll.pick({"(G ", "(F ", "(G ", "(F ", "(G F ", "(F G ", "(! "})) + path(size - 1) + ")";
        const int left = roll.below(size);
        const std::string first = path(left, is_temporal), second = path(size - 1 - left, is_temporal);
        const char* const op = is_temporal && roll.one_in(2) ? roll.pick({" U ", " W ", " R "})
                                                             : roll.pick({" & ", " | ", " | ", " -> ", " <-> "});
        return "(" + first + op + second + ")";
    }
    std::string property() {
        const std::string p = path(roll.below(2), false), q = path(0, false);
        switch (roll.below(12)) {
        case 0:
        case 1: return "G (" + p + " | " + q + ")";
        case 2: return "EF (" + p + " & " + q + ")";
        case 3: return "E (F " + path(1 + roll.below(2)) + ")";
        case 4: return "AG (" + p + " -> " + roll.pick({"AF ", "AG ", "EF ", "AF AG ", "AX "}) + q + ")";
        case 5: return "G (" + p + " -> " + roll.pick({"F ", "G ", "X "}) + path(0) + ")";
        case 6: return "(" + path(0) + roll.pick({" U ", " W "}) + path(0) + ")";
        default: return std::string(roll.pick({"G ", "F ", "G F ", "F G "})) + path(roll.below(3));
        }
    }
};

/// The whole report but its statistics and notes, or the error.
template <class Check>
std::string answer_of(const Check& check) {
    try {
        auto found = check();
        found.notes.clear();
        const std::string text = semper::detail::report_text(found);
        return text.substr(0, text.rfind('\n', text.size() - 2));
    } catch (const semper::model_error& error) {
        return error.what();
    }
}

struct reduction_tally {
    unsigned compared = 0, reduced = 0;
};

/// `check` lets the plain search confirm much of what the reduced one finds, which on small models would hide its
/// faults. So this also runs the reduced one alone. The model has no errors.
template <class Model, class Property>
void compare_reduced(const Model& system, const Property& property, const semper::fairness<Model>& fair,
                     reduction_tally& tally) {
    namespace detail = semper::detail;
    const auto plain = semper::check(system, property, fair, {.partial_order = false});
    REQUIRE(answer_of([&] { return semper::check(system, property, fair); }) ==
            answer_of([&]() -> const auto& { return plain; }));
    ++tally.compared;

    const semper::options limits;
    detail::reduction plan(detail::typed_composed_model<Model>(system), plain.for_report.property.get(),
                           fair.constraints(), limits);
    if (!plan.obstacle.empty()) return;
    detail::budget payer(limits);
    detail::model_space<Model> erased(system, payer);
    plan.apply_to(erased);
    const auto alone = detail::search_with<Model, false>(system, erased, plain.for_report.property, {});
    if (alone || !plan.can_only_prove) REQUIRE(alone.verdict == plain.verdict);
    tally.reduced += plan.record.has_dropped ? 1U : 0U;
    if (!alone.trace) return;
    const auto again = semper::replay(system, alone.trace->code);
    REQUIRE(detail::same(again.states, alone.trace->states));
}

/// A reduced `explore` keeps every deadlock, and meets an error if there is any. Returns whether there is none.
template <class Model>
bool compare_exploration(const Model& system) {
    semper::statistics plain;
    try {
        plain = semper::explore(system, {.max_states = 3000});
    } catch (const semper::model_error&) {
        REQUIRE_THROWS_AS(semper::explore(system, {.partial_order = true}), semper::model_error);
        REQUIRE(answer_of([&] { return semper::check(system, "G true"); }) ==
                answer_of([&] { return semper::check(system, "G true", {.partial_order = false}); }));
        return false;
    }
    if (!plain.complete) return false;
    const semper::statistics reduced = semper::explore(system, {.partial_order = true});
    REQUIRE(reduced.complete);
    REQUIRE(reduced.deadlocks == plain.deadlocks);
    REQUIRE(reduced.states <= plain.states);
    REQUIRE((reduced.reduced || reduced.transitions == plain.transitions));
    return true;
}

template <class Model>
semper::fairness<Model> random_fairness(const Model& system, dice& roll) {
    return !roll.one_in(6)  ? semper::fairness<Model>()
           : roll.one_in(2) ? semper::weakly_fair(system)
                            : semper::strongly_fair(system);
}

}  // namespace support
