// The automata behind safety and liveness, from Alpern and Schneider, "Recognizing safety and liveness" (1987).
// Labels are sets of letters.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/letter_sets.hpp>
#include <semper/search/omega_graph.hpp>
#include <semper/search/omega_reduction.hpp>

#include <array>

namespace semper::detail {

/// Notes that an automaton under construction has this many states.
inline void admit_states(budget& payer, std::size_t count) {
    if (count > payer.limits().max_states) throw limit_reached{limit::states};
}

/// Accepts the words whose prefixes can all be continued to words of `graph`. Each of its runs is accepting.
SEMPER_COLD inline omega_graph closure_of(const omega_graph& graph, letter_sets& sets) {
    omega_graph live = trimmed(graph);
    for (u64& pending : live.pending) pending = 0;
    return reduced(live, sets);
}

/// Accepts the words of both. Each run of `closed` must be accepting. The cost is the product of the sizes.
SEMPER_COLD inline omega_graph intersection(const omega_graph& graph, const omega_graph& closed, letter_sets& sets) {
    omega_graph made(graph.payer());
    interner<u32> pairs(graph.payer());
    edge_list list(sets);
    for (pairs.intern(std::array{0U, 0U}); made.size() < pairs.size(); list.close_state(made)) {
        admit_states(graph.payer(), pairs.size());
        const digraph::edge_range left = graph.out[pairs[made.size()][0]], right = closed.out[pairs[made.size()][1]];
        for (u32 e = left.first; e < left.last; ++e) {
            graph.payer().spend(right.last - right.first);
            for (u32 f = right.first; f < right.last; ++f)
                if (const u32 letters = sets.both(graph.labels[e], closed.labels[f]); letters != letter_sets::empty)
                    list.edges.push_back(
                        {letters, pairs.intern(std::array{graph.targets[e], closed.targets[f]}), graph.pending[e]});
        }
    }
    return made;
}

/// The complement of a closure, by the subset construction, which may be exponential. Its one accepting cycle is the
/// loop on the empty set, which the bad prefixes reach.
class bad_prefix_builder {
public:
    bad_prefix_builder(const omega_graph& closed, letter_sets& sets)
        : closed_(closed), sets_(sets), subsets_(sets.payer()), offered_(sets), blocks_(sets.payer()),
          members_(sets.payer()) {}

    /// Unless `is_whole`, it stops at the first bad prefix, which is a shortest one.
    SEMPER_COLD omega_graph build(bool is_whole) {
        omega_graph made(closed_.payer());
        if (!closed_.targets.empty()) members_.push_back(0);
        bool has_bad_prefix = members_.empty();
        for (subsets_.intern(members_); made.size() < subsets_.size(); made.close_state()) {
            admit_states(made.payer(), subsets_.size());
            if (subsets_[made.size()].empty()) {
                made.add_edge(letter_sets::all, made.size(), 0);
            } else if (is_whole || !has_bad_prefix) {
                split(made.size());
                for (const block& each : blocks_) {
                    if (each.letters == letter_sets::empty) continue;
                    made.add_edge(each.letters, subset_of(each), omega_graph::rejecting);
                    has_bad_prefix = has_bad_prefix || members_.empty();
                }
            }
        }
        return made;
    }

private:
    /// Letters that lead to the same states: those of an earlier block, and one more.
    struct block {
        u32 letters, parent, target;
    };

    void split(u32 subset) {
        offered_.edges.clear();
        for (const u32 state : subsets_[subset])
            for (u32 e = closed_.out[state].first; e < closed_.out[state].last; ++e)
                offered_.edges.push_back({closed_.labels[e], closed_.targets[e], 0});
        offered_.join();
        blocks_.clear();
        blocks_.push_back({letter_sets::all, none, none});
        for (const edge_list::edge& each : offered_.edges) {
            sets_.payer().spend(blocks_.size());
            for (u32 i = blocks_.count(); i-- > 0;) {
                const u32 shared = sets_.both(blocks_[i].letters, each.letters);
                if (shared == letter_sets::empty) continue;
                blocks_[i].letters = sets_.without(blocks_[i].letters, shared);
                blocks_.push_back({shared, i, each.target});
            }
        }
    }

    u32 subset_of(block last) {
        members_.clear();
        for (; last.parent != none; last = blocks_[last.parent]) members_.push_back(last.target);
        return subsets_.intern(members_);
    }

    const omega_graph& closed_;
    letter_sets& sets_;
    interner<u32> subsets_;  // each in falling order
    edge_list offered_;
    buffer<block> blocks_;
    buffer<u32> members_;
};

}  // namespace semper::detail
