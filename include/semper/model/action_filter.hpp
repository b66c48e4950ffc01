// Predicates on the actions of a composed model, made from what users know: components, names, and the parts' types.
#pragma once

#include <semper/core/description.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/model/action_names.hpp>
#include <semper/model/joint_action.hpp>
#include <semper/model/outline.hpp>

#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

template <class Action>
struct action_filter {
    std::shared_ptr<const description> about;  ///< Null if any component will do.
    std::size_t component;
    std::shared_ptr<const atom> only;  ///< Null if any action will do.

    bool operator()(const Action& action) const {
        const void* address = std::addressof(action);
        return (!about || about->involves(address, component)) && (!only || only->test(address, 0, 1) != 0);
    }
};

/// The test of whether an action holds a value that `pick` accepts.
template <class Action, class Pick>
auto holds_picked(Pick pick) {
    static_assert(descent<Pick>::template reaches<Action>::value,
                  "semper: this function must take the model's action, that of one of its parts, or an alternative");
    return [pick = std::move(pick)](const Action& a) { return descent<Pick>::find(pick, a).address != nullptr; };
}

template <class KeyOf, class Key>
struct pick_by_key {
    template <class T>
    static constexpr bool takes = pick_by<KeyOf>::template takes<T>;

    bool operator()(const auto& action) const { return std::invoke(key_of, action) == key; }

    KeyOf key_of;
    Key key;
};

template <class Action, class KeyOf, class Key>
auto has_key(KeyOf key_of, Key key) {
    return detail::holds_picked<Action>(pick_by_key<KeyOf, Key>{std::move(key_of), std::move(key)});
}

/// The atom for a list of names, enumerators or numbers, or for a predicate. A `component` must act by such a name.
template <class Model, class Only>
std::shared_ptr<const atom> filter_for([[maybe_unused]] const outline_ptr& about, Only only,
                                       [[maybe_unused]] std::size_t component = none) {
    using action = typename Model::action;
    if constexpr (callable<Only>) {
        return detail::action_atom<Model>(atom::kind::action,
                                          detail::holds_picked<action>(pick_by<Only>{std::move(only)}));
    } else {
        const action_words words(std::move(only));
        std::vector<u32> numbers;
        for (const action_word& each : words.all) {
            require_action(*about, "the model", each.text, "speak of");
            numbers.push_back(about->name_numbers.find(each.text));
        }
        return detail::action_atom<Model>(atom::kind::action, [words, about, numbers, component](const action& a) {
            bool found = false;
            for (std::size_t i = 0; i < numbers.size() && !found; ++i)
                found = component != none && numbers[i] != none
                            ? about->acts_by_name(std::addressof(a), component, numbers[i])
                            : about->goes_by(std::addressof(a), numbers[i], words.all[i].text);
            return found;
        });
    }
}

}  // namespace detail

/// A predicate for `fairness`, `does` and `enabled`: the actions of `system` that go by one of some names, enumerators
/// or numbers, or in which the action of some part passes a predicate.
template <class Model, class Only = detail::action_words>
[[nodiscard]] detail::action_filter<typename Model::action> actions_in(const Model& system, Only only) {
    return {nullptr, 0, detail::filter_for<Model>(detail::outline_of(system), std::move(only))};
}

/// The actions that one component takes part in.
template <class Model>
[[nodiscard]] detail::action_filter<typename Model::action> actions_of(const Model& system,
                                                                       std::string_view component) {
    const detail::outline_ptr about = detail::outline_of(system);
    const detail::u32 number = detail::name_search(component).place_in(about->components);
    if (number == detail::none)
        detail::refuse_argument(
            {"the model has no component `", component, "`", detail::nearest_among(about->components, component)});
    return {about, number, nullptr};
}

/// Those of them that `actions_in` gives too, where a name must be that of the component's own share.
template <class Model, class Only = detail::action_words>
[[nodiscard]] detail::action_filter<typename Model::action> actions_of(const Model& system, std::string_view component,
                                                                       Only only) {
    auto filter = semper::actions_of(system, component);
    filter.only = detail::filter_for<Model>(detail::outline_of(system), std::move(only), filter.component);
    return filter;
}

}  // namespace semper
