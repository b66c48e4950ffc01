#include <semper/logic/operators.hpp>

#include "support/formulas.hpp"

#include <doctest/doctest.h>

#include <array>
#include <bitset>
#include <sstream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace {

using semper::detail::is_plain_invariant;
using semper::detail::may_defer;
using semper::detail::node;
using semper::detail::op;
using support::passes;

struct lamp {
    int level = 0;
    bool on = false;
    std::bitset<2> bits;
    [[nodiscard]] bool is_bright() const { return level > 5; }
};
enum class press { up, down };
using lamps = support::types<lamp, press>;
using formula = semper::formula<lamps>;

bool is_dark(const lamp& s) { return s.level == 0; }

template <class Model = lamps, class P>
semper::detail::node_ptr tree(const P& property) {
    return semper::detail::to_node<Model>(property);
}

std::string text(const formula& f) {
    std::ostringstream out;
    out << f;
    return out.str();
}

auto named(const std::string& name) { return semper::prop(name, &lamp::on); }

void append_leaves(const node& n, std::vector<const node*>& out) {
    if (n.what != op::conjunction) out.push_back(&n);
    else
        for (const auto& each : n.operands) append_leaves(*each, out);
}

template <class T>
concept is_operand = requires(T x) { semper::always(x); };
template <class P, class Q>
concept joins = requires(P p, Q q) { p && q; };

}  // namespace

TEST_CASE("typed operators build the formulas that they name") {
    const auto p = named("p"), q = named("q");
    CHECK(text(!p && (q || semper::deadlock) && p) == "!p && (q || deadlock) && p");
    CHECK(text(iff(implies(always(p), eventually(q)), next(p))) == "((G p) -> F q) <-> X p");
    CHECK(text(until(!p, weak_until(p, release(p, q)))) == "(!p) U (p W (p R q))");
    CHECK(text(leads_to(p, q) && initially(p)) == "(G (p -> F q)) && initially p");
    CHECK(text(AG(AF(AX(EG(EF(EX(p))))))) == "AG AF AX EG EF EX p");
    CHECK(text(AU(p, q) || EU(p && q, q)) == "A[p U q] || E[(p && q) U q]");
    CHECK(text(A(always(p)) && E(until(p, q))) == "A(G p) && E(p U q)");
    CHECK(text(semper::does(press::up) && semper::enabled(press::down)) == "does(up) && enabled(down)");
    CHECK(text(named("a || b") && p) == "\"a || b\" && p");
}

TEST_CASE("a tree knows what it has at any depth") {
    const auto p = named("p");
    const auto plain = tree(!(p && p)), rich = tree(p && !AX(next(semper::does(press::up) || semper::deadlock)));
    CHECK_FALSE((plain->has_action || plain->has_successor_atom || plain->has_path_operator || plain->has_branching));
    CHECK((rich->has_action && rich->has_successor_atom && rich->has_path_operator && rich->has_branching));
    CHECK(tree(!semper::enabled(press::up))->has_successor_atom);
    CHECK_FALSE(tree(!semper::enabled(press::up))->has_action);
    CHECK(tree(AG(p))->is_ctl);
    CHECK(tree(AX(p))->what == op::all_next);
}

TEST_CASE("anything callable is a predicate") {
    const lamp bright{9, true, 1}, off{};
    for (const auto& each : {tree(&lamp::on), tree(&lamp::is_bright), tree([](const auto& s) { return s.level == 9; }),
                             tree([](lamp s) { return s.on; }), tree([](const lamp& s) { return s.bits[0]; })}) {
        CHECK(passes(each, bright));
        CHECK_FALSE(passes(each, off));
    }
    CHECK(passes(tree(is_dark), off));
    CHECK_FALSE(passes(tree(semper::always(is_dark))->operands[0], bright));
}

TEST_CASE("an atom looks only at the values that it is asked about") {
    std::array<lamp, 64> batch{};
    batch[0].on = batch[2].on = batch[63].on = true;
    int calls = 0;
    const auto on = tree([&calls](const lamp& s) { return ++calls > 0 && s.on; });
    CHECK(on->atom->test(batch.data(), sizeof(lamp), 0x8000000000000003) == 0x8000000000000001);
    CHECK(calls == 3);
}

TEST_CASE("unnamed predicates are numbered, and tell where they were written") {
    const auto whole = tree(semper::until(is_dark, semper::prop(&lamp::on) && &lamp::is_bright));
    const std::string place = " at operators_test.cpp:" + std::to_string(__LINE__ - 1) + ">";
    CHECK(to_text(*whole) == "<p1" + place + " U (<p2" + place + " && <p3>)");
    CHECK(to_text(*whole->operands[1], *whole) == "<p2" + place + " && <p3>");
}

TEST_CASE("an action is given by value, by what converts to it, or by a predicate") {
    using numbers = support::types<int, int>;
    const auto odd = [](int x) { return x % 2 == 1; };
    CHECK(tree<numbers>(semper::prop(odd))->atom->about == semper::detail::atom::kind::state);
    CHECK(tree<numbers>(semper::does(odd))->has_action);
    CHECK(passes(tree<numbers>(semper::does(3)), 3));
    CHECK_FALSE(passes(tree<numbers>(semper::enabled(3)), 1));
    CHECK_THROWS_AS((tree<support::types<int, unsigned char>>(semper::does(256))), std::invalid_argument);

    struct ping {
        int id;
    };
    using message = std::variant<press, ping>;
    const auto second = tree<support::types<int, message>>(semper::does(ping{2}));
    CHECK(passes(second, message{ping{2}}));
    CHECK_FALSE(passes(second, message{ping{1}}));
    CHECK_FALSE(passes(second, message{press::up}));

    CHECK(passes(tree<support::types<int, std::string>>(semper::does("pay")), std::string("pay")));
    CHECK(passes(tree<support::types<int, bool>>(semper::does([](bool x) { return !x; })), false));
    CHECK_FALSE(passes(tree<support::types<int, bool>>(semper::does([](bool x) { return !x; })), true));
}

TEST_CASE("for_all and exists") {
    const std::vector<std::string> names{"p", "q", "r"}, no_names;
    CHECK(text(semper::for_all(names, named)) == "p && q && r");
    CHECK(text(semper::exists(names, [](const auto& name) { return formula(always(named(name))); })) ==
          "(G p) || (G q) || G r");
    CHECK(text(semper::for_all(no_names, named)) == "true");
    CHECK(text(semper::exists(no_names, named)) == "false");
    const auto levels = tree(semper::exists({1, 2}, [](int i) { return [i](const lamp& s) { return s.level == i; }; }));
    CHECK(passes(levels->operands[1], lamp{2, false, 0}));
    CHECK_FALSE(passes(levels->operands[0], lamp{2, false, 0}));
}

TEST_CASE("a bool is no formula, and a formula no bool") {
    const auto raw = [](const lamp& s) { return s.on; };
    using expression = decltype(semper::prop(raw));
    CHECK(is_operand<decltype(raw)>);
    CHECK_FALSE((is_operand<bool> || is_operand<int> || is_operand<const char*> || is_operand<std::string>));
    CHECK(joins<expression, decltype(raw)>);
    CHECK_FALSE((joins<expression, bool> || joins<bool, formula>));
    CHECK_FALSE(std::is_constructible_v<formula, bool>);
    CHECK_FALSE(std::is_constructible_v<bool, formula>);
    CHECK_FALSE(std::is_default_constructible_v<formula>);
}

TEST_CASE("a type shows a plain invariant") {
    const auto p = named("p");
    CHECK(is_plain_invariant<decltype(semper::always(is_dark))>);
    CHECK(is_plain_invariant<decltype(AG(implies(p, !semper::deadlock || semper::enabled(press::up))))>);
    CHECK_FALSE(is_plain_invariant<decltype(always(semper::does(press::up)))>);
    CHECK_FALSE(is_plain_invariant<decltype(always(until(p, p)))>);
    CHECK_FALSE(is_plain_invariant<decltype(always(always(p)))>);
    CHECK_FALSE(is_plain_invariant<decltype(!always(p))>);
    CHECK_FALSE(is_plain_invariant<decltype(EG(p))>);
    CHECK_FALSE(is_plain_invariant<decltype(AF(p))>);
    CHECK_FALSE(is_plain_invariant<decltype(always(formula(p)))>);
    CHECK_FALSE(is_plain_invariant<decltype(&is_dark)>);
    CHECK_FALSE(may_defer<decltype(leads_to(p, p))>);
    CHECK(may_defer<formula>);
}

TEST_CASE("a chain that grows at either end stays shallow and in order") {
    for (const int front_every : {1, 2, 7, 1'000'000}) {
        std::vector<const node*> front, back, leaves;
        formula all = named("p"), large = all;
        for (int i = 0; i < 5; ++i) large = until(large, large);
        back.push_back(tree(all).get());
        for (int i = 1; i < 20'000; ++i) {
            const formula next = i % 5 == 0 && front_every > 2 ? large : named("p");
            all = i % front_every == 0 ? next && all : all && next;
            (i % front_every == 0 ? front : back).push_back(tree(next).get());
        }
        CHECK(tree(all)->depth < 40);
        append_leaves(*tree(all), leaves);
        back.insert(back.begin(), front.rbegin(), front.rend());
        CHECK(leaves == back);
    }
}

TEST_CASE("a formula that is too deep or too large is refused") {
    formula deep = named("p"), large = named("p");
    for (int i = 0; i < 1000; ++i) deep = i % 2 == 0 ? EF(deep) : !deep;
    CHECK(text(deep).size() == 2001);
    CHECK_THROWS_WITH_AS(deep = !deep, doctest::Contains("1,000 levels"), std::invalid_argument);
    for (int i = 0; i < 22; ++i) large = until(large, large);
    CHECK_THROWS_WITH_AS(large = until(large, large), doctest::Contains("10,000,000"), std::invalid_argument);
}
