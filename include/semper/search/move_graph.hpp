// A finished graph whose edges bear letters, and the contraction of its silent cycles.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/component_search.hpp>
#include <semper/search/digraph.hpp>

#include <algorithm>
#include <span>

namespace semper::detail {

/// What can be seen of a step. Letters are even: one more is the same letter on an optional action.
struct letters {
    static constexpr u32 silent = 0;
    static constexpr u32 begin = 2;  ///< Leads to an initial state.
    /// These stand on self-loops, and say that a run may end in a final state, end in a deadlock although optional
    /// actions are enabled, or stay silent for ever; and that every transition is cut off.
    static constexpr u32 finish = 4, stall = 6, diverge = 8, beyond = 10;
    static constexpr u32 first = 12;  ///< Of those that stand for actions or for values of atoms.

    static constexpr u32 optional = 1;
    static constexpr u32 plain(u32 letter) { return letter & ~optional; }
    static constexpr bool is_ending(u32 letter) { return letter >= finish && letter < first; }
};

/// A letter and a target in one word, so that sorting groups moves by letter.
SEMPER_INLINE u64 make_move(u32 letter, u32 target) { return u64{letter} << 32 | target; }
SEMPER_INLINE u32 move_letter(u64 move) { return static_cast<u32>(move >> 32); }
SEMPER_INLINE u32 move_target(u64 move) { return static_cast<u32>(move); }

/// Sorts the words from `first` on, and drops repeats.
SEMPER_SHARED inline void sort_distinct(buffer<u64>& words, std::size_t first = 0) {
    u64 *const begin = words.data() + first, *const end = words.end();
    const u64* at = begin;
    while (end - at > 1 && at[0] < at[1]) ++at;
    if (end - at <= 1) return;
    std::sort(begin, end);
    words.resize(static_cast<std::size_t>(std::unique(begin, end) - words.data()));
}

struct move_graph {
    explicit move_graph(budget& payer) : starts(payer, 1, 0), moves(payer), colours(payer) {}

    [[nodiscard]] u32 size() const { return colours.count(); }
    [[nodiscard]] budget& payer() const { return moves.payer(); }
    SEMPER_INLINE std::span<const u64> operator[](u32 node) const {
        return {moves.data() + starts[node], moves.data() + starts[node + 1]};
    }

    /// Adds a node, whose moves are those that were added since the last.
    SEMPER_INLINE void add_node(u32 colour) {
        if (moves.size() >= none || size() >= none / 2) throw limit_reached{limit::numbers};
        starts.push_back(moves.count());
        colours.push_back(colour);
        payer().spend();
    }

    buffer<u32> starts;
    buffer<u64> moves;
    buffer<u32> colours;  ///< Nodes of different colours are never alike. A silent move keeps the colour.
};

/// Makes one node of each strongly connected component of silent moves, in linear time.
/// Silent moves then lead to lower numbers only.
class silent_contraction {
public:
    /// With `marks_cycles`, a node that stands for a silent cycle gets a `diverge` loop.
    SEMPER_COLD silent_contraction(const move_graph& from, bool marks_cycles)
        : graph(from.payer()), node_of(from.payer(), from.size(), none) {
        const digraph silent = silent_part(from);
        component_search(silent).split(
            [&](std::span<const u32> members, bool has_cycle) { add(from, members, has_cycle && marks_cycles); });
        for (u64& move : graph.moves) move = make_move(move_letter(move), node_of[move_target(move)]);
    }

    move_graph graph;
    buffer<u32> node_of;

private:
    SEMPER_SHARED static digraph silent_part(const move_graph& of) {
        digraph part(of.payer());
        for (u32 node = 0; node < of.size(); ++node) {
            const u32 first = part.targets.count();
            for (const u64 move : of[node])
                if (move_letter(move) == letters::silent) part.targets.push_back(move_target(move));
            part.out.push_back({first, part.targets.count()});
        }
        return part;
    }

    /// Its moves keep their old targets, as some of those have no component yet.
    SEMPER_SHARED void add(const move_graph& from, std::span<const u32> members, bool diverges) {
        for (const u32 member : members) node_of[member] = graph.size();
        for (const u32 member : members)
            for (const u64 move : from[member])
                if (move_letter(move) != letters::silent || node_of[move_target(move)] != graph.size())
                    graph.moves.push_back(move);
        if (diverges) graph.moves.push_back(make_move(letters::diverge, members[0]));
        graph.add_node(from.colours[members[0]]);
    }
};

}  // namespace semper::detail
