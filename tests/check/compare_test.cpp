// What comparisons mean, how they report, and how they meet limits and broken models.
#include <semper/aldebaran.hpp>
#include <semper/compare.hpp>
#include <semper/doctest.hpp>
#include <semper/model/constrain.hpp>
#include <semper/model/interleave.hpp>
#include <semper/model/relabel.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace {

using doctest::Contains;
using semper::bisimulation;
using semper::trace_kind;
using semper::verdict;
using names = std::vector<std::string>;

/// A model from lines of Aldebaran text, which starts in state 0.
semper::lts from(const std::string& lines) {
    return semper::parse_aut("des (0, " + std::to_string(std::ranges::count(lines, '\n')) + ", 100)\n" + lines);
}

struct tank {
    struct state {
        int level = 0;
    };
    enum class action { fill, drain, settle };
    int capacity;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.level == 13) throw std::runtime_error("unlucky");
        if (s.level < capacity) step(action::fill, state{s.level + 1});
        if (s.level > 0) step(action::drain, state{s.level - 1});
        if (s.level > 0) step(action::settle, s);
    }
};

struct endless {
    struct state {
        long count = 0;
    };
    using action = std::string;
    long odd_step = -1;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        step("tick", state{s.count + 1});
        if (s.count == odd_step) step("tock", s);
    }
};

enum class near { go };
enum class far { go };

struct ambiguous {
    using state = int;
    using action = std::variant<near, far>;
    bool goes_far, goes_near = true;

    state initial() const { return 0; }
    void successors(state, auto&& step) const {
        if (goes_near) step(near::go, 0);
        if (goes_far) step(far::go, 0);
    }
};

struct wordy {
    using state = int;
    using action = std::vector<int>;
    int middle;

    state initial() const { return 0; }
    void successors(state, auto&& step) const {
        action long_one(100);
        long_one[50] = middle;
        step(long_one, 0);
    }
};

struct leaky {
    using state = bool;
    enum class action { send, lose };

    state initial() const { return false; }
    void successors(state sent, auto&& step) const { step(sent ? action::lose : action::send, !sent); }
    bool is_optional(action a) const { return a == action::lose; }
};

struct restless {
    using state = int;
    enum class action { wait, lose };

    state initial() const { return 0; }
    void successors(state, auto&& step) const {
        step(action::wait, 0);
        step(action::lose, 0);
    }
    bool is_optional(action a) const { return a == action::lose; }
};

}  // namespace

TEST_CASE("a small tank refines a large one") {
    CHECK_HOLDS(semper::refines(tank{2}, tank{3}));
    CHECK_VIOLATED(semper::refines(tank{3}, tank{2}));
    CHECK_HOLDS(semper::bisimilar(tank{3}, tank{3}, semper::over("level == 0")));
}

TEST_CASE("a counterexample is a shortest run, with what the specification offers instead") {
    const auto found = semper::refines(tank{3}, tank{2});
    CHECK(found.observed == names{"fill", "fill", "fill"});
    CHECK(semper::replay(tank{3}, found.trace->code).states.back().level == 3);
    CHECK(found.report().c_str() == Contains("the specification cannot take fill. It offers drain, settle."));
    CHECK(doctest::toString(found) == Contains("violated: the specification has every finite trace"));
    CHECK(semper::detail::holds(found).text.c_str() == Contains("Observed: fill, fill, fill"));
    CHECK(semper::trace_equivalent(tank{2}, tank{3}).other_trace->actions.size() == 3);
}

TEST_CASE("actions of different types match by name, whoever takes them") {
    const auto slot = semper::hide(tank{1}, {"settle"});
    const auto two = from("(0,fill,1)\n(1,fill,2)\n(2,drain,1)\n(1,drain,0)\n");
    const auto both = semper::interleave(semper::named("left", slot), semper::named("right", slot));
    CHECK_HOLDS(semper::bisimilar(both, two, bisimulation::branching));
    CHECK_VIOLATED(semper::bisimilar(both, two));
}

TEST_CASE("actions that print alike are never taken for one") {
    CHECK_VIOLATED(semper::refines(ambiguous{true}, ambiguous{false}));
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(ambiguous{true}, from("(0,go,0)\n"))),
                         Contains("two different actions are both called go"), semper::model_error);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(semper::named("a", wordy{1}), wordy{2})),
                         Contains("does not print in full"), semper::model_error);
}

TEST_CASE("wrapping a model does not make its actions alike") {
    const auto wrapped = [](ambiguous plain) { return semper::named("a", plain); };
    for (const bool goes_near : {false, true})
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(wrapped({true, goes_near}), wrapped({false}))),
                             Contains("two different actions are both called go"), semper::model_error);
    CHECK_HOLDS(semper::refines(wrapped({false}), wrapped({false})));
    CHECK_HOLDS(
        semper::refines(semper::rename(tank{1}, {{"drain", "fill"}, {"settle", "fill"}}), from("(0,fill,0)\n")));
}

TEST_CASE("a silent cycle counts as an end for infinite traces, and is ignored by branching bisimilarity") {
    const auto steady = from("(0,a,0)\n"), dithering = from("(0,i,1)\n(1,i,2)\n(2,i,0)\n(2,a,0)\n");
    CHECK_HOLDS(semper::trace_equivalent(dithering, steady));
    const auto found = semper::refines(dithering, steady, trace_kind::infinite);
    CHECK(found.trace->loop == 0);
    CHECK(found.trace->actions.size() == 3);
    CHECK_HOLDS(semper::refines(steady, dithering, trace_kind::infinite));
    CHECK_HOLDS(semper::trace_equivalent(from("(0,a,1)\n"), from("(0,a,1)\n(1,i,1)\n"), trace_kind::infinite));

    CHECK_HOLDS(semper::bisimilar(dithering, steady, bisimulation::branching));
    CHECK(semper::bisimilar(dithering, steady, bisimulation::divergence_preserving).report().c_str() ==
          Contains("the first model can stay silent for ever; the second model cannot"));
    CHECK(semper::quotient(dithering, bisimulation::branching).transition_count() == 1);
    CHECK_VIOLATED(semper::quotient(dithering, bisimulation::divergence_preserving), "F a");
}

TEST_CASE("branching bisimilarity is finer than weak bisimilarity") {
    const std::string common = "(0,a,1)\n(1,i,2)\n(1,c,3)\n(2,b,3)\n";
    const auto found = semper::bisimilar(from(common), from(common + "(0,a,2)\n"), bisimulation::branching);
    CHECK(found.observed == names{"a", "c"});
    CHECK(found.other_trace->states.back() == 2);
}

TEST_CASE("a pass on finite traces warns of a model that stops or does nothing") {
    const auto steady = from("(0,a,0)\n"), once = from("(0,a,1)\n");
    CHECK(semper::refines(once, steady).warnings.at(0).kind == semper::warning::deadlock);
    CHECK_HOLDS(semper::refines(once, steady), semper::allow(semper::warning::deadlock));
    CHECK_VIOLATED(semper::refines(once, steady, trace_kind::infinite));
    CHECK(semper::refines(from("(0,i,0)\n"), steady).warnings.at(0).kind == semper::warning::unfired_trigger);
}

TEST_CASE("a run may end where only optional actions are enabled") {
    const auto bound_to = from("(0,send,1)\n(1,lose,0)\n");
    CHECK_VIOLATED(semper::refines(leaky{}, bound_to, trace_kind::infinite));
    CHECK_HOLDS(semper::refines(bound_to, leaky{}, trace_kind::infinite));
    CHECK_VIOLATED(semper::bisimilar(leaky{}, bound_to));
    CHECK_VIOLATED(semper::quotient(leaky{}), "G !deadlock");

    const auto waiting = semper::hide(restless{}, {"wait"});
    CHECK_HOLDS(
        semper::bisimilar(waiting, semper::quotient(waiting, bisimulation::branching), bisimulation::branching));
}

TEST_CASE("a transition beyond a bound is neither taken nor an end") {
    const auto low = semper::constrain(tank{9}, [](const tank::state& s) { return s.level <= 2; });
    CHECK(semper::trace_equivalent(low, tank{2}, trace_kind::infinite).report().c_str() ==
          Contains("holds: the two models have the same infinite traces, with the first model within the bound"));
    CHECK_HOLDS(semper::refines(low, tank{2}, semper::over("level == 2")));
    CHECK_HOLDS(semper::bisimilar(low, tank{2}));

    const auto dry = semper::constrain(tank{9}, "level == 0");
    CHECK_VIOLATED(semper::bisimilar(dry, tank{0}));
    CHECK_HOLDS(semper::bisimilar(dry, dry));
}

TEST_CASE("atoms are observed at each step, or at each change") {
    const auto full = std::pair{"level == 4", "level == 2"};
    CHECK_HOLDS(semper::trace_equivalent(tank{4}, tank{2}, semper::over_changes("level == 0", full)));
    CHECK(semper::refines(tank{2}, tank{3}, semper::over(std::pair{"level == 2", "level == 3"})).observed ==
          names{"{}", "{}", "{level == 2}"});
    CHECK_HOLDS(semper::refines(tank{2}, tank{2}, semper::over(names(40, "enabled(fill)"))));
    CHECK_THROWS_AS(static_cast<void>(semper::refines(tank{2}, tank{2}, semper::over("F fill"))),
                    std::invalid_argument);

    const auto empty = semper::prop("empty", [](const tank::state& s) { return s.level == 0; });
    const semper::lts small = semper::quotient(tank{9}, semper::over(empty), bisimulation::divergence_preserving);
    CHECK(small.state_count() == 2);
    CHECK_HOLDS(small, "AG EF empty");
}

TEST_CASE("an infinite model is refuted near its start, and is otherwise inconclusive") {
    const auto ticks = from("(0,tick,0)\n"), guesses = from("(0,tick,0)\n(0,tick,1)\n(1,tick,2)\n");
    CHECK(semper::trace_equivalent(ticks, endless{5}).other_trace->actions.size() == 6);
    CHECK(semper::refines(endless{5}, guesses).trace->actions.size() == 6);
    for (const semper::lts& allowed : {ticks, guesses}) {
        CHECK(semper::refines(endless{}, allowed, semper::options{.max_depth = 9}).reason.c_str() ==
              Contains("max_depth"));
        CHECK(semper::refines(endless{}, allowed, semper::options{.max_states = 99}).reason.c_str() ==
              Contains("max_states"));
        CHECK(semper::refines(endless{}, allowed, semper::options{.timeout = {}}).verdict == verdict::inconclusive);
    }
    const semper::options little{.max_memory = 1 << 18};
    CHECK(semper::refines(ticks, endless{}, little).reason.c_str() == Contains("What kept growing: count"));
    CHECK(semper::bisimilar(ticks, endless{}, little).verdict == verdict::inconclusive);
    CHECK_THROWS_AS(static_cast<void>(semper::quotient(endless{}, little)), semper::limit_error);
}

TEST_CASE("no limit on memory changes a verdict") {
    for (std::size_t bytes = 1; bytes < 90'000; bytes += 1500) {
        const semper::options limits{.max_memory = bytes};
        CHECK(semper::refines(tank{3}, tank{2}, limits).verdict != verdict::holds);
        CHECK(semper::trace_equivalent(tank{3}, tank{3}, limits, trace_kind::infinite).verdict != verdict::violated);
        CHECK(semper::bisimilar(tank{3}, tank{2}, limits).verdict != verdict::holds);
    }
}

TEST_CASE("a fault in either model is an error with the trace to it") {
    const auto anything = from("(0,fill,0)\n(0,drain,0)\n(0,settle,0)\n");
    const Contains place("{level: 13}");
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(tank{20}, anything)), place, semper::model_error);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(from("(0,fill,0)\n"), tank{20})), place,
                         semper::model_error);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::bisimilar(anything, tank{20})), place, semper::model_error);
    const auto fragile = [](const tank::state& s) { return s.level == 2 ? throw std::range_error("two") : true; };
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::refines(tank{3}, tank{1}, semper::over(fragile))),
                         Contains("{level: 2}"), semper::model_error);
}

TEST_CASE("antichains spare a specification its exponentially many sets") {
    std::string guesses = "(0,a,0)\n(0,b,0)\n(0,a,1)\n";
    for (int i = 1; i < 60; ++i)
        for (const char* label : {",a,", ",b,"})
            guesses += "(" + std::to_string(i) + label + std::to_string(i + 1) + ")\n";
    const auto found = semper::refines(from("(0,a,0)\n(0,b,0)\n"), from(guesses));
    CHECK_HOLDS(found);
    CHECK(found.stats.states == 1);
}

TEST_CASE("long chains need no stack, and their experiment is elided") {
    const auto chain = [](int length, const char* label) {
        std::string text =
            "des (0, " + std::to_string(length + 1) + ", " + std::to_string(length + 1) + ")\n(0,end,0)\n";
        for (int i = 0; i < length; ++i) text += "(" + std::to_string(i) + label + std::to_string(i + 1) + ")\n";
        return semper::parse_aut(text);
    };
    CHECK(semper::quotient(chain(50'000, ",i,"), bisimulation::branching).state_count() == 2);
    const auto found = semper::bisimilar(chain(5000, ",a,"), chain(5001, ",a,"));
    CHECK(found.observed.size() == 5001);
    CHECK(found.report().size() < 10'000);
}
