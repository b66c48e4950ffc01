// The transitions from one state, in the model's order and in the user's own objects.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/model.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/model/relay.hpp>

#include <cstddef>
#include <vector>

namespace semper::detail {

/// Its objects are used again by the next `clear`, so that they keep their memory.
template <class Model>
class transition_list {
public:
    struct transition {
        typename Model::action action;
        typename Model::state target;  ///< The source, if it is cut off.
        bool is_cut;
    };

    transition_list() = default;
    transition_list(const Model& system, const typename Model::state& source) { fill(system, source); }

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] const transition& operator[](std::size_t i) const { return all_[i]; }
    [[nodiscard]] const transition* begin() const { return all_.data(); }
    [[nodiscard]] const transition* end() const { return all_.data() + count_; }

    void clear() { count_ = 0; }

    /// Takes what a `relay_step` hands on. If the effect throws, nothing is added.
    template <class Effect>
    SEMPER_INLINE void add(const typename Model::state& source, const typename Model::action& taken,
                           [[maybe_unused]] const Effect& effect) {
        const sole_step guard(is_stepping_);
        if (count_ == all_.size()) {
            all_.push_back({taken, source, false});
        } else {
            detail::overwrite(all_[count_].action, taken);
            detail::overwrite(all_[count_].target, source);
        }
        all_[count_].is_cut = is_cut_off<Effect>;
        if constexpr (!is_cut_off<Effect>) effect(all_[count_].target);
        ++count_;
    }

    void fill(const Model& system, const typename Model::state& source) {
        clear();
        detail::relay_successors(system, source, [&](const auto& taken, const auto& effect) SEMPER_INLINE_LAMBDA {
            add(source, taken, effect);
        });
    }

private:
    std::vector<transition> all_;
    std::size_t count_ = 0;
    bool is_stepping_ = false;
};

}  // namespace semper::detail
