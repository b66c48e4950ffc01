// Two-phase commit with N resource managers, as program graphs.
#pragma once

#include <semper/semper.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

template <std::size_t N>
auto two_phase_commit() {
    enum class at : std::uint8_t { working, prepared, committed, aborted };
    struct sent {
        std::array<bool, N> prepared{};
        bool commit = false, abort = false;
    };
    struct heard {
        std::array<bool, N> prepared{};
    };
    semper::program_graph<at, void, heard, sent> coordinator{"coordinator", at::working};
    coordinator.edge(at::working, at::committed)
        .when([](const heard& h) { return std::ranges::find(h.prepared, false) == h.prepared.end(); })
        .then([](sent& s) { s.commit = true; });
    coordinator.edge(at::working, at::aborted).then([](sent& s) { s.abort = true; });
    for (std::size_t i = 0; i < N; ++i)
        coordinator.edge(at::working, at::working).when(semper::element(&sent::prepared, i)).then([i](heard& h) {
            h.prepared[i] = true;
        });
    const auto manager = [](std::size_t i) {
        semper::program_graph<at, void, void, sent> graph{"manager", at::working};
        graph.edge(at::working, at::prepared).then([i](sent& s) { s.prepared[i] = true; });
        graph.edge(at::working, at::aborted);
        for (const at from : {at::working, at::prepared, at::committed, at::aborted}) {
            graph.edge(from, at::committed).when(&sent::commit);
            graph.edge(from, at::aborted).when(&sent::abort);
        }
        return graph;
    };
    return semper::compose(coordinator, semper::copies<N>(manager));
}
