// A chain of calls on a temporary gives a value, so a reference may keep it.
#include <semper/automata.hpp>
#include <semper/doctest.hpp>
#include <semper/machines.hpp>
#include <semper/parameterized.hpp>
#include <semper/random_testing.hpp>
#include <semper/run/properties.hpp>

#include <doctest/doctest.h>

#include <stdexcept>
#include <type_traits>
#include <vector>

namespace {

/// Whether the expression is no reference.
#define IS_VALUE(...) !std::is_reference_v<decltype(__VA_ARGS__)>

struct tally {
    int count = 0;
    void add(int amount) {
        if (count + amount > 3) throw std::range_error("full");
        count += amount;
    }
};
enum class place { first, second };
using table = semper::transition_system<int, char>;

}  // namespace

TEST_CASE("a reference keeps the model of an object") {
    const auto& model = semper::object(tally{})
                            .observe("count", &tally::count)
                            .call("add", &tally::add, semper::values(1, 2))
                            .when([](const tally& t) { return t.count < 3; })
                            .at_most(2)
                            .rejects<std::range_error>();
    CHECK_HOLDS(model, "G count <= 3");
    CHECK_VIOLATED(model, "G count <= 2");
    static_assert(IS_VALUE(semper::object(tally{}).ignore_hidden_state()));
    static_assert(IS_VALUE(semper::object(tally{}).call("add", &tally::add, semper::values(1))));
}

TEST_CASE("a reference keeps a table, its fairness, its names and its properties") {
    const auto& model = table{0}.start(1).edge(0, 'a', 0).edge(0, 'b', 1).label("done", {1}).final_states({1});
    const auto& fair = semper::fairness<table>().strong('a').weak('b');
    CHECK_VIOLATED(model, "F done");
    CHECK_HOLDS(model, "F done", fair);

    const auto& names = semper::propositions<table>().state("zero", [](int s) { return s == 0; }).action("go", 'b');
    CHECK_HOLDS(model, semper::parse("G (go -> X !zero)", names));
    const auto& listed = semper::properties<table>().add("ends", "F done", fair).add("G !deadlock");
    CHECK(listed.size() == 2);
    static_assert(IS_VALUE(semper::random_inputs<table>().weight('a', 2)));
    static_assert(IS_VALUE(semper::fairness<table>().weak_per_key({1, 2}, [](char c) { return int{c}; })));
}

TEST_CASE("a reference keeps a machine or an automaton") {
    const auto& machine = semper::state_machine<int, char>(0).edge(0, 'a', 1).accepting({1});
    CHECK(machine.accepts({'a'}));
    const auto& reactor = semper::mealy<int, char, int>(0).edge(0, 'a', 7, 0).otherwise(9);
    CHECK(reactor.run({'a', 'b'}) == std::vector{7, 9});
    static_assert(IS_VALUE(semper::nfa<>().initial(0).edge(0, "p", 1).accepting(1)));
    static_assert(IS_VALUE(semper::buchi<>().initial(0).accepting(0).edge(0, "p", 0, {0})));
}

TEST_CASE("a reference keeps a program graph") {
    const auto make = [] {
        semper::program_graph<place, void, tally> graph{"p", place::first};
        graph.edge(place::first, place::second);
        return graph;
    };
    const auto& graph = make().final(place::second).domain(&tally::count, {1, 2, 3}).initially([](const tally& t) {
        return t.count > 1;
    });
    const semper::statistics counts = semper::explore(semper::unfold(graph));
    CHECK(counts.states == 4);
    CHECK(counts.deadlocks == 0);
    static_assert(IS_VALUE(std::declval<semper::parameterized<place>>().first(place::first).final(place::second)));
    static_assert(IS_VALUE(std::declval<semper::parameterized<place>&>()
                               .rule(place::first, place::first)
                               .none(semper::peers::others, place::second)));
}

TEST_CASE("a change to a program graph reaches neither its copies nor its models") {
    semper::program_graph<place, void, tally> graph{"p", place::first};
    const auto edge = graph.edge(place::first, place::second);
    const auto copy = graph;
    const auto before = semper::unfold(graph);
    graph.final(place::second);
    const auto between = semper::unfold(graph);
    edge.when([](const tally& t) { return t.count < 0; });
    for (const auto& unchanged : {before, semper::unfold(copy)}) {
        CHECK(semper::explore(unchanged).states == 2);
        CHECK(semper::explore(unchanged).deadlocks == 1);
        CHECK(unchanged.wires().facts[0].edge->clauses.empty());
    }
    CHECK(semper::explore(between).deadlocks == 0);
    CHECK(between.wires().facts[0].edge->clauses.empty());
    CHECK(semper::explore(semper::unfold(graph)).states == 1);
}

TEST_CASE("a call on a named builder changes it in place") {
    semper::fairness<table> fair;
    CHECK(&fair.weak('a').strong('b') == &fair);
    CHECK(fair.constraints().size() == 2);
}
