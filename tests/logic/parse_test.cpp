#include <semper/logic/parse.hpp>

#include "support/formulas.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using semper::detail::make_node;
using semper::detail::node_ptr;
using semper::detail::op;
using support::example;
using support::structure;

struct flags {
    bool p, q, r, enabled;
    int x, total;
};
enum class deed { pay, ship };
using plain = support::types<flags, deed>;

// NOLINTBEGIN(readability-identifier-naming): names that are also operators
struct awkward_state {
    bool p, Grant, rant, X, GF, Fp, pay;
    std::array<bool, 2> A;
    int next;
    enum { D, E } line;
};
enum class awkward_action { pay, R };
// NOLINTEND(readability-identifier-naming)
using awkward = support::types<awkward_state, awkward_action>;

template <class Model = plain>
node_ptr read(const std::string& text) {
    return semper::detail::bind_text(text, Model{});
}

template <class Model = plain>
node_ptr bound(const semper::formula<Model>& f) {
    return semper::detail::bind(semper::detail::to_node<Model>(f), Model{});
}

template <class Model = plain>
void check_readings(std::initializer_list<example> examples) {
    for (const example& each : examples) {
        CAPTURE(std::string(each.text));
        const node_ptr tree = read<Model>(each.text);
        CHECK(to_text(*tree) == each.expected);
        CHECK(structure(*bound<Model>(semper::parse(each.text))) == structure(*tree));
    }
}

template <class Model = plain>
void check_refusals(std::initializer_list<example> examples) {
    for (const example& each : examples) {
        CAPTURE(std::string(each.text));
        CHECK(doctest::String(support::refusal([&] { return read<Model>(each.text); }).c_str()) ==
              doctest::Contains(each.expected));
    }
}

std::string repeated(const std::string& text, int count) {
    std::string out;
    for (int i = 0; i < count; ++i) out += text;
    return out;
}

/// A random tree, and its text with every operand in brackets and every operator in any of its spellings.
struct random_formula {
    node_ptr tree;
    std::string text;

    random_formula(std::mt19937& random, int depth) {
        struct spellings {
            op what, quantifier;
            std::vector<std::string> forms;  // # stands for an operand
        };
        static const std::vector<spellings> all = {{op::negation, op::top, {"!#", "not#"}},
                                                   {op::always, op::top, {"G#", "[]#", "always#", "globally#"}},
                                                   {op::eventually, op::top, {"F#", "<>#", "eventually#"}},
                                                   {op::next, op::top, {"X#", "next#"}},
                                                   {op::initially, op::top, {"initially#"}},
                                                   {op::all_next, op::top, {"AX#"}},
                                                   {op::some_next, op::top, {"EX#"}},
                                                   {op::all_paths, op::top, {"A#"}},
                                                   {op::some_path, op::top, {"E#"}},
                                                   {op::always, op::all_paths, {"AG#", "A[]#"}},
                                                   {op::always, op::some_path, {"EG#", "E[]#"}},
                                                   {op::eventually, op::all_paths, {"AF#", "A<>#"}},
                                                   {op::eventually, op::some_path, {"EF#", "E<>#"}},
                                                   {op::until, op::all_paths, {"A[#U#]"}},
                                                   {op::until, op::some_path, {"E[#until#]"}},
                                                   {op::until, op::top, {"#U#", "#until#"}},
                                                   {op::weak_until, op::top, {"#W#"}},
                                                   {op::release, op::top, {"#R#", "#V#"}},
                                                   {op::conjunction, op::top, {"#&#", "#&&#", "#and#", "#/\\#"}},
                                                   {op::disjunction, op::top, {"#|#", "#||#", "#or#", "#\\/#"}},
                                                   {op::implication, op::top, {"#->#", "#imply#", "#implies#"}},
                                                   {op::equivalence, op::top, {"#<->#"}}};
        static const std::vector<std::string> atoms = {
            "p", "true", "false", "deadlock", "enabled", "pay", "enabled(ship)", "-1 < x", "(x + 1) - total < 2"};
        if (depth == 0 || random() % 8 == 0) {
            text = atoms[random() % atoms.size()];
            tree = read(text);
            return;
        }
        const spellings& chosen = all[random() % all.size()];
        std::vector<node_ptr> operands;
        for (const char c : chosen.forms[random() % chosen.forms.size()]) {
            if (c != '#') {
                text += c;
                continue;
            }
            const random_formula operand(random, depth - 1);
            text += (random() % 2 == 0 ? "(" : " \r\n\t(") + operand.text + ")";
            operands.push_back(operand.tree);
        }
        tree = operands.size() == 1 ? make_node(chosen.what, operands[0])
                                    : make_node(chosen.what, operands[0], operands[1]);
        if (chosen.quantifier != op::top) tree = make_node(chosen.quantifier, tree, true);
    }
};

}  // namespace

TEST_CASE("every spelling gives its tree, and so does the printed text") {
    std::mt19937 random(1);
    for (int i = 0; i < 1500; ++i) {
        const random_formula made(random, 1 + i % 4);
        CAPTURE(made.text);
        REQUIRE(structure(*read(made.text)) == structure(*made.tree));
        REQUIRE(structure(*read(to_text(*made.tree))) == structure(*made.tree));
    }
}

TEST_CASE("damaged text is read or refused, and what is read prints as itself") {
    std::mt19937 random(2);
    const std::string letters = "()[]<>-=!&|.:\"+ 019AEGUpx\n\xE2";
    int accepted = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text = to_text(*random_formula(random, 2).tree);
        text.replace(random() % text.size(), random() % 3, random() % 3, letters[random() % letters.size()]);
        CAPTURE(text);
        if (support::refusal([&] { return read(text); }) != "accepted") continue;
        ++accepted;
        REQUIRE(structure(*read(to_text(*read(text)))) == structure(*bound<plain>(semper::parse(text))));
    }
    CHECK(accepted > 300);
}

TEST_CASE("precedence") {
    check_readings({{"G x == 1 U F p", "(G (x == 1)) U F p"},
                    {"p | q & r U p", "p || (q && (r U p))"},
                    {"!p U q & r | p -> q", "((((!p) U q) && r) || p) -> q"},
                    {"G p -> F q", "(G p) -> F q"},
                    {"AG x == 1 -> x == 5", "(AG (x == 1)) -> x == 5"},
                    {"A[] x == 1 imply x == 0", "AG (x == 1 -> x == 0)"},
                    {"p & E<> q | r", "p && EF (q || r)"},
                    {"(A<> p) | not E[] q & r", "(AF p) || !EG (q && r)"},
                    {"p -> q --> q | r", "G ((p -> q) -> F (q || r))"},
                    {"p <-> q <-> r", "(p <-> q) <-> r"},
                    {"A[!p U AG q]", "A[(!p) U AG q]"},
                    {"E[(p | q) W r]", "E[(p || q) W r]"},
                    {"!G x==1", "!G (x == 1)"},
                    {"!p U x==1", "(!p) U (x == 1)"},
                    {"G(x+1)-total<-2", "G ((x + 1) - total < -2)"},
                    {"G -1 < x", "G (-1 < x)"},
                    {"x>1-->x<1", "G (x > 1 -> F (x < 1))"},
                    {"\xEF\xBB\xBF\r\n\tG\r\n p \r\n\r\n", "G p"}});
}

TEST_CASE("text that tools read differently needs brackets") {
    for (const char* text : {"p U q U r", "p W q R r", "p -> q -> r", "p <-> q -> r", "p -> q <-> r", "p --> q --> r",
                             "!x == 1", "not x + 1 < 2", "!(x) == 1", "A[p | q U r]", "E[p U q & r]", "A[G p]"})
        check_refusals({{text, "brackets"}});
}

TEST_CASE("runs of operator letters") {
    check_readings({{"GF p", "G F p"},
                    {"GFp U Xq", "(G F p) U X q"},
                    {"AGEF p", "AG EF p"},
                    {"XX!p", "X X !p"},
                    {"FG(x == 1)", "F G (x == 1)"},
                    {"AGEXtrue", "AG EX true"},
                    {"GFpay", "G F pay"}});
    check_readings<awkward>({{"F Grant", "F Grant"}, {"F GF", "F GF"}, {"GF U p", "GF U p"}});
    check_refusals<awkward>({{"GF p", "two meanings"}, {"XFp", "two ways"}});
    check_refusals(
        {{"GFs", "unknown name `GFs`"}, {"A G p", "after the path quantifier"}, {"Gx == 1", "no field `Gx`"}});
}

TEST_CASE("a word is a field beside a comparison, and elsewhere has one meaning or is refused") {
    check_readings<awkward>({{"next next == 1", "X (next == 1)"},
                             {"next - 1 == 0 | 1 < next", "next - 1 == 0 || 1 < next"},
                             {"line == E U E == line", "(line == E) U (E == line)"},
                             {"G X == true", "G (X == true)"},
                             {"A[A[0] U state.X]", "A[A[0] U state.X]"},
                             {"does(R) V state.pay", "does(R) R state.pay"}});
    check_refusals<awkward>({{"X p", "`X` has two meanings, an operator and a field"},
                             {"G X", "two meanings"},
                             {"p R p", "an operator and an action"},
                             {"G pay", "a field and an action; write `state.pay` for the field; write `does(pay)`"},
                             {"next -1 == 0", "two meanings"}});
}

TEST_CASE("mistakes name their cause") {
    check_refusals({{"", "expected a formula, but found the end of the text"},
                    {"G (p", "this `(` is never closed"},
                    {"G p)", "closes nothing"},
                    {"A[p U q)", "expected `]`"},
                    {"G x == 1 x", "expected an operator, but found `x`"},
                    {"G x = 1", "write `==`"},
                    {"p => q", "write `->`"},
                    {"x \xE2\x89\xA4 1", "write `<=`"},
                    {"G\xC2\xA0p", "not printable ASCII"},
                    {"x * 2 < 3", "the only arithmetic"},
                    {"x <> 1", "`!=`"},
                    {"0 < x < 3", "do not chain"},
                    {"G x + 1", "expected a comparison"},
                    {"G x", "`x` is no bool"},
                    {"x == 18446744073709551616", "does not fit"},
                    {"x == 010", "octal"},
                    {"x == 1x", "no integer"},
                    {"F totla > 1", "did you mean `total`?"},
                    {"F shpi", "did you mean `ship`?"},
                    {"F True", "did you mean `true`?"},
                    {"enabled(py)", "unknown action `py`; did you mean `pay`?"}});
}

TEST_CASE("an error shows its place") {
    CHECK(support::refusal([] { return read("\xEF\xBB\xBFG (p &&\r\n\tq ->)\r\n"); }) ==
          "semper: in the formula at line 2, column 6: expected a formula, but found `)`\n   q ->)\n       ^");
    const std::string padding = repeated("p & ", 1000);
    const std::string message = support::refusal([&] { return read(padding + "? " + padding); });
    CHECK(message.size() < 300);
    CHECK(message.rfind('?') - message.find('\n') == message.rfind('^') - message.rfind('\n'));
    try {
        static_cast<void>(semper::parse("G p q"));
        FAIL("accepted");
    } catch (const semper::parse_error& error) {
        CHECK(error.position() == 4);
    }
}

TEST_CASE("text nests 1,000 levels and no more, but may be long") {
    for (const char* opening : {"(", "!(", "AG (", "A(", "p U ("}) {
        const auto nested = [&](int levels) { return repeated(opening, levels) + "p" + repeated(")", levels); };
        CHECK(to_text(*read(to_text(*bound<plain>(semper::parse(nested(1000)))))) == to_text(*read(nested(1000))));
        check_refusals({{nested(1001).c_str(), "1,000 levels"}});
    }
    check_refusals({{std::string(1'000'000, '(').c_str(), "1,000 levels"},
                    {(std::string(1001, '!') + "p").c_str(), "1,000 levels"},
                    {(std::string(1001, 'G') + "p").c_str(), "1,000 levels"},
                    {std::string(1'000'000, 'G').c_str(), "4,096"}});
    CHECK(read(repeated("p & ", 20'000) + "q")->operands.size() == 20'001);
    CHECK(support::passes(read(repeated("x + ", 20'000) + "1 == 40001"), flags{false, false, false, false, 2, 0}));
}

TEST_CASE("the same atom is one object") {
    const node_ptr tree = read("x==1 U (Fp & x == 1 & p)");
    const auto& right = tree->operands[1]->operands;
    CHECK(tree->operands[0]->atom == right[1]->atom);
    CHECK(right[0]->operands[0]->atom == right[2]->atom);
}

TEST_CASE("names are bound when text meets a model") {
    const auto text = semper::parse("G(total<3->F nothing)");
    std::ostringstream out;
    out << text;
    CHECK(out.str() == "G (total < 3 -> F nothing)");
    CHECK_THROWS_AS(bound<plain>(text), semper::parse_error);
    CHECK(semper::detail::may_defer<decltype(!text)>);

    const node_ptr mixed = bound<plain>(AG(implies(semper::prop("mine", &flags::p), semper::parse("pay | q"))));
    CHECK(to_text(*mixed) == "AG (mine -> (pay || q))");
    CHECK((mixed->has_action && mixed->is_ctl && !mixed->has_deferred));
}

TEST_CASE("declared names") {
    semper::propositions<plain> names;
    names.state("big", [](const flags& s) { return s.x > 9; }).action("sale", [](deed d) { return d == deed::pay; });
    names.action("send", deed::ship).state("q", &flags::p);
    const auto read_with = [&](const char* text) { return bound(semper::parse(text, names)); };
    CHECK(to_text(*read_with("GFbig -> sale U enabled(send) & p")) == "(G F big) -> ((sale U enabled(send)) && p)");
    CHECK(support::passes(read_with("sale"), deed::pay));
    CHECK_FALSE(support::passes(read_with("enabled(sale)"), deed::ship));
    CHECK((read_with("enabled(sale)")->has_successor_atom && !read_with("enabled(sale)")->has_action));
    CHECK_THROWS_WITH_AS(read_with("G q"), doctest::Contains("a declared name and a field"), semper::parse_error);
    CHECK_THROWS_WITH_AS(read_with("G bgi"), doctest::Contains("did you mean `big`?"), semper::parse_error);
    CHECK_THROWS_AS(read_with("enabled(big)"), semper::parse_error);
    for (const char* name : {"big", "sale", "U", "true", "", "two words", "1st"})
        CHECK_THROWS_AS(names.state(name, &flags::p), std::invalid_argument);

    const auto early = semper::parse("G late", names);
    auto copy = names;
    names.state("late", &flags::p);
    copy.state("late", &flags::q);
    CHECK_THROWS_AS(bound(early), semper::parse_error);
    const auto outliving = semper::parse("late", copy);
    copy = {};
    CHECK(support::passes(bound(outliving), flags{false, true, false, false, 0, 0}));
}
