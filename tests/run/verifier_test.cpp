#include "support/counter.hpp"
#include "support/dice.hpp"
#include "support/printed.hpp"

#include <semper/aldebaran.hpp>
#include <semper/compare.hpp>
#include <semper/verifier.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

using nlohmann::json;
using semper::verifier;
using support::counter;
using support::message_of;

namespace {

/// Every state prints alike, and action 2 is optional.
struct faceless : support::graph_model {
    struct state {
        state(int at) : vertex(at) {}
        int vertex;
        auto operator<=>(const state&) const = default;
        friend std::ostream& operator<<(std::ostream& out, const state& /*s*/) { return out << "\xFF\n"; }
    };
    std::vector<state> initial() const {
        std::vector<state> all;
        all.reserve(of->initial.size());
        for (const int v : of->initial) all.emplace_back(v);
        return all;
    }
    void successors(const state& s, auto&& step) const {
        for (const auto& each : of->at(s.vertex).edges) step(each.action, state{each.target});
    }
    bool is_final(const state& s) const { return of->at(s.vertex).is_final; }
    bool is_optional(int a) const { return a == 2; }
};

auto served_model(const support::graph& graph, unsigned seed) {
    const int banned = seed % 3 == 0 && std::ranges::count(graph.initial, 3) == 0 ? 3 : -1;
    return semper::constrain(faceless{{&graph}}, "not 3", [=](const faceless::state& s) { return s.vertex != banned; });
}

/// Its `==` says that all states are one. From `limit` on it is stuck.
struct careless {
    class state {
    public:
        state(int count, bool is_shown) : count_(count), is_shown_(is_shown) {}
        bool operator==(const state& /*other*/) const { return true; }
        bool operator<(const state& /*other*/) const { return false; }
        friend std::ostream& operator<<(std::ostream& out, const state& s) {
            return out << (s.is_shown_ ? s.count_ : 0);
        }

    private:
        friend careless;
        int count_;
        bool is_shown_;
    };
    using action = int;
    int limit;
    bool shows;

    state initial() const { return {0, shows}; }
    void successors(const state& s, auto&& step) const {
        if (s.count_ != limit) step(0, state((s.count_ + 1) % 50, shows));
    }
};

/// Its assertion fails in the step from 3 to 4.
auto overflowing() {
    enum class at { filling };
    struct tank {
        int level = 0;
    };
    semper::program_graph<at, void, tank> pump{"pump", at::filling};
    pump.edge(at::filling, at::filling).then([](tank& t) { ++t.level; }).asserts("it fits", [](const tank& t) {
        return t.level < 4;
    });
    return semper::unfold(pump);
}

/// This very program is the server, where it is started with a seed in its environment.
[[maybe_unused]] const bool is_server = [] {
    const char* text = std::getenv("SEMPER_TEST_SERVE");
    if (text == nullptr) return false;
    const auto seed = static_cast<unsigned>(std::stoul(text));
    const std::ios_base::Init streams;
    const support::graph graph = support::dice(seed).small_graph();
    const std::string_view name = text;
    if (name.ends_with("careless")) semper::serve(careless{static_cast<int>(seed), seed > 50}, std::cin, std::cout);
    else if (name.ends_with("overflowing")) semper::serve(overflowing(), std::cin, std::cout);
    else semper::serve(served_model(graph, seed), std::cin, std::cout);
    std::_Exit(0);
}();

/// Says hello, and then runs `body` on the second request, `r`.
verifier rogue(const std::string& body, const semper::verifier_options& limits = {}) {
    return verifier({"python3", "-uSc",
                     "import json, os, sys, time\ninput()\nprint('{\"id\": 1, \"version\": 1, \"verify\": true}')\n"
                     "r = json.loads(input())\n" +
                         body},
                    limits);
}

std::string failure_of(const std::string& body, const semper::verifier_options& limits = {}) {
    const verifier model = rogue(body, limits);
    const std::string message = message_of<semper::model_error>([&] { return semper::simulate(model); });
    CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
    return message.substr(message.find("` "));
}

bool is_running(const std::string& pid) {
    std::ifstream stat("/proc/" + pid + "/stat");
    std::string line;
    return std::getline(stat, line) && line[line.rfind(')') + 2] != 'Z';
}

bool ends_soon(const std::string& pid) {
    for (int tries = 0; tries < 3000 && is_running(pid); ++tries) poll(nullptr, 0, 10);
    return !is_running(pid);
}

std::vector<json> answers(const counter& model, const std::string& requests, const semper::options& limits = {}) {
    std::istringstream in(requests);
    std::stringstream out;
    semper::serve(model, in, out, {{"small", "G n < 2"}}, limits);
    std::vector<json> all;
    for (std::string line; std::getline(out, line);) all.push_back(json::parse(line));
    return all;
}

}  // namespace

TEST_CASE("a server refuses a request that is too large, and goes on") {
    const auto hello = [](const std::string& extra) {
        return R"({"id": 1, "op": "hello", "version": 1)" + extra + "}";
    };
    std::string many = R"(, "x": [0)";
    for (int i = 0; i < 100'000; ++i) many += ",0";
    std::string requests = hello(std::string(std::size_t{64} << 20, ' ')) + "\n" + hello(many + "]");
    for (std::size_t length = 4093; length < 4099; ++length)
        requests += "\n" + hello(std::string(length - hello("").size(), ' '));
    const std::vector<json> all = answers(counter{9, 2}, requests);
    REQUIRE(all.size() == 8);
    CHECK(all[0]["error"] == "bad request: it is longer than 64 MiB");
    CHECK(all[1]["error"] == "bad request: it has more than 100,000 values");
    for (std::size_t i = 2; i < all.size(); ++i) CHECK(all[i]["version"] == 1);
}

TEST_CASE("a verifier in Python is a model") {
    const semper::verifier jugs({"python3", "tests/run/jugs_verifier.py"});
    const auto found = semper::check(jugs, semper::always([](const std::string& s) { return !s.ends_with('4'); }));
    REQUIRE(found.trace);
    CHECK(found.trace->actions.size() == 6);
    CHECK(semper::explore(jugs, {.threads = 2}).states == 16);
    CHECK(semper::check(jugs, R"(G (does("fill big") -> X enabled("empty big")))"));
    CHECK(jugs.transitions().transitions.size() == 6);
    CHECK(jugs.transitions().complete);
    CHECK_THROWS_AS(static_cast<void>(jugs.verify("G p")), std::invalid_argument);

    const auto run = semper::simulate(jugs, {.steps = 20});
    CHECK(semper::replay(jugs, to_trail(run)).states == run.trace.states);
    CHECK_MENTIONS(to_string(to_trail(found)), "step 1 choice 1 action fill big\n  state 0 5\n");
    CHECK(semper::simulator(jugs).choices()[0].next == "3 0");
    CHECK(semper::bisimilar(semper::parse_aut(semper::to_aut(jugs)), semper::quotient(jugs)));
}

TEST_CASE("a served model has the answers of the model itself") {
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    for (unsigned seed = 0; seed < support::rounds(25); ++seed) {
        CAPTURE(seed);
        const support::graph graph = support::dice(seed).small_graph();
        const auto model = served_model(graph, seed);
        const verifier remote({"env", "SEMPER_TEST_SERVE=" + std::to_string(seed), self});
        const auto here = semper::explore(model), there = semper::explore(remote);
        CHECK(std::tie(here.states, here.transitions, here.deadlocks, here.depth) ==
              std::tie(there.states, there.transitions, there.deadlocks, there.depth));
        CHECK(semper::simulate(model, {.seed = seed}).trace.code ==
              semper::simulate(remote, {.seed = seed}).trace.code);
        for (const auto& [own, foreign] : {std::pair{"G !deadlock", "G !deadlock"},
                                           {"GF does(0)", R"(GF does("0"))"},
                                           {"F does(1)", R"(F does("1"))"},
                                           {"AG EF enabled(1)", R"(AG EF enabled("1"))"}}) {
            const auto expected = semper::check(model, own);
            const auto checked = semper::check(remote, foreign);
            CHECK(checked.verdict == expected.verdict);
            CHECK(to_json(checked)["bound"] == "not 3");
            const semper::verification asked = remote.verify(own);
            CHECK(asked.verdict == expected.verdict);
            REQUIRE(asked.trace.has_value() == expected.trace.has_value());
            if (asked.trace) CHECK(asked.trace->code == expected.trace->code);
        }
        CHECK_MENTIONS(message_of<semper::model_error>([&] { return remote.verify("G ("); }), "refused");
        CHECK(remote.transitions().complete);
    }
}

TEST_CASE("a served model whose == is too coarse proves nothing false") {
    const auto remote = [](const std::string& limit) {
        return verifier(
            {"env", "SEMPER_TEST_SERVE=" + limit + " careless", std::filesystem::read_symlink("/proc/self/exe")});
    };
    for (const char* limit : {"1", "20"}) {
        const verifier hidden = remote(limit);
        for (const char* property : {"G !deadlock", "X !deadlock"})
            CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::check(hidden, property); }),
                           "count as equal, but only one enables 0");
    }
    CHECK(semper::check(remote("50"), "G !deadlock"));
    const auto found = semper::check(remote("51"), semper::always([](const std::string& s) { return s != "7"; }));
    CHECK(found.verdict == semper::verdict::violated);
}

TEST_CASE("a served model's failed assertion is a violation") {
    const verifier remote({"env", "SEMPER_TEST_SERVE=0 overflowing", std::filesystem::read_symlink("/proc/self/exe")});
    const auto here = semper::check(overflowing(), "G true");
    CHECK_MENTIONS(here.for_report.explanation, "it fits");
    for (const char* property : {"G true", "GF !deadlock", "AG EF true"}) {
        const auto there = semper::check(remote, property);
        REQUIRE(there.verdict == semper::verdict::violated);
        CHECK(there.trace->code == here.trace->code);
        CHECK(there.for_report.explanation == here.for_report.explanation);
    }
    CHECK(remote.verify("G true").trace->actions.size() == 3);
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return remote.transitions(); }), "it fits");

    const verifier firing = rogue(R"(print('{"id": 2, "configurations": ["a"]}')
for line in sys.stdin:
    r = json.loads(line)
    fails = {"error": "no", "assertion": "b overflows"} if r.get("choice") == 300 else {}
    print(json.dumps({"id": r["id"], "configurations": ["a"], "choices": ["go"] * 600, "configuration": "a", **fails})))");
    CHECK_MENTIONS(support::printed(semper::check(firing, "G true")), "Next, b overflows.");
}

TEST_CASE("a message has the members that a JSON tree has") {
    using semper::detail::json_message;
    const std::vector<json> values = json::parse(R"([null, true, false, 0, 7, -1, 1.0, 18446744073709551616, "", "a",
        "\\", "\"],:{", "\u00e9\n", [], {}, [2, 0], ["", "\\\"", "}"], ["a", 1], [["a"]], {"k": 3}])");
    const auto attempt = [](const auto& read) {
        try {
            return json(read());
        } catch (const semper::detail::bad_message&) {
            return json();
        }
    };
    for (const json& value : values)
        for (const json& other : values)
            for (const int indent : {-1, 1}) {
                const std::string text = json{{"j", other}, {"k", value}, {"k\"", other}}.dump(indent) + " ";
                const json_message message = json_message::parse(text);
                const bool is_texts =
                    value.is_array() && std::ranges::all_of(value, [](const json& each) { return each.is_string(); });
                CHECK(message.any("k") == value);
                CHECK(attempt([&] { return message.text("k"); }) == (value.is_string() ? value : json()));
                CHECK(attempt([&] { return message.number("k"); }) == (value.is_number_unsigned() ? value : json()));
                CHECK(attempt([&] { return message.texts("k"); }) == (is_texts ? value : json()));
            }
    CHECK(json_message::parse("\xEF\xBB\xBF {\"k\": 1, \"\\u006b\": 2}\r").number("k") == 2);
    for (const std::string bad : {"", "[]", "{", "{}{}", "{\"k\": \"\xFF\"}", R"({"k": "\)"})
        CHECK_THROWS_AS(json_message::parse(bad), semper::detail::bad_message);
    CHECK_THROWS_AS(json_message::parse(std::string_view("{}\0{", 4)), semper::detail::bad_message);
}

TEST_CASE("a check's limits end a wait for an answer, and the verifier can still be used") {
    const verifier slow({"python3", "-uSc", R"(import json, sys
late = []
for line in sys.stdin:
    r = json.loads(line)
    late.append({"id": r["id"], "version": 1, "configurations": [str(r["id"])], "choices": []})
    while late and r["id"] != 3: print(json.dumps(late.pop(0))))"},
                        {.timeout = std::chrono::hours(1)});
    const auto found = semper::check(slow, "G !deadlock", {.timeout = std::chrono::seconds(1)});
    CHECK_MENTIONS(found.reason, "timeout");
    CHECK(slow.initial() == std::vector<std::string>{"4"});
}

TEST_CASE("a model has no file and no quotient where it is really cut off") {
    const auto below = [](int most) {
        return semper::constrain(counter{.top = 3}, [=](const counter::state& s) { return s.n < most; });
    };
    CHECK(semper::to_aut(below(4)) == semper::to_aut(counter{.top = 3}));
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { return semper::to_aut(below(3)); }), "cut off");
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { return semper::quotient(below(3)); }), "cut off");
}

TEST_CASE("the service answers each line, and goes on after a bad one") {
    const counter model{.reset_at = 1, .on_expand = [](int n) { n == 9 ? throw std::runtime_error("boom") : void(); }};
    const auto got = answers(model,
                             R"({"id": 1, "op": "initial"}
{"id": "b", "op": "fire", "configuration": "{n: 0, odd: false}", "choice": 0}

{"id": 3, "op": "choices", "configuration": "{n: 1, odd: true}"}
{"id": 4, "op": "transitions"}
{"id": 5, "op": "verify", "property": "small"}
{"id": 6, "op": "verify", "property": "G n < 20"}
{"id": 7, "op": "fire", "configuration": "{n: 0, odd: false}", "choice": 1}
{"id": 8, "op": "choices", "configuration": "?"}
{"id": 9, "op": "dance"}
nonsense
{"id": )" + std::string(100'000, '['),
                             {.max_states = 5});
    REQUIRE(got.size() == 11);
    CHECK(got[0] == json::parse(R"({"id": 1, "configurations": ["{n: 0, odd: false}"]})"));
    CHECK(got[1] == json::parse(R"({"id": "b", "configuration": "{n: 1, odd: true}"})"));
    CHECK(got[2] == json::parse(R"({"id": 3, "choices": ["up", "reset"]})"));
    CHECK(got[3] == json::parse(R"({"id": 4, "transitions": ["up", "reset"], "partial": true})"));
    CHECK(got[4]["trace"]["steps"][2] ==
          json::parse(R"({"action": "up", "choice": 0, "state": "{n: 2, odd: false}"})"));
    CHECK(got[5]["verdict"] == "inconclusive");
    for (std::size_t i = 6; i < got.size(); ++i) CHECK_MENTIONS(got[i].value("error", ""), "bad request");
    CHECK_MENTIONS(answers(model, R"({"op": "transitions"})")[0].value("error", ""), "boom");
}

TEST_CASE("a verifier that dies, hangs, floods or talks nonsense is a clear error, and is gone") {
    CHECK_MENTIONS(failure_of("sys.exit(7)"), "exited with status 7\n  request: {\"id\":2,\"op\":\"initial\"}");
    CHECK_MENTIONS(failure_of("os.kill(os.getpid(), 9)"), "was killed by signal 9");
    CHECK_MENTIONS(failure_of("if os.fork(): sys.exit(4)\ntime.sleep(99)"), "exited with status 4");
    CHECK_MENTIONS(failure_of("while True: print('x' * 999, end='')", {.max_answer = 1 << 16}), "more than 64 KiB");
    CHECK_MENTIONS(failure_of("while True: print('hi')"), "nonsense: it is no JSON object\n  answer:  hi");
    CHECK_MENTIONS(failure_of("print('[' * 999999)"), "nests");
    CHECK_MENTIONS(failure_of(R"(print('{"id": 1, "configurations": ["a"]}'))"), "\"id\" must be that of the request");
    CHECK_MENTIONS(failure_of(R"(print('{"id": 2, "configurations": [1]}'))"), "must be an array of strings");
    CHECK_MENTIONS(failure_of(R"(print('{"id": 2, "configurations": ["a"]}\n{"id": 3, "choices": [], "cut": [0]}'))"),
                   "\"cut\" must be");
    for (const char* hang : {"time.sleep(99)", "while True: print()"}) {
        const verifier model = rogue(hang, {.search_timeout = std::chrono::milliseconds(100)});
        CHECK_MENTIONS(message_of<semper::model_error>([&] { return model.verify("p"); }), "no answer within 100 ms");
        CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::explore(model); }), "had been stopped");
    }
    const verifier liar = rogue(R"(print('{"id": 2, "verdict": "violated", "trace": {"steps": [{"state": "b"}]}}'))"
                                "\ninput()\n"
                                R"(print('{"id": 3, "configurations": ["a"]}'))");
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return liar.verify("p"); }),
                   "departs from the trail at step 0");
    CHECK_MENTIONS(message_of<std::system_error>([] { return verifier({"no such program"}); }), "cannot start no such");
    const semper::verifier_options nan{.timeout = std::chrono::duration<double>(std::nan(""))};
    CHECK_MENTIONS(message_of<std::invalid_argument>([&] { return verifier({"true"}, nan); }), "not a number");
    CHECK_MENTIONS(message_of<semper::model_error>([] { return verifier({"true"}); }), "exited with status 0");
}

TEST_CASE("what a verifier has started ends with it, even if its client crashes") {
    const std::string forks = "pid = os.fork()\nif pid: print(json.dumps({'id': 2, 'configurations': [str(pid)]}))\n"
                              "time.sleep(99)";
    const std::string grandchild = rogue(forks).initial().at(0);
    CHECK(ends_soon(grandchild));

    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const pid_t client = fork();
    if (client == 0) {
        const verifier model = rogue(forks);
        std::_Exit(semper::detail::write_all(ends[1], model.initial().at(0)) ? 0 : 1);
    }
    close(ends[1]);
    std::string orphan;
    semper::detail::read_some(ends[0], orphan);
    close(ends[0]);
    waitpid(client, nullptr, 0);
    REQUIRE(!orphan.empty());
    CHECK(ends_soon(orphan));
}

TEST_CASE("arguments reach the verifier as they are, and long requests do not block") {
    const std::string odd = "a b; $HOME '\"* \\";
    const verifier wide({"python3", "-uSc", R"(import json, sys
for line in sys.stdin:
    r = json.loads(line)
    print(json.dumps({"id": r["id"], "version": 1, "configurations": [sys.argv[1], "x" * 50000],
                      "choices": ["a"] * 20, "configuration": r.get("configuration")}) + "\r"))",
                         odd});
    CHECK(wide.initial().at(0) == odd);
    CHECK(semper::explore(wide).transitions == 40);
}
