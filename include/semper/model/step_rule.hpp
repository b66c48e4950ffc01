// The partial function from a state and an input to a result, which every deterministic machine has at its heart.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/text_of.hpp>
#include <semper/model/refusal.hpp>
#include <semper/model/value_table.hpp>

#include <concepts>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

/// The alphabet is what the table mentions, or what comes with the function.
template <class State, class Input, class Result>
class step_rule {
public:
    step_rule() = default;

    template <class Step>
    step_rule(const std::vector<Input>& alphabet, Step step) {
        constexpr bool fits = std::is_invocable_r_v<std::optional<Result>, const Step&, const State&, const Input&>;
        static_assert(fits, "semper: a step function takes (State, Input), is not mutable, and returns the next state "
                            "(in a Mealy machine, a pair of that and the output) or an optional of that");
        if constexpr (fits) function_ = std::move(step);
        for (const Input& each : alphabet) inputs_.add(each);
    }

    void add(const State& from, const Input& input, Result result) {
        if (function_) refuse_argument({"a machine with a step function cannot have edges too"});
        const u32 source = sources_.add(from), letter = inputs_.add(input);
        if (keys_.add(u64{source} << 32 | letter) < cells_.size())
            refuse_argument({"the state ", detail::text_of(from), " has two edges for the input ",
                             detail::text_of(input), "; a transition_system may have that, but a machine may not"});
        rows_.resize(sources_.size());
        rows_[source].push_back(cells_.size());
        cells_.push_back({std::move(result), letter});
    }

    /// From now on an `Exception` is a refusal.
    template <class Exception>
    void reject() {
        if (!function_) refuse_argument({"rejects() is for a machine with a step function"});
        function_ = [inner = std::move(function_)](const State& s, const Input& input) -> std::optional<Result> {
            try {
                return inner(s, input);
            } catch (const Exception& thrown) {
                if (detail::is_fault(thrown)) throw;
                return std::nullopt;
            }
        };
    }

    [[nodiscard]] const value_table<Input>& inputs() const { return inputs_; }

    std::optional<Result> operator()(const State& s, const Input& input) const {
        if (function_) return function_(s, input);
        const u32 cell = keys_.find(u64{sources_.find(s)} << 32 | inputs_.find(input));
        if (cell == none) return std::nullopt;
        return cells_[cell].result;
    }

    /// Calls `visit(input, result)` for each input of the alphabet that `s` does not refuse.
    template <class Visitor>
    void for_each(const State& s, const Visitor& visit) const {
        if (function_) {
            for (u32 i = 0; i < inputs_.size(); ++i)
                if (const std::optional<Result> result = function_(s, inputs_[i])) visit(inputs_[i], *result);
        } else if (const u32 source = sources_.find(s); source != none) {
            for (const u64 cell : rows_[source]) visit(inputs_[cells_[cell].input], cells_[cell].result);
        }
    }

private:
    struct entry {
        Result result;
        u32 input;
    };

    std::function<std::optional<Result>(const State&, const Input&)> function_;
    value_table<Input> inputs_;
    value_table<State> sources_;
    value_table<u64> keys_;  // a source and an input, for each of `cells_`
    std::vector<entry> cells_;
    std::vector<std::vector<u64>> rows_;  // the cells of each source
};

/// The state after a range of inputs, or nothing as soon as `advance(state, input)` gives nothing.
template <class Input, class State, class Word, class Advance>
std::optional<State> follow_word(const State& first, const Word& word, const Advance& advance) {
    static_assert(!std::is_array_v<Word> || !is_character<Input>,
                  "semper: a string literal ends in a null character, so give the word as a std::string_view");
    std::optional<State> now(std::in_place, first);
    for (const Input& input : word) {
        std::optional<State> next = advance(*now, input);
        if (!next) return next;
        now.emplace(std::move(*next));
    }
    return now;
}

}  // namespace semper::detail
