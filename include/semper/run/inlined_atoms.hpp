// Evaluates all the atoms of a typed formula in one function, into which the compiler can inline the predicates.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/logic/expressions.hpp>

#include <concepts>
#include <functional>
#include <type_traits>

namespace semper::detail {

/// `read` sets a bit of `key` for each atom that holds, from bit `At` on, and gives the formula's value if it is
/// `is_now`. It evaluates just the atoms that `leaf_values` would after `join_conditions`, and none unless `wanted`.
/// This is the case of a formula whose type hides its atoms.
template <class Event, class P>
struct inlined {
    static constexpr u32 atoms = 1U << 16;
    static constexpr bool is_now = false;
    static constexpr op top = op::deferred;
};

template <class Event>
struct inlined_atom {
    static constexpr u32 atoms = 1;
    static constexpr bool is_now = true;
    static constexpr op top = op::atom;

    template <u32 At, class P>
    SEMPER_INLINE static bool read(const P& f, const Event& event, bool wanted, u32& key) {
        const bool holds = wanted && passes(f, event);
        key |= u32{holds} << At;
        return holds;
    }

private:
    template <class P>
    SEMPER_INLINE static bool passes(const P& f, const Event& event) {
        if constexpr (requires { f.predicate; }) return std::invoke(f.predicate, event);
        else if constexpr (std::same_as<decltype(f.action), Event>) return detail::same(event, f.action);
        else return std::invoke(f.action, event);
    }
};

template <class Event, class P>
    requires std::predicate<const P&, const Event&>
struct inlined<Event, state_test<P>> : inlined_atom<Event> {};

template <class Event, class P>
struct inlined<Event, named_test<P>> : inlined<Event, state_test<P>> {};

template <class Event, class X>
    requires std::same_as<X, Event> || std::predicate<const X&, const Event&>
struct inlined<Event, action_test<atom::kind::action, X>> : inlined_atom<Event> {};

template <class Event, op What, bool IsCtl, class P>
struct inlined<Event, unary_expression<What, IsCtl, P>> {
    using inner = inlined<Event, P>;
    static constexpr u32 atoms = inner::atoms;
    static constexpr bool is_now = What == op::negation && inner::is_now;
    static constexpr op top = What;

    template <u32 At>
    SEMPER_INLINE static bool read(const unary_expression<What, IsCtl, P>& f, const Event& event, bool wanted,
                                   u32& key) {
        return !inner::template read<At>(f.operand, event, wanted || !is_now, key);
    }
};

template <class Event, op What, class P, class Q>
struct inlined<Event, binary_expression<What, P, Q>> {
    static constexpr u32 atoms = inlined<Event, P>::atoms + inlined<Event, Q>::atoms;
    static constexpr bool is_now = What <= op::equivalence && inlined<Event, P>::is_now && inlined<Event, Q>::is_now;
    static constexpr op top = What;

    template <u32 At>
    SEMPER_INLINE static bool read(const binary_expression<What, P, Q>& f, const Event& event, bool wanted, u32& key) {
        const bool left = operand<At>(f.left, event, wanted, key);
        if constexpr (is_chained || (is_now && What == op::implication))
            wanted = wanted && left == (What != op::disjunction);
        const bool right = operand<At + inlined<Event, P>::atoms>(f.right, event, wanted, key);
        if constexpr (What == op::conjunction) return left && right;
        else if constexpr (What == op::disjunction) return left || right;
        else return What == op::implication ? !left || right : left == right;
    }

private:
    static constexpr bool is_chained = What == op::conjunction || What == op::disjunction;

    /// In a chain, an operand about other positions neither guards nor is guarded.
    template <u32 At, class R>
    SEMPER_INLINE static bool operand(const R& f, const Event& event, bool wanted, u32& key) {
        using inner = inlined<Event, R>;
        constexpr bool joins = is_now || (is_chained && (inner::is_now || inner::top == What));
        const bool value = inner::template read<At>(f, event, wanted || !joins, key);
        return joins ? value : What == op::conjunction;
    }
};

}  // namespace semper::detail
