// An explicit graph, and a model that walks it.
#pragma once

#include <cstddef>
#include <vector>

namespace support {

struct graph {
    struct edge {
        int action, target;
    };
    struct vertex {
        std::vector<edge> edges{};
        unsigned labels = 0;
        bool is_final = false;
    };
    enum class strength { weak, strong, unconditional };
    struct constraint {
        strength how;
        unsigned actions;  ///< A bit for each.
    };

    std::vector<vertex> vertices;
    std::vector<int> initial;
    std::vector<constraint> fairness;

    [[nodiscard]] const vertex& at(int v) const { return vertices[static_cast<std::size_t>(v)]; }
    [[nodiscard]] bool enables(int v, unsigned actions) const {
        bool found = false;
        for (const edge& each : at(v).edges) found = found || (actions >> each.action & 1) != 0;
        return found;
    }
    [[nodiscard]] bool is_deadlock(int v) const { return at(v).edges.empty() && !at(v).is_final; }

    /// For each vertex the distance from an initial one, or -1.
    [[nodiscard]] std::vector<int> distances() const {
        std::vector<int> result(vertices.size(), -1);
        std::vector<int> level = initial;
        for (int distance = 0; !level.empty(); ++distance) {
            std::vector<int> next;
            for (const int v : level) {
                if (result[static_cast<std::size_t>(v)] >= 0) continue;
                result[static_cast<std::size_t>(v)] = distance;
                for (const edge& each : at(v).edges) next.push_back(each.target);
            }
            level = next;
        }
        return result;
    }
};

/// Two counters may run beside the graph. They multiply its states and, as nothing reads them, change no answer.
struct graph_model {
    struct state {
        int vertex = 0, tick = 0, noise = 0;
        bool operator==(const state&) const = default;
    };
    using action = int;

    const graph* of;
    int ticks = 1;   ///< The length of every cycle is a multiple of this.
    int noises = 1;  ///< The model gets this many times as wide.

    std::vector<state> initial() const {
        std::vector<state> all;
        all.reserve(of->initial.size());
        for (const int v : of->initial) all.push_back({v});
        return all;
    }
    void successors(const state& s, auto&& step) const {
        for (const graph::edge& each : of->at(s.vertex).edges)
            for (int bit = 0; bit < (noises > 1 ? 2 : 1); ++bit)
                step(each.action, state{each.target, (s.tick + 1) % ticks, (2 * s.noise + bit) % noises});
    }
    bool is_final(const state& s) const { return of->at(s.vertex).is_final; }
};

}  // namespace support
