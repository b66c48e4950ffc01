#include "support/ctl_naive.hpp"
#include "support/dice.hpp"
#include "support/printed.hpp"

#include <semper/machines.hpp>
#include <semper/random_testing.hpp>
#include <semper/run/shrink.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

namespace {

using semper::random_verdict;
using support::printed;

/// An endless model.
struct counter {
    using state = int;
    enum class action { up, down, reset, unused };

    int initial() const { return 0; }
    void successors(int s, auto&& step) const {
        if (s == breaks_at) throw std::runtime_error("jammed");
        step(action::up, s + 1);
        if (s > 0) step(action::down, s - 1);
        step(action::reset, 0);
    }

    int breaks_at = -1;
};

/// Has an idle step, twins, steps that are refused, and several initial states.
struct two_counters {
    struct state {
        int a = 0, b = 0;
    };
    enum class action { grow, pass, idle };

    std::vector<state> initial() const { return {{0, 0}, {1, 0}, {0, 2}}; }
    void successors(const state& s, auto&& step) const {
        ++*expansions;
        step(action::grow, state{s.a + 1, s.b});
        if (has_twins) step(action::grow, state{s.a, s.b + 1});
        if (s.b % 3 != 0) step(action::pass, state{s.a + 2, s.b - 1});
        step(action::idle, s);
    }

    bool has_twins;
    int* expansions;
};

/// `turn` changes only the order of the set, and so that of the twins.
struct shuffler {
    struct state {
        std::unordered_set<int> amounts{0, 1};
        int sum = 0;
    };
    enum class action { add, turn };

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        for (const int each : s.amounts) step(action::add, state{s.amounts, s.sum + each});
        step(action::turn, state{{*s.amounts.begin(), 1 - *s.amounts.begin()}, s.sum});
    }
};

class account {
public:
    int balance() const { return balance_; }
    /// Wrongly, a large deposit counts twice.
    int deposit(int amount) {
        if (amount <= 0) throw std::invalid_argument("no money");
        return balance_ += amount >= 700 ? 2 * amount : amount;
    }

private:
    int balance_ = 0;
};

}  // namespace

TEST_CASE("a seed gives the same choices everywhere") {
    semper::random_source random(1234567);
    CHECK(random.bits() == 6457827717110365317U);  // as SplitMix64's reference code gives
    CHECK(random.bits() == 3203168211198807973U);

    std::array<int, 3> counts{};
    for (int i = 0; i < 4000; ++i) ++counts.at(random.weighted(std::array{1U, 0U, 3U}));
    CHECK((counts[1] == 0 && counts[0] > 900 && counts[0] < 1100));
    counts = {};
    for (int i = 0; i < 300; ++i) ++counts.at(static_cast<std::size_t>(random.between<std::int64_t>(-1, 1) + 1));
    CHECK(*std::min_element(counts.begin(), counts.end()) > 70);
    using limits = std::numeric_limits<std::int64_t>;
    CHECK(random.between(limits::min(), limits::max()) != random.between(limits::min(), limits::max()));
    CHECK_THROWS_AS(random.below(0), std::invalid_argument);
    CHECK_THROWS_AS(random.between(2, 1), std::invalid_argument);
}

TEST_CASE("a shrunk sequence still fails, and none next to it does") {
    for (unsigned seed = 0; seed < support::rounds(50); ++seed) {
        semper::random_source random(seed);
        std::vector<int> items(1 + random.below(150));
        for (int& each : items) each = random.between(0, 40);
        const auto sum = [](const std::vector<int>& all) { return std::accumulate(all.begin(), all.end(), 0); };
        const auto fails = [&, total = sum(items)](const std::vector<int>& all) {
            return sum(all) >= total / 4 && sum(all) % 3 == total % 3;
        };
        const std::vector<int> small = semper::detail::shrink(items, fails);
        CHECK(fails(small));
        for (std::size_t i = 0; i < small.size(); ++i) {
            std::vector<int> other = small;
            other.erase(other.begin() + static_cast<std::ptrdiff_t>(i));
            CHECK(!fails(other));
        }
    }
}

TEST_CASE("a pass reports its coverage, and is no proof") {
    const auto found = semper::random_test(counter{}, "G (reset -> X state == 0)", {.runs = 10, .steps = 100});
    CHECK(found);
    CHECK(found.coverage.steps == 550);
    CHECK(found.coverage.actions[0].taken + found.coverage.actions[1].taken + found.coverage.actions[2].taken == 550);
    CHECK_MENTIONS(printed(found), "Never taken: unused");
    CHECK(printed(found).find("holds") == std::string::npos);
    CHECK(found.warnings.empty());

    const auto idle = semper::random_test(counter{}, "G (unused -> X state < 0) & G (state < 0 -> state > 0)");
    CHECK(idle.warnings.size() == 2);
    const auto open = semper::random_test(counter{}, "F state < 0");
    CHECK((open && open.coverage.undecided == 100));
    CHECK_THROWS_WITH((void)semper::random_test(counter{}, "AG EF state == 0"), doctest::Contains("no single run"));
    CHECK_THROWS_AS((void)semper::random_test(counter{}, "state == 0"), std::invalid_argument);
    CHECK_THROWS_AS((void)semper::random_test(counter{}, "G true", {.runs = 0}), std::invalid_argument);
}

TEST_CASE("weights steer the runs, and limits end them") {
    const auto low = semper::always([](int s) { return s < 40; });
    CHECK(semper::random_test(counter{}, low));
    semper::random_inputs<counter> inputs;
    const auto found = semper::random_test(counter{}, low, inputs.weight(counter::action::up, 30), {.seed = 7});
    REQUIRE(found.verdict == random_verdict::failed);
    CHECK(found.trace->actions == std::vector(40, counter::action::up));
    CHECK(semper::replay(counter{}, found.trace->code).states == found.trace->states);
    CHECK_MENTIONS(printed(found), "Seed 7, run ");
    CHECK(printed(found) == printed(semper::random_test(counter{}, low, inputs, {.seed = 7})));

    inputs.weight([](counter::action) { return true; }, 0);
    CHECK(semper::random_test(counter{}, low, inputs).verdict == random_verdict::inconclusive);
    const auto late = semper::random_test(counter{}, low, {.limits = {.timeout = std::chrono::seconds(0)}});
    CHECK((!late && !late.trace));
    CHECK_MENTIONS(late.reason, "timeout");
}

TEST_CASE("predicates on steps and on runs, and models that break") {
    const auto small_steps = [](int s, counter::action, int t) { return s - t <= 2; };
    CHECK(semper::random_test(counter{}, small_steps).trace->states == std::vector{0, 1, 2, 3, 0});

    const auto few_downs = [](const semper::trace<counter>& run) {
        return std::count(run.actions.begin(), run.actions.end(), counter::action::down) < 3;
    };
    CHECK(semper::random_test(counter{}, few_downs).trace->actions.size() == 6);

    const auto error =
        support::message_of<semper::model_error>([] { return semper::random_test(counter{4}, "G true"); });
    CHECK_MENTIONS(error, "jammed\nThis happened after a run in 4 steps");
    CHECK_MENTIONS(error, "Seed 1");
}

TEST_CASE("no input of a shrunk run can go") {
    int expansions = 0;
    const two_counters model{true, &expansions};
    const auto is_safe = [](const two_counters::state& s) { return s.a < 20 || s.b % 5 != 1; };
    for (unsigned seed = 0; seed < support::rounds(4); ++seed) {
        const semper::random_options runs{.seed = seed, .runs = 1, .steps = 200};
        const auto failure = semper::random_test(model, semper::always(is_safe), runs).trace;
        REQUIRE(failure);
        CHECK(semper::replay(model, failure->code).states.back().a >= 20);
        // No input can go, by a replay of its own.
        for (std::size_t gone = 0; gone < failure->actions.size(); ++gone) {
            two_counters::state now = failure->states[0];
            for (std::size_t i = 0; i < failure->actions.size(); ++i) {
                const auto &from = failure->states[i], &to = failure->states[i + 1];
                if (i != gone && (failure->actions[i] != two_counters::action::pass || now.b % 3 != 0))
                    now = {now.a + to.a - from.a, now.b + to.b - from.b};
                CHECK(is_safe(now));
            }
        }
        CHECK(semper::random_test(shuffler{}, "G sum < 20", runs).trace->states.back().sum == 20);
    }
}

TEST_CASE("a long failure of steps that commute is shrunk in a linear number of steps") {
    int expansions = 0;
    const auto found = semper::random_test(two_counters{false, &expansions}, "G a < 1000", {.runs = 1, .steps = 4000});
    CHECK(found.trace->actions.size() <= 1000);
    CHECK(expansions < 600'000);
}

TEST_CASE("generated inputs are skipped if refused, and their data shrinks") {
    using word = std::vector<int>;
    const auto sums = semper::state_machine<int, word>(0, {}, [](int, const word& w) {
        return w.size() % 2 == 0 ? std::nullopt : std::optional(*std::min_element(w.begin(), w.end()));
    });
    semper::random_inputs<decltype(sums)> inputs;
    inputs.generate([](semper::random_source& random) {
        word made(random.below(9));
        for (int& each : made) each = random.between(-1000, 1000);
        return made;
    });
    const auto passed = semper::random_test(sums, "G state >= -1000", inputs, {.runs = 4, .steps = 40});
    CHECK((passed && passed.coverage.steps == 100 && passed.coverage.refused > 50));
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const auto found = semper::random_test(sums, "G state > -990", inputs, {.seed = seed});
        REQUIRE(found.trace->actions.size() == 1);
        const word& last = found.trace->actions[0];
        CHECK((last == word{-990} || last == word{0, -990, 0}));  // an even length is refused
    }

    inputs = {};
    inputs.generate([](semper::random_source&) -> word { throw std::runtime_error("no luck"); });
    CHECK_THROWS_WITH((void)semper::random_test(sums, "G true", inputs), doctest::Contains("no luck"));
}

TEST_CASE("an object gets generated arguments") {
    const auto model = semper::object(account{})
                           .observe("balance", &account::balance)
                           .call("deposit", &account::deposit, semper::values(1))
                           .rejects<std::invalid_argument>();
    const auto adds_up = [](const account& before, const semper::object_call& call, const account& after) {
        return after.balance() == before.balance() + call.argument<int>() && call.result<int>() == after.balance();
    };
    CHECK(semper::random_test(model, adds_up, {.runs = 5}));

    semper::random_inputs<decltype(model)> inputs;
    inputs.generate([&](semper::random_source& random) { return model.input("deposit", random.between(-100, 720)); });
    CHECK_MENTIONS(printed(semper::random_test(model, adds_up, inputs)),
                   "In C++:\n    account.deposit(700);  // returns 1400\nSeed");
    // What a call returns changes as the calls before it go.
    const auto rich = semper::random_test(model, "G !does(deposit.result > 1500)", inputs);
    CHECK(rich.trace->actions.back().result<int>() == 1501);
}

TEST_CASE("random runs refute what the naive checker does, and nothing else") {
    using support::graph_model;
    unsigned failures = 0;
    for (unsigned seed = 0; seed < support::rounds(400); ++seed) {
        support::dice dice(seed);
        support::graph graph = dice.small_graph();
        graph.fairness.clear();
        const support::ctl property = dice.property(4);
        INFO("seed ", seed, ": ", property.text());
        semper::propositions<graph_model> names;
        for (int i = 0; i < 3; ++i) {
            names.state("p" + std::to_string(i),
                        [&, i](const graph_model::state& s) { return (graph.at(s.vertex).labels >> i & 1) != 0; });
            names.action("a" + std::to_string(i), i);
        }
        semper::random_result<graph_model> found;
        try {
            found = semper::random_test(graph_model{&graph}, semper::parse(property.text(), names), {seed, 150, 12});
        } catch (const std::invalid_argument&) {
            CHECK(property.has_branching());
            continue;
        }
        support::naive_checker naive(graph);
        if (found.trace) {
            ++failures;
            CHECK(!naive.holds(property, found.trace->states[0].vertex));
            CHECK(semper::replay(graph_model{&graph}, found.trace->code).states == found.trace->states);
        } else if (property.is_safety() && !property.has_branching()) {
            for (const int start : graph.initial) CHECK(naive.holds(property, start));
        }
    }
    CHECK(failures > support::quota(50));
}
