// A model cut down to the states within a bound. A transition that leaves the bound stays enabled, so that the state
// before it is no deadlock and fairness still counts it, but no run takes it.
#pragma once

#include <semper/core/model.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/evaluation.hpp>
#include <semper/logic/formula.hpp>
#include <semper/logic/parse.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/outline.hpp>
#include <semper/model/relabel.hpp>
#include <semper/model/relay.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <source_location>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

template <class State>
struct state_condition;

template <class Within>
inline constexpr bool is_state_condition = false;
template <class State>
inline constexpr bool is_state_condition<state_condition<State>> = true;

template <class Model, class Within>
class constrained : public redescribed<Model> {
public:
    using typename redescribed<Model>::state;
    static constexpr bool cuts_transitions = true;

    constrained(redescribed<Model> whole, Within within)
        : redescribed<Model>(std::move(whole)), within_(std::move(within)) {}

    [[nodiscard]] auto initial() const {
        std::vector<state> kept;
        const auto all = detail::initial_list(this->inner());
        for (const auto& each : all)
            if (std::invoke(within_, each.value)) kept.push_back(each.value);
        if (kept.empty() && !all.empty())
            throw broken_model(concat({"no initial state is within the bound ", this->describe()->bound()}));
        if constexpr (has_one_initial_state<Model>) return state(kept[0]);
        else return kept;
    }

    void successors(const state& s, auto&& step) const {
        state next = s;
        bool is_stepping = false;
        detail::relay_successors(this->inner(), s, [&]<class Effect>(const auto& taken, const Effect& effect) {
            const sole_step guard(is_stepping);
            if constexpr (!is_cut_off<Effect>) {
                detail::overwrite(next, s);
                try {
                    effect(next);
                } catch (...) {
                    // The effect fails only if it is run, which in a handshake it may never be.
                    return static_cast<void>(step(taken, [](state& /*edited*/) { throw; }));
                }
                if (std::invoke(within_, std::as_const(next)))
                    return static_cast<void>(step(taken, std::as_const(next)));
            }
            detail::cut(step, taken);
        });
    }

    using with_footprints = std::conditional_t<has_footprints<Model>, constrained, void>;
    static constexpr bool ties_all_leaves = true;  ///< As a part of a product, where nothing else watches its bound.
    void list_bounds(auto& out) const {
        this->inner().list_bounds(out);
        if constexpr (is_state_condition<Within>) out.push_back(within_.tree.get());
        else out.push_back(nullptr);
    }

private:
    Within within_;
};

/// A formula about one state, as a predicate.
template <class State>
struct state_condition {
    node_ptr tree;
    std::shared_ptr<const description> about;  ///< The tree may refer to it.

    bool operator()(const State& s) const { return detail::holds_in(*tree, s); }
};

template <class Model, class Within>
auto make_constrained(Model system, std::string_view text, Within within) {
    return constrained<Model, Within>(
        detail::redescribe<amended_outline>(std::move(system), [&](auto& about) { about.own_bound = text; }),
        std::move(within));
}

}  // namespace detail

/// Keeps to the states that pass the predicate `within`, which reports call `name`.
template <class Model, class P>
[[nodiscard]] auto constrain(Model system, std::string_view name, P within) {
    if constexpr (detail::require_parts<Model>() && detail::require_predicate<P, typename Model::state, true>())
        return detail::make_constrained(std::move(system), name.empty() ? "<unnamed>" : name, std::move(within));
}

/// The same for a predicate, a formula about one state, or its text.
template <class Model, class Within>
[[nodiscard]] auto constrain(Model system, Within within,
                             [[maybe_unused]] std::source_location line = std::source_location::current()) {
    static_assert(detail::require_parts<Model>());
    constexpr bool is_text = std::convertible_to<Within, std::string_view>;
    if constexpr (is_text || detail::expression<Within>) {
        detail::state_condition<typename Model::state> test{nullptr, detail::schemas_of(system).more};
        if constexpr (is_text) test.tree = detail::bind_text(within, system);
        else test.tree = detail::bind(detail::to_node<Model>(within), system);
        const detail::node& f = *test.tree;
        const std::string text = detail::to_text(f);
        if (f.has_action || f.has_successor_atom || f.has_path_operator || f.has_branching || f.has_initially)
            detail::refuse_argument({"the bound ", text, " must speak of one state, and not of actions or of time"});
        return detail::make_constrained(std::move(system), text, std::move(test));
    } else {
        return semper::constrain(
            std::move(system), detail::concat({"<predicate at ", detail::file_and_line(line), ">"}), std::move(within));
    }
}

}  // namespace semper
