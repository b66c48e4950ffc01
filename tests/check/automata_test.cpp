#include "support/dice.hpp"
#include "support/graph.hpp"
#include "support/ltl_words.hpp"
#include "support/printed.hpp"

#include <semper/automata.hpp>
#include <semper/doctest.hpp>
#include <semper/hoa.hpp>
#include <semper/machines.hpp>
#include <semper/model/constrain.hpp>

#include <doctest/doctest.h>

#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

using semper::verdict;
using support::graph;
using support::graph_model;

namespace {

/// `a` and `b` are labels of states, and `c` is action 0.
semper::propositions<graph_model> names_in(const graph& g) {
    semper::propositions<graph_model> names;
    for (const unsigned bit : {0U, 1U})
        names.state(bit == 0 ? "a" : "b",
                    [&g, bit](const graph_model::state& s) { return (g.at(s.vertex).labels >> bit & 1) != 0; });
    return names.action("c", 0);
}

semper::fairness<graph_model> fairness_in(const graph& g) {
    semper::fairness<graph_model> fair;
    for (const graph::constraint& each : g.fairness) {
        const auto actions = [mask = each.actions](int action) { return (mask >> action & 1) != 0; };
        if (each.how == graph::strength::weak) fair.weak(actions);
        else if (each.how == graph::strength::strong) fair.strong(actions);
        else fair.unconditional(actions);
    }
    return fair;
}

unsigned letter(const graph& g, int vertex, int action) { return (g.at(vertex).labels & 3) | (action == 0 ? 4 : 0); }

/// The trace must be a lasso, or end where the run does.
ltl_naive::lasso word_of(const graph& g, const semper::trace<graph_model>& run) {
    ltl_naive::lasso word{{}, run.loop.value_or(run.actions.size())};
    for (std::size_t i = 0; i < run.actions.size(); ++i)
        word.letters.push_back(letter(g, run.states[i].vertex, run.actions[i]));
    if (!run.loop) word.letters.push_back(letter(g, run.states.back().vertex, -1));
    return word;
}

/// It starts in state 0, and accepts in state 3. Each label is a literal.
struct naive_nfa {
    struct edge {
        int from;
        ltl_naive::formula label;
        int to;
    };
    std::vector<edge> edges;

    std::set<int> after(const std::set<int>& states, unsigned read) const {
        std::set<int> next;
        for (const edge& each : edges)
            if (states.contains(each.from) && each.label.step(read, false, false, false)) next.insert(each.to);
        return next;
    }

    /// Whether `q` gets to accept by `vertex` alone, with no look at an action that follows.
    bool accepts_at(const graph& g, int vertex, int q) const {
        bool found = q == 3;
        for (const edge& each : edges)
            found = found || (each.from == q && each.to == 3 && each.label.op != 'c' && each.label.op != 'C' &&
                              each.label.step(letter(g, vertex, -1), false, false, false));
        std::set<int> states{q};
        for (int round = 0; round < 4 && g.at(vertex).edges.empty(); ++round) {
            states = after(states, letter(g, vertex, -1));
            found = found || states.contains(3);
        }
        return found;
    }

    /// The fewest steps of a path that shows a bad prefix.
    std::optional<std::size_t> distance(const graph& g) const {
        std::set<std::pair<int, int>> level;
        for (const int vertex : g.initial) level.insert({vertex, 0});
        for (std::size_t steps = 0; steps <= 4 * g.vertices.size(); ++steps) {
            std::set<std::pair<int, int>> next;
            for (const auto& [vertex, q] : level) {
                if (accepts_at(g, vertex, q)) return steps;
                for (const graph::edge& each : g.at(vertex).edges)
                    for (const int target : after({q}, letter(g, vertex, each.action)))
                        next.insert({each.target, target});
            }
            level = next;
        }
        return {};
    }
};

struct shop {
    struct state {
        std::vector<int> cart;
        bool paid = false;
    };
    enum class action { add, pay, ship, refund };

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.cart.empty()) step(action::add, state{{7}});
        else if (!s.paid) step(action::pay, state{s.cart, true});
        else step(action::ship, state{});
    }
};

class meter {
public:
    void tick() { ++ticks_; }
    [[nodiscard]] bool is_due() const { return ticks_ > 2; }

private:
    int ticks_ = 0;
};

/// Whether some path of so many steps has none that `is_met`.
bool can_avoid(const graph& g, int steps, const auto& is_met) {
    std::set<int> waiting(g.initial.begin(), g.initial.end());
    for (int step = 0; step < steps; ++step)
        for (const int vertex : std::exchange(waiting, {}))
            for (const graph::edge& each : g.at(vertex).edges)
                if (!is_met(vertex, each.action)) waiting.insert(each.target);
    return !waiting.empty();
}

struct nesting {
    using state = int;
    enum class action { outer, inner };

    static int initial() { return 0; }
    static void successors(int /*s*/, auto&& step) {
        step(action::outer, [&](int& t) {
            t = 1;
            step(action::inner, 0);
            t *= 2;
        });
    }
};

}  // namespace

TEST_CASE("an NFA's counterexample is a shortest one, and its product says the same") {
    support::dice dice(1);
    for (unsigned round = 0; round < support::rounds(300); ++round) {
        INFO(round);
        const graph g = dice.small_graph();
        const auto names = names_in(g);
        naive_nfa naive;
        semper::nfa<graph_model> bad;
        bad.initial(0).accepting(3);
        for (int i = 0, count = 3 + dice.below(5); i < count; ++i) {
            const ltl_naive::formula label{i == 3 ? 't' : "abcABC"[dice.below(6)]};
            const int from = i < 3 ? i : dice.below(3), to = i < 3 ? i + 1 : dice.below(i == 3 ? 3 : 4);
            naive.edges.push_back({from, label, to});
            bad.edge(from, semper::parse(spelled(label), names), to);
        }
        const auto found = semper::check(graph_model{&g}, semper::bad_prefixes(bad));
        const std::optional<std::size_t> steps = naive.distance(g);
        REQUIRE(found.verdict == (steps ? verdict::violated : verdict::holds));
        if (steps) CHECK((!found.trace->loop && found.trace->actions.size() == *steps));
        CHECK(semper::check(semper::product(graph_model{&g}, bad), "G !accepting").verdict == found.verdict);
    }
}

TEST_CASE("automata for a formula, and its two parts, agree with the formula under fairness") {
    support::dice dice(2);
    std::mt19937 random(2);
    for (unsigned round = 0; round < support::rounds(300); ++round) {
        const graph g = dice.small_graph();
        const graph_model model{&g};
        const auto names = names_in(g);
        const auto fair = fairness_in(g);
        const ltl_naive::formula naive = ltl_naive::random_formula(random, "!&|XFGUWR");
        INFO(round, ": ", spelled(naive));
        const auto f = semper::parse("initially (" + spelled(naive) + ")", names);
        const verdict wanted = semper::check(model, f, fair).verdict;

        const auto bad = semper::translate(semper::formula<graph_model>(!f));
        const auto found = semper::check(model, semper::bad_runs(bad), fair);
        CHECK(found.verdict == wanted);
        if (found.trace && found.trace->loop) CHECK(!satisfies(word_of(g, *found.trace), naive));
        CHECK(semper::check(model, semper::bad_runs(semper::parse_hoa(semper::to_hoa(bad), names)), fair).verdict ==
              wanted);
        if (g.fairness.empty()) CHECK(semper::check(semper::product(model, bad), "F G !accepting").verdict == wanted);

        const auto parts = semper::decompose(f);
        const auto safe = semper::check(model, parts.safety, fair), live = semper::check(model, parts.liveness, fair);
        CHECK((safe.verdict == verdict::violated ? safe.verdict : live.verdict) == wanted);
        if (safe.trace) CHECK(!safe.trace->loop);
        if (live.trace) CHECK(!satisfies(word_of(g, *live.trace), naive));
        if (safe.trace) CHECK(!semper::is_liveness(f));
        if (live.trace) CHECK(!semper::is_safety(f));
    }
}

TEST_CASE("a run of a product that ends among optional actions does not go on later") {
    struct lax_model : graph_model {
        [[nodiscard]] bool is_optional(int taken) const { return taken != 1; }
    };
    support::dice dice(3);
    std::mt19937 random(3);
    for (unsigned round = 0; round < support::rounds(300); ++round) {
        const graph g = dice.small_graph();
        const lax_model model{{&g}};
        semper::propositions<lax_model> names;
        for (const unsigned bit : {0U, 1U})
            names.state(bit == 0 ? "a" : "b",
                        [&g, bit](const graph_model::state& s) { return (g.at(s.vertex).labels >> bit & 1) != 0; });
        names.action("c", 0);
        const std::string text =
            round % 2 == 0 ? spelled(ltl_naive::random_formula(random, "!&|XFGUWR")) : "G ((a & !c & X a) -> X X a)";
        INFO(round, ": ", text);
        const auto f = semper::parse("initially (" + text + ")", names);
        const auto bad = semper::translate(semper::formula<lax_model>(!f));
        CHECK(semper::check(semper::product(model, bad), "F G !accepting").verdict == semper::check(model, f).verdict);
    }
}

TEST_CASE("a regular expression gives the bad prefixes") {
    const auto found = semper::check(shop{}, semper::bad_prefixes(".* pay [!paid]* ship .* add"));
    REQUIRE(found.verdict == verdict::violated);
    CHECK(found.trace->actions.size() == 4);
    CHECK(semper::detail::report_text(found).starts_with("violated: no prefix matches .* pay"));
    CHECK_HOLDS(shop{}, semper::bad_prefixes(".* ship !pay* ship"));
    CHECK_THROWS_AS((void)semper::check(shop{}, semper::bad_prefixes(".* shipp")), semper::parse_error);
}

TEST_CASE("a pass warns of what never starts") {
    const auto warning = [](const auto& property) {
        const auto found = semper::check(shop{}, property);
        CHECK(found);
        return found.warnings.size() == 1 ? found.warnings[0].message : "";
    };
    CHECK(warning(semper::bad_prefixes(".* refund .* ship")).starts_with("The trigger refund is never true, "));
    CHECK(warning(semper::bad_prefixes("pay ship")).starts_with("The trigger pay is never true at the start"));
    CHECK(warning(semper::bad_prefixes(".* refund")).empty());
    CHECK(warning(semper::decompose("G (refund -> F add)").liveness).starts_with("The trigger refund"));
    CHECK(warning(semper::bad_runs(semper::translate("!G (refund -> F add)"))).starts_with("The trigger refund"));

    const graph stuck{{{}}, {0}, {}};
    CHECK(semper::check(graph_model{&stuck}, semper::bad_prefixes(".* [vertex > 0]")).warnings.size() == 1);
}

TEST_CASE("a generalised automaton is written with typed labels and text") {
    semper::buchi<shop> bad("busy");
    bad.initial(0).edge(0, "true", 0).edge(0, semper::does(shop::action::pay), 0, {0});
    bad.edge(0, [](const shop::state& s) { return s.cart.empty(); }, 1).edge(1, "true", 0).accepting(1, 1);
    CHECK(semper::check(shop{}, semper::bad_runs(bad)).trace->loop == 0);
    CHECK(semper::check(shop{}, semper::bad_runs(bad), {.max_states = 2}).verdict == verdict::inconclusive);
    CHECK_HOLDS(shop{}, semper::bad_runs(bad.edge(0, "refund", 0, {2})));
}

TEST_CASE("a program graph's names work in automata, and in their product") {
    enum class at { shut, open };
    enum class act { push, pull };
    struct counter {
        bool used = false;
    };
    semper::program_graph<at, act, counter> gate{"gate", at::shut};
    gate.edge(at::shut, act::push, at::open);
    gate.edge(at::open, act::pull, at::shut).then([](counter& c) { c.used = true; });
    auto model = semper::unfold(gate);
    const semper::formula<decltype(model)> f = leads_to(gate.in(at::open), !gate.in(at::open));
    CHECK(semper::is_liveness(f));
    CHECK_HOLDS(model, semper::decompose(f).liveness);

    semper::nfa pulled;
    pulled.initial(0).edge(0, "gate.shut", 0).edge(0, "pull", 1).accepting(1);
    CHECK_HOLDS(semper::product(model, pulled), "G (pull -> X (accepting && system.gate.used))");

    const auto both = semper::product(model, pulled);
    CHECK_HOLDS(both, "G (system.gate.pull -> does(system.gate) && system.gate.open)");
    CHECK(semper::check(both, "G !system.gate.push").verdict == verdict::violated);
    const auto pair = semper::interleave(2, semper::named("door", both));
    CHECK_HOLDS(pair, "G (door[1].system.gate.pull -> X door[1].accepting)");
    CHECK(semper::check(pair, "G !door[1].system.gate.used", {.partial_order = true}).verdict == verdict::violated);
}

TEST_CASE("a product keeps a model's labels") {
    const auto lamp =
        semper::transition_system<int, int>{0}.edge(0, 7, 1).edge(1, 8, 0).label("lit", [](int s) { return s == 1; });
    semper::nfa seen;
    seen.initial(0).edge(0, "!lit", 0).edge(0, "lit", 1).edge(1, "true", 1).accepting(1);
    const auto both = semper::product(lamp, seen);
    CHECK_HOLDS(both, "G (system.lit -> X (accepting && !system.lit)) && GF system.lit && GF does(7)");
}

TEST_CASE("a product keeps what a proof assumes of an object, and the calls of a trace") {
    class clock {
        bool is_odd_ = false;

    public:
        void tick() { is_odd_ = !is_odd_; }
        [[nodiscard]] bool is_odd() const { return is_odd_; }
    };
    semper::nfa due;
    due.initial(0).edge(0, "true", 0).edge(0, "tick", 1).accepting(1);
    const auto model =
        semper::object(clock{}).observe("odd", &clock::is_odd).call("tick", &clock::tick).ignore_hidden_state();
    const auto both = semper::product(model, due);
    CHECK_MENTIONS(support::printed(semper::check(both, "G automaton < 2")), "with hidden state ignored");
    CHECK_MENTIONS(support::printed(semper::check(both, "G !accepting")), ".tick();");
}

TEST_CASE("a product reads the last state within a bound") {
    const auto unpaid = semper::constrain(shop{}, "!paid");
    for (const auto& [label, wanted] : {std::pair{"enabled(pay)", verdict::violated}, {"pay", verdict::holds}}) {
        semper::nfa bad;
        bad.initial(0).edge(0, "true", 0).edge(0, label, 1).accepting(1);
        CHECK(semper::check(unpaid, semper::bad_prefixes(bad)).verdict == wanted);
        CHECK(semper::check(semper::product(unpaid, bad), "G !accepting").verdict == wanted);
    }
}

TEST_CASE("an automaton that accepts no run only because each leaves the bound has a warning") {
    const auto warns = [](const auto& found) {
        REQUIRE(found);
        return !found.warnings.empty() && found.warnings.back().kind == semper::warning::no_run_in_bound;
    };
    const auto unpaid = semper::constrain(shop{}, "!paid");
    CHECK(warns(semper::check(unpaid, semper::bad_runs(semper::translate("G !refund")))));
    CHECK(warns(semper::check(unpaid, semper::decompose("G F refund").liveness)));
    CHECK_FALSE(warns(semper::check(unpaid, semper::bad_runs(semper::translate("G !add")))));
    CHECK_FALSE(warns(semper::check(unpaid, semper::bad_runs(semper::translate("F refund")))));
    CHECK_FALSE(warns(semper::check(unpaid, semper::bad_prefixes(".* refund"))));
    CHECK_FALSE(warns(semper::check(semper::constrain(shop{}, "true"), semper::decompose("G F ship").liveness)));
}

TEST_CASE("one path that leaves the bound before the goal earns the warning, though others reach the goal") {
    unsigned counts[2] = {};
    for (unsigned seed = 0; seed < support::rounds(300); ++seed) {
        CAPTURE(seed);
        support::dice roll(seed);
        graph g = roll.small_graph();
        const int size = static_cast<int>(g.vertices.size()), goal = roll.below(size);
        for (int vertex = 0; vertex < size; ++vertex)
            if (g.at(vertex).edges.empty()) g.vertices[static_cast<std::size_t>(vertex)].edges.push_back({0, vertex});
        // The fourth step of every run is cut off.
        const auto within = semper::constrain(graph_model{&g, 9}, "tick < 4");
        const auto examine = [&](const std::string& awaited, const auto& is_met) {
            CAPTURE(awaited);
            const std::size_t warnings = can_avoid(g, 4, is_met) ? 1 : 0;
            for (const auto& found :
                 {semper::check(within, "F " + awaited), semper::check(within, "A(F " + awaited + ") && AG EF true"),
                  semper::check(within, semper::bad_runs(semper::translate("G !" + awaited)))}) {
                REQUIRE(found);
                CHECK(found.warnings.size() == warnings);
            }
            ++counts[warnings];
        };
        const std::string there = "vertex == " + std::to_string(goal);
        examine("(" + there + ")", [&](int vertex, int /*action*/) { return vertex == goal; });
        examine("(" + there + " || does(0))", [&](int vertex, int action) { return vertex == goal || action == 0; });
    }
    CHECK(counts[0] > 10);
    CHECK(counts[1] > 10);
}

TEST_CASE("formulas, automata and labelling warn just where no run stays within the bound") {
    unsigned counts[2] = {};
    for (unsigned seed = 0; seed < support::rounds(600); ++seed) {
        CAPTURE(seed);
        support::dice roll(seed);
        const graph g = roll.small_graph();
        const int banned = roll.below(static_cast<int>(g.vertices.size()));
        std::set<int> now(g.initial.begin(), g.initial.end());
        now.erase(banned);
        if (now.empty()) continue;
        // A run ends, or has more steps than there are vertices.
        for (std::size_t steps = 0; steps <= g.vertices.size(); ++steps) {
            std::set<int> next;
            for (const int vertex : now) {
                if (g.at(vertex).edges.empty()) next.insert(vertex);
                for (const graph::edge& each : g.at(vertex).edges) next.insert(each.target);
            }
            next.erase(banned);
            now = next;
        }
        const auto within =
            semper::constrain(graph_model{&g}, [=](const graph_model::state& s) { return s.vertex != banned; });
        const auto examine = [&](const auto& property) {
            const auto found = semper::check(within, property);
            REQUIRE(static_cast<bool>(found) == now.empty());
            if (found) CHECK(found.warnings.at(0).kind == semper::warning::no_run_in_bound);
        };
        examine("F vertex < 0");
        examine("AF vertex < 0 || AF vertex < -1");
        examine(semper::bad_runs(semper::translate("G vertex >= 0")));
        const auto recurs = semper::check(within, "G F vertex >= 0");
        bool is_warned = false;
        for (const semper::warning& each : recurs.warnings) is_warned |= each.kind == semper::warning::no_run_in_bound;
        if (!now.empty()) CHECK(!is_warned);
        ++counts[now.empty() ? 1 : 0];
    }
    CHECK(counts[0] > 10);
    CHECK(counts[1] > 10);
}

TEST_CASE("a product refuses an object whose hidden state it could not audit") {
    semper::nfa due;
    due.initial(0).edge(0, "true", 0).edge(0, "due", 1).accepting(1);
    const auto model = semper::object(meter{}).observe("due", &meter::is_due).call("tick", &meter::tick);
    CHECK_THROWS_WITH_AS((void)semper::product(model, due), doctest::Contains("hidden state"), std::invalid_argument);
}

TEST_CASE("one predicate still guards the next in a formula's automata") {
    const auto filled = semper::prop([](const shop::state& s) { return !s.cart.empty(); });
    const auto lucky = semper::prop([](const shop::state& s) { return s.cart.at(0) == 7; });
    const semper::formula<shop> f =
        always(implies(filled, lucky)) && always(eventually(filled && next(filled) && lucky));
    CHECK_HOLDS(shop{}, semper::decompose(f).safety);
    CHECK_HOLDS(shop{}, semper::decompose(f).liveness);
    CHECK_HOLDS(shop{}, semper::bad_runs(semper::translate(semper::formula<shop>(!f))));
}

TEST_CASE("slips that would make any model pass are refused") {
    const auto refusal = [](const auto& make) {
        try {
            (void)make();
        } catch (const std::invalid_argument& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    semper::nfa bad;
    const auto property = [&] { return semper::bad_prefixes(bad); };
    CHECK(refusal(property).find("no initial state") != std::string::npos);
    CHECK(refusal([&] { return semper::product(shop{}, bad); }).find("no initial state") != std::string::npos);
    CHECK(refusal([] {
              return semper::bad_runs(semper::parse_hoa("HOA: v1 Acceptance: 0 t --BODY-- State: 0 [t] 0 --END--"));
          }).find("`Start:`") != std::string::npos);
    bad.initial(0).edge(0, "pay", 1);
    CHECK(refusal(property).find("no accepting state") != std::string::npos);
    bad.accepting(2);
    CHECK(refusal(property).find("accepts nothing") != std::string::npos);
    CHECK(refusal([&] { return bad.edge(0, "F pay", 2); }).find("temporal operator") != std::string::npos);
    CHECK(refusal([&] { return bad.edge(0, "pay", -1); }).find("no state -1") != std::string::npos);
    CHECK(refusal([] {
              return semper::bad_runs(semper::buchi().initial(0).edge(0, "true", 0, {1}));
          }).find("set 0 is empty") != std::string::npos);
}

TEST_CASE("a product refuses an object whose hidden state it would keep from the audit") {
    class tally {
        int count_ = 0;

    public:
        void add() { ++count_; }
    };
    const auto model = semper::object(tally{}).call("add", &tally::add);
    semper::nfa added;
    added.initial(0).edge(0, "add", 1).accepting(1);
    CHECK_THROWS_WITH((void)semper::product(model, added), doctest::Contains("cannot be audited"));
}

TEST_CASE("a step inside an effect is refused, whatever runs the effect") {
    const doctest::Contains cause("it called step inside an effect");
    semper::nfa outer;
    outer.initial(0).edge(0, "outer", 1).accepting(1);
    CHECK_THROWS_WITH_AS((void)semper::explore(nesting{}), cause, semper::model_error);
    CHECK_THROWS_WITH_AS((void)semper::explore(semper::product(nesting{}, outer)), cause, semper::model_error);
    CHECK_THROWS_WITH_AS((void)semper::explore(semper::constrain(nesting{}, [](int s) { return s < 9; })), cause,
                         semper::model_error);
    CHECK_THROWS_WITH_AS((void)semper::post(nesting{}, 0),
                         "semper: the model is broken: it called step inside an effect; call it once for each "
                         "transition",
                         semper::model_error);
}
