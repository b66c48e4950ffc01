// Replies over a computed channel, the messages that reports show, and typed atoms that go by names.
#include <semper/doctest.hpp>
#include <semper/graph_dot.hpp>
#include <semper/simulation.hpp>

#include "support/printed.hpp"
#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>

namespace {

using support::printed;

enum class at { idle, busy, done };
enum class act { ask, reply, unused };
struct question {
    int from = 0, number = 0;
};
struct desk {
    int client = 0;
};
struct purse {
    int got = 0;
};

template <std::size_t Asked, std::size_t Answered>
struct post {
    semper::channel<question, Asked> questions;
    std::array<semper::channel<int, Answered>, 3> answers;
};

template <class Post>
auto clients(int first_number = 0) {
    return semper::copies<3>([=](int me) {
        semper::program_graph<at, act, purse, Post> client{"client", at::idle};
        client.edge(at::idle, act::ask, at::busy).send(&Post::questions, question{me + first_number, 10 + me});
        client.edge(at::busy, at::done).receive(semper::element(&Post::answers, me), &purse::got);
        return client.final(at::done);
    });
}

template <class Post>
using server_of = semper::program_graph<at, act, desk, Post>;

constexpr auto doubled = [](const question& q) { return 2 * q.number; };

/// It replies in the step in which it is asked.
template <class Post>
auto prompt_server(bool by_hand) {
    server_of<Post> server{"server", at::idle};
    const auto asked = [&] { return server.edge(at::idle, act::reply, at::idle).receive(&Post::questions); };
    if (!by_hand) asked().then([](desk& d) { ++d.client; }).send_to(&Post::answers, &question::from, doubled);
    for (int i = 0; by_hand && i < 3; ++i)
        asked()
            .when([=](const question& q) { return q.from == i; })
            .then([](desk& d) { ++d.client; })
            .send(semper::element(&Post::answers, i), doubled);
    return server.final(at::idle);
}

/// It notes who has asked, and replies in a second step.
template <class Post>
auto slow_server(bool by_hand) {
    server_of<Post> server{"server", at::idle};
    server.edge(at::idle, at::busy).receive(&Post::questions).then([](desk& d, const question& q) {
        d.client = q.from;
    });
    const auto own = [](const desk& d) { return 20 + 2 * d.client; };
    if (!by_hand) server.edge(at::busy, act::reply, at::idle).send_to(&Post::answers, &desk::client, own);
    for (int i = 0; by_hand && i < 3; ++i)
        server.edge(at::busy, act::reply, at::idle)
            .when([=](const desk& d) { return d.client == i; })
            .send(semper::element(&Post::answers, i), own);
    return server.final(at::idle);
}

template <class Post>
void compare_with_edges_by_hand(server_of<Post> (*server)(bool)) {
    const auto routed = semper::compose(server(false), clients<Post>());
    const auto by_hand = semper::compose(server(true), clients<Post>());
    for (const bool reduces : {false, true}) {
        semper::options how;
        how.partial_order = reduces;
        const semper::statistics found = semper::explore(routed, how), expected = semper::explore(by_hand, how);
        CHECK(found.deadlocks == 0);
        if (!reduces) CHECK(found.states == expected.states);
        if (!reduces) CHECK(found.transitions == expected.transitions);
        CHECK_HOLDS(routed, "F (client[0].got == 20 && client[1].got == 22 && client[2].got == 24)", how);
    }
    const auto lost = semper::check(semper::compose(server(false), clients<Post>(1)), "G true");
    CHECK_MENTIONS(printed(lost), "server fails the assertion \"the index of send_to lies within answers\"");
    CHECK_VIOLATED(semper::compose(server(false), clients<Post>(-1)), "G true");
}

using buffered = post<2, 1>;
using instant = post<0, 0>;

}  // namespace

TEST_CASE("send_to is an edge for each channel") {
    compare_with_edges_by_hand<buffered>(prompt_server<buffered>);
    compare_with_edges_by_hand<buffered>(slow_server<buffered>);
    compare_with_edges_by_hand<instant>(slow_server<instant>);
    compare_with_edges_by_hand<post<0, 1>>(prompt_server<post<0, 1>>);
}

TEST_CASE("send_to refuses what would not mean what it says") {
    server_of<buffered> server{"server", at::idle};
    CHECK_THROWS_WITH_AS(
        server.edge(at::idle, at::idle).then([](desk& d) { ++d.client; }).send_to(&buffered::answers, &desk::client, 1),
        doctest::Contains("changes variables before send_to"), semper::model_error);
    CHECK_THROWS_WITH_AS(server.edge(at::idle, at::idle)
                             .send_to(&buffered::answers, &desk::client, 1)
                             .send_to(&buffered::answers, &desk::client, 2),
                         doctest::Contains("has send_to twice"), semper::model_error);
    server_of<buffered> alone{"server", at::idle};
    alone.edge(at::idle, at::idle).send_to(&buffered::answers, &desk::client, 1);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::unfold(alone)), doctest::Contains("but nobody receives from it"),
                         semper::model_error);
}

TEST_CASE("a deadlock's report speaks once of a send_to") {
    const auto nobody_reads = [](bool is_asked) {
        server_of<buffered> server{"server", at::idle, {1}};
        const auto edge = server.edge(at::idle, at::idle);
        if (is_asked) edge.receive(&buffered::questions).send_to(&buffered::answers, &question::from, 1);
        else edge.send_to(&buffered::answers, &desk::client, 1);
        server.edge(at::done, at::done).receive(semper::element(&buffered::answers, 1));
        server.edge(at::done, at::done).receive(&buffered::questions).send(&buffered::questions, question{});
        return printed(semper::check(semper::unfold(server), "G !deadlock"));
    };
    CHECK_MENTIONS(nobody_reads(true), "server, at idle, waits for a message in questions\n");
    CHECK_MENTIONS(nobody_reads(false), "server, at idle, waits for room in answers[1]\n");
}

TEST_CASE("a step shows the message that it receives or hands over") {
    const auto queued = semper::compose(slow_server<buffered>(false), clients<buffered>());
    const auto found = semper::check(queued, "G !client[1].done");
    CHECK_MENTIONS(printed(found), "(receives {from: 1, number: 11}) server.at = busy");
    CHECK_MENTIONS(printed(found), "(receives 22) client[1].at = done");
    CHECK_MENTIONS(printed(semper::replay(queued, found.trace->code)), "(receives 22)");
    CHECK_MENTIONS(printed(semper::check(semper::constrain(queued, "client[0].idle"), "G !client[1].done")),
                   "(receives 22)");
    CHECK(to_string(semper::to_trail(found)).find("receives") == std::string::npos);

    // The result outlives the model.
    const auto met =
        semper::check(semper::compose(slow_server<instant>(false), clients<instant>()), "G !client[1].done");
    CHECK_MENTIONS(printed(met), "(sends {from: 1, number: 11})");
    CHECK_MENTIONS(printed(met), "(sends 22)");
}

TEST_CASE("a product of models and a picture show the messages too") {
    const auto queued = semper::named("a", semper::compose(slow_server<buffered>(false), clients<buffered>()));
    const auto met = semper::named("b", semper::compose(slow_server<instant>(false), clients<instant>()));
    const auto apart = semper::check(semper::interleave(queued, met), "G !(a.client[1].done && b.client[2].done)");
    CHECK_MENTIONS(printed(apart), "(receives 22) a.client[1].at = done");
    CHECK_MENTIONS(printed(apart), "(sends 24)");
    CHECK_MENTIONS(semper::to_dot(apart), "(sends 24)");
    const auto joint =
        semper::check(semper::handshake({"reply"}, queued, met), "G !(a.client[1].done && b.client[2].done)");
    CHECK_MENTIONS(printed(joint), "(sends 24)");
}

TEST_CASE("the channels of an array share the names of their transfers") {
    const auto system = semper::compose(slow_server<buffered>(false), clients<buffered>());
    CHECK_HOLDS(system, R"(G (does("answers!") <-> reply))");
    CHECK_HOLDS(system, R"(G (does("answers[2]?") -> does("answers?")))");
    CHECK(semper::fairness<std::remove_const_t<decltype(system)>>()
              .weak_per_process(system, "answers?")
              .constraints()
              .size() == 4);
}

TEST_CASE("does and enabled take a label of program graphs") {
    const auto system = semper::compose(slow_server<buffered>(false), clients<buffered>());
    const auto answered = leads_to(semper::does(act::ask), semper::does(act::reply));
    CHECK_HOLDS(system, answered);
    CHECK(printed(semper::check(system, answered)).starts_with("holds: G (does(ask) -> F does(reply))"));
    CHECK(semper::check(system, always(!semper::enabled(act::reply))).trace->actions.size() == 2);
    CHECK_THROWS_WITH_AS(static_cast<void>(semper::check(system, eventually(semper::does(act::unused)))),
                         doctest::Contains("no action `unused`"), std::invalid_argument);
}

TEST_CASE("how_many leaves partial-order reduction on, and its verdicts as they are") {
    const auto all = clients<buffered>();
    const auto system = semper::compose(slow_server<buffered>(false), all);
    semper::options reduced, plain;
    reduced.partial_order = true;
    plain.partial_order = false;
    const auto paid = semper::how_many(all, [](const purse& p) { return p.got > 0; });
    CHECK(semper::check(system, always(semper::how_many(all, at::idle) <= 3), reduced).stats.reduced);
    for (int busy = 0; busy <= 3; ++busy)
        for (int done = 0; done <= 3; ++done) {
            const auto never = always(semper::how_many(all, at::busy) != busy || paid != done);
            CHECK(bool(semper::check(system, never, reduced)) == (busy + done > 3));
            CHECK(bool(semper::check(system, never, plain)) == (busy + done > 3));
        }
}
