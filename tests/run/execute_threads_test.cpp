// Program graphs as real threads: every recorded run is a run of the model, and every way to stop is clean.
#include "support/dice.hpp"
#include "support/printed.hpp"

#include <semper/execute.hpp>

#include <doctest/doctest.h>

#include <atomic>
#include <latch>
#include <map>
#include <set>
#include <thread>
#include <utility>

namespace {

using semper::stopped;

enum class at { idle, active, has_coffee };
struct panel {
    semper::channel<> enter, exit, coffee, payback, insert20, insert50, insert100;
    semper::channel<int> number;
    semper::broadcast<int> news;
    semper::bag<int, 2, semper::lossy | semper::duplicating> post;
    semper::mutex mutex;
    semper::condition_variable changed;
};
struct till {
    int credit = 0;
};
using graph = semper::program_graph<at, void, till, panel>;

// All the models have one type, which keeps this file quick to compile.
auto together(const graph& one, const graph& other) { return semper::compose(one, semper::copies<2>(other)); }
using model = decltype(together(std::declval<graph>(), std::declval<graph>()));
using step = semper::executed_step<model>;
using listener = std::function<void(const step&)>;

graph named(const char* name) { return {name, at::idle}; }

graph spinner(const char* name) {
    graph made = named(name);
    made.edge(at::idle, at::idle).then([](till& t) { ++t.credit; });
    return made;
}

model coffee_machine() {
    graph machine = named("machine"), user = named("user");
    for (const auto& [from, to] : {std::pair{at::idle, at::active}, {at::idle, at::idle}, {at::active, at::idle}}) {
        machine.edge(from, to).receive(to == at::active ? &panel::enter : &panel::exit);
        user.edge(from, to).send(to == at::active ? &panel::enter : &panel::exit);
    }
    for (const auto& slot :
         {std::pair{&panel::insert20, 20}, {&panel::insert50, 50}, {&panel::insert100, 100}, {&panel::coffee, -150}}) {
        machine.edge(at::active, at::active)
            .receive(slot.first)
            .when([=](const till& t) { return t.credit + slot.second >= 0 && t.credit + slot.second <= 300; })
            .then([=](till& t) { t.credit += slot.second; });
        user.edge(at::active, slot.second > 0 ? at::active : at::has_coffee).send(slot.first);
    }
    machine.edge(at::active, at::active)
        .receive(&panel::payback)
        .when([](const till& t) { return t.credit > 0; })
        .then([](till& t) { t.credit = 0; });
    user.edge(at::active, at::active).send(&panel::payback);
    user.edge(at::has_coffee, at::active);
    return together(machine, user);
}

/// Has each other kind of step, and two initial states.
model everything_else() {
    graph hub = named("hub"), leaf = named("leaf");
    hub.domain(&till::credit, {0, 1});
    hub.edge(at::idle, at::idle).choose({1, 2}).send(&panel::news, [](int chosen) { return chosen; });
    hub.edge(at::idle, at::idle).receive(&panel::post, &till::credit);
    hub.edge(at::idle, at::idle).receive(&panel::number, &till::credit).notify_one(&panel::changed);
    leaf.edge(at::idle, at::idle).receive(&panel::news, &till::credit);
    leaf.edge(at::idle, at::idle).send(&panel::post, &till::credit);
    leaf.edge(at::idle, at::idle).send(&panel::number, &till::credit);
    leaf.edge(at::idle, at::active).lock(&panel::mutex);
    leaf.edge(at::active, at::idle).unlock(&panel::mutex);
    leaf.edge(at::active, at::has_coffee).wait(&panel::changed, &panel::mutex);
    leaf.edge(at::has_coffee, at::active).wake(&panel::changed, &panel::mutex);
    return together(hub, leaf);
}

/// The search's own replay must give the same states and actions.
void check_is_run_of(const model& system, const semper::trace<model>& run) {
    const auto again = semper::replay(system, run.code);
    REQUIRE(again.states.size() == run.states.size());
    CHECK(again.actions == run.actions);
    CHECK(again.messages == run.messages);
    CHECK(std::equal(run.states.begin(), run.states.end(), again.states.begin(), semper::detail::same<model::state>));
}

}  // namespace

TEST_CASE("every recorded run is a run of the model, and each process hears of just its own steps") {
    REQUIRE(semper::explore(coffee_machine()).transitions == 1634);
    for (const model& system : {coffee_machine(), everything_else()})
        for (unsigned seed = 0; seed < support::rounds(6); ++seed) {
            std::map<std::string_view, std::vector<std::pair<std::size_t, model::state>>> heard;
            for (const std::string& name : system.describe()->components) heard[name];
            const semper::execute_options limits{.max_steps = 200, .seed = seed, .takes_optional = seed % 2 == 1};
            const auto run = semper::execute(
                system, limits, listener([&](const step& s) { heard.at(s.process).emplace_back(s.number, s.state); }));
            REQUIRE(run.stopped == stopped::max_steps);
            REQUIRE(run.trace.actions.size() == 200);
            check_is_run_of(system, run.trace);
            for (const auto& [name, steps] : heard) {
                const auto is_own = semper::actions_of(system, name);
                CHECK(std::ssize(steps) == std::count_if(run.trace.actions.begin(), run.trace.actions.end(), is_own));
                CHECK(std::all_of(steps.begin(), steps.end(), [&](const auto& each) {
                    return is_own(run.trace.actions[each.first - 1]) &&
                           semper::detail::same(each.second, run.trace.states[each.first]);
                }));
            }
        }
}

TEST_CASE("without on_step the seed decides the run, and optional steps happen only on request") {
    const model system = everything_else();
    for (const bool takes_optional : {false, true}) {
        const semper::execute_options limits{.max_steps = 300, .takes_optional = takes_optional};
        const auto run = semper::execute(system, limits).trace;
        check_is_run_of(system, run);
        CHECK(run.code == semper::execute(system, limits).trace.code);
        CHECK(takes_optional == std::any_of(run.actions.begin(), run.actions.end(),
                                            [&](semper::graph_action a) { return system.is_optional(a); }));
    }
}

TEST_CASE("each process's effects run once a step, on a thread of its own") {
    std::set<std::thread::id> senders, receivers;
    int calls = 0;
    graph one = named("one"), other = named("other");
    one.edge(at::idle, at::idle).send(&panel::news, 1).then([&](till&) { senders.insert(std::this_thread::get_id()); });
    other.edge(at::idle, at::idle).receive(&panel::news).then([&](till&) {
        receivers.insert(std::this_thread::get_id());
        ++calls;
    });
    CHECK(semper::execute(together(one, other), {.max_steps = 20}));
    CHECK(calls == 40);
    CHECK(senders.size() == 1);
    CHECK(receivers.size() == 2);
    receivers.insert({*senders.begin(), std::this_thread::get_id()});
    CHECK(receivers.size() == 4);
}

TEST_CASE("on_step runs in parallel, and meanwhile no guard is polled") {
    graph one = named("one"), other = named("other");
    int polls = 0;
    one.edge(at::idle, at::active);
    one.edge(at::active, at::idle).when([&] { return ++polls < 0; });
    other.edge(at::idle, at::has_coffee);
    other.edge(at::has_coffee, at::active);
    std::latch all_inside(3);
    const auto run =
        semper::execute(together(one.final(at::active), other.final(at::active)), {}, listener([&](const step& s) {
                            if (s.number <= 3) all_inside.arrive_and_wait();
                            std::this_thread::sleep_for(std::chrono::milliseconds(20));
                        }));
    CHECK(run.stopped == stopped::finished);
    CHECK(run.steps == 5);
    CHECK(polls <= 10);  // once after each step, and once after each on_step
}

TEST_CASE("a deadlock says who waits for what, and a spurious wake-up does not excuse it") {
    graph one = named("one"), other = named("other");
    one.edge(at::idle, at::idle).receive(&panel::coffee);
    other.edge(at::idle, at::active).lock(&panel::mutex);
    other.edge(at::active, at::has_coffee).wait(&panel::changed, &panel::mutex);
    other.edge(at::has_coffee, at::active).wake(&panel::changed, &panel::mutex);
    other.edge(at::active, at::idle).when([] { return false; }).send(&panel::coffee);
    const auto run = semper::execute(together(one, other), {.takes_optional = true});
    CHECK(run.stopped == stopped::deadlock);
    CHECK(!run);
    CHECK_MENTIONS(support::printed(run), "one, at idle, waits to receive from coffee");
    CHECK_MENTIONS(run.reason, "other[1], at has_coffee, waits to be notified on changed");
}

TEST_CASE("limits stop a run that would go on for ever") {
    const model system = together(spinner("one"), spinner("other"));
    CHECK(semper::execute(system, {.max_steps = 0}).trace.states.size() == 1);
    CHECK(semper::execute(system, {.timeout = std::chrono::milliseconds(5)}).stopped == stopped::timeout);
    CHECK(semper::execute(system, {.timeout = std::chrono::seconds(-1)}).steps == 0);

    const auto cut = semper::execute(system, {.max_steps = 50, .max_recorded = 10});
    CHECK(cut.trace.actions.size() == 10);
    check_is_run_of(system, cut.trace);
    CHECK(semper::detail::same(cut.last, semper::execute(system, {.max_steps = 50}).trace.states.back()));
    CHECK_MENTIONS(support::printed(cut), "40 steps not recorded");

    std::stop_source from_effect, from_listener;
    graph quitter = named("one");
    quitter.edge(at::idle, at::idle).then([&](till&) { from_effect.request_stop(); });
    CHECK(semper::execute(together(quitter, spinner("other")), {.stop = from_effect.get_token()}).stopped ==
          stopped::request);
    CHECK(semper::execute(system, {.stop = from_listener.get_token()}, listener([&](const step& s) {
                              if (s.number == 30) from_listener.request_stop();
                          }))
              .stopped == stopped::request);
}

TEST_CASE("a failed assertion ends the run before its step") {
    graph one = named("one"), other = named("other");
    one.edge(at::idle, at::idle)
        .receive(&panel::number)
        .then([](till& t) { ++t.credit; })
        .asserts("few", [](const till& t) { return t.credit < 4; });
    other.edge(at::idle, at::idle).send(&panel::number, 1);
    const auto run = semper::execute(together(one, other));
    CHECK(run.stopped == stopped::assertion);
    CHECK(run.steps == 3);
    CHECK_MENTIONS(support::printed(run), "(sends 1) one.credit = 2");
    CHECK_MENTIONS(support::printed(run), "Next, one fails the assertion \"few\"");
}

TEST_CASE("an exception from any of the user's code is nested in a model_error") {
    enum site { guard, message, sender, receiver, on_step };
    for (const site faulty : {guard, message, sender, receiver, on_step}) {
        std::atomic<int> calls = 0;
        const auto pass = [&](site here) {
            if (here == faulty && ++calls == 9) throw std::range_error("out of beans");
            return 1;
        };
        graph one = named("one"), other = named("other");
        one.edge(at::idle, at::idle).receive(&panel::number).then([&](till&) { pass(receiver); });
        other.edge(at::idle, at::idle)
            .when([&] { return pass(guard) == 1; })
            .send(&panel::number, [&] { return pass(message); })
            .then([&](till&) { pass(sender); });
        try {
            static_cast<void>(semper::execute(together(one, other), {}, listener([&](const step&) { pass(on_step); })));
            FAIL("no error");
        } catch (const semper::model_error& error) {
            CHECK_MENTIONS(error.what(), "out of beans");
            CHECK_MENTIONS(error.what(), "-> one: number");
            CHECK_THROWS_AS(std::rethrow_if_nested(error), std::range_error);
        }
    }
}

TEST_CASE("a guard that changes its mind is an error") {
    graph one = named("one");
    int calls = 0;
    one.edge(at::idle, at::idle).when([&] { return ++calls == 1; });
    CHECK_MENTIONS(
        support::message_of<semper::model_error>([&] { return semper::execute(together(one, named("other"))); }),
        "not deterministic");
}
