// Tells which transitions from a state only repeat others, up to symmetry (Emerson and Sistla, Symmetry and Model
// Checking, 1996, call this state symmetry).
//
// A copy's *twin* is the one before it in a row of copies that can be swapped without changing the state. If a copy
// takes part in a transition and its twin does not, the swap gives another transition into the same orbit, whose actors
// stand earlier in their rows. So one transition of each kind is left, and n alike copies cost what one does.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/search/copy_plan.hpp>

#include <utility>
#include <vector>

namespace semper::detail {

/// For one thread.
class twin_copies {
public:
    /// `copy_of` has the copy that each of the model's components lies in, or `none`.
    SEMPER_COLD twin_copies(const description* model, const std::vector<u32>& copy_of, u32 copies)
        : model_(model), copy_of_(copy_of), first_component_(copies, none), next_component_(copy_of.size(), none) {
        for (u32 i = 0; i < copy_of.size(); ++i)
            if (copy_of[i] != none) next_component_[i] = std::exchange(first_component_[copy_of[i]], i);
    }

    /// For another state: a list to fill with each copy's twin, or `none`. While it is empty nothing repeats.
    std::vector<u32>& restart() {
        component_ = 0;
        twins_.clear();
        return twins_;
    }

    /// For the transitions of exactly these copies.
    [[nodiscard]] bool repeats(actors who) const {
        const auto has_idle_twin = [&](u32 copy, u32 other) {
            return copy != none && twins_[copy] != none && twins_[copy] != other;
        };
        return !twins_.empty() && (has_idle_twin(who.first, who.second) || has_idle_twin(who.second, who.first));
    }

    /// It goes by one actor. Transitions come component by component, so that is seldom far from the last one's.
    SEMPER_SHARED bool repeats(const void* action) {
        for (std::size_t left = twins_.empty() ? 0 : copy_of_.size(); left > 0; --left) {
            if (const u32 copy = copy_of_[component_]; copy != none && model_->involves(action, component_))
                return twins_[copy] != none && !takes_part(twins_[copy], action);
            if (++component_ == copy_of_.size()) component_ = 0;
        }
        return false;
    }

private:
    [[nodiscard]] bool takes_part(u32 copy, const void* action) const {
        u32 component = first_component_[copy];
        while (component != none && !model_->involves(action, component)) component = next_component_[component];
        return component != none;
    }

    const description* model_;
    const std::vector<u32>& copy_of_;
    std::vector<u32> first_component_, next_component_;  // a list for each copy
    std::vector<u32> twins_;
    std::size_t component_ = 0;
};

}  // namespace semper::detail
