// Trace inclusion and bisimilarity straight from their definitions, and random pairs of graphs that are nearly alike.
#pragma once

#include "support/dice.hpp"
#include "support/graph.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

namespace support {

/// What is observed of a graph: its actions, of which 0 is silent; or its label 0, at each step or at each change.
enum class view { actions, atoms, changes };

/// Node 0 is a root. Its moves lead to the initial states.
struct spelled {
    static constexpr int silent = 0, begin = 10, rest = 11, finish = 12, diverge = 13, first_colour = 20;
    struct move {
        int letter;
        std::size_t target;
    };
    using node_set = std::set<std::size_t>;

    std::vector<std::vector<move>> moves;
    std::vector<int> colours;

    spelled(const graph& of, view seen) : moves(of.vertices.size() + 1), colours{-1} {
        for (const graph::vertex& each : of.vertices)
            colours.push_back(seen == view::actions ? begin : first_colour + static_cast<int>(each.labels & 1));
        for (const int v : of.initial) moves[0].push_back({colours[node(v)], node(v)});
        for (std::size_t from = 1; from < moves.size(); ++from)
            for (const graph::edge& each : of.vertices[from - 1].edges) {
                const int colour = colours[node(each.target)];
                const bool stutters = seen == view::changes && colour == colours[from];
                moves[from].push_back({seen == view::actions ? each.action
                                       : stutters            ? silent
                                                             : colour,
                                       node(each.target)});
            }
    }

    static std::size_t node(int vertex) { return static_cast<std::size_t>(vertex) + 1; }

    [[nodiscard]] node_set step(const node_set& from, int letter) const {
        node_set to;
        for (const std::size_t v : from)
            for (const move& each : moves[v])
                if (each.letter == letter) to.insert(each.target);
        return to;
    }
    [[nodiscard]] node_set closed(node_set set) const {
        for (std::size_t before = 0; before != set.size();) {
            before = set.size();
            set.merge(step(set, silent));
        }
        return set;
    }
    [[nodiscard]] bool is_on_silent_cycle(std::size_t v) const { return closed(step({v}, silent)).contains(v); }

    /// Makes every run infinite, so that the finite traces determine the infinite ones.
    void prolong(view seen) {
        for (std::size_t v = 1, size = moves.size(); v < size; ++v) {
            if (!moves[v].empty() && !is_on_silent_cycle(v)) continue;
            const move on{seen == view::atoms ? colours[v] : rest, moves.size()};
            moves[v].push_back(on);
            moves.push_back({on});
        }
    }

    void mark_endings(const graph& of, bool divergence) {
        for (std::size_t v = 1; v < moves.size(); ++v) {
            if (moves[v].empty() && of.vertices[v - 1].is_final) moves[v].push_back({finish, v});
            if (divergence && is_on_silent_cycle(v)) moves[v].push_back({diverge, v});
        }
    }
};

inline bool naive_refines(const graph& implementation, const graph& specification, view seen, bool infinite) {
    spelled a(implementation, seen), b(specification, seen);
    if (infinite) a.prolong(seen);
    if (infinite) b.prolong(seen);
    using pair = std::pair<std::size_t, spelled::node_set>;
    std::set<pair> known{{0, {0}}};
    for (std::vector<pair> left{*known.begin()}; !left.empty();) {
        const pair from = left.back();
        left.pop_back();
        for (const spelled::move& each : a.moves[from.first]) {
            const pair to{each.target,
                          each.letter == spelled::silent ? from.second : b.closed(b.step(from.second, each.letter))};
            if (to.second.empty()) return false;
            if (known.insert(to).second) left.push_back(to);
        }
    }
    return true;
}

/// The largest bisimulation between the nodes of two graphs.
class naive_bisimulation {
public:
    naive_bisimulation(const graph& first, const graph& second, view seen, bool branching, bool divergence)
        : sides_{spelled(first, seen), spelled(second, seen)}, branching_(branching) {
        sides_[0].mark_endings(first, divergence);
        sides_[1].mark_endings(second, divergence);
        for (const int left : sides_[0].colours) {
            related_.emplace_back();
            for (const int right : sides_[1].colours) related_.back().push_back(left == right);
        }
        for (bool changed = true; std::exchange(changed, false);)
            for (std::size_t s = 0; s < related_.size(); ++s)
                for (std::size_t t = 0; t < related_[s].size(); ++t)
                    if (related_[s][t] && !(answers(0, s, t) && answers(1, t, s))) related_[s][t] = !(changed = true);
    }

    [[nodiscard]] bool relates(std::size_t s, std::size_t t, std::size_t mover = 0) const {
        return mover == 0 ? related_[s][t] : related_[t][s];
    }

private:
    [[nodiscard]] bool answers(std::size_t mover, std::size_t s, std::size_t t) const {
        const spelled& other = sides_[1 - mover];
        const spelled::node_set ready = branching_ ? other.closed({t}) : spelled::node_set{t};
        return std::ranges::all_of(sides_[mover].moves[s], [&](const spelled::move& move) {
            bool found = branching_ && move.letter == spelled::silent && relates(move.target, t, mover);
            for (const std::size_t via : ready)
                for (const spelled::move& reply : other.moves[via])
                    found = found || (reply.letter == move.letter && relates(s, via, mover) &&
                                      relates(move.target, reply.target, mover));
            return found;
        });
    }

    std::array<spelled, 2> sides_;
    bool branching_;
    std::vector<std::vector<bool>> related_;
};

/// A graph after a few changes, of which most keep its behaviour in some sense.
inline graph altered(graph made, dice& roll) {
    for (int changes = roll.below(5); changes > 0; --changes) {
        const int size = static_cast<int>(made.vertices.size());
        const auto v = static_cast<std::size_t>(roll.below(size));
        if (made.vertices[v].edges.empty()) continue;
        const auto e = static_cast<std::size_t>(roll.below(static_cast<int>(made.vertices[v].edges.size())));
        const graph::edge old = made.vertices[v].edges[e];
        graph::vertex copy = made.at(old.target);
        switch (roll.below(7)) {
        case 0: made.vertices[v].edges.push_back({roll.below(dice::actions), roll.below(size)}); continue;
        case 1: made.vertices[v].edges.pop_back(); continue;
        case 2: copy.edges = {{0, old.target}}; break;
        case 3: copy.edges.push_back({0, old.target}); break;
        case 4:
            copy.edges.resize(copy.edges.size() / 2);
            made.vertices[v].edges.push_back(old);
            break;
        default: break;
        }
        made.vertices[v].edges[e].target = size;
        made.vertices.push_back(copy);
    }
    return made;
}

}  // namespace support
