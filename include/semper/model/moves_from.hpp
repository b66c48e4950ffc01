// The transitions from one state, less those that a bound cuts off.
#pragma once

#include <semper/model/transition_list.hpp>

namespace semper::detail {

template <class Model>
struct moves_from {
    using move = typename transition_list<Model>::transition;

    struct iterator {
        const move *at, *last;

        iterator(const move* from, const move* end) : at(from), last(end) {
            while (at != last && at->is_cut) ++at;
        }
        const move& operator*() const { return *at; }
        void operator++() { *this = {at + 1, last}; }
        bool operator==(const iterator&) const = default;
    };

    moves_from(const Model& system, const typename Model::state& s) : with_cuts(system, s) {}

    [[nodiscard]] iterator begin() const { return {with_cuts.begin(), with_cuts.end()}; }
    [[nodiscard]] iterator end() const { return {with_cuts.end(), with_cuts.end()}; }

    transition_list<Model> with_cuts;
};

}  // namespace semper::detail
