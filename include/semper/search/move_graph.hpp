// A finished graph whose edges bear letters, and the contraction of its silent cycles.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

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

/// Makes one node of each strongly connected component of silent moves, by Tarjan's algorithm, in linear time.
/// Silent moves then lead to lower numbers only.
class silent_contraction {
public:
    /// With `marks_cycles`, a node that stands for a silent cycle gets a `diverge` loop.
    SEMPER_COLD silent_contraction(const move_graph& from, bool marks_cycles)
        : graph(from.payer()), node_of(from.payer(), from.size(), none), from_(from), marks_cycles_(marks_cycles),
          visit_(from.payer(), from.size(), 0), members_(from.payer()), frames_(from.payer()) {
        for (u32 node = 0; node < from.size(); ++node)
            if (visit_[node] == 0) search_from(node);
        for (u64& move : graph.moves) move = make_move(move_letter(move), node_of[move_target(move)]);
    }

    move_graph graph;
    buffer<u32> node_of;

private:
    struct frame {
        u32 node, edge, low;
    };

    void enter(u32 node) {
        members_.push_back(node);
        visit_[node] = members_.count();
        frames_.push_back({node, from_.starts[node], visit_[node]});
    }

    SEMPER_SHARED void search_from(u32 root) {
        for (enter(root); !frames_.empty();) {
            frame& top = frames_.back();
            if (top.edge == from_.starts[top.node + 1]) {
                const frame done = frames_.pop_back();
                if (done.low == visit_[done.node]) add_component(done.low - 1);
                else frames_.back().low = std::min(frames_.back().low, done.low);
            } else if (const u64 move = from_.moves[top.edge++]; move_letter(move) == letters::silent) {
                if (visit_[move_target(move)] == 0) enter(move_target(move));
                else if (node_of[move_target(move)] == none) top.low = std::min(top.low, visit_[move_target(move)]);
            }
        }
    }

    /// Its moves keep their old targets, as some of those have no component yet.
    void add_component(u32 first) {
        const std::span<const u32> members(members_.data() + first, members_.end());
        for (const u32 member : members) node_of[member] = graph.size();
        bool has_cycle = false;
        for (const u32 member : members)
            for (const u64 move : from_[member]) {
                if (move_letter(move) == letters::silent && node_of[move_target(move)] == graph.size())
                    has_cycle = true;
                else graph.moves.push_back(move);
            }
        if (has_cycle && marks_cycles_) graph.moves.push_back(make_move(letters::diverge, members[0]));
        graph.add_node(from_.colours[members[0]]);
        members_.resize(first);
    }

    const move_graph& from_;
    bool marks_cycles_;
    buffer<u32> visit_;  // the place among `members_`, from 1
    buffer<u32> members_;
    buffer<frame> frames_;
};

}  // namespace semper::detail
