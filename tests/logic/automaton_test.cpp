// The automaton of a formula against the formula's meaning, on random formulas and words.
#include "support/ltl_naive.hpp"
#include "support/ltl_translator.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

using namespace semper::detail;
using namespace ltl_naive;

namespace {

constexpr std::string_view all_operators = "!&&&|||XXFFFGGGUUWRM", cosafety_operators = "&&||XFFUUM";
constexpr u32 everything = (1 << propositions) - 1;

std::vector<truth> letter_of(u32 mask, u32 known = everything) {
    std::vector<truth> letter(propositions, truth::unknown);
    for (u32 p = 0; p < propositions; ++p)
        if ((known >> p & 1) != 0) letter[p] = (mask >> p & 1) != 0 ? truth::yes : truth::no;
    return letter;
}

/// The moves on `mask`, found by showing the automaton only the `known` propositions and testing the guards.
std::vector<automaton::move> moves_on(ltl_translator& t, u32 state, u32 mask, u32 known) {
    std::vector<automaton::move> found = t.moves(state, letter_of(mask, known));
    std::erase_if(found, [&](const automaton::move& move) {
        bool fails = false;
        for (const u32 literal : t.automaton.guard(move.guard)) {
            const u32 p = t.formulas.proposition(literal);
            REQUIRE((known >> p & 1) == 0);
            fails = fails || ((mask >> p & 1) != 0) != (t.formulas.kind(literal) == ltl::op::positive);
        }
        return fails;
    });
    return found;
}

/// The runs of the automaton on a lasso.
class runs {
public:
    runs(ltl_translator& t, u32 start, const lasso& word, u32 known) {
        number({start, 0});
        for (std::size_t from = 0; from < nodes_.size(); ++from) {
            const auto [state, position] = nodes_[from];
            for (const automaton::move& move : moves_on(t, state, word.letters[position], known)) {
                const std::span<const u32> pending = t.automaton.pending(move.pending);
                const std::size_t to = number({move.target, word.after(position)});
                edges_[from].push_back({to, {pending.begin(), pending.end()}});
            }
        }
    }

    /// The states that lie on accepting cycles.
    std::set<u32> recurring() const {
        std::vector<std::vector<char>> reaches;
        reaches.reserve(nodes_.size());
        for (std::size_t node = 0; node < nodes_.size(); ++node) reaches.push_back(reachable_from(node));
        std::set<u32> states;
        for (std::size_t node = 0; node < nodes_.size(); ++node)
            if (reaches[node][node] && !starves(node, reaches)) states.insert(nodes_[node].first);
        return states;
    }

private:
    using place = std::pair<u32, std::size_t>;
    struct edge {
        std::size_t to;
        std::vector<u32> pending;
    };

    std::size_t number(place node) {
        const auto found = static_cast<std::size_t>(std::find(nodes_.begin(), nodes_.end(), node) - nodes_.begin());
        if (found == nodes_.size()) nodes_.push_back(node);
        edges_.resize(nodes_.size());
        return found;
    }

    std::vector<char> reachable_from(std::size_t node) const {
        std::vector<char> seen(nodes_.size());
        for (std::vector<std::size_t> open{node}; !open.empty();) {
            const std::size_t from = open.back();
            open.pop_back();
            for (const edge& e : edges_[from])
                if (std::exchange(seen[e.to], 1) == 0) open.push_back(e.to);
        }
        return seen;
    }

    /// Whether some eventuality is pending on every edge of the component of `node`.
    bool starves(std::size_t node, const std::vector<std::vector<char>>& reaches) const {
        std::map<u32, int> times;
        int count = 0;
        for (std::size_t from = 0; from < nodes_.size(); ++from)
            for (const edge& e : edges_[from]) {
                if (!reaches[node][from] || !reaches[e.to][node]) continue;
                ++count;
                for (const u32 eventuality : e.pending) ++times[eventuality];
            }
        return std::any_of(times.begin(), times.end(), [&](const auto& each) { return each.second == count; });
    }

    std::vector<place> nodes_;
    std::vector<std::vector<edge>> edges_;
};

void compare_on_words(const formula& f, std::mt19937& random, int words) {
    INFO(f.text());
    ltl_translator t;
    const u32 start = t.automaton.state_of(f.lower(t.formulas));
    for (int i = 0; i < words; ++i) {
        const lasso word = random_lasso(random);
        const u32 known = i % 2 == 0 ? everything : below(random, everything);
        const std::set<u32> recurring = runs(t, start, word, known).recurring();
        REQUIRE(!recurring.empty() == (f.on(word)[0] != 0));
        for (const u32 state : recurring) REQUIRE(t.automaton.may_accept(state));
    }
}

std::set<std::pair<u32, u32>> move_set(ltl_translator& t, u32 state, u32 mask, u32 known) {
    std::set<std::pair<u32, u32>> found;
    for (const automaton::move& move : t.moves(state, letter_of(mask, known)))
        if (move.guard == 0) found.insert({move.target, move.pending});
    return found;
}

/// The length of the shortest prefix of `word` on which a run is settled, or more than the word's.
std::size_t settles_after(ltl_translator& t, u32 start, const lasso& word) {
    std::set<u32> now{start};
    std::size_t length = 1;
    for (const u32 mask : word.letters) {
        std::set<u32> next;
        for (const u32 state : now) {
            if (t.automaton.is_settled(state, letter_of(mask).data())) return length;
            REQUIRE(!t.automaton.may_accept(state));
            for (const automaton::move& move : t.moves(state, letter_of(mask))) next.insert(move.target);
        }
        now = next;
        ++length;
    }
    return length;
}

}  // namespace

TEST_CASE("the automaton accepts exactly the words that satisfy the formula") {
    std::mt19937 random(1);
    for (int i = 0; i < 2500; ++i) compare_on_words(random_formula(random, all_operators), random, 6);
}

TEST_CASE("an eventuality is not lost behind a formula that implies it") {
    std::mt19937 random(2);
    for (const char* text : {"G&cXFa", "&FaG|bXFa", "GF&bXFa", "G&XF&abXFa", "G&|cXF&ab|CXF&bUaa", "G&XRcFaXFa",
                             "G&F&FabX|cFa", "&GUbXFaGXMac"})
        compare_on_words(read(text), random, 200);
}

TEST_CASE("what a state says of one letter agrees with its moves") {
    std::mt19937 random(3);
    ltl_translator t;  // shared by all the formulas
    const u32 accepting = t.automaton.state_of(ltl::top);
    for (int i = 0; i < 1500; ++i) {
        const formula f = random_formula(random, all_operators);
        INFO(f.text());
        const u32 mask = below(random, everything + 1), known = below(random, everything + 1);
        u32 state = t.automaton.state_of(f.lower(t.formulas));
        REQUIRE(t.automaton.accepts_constant(state, letter_of(mask).data()) == (f.on({{mask}})[0] != 0));
        if (const auto next = t.moves(state, letter_of(below(random, everything + 1))); !next.empty() && i % 2 == 0)
            state = next.back().target;

        REQUIRE(t.automaton.accepts_constant(state, letter_of(mask).data()) ==
                !runs(t, state, {{mask}}, everything).recurring().empty());
        REQUIRE(t.automaton.is_settled(state, letter_of(mask, known).data()) ==
                move_set(t, state, mask, known).contains({accepting, 0}));
        u32 reads = 0;
        for (const u32 p : t.automaton.reads(state)) reads |= 1U << p;
        REQUIRE(move_set(t, state, mask, reads) == move_set(t, state, mask, everything));
        REQUIRE(t.moves(state, letter_of(mask, reads)).size() == t.moves(state, letter_of(mask)).size());
    }
}

TEST_CASE("a state does not read what lies under a next") {
    ltl_translator t;
    const std::span<const u32> reads = t.automaton.reads(t.automaton.state_of(read("G|c&XbFA").lower(t.formulas)));
    CHECK(std::vector<u32>(reads.begin(), reads.end()) == std::vector<u32>{0, 2});
}

TEST_CASE("a co-safety formula is settled by its first informative prefix, and only where it holds") {
    std::mt19937 random(4);
    for (int i = 0; i < 2500; ++i) {
        const formula f = random_formula(random, cosafety_operators);
        INFO(f.text());
        ltl_translator t;
        const u32 lowered = f.lower(t.formulas);
        REQUIRE(t.formulas.is_cosafety(lowered));
        for (int j = 0; j < 4; ++j) {
            lasso word = random_lasso(random);
            const std::size_t length = settles_after(t, t.automaton.state_of(lowered), word);
            if (length <= word.letters.size()) {
                REQUIRE(f.on(word)[0] != 0);
                word.letters.resize(length - 1);
            }
            if (!word.letters.empty()) REQUIRE(f.on(word, true)[0] == 0);
        }
    }
}
