// Models and formulas too large for a naive checker, whose answers are known by construction.
#include <semper/doctest.hpp>

#include <cstddef>
#include <set>
#include <string>

using semper::verdict;

namespace {

/// Action `i` leads to place `i`, from anywhere.
struct clique {
    struct state {
        int at = 0;
    };
    using action = int;
    int size;

    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        for (int i = 0; i < size; ++i) step(i, state{i});
    }
};

/// Goes round `size` places. From place `shortcut` it may also go back to the start.
struct ring {
    struct state {
        int at = 0;
    };
    enum class action { on, back };
    int size, shortcut = -1;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.at == shortcut) step(action::back, state{});
        step(action::on, state{(s.at + 1) % size});
    }
};

/// Every cycle takes `period` steps, and there are up to 2^40 states within that many.
struct wide_clock {
    struct state {
        int tick = 0;
        unsigned long long history = 0;
    };
    using action = unsigned;
    int period;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        for (const unsigned bit : {0U, 1U})
            step(bit, state{(s.tick + 1) % period, (2 * s.history + bit) % (1ULL << 40)});
    }
};

/// Climbs a ladder, and may step down.
struct ladder {
    struct state {
        int rung = 0;
    };
    enum class action { up, down };
    int height;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.rung < height) step(action::up, state{s.rung + 1});
        if (s.rung > 0) step(action::down, state{s.rung - 1});
    }
};

struct grid {
    struct state {
        int x = 0, y = 0;
    };
    enum class action { right, up, home };
    int side;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.x + 1 < side) step(action::right, state{s.x + 1, s.y});
        if (s.y + 1 < side) step(action::up, state{s.x, s.y + 1});
        if (s.x + 1 == side && s.y + 1 == side) step(action::home, state{});
    }
};

/// `pattern` for 0 to `count` - 1, with `#` for the number and `@` for the next, joined by `glue`.
std::string repeated(const std::string& pattern, int count, const char* glue = " & ") {
    std::string out = "(";
    for (int i = 0; i < count; ++i) {
        out += i == 0 ? "(" : std::string(glue) + "(";
        for (const char c : pattern)
            if (c == '#' || c == '@') out += std::to_string(c == '#' ? i : (i + 1) % count);
            else out += c;
        out += ")";
    }
    return out + ")";
}

template <class Model>
std::set<int> places_in_loop(const semper::result<Model>& found) {
    REQUIRE(found.verdict == verdict::violated);
    REQUIRE(found.trace->loop);
    std::set<int> places;
    for (std::size_t i = *found.trace->loop; i < found.trace->states.size(); ++i)
        places.insert(found.trace->states[i].at);
    return places;
}

}  // namespace

TEST_CASE("more fairness constraints than a word has bits") {
    constexpr int size = 130;
    for (const int kind : {0, 1, 2})
        for (const int left_out : {-1, 5, 64, 129}) {
            CAPTURE(kind);
            CAPTURE(left_out);
            semper::fairness<clique> fair;
            for (int i = 0; i < size; ++i) {
                if (i == left_out) continue;
                if (kind == 0) fair.weak(i);
                else if (kind == 1) fair.strong(i);
                else fair.unconditional(i);
            }
            const auto found = semper::check(clique{size}, "GF at == 5 & GF at == 64 & GF at == 129", fair);
            if (left_out < 0) {
                CHECK_HOLDS(found);
                continue;
            }
            const std::set<int> places = places_in_loop(found);
            CHECK(places.size() == size - 1);
            CHECK(!places.contains(left_out));
        }
}

TEST_CASE("a strong constraint past the first word removes states from a component") {
    semper::fairness<ring> fair;
    for (int i = 0; i < 70; ++i) fair.weak(ring::action::on);
    CHECK_VIOLATED(ring{9, 4}, "GF back", fair);
    CHECK_HOLDS(ring{9, 4}, "GF back", fair.strong(ring::action::back));
}

TEST_CASE("more atoms and eventualities than a word has bits") {
    const std::string all = repeated("GF at == #", 70);
    CHECK_HOLDS(ring{70}, all);
    CHECK(places_in_loop(semper::check(ring{70, 68}, all)).size() == 69);
    CHECK(places_in_loop(semper::check(ring{70, 68}, "!" + all)).size() == 70);
    CHECK_HOLDS(ring{69}, "!" + all);
    CHECK_HOLDS(ring{70, 68}, "E" + all);
    CHECK_HOLDS(ring{70, 68}, "AG E" + all);
    CHECK_HOLDS(ring{70, 68}, repeated("AG EF at == #", 70));
    CHECK_VIOLATED(ring{69}, repeated("AG EF at == #", 70));
    CHECK_HOLDS(ring{70}, repeated("G (at == # -> X at == @)", 70));
    CHECK(semper::check(ring{70, 68}, repeated("G (at == # -> X at == @)", 70)).trace->actions.size() == 69);
}

TEST_CASE("twenty responses and twenty recurrences, on either side of an implication") {
    const std::string responses = repeated("G (at == # -> F at == @)", 20), recurrences = repeated("GF at == #", 20);
    const semper::options modest{.max_memory = 64 << 20};
    CHECK_HOLDS(ring{20}, responses, modest);
    CHECK_VIOLATED(ring{20, 18}, responses, modest);
    CHECK_VIOLATED(clique{20}, recurrences, modest);
    CHECK_HOLDS(ring{20, 10}, responses + " -> " + recurrences, modest);
    CHECK_HOLDS(ring{20, 10}, recurrences + " -> " + responses, modest);
    CHECK_HOLDS(clique{20}, recurrences + " -> " + responses, modest);
    CHECK_VIOLATED(clique{21}, recurrences + " -> GF at == 20", modest);
    CHECK_VIOLATED(ring{21, 19}, responses + " -> GF at == 20", modest);
}

TEST_CASE("every algorithm counts a grid of 90,000 states alike") {
    constexpr std::size_t side = 300;
    for (const char* text : {"G x + y <= 598", "GF home", "AG EF (x == 0 & y == 0)", "AG E(GF x == 7)"}) {
        const auto found = semper::check(grid{side}, text);
        CHECK_HOLDS(found);
        CHECK(found.stats.complete);
        CHECK(found.stats.states == side * side);
        CHECK(found.stats.transitions == 2 * side * (side - 1) + 1);
        CHECK(found.stats.depth == 2 * (side - 1));
    }
}

TEST_CASE("a cycle that closes after the levels have begun to narrow is found") {
    for (const int side : {200, 300}) {
        const auto found = semper::check(grid{side}, "FG !home");
        REQUIRE_VIOLATED(found);
        CHECK(found.trace->actions.size() == static_cast<std::size_t>(2 * side - 1));
    }
}

TEST_CASE("a far violation has a shortest trace, whichever algorithm finds it") {
    for (const char* text : {"G !(x == 150 & y == 170)", "G (x == 150 & y == 169 -> X y != 170)",
                             "AG (x == 150 & y == 170 -> EX x == 0 | AG y == 0 | EF y == 200 & AX x == 0)"}) {
        const auto found = semper::check(grid{200}, text);
        REQUIRE_VIOLATED(found);
        CHECK(found.trace->actions.size() >= 320);
        CHECK(found.trace->actions.size() <= 321);
    }
}

TEST_CASE("a long lasso is found in a model too wide to search to that depth") {
    const auto found = semper::check(wide_clock{200}, "FG tick != 7", {.max_memory = 64 << 20});
    REQUIRE_VIOLATED(found);
    CHECK((found.trace->actions.size() - found.trace->loop.value()) % 200 == 0);
}

TEST_CASE("a fixed point that spreads against the order of the search") {
    CHECK_HOLDS(ladder{20'000}, "AG EF rung == 0");
    CHECK_HOLDS(ladder{20'000}, "AG (E[rung != 500 U rung == 0] <-> rung < 500)");
    CHECK_HOLDS(ladder{20'000}, "AG (EG rung != 500 <-> rung != 500)");
    CHECK_VIOLATED(ladder{20'000}, "AG E[rung != 19999 U rung == 0]");
}
