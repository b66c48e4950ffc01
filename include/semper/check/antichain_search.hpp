// Trace inclusion by antichains (De Wulf, Doyen, Henzinger and Raskin, 2006): a breadth-first search of the pairs of
// a state and the specification's set, which skips a pair if that state has been seen with a subset. Whatever the
// specification cannot follow from the larger set, it cannot follow from the smaller. The worst case is exponential.
//
// A run with infinitely many letters is allowed if all its prefixes are, by Koenig's lemma. That leaves the runs that
// come to rest, which are sought each time the search has grown fourfold.
#pragma once

#include <semper/check/inclusion_sweep.hpp>
#include <semper/check/resting.hpp>
#include <semper/check/side.hpp>
#include <semper/check/subsets.hpp>
#include <semper/core/base.hpp>
#include <semper/search/level_counter.hpp>

#include <algorithm>
#include <optional>

namespace semper::detail {

class antichain_search {
public:
    SEMPER_COLD antichain_search(side& implementation, subsets& allowed)
        : side_(implementation), allowed_(allowed), payer_(implementation.payer()), pairs_(payer_), heads_(payer_),
          states_(payer_), expanded_(payer_) {}

    statistics stats;
    std::optional<route> counterexample;

    /// Looks at pairs until `enough` have been.
    SEMPER_SHARED stage run(std::size_t enough) {
        if (pairs_.empty() && !start()) return stage::refuted;
        while (next_ < std::min(pairs_.size(), enough)) {
            if (!expand()) return stage::refuted;
            if (next_ / 4 < rest_checked_ && next_ < pairs_.size()) continue;
            if (!may_rest_everywhere()) return stage::refuted;
        }
        return next_ == pairs_.size() ? stage::included : stage::going;
    }

private:
    struct pair {
        u32 state, set;
        u32 parent, edge;
        u32 next;  // in the state's antichain
    };

    SEMPER_COLD bool start() {
        for (u32 state = 0; state < side_.graph().initial_count(); ++state) states_.push_back(state);
        side_.expand(states_);
        for (const u32 state : states_)
            if (!add({state, allowed_.after(subsets::root, side_.colour(state)), none, none, none})) return false;
        level_.end = pairs_.count();
        return true;
    }

    /// Takes some pairs of one level.
    SEMPER_SHARED bool expand() {
        level_.reach(next_, pairs_.size());
        if (pairs_.size() > payer_.limits().max_states) throw limit_reached{limit::states};
        const u32 end = std::min(static_cast<u32>(level_.end), next_ + 256);
        states_.clear();
        for (u32 i = next_; i < end; ++i) states_.push_back(pairs_[i].state);
        side_.expand(states_);
        expanded_.resize(set_words(side_.graph().size()), 0);
        for (; next_ < end; ++next_) {
            const pair from = pairs_[next_];
            const digraph::edge_range edges = side_.edges(from.state);
            for (u32 edge = edges.first; edge < edges.last; ++edge) {
                const u32 letter = side_.letter(from.state, edge);
                if (letter == none) continue;
                ++stats.transitions;
                const u32 set = allowed_.after(from.set, letters::plain(letter));
                if (!add({side_.graph().targets[edge], set, next_, edge, none})) return false;
            }
            detail::add(expanded_, from.state);
            payer_.spend(1 + edges.last - edges.first);
        }
        stats.deadlocks = side_.stats.deadlocks;
        level_.note_depth(pairs_.size(), stats);
        return true;
    }

    /// False if the specification cannot follow. A pair that leaves its antichain is still expanded, so that the
    /// counterexample is a shortest one.
    SEMPER_INLINE bool add(pair made) {
        if (made.set == none) return refute(way_to(made));
        if (made.state >= heads_.size()) heads_.resize(side_.graph().size(), none);
        u32* link = &heads_[made.state];
        for (; *link != none; payer_.spend()) {
            pair& known = pairs_[*link];
            if (allowed_.includes(made.set, known.set)) return true;
            if (allowed_.includes(known.set, made.set)) *link = known.next;
            else link = &known.next;
        }
        if (pairs_.size() >= none / 2) throw limit_reached{limit::numbers};
        made.next = std::exchange(heads_[made.state], pairs_.count());
        pairs_.push_back(made);
        stats.states = pairs_.size();
        return true;
    }

    /// Whether the specification can come to rest wherever the implementation is known to.
    SEMPER_SHARED bool may_rest_everywhere() {
        rest_checked_ = next_;
        if (!allowed_.is_infinite) return true;
        resting rest(side_, &expanded_);
        for (u32 i = 0; i < next_; ++i) {
            if (!rest.is_possible(pairs_[i].state) || allowed_.can_rest(pairs_[i].set)) continue;
            const grace for_trace(payer_);
            path way = way_to(pairs_[i]);
            buffer<u32> step_at(payer_, side_.graph().size(), none);
            u32 state = pairs_[i].state;
            for (; step_at[state] == none && rest.way(state) != none; state = side_.graph().targets[rest.way(state)]) {
                step_at[state] = way.edges.count();
                way.edges.push_back(rest.way(state));
            }
            refute(way);
            if (step_at[state] != none) counterexample->loop = step_at[state];
            return false;
        }
        return true;
    }

    SEMPER_COLD path way_to(pair last) {
        const grace for_trace(payer_);
        buffer<u32> edges(payer_);
        for (; last.parent != none; last = pairs_[last.parent]) edges.push_back(last.edge);
        std::reverse(edges.begin(), edges.end());
        return {last.state, std::move(edges)};
    }

    SEMPER_COLD bool refute(const path& way) {
        const grace for_trace(payer_);
        counterexample.emplace(side_.graph().route_along(way));
        return false;
    }

    side& side_;
    subsets& allowed_;
    budget& payer_;
    buffer<pair> pairs_;
    buffer<u32> heads_;  // by state: its antichain
    buffer<u32> states_;
    node_set expanded_;
    u32 next_ = 0, rest_checked_ = 0;
    level_counter level_;
};

}  // namespace semper::detail
