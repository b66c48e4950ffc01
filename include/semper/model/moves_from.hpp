// A model's initial states, and the transitions from one state, as the user's own values.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/model.hpp>
#include <semper/model/relay.hpp>

#include <vector>

namespace semper::detail {

/// In the model's order.
template <class Model>
class moves_from {
    using state_type = typename Model::state;
    using action_type = typename Model::action;

public:
    struct move {
        action_type action;
        state_type next;
        u32 choice;  ///< Its number in a replay code.
    };

    moves_from(const Model& system, const state_type& s) {
        const auto add = [&]<class Effect>(const action_type& action, [[maybe_unused]] const Effect& effect) {
            if constexpr (is_cut_off<Effect>) {
                cuts.push_back(action);
            } else {
                all_.push_back({action, s, static_cast<u32>(all_.size() + cuts.size())});
                effect(all_.back().next);
            }
        };
        detail::relay_successors(system, s, add);
    }

    [[nodiscard]] auto begin() const { return all_.begin(); }
    [[nodiscard]] auto end() const { return all_.end(); }

    std::vector<action_type> cuts;

private:
    std::vector<move> all_;
};

}  // namespace semper::detail
