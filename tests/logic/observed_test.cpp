// LTL over observable actions, against a naive evaluation on the word that is left when silent steps are struck out.
#include "support/dice.hpp"
#include "support/ltl_naive.hpp"
#include "support/printed.hpp"

#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

using semper::check;
using semper::observed;
using semper::verdict;

namespace {

enum class act { a, b, c, hush };

/// Takes its actions in order, and then goes on from `loop`, or ends if that is past the last.
struct script {
    using state = std::size_t;
    using action = act;
    std::vector<act> actions;
    std::size_t loop;

    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const {
        if (s < actions.size()) step(actions[s], s + 1 < actions.size() ? s + 1 : loop);
    }
};

auto quiet(const script& plan) { return semper::hide(plan, act::hush); }

ltl_naive::lasso observable_word(const script& plan) {
    ltl_naive::lasso word;
    for (std::size_t i = 0; i < plan.actions.size(); ++i) {
        if (plan.actions[i] != act::hush) word.letters.push_back(1U << static_cast<int>(plan.actions[i]));
        if (i < plan.loop) word.loop = word.letters.size();
    }
    if (word.loop == word.letters.size()) word.letters.push_back(0);
    return word;
}

std::string text_of(const ltl_naive::formula& f) {
    if (f.is_literal()) return (f.is_positive() ? "" : "!") + std::string(1, static_cast<char>('a' + f.proposition()));
    if (f.operands.empty()) return f.op == 't' ? "true" : "false";
    const std::string left = "(" + text_of(f.operands[0]) + ")";
    if (f.operands.size() == 1) return f.op + left;
    const std::string right = "(" + text_of(f.operands[1]) + ")";
    if (f.op == '|' && left.size() % 2 == 0) return "!" + left + " -> " + right;
    if (f.op == '&' && left.size() % 2 == 0) return left + " <-> (" + left + " <-> (" + left + " & " + right + "))";
    return left + " " + f.op + " " + right;
}

}  // namespace

TEST_CASE("random formulas on random runs") {
    std::mt19937 random(1);
    for (unsigned round = 0; round < support::rounds(1000); ++round) {
        script plan{std::vector<act>(ltl_naive::below(random, 8)), 0};
        for (act& each : plan.actions) each = static_cast<act>(std::min(3U, ltl_naive::below(random, 6)));
        plan.loop = ltl_naive::below(random, plan.actions.size() + 1);
        std::vector<ltl_naive::formula> earlier;
        const auto f = ltl_naive::random_formula(random, "!&|XXFGUWR", 1 + ltl_naive::below(random, 8), earlier);
        const std::string text = "initially (" + text_of(f) + ")";
        const verdict expected = f.on(observable_word(plan))[0] != 0 ? verdict::holds : verdict::violated;
        CHECK_MESSAGE(check(quiet(plan), observed(text)).verdict == expected, "round ", round, ": ", text);
    }
}

TEST_CASE("reports print what was written, and a safety property gets a short finite trace") {
    const auto system = quiet({{act::hush, act::a, act::hush, act::c, act::b}, 0});
    const auto early = check(system, observed("!a W b"));
    CHECK_MENTIONS(support::printed(early), "violated: observed((!a) W b)\n");
    CHECK(early.trace.value().actions.size() == 2);
    CHECK(!early.trace.value().loop);

    const auto typed = check(system, observed(always(implies(semper::does(act::a), next(semper::does(act::b))))));
    CHECK_MENTIONS(support::printed(typed), "violates does(a) -> X does(b).");
    CHECK(typed.trace.value().actions.size() == 4);
    CHECK(!typed.trace.value().loop);

    CHECK(check(system, observed("G (a -> X c)") && semper::parse("G state < 5")));
    CHECK(check(system, observed("E<> (a && X c)")));
    CHECK_MENTIONS(support::printed(check(system, observed("G ((a && X b) -> F c)"))), "trigger a && X b is never");
}

TEST_CASE("what has no meaning over actions alone is refused") {
    const auto refusal = [](const char* text) {
        return support::message_of<std::invalid_argument>([&] { return check(quiet({{act::a}, 0}), observed(text)); });
    };
    CHECK_MENTIONS(refusal("G (a -> state == 0)"), "state == 0 is about a state");
    CHECK_MENTIONS(refusal("G enabled(a)"), "enabled(a) is about a state");
    CHECK_MENTIONS(refusal("G EF a"), "has no meaning");
    CHECK_MENTIONS(refusal("!a"), "no temporal operator");
}
