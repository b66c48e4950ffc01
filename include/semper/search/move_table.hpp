// The moves of an automaton on the states and transitions of a graph, each worked out once.
//
// An automaton state reads a few of a state's labels. A trie on those bits leads to a row, and a row and an
// action's class lead to the moves. So the automaton is built only for the letters that the model shows it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/follower.hpp>
#include <semper/search/state_graph.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace semper::detail {

/// What a proposition of an automaton stands for: a column of a graph's labels, or a test of actions.
struct meaning {
    u32 index;  ///< For an action, `none` stands for any.
    bool is_action;
};

/// What becomes of a path at a transition that a bound cuts off.
enum class cut_paths : u8 {
    are_no_runs,
    may_go_on,  ///< If the automaton can take that transition, its node is left open, as if a limit had ended it.
};

class move_table {
public:
    struct move {
        u32 target;
        u32 kind;  ///< Numbers the pair of what it leaves pending and its action's class.
    };

    SEMPER_COLD move_table(const state_graph& graph, follower& machine, const buffer<meaning>& meanings, cut_paths cuts)
        : graph_(graph), automaton_(machine), meanings_(meanings), cuts_(cuts), states_(graph.payer()),
          columns_(graph.payer()), trie_(graph.payer()), settled_(graph.payer()), cells_(graph.payer()),
          ends_(graph.payer(), 1, 0), moves_(graph.payer()), kinds_(graph.payer()),
          recent_(graph.payer(), 256, {none, 0, 0, 0}), letter_(graph.payer(), meanings.size(), truth::unknown),
          raw_(graph.payer()) {}

    [[nodiscard]] u32 kind_count() const { return kinds_.size(); }
    [[nodiscard]] std::span<const u32> pending(u32 kind) const { return automaton_.pending(kinds_[kind][0]); }
    [[nodiscard]] u32 action_class(u32 kind) const { return kinds_[kind][1]; }

    SEMPER_INLINE bool may_accept(u32 q) { return about(q).may_accept; }
    /// For a `q` that has had a row.
    [[nodiscard]] SEMPER_INLINE bool known_may_accept(u32 q) const { return states_[q].may_accept; }

    /// The row of automaton state `q` at a labelled state.
    SEMPER_INLINE u32 row(u32 q, u32 state) {
        const summary& known = about(q);
        u32 next = trie_[known.root];
        for (u32 i = known.first; i < known.last && next != none; ++i) next = trie_[next + bit(i, state)];
        return next != none ? next : add_row(q, state);
    }

    /// Whether every run from here is accepted, whatever the next action.
    [[nodiscard]] SEMPER_INLINE bool is_settled(u32 row) const { return settled_[row] != 0; }

    /// `row` is that of `q` at `state`. The moves are valid until the next call.
    SEMPER_INLINE std::span<const move> moves(u32 row, u32 action_class, u32 q, u32 state) {
        memo& known = recent_[(row * 37 + action_class) % 256];
        if (known.row != row || known.action_class != action_class) [[unlikely]]
            known = look_up(row, action_class, q, state);
        return {moves_.data() + known.first, known.count};
    }

    /// Whether `q` has no move at `state`, whatever comes next. It does not try the actions.
    SEMPER_COLD bool is_stuck(u32 row, u32 q, u32 state) {
        return automaton_.reads(q).size() == about(q).last - about(q).first && moves(row, none, q, state).empty();
    }

    /// Whether `q` accepts a terminal state, which repeats for ever with no action.
    SEMPER_SHARED bool accepts_end(u32 q, u32 state) {
        for (u32 p = 0; p < meanings_.size(); ++p) letter_[p] = meanings_[p].is_action ? truth::no : label(p, state);
        return automaton_.accepts_constant(q, letter_.data());
    }

private:
    struct summary {
        u32 root = none;
        u32 first = 0, last = 0;  // in `columns_`
        bool may_accept = false;
    };
    struct memo {
        u32 row, action_class, first, count;
    };

    SEMPER_INLINE const summary& about(u32 q) {
        if (q >= states_.size() || states_[q].root == none) [[unlikely]]
            summarise(q);
        return states_[q];
    }

    SEMPER_SHARED void summarise(u32 q) {
        if (q >= states_.size()) states_.resize(q + 1, {});
        const u32 first = columns_.count();
        for (const u32 p : automaton_.reads(q))
            if (!meanings_[p].is_action) columns_.push_back(meanings_[p].index);
        trie_.push_back(none);
        graph_.with.automaton_size = std::max(graph_.with.automaton_size, q + 1);
        states_[q] = {trie_.count() - 1, first, columns_.count(), automaton_.may_accept(q)};
    }

    [[nodiscard]] SEMPER_INLINE u32 bit(u32 i, u32 state) const {
        return has(graph_.labels[columns_[i]], state) ? 1 : 0;
    }

    /// A label that was left for later is no part of this automaton's formula.
    [[nodiscard]] truth label(u32 p, u32 state) const {
        return meanings_[p].index != none && has(graph_.labels[meanings_[p].index], state) ? truth::yes : truth::no;
    }

    /// With `none` for the class, the action is unknown.
    SEMPER_SHARED const truth* letter(u32 q, u32 state, u32 action_class) {
        for (const u32 p : automaton_.reads(q)) {
            if (!meanings_[p].is_action) letter_[p] = label(p, state);
            else if (action_class == none) letter_[p] = truth::unknown;
            else if (meanings_[p].index == none) letter_[p] = truth::yes;
            else letter_[p] = graph_.with.actions.passes(action_class, meanings_[p].index) ? truth::yes : truth::no;
        }
        return letter_.data();
    }

    SEMPER_SHARED u32 add_row(u32 q, u32 state) {
        const summary known = about(q);
        u32 slot = known.root;
        for (u32 i = known.first; i < known.last; ++i) {
            if (trie_[slot] == none) {
                if (trie_.size() >= none / 2) throw limit_reached{limit::numbers};
                trie_.resize(trie_.size() + 2, none);
                trie_[slot] = trie_.count() - 2;
            }
            slot = trie_[slot] + bit(i, state);
        }
        settled_.push_back(automaton_.is_settled(q, letter(q, state, none)) ? 1 : 0);
        return trie_[slot] = settled_.count() - 1;
    }

    SEMPER_SHARED memo look_up(u32 row, u32 action_class, u32 q, u32 state) {
        const u32 cell = cells_.intern(std::array{row, action_class});
        if (cell + 1 == ends_.size()) {
            raw_.clear();
            if (cuts_ == cut_paths::may_go_on || !graph_.with.actions.is_cut(action_class))
                automaton_.moves(q, letter(q, state, action_class), raw_);
            for (const follower::move& each : raw_)
                moves_.push_back({each.target, kinds_.intern(std::array{each.pending, action_class})});
            ends_.push_back(moves_.count());
        }
        return {row, action_class, ends_[cell], ends_[cell + 1] - ends_[cell]};
    }

    const state_graph& graph_;
    follower& automaton_;
    const buffer<meaning>& meanings_;
    cut_paths cuts_;
    buffer<summary> states_;
    buffer<u32> columns_, trie_;
    buffer<u8> settled_;  // by row
    interner<u32> cells_;
    buffer<u32> ends_;  // of each cell's moves, after a 0
    buffer<move> moves_;
    interner<u32> kinds_;
    buffer<memo> recent_;
    buffer<truth> letter_;
    buffer<follower::move> raw_;
};

}  // namespace semper::detail
