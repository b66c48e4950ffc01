// Unusual ways to call `step`, and models that are large in one way only.
#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <array>
#include <compare>
#include <stdexcept>
#include <string>

using semper::verdict;

namespace {

struct careless {
    struct state {
        int x = 0;
    };
    enum class action { refused, taken };
    bool nests = false;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        try {
            step(action::refused, [&](state& t) {
                if (nests) step(action::taken, t);
                throw std::length_error("no");
            });
        } catch (const std::length_error&) {
            step(action::taken, state{1 - s.x});
        }
    }
};

struct heedless {
    using state = std::array<int, 1000>;
    using action = int;
    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        for (int i = 1; i <= 1000; ++i) {
            try {
                step(0, [&](state& t) { t[0] = i / 1000; });
            } catch (...) {  // NOLINT(bugprone-empty-catch)
            }
        }
    }
};

class account {
public:
    void pay() { ++balance_; }
    [[nodiscard]] int balance() const { return balance_; }
    bool operator==(const account& other) const { return id_ == other.id_; }
    bool operator<(const account& other) const { return id_ < other.id_; }

private:
    int id_ = 1, balance_ = 0;
};

struct bank {
    using state = account;
    using action = int;
    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        step(0, [](state& t) { t.pay(); });
    }
};

/// Every field changes at every step, so its states share nothing.
struct scrambler {
    struct state {
        int count = 0;
        std::array<unsigned, 500> noise{};
    };
    using action = int;
    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        step(0, state{});
        if (s.count == 1499) return;
        step(1, [](state& t) {
            auto last = static_cast<unsigned>(++t.count);
            for (unsigned& each : t.noise) last = each = (each ^ last >> 7) * 2654435761U + 1;
        });
    }
};

struct wheel {
    struct state {
        int hand = 0, turn = 0;
    };
    using action = int;
    int turns;
    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        step(0, state{(s.hand + 1) % 20, (s.turn + (s.hand == 19 ? 1 : 0)) % turns});
    }
};

}  // namespace

TEST_CASE("an effect that throws makes no transition, and one that calls step is an error") {
    CHECK(semper::check(careless{}, "G taken").verdict == verdict::holds);
    CHECK(semper::check(careless{}, "F refused").verdict == verdict::violated);
    CHECK_THROWS_AS(semper::explore(careless{true}), semper::model_error);
}

TEST_CASE("a model that catches everything does not hide a limit") {
    CHECK(semper::check(heedless{}, "G state[0] == 0", {.max_memory = 1 << 20}).verdict == verdict::inconclusive);
}

TEST_CASE("an identity that hides a slow counter is found out") {
    const auto modest = semper::always([](const account& s) { return s.balance() < 5000; });
    CHECK_THROWS_AS(static_cast<void>(semper::check(bank{}, modest)), semper::model_error);
}

TEST_CASE("states that share nothing are kept whole") {
    const auto result = semper::check(scrambler{}, "AG EF count == 0 && AG count < 1499");
    CHECK(result.stats.states == 1500);
    CHECK(result.trace.value().actions.size() == 1499);
    CHECK(semper::explore(scrambler{}).transitions == 2999);
}

TEST_CASE("many liveness properties are sought in turn on a large model") {
    std::string all = "true";
    for (int hand = 0; hand < 20; ++hand) all += " && GF hand == " + std::to_string(hand);
    const semper::options small{.max_memory = 24 << 20};
    CHECK(semper::check(wheel{1500}, all, small).verdict == verdict::holds);
    CHECK(semper::check(wheel{1500}, all + " && GF turn == 1500", small).trace.value().actions.size() == 30'000);
}

TEST_CASE("a condition that has slipped out of its brackets gets a warning") {
    CHECK(semper::check(wheel{1}, "G turn == 0 && hand == 0").warnings.at(0).kind == semper::warning::initial_only);
    CHECK(semper::check(wheel{1}, "G turn == 0 && initially (hand == 0)").warnings.empty());
}

TEST_CASE("a bitstate search refutes, and never proves") {
    const semper::options roomy{.bitstate = 1 << 20}, cramped{.bitstate = 256};
    CHECK(semper::explore(wheel{500}, roomy).states == 10'000);
    CHECK(semper::explore(wheel{500}, cramped).states < 2048);
    CHECK_FALSE(semper::explore(wheel{1}, roomy).complete);
    CHECK(semper::check(wheel{500}, "G turn < 400", roomy).trace.value().actions.size() == 8000);
    CHECK(semper::check(wheel{500}, "G turn < 400", cramped).verdict == verdict::inconclusive);
    CHECK(semper::check(wheel{1}, "G turn == 0", roomy).reason.find("may have missed") != std::string::npos);
    for (const char* text : {"EF hand == 1", "GF hand == 1", "AG EF hand == 1"})
        CHECK_THROWS_AS(static_cast<void>(semper::check(wheel{1}, text, roomy)), std::invalid_argument);
}
