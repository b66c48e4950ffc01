#include <semper/monitor.hpp>

#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <limits>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
using semper::traced_event;
using enum traced_event::stage;

TEST_CASE("the order agrees with the program's synchronisation, while another thread drains") {
    constexpr int threads = 4, turns = 400;
    semper::tracer trace;
    std::atomic<int> turn = 0;
    std::vector<std::jthread> all;
    all.reserve(threads);
    for (int own = 0; own < threads; ++own)
        all.emplace_back([&, own] {
            trace.name_thread("t" + std::to_string(own));
            for (int next = own; next < turns; next += threads) {
                trace.read("noise").end();
                for (int seen = turn; seen != next; seen = turn) turn.wait(seen);
                trace.write("turn", next).end();
                ++turn;
                turn.notify_all();
            }
        });

    semper::keyed_monitor paired(semper::monitor<traced_event>(semper::regex("([phase == start] [phase == end])*")),
                                 &traced_event::thread);
    std::int64_t writes = 0;
    for (std::uint64_t count = 0; count < std::uint64_t{4} * turns;) {
        REQUIRE(trace.wait_for(count + 1, 60s));
        for (const traced_event& each : trace.drain()) {
            ++count;
            paired.step(each);
            if (each.name != "turn") continue;
            REQUIRE(each.value == writes / 2);
            REQUIRE(each.thread == "t" + std::to_string(writes / 2 % threads));
            ++writes;
        }
    }
    CHECK(writes == 2 * turns);
    CHECK(paired.size() == threads);
    CHECK(paired.finish() == semper::monitor_verdict::satisfied);
}

TEST_CASE("it names the threads that are stuck, and on what") {
    semper::tracer trace;
    std::promise<int> answer;
    std::future<int> coming = answer.get_future();
    std::jthread waiter([&] {
        trace.name_thread("waiter");
        auto receiving = trace.receive("answer");
        receiving.end(coming.get());
    });
    CHECK(trace.wait_for(1, std::chrono::duration<double>::max()));
    trace.send("other").end();
    const std::vector<traced_event> stuck = trace.stuck(1ms);
    answer.set_value(42);
    REQUIRE(stuck.size() == 1);
    CHECK(stuck[0].thread == "waiter");
    CHECK(stuck[0].op == traced_event::operation::receive);
    CHECK(stuck[0].name == "answer");
    CHECK(trace.stuck(60s).empty());
    CHECK(trace.events().back().value == 42);
    CHECK_FALSE(trace.wait_for(5, 1ms));
}

TEST_CASE("an exception is a failure, and a later thread inherits no name") {
    semper::tracer trace;
    std::jthread([&] { trace.name_thread("first"); }).join();
    std::jthread([&] {
        try {
            const auto sending = trace.send("closed", 1);
            throw std::runtime_error("closed");
        } catch (const std::runtime_error&) {
            const auto reading = trace.read("x");
        }
    }).join();
    const std::vector<traced_event> log = trace.events();
    REQUIRE(log.size() == 4);
    CHECK(log[0].thread == "thread 2");
    CHECK(log[1].phase == failure);
    CHECK(log[3].phase == end);
}

TEST_CASE("a log that has lost an event is never handed out") {
    semper::tracer trace(2);
    trace.write("x").end();
    CHECK(trace.drain().size() == 2);
    trace.write("x").end();
    const auto reading = trace.read("x");
    CHECK(trace.lost() == 1);
    CHECK_THROWS_WITH_AS((void)trace.events(), doctest::Contains("lost 1 event"), std::overflow_error);
    CHECK_THROWS_AS((void)trace.drain(), std::overflow_error);
    CHECK(trace.stuck(0s).size() == 1);
}

TEST_CASE("patience may be endless or negative, but must be a number") {
    using seconds = std::chrono::duration<double>;
    semper::tracer trace;
    CHECK(trace.stuck(seconds::max()).empty());
    const auto reading = trace.read("x");
    CHECK(!trace.wait_for(2, -1s));
    const seconds nan(std::numeric_limits<double>::quiet_NaN());
    CHECK_THROWS_WITH_AS((void)trace.wait_for(2, nan), "semper: the patience is not a number", std::invalid_argument);
    CHECK_THROWS_AS((void)trace.stuck(nan), std::invalid_argument);
}
