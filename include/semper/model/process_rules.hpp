// The structural operational semantics of process terms: prefix, choice and recursion as in Milner's CCS, and
// parallel composition, hiding and renaming as in Hoare's CSP.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/core/text.hpp>
#include <semper/model/process_term.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// How many calls, parallel compositions and renamings may lie one within another before an action.
inline constexpr std::size_t max_process_depth = 1000;

/// The moves of one term. Those of its parts lie in the same vector meanwhile, as on a stack.
template <class Action>
class process_moves {
    using term = process_term<Action>;
    using pointer = typename term::pointer;

public:
    struct move {
        std::optional<Action> event;
        pointer next;
    };

    explicit process_moves(const term& from) {
        moves.reserve(16);
        is_done = collect(from);
    }

    std::vector<move> moves;
    bool is_done = false;

private:
    /// Appends the moves of `from`, and says whether it may end.
    bool collect(const term& from) {
        if (depth_++ > max_process_depth) refuse_depth();
        bool may_end = false;
        const std::size_t outer = alternatives_.size();
        for (const term* at = &from;; alternatives_.pop_back()) {
            for (; at->kind == term_kind::choice; at = at->left.get()) alternatives_.push_back(at->right.get());
            if (at->kind == term_kind::done) may_end = true;
            else if (at->kind == term_kind::prefix) moves.push_back({at->event, at->left});
            else if (at->kind == term_kind::call) may_end |= unfold(*at);
            else if (at->kind == term_kind::parallel) may_end |= combine(*at);
            else if (at->kind == term_kind::renaming) may_end |= relabel(*at);
            if (alternatives_.size() == outer) break;
            at = alternatives_.back();
        }
        --depth_;
        return may_end;
    }

    bool unfold(const term& call) {
        calls_.push_back(&call);
        for (std::size_t i = 0; i + 1 < calls_.size(); ++i)
            if (calls_[i]->hash == call.hash && calls_[i]->equals(call)) refuse_recursion(i, " is");
        const bool may_end = collect(*call.called->body(call.arguments));
        calls_.pop_back();
        return may_end;
    }

    bool relabel(const term& at) {
        const std::size_t first = moves.size();
        const bool may_end = collect(*at.left);
        for (std::size_t i = first; i < moves.size(); ++i) {
            detail::overwrite(moves[i].event, (*at.actions)(moves[i].event));
            moves[i].next = term::renamed(std::move(moves[i].next), at.actions);
        }
        return may_end;
    }

    bool combine(const term& at) {
        const std::size_t left = moves.size();
        const bool left_may_end = collect(*at.left);
        const std::size_t right = moves.size();
        const bool right_may_end = collect(*at.right);
        const std::size_t end = moves.size();
        const auto add = [&](std::size_t by, pointer first, pointer second) {
            moves.push_back(
                {moves[by].event, term::make(term_kind::parallel, std::move(first), std::move(second), at.actions)});
        };
        // A list of the right side's moves for each shared action, and last, one of those that it takes alone.
        const u32 alone = at.actions->from.size();
        lists_.assign(alone + 1 + end - right, end);
        std::size_t* const later = lists_.data() + alone + 1;
        for (std::size_t i = end; i-- > right;)
            later[i - right] = std::exchange(lists_[std::min(at.actions->find(moves[i].event), alone)], i);
        for (std::size_t each = left; each < right; ++each) {
            if (const u32 shared = at.actions->find(moves[each].event); shared == none)
                add(each, std::move(moves[each].next), at.right);
            else
                for (std::size_t i = lists_[shared]; i != end; i = later[i - right])
                    add(each, moves[each].next, moves[i].next);
        }
        for (std::size_t i = lists_[alone]; i != end; i = later[i - right]) add(i, at.left, std::move(moves[i].next));
        drop(left, end);
        return left_may_end && right_may_end;
    }

    /// As `erase`, which actions that cannot be assigned would rule out.
    void drop(std::size_t first, std::size_t end) {
        for (; end < moves.size(); ++first, ++end) {
            detail::overwrite(moves[first].event, moves[end].event);
            moves[first].next = std::move(moves[end].next);
        }
        while (moves.size() > first) moves.pop_back();
    }

    [[noreturn]] SEMPER_COLD void refuse_recursion(std::size_t first, const std::string& claim) const {
        constexpr std::size_t shown = 4;
        std::string chain;
        for (std::size_t i = first; i < calls_.size(); ++i) {
            if (i == first + shown && i + 1 < calls_.size()) {
                chain += " -> ...";
                i = calls_.size() - 1;
            }
            std::string call;
            calls_[i]->print(call);
            append(chain, {i == first ? "" : " -> ", call});
        }
        throw model_error(concat({"the recursion ", chain, claim, " unguarded: put a prefix before a call"}));
    }

    [[noreturn]] SEMPER_COLD void refuse_depth() const {
        const std::string limit = with_commas(max_process_depth);
        if (4 * calls_.size() > max_process_depth) refuse_recursion(0, concat({" goes ", limit, " levels deep"}));
        throw model_error(concat({"a process nests over ", limit, " parallel compositions and renamings"}));
    }

    std::vector<const term*> calls_;         // that are being unfolded
    std::vector<const term*> alternatives_;  // of choices, that are still to do
    std::vector<std::size_t> lists_;
    std::size_t depth_ = 0;
};

}  // namespace semper::detail
