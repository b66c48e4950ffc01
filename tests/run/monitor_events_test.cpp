// The kinds of event and atom that monitors take, their reports, keys, refusals, and that events allocate nothing.
#include "support/dice.hpp"

#include <semper/monitor.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <cstdlib>
#include <list>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace {
std::size_t allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    if (void* made = operator new(size, std::nothrow)) return made;
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* made) noexcept { std::free(made); }
[[gnu::noinline]] void operator delete(void* made, std::size_t /*size*/) noexcept { std::free(made); }

namespace {

using namespace semper;
using enum monitor_verdict;
using doctest::Contains;

enum class call { pay, ship, refund };
struct order_event {
    int order;
    call kind;
};

struct ping {};
struct data {
    int size;
};
using message = std::variant<ping, data, call>;

struct numbers {
    std::int8_t tiny;
    std::uint8_t byte;
    std::int16_t half;
    int word;
    std::uint64_t wide;
};

struct request {
    std::string user;
    std::optional<int> limit;
};

template <class Event, class Property>
monitor<Event> after(const Property& property, const std::vector<Event>& log) {
    monitor<Event> m(property);
    m.read(log);
    return m;
}

struct comparison {
    std::string text;
    int field, relation, constant;
    bool is_negated, is_swapped;

    explicit comparison(support::dice& dice)
        : field(dice.below(5)), relation(dice.below(6)), constant(dice.pick({-129, -128, -1, 0, 1, 2, 127, 255, 5000})),
          is_negated(dice.one_in(4)), is_swapped(dice.one_in(2)) {
        const char *fields[] = {"tiny", "byte", "half", "word", "wide"}, *signs[] = {"==", "!=", "<", ">=", ">", "<="};
        const std::string term = (is_negated ? "-" : "") + std::string(fields[field]), other = std::to_string(constant);
        text = "(" + (is_swapped ? other : term) + " " + signs[relation] + " " + (is_swapped ? term : other) + ")";
    }

    bool operator()(const numbers& n) const {
        const detail::wide_integer fields[] = {n.tiny, n.byte, n.half, n.word, n.wide};
        const auto gap = ((is_negated ? -fields[field] : fields[field]) - constant) * (is_swapped ? -1 : 1);
        return (relation < 2 ? gap == 0 : relation < 4 ? gap < 0 : gap > 0) == (relation % 2 == 0);
    }
};

}  // namespace

TEST_CASE("comparisons on fields of every width mean what they do in C++") {
    for (unsigned seed = 0; seed < support::rounds(500); ++seed) {
        support::dice dice(seed);
        const comparison p(dice), q(dice), r(dice);
        const std::string text = "initially (" + p.text + " <-> (" + q.text + " || " + r.text + "))";
        CAPTURE(text);
        monitor<numbers> m(text);
        for (int i = 0; i < 30; ++i) {
            const auto any = [&] { return dice.pick({p.constant, -q.constant, r.constant, 0}) + dice.below(3) - 1; };
            const numbers n{static_cast<std::int8_t>(any()), static_cast<std::uint8_t>(any()),
                            static_cast<std::int16_t>(any()), any(), static_cast<std::uint64_t>(any())};
            m.reset();
            REQUIRE((m.step(n) == satisfied) == (p(n) == (q(n) || r(n))));
        }
    }
}

TEST_CASE("a monitor knows which atoms exclude or repeat each other") {
    CHECK(after<call>("G (pay -> X ship) && G (pay -> X refund)", {call::pay}).verdict() == violated);
    CHECK(after<call>(eventually(does(call::pay) && does(call::ship)), {}).verdict() == violated);
    CHECK(after<call>("G (pay -> F ship) && G (refund -> G !ship)", {call::pay, call::refund}).verdict() == violated);
    CHECK(after<message>("F (ping && ship)", {}).verdict() == violated);
    CHECK(after<message>("G (ping || data || call)", {}).verdict() == satisfied);
    CHECK(after<message>("G (does(action.data.size > 5) -> data)", {}).verdict() == satisfied);
    CHECK(after<message>(always(implies(does(call::pay), !does(ping{}))), {}).verdict() == satisfied);
    CHECK(after<message>("F does(action.data.size != 5)", {data{5}, ping{}})
              .report()
              .starts_with("satisfied at event 2"));
    CHECK(after<request>("F (limit > 5 && !limit.has_value)", {}).verdict() == violated);
    CHECK(after<request>("F (limit == none)", {{"a", 1}, {"a", {}}}).report().starts_with("satisfied at event 2"));
    CHECK(after<request>(R"(F (user == "a" && user == "b"))", {}).verdict() == violated);

    const auto large = prop([](const order_event& e) { return e.order > 9; });
    CHECK(after<order_event>(always(large) && eventually(!large), {}).verdict() == violated);
    const auto above = [](int n) { return prop([n](const order_event& e) { return e.order > n; }); };
    CHECK(after<order_event>(eventually(above(1) && !above(2)), {{2, call::pay}}).verdict() == satisfied);
}

TEST_CASE("one predicate guards the next, inlined or not") {
    const auto is_data = prop([](const message& m) { return m.index() == 1; });
    const auto is_large = prop([](const message& m) { return std::get<data>(m).size > 9; });
    const auto guarded = always(implies(is_data, !is_large)) && always(!is_data || eventually(is_data) || !is_large) &&
                         always(implies(is_data && once(is_data) && is_large, next(is_data)));
    const std::vector<message> log{ping{}, data{1}, call::pay, data{10}, ping{}};
    CHECK(after(guarded, log).events() == 4);
    CHECK(after(formula<event_stream<message>>(guarded), log).events() == 4);

    monitor<message> m(always(!is_large));
    CHECK_THROWS_AS(m.read(std::vector<message>{data{1}, ping{}}), std::bad_variant_access);
    CHECK(m.events() == 1);
    CHECK(m.step(data{10}) == violated);
}

TEST_CASE("a report has the verdict, the property and the last events") {
    std::list<int> log{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 11};
    monitor<int> m("G state > 0");
    CHECK(m.report() == "undecided after 0 events: G (state > 0)\n");
    m.read(log);
    CHECK(m.report() ==
          "violated at event 10: G (state > 0)\n  3  3\n  4  4\n  5  5\n  6  6\n  7  7\n  8  8\n  9  9\n  10  0\n");

    monitor<call> unpaid("F pay");
    unpaid.step(call::ship);
    unpaid.finish();
    CHECK(unpaid.step(call::pay) == violated);
    CHECK(unpaid.report() == "violated at the end, after 1 event: F pay\n  1  ship\n");
    CHECK(after<std::string_view>(R"(G !does("b"))", {"a", "b"}).report() ==
          "violated at event 2: G !does(\"b\")\n  1  \"a\"\n  2  \"b\"\n");
}

TEST_CASE("each key has a monitor of its own") {
    const monitor<order_event> rule("G (kind == ship -> once kind == pay) && G (kind == pay -> F kind == ship)");
    keyed_monitor orders(rule, &order_event::order);
    CHECK(orders.read(std::vector<order_event>{{1, call::pay}, {3, call::pay}, {1, call::ship}}) == undecided);
    CHECK(orders.step({2, call::ship}) == violated);
    CHECK(orders.step({2, call::ship}) == violated);
    CHECK(orders.finish(1) == satisfied);
    CHECK(orders.find(1) == nullptr);
    CHECK(orders.size() == 2);
    CHECK(orders.violations() == 1);
    CHECK(orders.finish() == violated);
    CHECK(orders.report().starts_with("2 violations among 3 keys and 5 events\nkey 2, at event 4 of the log:\n"));

    keyed_monitor pairs(rule, [](const order_event& e) { return std::pair(e.order, 0); });
    pairs.step({1, call::refund});
    CHECK(pairs.finish() == satisfied);
}

TEST_CASE("an event allocates nothing") {
    const std::vector<request> log(100, {"a name that is too long for a string's own bytes", 3});
    const std::vector<order_event> orders(100, {1, call::pay});
    monitor<request> text(R"(G (user == "a name that is too long for a string's own bytes" && limit < 5))");
    monitor<request> typed(always(historically([](const request& r) { return r.limit == 3; })));
    monitor<order_event> pattern(regex("[kind == pay && order > 0]*"));
    keyed_monitor users(typed, [](const request& r) { return std::string_view(r.user); });
    text.step(log[0]);
    users.step(log[0]);

    const std::size_t before = allocations;
    for (const request& each : log) {
        text.step(each);
        typed.step(each);
        pattern.step(orders[0]);
    }
    const bool all = text.read(log) == undecided && typed.read(log) == undecided && users.read(log) == undecided &&
                     pattern.read(orders) == undecided && text.finish() == satisfied;
    const std::size_t made = allocations - before;
    CHECK(before > 0);
    CHECK(all);
    CHECK(made == 0);
}

TEST_CASE("what no monitor can judge is refused") {
    CHECK_THROWS_WITH(monitor<call>("ship -> once pay"), Contains("would test the first event alone"));
    CHECK_THROWS_WITH(monitor<call>("AG EF pay"), Contains("sees one run"));
    CHECK_THROWS_WITH(monitor<call>("G once F pay"), Contains("cannot speak of the future"));
    CHECK_THROWS_WITH(monitor<call>("G initially pay"), Contains("initially has no meaning"));
    CHECK_THROWS_WITH(monitor<call>("G enabled(pay)"), Contains("not what could"));
    CHECK_THROWS_AS(monitor<call>("G pya"), parse_error);
    CHECK_THROWS_WITH(monitor<call>(regex(".* pay .{25}")), Contains("is too large"));
    CHECK(after<call>("AG !ship", {call::ship}).verdict() == violated);
}
