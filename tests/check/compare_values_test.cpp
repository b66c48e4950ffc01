// Comparisons over actions see the values that program graphs pass on their channels.
#include "support/printed.hpp"

#include <semper/aldebaran.hpp>
#include <semper/compare.hpp>
#include <semper/doctest.hpp>

#include <string>
#include <vector>

namespace {

template <class Channel>
struct wire {
    Channel data;
};

/// One process sends two values, and another receives them.
template <class Channel, class Value = int>
auto sending(const Value& first, const Value& second, bool has_labels = false) {
    using shared = wire<Channel>;
    semper::program_graph<int, std::string, void, shared> sender{"sender", 0}, receiver{"receiver", 0};
    (has_labels ? sender.edge(0, "put", 1) : sender.edge(0, 1)).send(&shared::data, first);
    (has_labels ? sender.edge(1, "put", 2) : sender.edge(1, 2)).send(&shared::data, second);
    (has_labels ? receiver.edge(0, "get", 0) : receiver.edge(0, 0)).receive(&shared::data);
    return semper::compose(sender.final(2), receiver.final(0));
}

using rendezvous = semper::channel<int>;
using fifo = semper::channel<int, 2>;
using bag = semper::bag<int, 2>;
using names = std::vector<std::string>;

template <class Channel>
void compare_by_values(const names& difference) {
    const auto one = sending<Channel>(5, 3), other = sending<Channel>(5, 4);
    CHECK_HOLDS(semper::bisimilar(one, sending<Channel>(5, 3)));
    CHECK_VIOLATED(semper::bisimilar(one, other));
    CHECK(semper::refines(one, other).observed == difference);
    CHECK_VIOLATED(semper::refines(one, other, semper::trace_kind::infinite));
    CHECK_HOLDS(semper::bisimilar(one, semper::quotient(one)));
    CHECK_HOLDS(semper::bisimilar(one, other, semper::over_names()));

    const auto labelled = sending<Channel>(5, 3, true), relabelled = sending<Channel>(5, 4, true);
    CHECK_HOLDS(semper::bisimilar(labelled, sending<Channel>(5, 3, true)));
    CHECK_VIOLATED(semper::bisimilar(labelled, relabelled));
    CHECK(semper::refines(labelled, relabelled).observed.back().ends_with("(3)"));
    CHECK_HOLDS(semper::trace_equivalent(labelled, relabelled, semper::over_names()));
    CHECK(semper::to_aut(semper::quotient(labelled, semper::over_names())).find("(3)") == std::string::npos);
}

}  // namespace

TEST_CASE("models that send different values differ, with labels or without, unless only names count") {
    compare_by_values<rendezvous>({"data(5)", "data(3)"});
    compare_by_values<semper::broadcast<int>>({"data(5)", "data(3)"});
    compare_by_values<fifo>({"data!(5)", "data!(3)"});
    compare_by_values<bag>({"data!(5)", "data!(3)"});
}

TEST_CASE("a label is followed by the message, unless that is a mere signal") {
    CHECK(semper::refines(sending<fifo>(5, 3, true), sending<fifo>(5, 4, true)).observed == names{"put(5)", "put(3)"});
    struct beep {};
    CHECK_MENTIONS(semper::to_aut(sending<semper::channel<beep, 2>>(beep{}, beep{}, true)), "\"put\"");
}

TEST_CASE("what either side of a rendezvous sends on another channel is seen") {
    struct shared {
        semper::channel<> go;
        fifo data;
    };
    const auto meeting = [](int first, int second) {
        semper::program_graph<int, void, void, shared> caller{"caller", 0}, callee{"callee", 0};
        caller.edge(0, 1).send(&shared::go).send(&shared::data, first);
        callee.edge(0, 1).receive(&shared::go).send(&shared::data, second);
        callee.edge(1, 1).receive(&shared::data);
        return semper::compose(caller, callee);
    };
    CHECK(semper::refines(meeting(1, 2), meeting(1, 3)).observed == names{"go(1, 2)"});
    CHECK_VIOLATED(semper::bisimilar(meeting(1, 2), meeting(3, 2)));
}

TEST_CASE("received values are seen, so a bag is no FIFO") {
    CHECK_HOLDS(semper::refines(sending<fifo>(5, 3), sending<bag>(5, 3)));
    CHECK(semper::refines(sending<bag>(5, 3), sending<fifo>(5, 3)).observed ==
          names{"data!(5)", "data!(3)", "data?(3)"});
}

TEST_CASE("a step that receives from a channel and sends on it shows both values") {
    using shared = wire<bag>;
    shared start;
    for (const int each : {1, 2}) start.data.push(each);
    semper::program_graph<int, void, void, shared> relay{"relay", 0};
    relay.edge(0, 1).receive(&shared::data).send(&shared::data, 2);
    const auto expected =
        semper::parse_aut("des (0, 2, 2)\n(0, \"data? data!(1, 2)\", 1)\n(0, \"data? data!(2, 2)\", 1)");
    CHECK(semper::trace_equivalent(semper::compose(start, relay), expected).verdict == semper::verdict::holds);
}

TEST_CASE("values are seen through wrappers, and hidden with their action") {
    const auto one = sending<rendezvous>(5, 3), other = sending<rendezvous>(5, 4);
    CHECK_MENTIONS(semper::to_aut(one), "\"data(3)\"");
    const auto twice = [](const auto& part) { return semper::interleave<2>(semper::named("pair", part)); };
    CHECK_VIOLATED(semper::bisimilar(twice(one), twice(other)));
    CHECK_VIOLATED(semper::bisimilar(semper::constrain(one, "true"), semper::constrain(other, "true")));
    CHECK(semper::refines(semper::rename(one, {{"data", "out"}}), semper::rename(other, {{"data", "out"}})).observed ==
          names{"out(5)", "out(3)"});
    CHECK_HOLDS(semper::bisimilar(semper::hide(one, "data"), semper::hide(other, "data")));
}

TEST_CASE("long values are compared whole") {
    using channel = semper::channel<std::string>;
    const std::string start(1000, 'a');
    CHECK_VIOLATED(semper::bisimilar(sending<channel>(start, start + "b"), sending<channel>(start, start + "c")));
}
