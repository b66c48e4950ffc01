// A model with an automaton that reads its runs, as a model again.
//
// Several acceptance sets become one by a counter that waits for each in turn: see Baier and Katoen, "Principles of
// Model Checking" (2008), section 4.3.4.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/model.hpp>
#include <semper/logic/automata.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/model/relay.hpp>

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

/// A state of a model, the actions that it offers, and the one taken, or null.
struct letter_view {
    const void* state;
    std::vector<const void*> offered;
    bool is_deadlock;
    const void* taken = nullptr;

    [[nodiscard]] SEMPER_SHARED bool satisfies(const node& f) const {
        if (f.what == op::atom) return passes(*f.atom);
        if (f.operands.empty()) return f.what == op::deadlock ? is_deadlock : f.what == op::top;
        const bool first = satisfies(*f.operands[0]);
        if (f.what == op::negation) return !first;
        if (f.what == op::implication) return !first || satisfies(*f.operands[1]);
        if (f.what == op::equivalence) return first == satisfies(*f.operands[1]);
        bool value = first;
        for (std::size_t i = 1; i < f.operands.size() && value == (f.what == op::conjunction); ++i)
            value = satisfies(*f.operands[i]);
        return value;
    }

    [[nodiscard]] bool passes(const atom& test) const {
        if (test.about == atom::kind::state) return test.test(state, 0, 1) != 0;
        if (test.about == atom::kind::action) return taken != nullptr && test.test(taken, 0, 1) != 0;
        bool found = false;
        for (const void* action : offered) found = found || test.test(action, 0, 1) != 0;
        return found;
    }
};

/// The automaton's side of a product.
class table_runner {
public:
    struct place {
        int state, awaited;
        bool accepting;
    };

    SEMPER_COLD table_runner(automaton_table table, const model_schemas& model)
        : table_(std::move(table)), leaving_(table_.size()) {
        table_.bind(model);
        for (u32 e = 0; e < table_.edges.size(); ++e) leaving_[table_.edges[e].source].push_back(e);
    }

    [[nodiscard]] SEMPER_COLD std::vector<place> initial() const {
        std::vector<place> all;
        all.reserve(table_.initial.size());
        for (const u32 q : table_.initial)
            all.push_back({static_cast<int>(q), 0, table_.is_finite && table_.marks[q] != 0});
        return or_stuck(std::move(all));
    }

    [[nodiscard]] SEMPER_SHARED std::vector<place> after(int state, int awaited, const letter_view& letter) const {
        std::vector<truth> inputs, values(table_.labels.size(), truth::yes);
        inputs.reserve(table_.inputs.size());
        for (const automaton_table::input& each : table_.inputs)
            inputs.push_back(letter.satisfies(*each.test) ? truth::yes : truth::no);
        for (u32 gate = 1; gate < values.size(); ++gate) table_.labels.evaluate(gate, inputs.data(), values.data());
        std::vector<place> all;
        for (const u32 e : leaving_[static_cast<u32>(state)]) {
            const automaton_table::edge& edge = table_.edges[e];
            if (circuit::value(edge.label, values.data()) != truth::yes) continue;
            const u64 owed = table_.pending(edge) & ~low_bits(static_cast<u32>(awaited));
            if (table_.is_finite) all.push_back({static_cast<int>(edge.target), 0, table_.marks[edge.target] != 0});
            else all.push_back({static_cast<int>(edge.target), owed == 0 ? 0 : __builtin_ctzll(owed), owed == 0});
        }
        return or_stuck(std::move(all));
    }

private:
    static std::vector<place> or_stuck(std::vector<place> all) {
        if (all.empty()) all.push_back({-1, 0, false});
        return all;
    }

    automaton_table table_;
    std::vector<std::vector<u32>> leaving_;
};

}  // namespace detail

/// An NFA accepts some prefix of `Model` just if the product violates `G !accepting`, and a Büchi automaton accepts
/// some run just if it violates `F G !accepting`.
template <class Model>
class automaton_product {
public:
    struct state {
        typename Model::state system;
        int automaton;   ///< Its state before it reads `system`, or -1 once it has had no move. That ends the run.
        int awaited;     ///< The acceptance set that is due next.
        bool accepting;  ///< An NFA is in an accepting state, or a Büchi automaton has just met the last set.
    };
    /// Empty where the model's run has ended, and the automaton reads its last state again.
    using action = std::optional<typename Model::action>;
    static constexpr bool cuts_transitions = detail::has_cuts<Model>;

    automaton_product(Model system, const detail::automaton_table& table)
        : system_(std::move(system)), schemas_(detail::schemas_of(system_)), runner_(table, schemas_) {}

    std::vector<state> initial() const {
        std::vector<state> all;
        for (const auto& first : detail::initial_list(system_))
            for (const detail::table_runner::place& at : runner_.initial())
                all.push_back({first.value, at.state, at.awaited, at.accepting});
        return all;
    }

    bool is_final(const state& s) const { return s.automaton < 0; }
    bool is_optional(const action& taken) const { return taken && detail::is_optional_in(system_, *taken); }

    void successors(const state& s, auto&& step) const {
        if (is_final(s)) return;
        const std::vector<transition> offered = transitions(s.system);
        detail::letter_view letter{std::addressof(s.system), {}, true};
        bool may_end = true;
        for (const transition& each : offered) {
            letter.offered.push_back(std::addressof(*each.taken));
            may_end = may_end && is_optional(each.taken);
        }
        letter.is_deadlock = may_end;
        if constexpr (detail::has_final_states<Model>) letter.is_deadlock = may_end && !system_.is_final(s.system);
        const auto follow = [&](const action& taken, const typename Model::state& next) {
            letter.taken = taken ? std::addressof(*taken) : nullptr;
            for (const detail::table_runner::place& at : runner_.after(s.automaton, s.awaited, letter))
                step(taken, state{next, at.state, at.awaited, at.accepting});
        };
        for (const transition& each : offered)
            if (each.next) follow(each.taken, *each.next);
            else detail::cut(step, each.taken);
        if (may_end) follow(action(), s.system);
    }

private:
    struct transition {
        action taken;
        std::optional<typename Model::state> next;  // empty if it is cut off
    };

    std::vector<transition> transitions(const typename Model::state& s) const {
        std::vector<transition> all;
        detail::relay_successors(system_, s, [&](const typename Model::action& taken, auto&& effect) {
            all.push_back({action(std::in_place, taken), {}});
            if constexpr (!detail::is_cut_off<decltype(effect)>) effect(all.back().next.emplace(s));
        });
        return all;
    }

    Model system_;
    detail::model_schemas schemas_;  // the automaton's atoms may refer to them
    detail::table_runner runner_;
};

/// `system` with an `nfa` or a `buchi` that reads its runs.
template <model Model, template <class> class Automaton, class Labels>
    requires std::is_base_of_v<detail::automaton_builder, Automaton<Labels>>
[[nodiscard]] automaton_product<Model> product(Model system, const Automaton<Labels>& automaton) {
    static_assert(detail::suits<Labels, Model>,
                  "semper: this automaton is about other states or actions, so build one for this model");
    return {std::move(system), automaton.table()};
}

}  // namespace semper
