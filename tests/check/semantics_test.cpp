// Random properties on random graphs, against a naive checker. SEMPER_ROUNDS=100 makes it a hundred times as long.
#include "support/dice.hpp"
#include "support/examiner.hpp"

#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <cstddef>
#include <vector>

using namespace support;

namespace {

bool warns(const examiner::result& found, semper::warning::cause kind) {
    bool given = false;
    for (const semper::warning& each : found.warnings) given = given || each.kind == kind;
    return given;
}

template <class Test>
bool can_reach(const graph& g, const Test& test) {
    const std::vector<int> distances = g.distances();
    for (std::size_t v = 0; v < distances.size(); ++v)
        if (distances[v] >= 0 && test(static_cast<int>(v))) return true;
    return false;
}

semper::options random_limits(dice& roll, int size, int bytes) {
    semper::options limits;
    const int which = 1 + roll.below(7);
    if (which & 1) limits.max_states = static_cast<std::size_t>(roll.below(size + 2));
    if (which & 2) limits.max_depth = static_cast<std::size_t>(roll.below(size));
    if (which == 4 || which == 7) limits.max_memory = 1 + static_cast<std::size_t>(roll.below(bytes));
    return limits;
}

}  // namespace

TEST_CASE("small graphs: verdicts, traces, counts, and warnings of deadlocks and of unfair states") {
    int verdicts[3] = {};
    for (unsigned seed = 0; seed < rounds(3000); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl property = roll.property(6);
        examiner exam(g, property);
        const auto found = exam.examine({&g});
        ++verdicts[static_cast<int>(found.verdict)];
        if (!found) continue;
        INFO(found);
        REQUIRE(found.stats.complete);
        REQUIRE(warns(found, semper::warning::deadlock) ==
                (can_reach(g, [&](int v) { return g.is_deadlock(v); }) && !property.has("deadlock")));
        REQUIRE(warns(found, semper::warning::unfair_states) ==
                can_reach(g, [&](int v) { return !exam.naive.is_fair(v); }));
        if (!property.has("->")) REQUIRE(!warns(found, semper::warning::unfired_trigger));
    }
    for (const int count : verdicts) CHECK(count > 10);
}

TEST_CASE("a pass warns of a trigger exactly if it never fires") {
    int warnings = 0;
    for (unsigned seed = 0; seed < rounds(1000); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl left = roll.path(roll.below(3), roll.one_in(4)), right = roll.path(roll.below(3), false);
        if (left.has("->") || right.has("->")) continue;
        const bool is_later = !roll.one_in(3);
        const ctl property{is_later ? "G" : "initially", {{"->", {left, right}}}};
        examiner exam(g, property);
        const auto found = exam.examine({&g});
        if (!found || warns(found, semper::warning::unfair_states)) continue;
        INFO(found);
        const bool fires = can_reach(g, [&](int v) {
            return (is_later || g.distances()[static_cast<std::size_t>(v)] == 0) && exam.naive.can_be(true, left, v);
        });
        CHECK(warns(found, semper::warning::unfired_trigger) == !fires);
        warnings += fires ? 0 : 1;
    }
    CHECK(warnings > 10);
}

TEST_CASE("under limits the answer is the true one, or inconclusive") {
    int answers = 0, shrugs = 0;
    for (unsigned seed = 0; seed < rounds(1000); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl property = roll.property(5);
        examiner exam(g, property);
        for (int tries = 0; tries < 3; ++tries) {
            const semper::options limits = random_limits(roll, static_cast<int>(g.vertices.size()), 30'000);
            INFO("states ", limits.max_states, ", depth ", limits.max_depth, ", memory ", limits.max_memory);
            ++(exam.examine({&g}, &limits).reason.empty() ? answers : shrugs);
            examiner::examine_counts(g, semper::explore(graph_model{&g}, limits));
        }
    }
    CHECK(answers > 100);
    CHECK(shrugs > 100);
}

TEST_CASE("limits that the model fits in change nothing") {
    for (unsigned seed = 0; seed < rounds(500); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl property = roll.property(5);
        const semper::statistics all = semper::explore(graph_model{&g});
        REQUIRE(all.complete);
        examiner::examine_counts(g, all);
        const semper::options limits{.max_states = all.states, .max_depth = all.depth + 1};
        examiner exam(g, property);
        REQUIRE(exam.examine({&g}, &limits).verdict == exam.expected);
    }
}

TEST_CASE("long graphs, where fixed points take many passes and automata meet few states") {
    for (unsigned seed = 0; seed < rounds(80); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const int size = roll.pick({100, 300, 700});
        const graph g = roll.long_graph(size);
        const ctl far{"E", {{"F", {{"&", {roll.condition(1), roll.state(1)}}}}}};
        const auto everywhere = [&] { return ctl{"A", {{"G", {{roll.pick({"|", "<->"}), {far, roll.state(1)}}}}}}; };
        const ctl property = roll.one_in(2) ? everywhere() : roll.property(4);
        examiner exam(g, property);
        static_cast<void>(exam.examine({&g}));
        const semper::options limits = random_limits(roll, size, 200'000);
        INFO("states ", limits.max_states, ", depth ", limits.max_depth, ", memory ", limits.max_memory);
        static_cast<void>(exam.examine({&g}, &limits));
    }
}

TEST_CASE("long lassos in models too wide to search to that depth") {
    int lassos = 0;
    for (unsigned seed = 0; seed < rounds(12); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl property{roll.pick({"F", "G"}), {{roll.pick({"F", "G"}), {roll.path(roll.below(3), false)}}}};
        const semper::options limits{.max_states = 100'000};
        const auto found = examiner(g, property).examine({&g, 23, 1 << 30}, &limits);
        lassos += found.trace && found.trace->loop ? 1 : 0;
    }
    CHECK(lassos > 0);
}

TEST_CASE("counters that multiply the states change no answer") {
    for (unsigned seed = 0; seed < rounds(40); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const graph g = roll.small_graph();
        const ctl property = roll.property(5);
        examiner exam(g, property);
        const auto model = roll.pick<graph_model>({{&g, 3000, 1}, {&g, 1, 4093}, {&g, 150, 64}, {&g, 31, 32}});
        static_cast<void>(exam.examine(model));
        const semper::options limits = random_limits(roll, roll.pick({200, 20'000}), 2'000'000);
        INFO("states ", limits.max_states, ", depth ", limits.max_depth, ", memory ", limits.max_memory);
        static_cast<void>(exam.examine(model, &limits));
    }
}
