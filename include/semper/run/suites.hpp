// Test suites for finite Mealy and Moore machines, and the comparison of two. A limit is a `limit_error`.
#pragma once

#include <semper/check/within_budget.hpp>
#include <semper/core/text_of.hpp>
#include <semper/core/value_numbers.hpp>
#include <semper/model/mealy.hpp>
#include <semper/model/moves_from.hpp>
#include <semper/model/value_table.hpp>
#include <semper/run/conform.hpp>
#include <semper/run/implementation.hpp>
#include <semper/run/machine_table.hpp>
#include <semper/run/suite_words.hpp>
#include <semper/search/bitstate.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <vector>

namespace semper {
namespace detail {

template <class T>
inline constexpr bool is_output_machine = false;
template <class State, class Input, class Output>
inline constexpr bool is_output_machine<mealy<State, Input, Output>> = true;
template <class State, class Input, class Output>
inline constexpr bool is_output_machine<moore<State, Input, Output>> = true;

template <class T>
concept output_machine = or_else(is_output_machine<T>, "semper: give a semper::mealy or a semper::moore here");

/// Turns machines over one alphabet into tables, and words of numbers into words of inputs.
template <class Input, class Output>
class tabulator {
public:
    template <class... Machine>
    explicit tabulator(budget& payer, const Machine&... machines) : tree(payer), payer_(payer), outputs_(payer) {
        for (const std::vector<Input>& alphabet : {machines.inputs()...})
            for (const Input& each : alphabet) inputs_.add(each);
    }

    template <class Machine>
    machine_table table_of(const Machine& machine, bool must_be_complete = false) {
        using sides = ports<Machine>;
        machine_table table(payer_, inputs_.size());
        value_numbers<typename Machine::state> number(payer_);
        std::vector<typename Machine::state> states(1, machine.initial());
        number(machine.initial());
        for (u32 at = 0; at < states.size(); ++at) {
            if constexpr (sides::shows_states) table.shown.push_back(outputs_(sides::shown(machine, states[at])));
            else table.shown.push_back(0);
            const moves_from<Machine> moves(machine, states[at]);
            std::vector<const typename moves_from<Machine>::move*> by_input(inputs_.size());
            for (const auto& each : moves) by_input[inputs_.find(sides::input_of(each.action))] = &each;
            for (u32 input = 0; input < inputs_.size(); ++input) {
                payer_.spend();
                const auto* const move = by_input[input];
                if (move == nullptr && must_be_complete)
                    refuse_argument({"the Wp method needs a machine that takes every input, but the state ",
                                     detail::text_of<typename Machine::state>(states[at]), " refuses ",
                                     detail::text_of(inputs_[input]), "; add an edge, or use otherwise(output)"});
                if (move == nullptr) table.edges.push_back({});
                else
                    table.edges.push_back(
                        {number(move->target), outputs_(sides::output_of(machine, move->action, move->target))});
                if (move != nullptr && number.size() > states.size()) states.push_back(move->target);
            }
        }
        return table;
    }

    std::vector<Input> spelled(u32 word) {
        std::vector<u32> backwards;
        for (; word != 0; word = tree.without_last(word)) backwards.push_back(tree.last(word));
        payer_.spend(backwards.size());
        payer_.charge(backwards.size() * sizeof(Input) + sizeof(std::vector<Input>));
        std::vector<Input> inputs;
        inputs.reserve(backwards.size());
        for (; !backwards.empty(); backwards.pop_back()) inputs.push_back(inputs_[backwards.back()]);
        return inputs;
    }

    word_tree tree;

private:
    budget& payer_;
    value_table<Input> inputs_;
    value_numbers<Output> outputs_;
};

/// A search comes first, to show a broken machine with its trace, and an infinite one with the field that grows.
inline void require_finite(job& task) {
    refuse_bitstate(task.payer().limits());
    sweep_all(task, false);
    if (!task.payer().stats.complete) throw limit_reached{limit::depth};
}

template <class Machine, class Method>
auto make_suite(const Machine& machine, const options& limits, bool must_be_complete, const Method& method) {
    test_suite<input_type<Machine>> suite;
    detail::within_budget(machine, limits, [&](job& task) {
        require_finite(task);
        tabulator<input_type<Machine>, output_type<Machine>> coder(task.payer(), machine);
        const buffer<u32> chosen = method(coder.table_of(machine, must_be_complete), coder.tree);
        suite.reserve(chosen.size());
        for (const u32 word : chosen) suite.push_back(coder.spelled(word));
    });
    return suite;
}

}  // namespace detail

/// A shortest word to each reachable state, the empty one first.
template <detail::output_machine Machine>
[[nodiscard]] auto state_cover(const Machine& machine, const options& limits = {}) {
    return detail::make_suite(machine, limits, false, detail::cover_states);
}

/// Words that together take each reachable transition. There is one if each state can reach all the others.
template <detail::output_machine Machine>
[[nodiscard]] auto transition_tour(const Machine& machine, const options& limits = {}) {
    return detail::make_suite(machine, limits, false, detail::tour_transitions);
}

/// It fails every deterministic implementation that differs from the machine, and has at most `extra_states` more
/// states than the machine's minimal form. The machine must take every input in every state.
template <detail::output_machine Machine>
[[nodiscard]] auto wp_suite(const Machine& machine, std::size_t extra_states = 0, const options& limits = {}) {
    return detail::make_suite(machine, limits, true, [&](const detail::machine_table& table, detail::word_tree& tree) {
        return detail::wp_words(table, tree, extra_states);
    });
}

/// A shortest word whose last input one machine refuses and the other takes, or on which their outputs differ.
/// Nothing if they are equivalent.
template <detail::output_machine A, detail::output_machine B>
[[nodiscard]] auto shortest_difference(const A& a, const B& b, const options& limits = {}) {
    using input = detail::input_type<A>;
    static_assert(std::same_as<input, detail::input_type<B>> &&
                      std::same_as<detail::output_type<A>, detail::output_type<B>> &&
                      detail::has_state_outputs<A> == detail::has_state_outputs<B>,
                  "semper: compare two Mealy or two Moore machines, with the same types of input and of output");
    std::optional<std::vector<input>> found;
    detail::within_budget(b, limits, detail::require_finite);
    detail::within_budget(a, limits, [&](detail::job& task) {
        detail::require_finite(task);
        detail::tabulator<input, detail::output_type<A>> coder(task.payer(), a, b);
        const detail::machine_table left = coder.table_of(a), right = coder.table_of(b);
        const detail::u32 word = detail::first_difference(left, right, coder.tree);
        if (word != detail::none) found.emplace(coder.spelled(word));
    });
    return found;
}

}  // namespace semper
