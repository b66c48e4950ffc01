// The base of a model that has the states and actions of another. It passes on all of that model's refinements.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/model.hpp>

#include <utility>

namespace semper::detail {

/// `Held` is `Model`, or a reference to it. A derived class hides what it changes.
template <class Model, class Held = Model>
class wrapper {
public:
    using state = typename Model::state;
    using action = typename Model::action;
    static constexpr bool cuts_transitions = has_cuts<Model>;
    static constexpr bool for_one_thread = !is_thread_safe<Model>;

    explicit wrapper(Held system) : inner_(std::forward<Held>(system)) {}

    [[nodiscard]] SEMPER_INLINE const Model& inner() const { return inner_; }

    [[nodiscard]] decltype(auto) initial() const { return inner_.initial(); }
    SEMPER_INLINE void successors(const state& s, auto&& step) const { inner_.successors(s, step); }

    [[nodiscard]] bool is_final(const state& s) const
        requires has_final_states<Model>
    {
        return inner_.is_final(s);
    }
    [[nodiscard]] bool is_optional(const action& a) const
        requires has_optional_actions<Model>
    {
        return inner_.is_optional(a);
    }
    [[nodiscard]] auto describe() const
        requires has_description<Model>
    {
        return inner_.describe();
    }
    [[nodiscard]] const auto& real_objects() const
        requires requires(const Model& m) { m.real_objects(); }
    {
        return inner_.real_objects();
    }

private:
    Held inner_;
};

}  // namespace semper::detail
