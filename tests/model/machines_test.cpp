#include <semper/machines.hpp>

#include "support/dice.hpp"
#include "support/printed.hpp"

#include <doctest/doctest.h>

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using support::message_of;
using numbers = std::vector<int>;
using table = semper::transition_system<int, int>;

namespace {

template <class T>
std::multiset<T> bag(const std::vector<T>& all) {
    return {all.begin(), all.end()};
}

struct branches {
    std::multiset<numbers> paths, traces;

    void walk(const support::graph& g, numbers path, numbers word, std::size_t depth) {
        const auto& edges = g.at(path.back()).edges;
        if (word.size() == depth || edges.empty()) {
            paths.insert(path);
            traces.insert(word);
            return;
        }
        path.push_back(0);
        word.push_back(0);
        for (const auto& each : edges) {
            path.back() = each.target;
            word.back() = each.action;
            walk(g, path, word, depth);
        }
    }
};

std::multiset<numbers> distinct(const std::multiset<numbers>& all) {
    const std::set<numbers> once(all.begin(), all.end());
    return {once.begin(), once.end()};
}

void compare_neighbours(const support::graph& g, const table& system, int v) {
    std::set<int> after, before, before_by_0;
    for (const auto& each : g.at(v).edges) after.insert(each.target);
    for (int u = 0; u < static_cast<int>(g.vertices.size()); ++u)
        for (const auto& each : g.at(u).edges) {
            if (each.target == v) before.insert(u);
            if (each.target == v && each.action == 0) before_by_0.insert(u);
        }
    CHECK(bag(semper::post(system, v)) == std::multiset<int>(after.begin(), after.end()));
    CHECK(bag(semper::pre(system, v)) == std::multiset<int>(before.begin(), before.end()));
    CHECK(bag(semper::pre(system, v, 0)) == std::multiset<int>(before_by_0.begin(), before_by_0.end()));
    CHECK(semper::post(system, v, 1).empty() == !g.enables(v, 2));
}

}  // namespace

TEST_CASE("neighbours, reachable states and runs are those of the graph") {
    for (unsigned seed = 0; seed < support::rounds(100); ++seed) {
        CAPTURE(seed);
        const support::graph g = support::dice(seed).small_graph();
        const std::size_t depth = seed % 4;
        const numbers distances = g.distances();
        table system;
        branches naive;
        std::multiset<int> reached, near;
        for (const int v : g.initial) {
            system.start(v);
            naive.walk(g, {v}, {}, depth);
        }
        for (int v = 0; v < static_cast<int>(g.vertices.size()); ++v) {
            for (const auto& each : g.at(v).edges) system.edge(v, each.action, each.target);
            const int distance = distances[static_cast<std::size_t>(v)];
            if (distance >= 0) reached.insert(v);
            if (distance >= 0 && distance <= static_cast<int>(depth)) near.insert(v);
        }
        compare_neighbours(g, system, static_cast<int>(seed % g.vertices.size()));
        CHECK(bag(semper::reachable_states(system)) == reached);
        CHECK(bag(semper::reachable_states(system, {.max_depth = depth})) == near);
        CHECK(bag(semper::paths(system, depth)) == distinct(naive.paths));
        CHECK(bag(semper::traces(system, depth)) == distinct(naive.traces));

        const auto runs = semper::executions(system, depth);
        REQUIRE(runs.size() == naive.paths.size());
        CHECK(semper::replay(system, runs.back().code).states == runs.back().states);
        for (int last = 0; depth == 2 && last < 9; ++last) {
            const numbers word{last / 3, last % 3};
            CHECK(semper::has_trace(system, word) == naive.traces.contains(word));
        }
    }
}

TEST_CASE("labels are atoms, in text and typed") {
    table system{0};
    system.edge(0, 7, 1).edge(1, 8, 2).label("paid", {1, 2}).label("odd", [](int s) { return s % 2 == 1; });
    const table before = system;
    system.final_states({2});

    CHECK(semper::check(system, "G (odd -> paid) && F final").warnings.empty());
    CHECK(semper::check(system, "G (paid -> odd)").trace->states == numbers{0, 1, 2});
    CHECK(semper::check(system, semper::eventually(system.is("odd"))));
    CHECK(!semper::check(system, semper::always(system.is("paid"))));
    CHECK(semper::check(semper::interleave(semper::named("a", system), semper::named("b", before)),
                        "F (a.final && b.paid)"));
    CHECK(semper::explore(before).deadlocks == 1);
    CHECK(semper::explore(system).deadlocks == 0);
    CHECK(system.labels(1) == std::vector<std::string>{"paid", "odd"});
    CHECK(semper::label_traces(before, 1) == std::vector<std::vector<std::vector<std::string>>>{{{}, {"paid", "odd"}}});
    CHECK(support::printed(semper::execution_tree(system, 5)) == "0\n  7 -> 1\n    8 -> 2\n");

    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { return system.is("pad"); }), "did you mean `paid`");
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { system.label("odd", {1}); }), "declared twice");
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { system.label("G", {1}); }), "a word of the formula");
    CHECK_MENTIONS(message_of<semper::model_error>([] { return semper::reachable_states(table{}); }), "no initial");
    CHECK_MENTIONS(message_of<semper::model_error>([] { return semper::has_trace(table{}, {1}); }), "no initial");
}

TEST_CASE("a table goes by the identity of its states") {
    const std::string one = "on", other = "on", lengthy(2000, 'x');
    semper::transition_system<std::string_view, bool> views{one};
    views.edge(other, true, lengthy).edge(lengthy, false, "on");
    CHECK(views.listed_states().size() == 2);
    CHECK(semper::post(views, "on", true) == std::vector<std::string_view>{lengthy});
}

TEST_CASE("two lambdas make a model, which may be infinite or broken") {
    const auto counter = semper::make_transition_system<int, int>([] { return 0; },
                                                                  [](int n, auto&& step) {
                                                                      if (n == 5000)
                                                                          throw std::runtime_error("too far");
                                                                      step(0, [](int& m) { ++m; });
                                                                      step(1, n);
                                                                  });
    CHECK(semper::post(counter, 4) == numbers{5, 4});
    CHECK(semper::reachable_states(counter, {.max_depth = 2}) == numbers{0, 1, 2});
    CHECK_MENTIONS(
        message_of<semper::limit_error>([&] { return semper::reachable_states(counter, {.max_states = 9}); }),
        "max_states");
    CHECK_MENTIONS(message_of<semper::limit_error>([&] { return semper::paths(counter, 60, {.max_memory = 1 << 20}); }),
                   "max_memory");
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::reachable_states(counter); }), "too far");
}

TEST_CASE("a state machine runs words, and may refuse") {
    semper::state_machine<int, char> even_a(0);
    even_a.edge(0, 'a', 1).edge(1, 'a', 0).edge(0, 'b', 0).accepting({0});
    CHECK(even_a.accepts(std::string_view("baab")));
    CHECK(!even_a.accepts({'a'}));
    CHECK(even_a.run({'b', 'a'}) == 1);
    CHECK(!even_a.run({'a', 'b'}));
    CHECK(!even_a.run({'c'}));
    CHECK(semper::check(even_a, "G F accepting"));
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { even_a.edge(1, 'a', 1); }), "the state 1 has two edges");

    semper::state_machine<int, char> stack(0, {'+', '-', '?'}, [](int n, char input) -> std::optional<int> {
        if (input == '?') return semper::bounded<0, 9>(5 * n) / 5;
        if (input == '-' && n == 0) throw std::logic_error("empty");
        if (input == '+' && n == 2) return std::nullopt;
        return input == '+' ? n + 1 : n - 1;
    });
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::explore(stack); }), "empty");
    stack.rejects<std::logic_error>();
    CHECK(!stack.run({'-'}));
    CHECK(!stack.run({'+', '+', '+'}));
    CHECK(stack.run({'+', '+', '-'}) == 1);
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::explore(stack); }), "outside bounded");
}

TEST_CASE("Mealy and Moore machines convert to each other") {
    for (unsigned seed = 0; seed < support::rounds(50); ++seed) {
        support::dice roll(seed);
        semper::mealy<int, int, int> machine(0);
        int next[4][2], output[4][2];
        for (int cell = 0; cell < 8; ++cell) {
            const int s = cell / 2, input = cell % 2;
            next[s][input] = roll.one_in(8) ? -1 : roll.below(4);
            output[s][input] = roll.below(3);
            if (next[s][input] >= 0) machine.edge(s, input, output[s][input], next[s][input]);
        }
        machine.final_states({0});
        const auto moore = semper::to_moore(machine, 9);
        const auto back = semper::to_mealy(moore);
        numbers word;
        std::optional<numbers> expected = numbers{};
        for (int s = 0; expected && word.size() < 6;) {
            word.push_back(roll.below(2));
            expected->push_back(output[s][word.back()]);
            s = next[s][word.back()];
            if (s < 0) expected.reset();
        }
        CHECK(machine.run(word) == expected);
        CHECK(back.run(word) == expected);
        if (expected) expected->insert(expected->begin(), 9);
        CHECK(moore.run(word) == expected);
        CHECK(back.is_final({0, 1}));
        CHECK(!back.is_final({1, 1}));
    }

    semper::state_machine<int, char> steps(0);
    steps.edge(0, 'a', 1).edge(1, 'a', 2);
    const semper::moore<int, char, int> listed(steps, {{0, 10}, {1, 11}});
    CHECK(listed.run({'a'}) == numbers{10, 11});
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return listed.run({'a', 'a'}); }),
                   "the state 2 has no output");
    CHECK(semper::check(to_mealy(semper::moore(steps, [](int s) { return -s; })), "X does(output == -2)"));
}
