// Comparing one model with another: trace inclusion and equivalence, bisimilarity, and quotients.
//
// After the models, each call takes in any order: `options`, the atoms to observe (`over`), and a `trace_kind`
// or a `bisimulation`.
#pragma once

#include <semper/check/bisimilarity.hpp>
#include <semper/check/comparison.hpp>
#include <semper/check/inclusion.hpp>
#include <semper/check/observation.hpp>
#include <semper/check/quotient.hpp>
#include <semper/model/lts.hpp>
#include <semper/semper.hpp>

#include <concepts>

namespace semper {

enum class trace_kind : detail::u8 {
    finite,   ///< What can be seen of a path from an initial state.
    infinite  ///< What can be seen of a whole run, and so also that it ends or stays silent for ever.
};

namespace detail {

/// The one of `settings` that is a `T`, or else `usual`.
template <class T, class... Settings>
T setting_or(T usual, const Settings&... settings) {
    [[maybe_unused]] const auto take = [&]<class Given>([[maybe_unused]] const Given& given) {
        if constexpr (std::same_as<Given, T>) usual = given;
    };
    (take(settings), ...);
    return usual;
}

template <class Kind, class... Settings>
constexpr bool require_settings() {
    constexpr int limits = (0 + ... + int{std::same_as<Settings, options>});
    constexpr int kinds = (0 + ... + int{std::same_as<Settings, Kind>});
    constexpr int atoms = (0 + ... + int{is_chosen_atoms<Settings> || std::same_as<Settings, names_alone>});
    constexpr bool is_valid = limits <= 1 && kinds <= 1 && atoms <= 1 && limits + kinds + atoms == sizeof...(Settings);
    static_assert(is_valid,
                  "semper: after the models give at most one each of options, over(...), and trace_kind:: for "
                  "traces or bisimulation:: for bisimilarity");
    return is_valid;
}

template <class Kind, class First, class Second, class... Settings>
auto compare(const First& first, const Second& second, bool both_ways, const Settings&... settings) {
    if constexpr (require_model<First>() && require_model<Second>() && require_settings<Kind, Settings...>()) {
        const options limits = detail::setting_or(options{}, settings...);
        const Kind kind = detail::setting_or(Kind{}, settings...);
        budget payer(limits);
        lettering words(payer);
        typed_side<First> left(first, words, payer);
        typed_side<Second> right(second, words, payer);
        (left.template observe<0>(first, settings), ...);
        (right.template observe<1>(second, settings), ...);
        left.seen.goes_by_identity = std::same_as<typename First::action, typename Second::action> &&
                                     !has_description<First> && !has_description<Second>;
        left.sort_by(left.numbers);
        right.sort_by(left.seen.goes_by_identity ? static_cast<action_sorter&>(left.numbers) : right.numbers);

        comparison<First, Second> found;
        duel work(left.seen, right.seen, found);
        if constexpr (std::same_as<Kind, trace_kind>) compare_traces(work, kind == trace_kind::infinite, both_ways);
        else compare_branches(work, kind);
        if (const auto& run = work.sides[0]->run) found.trace.emplace(run->template typed<First>());
        if (const auto& run = work.sides[1]->run) found.other_trace.emplace(run->template typed<Second>());
        return found;
    } else {
        return outcome{};
    }
}

}  // namespace detail

/// Whether every trace of `implementation` is one of `specification`.
template <class Implementation, class Specification, class... Settings>
[[nodiscard]] auto refines(const Implementation& implementation, const Specification& specification,
                           const Settings&... settings) {
    return detail::compare<trace_kind>(implementation, specification, false, settings...);
}

/// Whether each refines the other.
template <class First, class Second, class... Settings>
[[nodiscard]] auto trace_equivalent(const First& first, const Second& second, const Settings&... settings) {
    return detail::compare<trace_kind>(first, second, true, settings...);
}

/// Whether each can answer every move of the other, for ever.
template <class First, class Second, class... Settings>
[[nodiscard]] auto bisimilar(const First& first, const Second& second, const Settings&... settings) {
    return detail::compare<bisimulation>(first, second, true, settings...);
}

/// The model with one state for each class of bisimilar states. Throws `limit_error` if it reaches a limit.
template <class Model, class... Settings>
[[nodiscard]] lts quotient(const Model& system, const Settings&... settings) {
    static_assert(detail::require_model<Model>() && detail::require_settings<bisimulation, Settings...>());
    const options limits = detail::setting_or(options{}, settings...);
    detail::budget payer(limits);
    detail::lettering words(payer);
    detail::typed_side<Model> all(system, words, payer);
    (all.template observe<0>(system, settings), ...);
    all.sort_by(all.numbers);
    return all.seen.conduct_or_throw(
        [&] { return make_quotient(all.seen, detail::setting_or(bisimulation::strong, settings...)); });
}

}  // namespace semper
