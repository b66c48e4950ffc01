// The monitor of an LTL formula, after Bauer, Leucker and Schallhart, "Runtime verification for LTL and TLTL" (2011).
//
// Take the automata of the formula and of its negation, drop the states that accept nothing, and follow both at once
// by the subset construction. The verdict falls when one of the two sets is empty. The states that accept something
// come from the fixed point of Emerson and Lei (1986). The table can be doubly exponential in the formula.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/automaton.hpp>
#include <semper/run/monitor_letters.hpp>
#include <semper/run/monitor_table.hpp>
#include <semper/run/signal_formula.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/fixed_point.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace semper::detail {

class ltl_monitor_builder {
public:
    /// Throws `limit_reached` past `most` cells.
    SEMPER_COLD ltl_monitor_builder(const node_ptr& property, atom_facts& facts, std::size_t most, budget& payer)
        : signals_(property, facts.how(), payer), letters_(signals_.conditions, facts, most / 4), most_(most),
          nodes_(payer), graph_(payer), cells_(payer), pending_(payer), ends_(payer), moves_(payer), useful_(payer),
          sets_(payer), scratch_(payer) {}

    SEMPER_COLD monitor_table build() {
        const std::array roots{node_of(signals_.runs.state_of(signals_.formula), 0),
                               node_of(signals_.runs.state_of(signals_.formula ^ 1), 0)};
        for (u32 at = 0; at < nodes_.size(); ++at) expand(at);
        cells_.push_back(graph_.targets.count());
        find_useful();

        monitor_table table(letters_);
        scratch_.clear();
        for (u32 side = 0; side < 2; ++side)
            if (has(useful_, roots[side])) scratch_.push(2 * roots[side] + side);
        table.start = row_of_scratch() * table.width;
        for (u32 set = 0; set < sets_.size(); ++set) {
            limit_cells(sets_.size(), letters_, most_);
            for (u32 letter = 0; letter < letters_.size(); ++letter)
                table.add(letter < letters_.live ? successor(set, letter) : ending(set, letter));
        }
        return table;
    }

private:
    // The nondeterministic automata. A node is a state and a memory of the past.

    u32 node_of(u32 state, u32 memory) { return nodes_.intern(std::array{state, memory}); }

    SEMPER_SHARED void expand(u32 at) {
        limit_cells(nodes_.size(), letters_, 2 * most_);
        const u32 state = nodes_[at][0], memory = nodes_[at][1], first = graph_.targets.count();
        for (u32 letter = 0; letter < letters_.live; ++letter) {
            cells_.push_back(graph_.targets.count());
            const u32 after = signals_.read(memory, letters_[letter]);
            moves_.clear();
            signals_.runs.moves(state, signals_.values(), moves_);
            for (const automaton::move& each : moves_) {
                graph_.targets.push_back(node_of(each.target, after));
                pending_.push_back(each.pending);
            }
        }
        graph_.out.push_back({first, graph_.targets.count()});
        for (u32 letter = letters_.live; letter < letters_.size(); ++letter)
            ends_.push_back(accepts_for_ever(state, memory, letter) ? 1 : 0);
    }

    /// Under one letter the memory comes to rest, and from then on the signals are constant.
    SEMPER_SHARED bool accepts_for_ever(u32 state, u32 memory, u32 letter) {
        scratch_.clear();
        scratch_.push(state);
        for (u32 after; (after = signals_.read(memory, letters_[letter])) != memory; memory = after) {
            moves_.clear();
            for (const u32 each : scratch_) signals_.runs.moves(each, signals_.values(), moves_);
            scratch_.clear();
            for (const automaton::move& each : moves_) scratch_.push(each.target);
            scratch_.make_set(0);
        }
        bool accepts = false;
        for (const u32 each : scratch_) accepts = accepts || signals_.runs.accepts_constant(each, signals_.values());
        return accepts;
    }

    [[nodiscard]] std::span<const u8> ends_of(u32 at) const {
        const std::size_t count = letters_.size() - letters_.live;
        return {ends_.data() + at * count, count};
    }

    node_set all_nodes() {
        node_set all = graph_.no_nodes();
        complement(all, graph_.size());
        return all;
    }

    /// The nodes from which some run is accepted, endless or not.
    SEMPER_COLD void find_useful() {
        scratch_.clear();
        for (const u32 set : pending_) scratch_.push(set);
        scratch_.make_set(0);
        number_stack eventualities(scratch_.payer());
        eventualities.push(none);  // which no edge puts off
        for (const u32 set : scratch_) eventualities.append(signals_.runs.pending(set));
        eventualities.make_set(0);

        useful_ = all_nodes();
        for (bool shrinks = true; shrinks;) {
            shrinks = false;
            for (const u32 each : eventualities) shrinks = keep_fulfilling(each) || shrinks;
        }
        for (u32 at = 0; at < graph_.size(); ++at)
            for (const u8 accepts : ends_of(at))
                if (accepts != 0) add(useful_, at);
        spread(graph_, useful_, all_nodes(), successors::some);
    }

    /// Keeps the nodes that can reach an edge which does not put `eventuality` off. True if any went.
    SEMPER_COLD bool keep_fulfilling(u32 eventuality) {
        node_set kept = graph_.no_nodes();
        for (u32 at = 0; at < graph_.size(); ++at)
            for (u32 edge = graph_.out[at].first; edge < graph_.out[at].last && !has(kept, at); ++edge) {
                const std::span<const u32> put_off = signals_.runs.pending(pending_[edge]);
                if (has(useful_, at) && has(useful_, graph_.targets[edge]) &&
                    !std::binary_search(put_off.begin(), put_off.end(), eventuality))
                    add(kept, at);
            }
        spread(graph_, kept, copy_of(useful_), successors::some);
        std::swap(kept, useful_);
        return !std::equal(kept.begin(), kept.end(), useful_.begin());
    }

    // The subset construction. A member is twice a node, plus one on the side of the negation.

    SEMPER_SHARED u32 row_of_scratch() {
        bool has_side[2] = {};
        for (const u32 member : scratch_) has_side[member % 2] = true;
        if (!has_side[0]) return monitor_table::violated;
        if (!has_side[1]) return monitor_table::satisfied;
        scratch_.make_set(0);
        return monitor_table::first_open + sets_.intern(scratch_);
    }

    u32 successor(u32 set, u32 letter) {
        scratch_.clear();
        for (const u32 member : sets_[set]) {
            const std::size_t cell = std::size_t{member / 2} * letters_.live + letter;
            for (u32 edge = cells_[cell]; edge < cells_[cell + 1]; ++edge)
                if (has(useful_, graph_.targets[edge])) scratch_.push(2 * graph_.targets[edge] + member % 2);
        }
        return row_of_scratch();
    }

    [[nodiscard]] u32 ending(u32 set, u32 letter) const {
        for (const u32 member : sets_[set])
            if (member % 2 == 0 && ends_of(member / 2)[letter - letters_.live] != 0) return monitor_table::satisfied;
        return monitor_table::violated;
    }

    signal_formula signals_;
    monitor_letters letters_;
    std::size_t most_;
    interner<u32> nodes_;
    digraph graph_;
    buffer<u32> cells_;    // the first edge, by node and letter of an event
    buffer<u32> pending_;  // by edge
    buffer<u8> ends_;      // by node and letter past the end
    buffer<automaton::move> moves_;
    node_set useful_;
    interner<u32> sets_;
    number_stack scratch_;
};

}  // namespace semper::detail
