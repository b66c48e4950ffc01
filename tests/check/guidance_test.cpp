// Text with computed indices, and the reports and errors that tell a user what to do next.
#include <semper/doctest.hpp>

#include "support/printed.hpp"
#include <doctest/doctest.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace {

enum class status { ok = 200, busy = 429 };
struct node {
    int next = 0;
    bool is_marked = false;
};

/// Its initial states have every combination of a few indices, also outside the containers.
struct heap {
    struct state {
        int top = 0;
        std::optional<std::size_t> cursor{};
        std::array<node, 3> nodes{{{2, true}, {-1, false}, {1, false}}};
        std::vector<int> log{};
        std::map<int, int> ages{{-1, 5}, {2, 7}};
        status last = status::ok;
    };
    enum class action { go };

    [[nodiscard]] static std::vector<state> initial() {
        std::vector<state> all;
        for (int top = -2; top <= 4; ++top)
            for (std::size_t length = 0; length <= 3; ++length)
                for (const auto cursor : {std::optional<std::size_t>(), {0}, {2}, {~std::size_t{0}}})
                    all.push_back({.top = top, .cursor = cursor, .log = std::vector<int>(length, top)});
        return all;
    }
    static void successors(const state& s, auto&& step) { step(action::go, s); }
};

std::string error_of(const char* text) {
    return support::message_of<semper::parse_error>([&] { static_cast<void>(semper::check(heap{}, text)); });
}

struct clock_model {
    struct state {
        int time = 0;
    };
    enum class action { tick, idle };
    bool may_idle = false;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        step(action::tick, state{s.time + 1});
        if (may_idle) step(action::idle, s);
    }
};

class locker {
public:
    void take(int who) { owner_ = owner_ == 0 ? who : owner_; }
    void leave(int who) { owner_ = owner_ == who ? 0 : owner_; }
    [[nodiscard]] bool is_taken() const { return owner_ != 0; }

private:
    int owner_ = 0;
};

}  // namespace

TEST_CASE("an index may be a path, and means what it does in C++") {
    using state = heap::state;
    const auto agrees = [](const char* text, auto predicate) {
        CAPTURE(text);
        CHECK_HOLDS(heap{}, always(iff(semper::parse(text), predicate)));
    };
    const auto node_at = [](const state& s, int i) { return i >= 0 && i < 3 ? &s.nodes[std::size_t(i)] : nullptr; };
    agrees("nodes[top].is_marked", [](const state& s) { return s.top == 0; });
    agrees("nodes[top].has_value", [=](const state& s) { return node_at(s, s.top) != nullptr; });
    agrees("nodes[nodes[top].next].next + 1 < top", [=](const state& s) {
        const node* const second = node_at(s, s.top) ? node_at(s, node_at(s, s.top)->next) : nullptr;
        return second != nullptr && second->next + 1 < s.top;
    });
    agrees("log[cursor] == 1", [](const state& s) { return s.cursor && *s.cursor < s.log.size() && s.top == 1; });
    agrees("nodes[log.size()].next != 1", [](const state& s) { return s.log.size() != 2; });
    agrees("6 < ages[top]", [](const state& s) { return s.top == 2; });
    agrees("ages[nodes[1].next] == ages[top]", [](const state& s) { return s.top == -1; });
}

TEST_CASE("an error in text says what to write instead") {
    CHECK_MENTIONS(error_of("G nodes[top + 1].is_marked"), "an index is a number or a path, and no sum");
    CHECK_MENTIONS(error_of("G nodes[nodes[0]].is_marked"), "`nodes[0]` is no integer");
    CHECK_MENTIONS(error_of("G nodes[i].is_marked"), "a number, from 0 up, or a path to one");
    CHECK_MENTIONS(error_of("G nodes.is_marked"), "say which, as in `nodes[0].is_marked`");
    CHECK_MENTIONS(error_of("G nodes[0].colour == 1"), "`nodes[0]` has no part named `colour`");
    CHECK_MENTIONS(error_of("G nodes[0].colour == 1"), ", among next, is_marked\n");
    CHECK_MENTIONS(error_of("G last != busy"), "specialise semper::enum_range");
    CHECK(error_of("G zebra").find("enum_range") == std::string::npos);
    CHECK_MENTIONS(error_of("G top < 100ms"), "with no unit");
    CHECK_MENTIONS(error_of("G (go(1) -> X top == 1)"), "a name takes no arguments");
    CHECK_MENTIONS(error_of("G does(go && go)"), "`does(a) && does(b)`");
    CHECK_MENTIONS(error_of("G forall i: nodes[i].is_marked"), "need a typed formula");
}

TEST_CASE("liveness that holds only because every run leaves the bound has a warning") {
    const auto kinds = [](const auto& found) {
        REQUIRE(found);
        std::vector<semper::warning::cause> all;
        all.reserve(found.warnings.size());
        for (const semper::warning& each : found.warnings) all.push_back(each.kind);
        return all;
    };
    const std::vector warned{semper::warning::no_run_in_bound};
    const auto ticking = semper::constrain(clock_model{}, "time < 5");
    CHECK(kinds(semper::check(ticking, "F time == 99")) == warned);
    CHECK(kinds(semper::check(ticking, "time == 2 --> time == 1")) == warned);
    CHECK(kinds(semper::check(ticking, "AG AF time == 0")) == warned);
    CHECK(kinds(semper::check(ticking, "F time == 3")).empty());
    CHECK(kinds(semper::check(ticking, "G (time == 1 -> X time == 2)")).empty());
    for (const char* labelled : {"AF time == 99 || AF time == 98", "EF AF time == 99", "!EF EG time < 9 && AG EF true",
                                 "AF time == 99 <-> EF time == 1", "EX A[time < 9 U time == 9]"})
        CHECK_MESSAGE(kinds(semper::check(ticking, labelled)) == warned, labelled);
    for (const char* labelled : {"AF time == 3 || AF time == 99", "AG EF time == 4", "EF AG time > 2"})
        CHECK_MESSAGE(kinds(semper::check(ticking, labelled)).empty(), labelled);
    CHECK_HOLDS(ticking, "F time == 99", semper::allow(semper::warning::no_run_in_bound));

    const auto idling = semper::constrain(clock_model{true}, "time < 5");
    const auto fair = semper::fairness<std::remove_const_t<decltype(idling)>>().weak(clock_model::action::tick);
    CHECK(kinds(semper::check(idling, "F G idle")).empty());
    CHECK(kinds(semper::check(idling, "F G idle", fair)) == warned);
    CHECK(kinds(semper::check(idling, "EF AF time == 4")).empty());
    CHECK(kinds(semper::check(idling, "EF AF time == 99", fair)) == warned);
}

TEST_CASE("a long state is broken into lines, between its largest parts and never within a string") {
    using semper::detail::folded;
    const std::string part = R"({name: "a, \", [b", values: [1, 2, 3, 4]})";
    CHECK(folded("[" + part + ", " + part + "]", 4) == "[" + part + ", " + part + "]");
    const std::string pair = part + ", " + part;
    CHECK(folded("[" + pair + ", " + pair + ", " + part + "]", 2) ==
          "[" + pair + ",\n  " + pair + ",\n  " + part + "]");
    CHECK(folded(std::string(300, 'x'), 2) == std::string(300, 'x'));
    CHECK(folded(std::string(200, 'x') + ", y", 1) == std::string(200, 'x') + ",\n y");
}

TEST_CASE("the audit of an object names the call that made the second of two equal ones") {
    const auto model = semper::object(locker{})
                           .observe("is_taken", &locker::is_taken)
                           .call("take", &locker::take, semper::values(1, 2))
                           .call("leave", &locker::leave, semper::values(1, 2));
    CHECK_MENTIONS(support::message_of<semper::model_error>([&] { return semper::check(model, "G true"); }),
                   "The first is the object after one more call, take(2)");
}

TEST_CASE("the calls that reproduce a failure spell durations as C++") {
    using namespace std::chrono;
    const auto literal = [](auto value) { return semper::detail::cpp_literal(semper::detail::ref_to(value)); };
    CHECK(literal(100ms) == "std::chrono::milliseconds(100)");
    CHECK(literal(3s) == "std::chrono::seconds(3)");
    CHECK(literal(-2min) == "std::chrono::minutes(-2)");
    CHECK(literal(duration<double>(0.5)).starts_with("std::chrono::duration<double"));
    CHECK(literal(steady_clock::time_point(5ns)).ends_with("::duration(5))"));
    CHECK(literal(std::byte{7}) == "std::byte{7}");
    CHECK(literal(7) == "7");
}
