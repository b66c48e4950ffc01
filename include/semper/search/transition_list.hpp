// The transitions from one state, in the user's own objects.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/model.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/model/relay.hpp>

#include <utility>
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

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] const transition& operator[](std::size_t i) const { return all_[i]; }

    void clear() { count_ = 0; }

    /// Takes what a `relay_step` hands on. If the effect throws, nothing is added.
    template <class Effect>
    SEMPER_INLINE void add(const typename Model::state& source, const typename Model::action& taken,
                           [[maybe_unused]] const Effect& effect) {
        if (is_editing_) refuse_nested_step();
        if (count_ == all_.size()) {
            all_.push_back({taken, source, false});
        } else {
            detail::overwrite(all_[count_].action, taken);
            detail::overwrite(all_[count_].target, source);
        }
        all_[count_].is_cut = is_cut_off<Effect>;
        if constexpr (!is_cut_off<Effect>) {
            const editing guard(is_editing_);
            effect(all_[count_].target);
        }
        ++count_;
    }

    void fill(const Model& system, const typename Model::state& source) {
        clear();
        detail::relay_successors(system, source, [&](const auto& taken, const auto& effect) SEMPER_INLINE_LAMBDA {
            add(source, taken, effect);
        });
    }

private:
    struct editing {
        explicit editing(bool& flag) : is_on(flag) { is_on = true; }
        editing(const editing&) = delete;
        editing& operator=(const editing&) = delete;
        ~editing() { is_on = false; }
        bool& is_on;
    };

    std::vector<transition> all_;
    std::size_t count_ = 0;
    bool is_editing_ = false;
};

}  // namespace semper::detail
