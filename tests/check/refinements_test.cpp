// What a model may add to the one concept: optional actions, cut transitions and assertions.
#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <sstream>

using semper::verdict;

namespace {

/// Sleeps until a wake-up that nobody owes it.
struct sleeper {
    struct state {
        int at = 0;
    };
    enum class action { sleep, spurious, work, idle };
    bool can_idle = false;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.at == 0) step(action::sleep, state{1});
        if (s.at == 1) step(action::spurious, state{2});
        if (s.at == 1 && can_idle) step(action::idle, s);
        if (s.at == 2) step(action::work, s);
    }
    [[nodiscard]] static bool is_optional(action a) { return a == action::spurious; }
};

/// A counter that is searched up to 3.
struct capped {
    struct state {
        int n = 0;
    };
    enum class action { up, idle };
    static constexpr bool cuts_transitions = true;
    bool can_idle = false;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.n < 3) step(action::up, state{s.n + 1});
        else semper::detail::cut(step, action::up);
        if (can_idle) step(action::idle, s);
    }
};

struct asserting {
    using state = int;
    using action = int;
    [[nodiscard]] static state initial() { return 0; }
    void successors(const state& s, auto&& step) const {
        if (s == 2) throw semper::detail::failed_assertion("the count is too high");
        step(0, s + 1);
    }
};

}  // namespace

TEST_CASE("an optional action may be taken, but excuses no deadlock and is never forced") {
    CHECK(semper::explore(sleeper{}).deadlocks == 1);
    CHECK(semper::check(sleeper{}, "G at != 2").verdict == verdict::violated);
    CHECK(semper::check(sleeper{}, "F at == 2").trace.value().actions.size() == 1);
    CHECK(semper::check(sleeper{}, "AG EF at == 2 && EX EX at == 2 && AX EG at == 1").verdict == verdict::holds);
    CHECK(semper::check(sleeper{}, "AX AX at == 2").verdict == verdict::holds);
    semper::fairness<sleeper> fair;
    fair.strong(sleeper::action::spurious);
    CHECK(semper::check(sleeper{true}, "F at == 2", fair).verdict == verdict::violated);
}

TEST_CASE("a cut transition is enabled, is never taken, and ends no run") {
    const semper::statistics stats = semper::explore(capped{});
    CHECK(stats.states == 4);
    CHECK(stats.transitions == 3);
    CHECK(stats.deadlocks == 0);
    CHECK(semper::check(capped{}, "G enabled(up)").verdict == verdict::holds);
    CHECK(semper::check(capped{}, "F n == 9").verdict == verdict::holds);
    CHECK(semper::check(capped{}, "AG (n == 3 -> !EX true && !EG n == 3) && AG EF n == 3").verdict == verdict::holds);
    semper::fairness<capped> fair;
    fair.weak(capped::action::up);
    CHECK(semper::check(capped{true}, "GF up").verdict == verdict::violated);
    CHECK(semper::check(capped{true}, "GF up", fair).verdict == verdict::holds);
}

TEST_CASE("a failed assertion is a counterexample to any property") {
    for (const char* text : {"G state >= 0", "GF state == 0", "AG EF state == 0"}) {
        const auto result = semper::check(asserting{}, text);
        REQUIRE(result.verdict == verdict::violated);
        CHECK(result.trace.value().states.back() == 2);
        CHECK((std::ostringstream() << result).str().find("Next, the count is too high.") != std::string::npos);
    }
    CHECK_THROWS_AS(semper::explore(asserting{}), semper::model_error);
}
