// States of every storage class, in searches large enough for the packed store.
#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace {

/// Counts to 300 in two ways, and keeps the pair in a `State`.
template <class State>
struct grid {
    using state = State;
    using action = int;
    [[nodiscard]] state initial() const { return State::of(0, 0); }
    void successors(const state& s, auto&& step) const {
        if (s.x() < 299) step(0, State::of(s.x() + 1, s.y()));
        if (s.y() < 9) step(1, [&](state& t) { t = State::of(s.x(), s.y() + 1); });
    }
};

struct padded {
    char low;
    long high;
    std::array<char, 3> other;
    static padded of(int x, int y) {
        padded made;
        std::memset(&made, x * 7 + y, sizeof made);
        made.low = static_cast<char>(y);
        made.high = -x;
        made.other = {};
        return made;
    }
    [[nodiscard]] int x() const { return static_cast<int>(-high); }
    [[nodiscard]] int y() const { return low; }
};

struct alignas(64) aligned {
    short a;
    std::optional<char> b;
    static aligned of(int x, int y) {
        return {static_cast<short>(x), y == 0 ? std::nullopt : std::optional(static_cast<char>(y))};
    }
    [[nodiscard]] int x() const { return a; }
    [[nodiscard]] int y() const { return b.value_or(0); }
};

struct odd_sized {
    std::array<signed char, 3> bytes;
    static odd_sized of(int x, int y) {
        return {{static_cast<signed char>(x % 100), static_cast<signed char>(-x / 100), static_cast<signed char>(-y)}};
    }
    [[nodiscard]] int x() const { return bytes[0] - 100 * bytes[1]; }
    [[nodiscard]] int y() const { return -bytes[2]; }
};

/// The longer of these are kept apart from the others.
struct stretching {
    std::vector<int> items;
    std::vector<bool> flags;
    static stretching of(int x, int y) {
        return {std::vector<int>(static_cast<std::size_t>(x), x),
                std::vector<bool>(static_cast<std::size_t>(y) * 20, true)};
    }
    [[nodiscard]] int x() const { return static_cast<int>(items.size()); }
    [[nodiscard]] int y() const { return static_cast<int>(flags.size() / 20); }
};

template <class State>
void check_grid() {
    const auto result =
        semper::check(grid<State>{}, semper::always([](const State& s) { return s.x() + s.y() < 308; }));
    CHECK(result.stats.states == 3000);
    CHECK(result.stats.transitions == 299 * 10 + 9 * 300);
    CHECK(result.trace.value().actions.size() == 308);
}

}  // namespace

TEST_CASE("padding, alignment, odd sizes and changing lengths") {
    check_grid<padded>();
    check_grid<aligned>();
    check_grid<odd_sized>();
    check_grid<stretching>();
}

namespace {
namespace rivals {

struct state {
    int n = 0;
    std::vector<int> log;
};
enum class action { up };

// A user's functions may have the names of ours, and must not be called in their place.
[[maybe_unused]] void overwrite(state& /*into*/, const state& /*from*/) {}
[[maybe_unused]] void assign_quickly(state& /*into*/, const state& /*from*/) {}
[[maybe_unused]] bool same(const action& /*a*/, const action& /*b*/) { return false; }
[[maybe_unused]] const void* erased_address(const state& /*s*/) { return nullptr; }

struct model {
    using state = rivals::state;
    using action = rivals::action;
    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.n < 3) step(action::up, [](state& t) { ++t.n; });
    }
};

}  // namespace rivals
}  // namespace

TEST_CASE("a user's functions do not capture our calls") {
    CHECK(semper::check(rivals::model{}, "G n < 2").verdict == semper::verdict::violated);
    CHECK(semper::check(rivals::model{}, always(!semper::does(rivals::action::up))).verdict ==
          semper::verdict::violated);
}

TEST_CASE("pointers to equal data at different places are not taken for one state") {
    static constexpr std::array<int, 4> tape{0, 0, 0, 1};
    struct reader {
        struct state {
            const int* at;
        };
        using action = int;
        [[nodiscard]] static state initial() { return {tape.data()}; }
        static void successors(const state& s, const std::function<void(int, const state&)>& step) {
            if (*s.at == 0) step(0, state{s.at + 1});
        }
    };
    const auto zero = semper::always([](const reader::state& s) { return *s.at == 0; });
    CHECK_THROWS_AS(static_cast<void>(semper::check(reader{}, zero)), semper::model_error);
}

TEST_CASE("the model is not run in a state that breaks an invariant") {
    struct tripwire {
        using state = int;
        using action = int;
        bool* tripped;
        [[nodiscard]] static state initial() { return 0; }
        void successors(const state& s, const std::function<void(int, const state&)>& step) const {
            *tripped = *tripped || s == 3;
            step(0, s + 1);
        }
    };
    bool tripped = false;
    CHECK(semper::check(tripwire{&tripped}, "G state < 3").verdict == semper::verdict::violated);
    CHECK_FALSE(tripped);
}
