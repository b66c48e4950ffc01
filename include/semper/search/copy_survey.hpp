// Makes the plan of a state from what the user claims, and from an initial state.
#pragma once

#include <semper/core/names.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/model/shared_part.hpp>
#include <semper/model/wiring.hpp>
#include <semper/search/copy_group.hpp>
#include <semper/search/copy_plan.hpp>

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {

/// The `count` values from `first` on, which name as many copies.
struct id_range {
    std::int64_t first = 0;
    std::size_t count = 0;
};

namespace detail {

/// What the user says of a member, wherever its struct occurs in a state.
struct member_mark {
    const void* owner;  ///< The struct's `type_tag`.
    std::size_t offset;
    std::string name;
    id_range ids;  ///< With a count of 0, the member is fixed.
};

struct symmetry_claim {
    std::vector<std::size_t> counts;  ///< Of the copies in each family. They differ.
    std::vector<member_mark> marks{};
    bool is_sampled = false;

    /// The first copy of the family of `count`, or `none`.
    [[nodiscard]] u32 base_of(std::size_t count) const {
        std::size_t base = 0;
        for (const std::size_t each : counts) {
            if (each == count) return static_cast<u32>(base);
            base += each;
        }
        return none;
    }
};

/// The first index in a path, or `none`.
inline u32 first_index(std::string_view path) {
    if (path.find('[') == std::string_view::npos) return none;
    u32 index = 0;
    for (std::size_t at = path.find('[') + 1; path[at] != ']'; ++at)
        index = 10 * index + static_cast<u32>(path[at] - '0');
    return index;
}

/// For each of a model's components, how many copies there are of it.
inline std::vector<std::size_t> copy_counts(const std::vector<std::string>& components) {
    name_table families;
    std::vector<std::size_t> sizes, counts;
    for (const std::string& name : components) {
        const u32 family = families.add(before_index(name)), index = first_index(name);
        sizes.resize(families.size(), 1);
        if (index != none) sizes[family] = std::max<std::size_t>(sizes[family], index + 1);
    }
    for (const std::string& name : components) counts.push_back(sizes[families.find(before_index(name))]);
    return counts;
}

/// For each component, the copy that it is or lies in, or `none`.
inline std::vector<u32> copies_among(const std::vector<std::string>& components, const symmetry_claim& claim) {
    std::vector<u32> copies;
    for (const std::size_t count : copy_counts(components)) {
        const u32 base = claim.base_of(count);
        copies.push_back(base == none ? none : base + first_index(components[copies.size()]));
    }
    return copies;
}

/// Composed program graphs within a model.
struct graph_site {
    const void *state, *type;  ///< Their share of the sample, and its `type_tag`.
    const wiring* wires;
    std::vector<u32> copies;  ///< The copy that each process is.
};

class copy_survey {
public:
    explicit copy_survey(const symmetry_claim& claim) : claim_(claim), used_(claim.marks.size(), 0) {}

    std::vector<graph_site> graphs;
    /// If there are any, only the lists that start at these addresses of the sample have an element for each copy.
    std::vector<const void*> only_lists;

    /// Found: equal contents may not make two copies interchangeable, since some value names copies,
    bool has_ids = false;
    /// or since a list with an element for each lies within another, or within something that has no order.
    bool is_tangled = false;

    template <class State>
    copy_plan plan_of(const State& sample) {
        copy_plan plan = survey(&sample, {});
        for (std::size_t i = 0; i < used_.size(); ++i)
            if (used_[i] == 0)
                refuse_argument({"the member ", claim_.marks[i].name, " is named in ",
                                 claim_.marks[i].ids.count == 0 ? "fixed, but is no part of the model's state"
                                                                : "ids, but the model's state has no integer in it"});
        for (const std::size_t count : claim_.counts)
            if (std::find(met_.begin(), met_.end(), count) == met_.end())
                refuse_argument({"the state has no array or vector of ", count, " elements, and no ids of ", count,
                                 " copies, so there is nothing to permute"});
        return plan;
    }

private:
    /// What the surroundings of a value say of it.
    struct context {
        std::size_t ids = unlimited;  // the mark
        bool is_fixed = false, is_nested = false;
        const graph_site* site = nullptr;
    };

    /// `x` is null where the sample has no such value.
    template <class T>
    copy_plan survey(const T* x, context in) {
        using enum copy_form;
        constexpr copy_form form = copy_form_of<T>;
        copy_plan plan;
        if constexpr (form == number) name_copies(plan, in, range_of(x));
        else if constexpr (form == mutex) name_owners(plan, in.site);
        else if constexpr (form == waiters) name_waiters(plan, x, in.site);
        else if constexpr (form == bits) spread(plan, x, x != nullptr ? x->size() : T().size(), in);
        else if constexpr (form == fields) survey_fields(plan, x, in);
        else if constexpr (form == list) survey_list(plan, x, in);
        else if constexpr (form == channel) {
            in.is_nested = in.is_nested || T::how == delivery::bag;
            survey_types(plan, part_types<typename T::message>{}, in);
        } else if constexpr (form == map) {
            in.is_nested = true;
            survey_types(plan, part_types<typename T::key_type>{}, in);
            in.ids = unlimited;
            survey_types(plan, part_types<typename T::mapped_type>{}, in);
        } else if constexpr (form != other) {
            in.is_nested = in.is_nested || form == set;
            survey_types(plan, parts_of<T, form_of<T>>{}, in);
        }
        has_ids = has_ids || !plan.copy_of.empty();
        plan.moves = plan.is_per_copy() || !plan.copy_of.empty();
        for (const copy_plan& part : plan.parts) plan.moves = plan.moves || part.moves;
        return plan;
    }

    template <class... Part>
    void survey_types(copy_plan& plan, part_types<Part...> /*types*/, context in) {
        (plan.parts.push_back(survey(static_cast<const Part*>(nullptr), in)), ...);
    }

    template <class T>
    void survey_fields(copy_plan& plan, const T* x, context in) {
        for (const graph_site& each : graphs)
            if (each.state == x && each.type == &type_tag<T>) in.site = &each;
        const T& whole = x != nullptr ? *x : specimen<T>.value;
        detail::for_each_field_of(whole, whole, [&](std::size_t, const auto& field, const auto&) {
            const context within =
                enter(in, &type_tag<T>, distance_between(std::addressof(whole), std::addressof(field)));
            plan.parts.push_back(survey(x != nullptr ? std::addressof(field) : nullptr, within));
        });
    }

    template <class T>
    void survey_list(copy_plan& plan, const T* x, context in) {
        const typename T::value_type* first = nullptr;
        if (x != nullptr && !detail::elements_of(*x).empty()) first = std::addressof(*detail::elements_of(*x).begin());
        if constexpr (is_indexed<T>) spread(plan, x, x != nullptr ? x->size() : array_length<T>, in);
        if (plan.is_per_copy()) {
            in.is_nested = true;
            in.is_fixed = !only_lists.empty();
        }
        plan.parts.push_back(survey(first, in));
    }

    context enter(context in, const void* owner, std::size_t offset) {
        for (std::size_t i = 0; i < claim_.marks.size(); ++i) {
            const member_mark& mark = claim_.marks[i];
            if (mark.owner != owner || mark.offset != offset) continue;
            if (mark.ids.count == 0) {
                in.is_fixed = true;
                used_[i] = 1;
            } else {
                if (in.ids != unlimited) used_[in.ids] = 1;
                in.ids = i;
            }
        }
        return in;
    }

    void spread(copy_plan& plan, const void* address, std::size_t length, context in) {
        if (in.is_fixed || claim_.base_of(length) == none) return;
        if (!only_lists.empty() && std::find(only_lists.begin(), only_lists.end(), address) == only_lists.end()) return;
        plan.base = claim_.base_of(length);
        plan.count = static_cast<u32>(length);
        is_tangled = is_tangled || in.is_nested;
        met_.push_back(length);
    }

    using value_range = std::pair<wide_integer, wide_integer>;
    template <class Integer>
    static value_range range_of(const Integer* /*type*/) {
        return {std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()};
    }
    template <std::int64_t Low, std::int64_t High>
    static value_range range_of(const bounded<Low, High>* /*type*/) {
        return {Low, High};
    }

    void name_copies(copy_plan& plan, context in, value_range held) {
        if (in.ids == unlimited) return;
        const id_range ids = claim_.marks[in.ids].ids;
        if (ids.first < held.first || wide_integer{ids.first} + ids.count - 1 > held.second)
            refuse_argument(
                {"the member ", claim_.marks[in.ids].name, " cannot hold ", ids.count, " ids from ", ids.first, " on"});
        used_[in.ids] = 1;
        plan.first = ids.first;
        for (u32 i = 0; i < ids.count; ++i) plan.copy_of.push_back(claim_.base_of(ids.count) + i);
        met_.push_back(ids.count);
    }

    static void name_owners(copy_plan& plan, const graph_site* site) {
        plan.first = 1;
        if (site != nullptr) plan.copy_of = site->copies;
    }

    /// Bits are renumbered for the components of which every copy may wait here.
    static void name_waiters(copy_plan& plan, const void* address, const graph_site* site) {
        if (site == nullptr) return;
        const wiring* const wires = site->wires;
        for (std::size_t i = 0; i < wires->objects.size(); ++i) {
            const wired_object& object = wires->objects[i];
            if (object.first_use->object.in(site->state) != address) continue;
            for (const u32 process : object.members) {
                const std::string_view name = before_index(wires->processes[process].name);
                bool all = true;
                for (u32 other = 0; other < wires->processes.size(); ++other)
                    all = all && (before_index(wires->processes[other].name) != name ||
                                  std::binary_search(object.members.begin(), object.members.end(), other));
                plan.copy_of.push_back(all ? site->copies[process] : none);
            }
        }
    }

    const symmetry_claim& claim_;
    std::vector<u8> used_;          // for each mark
    std::vector<std::size_t> met_;  // the counts of the families that the state has a trace of
};

}  // namespace detail
}  // namespace semper
