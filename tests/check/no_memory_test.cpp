// Whichever allocation fails, a call gives its usual answer, is inconclusive, or throws `std::bad_alloc` or
// `limit_error`. It blames neither the model nor a text, and leaks nothing.
//
// Compiled alone, as it replaces `new`.
#include <semper/aldebaran.hpp>
#include <semper/automata.hpp>
#include <semper/compare.hpp>
#include <semper/conformance.hpp>
#include <semper/io/hoa.hpp>
#include <semper/machines.hpp>
#include <semper/monitor.hpp>
#include <semper/parameterized.hpp>
#include <semper/random_testing.hpp>
#include <semper/simulation.hpp>
#include <semper/symmetry.hpp>

#include "support/dice.hpp"
#include "support/examiner.hpp"
#include "support/scarce_memory.hpp"

#include <doctest/doctest.h>

#include <array>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using semper::verdict;
using support::requests;
using support::shortage;

/// An answer that takes no memory to give, or nothing for an inconclusive one.
using digest = std::optional<std::array<std::size_t, 3>>;

digest number(std::size_t value) { return {{value}}; }

digest digest_of(const auto& result) {
    if (result.verdict == verdict::inconclusive) return {};
    return {{static_cast<std::size_t>(result.verdict), result.warnings.size(), result.trace ? 1U : 0U}};
}

digest count_of(const semper::statistics& stats) {
    return stats.complete ? digest{{stats.states, stats.transitions, stats.depth}} : digest{};
}

/// Fails requests all through `work`: each alone, and each with all that follow it.
void starve(const std::function<digest()>& work, unsigned tries = 25, requests kind = requests::all) {
    semper::detail::is_heap_only = true;
    const digest usual = work();
    REQUIRE(usual.has_value());
    long count = 0, refusals = 0;
    {
        const shortage none(shortage::never, 0, kind);
        work();
        count = none.count();
    }
    const long stride = count / support::rounds(tries) + 1;
    for (long first = 0; first < count; first += stride)
        for (const long last : {first, shortage::never}) {
            CAPTURE(first);
            CAPTURE(last);
            const long held = shortage::held;
            digest found;
            try {
                const shortage scarce(first, last, kind);
                found = work();
            } catch (const std::bad_alloc&) {
                found.reset();
            } catch (const semper::limit_error&) {
                found.reset();
            } catch (const std::exception& error) {
                FAIL("a lack of memory became: ", std::string(error.what()));
            }
            const long leaked = shortage::held - held;
            REQUIRE(leaked == 0);
            REQUIRE((!found || found == usual));
            refusals += found ? 0 : 1;
        }
    CHECK(refusals > 0);
}

/// Two dials. The log follows from them, and makes each copy of a state allocate.
struct dials {
    struct state {
        int x = 0, y = 0;
        std::vector<int> log;
    };
    enum class action { right, up };
    int size = 8, logged = 3;
    bool jams = false;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (jams && s.x == size - 1 && s.y == size - 1) return;
        step(action::right, [&](state& t) { t.x = (t.x + 1) % size; });
        step(action::up, [&](state& t) {
            t.y = (t.y + 1) % size;
            if (logged > 0) t.log.assign(static_cast<std::size_t>(t.y % logged), t.y);
        });
    }
};

digest checked(const auto& model, const auto& property, const semper::options& limits = {}) {
    return digest_of(semper::check(model, property, limits));
}

class basket {
public:
    void add(int item) {
        if (items_.size() == 3) throw std::length_error("full");
        items_.push_back(item);
    }
    void clear() { items_.clear(); }
    [[nodiscard]] std::vector<int> items() const { return items_; }

private:
    std::vector<int> items_;
};

}  // namespace

TEST_CASE("sweeps, LTL and CTL") {
    starve([] { return count_of(semper::explore(dials{})); });
    starve([] { return checked(dials{}, "G x + y < 14", {.bitstate = 1 << 16}); });
    for (const char* property :
         {"G x < 8", "G x + y < 14", "G (x == 9 -> y == 0)", "EF (x == 7 && y == 7)", "G (x == 6 -> X x < 7)",
          "GF (x == 1 || y == 1 || deadlock)", "FG x < 7", "AG EF (x == 0 || deadlock)", "AG EF x == 0",
          "AG E(GF x == 1 && GF y == 1 || F deadlock)"}) {
        CAPTURE(std::string(property));
        starve([&] { return checked(dials{.jams = true}, property); });
    }
    semper::fairness<dials> fair;
    fair.weak(dials::action::right).strong(dials::action::up);
    for (const char* property : {"GF x == 3", "GF (x == 3 && y == 3)", "AG AF y == 3"})
        starve([&] { return digest_of(semper::check(dials{}, property, fair)); });
}

// A search that runs out of memory takes a last look at what it has, and that must be whole.
TEST_CASE("random properties of random graphs") {
    using support::graph_model;
    for (unsigned seed = 0; seed < support::rounds(40); ++seed) {
        support::dice dice(seed);
        const support::graph graph = seed % 2 == 0 ? dice.small_graph() : dice.long_graph(100);
        const support::ctl property = dice.property(4);
        if (property.has("a") && property.has_branching()) continue;
        CAPTURE(seed);
        const auto f = semper::parse(property.text(), support::names_in(graph));
        const auto fair = support::fairness_of(graph);
        const auto work = [&] {
            const auto found = semper::check(graph_model{&graph, seed % 2 == 0 ? 20 : 1}, f, fair);
            return found.verdict == verdict::inconclusive ? digest{} : number(found ? 1 : 0);
        };
        if (work()) starve(work, 15, requests::of_blocks);
    }
}

TEST_CASE("threads") {
    for (const char* property : {"G x + y < 158", "GF (x == 1 || y == 1)", "AG EF x == 0"}) {
        CAPTURE(std::string(property));
        starve([&] { return checked(dials{.size = 80, .logged = 0}, property, {.threads = 3}); }, 8);
    }
}

TEST_CASE("blocks that are mapped") {
    for (const int threads : {1, 2})
        starve([&] { return checked(dials{.size = 520, .logged = 0}, "AG EF x == 0", {.threads = threads}); }, 1,
               requests::of_mappings);
    starve([] { return checked(dials{}, "G x + y < 14", {.bitstate = 1 << 22}); }, 1, requests::of_mappings);
}

TEST_CASE("compositions, program graphs and objects") {
    const dials small{.size = 3};
    starve([&] {
        return count_of(semper::explore(semper::handshake(dials::action::up, small, semper::named("twin", small))));
    });
    starve(
        [&] { return checked(semper::constrain(dials{}, [](const dials::state& s) { return s.y < 6; }), "G y < 6"); });
    const auto three_graphs = [](bool is_symmetric) {
        semper::program_graph<int, dials::action, dials::state> graph{"dial", 0};
        graph.edge(0, dials::action::up, 1).then([](dials::state& s) { s.log = {1, 2}; });
        graph.edge(1, dials::action::right, 0).then([](dials::state& s) { s.log = {}; });
        const auto model = semper::compose(semper::copies<3>(graph));
        return is_symmetric ? checked(semper::symmetric(model), "G !deadlock") : checked(model, "GF up");
    };
    for (const bool is_symmetric : {false, true}) starve([&] { return three_graphs(is_symmetric); });
    starve([&] { return checked(semper::interleave<3>(small), "G dials[0].x < 3"); });
    starve([] {
        auto model = semper::object(basket{})
                         .observe("items", &basket::items)
                         .call("add", &basket::add, semper::values(1, 2))
                         .call("clear", &basket::clear)
                         .rejects<std::exception>();
        return checked(model, "G items.size < 3");
    });
}

TEST_CASE("partial-order reduction and symmetry") {
    struct room {
        int inside = 0;
    };
    semper::program_graph<int, dials::action, void, room> guest{"guest", 0};
    guest.edge(0, dials::action::up, 1);
    guest.edge(1, 2).then(&room::inside, [](int& inside) { ++inside; });
    guest.edge(2, dials::action::right, 0).then(&room::inside, [](int& inside) { --inside; });
    const auto guests = semper::compose(semper::copies<4>(guest));
    for (const char* property : {"G inside < 5", "G inside < 3", "G (inside == 4 -> F inside < 4)", "GF inside == 0"}) {
        CAPTURE(std::string(property));
        starve([&] { return checked(guests, property, {.partial_order = true}); });
        starve([&] { return checked(semper::symmetric(guests), property); });
    }
    starve([&] { return checked(semper::symmetric(guests), "AG EF guest[0].at == 2"); });
    starve([&] { return count_of(semper::explore(semper::symmetric(semper::interleave<3>(dials{.size = 2})))); });
}

TEST_CASE("the check for all sizes") {
    for (const bool looks : {true, false})
        starve([&] {
            semper::parameterized<int> p{"p", 0};
            p.rule(0, 1);
            p.rule(1, 2).none(semper::peers::others, [looks](const auto& peer) { return looks && peer.at == 2; });
            p.rule(2, 0);
            return digest_of(semper::check_all_sizes(p, p.never(2, 2)));
        });
}

TEST_CASE("simulation") {
    const auto length_of = [](const auto& run) {
        return run.reason.empty() ? number(run.trace.states.size()) : digest{};
    };
    starve([&] { return length_of(semper::simulate(dials{}, {.steps = 50})); });
    const std::string text = to_string(semper::to_trail(semper::simulate(dials{}, {.steps = 20})));
    starve([&] { return length_of(semper::simulate(dials{}, semper::parse_trail(text))); });
}

TEST_CASE("comparisons and quotients") {
    using semper::bisimulation;
    const dials free{.size = 4}, jammed{.size = 4, .jams = true};
    for (const dials& other : {free, jammed}) {
        starve([&] { return digest_of(semper::refines(free, other)); });
        starve([&] { return digest_of(semper::trace_equivalent(other, free, semper::trace_kind::infinite)); });
        starve([&] { return digest_of(semper::bisimilar(free, other, bisimulation::branching)); });
    }
    for (const bisimulation kind : {bisimulation::strong, bisimulation::branching})
        starve([&] { return number(semper::quotient(jammed, kind).state_count()); });
    starve([&] { return number(semper::parse_aut(semper::to_aut(jammed)).transition_count()); });
}

TEST_CASE("automata") {
    starve([] { return checked(dials{}, semper::bad_prefixes(".* up{3} [x == 2]")); });
    starve([] { return checked(dials{}, semper::bad_runs(semper::parse_hoa(to_hoa(semper::translate("FG up"))))); });
    for (const char* formula : {"G (p -> F q) || FG !q", "G (p -> X (q W r))"})
        starve([&] {
            const auto found = semper::is_safety(formula);
            return found.verdict == verdict::inconclusive ? digest{} : number(static_cast<std::size_t>(found.verdict));
        });
}

TEST_CASE("random testing, test suites, monitors and trails") {
    for (const char* property : {"G x < 8", "G x + y < 6"})
        starve([&] {
            const auto tested = semper::random_test(dials{}, property, semper::random_options{.runs = 3, .steps = 20});
            return tested.verdict == semper::random_verdict::inconclusive ? digest{} : number(tested ? 1 : 0);
        });
    starve([] {
        semper::mealy<int, char, bool> machine(0);
        for (int from = 0; from < 4; ++from) machine.edge(from, 'a', from == 3, (from + 1) % 4);
        return number(semper::wp_suite(machine, 1).size());
    });
    starve([] {
        semper::monitor<dials::action> watcher("G (up -> X right) && G (right -> F up)");
        watcher.step(dials::action::up);
        return number(static_cast<std::size_t>(watcher.step(dials::action::up)));
    });
    const auto run = semper::check(dials{}, "G x + y < 9");
    starve([&] { return number(semper::replay(dials{}, semper::to_trail(run)).states.size()); });
}
