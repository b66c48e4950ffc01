// The calls that users make: `check` and `explore`.
#pragma once

#include <semper/check/fairness.hpp>
#include <semper/check/invariant.hpp>
#include <semper/check/job.hpp>
#include <semper/check/notes.hpp>
#include <semper/check/reduced_check.hpp>
#include <semper/check/result.hpp>
#include <semper/check/temporal.hpp>
#include <semper/core/model.hpp>
#include <semper/core/options.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/formula.hpp>
#include <semper/logic/parse.hpp>
#include <semper/search/model_space.hpp>
#include <semper/search/thread_crew.hpp>

#include <concepts>
#include <span>
#include <string_view>
#include <type_traits>

namespace semper {
namespace detail {

/// A property that is no formula has `conduct(job, model, constraints)`, which names it in the report too.
template <class Property>
concept has_own_check = Property::checks_itself;

/// What <semper/symmetry.hpp> makes has a search of its own. A class that derives from it may be another model.
template <class Model>
concept claims_symmetry = std::same_as<typename Model::by_orbits::model, Model>;

/// Whether `Model` is one. If not, the build stops with what it lacks.
template <class Model>
constexpr bool require_model() {
    if constexpr (!has_types<Model>) {
        static_assert(never<Model>, "semper: a model needs the member types state and action");
    } else if constexpr (!std::copy_constructible<typename Model::state> ||
                         !std::copy_constructible<typename Model::action>) {
        static_assert(never<Model>, "semper: a model's state and action must be copyable");
    } else if constexpr (!has_one_initial_state<Model> && !has_initial_states<Model>) {
        static_assert(never<Model>, "semper: a model needs initial() const, which returns a state or a range of them");
    } else if constexpr (!has_successors<Model>) {
        static_assert(never<Model>, "semper: a model needs void successors(const state&, auto&& step) const");
    } else {
        static_assert(
            has_final_states<Model> || !requires(Model& m, typename Model::state& s) { m.is_final(s); },
            "semper: declare is_final as bool is_final(const state&) const");
        static_assert(
            has_optional_actions<Model> || !requires(Model& m, typename Model::action& a) { m.is_optional(a); },
            "semper: declare is_optional as bool is_optional(const action&) const");
    }
    return model<Model>;
}

/// What a check gives after its compile error, so that the uses of it add no more errors.
struct no_result : outcome {
    explicit operator bool() const { return false; }
    template <class Stream>
    friend Stream& operator<<(Stream& out, const no_result& /*nothing*/) {
        return out;
    }
};

/// One search of `erased`, which is `system`, by `algorithm(job)`.
template <class Model, class Algorithm>
result<Model> search([[maybe_unused]] const Model& system, space& erased, const node_ptr& property,
                     const Algorithm& algorithm) {
    result<Model> found;
    if constexpr (has_description<Model>) found.for_report.model = system.describe();
    found.for_report.property = property;
    note_options(found, erased.payer().limits(), model_space<Model>::why_one_thread, has_footprints<Model>);
    detail::with_job(erased, found, [&](job& work) {
        algorithm(work);
        if (work.run) found.trace.emplace(work.run->typed<Model>());
    });
    return found;
}

template <class Model, bool IsInvariant>
result<Model> search_with(const Model& system, space& erased, const node_ptr& property,
                          [[maybe_unused]] std::span<const constraint> constraints) {
    return detail::search(system, erased, property, [&](job& work) {
        if constexpr (IsInvariant) check_plain_invariant(work);
        else check_any_property(work, constraints);
    });
}

template <class Model, bool IsInvariant>
any_result search_composed(const composed_model& of, space& erased, const node_ptr& property,
                           std::span<const constraint> constraints) {
    const Model& system = static_cast<const typed_composed_model<Model>&>(of).system;
    return detail::without_types(detail::search_with<Model, IsInvariant>(system, erased, property, constraints));
}

/// Only the algorithms that `Property` may need are compiled.
template <bool IsFair, class Model, class Property>
result<Model> run_check(const Model& system, const Property& property, std::span<const constraint> constraints,
                        const options& limits) {
    constexpr bool is_invariant =
        !IsFair && requires { requires !formula_text<Property> && is_plain_invariant<Property>; };
    small_blocks spare;
    budget payer(limits);
    payer.spare = &spare;
    node_ptr tree;
    if constexpr (formula_text<Property>) tree = detail::bind_text(property, system);
    else if constexpr (has_own_check<Property>) tree = nullptr;
    else if constexpr (may_defer<Property>) tree = detail::bind(detail::to_node<Model>(property), system);
    else tree = detail::to_node<Model>(property);

    if constexpr (has_footprints<Model> && !has_own_check<Property>) {
        if (limits.partial_order.value_or(true))
            return detail::with_types<Model>(check_composed(typed_composed_model<Model>(system), tree, constraints,
                                                            limits, &search_composed<Model, is_invariant>));
    }
    model_space<Model> erased(system, payer);
    if constexpr (has_own_check<Property>)
        return detail::search(system, erased, tree, [&](job& work) {
            if (has_footprints<Model> && limits.partial_order == true)
                note_no_reduction(work.out, "an automaton may count steps");
            property.conduct(work, system, constraints);
        });
    else return detail::search_with<Model, is_invariant>(system, erased, tree, constraints);
}

template <bool IsFair, class Model, class Property>
auto check_if_valid(const Model& system, const Property& property, std::span<const constraint> constraints,
                    const options& limits) {
    constexpr bool is_property = formula_text<Property> || has_own_check<Property> || operand<Property>;
    static_assert(is_property, "semper: a property is a formula or its text; to join two lambdas, write prop(p) && q");
    if constexpr (!require_model<Model>() || !is_property) return no_result{};
    else if constexpr (claims_symmetry<Model>)
        return Model::by_orbits::template check<IsFair>(system, property, constraints, limits);
    else return detail::run_check<IsFair>(system, property, constraints, limits);
}

}  // namespace detail

/// Whether `property`, a formula, its text or an automaton, holds in every initial state of `system`.
template <class Model, class Property>
[[nodiscard]] auto check(const Model& system, const Property& property, const options& limits = {}) {
    return detail::check_if_valid<false>(system, property, {}, limits);
}

/// The same, over the fair runs alone.
template <class Model, class Property>
[[nodiscard]] auto check(const Model& system, const Property& property,
                         const std::type_identity_t<fairness<Model>>& fair, const options& limits = {}) {
    return detail::check_if_valid<true>(system, property, fair.constraints(), limits);
}

template <class Model, class Property, class Other>
auto check(const Model& /*system*/, const Property& /*property*/, const options& /*limits*/,
           const fairness<Other>& /*fair*/) {
    static_assert(detail::never<Model>, "semper: give check the fairness first, and then the options");
    return detail::no_result{};
}

/// Counts the reachable states and transitions of `system`.
template <class Model>
statistics explore(const Model& system, const options& limits = {}) {
    if constexpr (detail::claims_symmetry<Model>) return Model::by_orbits::explore(system, limits);
    if constexpr (detail::require_model<Model>()) {
        detail::budget payer(limits);
        detail::model_space<Model> erased(system, payer);
        if constexpr (detail::has_footprints<Model>)
            if (limits.partial_order == true)
                return detail::explore_reduced(detail::typed_composed_model<Model>(system), erased);
        return detail::count_states(erased);
    } else return {};
}

}  // namespace semper
