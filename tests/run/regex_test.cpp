// Regular expressions: their syntax and limits, and their monitors against matching by the definition.
#include "support/dice.hpp"

#include <semper/check/automaton_property.hpp>
#include <semper/logic/regex.hpp>
#include <semper/run/monitor.hpp>

#include <doctest/doctest.h>

#include <cstddef>
#include <string>
#include <vector>

namespace {

using doctest::Contains;
using semper::monitor_verdict;
using semper::regex;

enum class letter { a, b, other };
using word = std::vector<letter>;

struct expression {
    std::string text;
    unsigned letters = 0;  // for a leaf, a bit for each that it takes
    char op = 0;
    int least = 0, most = 0;
    std::vector<expression> parts{};

    /// The places, as bits, where a match can end if it starts at one of `starts`. The last place is beyond the word,
    /// where any letter comes.
    [[nodiscard]] unsigned ends(const word& w, unsigned starts) const {
        if (op == '|') return parts[0].ends(w, starts) | parts[1].ends(w, starts);
        if (op == ' ') return parts[1].ends(w, parts[0].ends(w, starts));
        unsigned found = 0;
        for (int round = 0; op == '*' && round <= most; ++round, starts = parts[0].ends(w, starts))
            if (round >= least) found |= starts;
        for (std::size_t i = 0; op == 0 && i <= w.size() + 1; ++i)
            if ((starts >> i & 1) != 0 && (i < w.size() ? letters >> static_cast<int>(w[i]) & 1 : letters) != 0)
                found |= 1U << std::min(i + 1, w.size() + 1);
        return found;
    }
    [[nodiscard]] bool matches(const word& w) const { return (ends(w, 1) >> w.size() & 1) != 0; }
    [[nodiscard]] bool may_match(const word& w) const { return ends(w, 1) >> w.size() != 0; }
};

expression random_expression(support::dice& dice, int size) {
    if (size == 0)
        return dice.pick<expression>({{"a", 1},
                                      {"b", 2},
                                      {"letter::a", 1},
                                      {"does(b)", 2},
                                      {"!a", 6},
                                      {".", 7},
                                      {"[a || b]", 3},
                                      {"![a || b]", 4},
                                      {"[a && b]", 0}});
    if (dice.one_in(3)) {
        constexpr int many = 12;
        auto made = dice.pick<expression>({{"*", 0, '*', 0, many},
                                           {"+", 0, '*', 1, many},
                                           {"?", 0, '*', 0, 1},
                                           {"{0}", 0, '*', 0, 0},
                                           {"{2}", 0, '*', 2, 2},
                                           {"{2,}", 0, '*', 2, many},
                                           {"{1,3}", 0, '*', 1, 3}});
        made.parts.push_back(random_expression(dice, size - 1));
        made.text = "(" + made.parts[0].text + ")" + made.text;
        return made;
    }
    const int left = dice.below(size);
    expression made{"", 0, dice.pick({' ', ' ', '|'})};
    made.parts = {random_expression(dice, left), random_expression(dice, size - 1 - left)};
    made.text = made.parts[0].text + made.op + made.parts[1].text;
    if (made.op == '|') made.text = "(" + made.text + ")";
    return made;
}

struct counter {
    struct state {
        int n;
    };
    enum class action { up };
    [[nodiscard]] static state initial() { return {0}; }
    static void successors(const state& s, auto&& step) { step(action::up, state{s.n + 1}); }
};

}  // namespace

TEST_CASE("a monitor matches as the definition does, and fails as early as it can") {
    for (unsigned seed = 0; seed < support::rounds(500); ++seed) {
        support::dice dice(seed);
        const expression e = random_expression(dice, dice.below(6));
        CAPTURE(e.text);
        semper::monitor<letter> whole{regex(e.text)}, bad(semper::bad_prefixes(e.text));
        bool was_matched = false;
        for (word log; log.size() < 7; log.push_back(static_cast<letter>(dice.below(3)))) {
            if (!log.empty()) {
                whole.step(log.back());
                bad.step(log.back());
            }
            was_matched = was_matched || e.matches(log);
            REQUIRE((whole.verdict() == monitor_verdict::violated) == !e.may_match(log));
            REQUIRE((semper::monitor(whole).finish() == monitor_verdict::satisfied) == e.matches(log));
            REQUIRE((bad.verdict() == monitor_verdict::violated) == was_matched);
            REQUIRE((bad.verdict() == monitor_verdict::satisfied) == (!was_matched && !e.may_match(log)));
        }
    }
    CHECK(semper::monitor<letter>(regex("a (b | !b)*")).step(letter::a) == monitor_verdict::satisfied);
}

TEST_CASE("a regex on a model has its fields, its actions and declared names") {
    semper::propositions<counter> names;
    names.state("odd", [](const counter::state& s) { return s.n % 2 == 1; });
    semper::monitor m(counter{}, semper::bad_prefixes(regex("[up && n + 1 < 5]+ odd odd", names)));
    CHECK(m.step({0}, counter::action::up) == monitor_verdict::undecided);
    CHECK(semper::monitor(m).finish({2}) == monitor_verdict::satisfied);
    CHECK(m.finish({1}) == monitor_verdict::violated);
}

TEST_CASE("wrong text has its place and its cause") {
    const auto refuses = [](const std::string& text, std::size_t position, const char* cause) {
        CAPTURE(text.substr(0, 40));
        try {
            const regex wrong(text);
            FAIL("it was accepted");
        } catch (const semper::parse_error& error) {
            CHECK(error.position() == position);
            CHECK(error.what() == Contains(cause));
        }
    };
    refuses("", 0, "expected a name");
    refuses("(a|)", 3, "expected a name");
    refuses("(a b", 0, "never closed");
    refuses("a*?", 2, "do not chain");
    refuses("a && b", 2, "square brackets");
    refuses("x > 2", 2, "square brackets");
    refuses("!(a | b)", 1, "square brackets");
    refuses("a.b", 1, "could be a path");
    refuses("[a &&] b", 5, "but found `]`");
    refuses("a [G b]", 2, "no temporal operator");
    refuses("[once b]", 0, "no temporal operator");
    refuses("a{3,2}", 4, "less than the first");
    refuses("a{2", 3, "expected `}`");
    refuses("a{1001}", 2, "at most 1,000");
    refuses("(a{1000}){1000}", 14, "more than 10,000 letters");
    std::string wide = "(a";
    for (int i = 0; i < 1000; ++i) wide += "|a";
    refuses(wide + ")*", wide.size() + 1, "more than 1,000,000 edges");
    refuses(std::string(1001, '(') + "a", 1000, "1,000 levels");
    CHECK_NOTHROW(regex(std::string(1000, '(') + "a" + std::string(1000, ')')));
    CHECK_NOTHROW(regex("\xEF\xBB\xBF a\r\n\t b { 1 , 2 }\r\n"));
}
