// Limits, cancellation, progress, infinite models, and running out of memory.
#include "support/counter.hpp"
#include "support/printed.hpp"

#include <semper/doctest.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <fstream>
#include <limits>
#include <new>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
using semper::verdict;
using support::counter;
using support::true_of_counter;

namespace {

struct mailbox {
    struct state {
        std::vector<int> queue;
        bool is_open = false;
    };
    enum class action { send, toggle };

    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        step(action::send, [](state& t) { t.queue.push_back(1); });
        step(action::toggle, [](state& t) { t.is_open = !t.is_open; });
    }
};

template <class Model>
std::string reason_of(const semper::result<Model>& found) {
    INFO(found);
    CHECK(found.verdict == verdict::inconclusive);
    CHECK(!found.stats.complete);
    CHECK(!found.trace);
    return found.reason;
}

}  // namespace

TEST_CASE("each limit ends each algorithm on an infinite model, and the reason names the field and the option") {
    for (const std::string text : true_of_counter) {
        CAPTURE(text);
        CHECK(reason_of(semper::check(counter{}, text, {.max_states = 5000})) ==
              "The search reached its limit of 5,000 states. What kept growing: n. If that has no bound, give it one, "
              "or raise "
              "options::max_states.");
        CHECK_MENTIONS(reason_of(semper::check(counter{}, text, {.max_depth = 5000})),
                       "growing: n. If that has no bound, give it one, or raise options::max_depth.");
        const auto found = semper::check(counter{}, text, {.max_memory = 1 << 20});
        CHECK_MENTIONS(reason_of(found),
                       "growing: n. If that has no bound, give it one, or raise options::max_memory.");
        CHECK(found.stats.memory < 2 << 20);
        CHECK_MENTIONS(reason_of(semper::check(counter{}, text, {.timeout = 5ms})), "options::timeout");
    }
}

TEST_CASE("a timeout that is no number is refused") {
    const std::chrono::duration<double> timeout(std::numeric_limits<double>::quiet_NaN());
    CHECK_THROWS_WITH_AS(semper::explore(counter{}, {.timeout = timeout}), "semper: options::timeout is not a number",
                         std::invalid_argument);
}

TEST_CASE("the reason names a container that keeps growing") {
    for (const char* text : {"G (is_open | !is_open)", "GF (send | toggle)", "AG EF is_open"}) {
        const std::string reason = reason_of(semper::check(mailbox{}, text, {.max_memory = 2 << 20}));
        CHECK_MENTIONS(reason, "What kept growing: queue");
        CHECK(reason.find("is_open") == std::string::npos);
    }
}

TEST_CASE("states at the greatest depth are checked but not expanded") {
    CHECK_VIOLATED(counter{}, "G n != 5", semper::options{.max_depth = 5});
    CHECK_VIOLATED(counter{}, "G (n == 4 -> X n != 5)", semper::options{.max_depth = 5});
    CHECK_HOLDS(counter{}, "EF n == 5", semper::options{.max_depth = 5});
    CHECK_HOLDS(counter{}, "F n == 5", semper::options{.max_depth = 5});
    reason_of(semper::check(counter{}, "G n != 6", {.max_depth = 5}));
    const semper::statistics stats = semper::explore(counter{}, {.max_depth = 5});
    CHECK((stats.states == 6 && stats.transitions == 5 && stats.depth == 5 && !stats.complete));
}

TEST_CASE("a state that a limit cuts off is neither a deadlock nor the end of a run") {
    for (const semper::options& limits : {semper::options{.max_states = 5}, semper::options{.max_depth = 5}})
        for (const char* text : {"G !deadlock", "EF deadlock", "F n == 9", "AG EX true", "EG n < 9", "GF up"}) {
            const auto found = semper::check(counter{}, text, limits);
            reason_of(found);
            CHECK(found.stats.deadlocks == 0);
        }
}

TEST_CASE("an answer near the start of an infinite model costs little") {
    const counter model{.reset_at = 3};
    semper::fairness<counter> fair;
    fair.weak(counter::action::up).strong(counter::action::reset).unconditional(counter::action::reset);
    for (const auto& found : {semper::check(model, "G n < 9"), semper::check(model, "F n == 9"),
                              semper::check(model, "AG (n == 1 -> AF n == 9)"), semper::check(model, "F n == 9", fair),
                              semper::check(model, "G n < 2", fair), semper::check(model, "AG EX n > 5")}) {
        CHECK_VIOLATED(found);
        CHECK(found.stats.states < 5000);
    }
    for (const char* text : {"EF n == 9", "EG n < 9", "E(GF reset)", "F n == 2", "EF AX n == 7", "initially n == 0"}) {
        const auto found = semper::check(model, text);
        CHECK_HOLDS(found);
        CHECK(found.stats.states < 5000);
    }
}

TEST_CASE("a stop token cancels a search") {
    for (const std::string text : true_of_counter) {
        CAPTURE(text);
        std::stop_source source;
        std::atomic<bool> is_under_way = false;
        const counter model{.on_expand = [&](int n) { is_under_way = is_under_way || n == 1000; }};
        const std::jthread other([&] {
            while (!is_under_way) std::this_thread::yield();
            source.request_stop();
        });
        CHECK_MENTIONS(reason_of(semper::check(model, text, {.stop = source.get_token()})), "options::stop");
        CHECK_MENTIONS(reason_of(semper::check(counter{3}, text, {.stop = source.get_token()})), "options::stop");
        CHECK(!semper::explore(counter{3}, {.stop = source.get_token()}).complete);
        CHECK(semper::check(counter{3}, text, {.stop = std::stop_source().get_token()}));
    }
}

TEST_CASE("a long search reports its progress, and a callback's exception passes through") {
    const counter slow{.on_expand = [](int) { std::this_thread::sleep_for(50us); }};
    std::stop_source source;
    std::vector<semper::statistics> seen;
    const auto note = [&](const semper::statistics& now) {
        seen.push_back(now);
        if (seen.size() == 2) source.request_stop();
    };
    const auto found = semper::check(slow, "GF up", {.stop = source.get_token(), .progress = note});
    REQUIRE(seen.size() >= 2);
    CHECK(0 < seen[0].states);
    CHECK(seen[0].states <= seen[1].states);
    CHECK(seen[1].states <= found.stats.states);
    CHECK(seen[0].memory > 0);

    const semper::options throwing{.progress = [](const semper::statistics&) { throw std::out_of_range("enough"); }};
    CHECK_THROWS_AS(semper::explore(slow, throwing), std::out_of_range);
    CHECK_THROWS_AS(static_cast<void>(semper::check(slow, "GF up", throwing)), std::out_of_range);
}

TEST_CASE("any number of threads gives the same answer") {
    for (const int threads : {1, 2, 64})
        CHECK(semper::check(counter{}, "G n < 9", {.threads = threads}).trace.value().actions.size() == 9);
    for (const int threads : {0, -1})
        CHECK_THROWS_AS(semper::explore(counter{3}, {.threads = threads}), std::invalid_argument);
}

TEST_CASE("an allocation that fails in the user's code, at whichever call, gives no wrong answer") {
    for (const std::string text : true_of_counter) {
        CAPTURE(text);
        const counter model{.on_expand = [](int n) { n == 50 ? throw std::bad_alloc() : void(); }};
        CHECK_MENTIONS(reason_of(semper::check(model, text)), "the system would give no more");
    }
    for (const char* text : {"G n < 4", "F n > 9", "AG EF n == 0"})
        for (int failing = 0, calls = 1; failing < calls; ++failing) {
            calls = 0;
            const counter model{5, 2, [&](int) { calls++ == failing ? throw std::bad_alloc() : void(); }};
            const auto found = semper::check(model, text);
            CHECK((found.verdict == verdict::violated ? found.trace.has_value() : !found.reason.empty()));
        }
}

// The address sanitizer needs terabytes of address space.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif
#if !defined(__SANITIZE_ADDRESS__) && !defined(HAS_ADDRESS_SANITIZER)
TEST_CASE("a process that runs out of address space gets an inconclusive result") {
    for (const std::size_t max_memory : {std::size_t{0}, semper::unlimited})
        for (const std::string text : {"G (is_open | !is_open)", "GF (send | toggle)", "AG EF is_open"}) {
            CAPTURE(text);
            CAPTURE(max_memory);
            const pid_t child = fork();
            REQUIRE(child >= 0);
            if (child == 0)
                [&]() noexcept {
                    rlim_t pages = 0;
                    std::ifstream("/proc/self/statm") >> pages;
                    const rlim_t bytes = pages * static_cast<rlim_t>(getpagesize()) + (8 << 20);
                    const rlimit limit{bytes, bytes};
                    if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(2);
                    const auto found = semper::check(mailbox{}, text, {.max_memory = max_memory});
                    _exit(found.reason.find("memory") != std::string::npos ? 0 : 1);
                }();
            int status = -1;
            waitpid(child, &status, 0);
            CHECK(status == 0);
        }
}
#endif
