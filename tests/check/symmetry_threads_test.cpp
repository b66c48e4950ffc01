#include "support/combinations.hpp"

#include <semper/symmetry.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace {

struct total {
    std::uint8_t laps = 0;
};

/// Three runners on a long track. The copy `odd` stumbles far from the start.
auto race(int odd) {
    return semper::compose(semper::copies<3>([=](int me) {
        semper::program_graph<int, void, void, total> graph{"runner", 0};
        for (int place = 0; place < 29; ++place) graph.edge(place, me == odd && place == 27 ? 26 : place + 1);
        graph.edge(29, 0).then(&total::laps, [](std::uint8_t& laps) { laps = 1; });
        return graph;
    }));
}

TEST_CASE("symmetry gives the same answers on any number of threads") {
    const auto system = semper::symmetric(race(-1));
    const auto all_late = [](const auto& s) {
        return std::ranges::all_of(s.processes.first, [](const auto& runner) { return runner.at >= 25; });
    };
    for (const int threads : {2, 8}) {
        CAPTURE(threads);
        semper::options limits;
        limits.threads = threads;
        CHECK(semper::explore(system, limits).states == 2 * (30 * 31 * 32 / 6));
        const auto found = semper::check(system, semper::always(!semper::prop(all_late)), limits);
        REQUIRE(found.trace);
        CHECK(found.trace->actions.size() == 75);
        CHECK(semper::check(system, "F laps == 1", limits));
        CHECK_THROWS_AS(semper::explore(semper::symmetric(race(1)), limits), semper::model_error);
    }
}

TEST_CASE("no reduction and no number of threads hides that a pass is vacuous") {
    const auto kinds = [](const auto& found) {
        REQUIRE(found);
        REQUIRE(found.warnings.size() == 1);
        return found.warnings[0].kind;
    };
    const auto first_lap = semper::constrain(race(-1), "laps == 0");
    for (const int threads : {1, 2})
        for (const bool reduces : {false, true}) {
            const semper::options how{.threads = threads, .partial_order = reduces};
            CHECK(kinds(semper::check(first_lap, "F laps == 1", how)) == semper::warning::no_run_in_bound);
            for (const char* property : {"F laps == 1", "EF AF laps == 1"})
                CHECK(kinds(semper::check(semper::symmetric(first_lap), property, how)) ==
                      semper::warning::no_run_in_bound);
        }

    // Only an unfair run leaves the flag down for ever.
    semper::program_graph<int, void, void, total> flag{"flag", 0}, wheel{"wheel", 0};
    flag.edge(0, 1).then(&total::laps, [](std::uint8_t& laps) { laps = 1; });
    for (int place = 0; place < 9; ++place) wheel.edge(place, (place + 1) % 9);
    const auto busy = semper::compose(flag, semper::copies<2>(wheel));
    CHECK(kinds(semper::check(busy, "G laps == 0 -> G F laps != 1", semper::weakly_fair(busy))) ==
          semper::warning::unfired_trigger);
}

TEST_CASE("a result without a trace names an initial state of the model, and not its representative") {
    for (const int ahead : {0, 1}) {
        const auto plain = semper::compose(semper::copies<2>([=](int me) {
            semper::program_graph<int> graph{"runner", me == ahead ? 1 : 0};
            graph.edge(0, 1);
            graph.edge(1, 2);
            return graph;
        }));
        const auto fair = semper::fairness<std::remove_const_t<decltype(plain)>>().unconditional(
            [](const auto& /*action*/) { return true; });
        const auto system = semper::symmetric(plain);
        const auto same = semper::fairness<std::remove_const_t<decltype(system)>>().unconditional(
            [](const auto& /*action*/) { return true; });
        const auto found = semper::check(system, "F deadlock", same);
        CHECK(found.reason.starts_with("No fair run starts"));
        CHECK(found.reason == semper::check(plain, "F deadlock", fair).reason);
        CHECK(found.notes.back().starts_with("States are counted up to"));
    }
}

TEST_CASE("plain structs have the verdicts of the plain search, under any mix of options") {
    unsigned reduced = 0, caught = 0;
    const unsigned rounds = support::rounds(200);
    for (unsigned seed = 0; seed < rounds; ++seed) {
        CAPTURE(seed);
        support::dice die(seed);
        const int odd = seed % 4 == 3 ? die.below(3) : -1;
        const support::crowd plain(die, seed % 25 == 0 ? 150 : 1 + die.below(2), odd);
        const auto property = support::crowd::random_property(die);
        const auto fair = support::crowd::random_fairness(die);
        try {
            reduced += support::try_options(plain, plain.claimed(), property, fair, die) ? 1U : 0U;
        } catch (const semper::model_error& error) {
            REQUIRE(error.what() == doctest::Contains("the model is not symmetric"));
            REQUIRE(odd >= 0);
            ++caught;
        }
    }
    CHECK(reduced > rounds / 5);
    CHECK(caught > rounds / 50);
}

}  // namespace
