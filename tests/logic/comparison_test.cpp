#include <semper/core/bounded.hpp>
#include <semper/logic/parse.hpp>

#include "support/formulas.hpp"

#include <doctest/doctest.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace {

using semper::detail::wide_integer;
using support::example;

enum class place : signed char { idle = -1, crit = 2 };
enum class colour { red, idle, turn };
struct worker {
    place at;
    bool busy;
};
struct ping {
    int id;
};
struct pong {};
using message = std::variant<ping, pong, place, colour>;

struct world {
    std::array<worker, 2> workers{{{place::crit, true}, {place::idle, false}}};
    colour light = colour::red, turn = colour::red;
    semper::bounded<0, 9> level{7};
    float ratio = 0.1F;
    double mass = 0.1, lost = std::numeric_limits<double>::quiet_NaN();
    std::vector<int> queue{5, 6};
    std::map<int, int> ages{{-1, 30}, {4, 40}};
    std::map<colour, bool> lit{{colour::red, true}};
    std::map<std::string, int> stock{{"tea", 2}};
    std::optional<int> owner = 3, guest, other;
    message sent = ping{4}, seen = place::crit;
    std::tuple<int, bool> both{1, true};
    std::bitset<3> bits{2};
    std::string status = "paid";
};

template <class State, class Action = message>
semper::detail::node_ptr read(const std::string& text) {
    return semper::detail::bind_text(text, support::types<State, Action>{});
}

template <class State, class Action = message, class Value>
void check_all(const Value& value, bool expected, std::initializer_list<std::string> texts) {
    for (const std::string& text : texts) {
        CAPTURE(text);
        CHECK(support::passes(read<State, Action>(text), value) == expected);
    }
}

struct numbers {
    std::int8_t a;
    std::uint8_t b;
    std::int16_t c;
    std::uint16_t d;
    std::int32_t e;
    std::uint32_t f;
    std::int64_t g;
    std::uint64_t h;
    std::optional<std::int64_t> i;  // takes a comparison off the path for fixed offsets

    [[nodiscard]] wide_integer field(std::size_t k) const {
        return std::array<wide_integer, 9>{a, b, c, d, e, f, g, h, *i}[k];
    }
};

/// Mostly near 0 or near the end of some integer type.
std::uint64_t edgy(std::mt19937_64& random) {
    const std::array<int, 10> bits = {0, 0, 0, 7, 8, 15, 16, 31, 32, 63};
    return (std::uint64_t{1} << bits[random() % bits.size()]) + random() % 4 - 3;
}

using batch = std::array<numbers, 64>;

/// A random sum, and its value in each of a batch.
struct random_sum {
    std::string text;
    std::array<wide_integer, 64> values{};

    random_sum(std::mt19937_64& random, const batch& states, int depth) {
        if (depth > 0 && random() % 2 == 0) {
            const random_sum left(random, states, depth - 1), right(random, states, depth - 1);
            const int sign = random() % 2 == 0 ? 1 : -1;
            text = "(" + left.text + (sign > 0 ? " + " : " - ") + right.text + ")";
            for (std::size_t k = 0; k < 64; ++k) values[k] = left.values[k] + sign * right.values[k];
        } else if (const std::size_t field = random() % 14; field < 9) {
            text += "abcdefghi"[field];
            for (std::size_t k = 0; k < 64; ++k) values[k] = states[k].field(field);
        } else {
            values.fill(edgy(random));
            text = std::to_string(static_cast<std::uint64_t>(values[0]));
        }
        if (random() % 4 != 0) return;
        text.insert(0, 1, '-');
        for (wide_integer& value : values) value = -value;
    }
};

}  // namespace

TEST_CASE("arithmetic in text is exact") {
    std::mt19937_64 random(3);
    batch states{};
    const auto fill = [&]<class T>(T& field) { field = static_cast<T>(edgy(random)); };
    for (numbers& s : states)
        std::apply([&](auto&... each) { (fill(each), ...); },
                   std::tie(s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.h, s.i.emplace()));
    for (int round = 0; round < 3000; ++round) {
        const random_sum left(random, states, round % 3), right(random, states, round % 2);
        const std::size_t relation = random() % 6;
        const std::string text =
            left.text + std::array{" == ", " != ", " < ", " <= ", " > ", " >= "}[relation] + right.text;
        const std::uint64_t care = random();
        std::uint64_t expected = 0;
        for (std::size_t k = 0; k < 64; ++k) {
            const wide_integer l = left.values[k], r = right.values[k];
            if (std::array{l == r, l != r, (l < r), l <= r, (l > r), l >= r}[relation])
                expected |= std::uint64_t{1} << k;
        }
        CAPTURE(text);
        REQUIRE(read<numbers>(text)->atom->test(states.data(), sizeof(numbers), care) == (expected & care));
    }
}

TEST_CASE("paths lead into any part of a state") {
    check_all<world>(world{}, true,
                     {"workers[0].at == crit",
                      "idle == workers[1].at",
                      "workers[1].at < place::crit",
                      "workers[1].at == -1",
                      "workers[0].at != workers[1].at",
                      "light != idle",
                      "light == state.turn",
                      "light != colour::turn",
                      "workers[0].busy",
                      "workers[1].busy == false",
                      "workers[0].busy + workers[1].busy == 1",
                      "level == 0x7",
                      "ratio == 0.1",
                      "mass == 1e-1",
                      "mass + 1 > 1.05",
                      "level < 7.5",
                      "lost != lost",
                      "queue.size == 2",
                      "queue.size() - 1 == 1",
                      "queue[0] + queue[1] == 11",
                      "ages[-1] == 30",
                      "lit[red]",
                      "lit[state.turn]",
                      "stock[\"tea\"] == 2",
                      "owner == 3",
                      "owner.has_value",
                      "owner != none",
                      "guest == none",
                      "guest.has_value == false",
                      "sent == ping",
                      "sent != pong",
                      "sent.ping.id == 4",
                      "seen == crit",
                      "seen == place",
                      "seen != red",
                      "both[1]",
                      "both[0] == 1",
                      "bits[1]",
                      "status == \"paid\"",
                      "\"\" != status",
                      "status.size == 4"});
    check_all<world>(world{}, false,
                     {"workers[1].at == crit", "workers[1].busy", "lost == lost", "lost < 1", "lost >= 1", "bits[0]",
                      "pong == sent", "sent == crit", "status == \"pai\"", "owner == none", "none != guest"});
}

TEST_CASE("an absent value equals only another, and has no order") {
    check_all<world>(world{}, true, {"queue[2] != 0", "guest != owner", "guest == other", "ages[0] != 0"});
    check_all<world>(world{}, false,
                     {"queue[2] == 0", "queue[2] < 1", "queue[2] + 1 >= 1", "queue[2].has_value", "guest != other",
                      "lit[idle]", "lit[colour::turn]", "seen.ping.id == 4", "stock[\"te\"] > 0", "guest.has_value"});
}

TEST_CASE("a state without fields is called state") {
    check_all<int>(3, true, {"state == 3"});
    check_all<bool>(true, true, {"state"});
    check_all<place>(place::crit, true, {"state == crit"});
    check_all<std::vector<int>>(std::vector{1, 2}, true, {"state[1] == state.size"});
    struct machine {
        place state;
    };
    check_all<machine>(machine{place::idle}, true, {"state == idle"});
}

TEST_CASE("actions have the names of enumerators and alternatives") {
    check_all<int>(message{ping{1}}, true, {"ping", "enabled(ping)", "does(action.ping.id == 1)"});
    check_all<int>(message{ping{1}}, false, {"pong", "crit", "red"});
    check_all<int>(message{place::idle}, true, {"place", "place::idle", "enabled(place::idle)"});
    check_all<int>(message{place::idle}, false, {"colour::idle", "crit"});
    check_all<int, int>(-2, true, {"does(-2)", "enabled(action < 0)"});
    check_all<int, worker>(worker{place::crit, true}, true, {"does(at == crit)", "does(busy)"});
    check_all<int, std::string>(std::string("pay"), true, {"does(\"pay\")"});
    CHECK(read<int>("place::idle")->has_action);
}

TEST_CASE("a comparison that cannot be meant is refused") {
    for (const example& each :
         std::initializer_list<example>{{"workers[2].busy", "too large for `workers`"},
                                        {"bits[3]", "too large"},
                                        {"queue[-1] == 0", "from 0 up"},
                                        {"workers[0].bsy", "did you mean `busy`?"},
                                        {"workers[0].at == red", "`red` is no field, and no value of `workers[0].at`"},
                                        {"workers[0].at == colour::idle", "no value of"},
                                        {"workers[0].at == cirt", "did you mean `crit`?"},
                                        {"workers[0].at == light", "different types"},
                                        {"level == light", "different types"},
                                        {"light == level", "different types"},
                                        {"light + 1 == 2", "no arithmetic"},
                                        {"level == true", "no value of"},
                                        {"level == none", "no value of"},
                                        {"level == \"7\"", "no text"},
                                        {"light == turn", "two meanings"},
                                        {"seen == idle", "two meanings"},
                                        {"lit[turn]", "two meanings"},
                                        {"idle", "two actions"},
                                        {"sent < pong", "no order"},
                                        {"queue == 1", "no number"},
                                        {"queue.size", "no bool"},
                                        {"queue.size.x == 1", "end of the path"},
                                        {"level[0] == 1", "no index"},
                                        {"lit[blue]", "cannot be a key"},
                                        {"ratio < 1e99", "out of range"},
                                        {"does(-\"a\")", "cannot be negative"},
                                        {"enabled(-\"a\")", "cannot be negative"},
                                        {"does(1)", "action cannot be"}}) {
        CAPTURE(std::string(each.text));
        CHECK(doctest::String(support::refusal([&] { return read<world>(each.text); }).c_str()) ==
              doctest::Contains(each.expected));
    }
}
