// The assertions for doctest: when they fail, where, and with what text.
#include "support/counter.hpp"
#include "support/printed.hpp"

#include <semper/doctest.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

using semper::allow;
using semper::warning;
using semper::detail::holds;
using semper::detail::violated;
using support::counter;

namespace {

const counter looping{2, 2}, stopping{2}, endless{};

}  // namespace

TEST_CASE("the assertions take the arguments of check, or its result") {
    semper::fairness<counter> fair;
    fair.strong(counter::action::reset);
    const semper::options limits{.max_states = 100};
    CHECK_HOLDS(looping, "G n < 3");
    CHECK_HOLDS(looping, semper::always([](const counter::state& s) { return s.n < 3; }), limits);
    REQUIRE_HOLDS(counter{3, 2}, "GF reset | F deadlock", fair, limits);
    CHECK_HOLDS(semper::check(looping, "G n < 3"));
    CHECK_HOLDS(semper::check(stopping, "G n < 3"), allow(warning::deadlock));
    CHECK_VIOLATED(looping, "G n < 2");
    REQUIRE_VIOLATED(looping, "FG odd", fair);
}

TEST_CASE("each fails on the other verdict, and both on inconclusive") {
    CHECK(!holds(looping, "G n < 2"));
    CHECK(!violated(looping, "G n < 3"));
    const auto unsure = semper::check(endless, "G n >= 0", {.max_states = 100});
    CHECK(!unsure);
    CHECK(!holds(unsure, allow(warning::deadlock, warning::unfired_trigger, warning::unfair_states)));
    CHECK(!violated(unsure));
    CHECK_MENTIONS(violated(unsure).text, unsure.reason);
}

TEST_CASE("each warning fails a test unless it is allowed by name") {
    semper::fairness<counter> fair;
    fair.unconditional(counter::action::reset);
    const auto found = semper::check(counter{3, 2}, "G (n == 9 -> F odd)", fair);
    CHECK(found);
    CHECK(holds(found, allow(warning::deadlock, warning::unfired_trigger, warning::unfair_states)));
    CHECK(!holds(found, allow(warning::deadlock, warning::unfired_trigger)));
    CHECK(!holds(found, allow(warning::deadlock, warning::unfair_states)));
    CHECK(!holds(found, allow(warning::unfired_trigger, warning::unfair_states)));
    CHECK_MENTIONS(holds(found).text, "semper::allow(semper::warning::deadlock, semper::warning::unfired_trigger, "
                                      "semper::warning::unfair_states)");
}

constexpr int first_failing_line = __LINE__ + 2;
TEST_CASE("failing on purpose" * doctest::skip()) {
    CHECK_HOLDS(looping, "G n < 2");
    CHECK_VIOLATED(looping, "G n < 3");
    CHECK(semper::check(looping, "G n < 1"));
    REQUIRE_HOLDS(stopping, "G n < 3");
    FAIL("not reached");
}

TEST_CASE("a failure is reported at the test's own line, with the report") {
    const auto log = std::filesystem::temp_directory_path() / ("semper_doctest_" + std::to_string(getpid()));
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        const std::string out = "--out=" + log.string();
        execl("/proc/self/exe", "test", "--no-skip", "--test-case=failing on purpose", out.c_str(), nullptr);
        _exit(2);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK(WEXITSTATUS(status) == 1);
    std::string text;
    std::getline(std::ifstream(log), text, '\0');
    std::filesystem::remove(log);

    int line = first_failing_line;
    for (const char* part : {"> 2  up       {n: 2, odd: false}", "holds: G (n < 3)", "At step 1, n < 1 is false.",
                             "add the argument semper::allow(semper::warning::deadlock)"}) {
        const auto start = text.find("doctest_test.cpp:" + std::to_string(line++) + ": ");
        REQUIRE_MESSAGE(start != std::string::npos, text);
        CHECK_MENTIONS(text.substr(start, text.find("doctest_test.cpp:", start + 1) - start), part);
    }
    CHECK(text.find("not reached") == std::string::npos);
}
