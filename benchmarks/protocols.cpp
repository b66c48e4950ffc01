// Four well-known protocols as composed program graphs, with the sizes that SPIN and Rumur find for them.
#include "timing.hpp"
#include "two_phase_commit.hpp"

#include <semper/semper.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace {

using semper::element;
using byte = std::uint8_t;

/// Peterson's lock for N processes.
template <std::size_t N>
auto filter() {
    enum class at : byte { idle, climb, yields, scan, critical };
    struct memory {
        std::array<byte, N> level{}, victim{};
        byte inside = 0;
    };
    struct own {
        byte level = 0, rival = 0;
    };
    return semper::compose(semper::copies<N>([](std::size_t me) {
        semper::program_graph<at, void, own, memory> graph{"process", at::idle};
        graph.edge(at::idle, at::climb).then([](own& v) { v.level = 1; });
        graph.edge(at::climb, at::yields).when([](const own& v) { return v.level < N; }).then([me](own& v, memory& m) {
            m.level[me] = v.level;
        });
        graph.edge(at::climb, at::critical).when([](const own& v) { return v.level >= N; }).then([](memory& m) {
            ++m.inside;
        });
        graph.edge(at::yields, at::scan).then([me](own& v, memory& m) {
            m.victim[v.level] = static_cast<byte>(me);
            v.rival = 0;
        });
        graph.edge(at::scan, at::scan)
            .when([me](const own& v, const memory& m) {
                return v.rival < N && (v.rival == me || m.level[v.rival] < v.level);
            })
            .then([](own& v) { ++v.rival; });
        graph.edge(at::scan, at::climb)
            .when([me](const own& v, const memory& m) { return m.victim[v.level] != me || v.rival == N; })
            .then([](own& v) { ++v.level; });
        graph.edge(at::critical, at::idle).then([me](memory& m) {
            --m.inside;
            m.level[me] = 0;
        });
        return graph;
    }));
}

/// A source, N relays and a sink, joined by FIFO channels.
template <std::size_t N>
auto pipeline() {
    enum class at : byte { empty, holding };
    struct wires {
        std::array<semper::channel<byte, 2>, N + 1> link;
    };
    struct hand {
        byte item = 0;
    };
    struct receipt {
        byte item = 0, expected = 0;
    };
    semper::program_graph<at, void, hand, wires> source{"source", at::empty};
    source.edge(at::empty, at::holding).send(element(&wires::link, 0), &hand::item);
    source.edge(at::holding, at::empty).then([](hand& h) { h.item = static_cast<byte>((h.item + 1) % 4); });
    const auto relays = semper::copies<N>([](std::size_t i) {
        semper::program_graph<at, void, hand, wires> graph{"relay", at::empty};
        graph.edge(at::empty, at::holding).receive(element(&wires::link, i), &hand::item);
        graph.edge(at::holding, at::empty).send(element(&wires::link, i + 1), &hand::item);
        return graph;
    });
    semper::program_graph<at, void, receipt, wires> sink{"sink", at::empty};
    sink.edge(at::empty, at::holding).receive(element(&wires::link, N), &receipt::item);
    sink.edge(at::holding, at::empty).then([](receipt& r) { r.expected = static_cast<byte>((r.expected + 1) % 4); });
    return semper::compose(source, relays, sink);
}

template <std::size_t N>
auto philosophers() {
    enum class at : byte { thinking, has_left, eating, has_right };
    struct forks {
        std::array<bool, N> taken{};
    };
    return semper::compose(semper::copies<N>([](std::size_t i) {
        const auto left = element(&forks::taken, i), right = element(&forks::taken, (i + 1) % N);
        const auto is_free = [](bool taken) { return !taken; };
        const auto take = [](bool& taken) { taken = true; };
        const auto drop = [](bool& taken) { taken = false; };
        semper::program_graph<at, void, void, forks> graph{"philosopher", at::thinking};
        graph.edge(at::thinking, at::has_left).when(left, is_free).then(left, take);
        graph.edge(at::has_left, at::eating).when(right, is_free).then(right, take);
        graph.edge(at::eating, at::has_right).then(left, drop);
        graph.edge(at::has_right, at::thinking).then(right, drop);
        return graph;
    }));
}

}  // namespace

int main() {
    table times("As program graphs", "ms", 1e3);
    const auto row = [&](const char* name, const auto& model, std::size_t states, std::size_t transitions) {
        times.row(name, [&] {
            const semper::statistics found = semper::explore(model);
            return found.states == states && found.transitions == transitions;
        });
    };
    row("filter, 4", filter<4>(), 1'119'560, 3'864'896);
    row("pipeline, 6", pipeline<6>(), 2'519'423, 14'230'079);
    row("philosophers, 14", philosophers<14>(), 4'782'968, 44'641'030);
    row("commit, 9", two_phase_commit<9>(), 10'340'352, 123'558'401);

    const auto compare = [](const char* name, const auto& model, const char* property) {
        table checks(name, "ms", 1e3);
        semper::statistics found;
        for (const bool is_plain : {true, false})
            checks.row(is_plain ? "partial_order = false" : "by default", [&] {
                const auto result = is_plain ? semper::check(model, property, {.partial_order = false})
                                             : semper::check(model, property);
                found = result.stats;
                return static_cast<bool>(result);
            });
        std::printf("\nBy default it takes %zu states.\n", found.states);
    };
    compare("Checking filter, 4", filter<4>(), "G inside <= 1");
    compare("Checking pipeline, 6", pipeline<6>(), "G (sink.holding -> sink.item == sink.expected)");
    compare("Checking philosophers, 14", philosophers<14>(), "G !(philosopher[0].eating & philosopher[1].eating)");
    compare("Checking commit, 9", two_phase_commit<9>(), "G !(commit & abort)");
}
