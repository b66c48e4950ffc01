// What symmetry saves, and what its proof costs, for each kind of model.
#include "timing.hpp"
#include "two_phase_commit.hpp"

#include <semper/symmetry.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace {

enum class at : std::uint8_t { working, prepared, committed, aborted };

/// Two-phase commit as a plain struct, which has no footprints.
template <std::size_t N>
struct plain {
    struct state {
        std::array<at, N> manager{};
        std::array<bool, N> sent{}, heard{};
        at coordinator = at::working;
    };
    using action = int;

    static state initial() { return {}; }
    static void successors(const state& s, auto&& step) {
        const bool is_open = s.coordinator == at::working;
        if (is_open && std::ranges::count(s.heard, false) == 0)
            step(0, [](state& t) { t.coordinator = at::committed; });
        if (is_open) step(0, [](state& t) { t.coordinator = at::aborted; });
        for (std::size_t i = 0; i < N; ++i) {
            if (is_open && s.sent[i]) step(0, [i](state& t) { t.heard[i] = true; });
            if (!is_open) step(0, [i](state& t) { t.manager[i] = t.coordinator; });
            if (s.manager[i] != at::working) continue;
            step(0, [i](state& t) { t.manager[i] = at::aborted; });
            step(0, [i](state& t) {
                t.manager[i] = at::prepared;
                t.sent[i] = true;
            });
        }
    }
};

/// Workers that take a mutex, and send their numbers to a server through a bag.
auto workers(int count) {
    struct common {
        semper::mutex lock;
        semper::bag<std::int8_t, 2> done;
    };
    semper::program_graph<int, void, void, common> server{"server", 0};
    server.edge(0, 0).receive(&common::done);
    const auto worker = [](int me) {
        semper::program_graph<int, void, void, common> graph{"worker", 0};
        graph.edge(0, 1);
        graph.edge(1, 2).lock(&common::lock);
        graph.edge(2, 3).unlock(&common::lock);
        graph.edge(3, 0).send(&common::done, static_cast<std::int8_t>(me));
        return graph;
    };
    return semper::symmetric(semper::compose(server, semper::copies(count, worker))).ids(&common::done);
}

struct clock_hand {
    using state = std::uint8_t;
    using action = int;
    int marks = 5;
    static state initial() { return 0; }
    void successors(state s, auto&& step) const { step(0, static_cast<state>((s + 1) % marks)); }
};

}  // namespace

int main() {
    const auto row = [](table& times, const char* name, const auto& model, std::size_t states) {
        times.row(name, [&] { return semper::explore(model).states == states; });
    };
    table nine("Two-phase commit as program graphs", "ms", 1e3);
    row(nine, "9 managers, by orbits", semper::symmetric(two_phase_commit<9>()), 2'232);
    nine.row("the same, with an opaque invariant", [] {
        return bool(semper::check(semper::symmetric(two_phase_commit<9>()),
                                  semper::always([](const auto& s) { return !s.shared.commit || !s.shared.abort; })));
    });

    table eight("Two-phase commit as a struct, 8 managers", "ms", 1e3);
    row(eight, "all states", plain<8>{}, 1'745'408);
    row(eight, "by orbits, proved", semper::symmetric(plain<8>{}, 8), 1'461);
    row(eight, "by orbits, sampled", semper::symmetric(plain<8>{}, 8).sampled(), 1'461);

    table others("By orbits", "ms", 1e3);
    others.row("20 workers, with a mutex and ids in a bag", [] { return semper::explore(workers(20)).complete; });
    row(others, "30 interleaved copies of 5 states", semper::symmetric(semper::interleave<30>(clock_hand{})), 46'376);
    row(others, "1,000 copies of 2 states", semper::symmetric(semper::interleave(1000, clock_hand{2})), 1'001);
}
