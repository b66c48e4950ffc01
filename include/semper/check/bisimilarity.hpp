// Whether two models are bisimilar, and if not, an experiment that tells them apart.
//
// The experiment is a play of the bisimulation game (Stirling, 1997; for branching bisimilarity, de Frutos Escrig,
// Keiren and Willemse, 2016). One model moves, so that every answer leads to two states that the refinement parted
// earlier. The other gives the answer that was parted last, until it has none.
#pragma once

#include <semper/check/comparison.hpp>
#include <semper/check/equivalence.hpp>
#include <semper/core/base.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace semper::detail {

class experiment {
public:
    SEMPER_COLD experiment(duel& of, const equivalence& alike)
        : duel_(of), alike_(alike), at_{alike.root(0), alike.root(1)},
          ways_{path{none, buffer<u32>(of.payer())}, path{none, buffer<u32>(of.payer())}}, reached_(of.payer()),
          is_reached_(of.payer(), alike.graph.size(), 0) {}

    SEMPER_COLD void play() {
        for (bool goes_on = true; goes_on;) goes_on = play_round();
        constexpr std::size_t ends = 20;
        duel_.text += "An experiment that tells them apart, with the answers that hold out longest:\n";
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (i == ends && lines_.size() > 2 * ends + 1) {
                append(duel_.text, {"  ... ", counted(lines_.size() - 2 * ends, "move"), " left out ...\n"});
                i = lines_.size() - ends;
            }
            append(duel_.text, {"  ", lines_[i], "\n"});
        }
        for (const std::size_t which : {0U, 1U}) {
            if (ways_[which].start == none) continue;
            side& model = *duel_.sides[which];
            model.record(model.graph().route_along(ways_[which]));
            duel_.show_run(which, "The run");
        }
    }

private:
    /// When two nodes were parted. Silent moves lead to lower numbers, which breaks ties.
    using rank = std::array<u32, 4>;

    struct visit {
        u32 node, parent;
    };
    /// The silent moves to `reached_[via]`, and then a move to `target`, or none.
    struct answer {
        rank lasts{};
        u32 via = none, target = none;
        bool is_challenged = false;  ///< The silent moves alone have led to a state that is told apart sooner.
        std::size_t count = 0;
    };

    [[nodiscard]] rank rank_of(u32 a, u32 b) const {
        const auto [round, higher, lower] = alike_.classes().parting(a, b);
        return {round, higher, lower, a + b};
    }

    /// Lists what a node reaches by silent moves that need no answer.
    void reach_from(u32 node) {
        for (const visit each : reached_) is_reached_[each.node] = 0;
        reached_.clear();
        reached_.push_back({node, none});
        for (u32 next = 0; alike_.is_branching && next < reached_.size(); ++next)
            for (const u64 move : alike_.graph[reached_[next].node])
                if (const u32 target = alike_.leader(move_target(move));
                    move_letter(move) == letters::silent && is_reached_[target] == 0) {
                    is_reached_[target] = 1;
                    reached_.push_back({target, next});
                }
        offers_.clear();
        for (u32 via = 0; via < reached_.size(); ++via) {
            if (alike_.is_branching && via == 0) offers_.push_back({letters::silent, via, none});
            for (const u64 move : alike_.graph[reached_[via].node])
                offers_.push_back({move_letter(move), via, alike_.leader(move_target(move))});
        }
        std::sort(offers_.begin(), offers_.end());
    }

    /// Stops early at an answer that lasts as long as `enough`.
    [[nodiscard]] answer best_answer(u32 mover, u64 move, const rank& enough) const {
        answer best;
        const u32 letter = move_letter(move), moved = alike_.leader(move_target(move));
        for (auto at = std::lower_bound(offers_.begin(), offers_.end(), std::array<u32, 3>{letter, 0, 0});
             at != offers_.end() && (*at)[0] == letter && (best.count == 0 || best.lasts < enough); ++at) {
            const u32 via = (*at)[1], target = (*at)[2];
            const rank before = rank_of(mover, reached_[via].node);
            const rank after = rank_of(moved, target == none ? reached_[via].node : target);
            const bool is_challenged = via != 0 && before < after;
            if (best.count++ == 0 || (is_challenged ? before : after) > best.lasts)
                best = {is_challenged ? before : after, via, target, is_challenged, best.count};
        }
        return best;
    }

    /// False if it was the last.
    SEMPER_COLD bool play_round() {
        std::size_t mover = 0;
        u64 chosen = 0;
        answer reply{{none, none, none, none}, none, none, false, 1};
        for (std::size_t which = 0; which < 2 && reply.count > 0; ++which) {
            reach_from(at_[1 - which]);
            for (const u64 move : alike_.graph[at_[which]]) {
                const answer best = best_answer(at_[which], move, reply.lasts);
                if (best.count > 0 && best.lasts >= reply.lasts) continue;
                mover = which;
                chosen = move;
                reply = best;
                if (best.count == 0) break;
            }
        }
        const std::size_t other = 1 - mover;
        const u32 letter = move_letter(chosen);
        if (reply.count > 0) {
            reach_from(at_[other]);
            follow_silently(other, reply.via);
        }
        if (!reply.is_challenged) {
            follow(mover, letter, alike_.leader(move_target(chosen)));
            if (reply.target != none) follow(other, letter, reply.target);
            if (letter >= letters::first) duel_.out.observed.push_back(duel_.words().name(letter));
        }
        describe(mover, letter, reply);
        return reply.count > 0;
    }

    void follow_silently(std::size_t which, u32 via) {
        buffer<u32> nodes(duel_.payer());
        for (; via != 0; via = reached_[via].parent) nodes.push_back(reached_[via].node);
        while (!nodes.empty()) follow(which, letters::silent, nodes.pop_back());
    }

    /// Extends a model's own path by silent steps within its class, and then one with `letter` into that of `target`.
    SEMPER_COLD void follow(std::size_t which, u32 letter, u32 target) {
        side& model = *duel_.sides[which];
        const state_graph& graph = model.graph();
        path& way = ways_[which];
        const u32 home = std::exchange(at_[which], target);
        if (letters::is_ending(letter)) return;
        if (way.start == none) {
            for (way.start = 0; alike_.leader(which, way.start) != target;) ++way.start;
            return;
        }
        interner<u32> seen(duel_.payer());
        buffer<visit> edges(duel_.payer(), 1, {none, none});  // by which each of `seen` was reached, and from which
        seen.intern(std::array{way.edges.empty() ? way.start : graph.targets[way.edges.back()]});
        for (u32 next = 0;; ++next) {
            const u32 state = seen[next][0];
            for (u32 edge = graph.out[state].first; edge < graph.out[state].last; ++edge) {
                const u32 shown = letters::plain(model.letter(state, edge));
                const u32 leader = alike_.leader(which, graph.targets[edge]);
                if (shown == letter && leader == target) {
                    const std::size_t known = way.edges.size();
                    for (visit step{edge, next}; step.node != none; step = edges[step.parent])
                        way.edges.push_back(step.node);
                    return std::reverse(way.edges.begin() + known, way.edges.end());
                }
                if (shown == letters::silent && leader == home &&
                    seen.intern(std::array{graph.targets[edge]}) == edges.size())
                    edges.push_back({edge, next});
            }
        }
    }

    [[nodiscard]] std::string deed(u32 letter, bool is_first) const {
        const bool over_atoms = !duel_.words().atoms.empty();
        switch (letter) {
        case letters::silent: return over_atoms ? "takes a step that changes no atom" : "takes a silent step";
        case letters::begin: return "picks an initial state";
        case letters::finish: return "can end in a final state";
        case letters::stall: return "can end in a deadlock with only optional actions enabled";
        case letters::beyond: return "can reach a state whose transitions all leave its bound";
        case letters::diverge: return over_atoms ? "can go on for ever and change no atom" : "can stay silent for ever";
        default:
            return concat({!over_atoms ? "takes "
                           : is_first  ? "starts with "
                                       : "goes on to ",
                           duel_.words().name(letter)});
        }
    }

    SEMPER_COLD void describe(std::size_t mover, u32 letter, const answer& reply) {
        const bool is_first = std::exchange(is_first_, false);
        if (letter == letters::begin && alike_.graph[alike_.root(0)].size() + alike_.graph[alike_.root(1)].size() == 2)
            return;
        const std::string response =
            reply.count == 0 ? "cannot"
            : reply.is_challenged
                ? "needs silent steps first, so the move is taken back and they are compared after those"
            : reply.target == none ? "answers by staying where it is"
                                   : "answers";
        lines_.push_back(
            concat({duel_.titles[mover], " ", deed(letter, is_first), "; ", duel_.titles[1 - mover], " ", response}));
    }

    duel& duel_;
    const equivalence& alike_;
    std::array<u32, 2> at_;  // leaders
    std::array<path, 2> ways_;
    buffer<visit> reached_;
    buffer<u8> is_reached_;                   // by node
    std::vector<std::array<u32, 3>> offers_;  // of `reached_`: the letter, the place and the target, sorted
    std::vector<std::string> lines_;
    bool is_first_ = true;
};

SEMPER_COLD inline void compare_branches(duel& work, bisimulation kind) {
    work.claim = concat({"the two models are ", kind == bisimulation::strong ? "strongly" : "branching", " bisimilar",
                         kind == bisimulation::divergence_preserving ? ", with divergence preserved" : ""});
    work.conduct([&] {
        const equivalence alike(work.sides, kind, false);
        work.payer().stats.complete = true;
        work.out.verdict = alike.root(0) == alike.root(1) ? verdict::holds : verdict::violated;
        const grace for_trace(work.payer());
        if (work.out.verdict == verdict::violated) experiment(work, alike).play();
    });
}

}  // namespace semper::detail
