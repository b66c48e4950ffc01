#include "support/dice.hpp"
#include "support/ltl_words.hpp"
#include "support/printed.hpp"

#include <semper/automata.hpp>
#include <semper/io/hoa.hpp>

#include <doctest/doctest.h>

#include <fstream>
#include <random>
#include <string>
#include <utility>

namespace {

/// Its one run is a given word.
struct word_model {
    struct state {
        std::size_t at;
        bool a, b, c;
    };
    using action = int;

    ltl_naive::lasso word;

    state place(std::size_t at) const {
        return {at, (word.letters[at] & 1) != 0, (word.letters[at] & 2) != 0, (word.letters[at] & 4) != 0};
    }
    state initial() const { return place(0); }
    void successors(const state& s, auto&& step) const { step(0, place(word.after(s.at))); }
};

/// `meaning` is in prefix notation.
void check_language(const std::string& text, const char* meaning) {
    INFO(text);
    const semper::buchi<> read = semper::parse_hoa(text), again = semper::parse_hoa(semper::to_hoa(read));
    CHECK(semper::to_hoa(again) == semper::to_hoa(read));
    std::mt19937 random(1);
    for (unsigned round = 0; round < support::rounds(40); ++round) {
        const word_model model{ltl_naive::random_lasso(random)};
        const bool is_accepted = !semper::check(model, semper::bad_runs(round % 2 == 0 ? read : again));
        CHECK(is_accepted == satisfies(model.word, ltl_naive::read(meaning)));
    }
}

std::string refusal(const std::string& text) {
    return support::message_of<semper::parse_error>([&] { return semper::parse_hoa(text); });
}

/// The header's own items are on line 2, and the body starts on line 3.
std::string hoa(const std::string& header, const std::string& body) {
    return "HOA: v1 Start: 0 AP: 2 \"a\" \"b\"\n" + header + " --BODY--\n" + body + " --END--\n";
}
std::string buchi(const std::string& body) { return hoa("Acceptance: 1 Inf(0)", body); }

}  // namespace

TEST_CASE("each way to write labels and acceptance is read") {
    check_language(buchi("State: 1 {0} [0] 1 State: 0 \"start\" [t] 0 [0] 1"), "FGa");
    check_language(buchi("State: 0 0 0 {0} 0 0"), "GF&aB");
    check_language(buchi("State: 0 [!0&1 | !!0&!(1|f)] 0 {0} [t] 0 {}"), "GF|&Ab&aB");
    check_language(hoa("Start: 1 Acceptance: 0 t", "State: [0] 0 0 State: [1] 1 1"), "|GaGb");
    check_language(hoa("Acceptance: 9 (Inf(7) & (t)) & Inf(!2)", "State: 0 [0] 0 {7 2 5} [!0] 0"), "&GFaGFA");
    check_language(hoa("Acceptance: 2 Inf(0)&Inf(1)", "State: 0 {1} [t] 0 [1] 0 {0}"), "GFb");
    check_language(hoa("Acceptance: 0 f", "State: 0 [t] 0"), "f");
    check_language("HOA: v1 States: 0 Acceptance: 0 t --BODY-- --END--", "f");
    check_language(
        "HOA:v1 Alias:@x 1 Alias:@y-2 !@x&0 Acceptance:0 t AP:2 \"c\" \"a || b\" Start:0 own-item: 1 \"x\" t "
        "--BODY-- State:0[@y-2]0--END--",
        "G&c&AB");
}

TEST_CASE("comments, line ends and a byte order mark change nothing") {
    check_language(
        "\xEF\xBB\xBF\r\n/* a /* nested */ \"comment */HOA: v1\r\nStart:\t0\r\n\r\nname: \"a \\\" /* \\\\\"\r\n"
        "AP: 1 \"b\"\rAcceptance: 0 t\r\n--BODY--\r\nState: 0 /**/[0]/* 1 */0\r\n--END--\r\n/* end */",
        "Gb");
    CHECK(refusal("HOA: v1\r\n\r\n\rStates: x").find("line 4") != std::string::npos);
}

TEST_CASE("what is broken or of another kind is refused, with its line and cause") {
    const std::pair<std::string, const char*> cases[] = {
        {"", "line 1 of the HOA text: expected `HOA:`, but found the end"},
        {"HOA: v2", "line 1 of the HOA text: expected the version"},
        {std::string("\xFF\xFEH\0O\0", 6), "UTF-16"},
        {hoa("Acceptance: 2 Fin(0) & Inf(1) acc-name: Rabin 1", "State: 0"),
         "line 2 of the HOA text: Rabin acceptance is not"},
        {hoa("Acceptance: 2 Inf(0) | Inf(1)", "State: 0"), "line 2 of the HOA text: this acceptance condition"},
        {hoa("Acceptance: 1 (Inf(0)", ""), "line 2 of the HOA text: expected `)`"},
        {hoa("", "State: 0"), "no `Acceptance:`"},
        {hoa("Acceptance: 0 t Acceptance: 0 t", ""), "line 2 of the HOA text: the header has `Acceptance:` twice"},
        {hoa("Acceptance: 0 t Colours: 3", ""), "line 2 of the HOA text: the header item `Colours:`"},
        {hoa("Acceptance: 0 t States: 2147483647", "State: 0"), "no `State: 1`, of 2,147,483,647 states"},
        {hoa("Acceptance: 0 t States: 2147483648", "State: 0"), "line 2 of the HOA text: this number is 2^31 or more"},
        {hoa("Acceptance: 0 t States: 1", "State: 0 [t] 1"), "line 3 of the HOA text: there is no state 1"},
        {hoa("Acceptance: 0 t Alias: @a 2000000000", ""), "line 2 of the HOA text: there is no proposition 2000000000"},
        {hoa("Acceptance: 0 t Alias: @a @a", ""), "line 2 of the HOA text: the alias @a is not defined"},
        {hoa("Acceptance: 0 t Alias: @a 0 Alias: @a 1", ""), "defined twice"},
        {"HOA: v1 AP: 2000000000 \"a\"", "declares 2000000000, but has 1 name"},
        {R"(HOA: v1 AP: 2 "a" "a")", "declared twice"},
        {buchi("State: 0 [t] 0&0"), "line 3 of the HOA text: alternating"},
        {buchi("State: 0 [t] 2000000000"), "no `State: 1`"},
        {buchi("State: 0\nState: 0"), "line 4 of the HOA text: state 0 is listed twice"},
        {buchi("State: 0 [2] 0"), "line 3 of the HOA text: there is no proposition 2"},
        {buchi("State: 0 [t] 0 {1}"), "line 3 of the HOA text: there is no acceptance set 1"},
        {buchi("State: 0 0 0 0"), "line 3 of the HOA text: this state has 3 edges with no label"},
        {buchi("State: 0 [t] 0 0"), "some have none"},
        {buchi("State: [0] 0 [1] 0"), "so has its state"},
        {buchi("State: 0 [01] 0"), "may not start with 0"},
        {buchi("State: 0 [0 && 1] 0"), "line 3 of the HOA text: expected a proposition"},
        {buchi("State: 0 [" + std::string(100'000, '(')), "1,000 levels"},
        {buchi("State: 0 --ABORT--"), "gave it up"},
        {buchi("State: 0 /* /* */"), "line 3 of the HOA text: this comment is never closed"},
        {buchi(R"(State: 0 "name\")"), "line 3 of the HOA text: this string is never closed"},
        {buchi("State: 0") + buchi("State: 0"), "line 4 of the HOA text: a second automaton"}};
    for (const auto& each : cases)
        CHECK_MESSAGE(refusal(each.first).find(each.second) != std::string::npos, refusal(each.first));

    const std::string whole = buchi("State: 0 \"x\" [0] 0 {0} /* */");
    for (std::size_t length = 0; length + 1 < whole.size(); ++length)
        CHECK(refusal(whole.substr(0, length)) != "no error");
}

TEST_CASE("aliases that double at each step cost only their text") {
    std::string header = "Acceptance: 0 t Alias: @0 0";
    for (int i = 0; i < 20'000; ++i) {
        const std::string last = "@" + std::to_string(i);
        header.append(" Alias: @")
            .append(std::to_string(i + 1))
            .append(" ")
            .append(last)
            .append("&1 | !1&")
            .append(last);
    }
    const semper::buchi<> read = semper::parse_hoa(hoa(header, "State: 0 [@20000] 0"));
    CHECK(semper::to_hoa(read).size() < 4 * header.size());
    CHECK(!semper::check(word_model{{{1, 3}}}, semper::bad_runs(read)));
    CHECK(semper::check(word_model{{{1, 2}}}, semper::bad_runs(read)));
}

TEST_CASE("the writer takes labels apart into atoms, and quotes names") {
    semper::buchi written(R"(say "no\")");
    written.initial(0).edge(0, "x > 1 -> a", 1).edge(1, "!a", 1).accepting(1);
    CHECK(semper::to_hoa(written) == R"(HOA: v1
name: "say \"no\\\""
States: 2
Start: 0
AP: 2 "x > 1" "a"
acc-name: Buchi
Acceptance: 1 Inf(0)
properties: trans-labels explicit-labels trans-acc
--BODY--
State: 0
[!0 | 1] 1
State: 1
[!1] 1 {0}
--END--
)");
}

TEST_CASE("a proposition gets its meaning from the model") {
    const auto with = [](const std::string& name) {
        return semper::bad_runs(semper::parse_hoa("HOA: v1 Start: 0 Acceptance: 0 t AP: 1 \"" + name +
                                                  "\" --BODY-- State: 0 [0] 0 --END--"));
    };
    const word_model model{{{1}}};
    CHECK(semper::check(model, with("at > 0")));
    CHECK_THROWS_AS((void)semper::check(model, with("proc@state")), semper::parse_error);
    CHECK_THROWS_AS((void)semper::check(model, with("F a")), std::invalid_argument);
}

TEST_CASE("the specification's examples, where they are at hand") {
    const auto example = [](const std::string& name) {
        std::string text;
        std::getline(std::ifstream("../shared/data/hoa/" + name + ".hoa"), text, '\0');
        return text;
    };
    if (example("aut3").empty()) return;
    for (const char* name : {"aut3", "aut3.2"}) check_language(example(name), "&GFaGFb");
    check_language(example("aut4"), "&GFaGF&bc");
    for (const char* name : {"aut5", "aut6"}) check_language(example(name), "GFa");
    for (const char* name : {"aut1", "aut2"}) CHECK(refusal(example(name)).find("Rabin") != std::string::npos);
    CHECK(refusal(example("aut11")).find("alternating") != std::string::npos);
}
