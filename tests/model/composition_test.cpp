// Products of random components against a naive product. Each order and nesting must give the same one.
#include "support/dice.hpp"
#include "support/printed.hpp"

#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

using semper::handshake;
using semper::interleave;
using semper::named;
using support::graph;

namespace {

const std::array<std::string, 3> letters{"a", "b", "c"};
enum class letter { a, b, c };

// An edge to vertex 5 is cut off, and the action `c` of a `spelled` is optional.
constexpr int outside = 5;

struct listed {
    using state = int;
    using action = letter;
    static constexpr bool cuts_transitions = true;
    const graph* of;

    std::vector<state> initial() const { return of->initial; }
    void successors(const state& s, auto&& step) const {
        for (const graph::edge& each : of->at(s).edges)
            if (each.target == outside) semper::detail::cut(step, static_cast<letter>(each.action));
            else step(static_cast<letter>(each.action), each.target);
    }
    bool is_final(const state& s) const { return of->at(s).is_final; }
    static int vertex(const state& s) { return s; }
};

struct solitary : listed {
    [[maybe_unused]] static constexpr bool for_one_thread = true;
};

struct spelled {
    using state = std::vector<int>;
    using action = std::string;
    static constexpr bool cuts_transitions = true;
    const graph* of;

    std::vector<state> initial() const {
        std::vector<state> all;
        all.reserve(of->initial.size());
        for (const int v : of->initial) all.push_back({v});
        return all;
    }
    void successors(const state& s, auto&& step) const {
        for (const graph::edge& each : of->at(s[0]).edges) {
            const std::string& name = letters.at(static_cast<std::size_t>(each.action));
            if (each.target == outside) semper::detail::cut(step, name);
            else step(name, [&](state& t) { t[0] = each.target; });
        }
    }
    bool is_final(const state& s) const { return of->at(s[0]).is_final; }
    bool is_optional(const action& a) const { return a == "c"; }
    static int vertex(const state& s) { return s[0]; }
};

using triple = std::array<int, 3>;
using names = std::vector<std::string>;

/// All that can be seen of a product of three components.
struct behaviour {
    std::multiset<triple> initial;
    std::set<triple> finals;
    /// The source, the letter, a bit for each component that acts, whether it is optional, and the target or -1s.
    std::multiset<std::tuple<triple, int, unsigned, bool, triple>> edges;

    bool operator==(const behaviour&) const = default;
};
constexpr triple nowhere{-1, -1, -1};

/// Where `s` leads if the components in `who` all take `action`.
std::vector<triple> naive_targets(const std::array<graph, 3>& parts, const triple& s, int action, unsigned who) {
    std::vector<triple> targets{s};
    for (std::size_t i = 0; i < 3; ++i) {
        if ((who >> i & 1) == 0) continue;
        for (triple t : std::exchange(targets, {}))
            for (const graph::edge& each : parts.at(i).at(s.at(i)).edges) {
                t.at(i) = each.target;
                if (each.action != action) continue;
                targets.push_back(t);
                if (each.target == outside) targets.back().at(i) = -1;
            }
    }
    for (triple& t : targets)
        if (std::min({t[0], t[1], t[2]}) < 0) t = nowhere;
    return targets;
}

std::multiset<triple> naive_initial(const std::array<graph, 3>& parts) {
    std::multiset<triple> all;
    for (const int x : parts[0].initial)
        for (const int y : parts[1].initial)
            for (const int z : parts[2].initial) all.insert({x, y, z});
    return all;
}

/// The components in `together` take the letters in `shared` all at once. Bit i of `has_optional` marks a `spelled`.
behaviour naive_product(const std::array<graph, 3>& parts, unsigned shared, const std::vector<unsigned>& together,
                        unsigned has_optional) {
    behaviour made{naive_initial(parts), {}, {}};
    std::set<triple> seen{nowhere};
    for (std::vector<triple> open(made.initial.begin(), made.initial.end()); !open.empty();) {
        const triple s = open.back();
        open.pop_back();
        if (!seen.insert(s).second) continue;
        if (parts[0].at(s[0]).is_final && parts[1].at(s[1]).is_final && parts[2].at(s[2]).is_final)
            made.finals.insert(s);
        for (int action = 0; action < 3; ++action)
            for (const unsigned who : (shared >> action & 1) != 0 ? together : std::vector<unsigned>{1, 2, 4})
                for (const triple& t : naive_targets(parts, s, action, who)) {
                    made.edges.insert({s, action, who, action == 2 && (who & has_optional) != 0, t});
                    open.push_back(t);
                }
    }
    return made;
}

template <class Model>
struct collector {
    using state = typename Model::state;
    const state& source;
    std::vector<std::pair<typename Model::action, std::optional<state>>> found{};

    void cut(const auto& action) { found.emplace_back(action, std::nullopt); }
    void operator()(const auto& action, const auto& effect) {
        state next = source;
        effect(next);
        found.emplace_back(action, next);
    }
};

template <class Second, class Model>
behaviour behaviour_of(const Model& system, const names& called = {"x", "y", "z"}) {
    const auto x = semper::component<listed>(system, called[0]), z = semper::component<listed>(system, called[2]);
    const auto y = semper::component<Second>(system, called[1]);
    const auto place = [&](const auto& s) { return triple{x(s), Second::vertex(y(s)), z(s)}; };
    const auto is_b = semper::actions_in(system, "b"), is_c = semper::actions_in(system, letter::c);
    const std::array acts{semper::actions_of(system, called[0]), semper::actions_of(system, called[1]),
                          semper::actions_of(system, called[2])};
    behaviour made;
    std::set<triple> seen;
    auto open = system.initial();
    for (const auto& s : open) made.initial.insert(place(s));
    while (!open.empty()) {
        const auto s = open.back();
        open.pop_back();
        if (!seen.insert(place(s)).second) continue;
        if (system.is_final(s)) made.finals.insert(place(s));
        collector<Model> step{s};
        system.successors(s, step);
        for (const auto& [a, next] : step.found) {
            const unsigned who = (acts[0](a) ? 1U : 0U) | (acts[1](a) ? 2U : 0U) | (acts[2](a) ? 4U : 0U);
            made.edges.insert({place(s), (is_b(a) ? 1 : 0) + (is_c(a) ? 2 : 0), who,
                               semper::detail::is_optional_in(system, a), next ? place(*next) : nowhere});
            if (next) open.push_back(*next);
        }
    }
    return made;
}

struct send {
    int value;
};
struct put {
    int value;
};
struct tick {};

bool is_even(const send& message) { return message.value % 2 == 0; }

/// Offers `Message{first}` to `Message{first + 2}` once, and remembers which was taken.
template <class Message>
struct offering {
    using state = int;
    using action = std::variant<Message, tick>;
    int first = 1;

    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const {
        for (int value = first; s == 0 && value < first + 3; ++value) step(Message{value}, value);
        if (s != 0) step(tick{}, s);
    }
};

/// Takes `a` without looking whether it can, and may catch what that throws.
struct reckless {
    using state = semper::bounded<0, 2>;
    using action = letter;
    bool catches = false;
    int stride = 1;

    state initial() const { return 0; }
    void successors(const state& /*s*/, auto&& step) const {
        try {
            step(letter::a, [&](state& t) { t += stride; });
        } catch (const std::exception&) {
            if (!catches) throw;
        }
    }
};

}  // namespace

TEST_CASE("products are the naive ones, in any order and nesting") {
    for (unsigned seed = 0; seed < support::rounds(60); ++seed) {
        CAPTURE(seed);
        support::dice random(seed);
        const std::array parts{random.small_graph(), random.small_graph(), random.small_graph()};
        const auto mask = static_cast<unsigned>(random.below(8));
        names shared;
        for (std::size_t i = 0; i < 3; ++i)
            if ((mask >> i & 1) != 0) shared.push_back(letters.at(i));
        const auto x = named("x", listed{parts.data()}), z = named("z", listed{&parts[2]});
        const auto y = named("y", spelled{&parts[1]});

        const behaviour apart = naive_product(parts, 0, {}, 2);
        CHECK(behaviour_of<spelled>(interleave(x, y, z)) == apart);
        CHECK(behaviour_of<spelled>(interleave(z, interleave(y, x))) == apart);
        CHECK(behaviour_of<spelled>(handshake({}, x, y, z)) == apart);

        const behaviour together = naive_product(parts, mask, {7}, 2);
        CHECK(behaviour_of<spelled>(handshake(shared, x, y, z)) == together);
        CHECK(behaviour_of<spelled>(handshake(shared, z, y, x)) == together);
        CHECK(behaviour_of<spelled>(handshake(shared, handshake(shared, x, y), z)) == together);
        CHECK(behaviour_of<spelled>(handshake(shared, x, handshake(shared, z, y))) == together);
        CHECK(behaviour_of<spelled>(handshake(shared, z, interleave(y, x))) == naive_product(parts, mask, {5, 6}, 2));

        const auto copy = [&](int i) { return listed{&parts.at(static_cast<std::size_t>(i))}; };
        const names copies{"listed[0]", "listed[1]", "listed[2]"};
        const auto is_shared = [mask](letter a) { return (mask >> static_cast<int>(a) & 1) != 0; };
        CHECK(behaviour_of<listed>(interleave<3>(copy), copies) == naive_product(parts, 0, {}, 0));
        CHECK(behaviour_of<listed>(handshake(shared, 3, copy), copies) == naive_product(parts, mask, {7}, 0));
        CHECK(behaviour_of<listed>(handshake<3>(is_shared, copy), copies) == naive_product(parts, mask, {7}, 0));
    }
}

TEST_CASE("the parts of a handshake agree on its data") {
    const auto both = handshake("send", 2, [](int i) { return offering<send>{1 + i}; });
    CHECK(semper::explore(both).states == 3);
    CHECK(semper::check(both, "G offering[0] == offering[1]"));
    CHECK(semper::explore(handshake<2>(is_even, offering<send>{})).states == 3 * 3 + 1);

    const auto other = named("other", semper::rename(offering<put>{}, {{"put", "send"}}));
    CHECK_MENTIONS(support::message_of<semper::model_error>(
                       [&] { return semper::explore(handshake("send", offering<send>{}, other)); }),
                   "data of different types for send{value: 1}");
}

TEST_CASE("an effect runs only in a handshake that takes place, and only its owner can catch what it throws") {
    const auto pair = [](reckless first, reckless second) {
        return semper::explore(handshake(letter::a, named("first", first), named("second", second))).states;
    };
    CHECK(pair({true, 1}, {false, 0}) == 3);
    CHECK(pair({false, 0}, {true, 1}) == 3);
    CHECK_THROWS_AS(pair({false, 1}, {true, 0}), semper::model_error);
    CHECK_THROWS_AS(pair({true, 0}, {false, 1}), semper::model_error);

    const graph once{{{{{0, 1}}}, {}}, {0}, {}};
    const auto wide = semper::constrain(reckless{false, 2}, [](const reckless::state&) { return true; });
    CHECK(semper::explore(handshake(letter::a, wide, listed{&once})).states == 2);
}

TEST_CASE("whatever holds a model that is for one thread is for one thread") {
    using semper::detail::is_thread_safe;
    CHECK(is_thread_safe<decltype(interleave(named("a", listed{}), listed{}))>);
    CHECK_FALSE(is_thread_safe<decltype(interleave(listed{}, named("a", solitary{})))>);
    CHECK_FALSE(is_thread_safe<decltype(handshake<2>(letter::a, semper::constrain(solitary{}, "true")))>);
}

TEST_CASE("a product of plain data is plain data, and its size has limits") {
    using system = decltype(handshake({}, interleave<4>(listed{}), named("z", listed{})));
    static_assert(semper::detail::is_plain_data<system::state>() && sizeof(system::state) == 5 * sizeof(int));
    const graph stuck{{{}}, {0}, {}}, two{{{}, {}}, {0, 1}, {}};
    CHECK(semper::explore(interleave(1000, listed{&stuck})).deadlocks == 1);
    const graph once{{{{{0, 1}}}, {}}, {0}, {}};
    CHECK(semper::explore(handshake(letter::a, 1000, listed{&once})).states == 2);
    CHECK_THROWS_AS(static_cast<void>(interleave(0, listed{&stuck})), std::invalid_argument);
    CHECK_THROWS_AS(static_cast<void>(interleave(1001, listed{&stuck})), std::invalid_argument);
    CHECK_THROWS_AS(semper::explore(interleave(100, listed{&two})), semper::model_error);
}
