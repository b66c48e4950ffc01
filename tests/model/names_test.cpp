// The names of components, actions and labels: in text, in typed atoms, in fairness, in bounds and in reports.
#include "support/printed.hpp"

#include <semper/core/runtime_schema.hpp>
#include <semper/semper.hpp>

#include <doctest/doctest.h>

#include <string>
#include <variant>

using semper::check;
using semper::handshake;
using semper::interleave;
using semper::named;
using semper::verdict;
using support::printed;

namespace {

enum class place { idle, waiting, critical };
enum class act { request, enter, leave };

struct worker {
    struct state {
        place at = place::idle;
        bool served = false;
    };
    using action = act;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.at == place::idle) step(act::request, state{place::waiting, s.served});
        if (s.at == place::waiting) step(act::enter, state{place::critical, true});
        if (s.at == place::critical) step(act::leave, state{place::idle, true});
    }
};

struct arbiter {
    enum class state { open, shut };
    enum class action { enter, leave };

    state initial() const { return state::open; }
    void successors(const state& s, auto&& step) const {
        if (s == state::open) step(action::enter, state::shut);
        else step(action::leave, state::open);
    }
};

auto semaphore() { return handshake({act::enter, act::leave}, interleave(2, named("p", worker{})), arbiter{}); }

/// A counter whose names are made at run time. Action 0 is `up`, and 1 is `go down`.
struct dial {
    enum class location : unsigned char { low, high };
    struct state {
        location at = location::low;
        int turns = 0;
    };
    using action = int;

    class facts final : public semper::detail::description {
    public:
        facts() {
            own_.add("at", semper::detail::schema_of<location>(), offsetof(dial::state, at));
            own_.add_indirect("turns", semper::detail::schema_of<int>(),
                              [](const void* s) { return &static_cast<const dial::state*>(s)->turns; });
            whole_.add("dial", own_, 0);
            components = {"dial"};
            action_names = {"up", "go down", "high"};
            labels = {"dial.odd", "turned", "up"};
        }
        const semper::detail::schema& state() const override { return whole_; }
        const semper::detail::schema& action() const override { return action_; }
        bool involves(const void* /*a*/, std::size_t /*who*/) const override { return true; }
        bool bears_name(const void* a, std::size_t n) const override { return n < 2 && number(a) == n; }
        bool has_label(const void* s, std::size_t label) const override {
            const int turns = static_cast<const dial::state*>(s)->turns;
            return label == 0 ? turns % 2 == 1 : turns > 0;
        }

    private:
        static std::size_t number(const void* a) { return static_cast<std::size_t>(*static_cast<const int*>(a)); }

        semper::detail::record_schema own_, whole_;
        semper::detail::printed_schema action_{
            [](const void* a, std::string& out) { out += number(a) == 0 ? "dial: up" : "dial: down"; }};
    };

    std::shared_ptr<const semper::detail::description> about = std::make_shared<facts>();

    auto describe() const { return about; }
    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.at == location::low) step(0, state{location::high, s.turns % 2 + 1});
        else step(1, state{location::low, s.turns});
    }
};

struct deliver {
    int sender;
};
struct rest {};

struct mailbox {
    using state = int;
    using action = std::variant<deliver, rest>;

    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const {
        step(rest{}, 0);
        for (int sender = 1; s == 0 && sender <= 2; ++sender) step(deliver{sender}, sender);
    }
};

struct counter {
    using state = int;
    using action = std::string;

    std::vector<state> initial() const { return {0, 7}; }
    void successors(const state& s, auto&& step) const { step(s % 2 == 0 ? "tick" : "tock tock", s + 1); }
};

template <class Model>
std::string complaint(const Model& system, const char* text) {
    return support::message_of<semper::parse_error>([&] { return check(system, text); });
}

template <class Work>
std::string refusal(const Work& work) {
    return support::message_of<std::invalid_argument>(work);
}

}  // namespace

TEST_CASE("text names a component's locations, fields and actions") {
    const auto system = semaphore();
    CHECK(semper::explore(system).deadlocks == 0);
    for (const char* text : {"A[] not (p[0].critical and p[1].at == critical)", "p[0].critical --> arbiter.open",
                             "G (p[1].critical -> p[1].served && arbiter.shut)", "G (p[0].enter -> X p[0].critical)",
                             "G (enter <-> arbiter.enter)", "G (does(arbiter) <-> !request)",
                             "G (enabled(p[1]) <-> !(p[1].waiting && arbiter.shut))", "E<> enabled(p[1].leave)"})
        CHECK_MESSAGE(check(system, text), text);
    CHECK(check(system, "G (enter -> does(p[0]))").verdict == verdict::violated);
    CHECK_MENTIONS(printed(check(system, "G !p[1].critical")), "p[1], arbiter: enter");

    CHECK_MENTIONS(complaint(system, "G p[0].critcal"), "did you mean `critical`?");
    CHECK_MENTIONS(complaint(system, "G p[0].entr"), "did you mean `enter`?");
    CHECK_MENTIONS(complaint(system, "G enabled(leav)"), "did you mean `leave`?");
    CHECK_MENTIONS(complaint(system, "G arbter.open"), "did you mean `arbiter`?");
    CHECK_MENTIONS(complaint(system, "G does(arbiter.request)"), "`arbiter` has no action `request`");
    CHECK_MENTIONS(complaint(system, "G p[2].idle"), "the index is too large");
    CHECK_MENTIONS(complaint(system, "G p[0].idle == 1"), "no part named `idle`");
}

TEST_CASE("a description's names work alone, and in a composition") {
    CHECK(check(dial{}, "G (dial.odd <-> dial.turns == 1) && G (state.dial.high -> turned && enabled(\"go down\"))"));
    CHECK(check(dial{}, "G (does(up) -> X state.up) && G (dial.up <-> dial.low)"));
    CHECK_MENTIONS(complaint(dial{}, "G up"), "`state.up` for the label; write `does(up)` for the action");
    CHECK_MENTIONS(complaint(dial{}, "G dial.high"), "`dial.high` has two meanings");
    CHECK_MENTIONS(complaint(dial{}, "G dial.od"), "did you mean `odd`?");
    CHECK_MENTIONS(complaint(dial{}, "G turnd"), "did you mean `turned`?");
    CHECK_MENTIONS(complaint(dial{}, "G does(\"go dwn\")"), "did you mean `go down`?");

    const auto both = handshake("up", named("left", dial{}), named("right", dial{}));
    CHECK(check(both, "G (left.odd <-> right.turns == 1) && G (left.low || right.turned)"));
    CHECK_MENTIONS(printed(check(both, "G left.low")), "left, right: up");
}

TEST_CASE("names stay short, and a mistake in them is named") {
    const auto cell = interleave(arbiter{}, named("p", worker{}));
    const auto cells = interleave(interleave<2>(named("cell", cell)), cell);
    CHECK(check(cells, "E<> cell[1].p.critical && cell[0].arbiter.shut && p.waiting"));
    CHECK_MENTIONS(printed(check(cells, "G !cell[1].p.request")), "cell[1].p: request");

    CHECK_MENTIONS(refusal([&] { return interleave(cell, arbiter{}); }), "have the name `arbiter`");
    CHECK_MENTIONS(refusal([&] { return interleave<2>(cell); }), "needs a name");
    CHECK_MENTIONS(refusal([] { return named("p 1", worker{}); }), "`p 1` cannot be spelled");
    CHECK_MENTIONS(refusal([] { return handshake({"request"}, worker{}, arbiter{}); }),
                   "`arbiter` has no action `request`");
    CHECK_MENTIONS(refusal([] { return semper::hide(worker{}, "entr"); }), "did you mean `enter`?");
    CHECK_MENTIONS(refusal([] { return semper::rename(worker{}, {{"enter", "a"}, {"enter", "b"}}); }), "renamed twice");
    CHECK_MENTIONS(refusal([&] { return semper::component<worker>(cells, "cell[1].q"); }), "did you mean `cell[1].p`?");
    CHECK_MENTIONS(refusal([&] { return semper::component<worker>(cells, "arbiter"); }), "`arbiter` is no worker");
    CHECK_MENTIONS(refusal([&] { return semper::actions_of(cells, "arbitr"); }), "did you mean `arbiter`?");
    CHECK_MENTIONS(refusal([] { return semper::weakly_fair(worker{}); }), "no processes");
}

TEST_CASE("hidden actions take part in no handshake, and renamed ones go by their new names") {
    const auto swapped = semper::rename(worker{}, {{act::enter, "leave"}, {act::leave, "enter"}});
    CHECK(check(swapped, "G (leave -> X at == critical)"));
    const auto stuck = check(handshake({"enter", "leave"}, swapped, arbiter{}), "G !deadlock");
    CHECK_MENTIONS(printed(stuck), "  worker waits for leave\n  arbiter waits for enter\n");

    const auto quiet = semper::hide(swapped, [](act a) { return a == act::enter; });
    CHECK(check(quiet, "G !leave"));
    CHECK(check(handshake("leave", quiet, arbiter{}), "E<> worker.critical"));
    CHECK_MENTIONS(complaint(semper::hide(worker{}, act::enter), "G !enter"), "unknown name `enter`");

    const auto clock = semper::constrain(semper::rename(counter{}, {{"tick", "beat"}}), "state < 4");
    CHECK(check(clock, "beat && X does(\"tock tock\") && G !does(\"tick\")"));
}

TEST_CASE("typed atoms reach a component by its name") {
    const auto system = semaphore();
    const auto p0 = semper::component<worker>(system, "p", 0), p1 = semper::component<worker>(system, "p[1]");
    const auto gate = semper::component<arbiter>(system, "arbiter");
    CHECK(check(system, always(!(p0.in(place::critical) && p1.in(place::critical)))));
    CHECK(check(system, always(implies(p1.does(act::enter), gate.does() && next(p1.where(&worker::state::served))))));
    CHECK(check(system, always(iff(p0.enabled([](act a) { return a == act::leave; }), p0.in(place::critical)))));
    const auto result = check(system, always(gate.in(arbiter::state::open) || p0.enabled()));
    CHECK_MENTIONS(printed(result), "G (arbiter.open || enabled(p[0]))");
    CHECK(p1(result.trace.value().states.back()).at == place::critical);
}

TEST_CASE("fairness for each process, for one, and for each key") {
    const auto system = semaphore();
    const auto served = [&](const char* text, const auto& fair) { return check(system, text, fair).verdict; };
    using fairness = semper::fairness<decltype(semaphore())>;
    CHECK(served("GF p[1].waiting", fairness{}) == verdict::violated);
    CHECK(served("GF p[1].waiting", semper::weakly_fair(system)) == verdict::holds);
    CHECK(served("GF p[1].critical", semper::weakly_fair(system)) == verdict::violated);
    CHECK(served("GF p[1].critical", semper::strongly_fair(system)) == verdict::holds);
    CHECK(served("p[1].waiting --> p[1].critical", fairness{}.strong_per_process(system, "enter")) == verdict::holds);
    CHECK(served("GF p[1].critical", fairness{}.strong_per_process(system, "enter")) == verdict::violated);
    CHECK(served("GF p[1].critical", fairness{}.strong(semper::actions_of(system, "p[1]"))) == verdict::holds);
    CHECK(served("GF p[1].critical", fairness{}.strong(semper::actions_of(system, "p[0]"))) == verdict::violated);

    semper::fairness<mailbox> weak, strong;
    CHECK(check(mailbox{}, "GF state == 2", weak.weak_per_key({1, 2}, &deliver::sender)).verdict == verdict::violated);
    CHECK(check(mailbox{}, "GF state != 0", weak));
    CHECK(check(mailbox{}, "GF state == 1 && GF state == 2", strong.strong_per_key({1, 2}, &deliver::sender)));
}

TEST_CASE("a bound is stated, and its edge is no deadlock") {
    const auto low = semper::constrain(counter{}, "state <= 3 || state == 100");
    const auto result = check(low, "G (!deadlock && state != 4)");
    CHECK(result);
    CHECK(result.stats.states == 4);
    CHECK_MENTIONS(printed(result), "within the bound state <= 3 || state == 100");
    CHECK(check(low, "G state != 3").verdict == verdict::violated);

    const auto two = interleave<2>(semper::constrain(counter{}, "small", [](int n) { return n < 3; }));
    CHECK(semper::explore(two).states == 9);
    CHECK_MENTIONS(printed(check(two, "G !deadlock")), "holds: G !deadlock, within the bound small in counter[0] and");

    CHECK_MENTIONS(refusal([] { return semper::constrain(counter{}, "F state == 1"); }), "must speak of one state");
    CHECK_MENTIONS(support::message_of<semper::model_error>(
                       [] { return semper::explore(semper::constrain(counter{}, "state < 0")); }),
                   "no initial state is within the bound state < 0");
}
