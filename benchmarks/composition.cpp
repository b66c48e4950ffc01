// What `interleave` and `handshake` cost, against the same products written by hand.
#include "timing.hpp"

#include <semper/semper.hpp>

#include <array>
#include <cstdint>

namespace {

enum class act { request, enter, leave, work };
constexpr std::size_t workers = 9;
constexpr std::uint8_t seats = 3;

/// Works for two steps, waits, and takes a seat.
struct worker {
    using state = std::uint8_t;
    using action = act;

    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const {
        if (s < 2) step(act::work, [](state& t) { ++t; });
        if (s == 2) step(act::request, [](state& t) { t = 3; });
        if (s == 3) step(act::enter, [](state& t) { t = 4; });
        if (s == 4) step(act::leave, [](state& t) { t = 0; });
    }
};

struct usher {
    using state = std::uint8_t;
    using action = act;

    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const {
        if (s < seats) step(act::enter, [](state& t) { ++t; });
        if (s > 0) step(act::leave, [](state& t) { --t; });
    }
};

template <bool HasUsher>
struct by_hand {
    struct state {
        std::array<std::uint8_t, workers> worker;
        std::uint8_t usher;
    };
    struct action {
        unsigned who;
        act what;
    };

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        for (unsigned i = 0; i < workers; ++i) {
            const auto move = [&](act what, int to, int change) {
                step(action{i, what}, [&](state& t) {
                    t.worker[i] = static_cast<std::uint8_t>(to);
                    if (HasUsher) t.usher = static_cast<std::uint8_t>(t.usher + change);
                });
            };
            if (s.worker[i] < 2) move(act::work, s.worker[i] + 1, 0);
            if (s.worker[i] == 2) move(act::request, 3, 0);
            if (s.worker[i] == 3 && (!HasUsher || s.usher < seats)) move(act::enter, 4, 1);
            if (s.worker[i] == 4) move(act::leave, 0, -1);
        }
    }
};

}  // namespace

int main() {
    const auto explores = [](const auto& system, std::size_t states) {
        return [&system, states] { return semper::explore(system).states == states; };
    };
    const by_hand<false> apart;
    const by_hand<true> seated;
    const auto fixed = semper::interleave<workers>(worker{});
    const auto varying = semper::interleave(workers, worker{});
    const auto three = semper::interleave<3>(worker{});
    const auto nested =
        semper::interleave(semper::named("a", three), semper::named("b", three), semper::named("c", three));
    const auto ushered = semper::handshake({act::enter, act::leave}, fixed, usher{});
    constexpr std::size_t all = 1'953'125, allowed = 1'785'856;

    table interleaving("Nine workers", "ms", 1e3);
    interleaving.row("by hand", explores(apart, all));
    interleaving.row("`interleave<9>`", explores(fixed, all));
    interleaving.row("three `interleave<3>`, interleaved", explores(nested, all));
    interleaving.row("`interleave(9, ...)`", explores(varying, all));

    table handshaking("Nine workers and an usher", "ms", 1e3);
    handshaking.row("by hand", explores(seated, allowed));
    handshaking.row("`handshake`", explores(ushered, allowed));

    const auto is_live = [](const auto& system, const auto& fair) {
        return [&] { return static_cast<bool>(semper::check(system, "GF worker[0] >= 3", fair)); };
    };
    semper::fairness<by_hand<true>> each;
    each.weak_per_key({0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U}, &by_hand<true>::action::who);
    const auto composed_each = semper::weakly_fair(ushered);
    table liveness("The same, each worker weakly fair", "ms", 1e3);
    liveness.row("by hand", is_live(seated, each));
    liveness.row("`handshake`", is_live(ushered, composed_each));
}
