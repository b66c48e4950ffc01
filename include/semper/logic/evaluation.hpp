// The value of a formula that has only Boolean operators, at one point of a run.
#pragma once

#include <semper/core/base.hpp>
#include <semper/logic/syntax.hpp>

#include <memory>

namespace semper::detail {

/// `leaf(g)` gives the value of an atom or of `deadlock`. As in C++, no more operands are tested than decide.
template <class Leaf>
SEMPER_SHARED bool evaluate(const node& f, const Leaf& leaf) {
    if (f.operands.empty()) return f.what == op::top || (f.what != op::bottom && leaf(f));
    bool value = detail::evaluate(*f.operands[0], leaf);
    if (f.what == op::negation) return !value;
    if (f.what == op::implication) return !value || detail::evaluate(*f.operands[1], leaf);
    if (f.what == op::equivalence) return value == detail::evaluate(*f.operands[1], leaf);
    for (std::size_t i = 1; i < f.operands.size() && value == (f.what == op::conjunction); ++i)
        value = detail::evaluate(*f.operands[i], leaf);
    return value;
}

/// For a formula whose only leaves are atoms on states.
template <class State>
bool holds_in(const node& f, const State& s) {
    return detail::evaluate(f, [&](const node& leaf) { return leaf.atom->test(std::addressof(s), 0, 1) != 0; });
}

}  // namespace semper::detail
