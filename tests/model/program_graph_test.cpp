// Program graphs as users meet them: initial states, atoms, footprints, reports and errors.
#include <semper/semper.hpp>

#include "support/printed.hpp"

#include <doctest/doctest.h>

#include <array>
#include <string>
#include <variant>
#include <vector>

namespace {

using doctest::Contains;
using semper::element;
using semper::model_error;
using semper::verdict;
using support::printed;

enum class at : signed char { a = -2, b, c, unused };
enum class act { go, back, never };
struct note {
    char kind = 0;
    int number = 0;
};
struct common {
    std::array<int, 2> cells{};
    bool flag = false;
    semper::channel<int, 2> queue;
    semper::bag<note, 2, semper::lossy> post;
    semper::channel<int> call;
    semper::broadcast<> alarm;
    std::array<semper::mutex, 2> locks;
    semper::condition_variable ready;
};
struct own {
    int x = 0, y = 0;
};
using graph = semper::program_graph<at, act, own, common>;

auto copies_of(const graph& one) { return semper::compose(semper::copies<2>(one)); }
auto both(const graph& first, const graph& second) { return semper::compose(first, second); }

bool has(const std::string& text, const char* part) {
    CAPTURE(text);
    CAPTURE(part);
    CHECK(text.find(part) != std::string::npos);
    return true;
}

/// The error that comes of a graph p, after `write`, beside an idle q.
template <class Write>
std::string error_of(const Write& write) {
    try {
        graph p{"p", at::a};
        write(p);
        static_cast<void>(both(p, graph{"q", at::a}));
    } catch (const model_error& error) {
        return error.what();
    }
    return "no error";
}

static_assert(semper::detail::is_flat_data<decltype(both(std::declval<graph>(), std::declval<graph>()))::state>());
static_assert(semper::detail::is_plain_data<semper::graph_action>() && sizeof(semper::graph_action) == 8);

}  // namespace

TEST_CASE("too many initial values are refused before any is made") {
    struct large {
        int x, y;
        std::array<char, 1 << 14> rest;
    };
    semper::program_graph<int, void, large> idle{"idle", 0};
    const std::vector<int> values(2049);
    idle.domain(&large::x, values);
    CHECK_THROWS_WITH_AS(idle.domain(&large::y, values), Contains("4,194,304 initial values"), semper::model_error);
}

TEST_CASE("the initial states are the product of locations and of the values that meet the conditions") {
    graph p{"p", {at::a, at::c}, own{.y = 7}};
    p.domain(&own::x, std::vector{0, 1, 2, 3}).initially([](const own& o) { return o.x % 2 == 1; });
    const auto system = both(p, graph{"q", at::b})
                            .domain(element(&common::cells, 1), {1, 2, 3})
                            .domain(&common::flag, {false, true})
                            .initially([](const common& c) { return c.flag == (c.cells[1] == 2); });
    CHECK(system.initial().size() == 2 * 2 * 3);
    CHECK(semper::check(system, "G ((p.x == 1 | p.x == 3) & p.y == 7 & q.b & (flag <-> cells[1] == 2))").stats.states ==
          12);
    CHECK(semper::check(system, "initially p.a").verdict == verdict::violated);
    CHECK(copies_of(p).initial().size() == 16);
}

TEST_CASE("typed atoms bind by name, in any composition") {
    graph p{"p", at::a};
    p.edge(at::a, act::go, at::b).choose({4, 5}).then(element(&common::cells, 1), [](own& o, int& cell, int v) {
        o.x = cell = v;
    });
    p.edge(at::b, act::back, at::c);
    const auto is_five = [](const own& o) { return o.x == 5; };
    const auto agree = semper::where("agree", p[0], p[1], element(&common::cells, 1),
                                     [](const own& l, const own& r, int cell) { return cell == l.x || cell == r.x; });
    const auto examine = [&](const auto& system) {
        using formula = semper::formula<std::remove_cvref_t<decltype(system)>>;
        CHECK(semper::check(system, formula(EF(p[1].in(at::b) && p[0].in(at::a) && p[1].where(is_five)))));
        CHECK(semper::check(system, formula(always(implies(p[1].in(at::a), !p[1].where(is_five))))));
        CHECK(semper::check(system, formula(always(implies(p[1].does(act::go), next(p[1].in(at::b)))))));
        CHECK(semper::check(system, formula(always(iff(p[0].enabled(), !p[0].in(at::c))))));
        CHECK(semper::check(system, formula(always(!p[1].does(act::back)))).verdict == verdict::violated);
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, formula(EF(p[2].in(at::a))))),
                             Contains("p[2], which the model does not have"), model_error);
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, formula(EF(p.in(at::a))))), Contains("say which"),
                             model_error);
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, formula(EF(p[0].in(at::unused))))),
                             Contains("`p[0].unused` speaks of p[0], which has no such location"), model_error);
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, formula(EF(p[0].enabled(act::never))))),
                             Contains("p[0].never"), model_error);
        const semper::program_graph<at> impostor{"p", at::a};
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, formula(EF(impostor[0].in(at::a))))),
                             Contains("other types"), model_error);
        CHECK_THROWS_AS(static_cast<void>(semper::check(system, "EF p[0].unused")), semper::parse_error);

        const auto found = semper::check(system, formula(EF(p[1].where("x is five", is_five))));
        has(printed(found), "EF \"x is five\"");
        const auto first = semper::component(system, p[0]), second = semper::component(system, p[1]);
        CHECK(first(found.trace->states.back()).at == at::a);
        CHECK(second(found.trace->states.back()).locals.x == 5);
        CHECK_THROWS_WITH_AS(static_cast<void>(semper::component(system, p[2])), Contains("p[2], which"), model_error);
    };
    const auto at_run_time = semper::compose(semper::copies(2, p));
    examine(at_run_time);
    const auto namesake = semper::where("agree", p[0], [](const own& o) { return o.x == 0; });
    CHECK(semper::check(at_run_time, always(implies(agree, namesake))).verdict == verdict::violated);
    has(printed(semper::check(at_run_time, always(agree))), "holds: G agree\n");
    examine(semper::interleave(semper::unfold(semper::program_graph<int>{"idle", 0}), copies_of(p)));

    semper::program_graph<at, act, own> alone{"p", at::a};
    alone.edge(at::a, act::go, at::b).choose({4, 5}).then([](own& o, int v) { o.x = v; });
    alone.edge(at::b, act::back, at::c);
    examine(semper::interleave<2>(unfold(alone)));
}

TEST_CASE("a footprint is what the callbacks are handed") {
    graph p{"p", at::a};
    p.edge(at::a, at::a).when([](const own& o) { return o.x > 0; });
    p.edge(at::a, at::a).then(&common::flag, element(&common::cells, 1), [](bool flag, auto& cell) {
        cell = flag ? 1 : 0;
    });
    p.edge(at::a, at::a).then([](own& o, const common& c) { o.x = c.cells[0]; });
    p.edge(at::a, at::a).when(&common::flag).send(&common::queue, &own::x);
    p.edge(at::a, at::a).receive(&common::queue, &own::x).then([](const own& o, common& c) { c.cells[0] = o.x; });
    std::string all;
    for (const auto& edge : p.table().edges) {
        all += edge.touches.writes_locals ? "W" : edge.touches.reads_locals ? "R" : "-";
        for (const auto& each : edge.touches.shared) all += (each.writes ? " w:" : " r:") + each.path;
        all += '\n';
    }
    CHECK(all == "R\n- r:flag w:cells[1]\nW r:\nR r:flag w:queue\nW w:queue w:\n");
}

TEST_CASE("a deadlock's report says who waits for what") {
    graph p{"p", at::a}, q{"q", at::a};
    p.edge(at::a, at::b).lock(element(&common::locks, 0)).send(&common::queue, 1).send(&common::queue, 2);
    p.edge(at::b, at::c).lock(element(&common::locks, 1));
    p.edge(at::b, at::c).send(&common::queue, 3);
    p.edge(at::b, at::c).receive(&common::post);
    p.edge(at::b, at::b).optional();
    q.edge(at::a, at::b).lock(element(&common::locks, 1));
    q.edge(at::b, at::c).send(&common::call, 1);
    q.edge(at::b, act::back, at::c).when(&common::flag);
    q.edge(at::b, at::a).when("flag is up", &common::flag);
    q.edge(at::b, at::a).when("flag is up", &common::flag).send(&common::call, 2);
    p.edge(at::c, at::c).receive(&common::call).send(&common::post, {'n', 1});
    q.edge(at::c, at::c).receive(&common::queue);
    const std::string report = printed(semper::check(both(p, q), "G !(deadlock & p.b)"));
    has(report, "p, at b, waits to lock locks[1], which q holds, or for room in queue, or for a message in post\n");
    has(report, "q, at b, waits to send on call, or for the guard of back, b -> c (program_graph_test.cpp:");
    has(report, "or for [flag is up] to take b -> a (program_graph_test.cpp:");
    has(report, "or to send on call if [flag is up]\n");
    has(report, "queue: [1, 2],\n");
    has(report, "post: [], locks: [{locked: true}, {locked: true}], ready: {waiting: 0}}");
}

TEST_CASE("only final locations excuse a terminal state, and a spurious wake-up does not") {
    graph p{"p", at::a}, q{"q", at::a};
    const auto lock = element(&common::locks, 0);
    p.edge(at::a, at::b).lock(lock).wait(&common::ready, lock);
    p.edge(at::b, at::c).wake(&common::ready, lock).unlock(lock);
    q.edge(at::a, at::c).notify_one(&common::ready);
    p.final(at::c);
    q.final(at::c);
    has(printed(semper::check(both(p, q), "G !deadlock")), "  p, at b, waits to be notified on ready\nAt step");
    CHECK(semper::check(both(p, q), "G (p.c -> !deadlock) & G (ready.waiting == 1 -> p.b) & G !locks[0].locked"));
    has(printed(semper::check(both(p, q), "EF (p.c & q.a)")), "p: to c (spurious)");
    p.edge(at::b, at::c).time_out(&common::ready, lock).unlock(lock);
    CHECK(semper::check(both(p, q), "G !deadlock"));
}

TEST_CASE("a process that wakes and notifies in one step does not notify itself") {
    graph p{"p", at::a};
    const auto lock = element(&common::locks, 0);
    p.edge(at::a, at::b).lock(lock).wait(&common::ready, lock);
    p.edge(at::b, act::go, at::c).time_out(&common::ready, lock).notify_one(&common::ready).unlock(lock);
    CHECK(semper::check(copies_of(p), "G (go -> X ready.waiting == 0) & F (p[0].c & p[1].c)"));
}

TEST_CASE("a failed assertion violates any property") {
    graph p{"p", at::a}, q{"q", at::a};
    p.edge(at::a, at::a).then([](own& o) { ++o.x; }).asserts("x is small", [](const own& o) { return o.x < 3; });
    const auto result = semper::check(both(p, q), "G p.a");
    REQUIRE(result.verdict == verdict::violated);
    CHECK(result.trace->actions.size() == 2);
    has(printed(result), "p fails the assertion \"x is small\" on its edge a -> a (program_graph_test.cpp:");

    q.edge(at::a, at::b).unlock(element(&common::locks, 1));
    has(printed(semper::check(both(p, q), "G p.a")), "q unlocks locks[1], which it does not hold");
}

TEST_CASE("a bag forgets the order of sending, and actions go by their channels") {
    graph p{"p", at::a}, q{"q", at::a};
    p.edge(at::a, at::b).send(&common::post, {'x', 1}).send(&common::post, {'y', 2});
    p.edge(at::a, at::b).send(&common::post, {'y', 2}).send(&common::post, {'x', 1});
    p.edge(at::b, at::c).send(&common::alarm);
    q.edge(at::a, at::b).receive(&common::alarm);
    q.edge(at::c, at::c).receive(&common::post);
    const auto system = both(p, q);
    CHECK(semper::explore(system).states == 1 + 4 + 4);
    CHECK(semper::check(system, "does(\"post!\") & X (post.size == 2) & G (q.alarm -> X q.b) & G (p.b -> !post)"));
    has(printed(semper::check(system, "EF (q.b & post.size == 1)")), "p -> q: alarm");
    has(printed(semper::check(system, "G !does(\"post lost\")")), "2  post lost");
}

TEST_CASE("a broadcast goes by the labels and channels of the edges that receive it") {
    graph p{"p", at::a}, q{"q", at::a};
    p.edge(at::a, at::b).send(&common::alarm);
    p.edge(at::b, at::b).receive(&common::queue);
    q.edge(at::a, at::b).receive(&common::alarm);
    q.edge(at::a, act::go, at::c).receive(&common::alarm).send(&common::queue, 1);
    q.edge(at::b, act::never, at::c).receive(&common::alarm);
    const auto system = semper::compose(p, semper::copies<2>(q));
    has(printed(semper::check(system, "G !go")), "p -> q[0], q[1]: alarm go queue!");
    CHECK(semper::check(system, "G !never & (go <-> X (q[0].c | q[1].c)) & (go <-> does(\"queue!\")) & does(q[1])"));

    const auto crowd = [&](int count) { return semper::compose(p, semper::copies(count, q)); };
    CHECK_NOTHROW(crowd(16));
    CHECK_THROWS_WITH_AS(crowd(17), Contains("labels combine in more than 2^32 ways"), model_error);
}

TEST_CASE("in a rendezvous each process acts by its own label alone") {
    graph p{"p", at::a};
    p.edge(at::a, act::go, at::b).send(&common::call, 1);
    p.edge(at::a, act::back, at::c).receive(&common::call);
    const auto examine = [&](const auto& system) {
        CHECK(semper::check(system, "F p[1].go").verdict == verdict::violated);
        CHECK(semper::check(system, "go & back & p[0].call & p[1].call & (p[1].go <-> X p[1].b)"));
        CHECK(semper::check(system, iff(p[1].does(act::back), next(p[1].in(at::c)))));
        CHECK(semper::check(system,
                            iff(semper::does(semper::actions_of(system, "p[1]", act::go)), next(p[1].in(at::b)))));
    };
    examine(copies_of(p));
    graph q{"q", at::a};
    q.edge(at::a, act::go, at::a).send(&common::call, 1);
    q.edge(at::a, act::back, at::a).receive(&common::call);
    const auto pair = copies_of(q);
    using fairness = semper::fairness<std::remove_const_t<decltype(pair)>>;
    CHECK(semper::check(pair, "G F q[1].go", fairness().weak_per_process(pair, act::go)));
    const auto idle = semper::unfold(semper::program_graph<int>{"idle", 0});
    examine(semper::hide(semper::interleave(semper::constrain(copies_of(p), "true"), idle), {}));
}

TEST_CASE("labels, variables and messages may be of any type that has an identity") {
    using letter = std::variant<bool, note>;
    struct office {
        semper::channel<std::string, 2> words;
        semper::bag<letter, 2> letters;
        semper::channel<bool> answer;
        std::vector<int> counts{0, 0};
    };
    struct diary {
        std::vector<std::string> read;
    };
    semper::program_graph<int, std::string, void, office> writer{"writer", 0};
    writer.edge(0, "write", 1)
        .send(&office::words, "hello")
        .send(&office::letters, note{'n', 3})
        .send(&office::letters, true);
    writer.edge(1, "ask", 2).choose({false, true}).send(&office::answer, [](bool yes) { return yes; });
    semper::program_graph<int, void, diary, office> reader{"reader", 0};
    reader.edge(0, 0).receive(&office::words).then([](diary& d, const std::string& word) { d.read.push_back(word); });
    reader.edge(0, 0).receive(&office::letters).when([](const letter& l) { return l.index() == 1; });
    reader.edge(0, 1).receive(&office::answer).then(element(&office::counts, 1), [](int& count, bool yes) {
        count = yes ? 2 : 1;
    });
    const auto system = semper::compose(writer, reader);
    CHECK(semper::explore(system).states == 1 + 4 + 4 * 2);
    CHECK(semper::check(system, EF(semper::where(element(&office::counts, 1), [](int count) { return count == 2; }))));
    has(printed(semper::check(system, "EF (reader.read.size == 1 & letters.size == 1 & writer.at == 2)")),
        "read: [\"hello\"]}, words: [], letters: [true]");
    CHECK(semper::check(system, always(implies(reader.does("answer"), writer.in(1)))));
}

TEST_CASE("a change to a graph leaves its earlier copies and models as they were, and its name in place") {
    graph p{"p", at::a};
    const auto edge = p.edge(at::a, at::b);
    const std::string* const name = &p.name();
    const graph copy = p;
    const auto before = copies_of(p);
    edge.when(&common::flag);
    p.final(at::a);
    CHECK(&p.name() == name);
    CHECK(semper::explore(copies_of(p)).states == 1);
    CHECK(semper::explore(before).states == 4);
    CHECK(semper::explore(copies_of(copy)).states == 4);
}

TEST_CASE("each mistake in a model is named") {
    const auto lock = element(&common::locks, 0);
    const auto effect = [](own& o) { o.x = 1; };
    has(error_of([](graph& p) { p = {"q", at::a}; }), "two components are named q");
    has(error_of([](graph& p) { p = {"flag", at::a}; }), "a component and a shared variable are both named flag");
    has(error_of([](graph& p) { p = {"my graph", at::a}; }), "`my graph` cannot be spelled");
    has(error_of([](graph& p) { p = {"p", std::initializer_list<at>{}}; }), "p has no initial location");
    has(error_of([](graph& p) { p.final(at::c); }), "p has no location c");
    has(error_of([](graph& p) { p.initially([](const own& o) { return o.x > 0; }); }), "no values of p's variables");
    has(error_of([](graph& p) { p.initially([](const own&) { return true; }).domain(&own::x, {1}); }), "domains first");
    has(error_of([](graph& p) { p.edge(at::a, at::b).send(&common::queue, 1); }),
        "p's edge a -> b (program_graph_test.cpp:");
    has(error_of([](graph& p) { p.edge(at::a, at::b).send(&common::alarm); }), "sends on alarm, but nobody receives");
    has(error_of([](graph& p) { p.edge(at::a, at::b).receive(&common::queue); }), "from queue, but nobody sends");
    has(error_of([](graph& p) {
            p.edge(at::a, at::b).send(&common::call, 1);
            p.edge(at::a, at::b).receive(&common::call);
        }),
        "sends on call, but nobody else receives");
    has(error_of([](graph& p) { p.edge(at::a, at::b).lock(element(&common::locks, 2)); }), "no element locks[2]");
    has(error_of([&](graph& p) { p.edge(at::a, at::b).wait(&common::ready, lock); }), "no edge from its target wakes");
    has(error_of([&](graph& p) {
            p.edge(at::a, at::b).wait(&common::ready, lock);
            p.edge(at::b, at::a).lock(lock);
        }),
        "must wake or time_out");
    has(error_of([&](graph& p) { p.edge(at::a, at::b).then(effect).when(&common::flag); }), "put those first");
    has(error_of([&](graph& p) { p.edge(at::a, at::b).then(effect).send(&common::call, &own::x); }), "put those first");
    has(error_of([](graph& p) { p.edge(at::a, at::b).receive(&common::queue, &own::x).when(&common::flag); }),
        "write receive(channel).when(g).then(store)");
    has(error_of([](graph& p) { p.edge(at::a, at::b).send(&common::call, 1).send(&common::alarm); }), "two rendezvous");
    has(error_of([](graph& p) { static_cast<void>(semper::copies(0, p)); }), "but not 0");
}
