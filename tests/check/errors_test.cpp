// Broken models, identities that are too coarse, and properties that are refused.
#include "support/counter.hpp"
#include "support/printed.hpp"

#include <semper/doctest.hpp>

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

using support::counter;
using support::true_of_counter;

namespace {

template <class... Arguments>
std::string breakage(const Arguments&... arguments) {
    return support::message_of<semper::model_error>([&] { return semper::check(arguments...); });
}

template <class Property>
std::string refusal(const Property& property) {
    return support::message_of<std::invalid_argument>([&] { return semper::check(counter{3}, property); });
}

/// A model that is given as functions.
template <class State>
struct scripted {
    using state = State;
    enum class action { go, extra };

    std::function<std::vector<State>()> start;
    std::function<bool(const State&)> can_go;
    std::function<void(State&)> go;
    std::function<bool(const State&)> has_extra = [](const State&) { return false; };

    std::vector<State> initial() const { return start(); }
    void successors(const State& s, auto&& step) const {
        if (can_go(s)) step(action::go, [&](State& t) { go(t); });
        if (has_extra(s)) step(action::extra, s);
    }
};

template <class State>
scripted<State> script(std::function<bool(const State&)> can_go, std::function<void(State&)> go) {
    return {[] { return std::vector<State>(1); }, std::move(can_go), std::move(go)};
}

constexpr auto anywhere = [](const auto&) { return true; };

struct cell {
    semper::bounded<0, 3> n{};
};

/// Compares as production classes often do.
class account {
public:
    void deposit() { ++balance_; }
    [[nodiscard]] int balance() const { return balance_; }
    bool operator==(const account& other) const { return id_ == other.id_; }
    bool operator<(const account& other) const { return id_ < other.id_; }

private:
    int id_ = 42, balance_ = 0;
};

struct traced {
    int n = 0;
    long debug_steps = 0;
};

}  // namespace

template <>
struct semper::identity<traced> {
    int operator()(const traced& s) const { return s.n; }
};

TEST_CASE("an exception from successors comes with the trace to it") {
    const counter model{.on_expand = [](int n) { n == 2 ? throw std::runtime_error("out of cheese") : void(); }};
    const std::string expected = R"(semper: the model is broken: it threw an exception: out of cheese
This happened in the last state of this trace:
  0  (start)  {n: 0, odd: false}
  1  up       n = 1, odd = true
  2  up       {n: 2, odd: false}
Replay: semper::replay(model, "0 0 0"))";
    for (const char* text : true_of_counter) CHECK(breakage(model, text) == expected);
    CHECK(support::message_of<semper::model_error>([&] { return semper::explore(model); }) == expected);

    for (const char* text : true_of_counter) {
        const counter far{.on_expand = [](int n) { n == 9000 ? throw 7 : void(); }};
        CHECK_MENTIONS(breakage(far, text), "9000  up       {n: 9000, odd: false}");
    }
}

TEST_CASE("a violation is reported even if the model breaks in the violating state") {
    const counter model{.on_expand = [](int n) { n == 2 ? throw std::runtime_error("out of cheese") : void(); }};
    for (const char* text : {"G n < 2", "G (n == 1 -> X n != 2)", "n < 2 U n == 7"}) CHECK_VIOLATED(model, text);
}

TEST_CASE("exceptions from the rest of the user's code") {
    const auto fussy = [](const counter::state& s) { return s.n == 2 ? throw std::runtime_error("fussy") : true; };
    const auto picky = [](counter::action a) {
        return a == counter::action::up ? true : throw std::runtime_error("picky");
    };
    const counter model{5, 2};
    using formula = semper::formula<counter>;
    for (const formula& f : {formula(semper::always(fussy)), formula(semper::always(semper::eventually(fussy))),
                             formula(semper::AG(semper::EF(fussy)))}) {
        CHECK_MENTIONS(breakage(model, f), "fussy");
        CHECK_MENTIONS(breakage(model, f), "2  up       {n: 2, odd: false}\nReplay");
    }
    for (const std::string& message : {breakage(model, formula(semper::always(semper::enabled(picky)))),
                                       breakage(model, formula(semper::eventually(!semper::does(picky)))),
                                       breakage(model, "F n == 9", semper::fairness<counter>().weak(picky))}) {
        CHECK_MENTIONS(message, "picky");
        CHECK_MENTIONS(message, "2  up       {n: 2, odd: false}\nReplay");
    }

    auto cells = script<cell>(anywhere, [](cell& t) { ++t.n; });
    for (const char* text : {"G n < 9", "GF go"}) {
        CHECK_MENTIONS(breakage(cells, text), "in the effect of go");
        CHECK_MENTIONS(breakage(cells, text), "3  go       {n: 3}");
    }
    for (const char* text : {"G n < 9", "EF n == 9", "GF go"}) {
        cells.start = [] { return std::vector<cell>(); };
        CHECK_MENTIONS(breakage(cells, text), "no initial state");
        cells.start = []() -> std::vector<cell> { throw std::runtime_error("no start"); };
        CHECK_MENTIONS(breakage(cells, text), "no start");
    }
}

TEST_CASE("user code that is not deterministic gives no trace") {
    int calls = 0;
    auto model = script<int>([](int n) { return n < 1000; }, [&](int& n) { n += ++calls; });
    const auto is_small = [](int n) { return n < 50; };
    using formula = semper::formula<scripted<int>>;
    for (const formula& f :
         {formula(semper::always(is_small)), formula(semper::eventually(semper::always(is_small)))}) {
        calls = 0;
        CHECK_MENTIONS(breakage(model, f), "not deterministic: successors()");
    }
    model.start = [&] { return std::vector{100 + ++calls}; };
    CHECK_MENTIONS(breakage(model, formula(semper::always(is_small))), "not deterministic: initial()");
}

TEST_CASE("a predicate that is not deterministic gives no counterexample") {
    int calls = 0;
    const auto moody = [&](const counter::state&) { return ++calls != 3; };
    using formula = semper::formula<counter>;
    for (const formula& f : {formula(semper::always(moody)), formula(semper::next(semper::next(moody)))}) {
        calls = 0;
        CHECK_MENTIONS(breakage(counter{2}, f), "not deterministic: a predicate");
    }
}

TEST_CASE("an == that compares ids alone proves nothing") {
    using formula = semper::formula<scripted<account>>;
    for (const int steps : {1, 2, 10, 100}) {
        CAPTURE(steps);
        auto model = script<account>(anywhere, [](account& a) { a.deposit(); });
        const auto is_modest = [=](const account& a) { return a.balance() < steps; };
        for (const formula& f :
             {formula(semper::always(is_modest)), formula(semper::always(semper::eventually(is_modest))),
              formula(semper::AG(semper::EF(is_modest))), formula(semper::EF(!semper::prop(is_modest))),
              formula(semper::EG(is_modest)), formula(semper::eventually(!semper::prop(is_modest)))}) {
            CAPTURE(f);
            CHECK_MENTIONS(breakage(model, f), "count as equal, but only one satisfies");
        }
        model.has_extra = [=](const account& a) { return a.balance() >= steps; };
        CHECK_MENTIONS(breakage(model, "G !extra"), "count as equal, but only one enables extra");
        CHECK_THROWS_AS(semper::explore(model), semper::model_error);
    }
}

TEST_CASE("a debug counter may be left out of the identity") {
    const auto model = script<traced>(anywhere, [](traced& t) { t = {(t.n + 1) % 3, t.debug_steps + 1}; });
    CHECK(semper::explore(model).states == 3);
    CHECK_HOLDS(model, "GF n == 2");
    const auto found = semper::check(model, "FG n == 2");
    REQUIRE_VIOLATED(found);
    CHECK(found.trace->states.back().debug_steps == 3);
    CHECK_MENTIONS(breakage(model, "G debug_steps < 20"), "count as equal");
}

namespace {

struct bag {
    using state = std::unordered_set<int>;
    using action = int;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        for (const int each : s) step(-each, [=](state& t) { t.erase(each); });
        for (const int each : {40, 1, 14, 27, 5})
            if (!s.contains(each)) step(each, [=](state& t) { t.insert(each); });
    }
};

}  // namespace

TEST_CASE("the order in an unordered container upsets neither counts nor traces") {
    CHECK(semper::explore(bag{}).states == 32);
    using formula = semper::formula<bag>;
    const auto is_full = semper::prop([](const bag::state& s) { return s.size() == 5; });
    for (const int kept : {40, 1, 14, 27, 5}) {
        const auto is_left = semper::prop([=](const bag::state& s) { return s == bag::state{kept}; });
        for (const formula& f : {formula(always(implies(is_full, always(!is_left)))),
                                 formula(!(always(eventually(is_full)) && always(eventually(is_left))))}) {
            const auto found = semper::check(bag{}, f);
            REQUIRE_VIOLATED(found);
            bag::state s;
            for (std::size_t i = 0; i < found.trace->actions.size(); ++i) {
                const int action = found.trace->actions[i];
                CHECK((action < 0 ? s.erase(-action) == 1 : s.insert(action).second));
                CHECK(s == found.trace->states[i + 1]);
            }
            if (!found.trace->loop) CHECK(found.trace->actions.size() == 9);
            CHECK(semper::replay(bag{}, found.trace->code).actions == found.trace->actions);
        }
    }
}

TEST_CASE("one predicate may guard the next") {
    const auto is_set = semper::prop([](const counter::state& s) { return s.odd; });
    const auto is_low =
        semper::prop([](const counter::state& s) { return s.odd ? s.n < 4 : throw std::logic_error("unset"); });
    const auto up = semper::does(counter::action::up);
    using formula = semper::formula<counter>;
    for (const formula& f :
         {formula(always(implies(is_set, is_low))), formula(always(!is_set || is_low)),
          formula(always(eventually(is_set && is_low))), formula(AG(EF(is_set && is_low))),
          formula(always(eventually(is_set && up && is_low))), formula(leads_to(is_set && is_low, !is_set))}) {
        CHECK_HOLDS(counter{4, 4}, f);
        CHECK_VIOLATED(counter{4, 4}, formula(!f));
    }
    // The explanation must keep to the guards too.
    for (const formula& f : {formula(always(implies(is_set, is_low))), formula(always(!is_set || !up || is_low))})
        CHECK_MENTIONS(support::printed(semper::check(counter{}, f)), "At step 5");
}

TEST_CASE("properties that would not mean what they seem are refused") {
    CHECK_MENTIONS(refusal("n < 2"), "write always(p) or G (n < 2)");
    CHECK_MENTIONS(refusal("up"), "initially(p)");
    CHECK_MENTIONS(refusal("true"), "no temporal operator");
    CHECK_MENTIONS(refusal(!semper::deadlock), "no temporal operator");
    CHECK_MENTIONS(refusal([](const counter::state& s) { return s.odd; }), "no temporal operator");
    for (const char* text : {"EX up", "AX (odd & up)", "AG (up -> AX odd)", "AG (up -> AF odd)", "EX F odd"})
        CHECK_MENTIONS(refusal(text), "G (pay -> X paid)");
    CHECK_MENTIONS(refusal("G initially odd"), "initially has no meaning");
    for (const char* text : {"initially n < 2", "G (up -> X EF odd)", "AG (enabled(up) -> EX true)", "EF up"})
        CHECK(refusal(text) == "no error");
}

TEST_CASE("a replay code is read as people paste it, or refused") {
    const counter model{9, 2};
    const auto run = semper::replay(model, " 0 loop\r\n0*2\t1\n");
    CHECK((run.states.size() == 4 && run.loop == 0 && run.actions.back() == counter::action::reset));
    for (const char* code :
         {"", "x", "0 -1", "loop 0", "0 loop", "0 loop 0 loop 0", "0*", "0*0", "99999999999", "0*4000000000"})
        CHECK_THROWS_AS(static_cast<void>(semper::replay(model, code)), semper::parse_error);
    for (const char* code : {"1", "0 1", "0*11", "0 loop 0"})
        CHECK_THROWS_AS(static_cast<void>(semper::replay(model, code)), semper::model_error);
}
