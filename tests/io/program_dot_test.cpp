#include "support/printed.hpp"

#include <semper/graph_dot.hpp>

#include <doctest/doctest.h>

#include <array>
#include <string>

namespace {

enum class at { idle, busy };
struct shop {
    semper::channel<> bell;
    std::array<semper::bag<int, 2, semper::lossy>, 2> tray;
    semper::mutex till;
    int sold = 0;
};
using graph = semper::program_graph<at, std::string, void, shop>;

std::size_t count_of(const std::string& part, const std::string& text) {
    std::size_t count = 0;
    for (std::size_t i = text.find(part); i != std::string::npos; i = text.find(part, i + 1)) ++count;
    return count;
}

graph clerk() {
    graph made{"clerk", at::idle};
    made.edge(at::idle, "sell", at::busy).receive(&shop::bell).when([] { return true; }).then(&shop::sold, [](int& n) {
        ++n;
    });
    for (const int i : {0, 1}) made.edge(at::idle, at::busy).receive(semper::element(&shop::tray, i)).lock(&shop::till);
    made.edge(at::idle, at::busy).optional();
    made.edge(at::busy, R"(say "hi" \N)", at::idle);
    return made.final(at::busy);
}

graph customer(int tray) {
    graph made{"customer", at::idle};
    made.edge(at::idle, at::idle).send(&shop::bell).send(semper::element(&shop::tray, tray), 1);
    return made;
}

}  // namespace

TEST_CASE("a program graph shows its locations, and each edge's clauses as text") {
    const std::string dot = semper::to_dot(clerk());
    CHECK_MENTIONS(dot, "s0 [label=\"idle\"]");
    CHECK_MENTIONS(dot, "s1 [label=\"busy\", peripheries=2]");
    CHECK_MENTIONS(dot, "start0 -> s0");
    CHECK_MENTIONS(dot,
                   " sell: bell? [guard] / effect on sold  \\n tray[0]?, lock(till)  \\n tray[1]?, lock(till)  \"]");
    CHECK_MENTIONS(dot, "\u03c4  \", style=dashed]");
    CHECK_MENTIONS(dot, R"(say \"hi\" \\N)");
    CHECK(count_of(" -> ", dot) == 4);
}

TEST_CASE("guards and effects show their texts") {
    graph made{"clerk", at::idle};
    const auto sell = [](int& n) { ++n; };
    made.edge(at::idle, "sell", at::busy)
        .when("sold < \"9\"", &shop::sold, [](int n) { return n < 9; })
        .then("++sold", &shop::sold, sell)
        .then(std::string("++sold"), &shop::sold, sell);
    CHECK_MENTIONS(semper::to_dot(made), R"(" sell [sold < \"9\"] / ++sold / ++sold  ")");
}

TEST_CASE("a composition has a box for each process, which copies that look alike share") {
    const std::string dot =
        semper::to_dot(semper::compose(clerk(), semper::copies<4>([](int i) { return customer(i / 3); })));
    CHECK(count_of("subgraph cluster", dot) == 3);
    CHECK(count_of("{", dot) == count_of("}", dot));
    CHECK_MENTIONS(dot, "rendezvous: bell\\nlossy bag of 2: tray\\n");
    CHECK_MENTIONS(dot, "label=\"customer[0] to customer[2]\"");
    CHECK_MENTIONS(dot, "s2 -> s2 [label=\" bell!, tray[0]!  \"]");
    CHECK_MENTIONS(dot, "s3 -> s3 [label=\" bell!, tray[1]!  \"]");
}
