// Runs real code beside a model, an oracle or a trace, and compares their outputs step by step.
#pragma once

#include <semper/check/reasons.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text_of.hpp>
#include <semper/run/conformance_report.hpp>
#include <semper/run/implementation.hpp>
#include <semper/run/judges.hpp>
#include <semper/run/random.hpp>
#include <semper/run/shrink.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace semper {

/// Random tests.
struct conformance_options {
    std::size_t runs = 200;
    std::size_t length = 100;  ///< The most inputs in a run.
    std::uint64_t seed = 1;
    options limits{};
};

/// Words of inputs, each to be given to a fresh object.
template <class Input>
using test_suite = std::vector<std::vector<Input>>;

namespace detail {

template <class Judge, class Real>
class side_by_side {
public:
    using input = typename Judge::input;
    using output = typename Judge::output;
    using failure = mismatch<input, output>;

    side_by_side(Judge& judge, const Real& real, budget& payer) : judge_(judge), real_(real), payer_(payer) {}

    /// One run, on the inputs that `next()` gives until it gives nothing.
    template <class Next>
    std::optional<failure> run(const Next& next) {
        failure so_far;
        try {
            judge_.start();
            if (!drive(next, so_far)) return so_far;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            const auto* const flaw = dynamic_cast<const broken_model*>(&error);
            throw model_error(concat({"semper: the specification is broken: ", flaw ? flaw->cause() : error.what(),
                                      "\nThis happened after the inputs ", detail::text_of(so_far.inputs)}));
        }
        return std::nullopt;
    }

    /// One run on a word, without the inputs that the judge does not offer. It notes the place of the first such.
    std::optional<failure> run_word(const std::vector<input>& word) {
        std::size_t at = 0;
        first_skipped = unlimited;
        return run([&]() -> std::optional<input> {
            for (; at < word.size(); ++at) {
                if (judge_.offers(word[at])) return word[at++];
                first_skipped = std::min(first_skipped, at);
            }
            return std::nullopt;
        });
    }

    /// Makes `count` runs by `one(i)`, up to the first that fails, which it shrinks.
    template <class One>
    conformance<input, output> campaign(std::size_t count, const One& one) {
        conformance<input, output> result;
        payer_.watch_process();
        try {
            while (result.runs < count && !result.failure) {
                if (auto found = one(result.runs++)) result.failure.emplace(std::move(*found));
                result.steps = steps;
            }
            if (result.failure) shrink(result.failure);
        } catch (const limit_reached& reached) {
            if (!result.failure) result.reason = cut_short("The tests were", reached.which);
        }
        if (result && steps == 0 && (!sees_start || count == 0))
            refuse_argument({"these tests give no input at all, so they could not fail"});
        return result;
    }

    std::size_t steps = 0, first_skipped = unlimited;

private:
    static constexpr bool sees_start = Judge::sees_start && Real::is_observed;

    void shrink(std::optional<failure>& smallest) {
        detail::shrink(smallest->inputs, [&](std::vector<input>& word) {
            std::optional<failure> found = run_word(word);
            if (!found) return false;
            word = smallest.emplace(std::move(*found)).inputs;
            return true;
        });
    }

    /// The object need not be able to move.
    struct holder {
        explicit holder(const Real& real) : object(real.start()) {}
        typename Real::object object;
    };

    template <class Next>
    bool drive(const Next& next, failure& so_far) {
        std::optional<holder> held;
        try {
            held.emplace(real_);
            if constexpr (sees_start)
                so_far.first_output.emplace(detail::as_output<output>(real_.output(held->object)));
        } catch (...) {
            so_far.thrown = current_message();
        }
        if (so_far.thrown || (sees_start && !judge_.accept(nullptr, *so_far.first_output))) {
            so_far.expected = judge_.allowed(nullptr);
            return false;
        }
        while (const std::optional<input> x = next()) {
            payer_.spend();
            ++steps;
            so_far.inputs.push_back(*x);
            try {
                so_far.outputs.push_back(detail::as_output<output>(real_.feed(held->object, *x)));
            } catch (...) {
                so_far.thrown = current_message();
            }
            if (!so_far.thrown && judge_.accept(std::addressof(*x), so_far.outputs.back())) continue;
            so_far.expected = judge_.allowed(std::addressof(*x));
            return false;
        }
        return true;
    }

    Judge& judge_;
    const Real& real_;
    budget& payer_;
};

template <class Judge, class Real>
auto test_at_random(Judge judge, const Real& real, const conformance_options& how, budget& payer) {
    side_by_side both(judge, real, payer);
    random_source random(how.seed);
    auto result = both.campaign(how.runs, [&](std::size_t /*run*/) {
        std::size_t length = 0;
        return both.run([&] { return length++ < how.length ? judge.pick(random) : std::nullopt; });
    });
    result.seed = how.seed;
    return result;
}

}  // namespace detail

/// Tests on random words that the model offers. Each output must be one that the model allows there.
template <model Model, class... F>
auto conform(const Model& system, const implementation<F...>& real, const conformance_options& how = {}) {
    detail::budget payer(how.limits);
    return detail::test_at_random(detail::model_judge<Model>(system, payer), real, how, payer);
}

/// Tests on the given words. An input that the model does not offer is a `std::invalid_argument`.
template <model Model, class... F>
auto run_suite(const Model& system, const implementation<F...>& real,
               const test_suite<detail::input_type<Model>>& suite, const options& limits = {}) {
    detail::budget payer(limits);
    detail::model_judge<Model> judge(system, payer);
    detail::side_by_side both(judge, real, payer);
    return both.campaign(suite.size(), [&](std::size_t i) {
        auto found = both.run_word(suite[i]);
        if (both.first_skipped != unlimited)
            detail::refuse_argument({"the model may refuse input ", both.first_skipped + 1, " of test ", i + 1, ", ",
                                     detail::text_of(suite[i])});
        return found;
    });
}

/// Tests on random words over `alphabet`. Each output must be that of `oracle`.
template <class... O, class... F, class Input>
auto conform(const implementation<O...>& oracle, const implementation<F...>& real, const std::vector<Input>& alphabet,
             const conformance_options& how = {}) {
    detail::budget payer(how.limits);
    return detail::test_at_random(detail::oracle_judge<implementation<O...>, Input>(oracle, alphabet), real, how,
                                  payer);
}

/// Gives the real code the inputs of a trace, and sees whether it gives the trace's outputs.
template <model Model, class... F>
auto reproduce(const Model& system, const trace<Model>& run, const implementation<F...>& real, std::size_t laps = 10) {
    if (run.states.size() != run.actions.size() + 1 || laps == 0)
        detail::refuse_argument({"reproduce needs a trace with one more state than actions, and at least one lap"});
    const options limits;
    detail::budget payer(limits);
    detail::trace_judge<Model> judge(system, run, laps);
    detail::side_by_side both(judge, real, payer);
    auto departure = both.run_word(judge.word);
    return reproduction<detail::input_type<Model>, detail::output_type<Model>>{std::move(departure), both.steps,
                                                                               run.loop ? laps : 0};
}

}  // namespace semper
