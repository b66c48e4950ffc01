// The user's functions in a parameterized system. Each is called as const, on values alone: none is handed an index or
// the number of processes, and none that runs once for each peer can write to anything but that peer. So none can
// count its peers or tell equal ones apart, which is what a proof by views rests on.
#pragma once

#include <semper/core/base.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/model/callback.hpp>
#include <semper/model/initial_values.hpp>

#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

/// Stands in for the variables of a system that has none. It is never written.
inline no_variables nothing_held;

template <class Process>
SEMPER_INLINE auto& locals_of([[maybe_unused]] Process& process) {
    if constexpr (requires { process.locals; }) return process.locals;
    else return nothing_held;
}

/// Which variables a function takes after its leading parameters.
enum class handed : u8 { neither, locals, shared, both, unknown };

template <class Variables>
concept are_held = !std::is_same_v<std::remove_const_t<Variables>, no_variables>;

template <class F, class Locals, class Shared, class... Lead>
constexpr handed handed_to() {
    if constexpr (requires {
                      requires are_held<Locals> && are_held<Shared> &&
                                   std::invocable<const F&, Lead&..., Locals&, Shared&>;
                  })
        return handed::both;
    else if constexpr (requires { requires are_held<Locals> && std::invocable<const F&, Lead&..., Locals&>; })
        return handed::locals;
    else if constexpr (requires { requires are_held<Shared> && std::invocable<const F&, Lead&..., Shared&>; })
        return handed::shared;
    else return std::invocable<const F&, Lead&...> ? handed::neither : handed::unknown;
}

template <handed What, class F, class Locals, class Shared, class... Lead>
SEMPER_INLINE decltype(auto) hand_over([[maybe_unused]] const F& f, [[maybe_unused]] Locals& locals,
                                       [[maybe_unused]] Shared& shared, [[maybe_unused]] Lead&... lead) {
    if constexpr (What == handed::both) return std::invoke(f, lead..., locals, shared);
    else if constexpr (What == handed::locals) return std::invoke(f, lead..., locals);
    else if constexpr (What == handed::shared) return std::invoke(f, lead..., shared);
    else if constexpr (What == handed::neither) return std::invoke(f, lead...);
    else return false;  // a static_assert has said why
}

/// Whether `F` can be called with just these types.
template <handed What, class F, class Locals, class Shared, class... Lead>
constexpr bool accepts_handed() {
    if constexpr (What == handed::both) return std::invocable<const F&, Lead..., Locals, Shared>;
    else if constexpr (What == handed::locals) return std::invocable<const F&, Lead..., Locals>;
    else if constexpr (What == handed::shared) return std::invocable<const F&, Lead..., Shared>;
    else return std::invocable<const F&, Lead...>;
}

/// Calls a predicate with `lead`, and then with whichever of the variables it takes.
template <class F, class Locals, class Shared, class... Lead>
SEMPER_INLINE bool ask(const F& predicate, const Locals& locals, const Shared& shared, const Lead&... lead) {
    constexpr handed what = handed_to<F, const Locals, const Shared, const Lead...>();
    static_assert(what != handed::unknown,
                  "semper: a predicate takes the processes that it asks about, if any, and then any of the locals and "
                  "the shared variables, all as const; it is not mutable, and is given no index");
    using answer = decltype(detail::hand_over<what>(predicate, locals, shared, lead...));
    static_assert(truth_value<std::remove_cvref_t<answer>>, "semper: a predicate must return bool");
    return static_cast<bool>(detail::hand_over<what>(predicate, locals, shared, lead...));
}

/// An effect that is called with the peer `Lead`, if any, and with variables that it may write unless they are const.
template <class F, class Locals, class Shared, class... Lead>
struct peer_effect {
    static constexpr handed what = handed_to<F, Locals, Shared, Lead...>();
    static_assert(what != handed::unknown,
                  "semper: an effect takes the peer that it moves, if any, and then any of the locals and the shared "
                  "variables; it is not mutable, and a broadcast takes those variables as const");
    /// What only a function that does not change it would accept.
    template <class T>
    using probe = std::conditional_t<std::is_member_pointer_v<F>, const T&, T>;
    static_assert(!accepts_handed<what, F, probe<Locals>, probe<Shared>, probe<Lead>...>() &&
                      !takes_copy_of<F, Locals> && !takes_copy_of<F, Shared> && !(takes_copy_of<F, Lead> || ...),
                  "semper: this effect would change a copy or nothing, so take what it changes as T& or auto&");
    static constexpr bool writes_shared = !accepts_handed<what, F, Locals&, probe<Shared>, Lead&...>();

    F function;

    SEMPER_INLINE void operator()(Locals& locals, Shared& shared, Lead&... lead) const {
        std::conditional_t<writes_shared, Shared&, const Shared&> reached = shared;
        static_cast<void>(detail::hand_over<what>(function, locals, reached, lead...));
    }
};

/// The functions of one rule. Those on peers take many at once, so that the user's code is inlined in the loop.
template <class Process, class Shared>
struct rule_code {
    /// How many of `all[i]`, for `i` in `chosen`, pass. It asks each, so what it throws does not depend on their order.
    using peer_test = std::function<std::size_t(const Process* all, std::span<const u32> chosen, const Process& self,
                                                const Shared& shared)>;

    /// Guards on the mover and the shared variables, written one after another.
    struct guard_list {
        std::vector<std::function<bool(const Process& self, const Shared& shared)>> each;

        [[nodiscard]] SEMPER_INLINE bool pass(const Process& self, const Shared& shared) const {
            std::size_t passed = 0;
            while (passed < each.size() && each[passed](self, shared)) ++passed;
            return passed == each.size();
        }
    };
    struct clause {
        peer_test test;
        guard_list next_guards{};  ///< Up to the next clause.
    };

    guard_list first_guards;
    std::vector<clause> clauses;
    peer_test partner;
    std::vector<std::function<void(Process& self, Shared& shared, Process* partner)>> effects;
    /// Moves the chosen, except for `all[skipped]`.
    std::function<void(Process* all, std::span<const u32> chosen, u32 skipped, const Process& self,
                       const Shared& shared)>
        broadcast;
};

}  // namespace semper::detail
