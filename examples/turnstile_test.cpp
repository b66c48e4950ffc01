// Properties in a doctest case.
#include <semper/doctest.hpp>

struct turnstile {
    struct state {
        bool unlocked = false;
    };
    enum class action { pay, enter, wait };

    state initial() const { return {}; }

    void successors(const state& s, auto&& step) const {
        step(action::wait, s);
        if (s.unlocked) step(action::enter, state{false});
        else step(action::pay, state{true});
    }
};

TEST_CASE("nobody enters twice for one payment") {
    CHECK_HOLDS(turnstile{}, "G (enter -> X (!enter W pay))");
    CHECK_HOLDS(turnstile{}, "AG EF unlocked");
}

TEST_CASE("who pays gets in, unless they wait for ever") {
    using enum turnstile::action;
    const auto gets_in = leads_to(semper::does(pay), semper::does(enter));
    CHECK_VIOLATED(turnstile{}, gets_in);

    semper::fairness<turnstile> fair;
    fair.weak(enter);
    CHECK_HOLDS(turnstile{}, gets_in, fair);
}
