// Whether a run can go on from a state for ever, or end, without showing anything new. A depth-first search that
// keeps its answers, so that all questions together take linear time.
#pragma once

#include <semper/check/side.hpp>
#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

namespace semper::detail {

class resting {
public:
    /// It looks only at the states that are `known`, if that is given, and otherwise expands what it needs.
    explicit resting(side& of, const node_set* known = nullptr)
        : side_(of), known_(known), ways_(of.payer()), path_(of.payer()) {}

    SEMPER_SHARED bool is_possible(u32 start) {
        for (u32 next = start; next != none;) {
            if (next >= ways_.size()) ways_.resize(side_.graph().size(), unknown);
            if (ways_[next] == unknown) enter(next);
            else if (ways_[next] != hopeless) break;
            while (!path_.empty() && ways_[path_.back()] != stops && (next = advance(path_.back())) == none)
                ways_[path_.pop_back()] = hopeless;
            if (path_.empty() || ways_[path_.back()] == stops) break;
        }
        path_.clear();
        return ways_[start] != hopeless;
    }

    /// For a state where it is possible: the edge to take, or `none` if the run ends there.
    [[nodiscard]] u32 way(u32 state) const { return ways_[state] == stops ? none : ways_[state] - 1; }

private:
    static constexpr u32 unknown = none, hopeless = none - 1, stops = none - 2;

    void enter(u32 state) {
        ways_[state] = hopeless;
        if (known_ == nullptr) side_.expand({&state, 1});
        else if (state / 64 >= known_->size() || !has(*known_, state)) return;
        const u32 first = side_.edges(state).first;
        ways_[state] = side_.is_terminal(state) ? stops : first;
        path_.push_back(state);
        side_.payer().spend();
    }

    /// The target of the state's next edge that shows nothing new, or `none`.
    u32 advance(u32 state) {
        while (ways_[state] < side_.edges(state).last) {
            const u32 edge = ways_[state]++, letter = letters::plain(side_.letter(state, edge));
            if (letter == letters::silent || letter == side_.colour(state)) return side_.graph().targets[edge];
        }
        return none;
    }

    side& side_;
    const node_set* known_;
    buffer<u32> ways_;  // by state: one of the above, or the edge after the one that is being tried or has led to rest
    buffer<u32> path_;
};

}  // namespace semper::detail
