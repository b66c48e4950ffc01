// The moves of an automaton that is built on demand, with the same numbers for its states on every rank.
//
// An automaton numbers its states as it finds them. So a rank that needs a move asks for it, and waits for the next
// exchange, after which all ranks work out all that was asked for, in the same order.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/distributed/shared_graph.hpp>
#include <semper/logic/follower.hpp>
#include <semper/search/move_table.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace semper::detail {

class shared_moves {
public:
    struct move {
        u32 target;
        u32 kind;  ///< This rank's number for the pair of what it leaves pending and its action's class.
    };

    /// What an automaton state makes of a model's state, whatever action follows.
    struct row {
        u32 number = none;
        bool is_goal = false;  ///< Every run from here is accepted, or one that ends here is.
    };

    SEMPER_COLD shared_moves(shared_graph& graph, follower& machine, const buffer<meaning>& meanings, cut_paths cuts)
        : graph_(graph), automaton_(machine), meanings_(meanings), cuts_(cuts), row_numbers_(payer()), rows_(payer()),
          recent_rows_(payer(), 64, {none, 0, {}}), recent_(payer(), 256, {none, 0, 0, 0}), cells_(payer()),
          cell_moves_(payer()), moves_(payer()), kinds_(payer()), questions_(payer()), asked_(payer()),
          answers_(payer()), answer_ends_(payer(), 1, 0), eventualities_(payer()), question_(payer()),
          letter_(payer(), meanings.size(), truth::unknown) {}

    [[nodiscard]] u32 kind_count() const { return kinds_.size(); }
    [[nodiscard]] std::span<const u32> pending(u32 kind) const { return automaton_.pending(kinds_[kind][0]); }
    [[nodiscard]] u32 action_class(u32 kind) const { return kinds_[kind][1]; }
    /// Numbers all that any move leaves pending, in the same way on every rank.
    [[nodiscard]] const interner<u32>& eventualities() const { return eventualities_; }

    SEMPER_INLINE row row_of(u32 q, u32 letter) {
        row_memo& known = recent_rows_[(q * 11 + letter) % 64];
        if (known.q != q || known.letter != letter) [[unlikely]]
            known = {q, letter, find_row(q, letter)};
        return known.found;
    }

    /// Whether the moves of `q` can be found with `none` for the class.
    bool ignores_actions(u32 q) {
        const std::span<const u32> read = automaton_.reads(q);
        return std::none_of(read.begin(), read.end(), [&](u32 p) { return meanings_[p].is_action; });
    }

    /// Returns false if it had to ask. The moves are valid until the next call.
    SEMPER_INLINE bool find(u32 row_number, u32 action_class, std::span<const move>& out) {
        memo& known = recent_[(row_number * 37 + action_class) % 256];
        if ((known.row != row_number || known.action_class != action_class) &&
            !look_up(row_number, action_class, known)) [[unlikely]]
            return false;
        out = {moves_.data() + known.first, known.count};
        return true;
    }

    /// Answers every rank's questions. All call this.
    SEMPER_COLD void learn() {
        ranks& all = graph_.all;
        for (u32 i = 0; i < asked_.size(); ++i) {
            all.to(all.me()).push_back(static_cast<u32>(asked_[i].size()));
            all.to(all.me()).append(asked_[i]);
        }
        asked_ = interner<u32>(payer());
        all.share();
        for (u32 rank = 0; rank < all.size(); ++rank)
            for (std::span<const u32> rest = all.from(rank); !rest.empty(); rest = rest.subspan(1 + rest[0]))
                answer(rest.subspan(1, rest[0]));
    }

private:
    struct row_memo {
        u32 q, letter;
        row found;
    };
    struct memo {
        u32 row, action_class, first, count;
    };

    [[nodiscard]] budget& payer() const { return graph_.all.payer(); }

    /// With `none` for the class, `for_actions` is the value of every test of actions.
    [[nodiscard]] truth value_of(u32 p, u32 letter, u32 action_class, truth for_actions) const {
        const meaning m = meanings_[p];
        if (m.is_action && action_class == none) return for_actions;
        const bool is_true = m.is_action ? m.index == none || graph_.with.actions.passes(action_class, m.index)
                                         : m.index != none && graph_.has_label(letter, m.index);
        return is_true ? truth::yes : truth::no;
    }

    const truth* without_action(u32 letter, truth for_actions) {
        for (u32 p = 0; p < letter_.size(); ++p) letter_[p] = value_of(p, letter, none, for_actions);
        return letter_.data();
    }

    SEMPER_SHARED row find_row(u32 q, u32 letter) {
        const u32 number = row_numbers_.intern(std::array{q, letter});
        if (number == rows_.size()) {
            const bool is_goal = automaton_.is_settled(q, without_action(letter, truth::unknown)) ||
                                 (graph_.has_label(letter, state_graph::terminal) &&
                                  automaton_.accepts_constant(q, without_action(letter, truth::no)));
            rows_.push_back({number, is_goal});
        }
        return rows_[number];
    }

    SEMPER_SHARED bool look_up(u32 row_number, u32 action_class, memo& out) {
        const u32 cell = cells_.intern(std::array{row_number, action_class});
        cell_moves_.resize(cells_.size(), {none, 0, 0, 0});
        if (cell_moves_[cell].row == none) {
            const u32 first = moves_.count();
            const bool is_taken = cuts_ == cut_paths::may_go_on || !graph_.with.actions.is_cut(action_class);
            if (is_taken && !add_moves(row_number, action_class)) return false;
            cell_moves_[cell] = {row_number, action_class, first, moves_.count() - first};
        }
        out = cell_moves_[cell];
        return true;
    }

    /// A question is an automaton state, and the values of the propositions that it reads.
    bool add_moves(u32 row_number, u32 action_class) {
        const u32 q = row_numbers_[row_number][0], letter = row_numbers_[row_number][1];
        question_.clear();
        question_.push_back(q);
        for (const u32 p : automaton_.reads(q))
            question_.push_back(static_cast<u32>(value_of(p, letter, action_class, truth::unknown)));
        const u32 number = number_of_question(question_);
        if (answer_of_[number] == none && graph_.all.size() == 1) answer(question_);
        if (answer_of_[number] == none) {
            asked_.intern(question_);
            return false;
        }
        for (u32 i = answer_ends_[answer_of_[number]]; i < answer_ends_[answer_of_[number] + 1]; ++i)
            moves_.push_back({answers_[i].target, kinds_.intern(std::array{answers_[i].pending, action_class})});
        return true;
    }

    u32 number_of_question(std::span<const u32> question) {
        const u32 number = questions_.intern(question);
        answer_of_.resize(questions_.size(), none);
        return number;
    }

    SEMPER_COLD void answer(std::span<const u32> question) {
        const u32 number = number_of_question(question), q = question[0];
        if (answer_of_[number] != none) return;
        std::size_t i = 0;
        for (const u32 p : automaton_.reads(q)) letter_[p] = static_cast<truth>(question[++i]);
        automaton_.moves(q, letter_.data(), answers_);
        for (i = answer_ends_.back(); i < answers_.size(); ++i) {
            graph_.with.automaton_size = std::max(graph_.with.automaton_size, answers_[i].target + 1);
            for (const u32 each : automaton_.pending(answers_[i].pending)) eventualities_.intern({&each, 1});
        }
        answer_of_[number] = answer_ends_.count() - 1;
        answer_ends_.push_back(answers_.count());
    }

    shared_graph& graph_;
    follower& automaton_;
    const buffer<meaning>& meanings_;
    cut_paths cuts_;
    interner<u32> row_numbers_;
    buffer<row> rows_;
    buffer<row_memo> recent_rows_;
    buffer<memo> recent_;
    interner<u32> cells_;
    buffer<memo> cell_moves_;
    buffer<move> moves_;
    interner<u32> kinds_, questions_, asked_;
    buffer<follower::move> answers_;
    buffer<u32> answer_ends_, answer_of_{payer()};  // the second by question
    interner<u32> eventualities_;
    buffer<u32> question_;
    buffer<truth> letter_;
};

}  // namespace semper::detail
