// Peterson's mutual exclusion: two processes over shared variables, each of which knows its own index.
#include <semper/semper.hpp>

#include <array>
#include <iostream>

enum class at { idle, waiting, critical };
enum class act { request, enter, leave };
struct memory {
    std::array<bool, 2> wants{};
    unsigned turn = 0;
};

int main() {
    const auto process = semper::copies<2>([](unsigned me) {
        const unsigned other = 1 - me;
        semper::program_graph<at, act, void, memory> graph{"process", at::idle};
        graph.edge(at::idle, act::request, at::waiting).then([=](memory& m) {
            m.wants[me] = true;
            m.turn = other;
        });
        graph.edge(at::waiting, act::enter, at::critical).when([=](const memory& m) {
            return !m.wants[other] || m.turn == me;
        });
        graph.edge(at::critical, act::leave, at::idle).then([=](memory& m) { m.wants[me] = false; });
        return graph;
    });
    const auto system = semper::compose(process).domain(&memory::turn, {0, 1});

    const auto exclusion = semper::check(system, always(!(process[0].in(at::critical) && process[1].in(at::critical))));
    const auto is_served = [&](int i) { return leads_to(process[i].in(at::waiting), process[i].in(at::critical)); };
    const auto no_starvation = semper::check(system, is_served(0) && is_served(1));
    std::cout << exclusion << no_starvation;
    return exclusion && no_starvation && exclusion.stats.states == 10 && exclusion.stats.transitions == 16 ? 0 : 1;
}
