// What simplification achieves, and how large automata get.
#include "support/ltl_naive.hpp"
#include "support/ltl_translator.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

using namespace semper::detail;
using ltl_naive::below;
using ltl_naive::read;

namespace {

struct extent {
    u32 states = 0;
    std::size_t moves = 0;  ///< The most for one state and letter.
};

/// `pattern` for each of `count` terms, where term i puts proposition `first + 2i` for a and the next for b.
std::vector<u32> terms(ltl& to, const char* pattern, u32 count, u32 first = 0) {
    const auto lower = [&](const auto& self, const ltl_naive::formula& f, u32 offset) -> u32 {
        if (f.is_literal()) return to.literal(offset + f.proposition(), f.is_positive());
        const u32 a = self(self, f.operands[0], offset);
        return ltl_naive::formula::apply(to, f.op, a, f.operands.size() < 2 ? a : self(self, f.operands[1], offset));
    };
    const ltl_naive::formula f = read(pattern);
    std::vector<u32> all(count);
    for (u32 i = 0; i < count; ++i) all[i] = lower(lower, f, first + 2 * i);
    return all;
}

/// Follows a random run over random letters, some of them all true or all false, and starts again where it ends.
extent walk(ltl_translator& t, u32 formula, u32 propositions, u32 steps) {
    std::mt19937 random(5);
    const u32 start = t.automaton.state_of(formula);
    std::vector<truth> letter(propositions);
    std::size_t most = 0;
    for (u32 i = 0, state = start; i < steps; ++i) {
        const u32 density = (i + 2) % 5;
        for (truth& value : letter) value = below(random, 4) < density ? truth::yes : truth::no;
        const std::vector<automaton::move> moves = t.moves(state, letter);
        most = std::max(most, moves.size());
        state = moves.empty() ? start : moves[below(random, moves.size())].target;
    }
    return {t.automaton.size(), most};
}

u32 states_of(const char* text) {
    ltl_translator t;
    t.automaton.state_of(read(text).lower(t.formulas));
    for (u32 state = 0; state < t.automaton.size(); ++state) t.moves(state, std::vector(3, truth::unknown));
    return t.automaton.size();
}

}  // namespace

TEST_CASE("formulas are simplified as they are made") {
    const std::vector<std::pair<const char*, const char*>> same{
        {"&aA", "f"},         {"|aA", "t"},         {"&a|ab", "a"},        {"FFa", "Fa"},       {"GFGa", "FGa"},
        {"XGFa", "GFa"},      {"UaFb", "Fb"},       {"FUab", "Fb"},        {"|FaFb", "F|ab"},   {"&GaGb", "G&ab"},
        {"&FGaFGb", "FG&ab"}, {"|GFaGFb", "GF|ab"}, {"UXaXb", "XUab"},     {"UaUab", "Uab"},    {"&GaFa", "Ga"},
        {"&GaFA", "f"},       {"Waf", "Ga"},        {"UAa", "Fa"},         {"!Uab", "RAB"},     {"!Wab", "MAB"},
        {"GFXa", "GFa"},      {"&GFaFa", "GFa"},    {"GF&aFb", "&GFaGFb"}, {"F&aGFb", "&FaGFb"}};
    ltl_translator t;
    for (const auto& pair : same) {
        INFO(std::string(pair.first));
        CHECK(read(pair.first).lower(t.formulas) == read(pair.second).lower(t.formulas));
    }
}

TEST_CASE("common properties have the fewest states") {
    CHECK(states_of("GFa") == 1);
    CHECK(states_of("&GFaGFb") == 1);
    CHECK(states_of("G|AFb") == 2);
    CHECK(states_of("F&aGB") == 2);
    CHECK(states_of("FGa") == 2);
    CHECK(states_of("&GFaFGb") == 2);
    CHECK(states_of("|Fa|FbFc") == 2);
    CHECK(states_of("UaUbc") == 3);
}

TEST_CASE("long conjunctions, their negations and implications between them have few moves") {
    struct family {
        const char* pattern;
        std::size_t moves;
        bool negation_branches;  ///< It guesses the term that fails.
    };
    const std::vector<family> families{{"G|AFb", 1, true}, {"GFa", 1, true}, {"FGa", 2, false}, {"Fa", 1, true}};
    for (const u32 n : {20U, 100U})
        for (const family& f : families) {
            INFO(std::string(f.pattern), " times ", n);
            const std::size_t negated_moves = f.negation_branches ? n + 1 : 1;
            ltl_translator plain, negated;
            CHECK(walk(plain, plain.formulas.all_of(terms(plain.formulas, f.pattern, n)), 2 * n, 50).moves == f.moves);
            const u32 all = negated.formulas.all_of(terms(negated.formulas, f.pattern, n));
            const extent found = walk(negated, all ^ 1, 2 * n, 50);
            CHECK(found.moves <= negated_moves);
            CHECK(found.states <= negated_moves);
            for (const family& assumed : families) {
                ltl_translator t;
                const u32 premise = t.formulas.all_of(terms(t.formulas, assumed.pattern, n, 2 * n));
                const u32 fails = t.formulas.all_of(terms(t.formulas, f.pattern, n)) ^ 1;
                CHECK(walk(t, t.formulas.both(premise, fails), 4 * n, 10).moves <= assumed.moves * negated_moves);
            }
        }
}

TEST_CASE("a sequence of eventualities is deterministic") {
    ltl_translator t;
    u32 f = ltl::top;
    for (u32 p = 0; p < 20; ++p) f = t.formulas.eventually(t.formulas.both(t.formulas.literal(p, true), f));
    CHECK(walk(t, f, 20, 200).moves == 1);
}

TEST_CASE("a formula may be very wide") {
    constexpr u32 n = 100'000;
    ltl_translator t;
    const u32 responses = t.formulas.all_of(terms(t.formulas, "G|AFb", n));
    CHECK(walk(t, responses, 2 * n, 2).moves == 1);
    CHECK(t.automaton.reads(t.automaton.state_of(responses)).size() == 2 * n);
}

TEST_CASE("a formula may be very deep") {
    for (const std::string_view operators : {"U", "R", "W", "M", "X&", "F&", "G|", "UR", "&|"}) {
        INFO(std::string(operators));
        ltl_translator t;
        u32 f = t.formulas.literal(0, true);
        for (u32 level = 1; level <= 1000; ++level)
            f = ltl_naive::formula::apply(t.formulas, operators[level % operators.size()], f,
                                          t.formulas.literal(level, true));
        const std::vector letter(1001, truth::yes);
        const u32 state = t.automaton.state_of(f);
        CHECK(t.automaton.accepts_constant(state, letter.data()));
        CHECK(!t.moves(state, letter).empty());
        CHECK(t.moves(state, std::vector(1001, truth::no)).size() <= 1);
    }
}

TEST_CASE("a limit stops a formula that explodes") {
    const auto stopped_by = [](const semper::options& limits) {
        ltl_translator t{limits};
        try {
            walk(t, t.formulas.all_of(terms(t.formulas, "|FGaGFb", 60)), 120, 5);
        } catch (const limit_reached& reached) {
            return reached.which;
        }
        return limit::no_limit;
    };
    CHECK(stopped_by({.max_memory = 1 << 18}) == limit::memory);
    CHECK(stopped_by({.timeout = std::chrono::milliseconds(5)}) == limit::time);
}
