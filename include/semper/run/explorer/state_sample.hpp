// A small piece of a state graph, in the user's own objects, grown from any state.
#pragma once

#include <semper/core/interner.hpp>
#include <semper/io/page/model_view.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace semper::detail::page {

/// Puts the successors of one state on the bench, with their actions.
inline void expand_one(space& model, const objects& states, std::size_t which, bench& on) {
    on.keeps_actions = true;
    space::adopt(states, which, 1, on);
    model.expand(on);
}

class state_sample {
public:
    struct arrow {
        u32 from, to, choice;
        std::string action;
    };
    enum class status : u8 { unexpanded, partly_expanded, expanded, deadlocked, broken };

    explicit state_sample(space& model)
        : model_(model), on_(model.make_bench()), states_(on_.found.type(), model.payer()), images_(model.payer()) {}

    std::vector<arrow> arrows;
    std::vector<status> statuses;  ///< One for each state.

    [[nodiscard]] u32 size() const { return static_cast<u32>(states_.size()); }
    value_ref operator[](u32 state) const { return {&model_.state_schema(), states_[state]}; }

    /// The number of a state, which may be known.
    u32 add(const void* state) {
        on_.found.clear();
        on_.found.push_back(state);
        on_.found_count = 1;
        model_.encode(on_);
        return number_of(0);
    }

    /// Adds a state's transitions if it has at most `most`. Otherwise it adds that many if `in_part`, or none.
    void expand(u32 from, std::size_t most, bool in_part) {
        try {
            expand_one(model_, states_, from, on_);
            model_.encode(on_);
        } catch (...) {
            current_cause(model_.payer());
            statuses[from] = status::broken;
            return;
        }
        const bool fits = on_.found_count <= most;
        if (!fits && !in_part) return;
        statuses[from] = on_.deadlocked != 0 ? status::deadlocked : fits ? status::expanded : status::partly_expanded;
        for (u32 choice = 0; choice < std::min(on_.found_count, most); ++choice)
            if (!on_.is_cut(choice))
                arrows.push_back(
                    {from, number_of(choice), choice, action_text({&model_.action_schema(), on_.actions[choice]})});
    }

private:
    u32 number_of(std::size_t position) {
        const u32 number = images_.intern(without_end_zeros(on_.images[position]));
        if (number == size()) {
            states_.push_back(on_.found[position]);
            statuses.push_back(status::unexpanded);
        }
        return number;
    }

    space& model_;
    bench on_;
    objects states_;
    interner<u64> images_;
};

}  // namespace semper::detail::page
