// A parameterized system with a given number of processes, as an ordinary model.
#pragma once

#include <semper/core/base.hpp>
#include <semper/model/instance_plan.hpp>
#include <semper/model/parameterized_system.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

template <class Shared, class Processes>
struct instance_state {
    Shared shared;
    Processes processes;
};
template <class Processes>
struct instance_state<no_variables, Processes> {
    Processes processes;
};

template <class State>
SEMPER_INLINE auto& shared_of([[maybe_unused]] State& s) {
    if constexpr (requires { s.shared; }) return s.shared;
    else return nothing_held;
}

/// `Size` is 0 if it is known only at run time.
template <class System, std::size_t Size = 0>
class instance_model {
    using process = typename System::process;
    using shared_type = typename System::shared_type;
    using storage = std::conditional_t<Size == 0, std::vector<process>, std::array<process, Size>>;
    using code = rule_code<process, shared_type>;

public:
    using state = instance_state<shared_type, storage>;
    using action = peer_action;

    SEMPER_COLD instance_model(const System& system, std::size_t size, std::span<const std::size_t> parents = {})
        : code_(system.code()), shared_(system.initial_shared()), first_(system.initial_processes(true)),
          rest_(system.initial_processes(false)) {
        const state sample = filled(shared_[0], 1);
        const component_layout layout = detail::layout_within(&sample, sample.processes, true);
        value_ref shared{};
        if constexpr (requires { sample.shared; }) shared = detail::ref_to(sample.shared);
        plan_ = std::make_shared<const instance_plan>(system.table(), size, parents, layout, shared);
    }

    [[nodiscard]] std::shared_ptr<const description> describe() const { return plan_; }

    /// The choice of the last process varies fastest, and that of the shared variables slowest.
    [[nodiscard]] std::vector<state> initial() const {
        const std::size_t count = initial_count();
        limit_initial_states(count);
        std::vector<state> all;
        std::vector<u32> choices(plan_->size + 1);
        for (std::size_t number = 0; number < count; ++number) {
            all.push_back(initial_state(choices));
            for (std::size_t i = plan_->size; ++choices[i] == choice_count(i) && i > 0; --i) choices[i] = 0;
        }
        return all;
    }

    void successors(const state& s, auto&& step) const {
        const instance_plan& plan = *plan_;
        const process* const all = s.processes.data();
        const shared_type& shared = detail::shared_of(s);
        for (u32 i = 0; i < s.processes.size(); ++i)
            for (const u32 number : plan.rules_from(all[i].at)) {
                const peer_rule& rule = plan.table.rules[number];
                const code& run = code_[number];
                if (!is_enabled(rule, run, all, i, shared)) continue;
                const std::span<const u32> partners =
                    rule.meets ? plan.peers_of(i, rule.partner) : std::span<const u32>(&none, 1);
                for (const u32& j : partners)
                    if (j == none || run.partner(all, {&j, 1}, all[i], shared) != 0)
                        step(action{i, number, j}, [&](state& next) { apply(rule, run, next, i, j); });
            }
    }

    [[nodiscard]] bool is_final(const state& s) const {
        const std::vector<std::int64_t>& ends = plan_->table.final_locations;
        return std::all_of(s.processes.begin(), s.processes.end(), [&](const process& p) {
            return std::find(ends.begin(), ends.end(), detail::location_number(p.at)) != ends.end();
        });
    }

    // For the rest of the library.

    /// How many initial values the shared variables have, for 0, and otherwise the process `position - 1`.
    [[nodiscard]] std::size_t choice_count(std::size_t position) const {
        return position == 0 ? shared_.size() : position == 1 ? first_.size() : rest_.size();
    }

    /// Past `max_initial_states`, any greater number.
    [[nodiscard]] std::size_t initial_count() const {
        std::size_t count = 1;
        for (std::size_t i = 0; i <= plan_->size && count <= max_initial_states; ++i) count *= choice_count(i);
        return count;
    }

    [[nodiscard]] state initial_state(std::span<const u32> choices) const {
        state made = filled(shared_[choices[0]], plan_->size);
        for (std::size_t i = 0; i < plan_->size; ++i) made.processes[i] = (i == 0 ? first_ : rest_)[choices[i + 1]];
        return made;
    }

private:
    [[nodiscard]] state filled([[maybe_unused]] const shared_type& shared, [[maybe_unused]] std::size_t size) const {
        const auto processes = [&]<std::size_t... I>(std::index_sequence<I...>) {
            if constexpr (Size == 0) return storage(size, rest_[0]);
            else return storage{rest_[0 * I]...};
        };
        if constexpr (std::is_same_v<shared_type, no_variables>) return {processes(std::make_index_sequence<Size>{})};
        else return {shared, processes(std::make_index_sequence<Size>{})};
    }

    SEMPER_INLINE bool is_enabled(const peer_rule& rule, const code& run, const process* all, u32 i,
                                  const shared_type& shared) const {
        if (!run.first_guards.pass(all[i], shared)) return false;
        for (std::size_t c = 0; c < rule.clauses.size(); ++c) {
            const std::span<const u32> asked = plan_->peers_of(i, rule.clauses[c].whom);
            const std::size_t passed = run.clauses[c].test(all, asked, all[i], shared);
            if (passed < (rule.clauses[c].how == peer_clause::quantifier::all ? asked.size() : 1)) return false;
            if (!run.clauses[c].next_guards.pass(all[i], shared)) return false;
        }
        return true;
    }

    SEMPER_INLINE void apply(const peer_rule& rule, const code& run, state& next, u32 i, u32 partner) const {
        process* const all = next.processes.data();
        all[i].at = static_cast<decltype(process::at)>(rule.to);
        if (!rule.has_effects) return;
        shared_type& shared = detail::shared_of(next);
        for (const auto& effect : run.effects) effect(all[i], shared, partner == none ? nullptr : all + partner);
        if (rule.broadcasts) run.broadcast(all, plan_->peers_of(i, rule.audience), partner, all[i], shared);
    }

    std::vector<code> code_;
    std::vector<shared_type> shared_;
    std::vector<process> first_, rest_;
    std::shared_ptr<const instance_plan> plan_;
};

/// An instance for the user, whose initial states can be listed.
template <std::size_t Size, class System>
auto make_instance(const System& system, std::size_t size, std::span<const std::size_t> parents = {}) {
    instance_model<System, Size> made(system, size, parents);
    if (made.initial_count() > max_initial_states)
        refuse_model({"an instance of ", size, " processes has more than ", with_commas(max_initial_states),
                      " initial states; narrow a domain, or choose the values in a first rule"});
    return made;
}

}  // namespace detail

/// The model with `size` processes. A tree is binary, and filled level by level.
template <class... Types>
[[nodiscard]] auto instance(const parameterized<Types...>& system, std::integral auto size) {
    return detail::make_instance<0>(system, static_cast<std::size_t>(size));
}

/// The same for a size that is known at compile time, which is a little faster to search.
template <std::size_t Size, class... Types>
[[nodiscard]] auto instance(const parameterized<Types...>& system) {
    static_assert(Size > 0, "semper: an instance needs at least one process");
    return detail::make_instance<Size>(system, Size);
}

/// A tree of any shape. Process 0 is the root, and `parents[i]` is the parent of process `i + 1`.
template <class... Types>
[[nodiscard]] auto tree_instance(const parameterized<Types...>& system, const std::vector<std::size_t>& parents) {
    if (system.table().shape != topology::tree)
        detail::refuse_argument({system.name(), " is no tree, so its processes have no parents"});
    return detail::make_instance<0>(system, parents.size() + 1, parents);
}

}  // namespace semper
