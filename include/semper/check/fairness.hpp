// The runs that a property need not speak of, because they starve some actions.
#pragma once

#include <semper/logic/atoms.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/tally.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

struct constraint {
    strength how;
    std::shared_ptr<const atom> actions;
};

}  // namespace detail

/// Each call adds one constraint on a set of actions, which is given as one action or as a predicate.
template <class Model>
class fairness {
public:
    /// If some action of the set is enabled for ever from some point, the set is taken infinitely often.
    template <class Actions>
    fairness& weak(Actions actions) {
        return add(detail::strength::weak, std::move(actions));
    }

    /// If some action of the set is enabled infinitely often, the set is taken infinitely often.
    template <class Actions>
    fairness& strong(Actions actions) {
        return add(detail::strength::strong, std::move(actions));
    }

    /// The set is taken infinitely often. So no run that ends is fair.
    template <class Actions>
    fairness& unconditional(Actions actions) {
        return add(detail::strength::unconditional, std::move(actions));
    }

    [[nodiscard]] const std::vector<detail::constraint>& constraints() const { return constraints_; }

private:
    template <class Actions>
    fairness& add(detail::strength how, Actions actions) {
        constraints_.push_back({how, detail::action_atom<Model>(detail::atom::kind::action, std::move(actions))});
        return *this;
    }

    std::vector<detail::constraint> constraints_;
};

}  // namespace semper
