// Aldebaran text, as tools and people save it.
#include <semper/aldebaran.hpp>
#include <semper/compare.hpp>

#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using doctest::Contains;

struct labels {
    using state = int;
    using action = std::string;
    std::string label;
    std::vector<int> starts{0};

    std::vector<int> initial() const { return starts; }
    void successors(state, auto&& step) const { step(label, 0); }
};

}  // namespace

TEST_CASE("a model is read, checked and written") {
    const std::string text = "des (0, 3, 3)\n"
                             "(0, \"put\", 1)\n"
                             "(1, i, 2)\n"
                             "(2, \"get\", 0)\n";
    const semper::lts buffer = semper::parse_aut(text);
    CHECK(semper::check(buffer, "G (put -> F get)"));
    CHECK(semper::to_aut(buffer) == text);
}

TEST_CASE("every way to save a file reads alike") {
    const std::string clean = "des (0, 3, 2)\n(0, \"c(d1, true)\", 1)\n(1, i, 0)\n(1, \"G !\"x\"\", 1)\n";
    for (const char* text : {
             "\xEF\xBB\xBF"
             "des (0,3,2)    \r\n(0,\"c(d1, true)\",1)\r\n(1,\"tau\",0)\r\n(1,\"G !\"x\"\",1)\r\n",
             "\n\n des( 0 , 3 , 2 )\n\n\t( 0 ,\tc(d1, true) , 1 ) \n(1, tau, 0)\n(1, \"G !\"x\"\", 1)",
             "des (1,3,2)\r(0,\"i\",1)\r(1,\"c(d1, true)\",0)\r(0,\"G !\"x\"\",0)\r\r",
             "des (7, 3, 4000000000)\n(7, \"c(d1, true)\", 3999999999)\n(3999999999, i, 7)\n"
             "(3999999999, \"G !\"x\"\", 3999999999)\n",
         })
        CHECK(semper::to_aut(semper::parse_aut(text)) == clean);
    CHECK(semper::parse_aut("des (0, 0, 4000000000)").state_count() == 1);
    CHECK(semper::parse_aut("des (3, 0, 5)").initial() == std::vector{3U});
}

TEST_CASE("a broken file is refused with its line and the cause") {
    const char* const cases[][3] = {
        {"", "line 1 ", "expected the header"},
        {"\n(0, a, 0)", "line 2 ", "expected the header"},
        {"\xFF\xFE"
         "d",
         "line 1 ", "UTF-16"},
        {"des (0, 1)", "line 1 ", "expected `,`"},
        {"des (0, 0, 0)", "line 1 ", "there is no state 0"},
        {"des (0, 99999999999, 1)", "line 1 ", "the number of transitions is above"},
        {"des (0, 4000000000, 1)\n(0, a, 0)\n", "line 2 ", "but the text ends after 1"},
        {"des (0, 1, 1)\r\n(0, a, 0)\r\n(0, a, 0)", "line 3 ", "but more follow"},
        {"des (0, 1, 2)\n(0, a, 2)", "line 2 ", "there is no state 2"},
        {"des (0, 1, 2)\n(-1, a, 1)", "line 2 ", "expected the source state"},
        {"des (0, 1, 2)\n(0, \"a, 1)", "line 2 ", "only one of its quotes"},
        {"des (0, 1, 2)\n(0, , 1)", "line 2 ", "the label is empty"},
        {"des (0, 1, 2)\n(0, a)", "line 2 ", "expected a label, a comma"},
        {"des (0, 1, 2)\n(0, a, 1", "line 2 ", "expected `)`"},
        {"des (0, 1, 2)\n(0, a, 1) x", "line 2 ", "expected the end of the line"},
        {"des (0, 1, 2)\n(0, \"a\", 1 1/2 0)", "line 2 ", "probabilities"},
    };
    for (const auto* each : cases)
        for (const char* part : {each[1], each[2]})
            CHECK_THROWS_WITH_AS(static_cast<void>(semper::parse_aut(each[0])), Contains(part), semper::parse_error);
}

TEST_CASE("what the format would misstate is not written") {
    for (const labels& model :
         {labels{"i"}, labels{"tau"}, labels{""}, labels{"a\", 0)\n(0, \"b"}, labels{"a", {0, 1}}})
        CHECK_THROWS_AS(static_cast<void>(semper::to_aut(model)), std::invalid_argument);
    CHECK_THROWS_AS(static_cast<void>(semper::to_aut(labels{"a"}, {.max_depth = 0})), semper::limit_error);
    const labels awkward{" \"a\", 0) " + std::string(500, 'x')};
    CHECK(semper::bisimilar(awkward, semper::parse_aut(semper::to_aut(awkward))));
}

TEST_CASE("published systems have their published quotients, where their files are at hand") {
    using sizes = std::vector<std::size_t>;
    const std::pair<const char*, sizes> known[] = {{"abp", {74, 92, 0, 68, 86, 68, 86}},
                                                   {"cwi_1_2", {1952, 2387, 0, 1132, 1432, 67, 115}},
                                                   {"vasy_0_1", {289, 1224, 0, 9, 20, 9, 20}},
                                                   {"vasy_5_9", {5486, 9676, 365, 145, 284, 112, 213}}};
    for (const auto& [name, expected] : known) {
        std::ifstream file(std::string("../shared/data/aut/") + name + ".aut");
        if (!file) continue;
        const semper::lts whole = semper::parse_aut(std::string(std::istreambuf_iterator<char>(file), {}));
        const semper::statistics stats = semper::explore(whole);
        const semper::lts strong = quotient(whole), branching = quotient(whole, semper::bisimulation::branching);
        CHECK(sizes{stats.states, stats.transitions, stats.deadlocks, strong.state_count(), strong.transition_count(),
                    branching.state_count(), branching.transition_count()} == expected);
        CHECK(semper::bisimilar(whole, semper::parse_aut(semper::to_aut(strong))));
        CHECK(semper::trace_equivalent(whole, branching, semper::trace_kind::infinite));
    }
}
