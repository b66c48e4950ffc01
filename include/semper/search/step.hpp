// The `step` that a model's `successors` is handed.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/effect.hpp>
#include <semper/core/model.hpp>
#include <semper/search/space.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace semper::detail {

/// Where the next successor goes. It leaves the count on the bench, also when the model throws.
template <class Model>
struct cursor {
    using state_type = typename Model::state;
    using action_type = typename Model::action;

    /// One of the bench's `found`.
    struct alignas(object_type_of<state_type>.is_its_image ? object_type_of<state_type>.alignment : alignof(state_type))
        slot {
        state_type state;
    };

    SEMPER_INLINE cursor(const Model& of, bench& target) : system(of), on(target) {
        if constexpr (has_cuts<Model>) on.cuts.clear();
        on.found_count = 0;
        if (on.interruption) on.interruption = nullptr;
        point();
    }
    cursor(const cursor&) = delete;
    cursor& operator=(const cursor&) = delete;
    SEMPER_INLINE ~cursor() {
        on.found_count = count();
        on.failed_in_effect = action != nullptr && action == begun;
    }

    [[nodiscard]] SEMPER_INLINE std::size_t count() const {
        return static_cast<std::size_t>(next - on.found.as<slot>());
    }

    SEMPER_INLINE void point() {
        next = on.found.as<slot>() + on.found_count;
        end = on.found.as<slot>() + on.room();  // null only if `next` is
        action = on.keeps_actions ? on.actions.as<action_type>() + on.found_count : nullptr;
    }

    /// Starts a successor as a copy of `value`.
    SEMPER_INLINE void begin(const action_type& taken, const state_type& value) {
        if (reinterpret_cast<std::uintptr_t>(next) >= reinterpret_cast<std::uintptr_t>(end)) [[unlikely]]
            grow(taken);
        try {
            if (action != nullptr) detail::overwrite(*(begun = action), taken);
            detail::overwrite(next->state, value);
        } catch (...) {
            on.interrupt();
        }
    }

    /// Until this is called the successor does not count, so a model may catch what an effect throws.
    SEMPER_INLINE void finish([[maybe_unused]] const action_type& taken) {
        if constexpr (has_optional_actions<Model>) must_move = must_move || !system.is_optional(taken);
        if (action != nullptr) ++action;
        ++next;
    }

    /// While an effect runs there seems to be no room, which traps a `step` inside it at no cost to the others.
    struct editing {
        SEMPER_INLINE explicit editing(cursor& of) : at(of), end(of.end) { at.end = nullptr; }
        editing(const editing&) = delete;
        editing& operator=(const editing&) = delete;
        SEMPER_INLINE ~editing() { at.end = end; }

        cursor& at;
        slot* end;
    };

    SEMPER_COLD void grow(const action_type taken) {  // by value, which keeps it in a register
        const bool is_nested = end == nullptr && next != nullptr;
        on.found_count = count();
        try {
            if (is_nested) refuse_nested_step();
            on.make_room(source, std::addressof(taken));
        } catch (...) {
            if (!is_nested) point();
            on.interrupt();
        }
        point();
    }

    const Model& system;
    bench& on;
    bool must_move = false;  ///< For a model with optional actions: the source has another.
    const state_type* source = nullptr;
    slot *next, *end;
    action_type *action, *begun = nullptr;
};

template <class Model>
class step {
    using state_type = typename Model::state;
    using action_type = typename Model::action;

public:
    explicit step(cursor<Model>& at) : at_(at) {}

    void cut(const action_type& action) const {
        (*this)(action, *at_.source);
        try {
            at_.on.cuts.push_back(static_cast<u32>(at_.count() - 1));
        } catch (...) {
            at_.on.interrupt();
        }
    }

    SEMPER_INLINE void operator()(const action_type& action, const state_type& next) const {
        at_.begin(action, next);
        at_.finish(action);
    }

    template <no_state<state_type> Effect>
    SEMPER_INLINE void operator()(const action_type& action, Effect&& effect) const {
        if constexpr (is_effect<Effect, state_type>) {
            at_.begin(action, *at_.source);
            {
                const typename cursor<Model>::editing guard(at_);
                static_cast<void>(effect(at_.next->state));
            }
            at_.finish(action);
        }
    }

    template <class First, class... Rest>
        requires(sizeof...(Rest) != 1 || !std::convertible_to<First, const action_type&>)
    void operator()(First&& /*first*/, Rest&&... /*rest*/) const {
        static_assert(never<First>, "semper: call step with a Model::action, and then the next state or an effect");
    }

private:
    cursor<Model>& at_;
};

}  // namespace semper::detail
