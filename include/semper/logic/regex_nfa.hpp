// The automaton of a regular expression, with one state for each letter written in it and no empty moves.
//
// This is the position automaton of Glushkov, "The abstract theory of automata" (1961). With n letters, after counted
// repetitions are written out, it has n + 1 states and up to n^2 edges.
#pragma once

#include <semper/core/base.hpp>
#include <semper/logic/syntax.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace semper::detail {

/// It starts in state 0, which no edge enters.
struct regex_nfa {
    struct state {
        /// The Boolean formula on every edge into this state; null for state 0. The same text gives the same atom.
        node_ptr guard;
        std::vector<u32> targets;  ///< Sorted, without repeats.
        bool accepts = false;
    };
    std::vector<state> states;
};

inline constexpr u32 max_regex_count = 1000, max_regex_letters = 10'000, max_regex_edges = 1'000'000;

class position_builder {
public:
    /// Thrown past a limit.
    struct too_large {
        const char* cause;
    };

    /// A part of the expression. Its states are those from `begin` up to the next part's.
    struct part {
        u32 begin;
        std::vector<u32> first, last;
        bool may_be_empty = false;
    };

    position_builder() { made_.states.emplace_back(); }

    SEMPER_COLD part letter(const node_ptr& guard) {
        const u32 state = add(guard);
        return {state, {state}, {state}};
    }

    SEMPER_COLD static void alternate(part& left, const part& right) {
        join(left.first, right.first);
        join(left.last, right.last);
        left.may_be_empty = left.may_be_empty || right.may_be_empty;
    }

    SEMPER_COLD void concatenate(part& left, const part& right) {
        connect(left.last, right.first);
        if (left.may_be_empty) join(left.first, right.first);
        if (!right.may_be_empty) left.last.clear();
        join(left.last, right.last);
        left.may_be_empty = left.may_be_empty && right.may_be_empty;
    }

    /// Repeats the newest part. `most` is `none` for no bound.
    SEMPER_COLD void repeat(part& body, u32 least, u32 most) {
        if (most == 0) {
            made_.states.resize(body.begin);
            body = {body.begin, {}, {}, true};
            return;
        }
        // Empty rounds are left out, so that each copy leads to the next one alone.
        if (body.may_be_empty) least = 0;
        const u32 copies = most == none ? std::max(least, 1U) : most, length = size() - body.begin;
        for (u32 source = body.begin; source < body.begin + (copies - 1) * length; ++source) {
            const u32 copy = add(node_ptr(made_.states[source].guard));
            count_edges(made_.states[source].targets.size());
            made_.states[copy].targets = shifted(made_.states[source].targets, length);
        }
        std::vector<u32> ends;
        for (u32 round = 0; round < copies; ++round) {
            const std::vector<u32> last = shifted(body.last, round * length);
            if (round + 1 >= least) join(ends, last);
            if (round + 1 < copies) connect(last, shifted(body.first, (round + 1) * length));
            else if (most == none) connect(last, shifted(body.first, round * length));
        }
        body.last.swap(ends);
        body.may_be_empty = least == 0;
    }

    SEMPER_COLD regex_nfa finish(const part& whole) {
        connect({0}, whole.first);
        made_.states[0].accepts = whole.may_be_empty;
        for (const u32 state : whole.last) made_.states[state].accepts = true;
        for (regex_nfa::state& each : made_.states) {
            std::sort(each.targets.begin(), each.targets.end());
            each.targets.erase(std::unique(each.targets.begin(), each.targets.end()), each.targets.end());
        }
        return std::move(made_);
    }

private:
    [[nodiscard]] u32 size() const { return static_cast<u32>(made_.states.size()); }

    u32 add(const node_ptr& guard) {
        if (++letters_ > max_regex_letters)
            throw too_large{"the expression has more than 10,000 letters, with its repetitions written out"};
        made_.states.push_back({guard, {}});
        return size() - 1;
    }

    void count_edges(std::size_t more) {
        edges_ += more;
        if (edges_ > max_regex_edges) throw too_large{"the expression's automaton has more than 1,000,000 edges"};
    }

    SEMPER_COLD void connect(const std::vector<u32>& sources, const std::vector<u32>& targets) {
        count_edges(sources.size() * targets.size());
        for (const u32 source : sources) join(made_.states[source].targets, targets);
    }

    SEMPER_SHARED static void join(std::vector<u32>& list, const std::vector<u32>& more) {
        for (const u32 state : more) list.push_back(state);
    }

    SEMPER_SHARED static std::vector<u32> shifted(std::vector<u32> states, u32 distance) {
        for (u32& state : states) state += distance;
        return states;
    }

    regex_nfa made_;
    std::size_t letters_ = 0, edges_ = 0;
};

}  // namespace semper::detail
