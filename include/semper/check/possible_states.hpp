// The states that a model may be in after some visible actions: the subset construction, along one word.
#pragma once

#include <semper/core/budget.hpp>
#include <semper/core/description.hpp>
#include <semper/model/moves_from.hpp>
#include <semper/model/value_table.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace semper::detail {

/// Tells which of a model's actions are silent.
class silence {
public:
    template <class Model>
    explicit silence(const Model& system) : facts_(detail::schemas_of(system).more) {}

    template <class Action>
    bool operator()(const Action& action) const {
        return facts_ && facts_->is_silent(std::addressof(action));
    }

private:
    std::shared_ptr<const description> facts_;
};

/// The set is closed under silent steps.
template <class Model>
class possible_states {
    using state = typename Model::state;

public:
    possible_states(const Model& system, budget& payer) : is_silent(system), system_(system), payer_(payer) {}

    /// Starts again, in the initial states that pass a test.
    template <class Test>
    bool start(const Test& counts) {
        value_table<state> first;
        for (const auto& [each] : detail::initial_list(system_))
            if (counts(each)) first.add(each);
        return enter(first);
    }

    /// Takes the visible moves that pass a test. If there are none, the set stays as it is.
    template <class Test>
    bool advance(const Test& counts) {
        value_table<state> next;
        for (const moves_from<Model>& from : moves)
            for (const auto& each : from)
                if (!is_silent(each.action) && counts(each)) next.add(each.target);
        return enter(next);
    }

    const silence is_silent;
    std::vector<moves_from<Model>> moves;  ///< Of each state in the set.

private:
    bool enter(value_table<state>& states) {
        if (states.size() == 0) return false;
        moves.clear();
        for (u32 i = 0; i < states.size(); ++i) {
            payer_.spend();
            if (i == payer_.limits().max_states) throw limit_reached{limit::states};
            for (const auto& each : moves.emplace_back(system_, states[i]))
                if (is_silent(each.action)) states.add(each.target);
        }
        return true;
    }

    const Model& system_;
    budget& payer_;
};

}  // namespace semper::detail
