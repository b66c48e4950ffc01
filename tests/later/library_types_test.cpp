// The types that C++23 and C++26 add, as parts of a state.
// Compiled alone, as C++26.
#include "support/printed.hpp"

#include <semper/doctest.hpp>
#include <semper/simulation.hpp>

#include <chrono>
#include <cstddef>
#include <flat_map>
#include <flat_set>
#include <inplace_vector>
#include <stdfloat>
#include <string>
#include <type_traits>

namespace {

using support::message_of;
using support::printed;

/// It goes from `make(0)` to each of `make(0)` to `make(5)`.
template <class Make>
struct six_values {
    struct state {
        std::invoke_result_t<Make, int> value;
    };
    using action = int;
    Make make;

    state initial() const { return {make(0)}; }
    void successors(const state& /*s*/, auto&& step) const {
        for (int i = 0; i < 6; ++i) step(i, state{make(i)});
    }
};

[[maybe_unused]] void check_is_hidden_from_text(const auto& make) {
    const six_values model{make};
    CHECK(semper::explore(model).states == 6);
    CHECK_MENTIONS(message_of<semper::parse_error>([&] { return semper::check(model, "G value < 3"); }),
                   "`value` is no number");
}

}  // namespace

TEST_CASE("an inplace_vector is its elements, and not what lies behind them") {
    struct job {
        int number;
    };
    int junk = 0;
    const six_values model{[&](int i) {
        std::inplace_vector<job, 8> jobs(8, job{++junk});
        jobs.assign(static_cast<std::size_t>(i), job{7});
        return jobs;
    }};
    CHECK(semper::explore(model).states == 6);
    CHECK_HOLDS(semper::check(model, "G value.size <= 5"));
    CHECK_MENTIONS(printed(semper::check(model, "G value.size != 2")), "[{number: 7}, {number: 7}]");
}

TEST_CASE("flat maps and sets are read as the others are") {
    const six_values maps{[](int i) { return std::flat_map<int, std::string>{{9, "z"}, {i / 2, i % 2 ? "b" : "a"}}; }};
    CHECK(semper::explore(maps).states == 6);
    CHECK_MENTIONS(printed(semper::check(maps, R"(G !(value[1] == "b"))")), R"({1: "b", 9: "z"})");

    const six_values sets{[](int i) { return std::flat_set<int>{9, i}; }};
    CHECK(semper::explore(sets).states == 6);
    CHECK_HOLDS(semper::check(sets, "G value.size == 2"));
}

#ifdef __STDCPP_FLOAT128_T__
TEST_CASE("text reads a real only in the format of float, double or long double") {
    CHECK_VIOLATED(semper::check(six_values{[](int i) { return static_cast<std::float32_t>(i); }}, "G value < 5"));
    CHECK_HOLDS(semper::check(six_values{[](int i) { return static_cast<std::float64_t>(i); }}, "G value <= 5"));
    check_is_hidden_from_text([](int i) { return static_cast<std::float16_t>(i); });
    check_is_hidden_from_text([](int i) { return static_cast<std::bfloat16_t>(i); });
    check_is_hidden_from_text([](int i) { return static_cast<std::float128_t>(i); });
    check_is_hidden_from_text([](int i) { return std::chrono::duration<std::float128_t>(i); });
}

TEST_CASE("a trail tells the other reals apart") {
    const auto halves = [](int offset) {
        return six_values{[offset](int i) { return static_cast<std::float16_t>(i == 0 ? 0 : i + offset); }};
    };
    using state = decltype(halves(0))::state;
    const auto found = semper::check(halves(0), semper::always([](const state& s) { return s.value < 5; }));
    REQUIRE(found.trace);
    const semper::trail way = semper::to_trail(*found.trace);
    CHECK(semper::replay(halves(0), way).states.back().value == 5);
    CHECK_THROWS_AS((void)semper::replay(halves(1), way), semper::model_error);
}
#endif
