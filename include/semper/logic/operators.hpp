// The typed operators. Each takes formulas or bare predicates on states, and keeps copies of them. Its last parameter
// notes the caller's line, by which reports name a predicate that has no name.
#pragma once

#include <semper/logic/expressions.hpp>
#include <semper/logic/formula.hpp>

#include <initializer_list>
#include <source_location>
#include <string>
#include <utility>

namespace semper {
namespace detail {
using call_site = std::source_location;
}  // namespace detail

// Atoms

template <class P>
    requires detail::operand<P> && (!detail::expression<P>)
[[nodiscard]] detail::state_test<P> prop(P predicate, detail::call_site where = detail::call_site::current()) {
    return {{}, std::move(predicate), where};
}

template <class P>
    requires detail::operand<P> && (!detail::expression<P>)
[[nodiscard]] detail::named_test<P> prop(std::string_view name, P predicate,
                                         detail::call_site where = detail::call_site::current()) {
    return {{{}, std::move(predicate), where}, std::string(name)};
}

/// True where the run is about to take the action `x`, or one that passes the predicate `x`.
template <class X>
[[nodiscard]] detail::action_test<detail::atom::kind::action, X>
does(X x, detail::call_site where = detail::call_site::current()) {
    return {{}, std::move(x), where};
}

/// True in a state that offers the action `x`, or one that passes the predicate `x`.
template <class X>
[[nodiscard]] detail::action_test<detail::atom::kind::enabled, X>
enabled(X x, detail::call_site where = detail::call_site::current()) {
    return {{}, std::move(x), where};
}

/// True in a terminal state that the model does not declare final.
inline constexpr detail::deadlock_test deadlock{};

// Boolean operators

template <detail::expression P>
[[nodiscard]] auto operator!(P p) {
    return detail::unary<detail::op::negation>(std::move(p));
}

template <class P, class Q>
    requires(detail::expression<P> || detail::expression<Q>) && detail::operand<P> && detail::operand<Q>
[[nodiscard]] auto operator&&(P p, Q q) {
    return detail::binary<detail::op::conjunction>(std::move(p), std::move(q));
}

template <class P, class Q>
    requires(detail::expression<P> || detail::expression<Q>) && detail::operand<P> && detail::operand<Q>
[[nodiscard]] auto operator||(P p, Q q) {
    return detail::binary<detail::op::disjunction>(std::move(p), std::move(q));
}

template <detail::operand P, detail::operand Q>
[[nodiscard]] auto implies(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::implication>(std::move(p), std::move(q), where);
}

template <detail::operand P, detail::operand Q>
[[nodiscard]] auto iff(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::equivalence>(std::move(p), std::move(q), where);
}

/// The conjunction of `make(element)` over a range or a braced list, which is true if there is no element.
template <class Range, class F>
[[nodiscard]] auto for_all(Range&& range, F make, detail::call_site where = detail::call_site::current()) {
    return detail::chain<detail::op::conjunction>(range, make, where);
}

template <class T, class F>
[[nodiscard]] auto for_all(std::initializer_list<T> list, F make,
                           detail::call_site where = detail::call_site::current()) {
    return detail::chain<detail::op::conjunction>(list, make, where);
}

/// The disjunction of `make(element)` over a range or a braced list, which is false if there is no element.
template <class Range, class F>
[[nodiscard]] auto exists(Range&& range, F make, detail::call_site where = detail::call_site::current()) {
    return detail::chain<detail::op::disjunction>(range, make, where);
}

template <class T, class F>
[[nodiscard]] auto exists(std::initializer_list<T> list, F make,
                          detail::call_site where = detail::call_site::current()) {
    return detail::chain<detail::op::disjunction>(list, make, where);
}

// Path operators

/// Says that a property is meant for the initial states alone.
template <detail::operand P>
[[nodiscard]] auto initially(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::initially>(std::move(p), where);
}

template <detail::operand P>
[[nodiscard]] auto always(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::always>(std::move(p), where);
}

template <detail::operand P>
[[nodiscard]] auto eventually(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::eventually>(std::move(p), where);
}

template <detail::operand P>
[[nodiscard]] auto next(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::next>(std::move(p), where);
}

/// `q` comes, and `p` holds before it.
template <detail::operand P, detail::operand Q>
[[nodiscard]] auto until(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::until>(std::move(p), std::move(q), where);
}

/// `p` holds before `q`, or for ever.
template <detail::operand P, detail::operand Q>
[[nodiscard]] auto weak_until(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::weak_until>(std::move(p), std::move(q), where);
}

/// `q` holds up to and including the first `p`, or for ever.
template <detail::operand P, detail::operand Q>
[[nodiscard]] auto release(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::release>(std::move(p), std::move(q), where);
}

template <detail::operand P, detail::operand Q>
[[nodiscard]] auto leads_to(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return semper::always(semper::implies(std::move(p), semper::eventually(std::move(q), where), where));
}

// Past-time operators, which only monitors take

/// `p` held at the position before; false at the first.
template <detail::operand P>
[[nodiscard]] auto previously(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::previously>(std::move(p), where);
}

/// `p` holds now, or has held.
template <detail::operand P>
[[nodiscard]] auto once(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::once>(std::move(p), where);
}

/// `p` holds now, and always has.
template <detail::operand P>
[[nodiscard]] auto historically(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::historically>(std::move(p), where);
}

/// `q` holds now or has held, and `p` at every position after that, up to and including this one.
template <detail::operand P, detail::operand Q>
[[nodiscard]] auto since(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::binary<detail::op::since>(std::move(p), std::move(q), where);
}

// Branching operators

template <detail::operand P>
[[nodiscard]] auto A(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::all_paths>(std::move(p), where);
}

template <detail::operand P>
[[nodiscard]] auto E(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::some_path>(std::move(p), where);
}

/// Over the real successors, so it is true in a terminal state.
template <detail::operand P>
[[nodiscard]] auto AX(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::all_next>(std::move(p), where);
}

/// Over the real successors, so it is false in a terminal state.
template <detail::operand P>
[[nodiscard]] auto EX(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::some_next>(std::move(p), where);
}

template <detail::operand P>
[[nodiscard]] auto AG(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::all_paths, true>(semper::always(std::move(p), where));
}

template <detail::operand P>
[[nodiscard]] auto AF(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::all_paths, true>(semper::eventually(std::move(p), where));
}

template <detail::operand P, detail::operand Q>
[[nodiscard]] auto AU(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::all_paths, true>(semper::until(std::move(p), std::move(q), where));
}

template <detail::operand P>
[[nodiscard]] auto EG(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::some_path, true>(semper::always(std::move(p), where));
}

template <detail::operand P>
[[nodiscard]] auto EF(P p, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::some_path, true>(semper::eventually(std::move(p), where));
}

template <detail::operand P, detail::operand Q>
[[nodiscard]] auto EU(P p, Q q, detail::call_site where = detail::call_site::current()) {
    return detail::unary<detail::op::some_path, true>(semper::until(std::move(p), std::move(q), where));
}

}  // namespace semper
