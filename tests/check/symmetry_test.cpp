#include <semper/automata.hpp>
#include <semper/doctest.hpp>
#include <semper/symmetry.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <numeric>
#include <optional>
#include <ostream>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace {

using doctest::Contains;
using semper::verdict;

enum class at : std::uint8_t { idle, waiting, critical };
enum class act { ask, enter, leave };
struct memory {
    int inside = 0;
    std::array<int, 3> history{};
};
struct visits {
    bool has_entered = false;
};
using process = semper::program_graph<at, act, visits, memory>;

/// With `is_odd` it is not let in while another is inside, though there is room.
process guest(int room, bool is_odd = false) {
    process graph{"guest", at::idle};
    graph.edge(at::idle, act::ask, at::waiting);
    graph.edge(at::waiting, act::enter, at::critical)
        .when(&memory::inside, [=](int inside) { return inside < room && (!is_odd || inside != 1); })
        .then(&memory::inside, [](visits& v, int& inside) {
            ++inside;
            v.has_entered = true;
        });
    graph.edge(at::critical, act::leave, at::idle).then(&memory::inside, [](int& inside) { --inside; });
    return graph;
}

auto hall(int count, int room) { return semper::compose(semper::copies(count, guest(room))); }

template <class Call>
std::string error_of(const Call& call) {
    try {
        static_cast<void>(call());
    } catch (const std::exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

TEST_CASE("structure shows that a property is symmetric, for more copies than any orbit could be tested for") {
    const auto guests = semper::copies(24, guest(1));
    const auto system = semper::symmetric(semper::compose(guests));
    std::vector<int> all(24);
    std::iota(all.begin(), all.end(), 0);
    semper::options limits;
    limits.max_depth = 9;
    const auto is_reduced = [&](const auto& property) {
        const auto found = semper::check(system, property, limits);
        return found.verdict == verdict::inconclusive &&
               found.notes.at(0) == "States are counted up to the symmetry of 24 copies.";
    };
    CHECK(is_reduced(always(semper::how_many(guests, at::critical) <= 1)));
    CHECK(is_reduced(always(semper::how_many(guests, [](const visits& v) { return v.has_entered; }) < 24)));
    CHECK(is_reduced(semper::for_all(all, [&](int i) {
        return always(
            implies(guests[i].in(at::critical), semper::where(&memory::inside, [](int n) { return n == 1; })));
    })));
    CHECK(is_reduced(always(!semper::deadlock && semper::for_all(all, [&](int i) {
        return implies(guests[i].in(at::critical), guests[i].where([](const visits& v) { return v.has_entered; }));
    }))));
}

TEST_CASE("predicates of one type that differ in what they capture are told apart") {
    const auto guests = semper::copies(3, guest(1));
    const auto system = semper::symmetric(semper::compose(guests)).fixed(&memory::history);
    for (int odd = 0; odd < 3; ++odd) {
        const auto stays_out = semper::for_all(std::array{0, 1, 2}, [&](int i) {
            return guests[i].where([is_odd = i == odd](const visits& v) { return !is_odd || !v.has_entered; });
        });
        const auto found = semper::check(system, always(stays_out));
        REQUIRE(found.verdict == verdict::violated);
        CHECK(found.trace->actions.size() == 2);
    }
}

TEST_CASE("how_many compares in each way") {
    const auto guests = semper::copies(3, guest(2));
    const auto system = semper::compose(guests);
    const auto inside = semper::how_many(guests, at::critical);
    CHECK_HOLDS(system, always(inside <= 2 && inside < 3 && inside != 3 && inside >= 0 && inside > -1));
    CHECK_HOLDS(system, always(iff(inside == 1, semper::parse("inside == 1"))));
    CHECK_VIOLATED(system, always(inside < 2));
}

TEST_CASE("an asymmetry is caught whichever copy has it, and the error shows both states") {
    for (int odd = 0; odd < 4; ++odd) {
        const auto system = semper::compose(semper::copies(4, [=](int i) { return guest(2, i == odd); }));
        const std::string error = error_of([&] { return semper::check(semper::symmetric(system), "G inside <= 2"); });
        CHECK(error.starts_with("semper: the model is not symmetric: with copies "));
        CHECK(error.c_str() == Contains("\n  first:  {guest: ["));
        CHECK(error.c_str() == Contains("\n  second: {guest: ["));
        CHECK(error.c_str() == Contains(": enter, so the second should have one like it"));
    }
    const auto one_ends = semper::copies(2, [](int i) {
        process graph = guest(1);
        if (i == 1) graph.final(at::idle);
        return graph;
    });
    CHECK(error_of([&] { return semper::explore(semper::symmetric(semper::compose(one_ends))); }) ==
          "semper: the model is not symmetric: guest[1] has the final location idle, and guest[0] does not");
}

TEST_CASE("what the property and the fairness single out is left out of the group") {
    const auto plain = hall(4, 1);
    const auto system = semper::symmetric(plain);
    const char* const served = "guest[1].waiting --> guest[1].critical";
    const std::string three =
        "States are counted up to the symmetry of 3 copies; the property or the fairness singles out the other 1.";

    const auto starves = semper::check(system, served);
    CHECK(starves.verdict == verdict::violated);
    CHECK(starves.notes == std::vector{three});

    semper::fairness<decltype(hall(0, 0))> fair;
    fair.strong(semper::actions_of(plain, "guest[1]")).weak(semper::actions_in(plain, act::leave));
    const auto is_served = semper::check(system, served, fair);
    CHECK(is_served);
    CHECK(is_served.notes == std::vector{three});

    const auto by_predicate = semper::check(
        system, semper::AG(semper::EF([](const auto& s) { return s.processes.first[2].at == at::critical; })));
    CHECK(by_predicate);
    CHECK(by_predicate.notes == std::vector{three});

    const auto each_fair = semper::check(system, served, semper::strongly_fair(system));
    CHECK(each_fair);
    CHECK(each_fair.notes.back() ==
          "Symmetry is switched off, since the property and the fairness tell all the copies apart.");
    CHECK(each_fair.stats.states == semper::explore(plain).states);
    CHECK_HOLDS(system, served, fair);
}

TEST_CASE("what cannot be combined with symmetry is switched off, with a note") {
    const auto system = semper::symmetric(hall(4, 1));
    semper::options limits;
    limits.partial_order = true;
    const auto found = semper::check(system, "G inside <= 1", limits);
    CHECK(found.notes.at(0).c_str() == Contains("symmetry is on"));
    CHECK(found.stats.states == semper::explore(system).states);
    CHECK(semper::check(system, semper::bad_prefixes(".* enter enter"))
              .notes.back()
              .starts_with("Symmetry is switched off, since an automaton"));
}

TEST_CASE("a trigger that fires only in some arrangements of an orbit draws no warning") {
    const auto system = semper::symmetric(hall(2, 1));
    CHECK_HOLDS(system, "G ((guest[0].critical -> !guest[1].critical) && (guest[1].critical -> !guest[0].critical))");
    CHECK(semper::check(
              system, "G ((guest[0].critical && inside == 0 -> false) && (guest[1].critical && inside == 0 -> false))")
              .warnings.size() == 2);
}

TEST_CASE("a trigger that is true only where it is not tested draws its warning") {
    const auto plain = hall(3, 1);
    for (const char* property :
         {"G (inside == 0 -> (guest[0].critical -> false))", "G (inside > 0 || (guest[0].critical -> false))",
          "G F (inside == 1 || (inside == 0 && (guest[0].critical -> false)))",
          "G (F inside == 0 && (inside == 0 -> (guest[0].critical -> false)))",
          "AG EF (inside == 0 && (guest[0].critical -> false))"}) {
        CAPTURE(property);
        const auto expected = semper::check(plain, property);
        const auto found = semper::check(semper::symmetric(plain), property);
        REQUIRE(expected.warnings.size() == 1);
        REQUIRE(found.warnings.size() == 1);
        CHECK(found.warnings[0].message == expected.warnings[0].message);
    }
}

/// A token goes round, and its holder is kept in many forms.
struct token {
    struct grant {
        semper::bounded<0, 3> to;
        int colour = 1;
    };
    struct state {
        std::optional<int> holder = 0;
        std::variant<std::monostate, grant> last{};
        std::bitset<3> has_held{1};
        std::vector<bool> is_holding{true, false, false};
        std::set<int> others{1, 2};
        std::map<int, int> counts{};
        std::deque<int> line{};
        std::array<int, 3> odometer{};
    };
    using action = int;
    int fatal_rounds = 100;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.odometer[2] == fatal_rounds) throw std::runtime_error("dropped by " + std::to_string(*s.holder));
        for (const int next : s.others)
            step(next, [&](state& t) {
                t.holder = next;
                t.last = grant{next + 1};
                t.has_held.set(static_cast<std::size_t>(next));
                t.is_holding = {next == 0, next == 1, next == 2};
                t.others.erase(next);
                t.others.insert(*s.holder);
                t.counts = {{next, 2}, {*s.holder, 1}};
                t.line = {*s.holder, next};
                t.odometer[2] = std::min(t.odometer[2] + 1, 3);
            });
    }
};

auto with_ids(token model) {
    using state = token::state;
    return semper::symmetric(model, 3)
        .ids(&state::holder, &state::others, &state::counts, &state::line)
        .ids({1, 3}, &token::grant::to);
}

TEST_CASE("ids are renumbered in every kind of container") {
    const auto system = with_ids({}).fixed(&token::state::odometer);
    CHECK(semper::explore(system).states == 6);
    CHECK_HOLDS(system, "G (is_holding[2] <-> holder == 2)");
    CHECK(error_of([] { return semper::explore(with_ids({})); }).c_str() == Contains("fixed(...)"));

    CHECK_HOLDS(system, "G (has_held[0] || has_held[1] || has_held[2])");
    CHECK(semper::check(system, "G !has_held[1]").trace->actions == std::vector{1});
    CHECK(semper::check(system, "G !is_holding[2]").trace->actions == std::vector{2});

    // The orbits loop in one step, and the model in two or three.
    const auto lasso = semper::check(system, "F G odometer[2] == 0");
    REQUIRE(lasso.trace->loop);
    CHECK(lasso.trace->actions.size() - *lasso.trace->loop >= 2);
    CHECK(lasso.trace->states[*lasso.trace->loop].line == lasso.trace->states.back().line);
}

TEST_CASE("a broken model is reported with a real trace") {
    const auto system = with_ids({2}).fixed(&token::state::odometer);
    CHECK(error_of([&] { return semper::explore(system); }) == error_of([] { return semper::explore(token{2}); }));
    const auto property = semper::always([](const token::state& s) { return s.odometer[2] < 1 || s.line.at(5) == 0; });
    CHECK(error_of([&] { return semper::check(system, property); }) ==
          error_of([&] { return semper::check(token{2}, property); }));
}

struct counters {
    struct state {
        std::array<std::uint8_t, 12> value{};
    };
    using action = int;

    [[nodiscard]] static state initial() { return {}; }
    static void successors(const state& s, auto&& step) {
        for (std::size_t i = 0; i < 12; ++i)
            step(0, [&](state& t) { t.value[i] = static_cast<std::uint8_t>((s.value[i] + 1) % 3); });
    }
};

TEST_CASE("a sample finds real counterexamples, and proves nothing") {
    const auto system = semper::symmetric(counters{}, 12).sampled();
    const auto below = [](int bound) {
        return semper::always(
            [=](const counters::state& s) { return std::accumulate(s.value.begin(), s.value.end(), 0) < bound; });
    };
    CHECK(semper::explore(system).states == 91);
    CHECK(semper::check(system, below(24)).trace->actions.size() == 24);
    const auto unproved = semper::check(system, below(25));
    CHECK(unproved.verdict == verdict::inconclusive);
    CHECK(unproved.reason.starts_with("If the model and the property are symmetric, the property holds."));
    CHECK(semper::check(system, "AG EF value[0] == 1").verdict == verdict::inconclusive);
    // Footprints make the proof cheap, so nothing is sampled.
    CHECK_HOLDS(semper::symmetric(hall(4, 1)).sampled(), "G inside <= 1");
}

TEST_CASE("limits end a proof of symmetry") {
    semper::options limits;
    limits.timeout = std::chrono::milliseconds(20);
    const auto found = semper::check(semper::symmetric(counters{}, 12), "G !deadlock", limits);
    CHECK(found.verdict == verdict::inconclusive);
    CHECK(found.reason.c_str() == Contains("timeout"));
}

struct walker {
    using state = at;
    using action = act;
    [[nodiscard]] static state initial() { return at::idle; }
    static void successors(state s, auto&& step) { step(act(s), at((static_cast<int>(s) + 1) % 3)); }
};

TEST_CASE("of the copies that are in one state, only one is moved") {
    // Each of the 3 locations is occupied in 55 of the 66 ways to spread 10 copies.
    CHECK(semper::explore(semper::symmetric(semper::interleave(10, semper::named("p", walker{})))).transitions ==
          3 * 55);
    const semper::statistics few = semper::explore(semper::symmetric(hall(40, 0)));
    CHECK(few.states == 41);
    CHECK(few.transitions == 40);
    CHECK(few.deadlocks == 1);
}

TEST_CASE("copies of one model need no test, in any number") {
    const auto crowd = semper::interleave(20, semper::named("p", walker{}));
    const auto system = semper::symmetric(crowd);
    CHECK(semper::explore(system).states == 21 * 22 / 2);
    CHECK_HOLDS(system, "G (p[3].enter -> X p[3].critical)");
    std::vector<int> all(20);
    std::iota(all.begin(), all.end(), 0);
    const auto gathered = semper::check(system, semper::EF(semper::for_all(all, [&](int i) {
                                            return semper::component<walker>(crowd, "p", i).in(at::waiting);
                                        })));
    CHECK(gathered.trace->actions.size() == 20);
    CHECK(semper::explore(semper::symmetric(semper::handshake<8>({act::leave}, walker{}))).states == 9 * 10 / 2);
}

TEST_CASE("a mutex follows its owner within a bound, and at the end of a failed assertion") {
    struct door {
        semper::mutex lock;
        int uses = 0;
    };
    semper::program_graph<at, act, void, door> graph{"guest", at::idle};
    graph.edge(at::idle, act::enter, at::critical).lock(&door::lock).then(&door::uses, [](int& uses) { ++uses; });
    graph.edge(at::critical, act::leave, at::idle)
        .asserts("few uses", [](const door& d) { return d.uses < 3; })
        .unlock(&door::lock);
    const auto plain = semper::compose(semper::copies<4>(graph));
    CHECK(semper::explore(semper::symmetric(semper::constrain(plain, "uses < 3"))).states == 5);

    const auto failed = semper::check(semper::symmetric(plain), "G uses >= 0");
    REQUIRE(failed.verdict == verdict::violated);
    CHECK(failed.trace->actions.size() == 5);
    const int owner = failed.trace->states.back().shared.lock.owner - 1;
    CHECK(failed.for_report.explanation.c_str() == Contains(("guest[" + std::to_string(owner) + "]").c_str()));
}

TEST_CASE("a trace shows the messages that its steps pass") {
    struct post {
        semper::channel<int, 1> box;
    };
    semper::program_graph<at, act, void, post> graph{"guest", at::idle};
    graph.edge(at::idle, act::ask, at::waiting).send(&post::box, 7);
    graph.edge(at::idle, act::enter, at::critical).receive(&post::box);
    const auto failed = semper::check(semper::symmetric(semper::compose(semper::copies<2>(graph))), "G !deadlock");
    REQUIRE(failed.trace);
    CHECK(failed.trace->messages == std::vector<std::string>{"", "receives 7"});
}

TEST_CASE("families of different sizes are permuted apart") {
    const auto two = semper::interleave(semper::interleave<2>(semper::named("a", walker{})),
                                        semper::interleave<3>(semper::named("b", walker{})));
    CHECK(semper::explore(semper::symmetric(two)).states == 6 * 10);
    CHECK(semper::explore(semper::symmetric(two, 3)).states == 9 * 10);
}

struct sitter {
    using state = at;
    using action = act;
    at place;
    [[nodiscard]] state initial() const { return place; }
    static void successors(state s, auto&& step) { step(act::ask, s); }
};

TEST_CASE("copies that are alike by construction are permuted together with others") {
    const auto seat = [](int i) { return semper::named("seat", sitter{i == 0 ? at::waiting : at::idle}); };
    const auto both = semper::interleave(semper::interleave<2>(semper::named("p", walker{})),
                                         semper::constrain(semper::interleave(2, seat), "true"));
    const auto leads = [&](int i, at seated) {
        return semper::component<walker>(both, "p", i).in(at::waiting) &&
               semper::component<walker>(both, "p", 1 - i).in(at::idle) &&
               semper::component<sitter>(both, "seat", i).in(seated);
    };
    for (const at seated : {at::idle, at::waiting})
        CHECK_VIOLATED(semper::symmetric(both), always(!(leads(0, seated) || leads(1, seated))));
    const auto unequal = semper::interleave(semper::interleave<2>(semper::named("p", walker{})), hall(3, 1));
    CHECK(semper::explore(semper::symmetric(unequal)).states ==
          6 * semper::explore(semper::symmetric(hall(3, 1))).states);
}

TEST_CASE("a mutex and a condition variable follow their processes inside a product") {
    struct door {
        semper::mutex lock;
        semper::condition_variable bell;
    };
    semper::program_graph<int, void, void, door> graph{"guest", 0};
    graph.edge(0, 1).lock(&door::lock).notify_one(&door::bell);
    graph.edge(1, 2).wait(&door::bell, &door::lock);
    graph.edge(2, 3).wake(&door::bell, &door::lock);
    graph.edge(3, 0).unlock(&door::lock);
    const auto guests = semper::compose(semper::copies(3, graph));
    CHECK(semper::explore(semper::symmetric(semper::interleave(walker{}, guests))).states ==
          3 * semper::explore(semper::symmetric(guests)).states);
}

struct dial {
    struct state {
        int shown = 0, hidden = 0;
        friend std::ostream& operator<<(std::ostream& out, const state& s) { return out << s.shown; }
    };
    using action = int;
    [[nodiscard]] static state initial() { return {}; }
    static void successors(const state& s, auto&& step) { step(0, state{0, 1 - s.hidden}); }
};

TEST_CASE("states that print alike are told apart") {
    const auto dials = semper::interleave<2>(semper::named("p", dial{}));
    const auto is = [&](int copy, int hidden) {
        return semper::component<dial>(dials, "p", copy).in(dial::state{0, hidden});
    };
    for (const int first : {0, 1})
        CHECK_VIOLATED(semper::symmetric(dials), always(!(is(0, first) && is(1, 1 - first))));
}

struct diary {
    struct state {
        std::array<bool, 2> done{};
        std::vector<int> log{0, 0};
    };
    using action = int;
    [[nodiscard]] static state initial() { return {}; }
    static void successors(const state& s, auto&& step) {
        for (std::size_t i = 0; i < 2; ++i) step(0, [&](state& t) { t.done[i] = true; });
        if (s.done[0] && s.done[1] && s.log.size() == 2) step(0, [](state& t) { t.log.push_back(0); });
    }
};

TEST_CASE("a vector that only starts as long as there are copies is named as the cause") {
    const auto system = semper::symmetric(diary{}, 2);
    CHECK_THROWS_WITH_AS(semper::explore(system), Contains("fixed(...)"), semper::model_error);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system.sampled(), "G log.size < 5")), Contains("fixed(...)"),
                         semper::model_error);
    CHECK(semper::explore(system.fixed(&diary::state::log)).states == 4);
}

TEST_CASE("a claim that makes no sense is refused") {
    using semper::symmetric;
    CHECK(error_of([] { return symmetric(counters{}); }).c_str() == Contains("say how many processes"));
    CHECK(error_of([] { return symmetric(counters{}, 0); }).c_str() == Contains("not 1 to 65,536"));
    CHECK(error_of([] { return semper::explore(symmetric(counters{}, 5)); }).c_str() ==
          Contains("no array or vector of 5"));
    CHECK(error_of([] { return symmetric(counters{}, 12).ids({0, 3}, &memory::inside); }).c_str() ==
          Contains("no symmetric family"));
    CHECK(error_of([] { return symmetric(counters{}, 12, 2).ids(&memory::inside); }).c_str() ==
          Contains("several families"));
    CHECK(error_of([] { return semper::explore(symmetric(counters{}, 12).fixed(&memory::history)); }).c_str() ==
          Contains("history"));
    CHECK(error_of([] { return semper::explore(symmetric(hall(2, 1)).ids(&visits::has_entered)); }).c_str() ==
          Contains("no integer"));
    CHECK(error_of([] { return semper::explore(symmetric(token{}, 3).ids({2, 3}, &token::grant::to)); }).c_str() ==
          Contains("cannot hold"));
    CHECK(semper::check(symmetric(hall(1, 1)), "G inside <= 1").notes.back() ==
          "Symmetry is switched off, since there is one copy.");
}

}  // namespace
