// Lets an automaton that is written out follow the runs of a model.
//
// An automaton for bad prefixes becomes one for the runs that have them: its accepting states loop on every letter.
// States that accept nothing are dropped, so the search does not go where no violation can follow.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/automaton_states.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/logic/follower.hpp>
#include <semper/search/omega_graph.hpp>

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

/// The graph of a table, with its labels and one initial state.
SEMPER_COLD inline omega_graph graph_of(const automaton_table& table, budget& payer) {
    buffer<u32> first(payer, table.size(), none), next(payer, table.edges.size(), none);
    for (u32 e = next.count(); e-- > 0;) next[e] = std::exchange(first[table.edges[e].source], e);
    omega_graph made(payer);
    const auto add_edges = [&](u32 state) {
        if (table.is_finite && table.marks[state] != 0) return made.add_edge(circuit::top, state, 0);
        for (u32 e = first[state]; e != none; e = next[e])
            if (const automaton_table::edge& each = table.edges[e]; each.label != circuit::bottom)
                made.add_edge(each.label, each.target, table.pending(each));
    };
    for (u32 state = 0; state < table.size(); ++state, made.close_state()) add_edges(state);
    node_set is_added = made.no_nodes();
    for (const u32 state : table.initial) {
        if (!has(is_added, state)) add_edges(state);
        add(is_added, state);
    }
    made.close_state();
    return trimmed(made, table.initial.size() == 1 ? table.initial[0] : table.size());
}

/// It starts in state 0.
class table_follower final : public follower {
public:
    /// `inputs` has a function of `tests` for each input of the table. Those of `tests` are a letter's `propositions`.
    SEMPER_COLD table_follower(const automaton_table& table, circuit tests, const std::vector<u32>& inputs,
                               u32 propositions, budget& payer)
        : gates_(std::move(tests)), graph_(graph_of(table, payer)), parts_(graph_), all_sets_(low_bits(table.sets)),
          propositions_(propositions), sets_(payer), facts_(payer, graph_.size(), {}), seen_(payer), scratch_(payer),
          values_(payer), constants_(payer), accepting_(payer) {
        const std::vector<u32> copies = gates_.substitute(table.labels, inputs);
        for (u32& label : graph_.labels) label = circuit::image(copies, label);
        values_.resize(gates_.size(), truth::yes);
        sets_.intern({});
        for (u32 state = 0; state < graph_.size(); ++state)
            for (u32 e = graph_.out[state].first; e < graph_.out[state].last; ++e)
                if (graph_.targets[e] == state && graph_.labels[e] == circuit::top && graph_.pending[e] == 0)
                    facts_[state].accepts_all = true;
    }

    /// Whether each run that it accepts has a prefix after which it accepts all.
    [[nodiscard]] SEMPER_COLD bool is_finite() const {
        for (u32 state = 0; state < graph_.size(); ++state)
            if (parts_.is_on_accepting_cycle(state) && !facts_[state].accepts_all) return false;
        return true;
    }

    [[nodiscard]] std::span<const u32> pending(u32 set) const override { return sets_[set]; }
    std::span<const u32> reads(u32 state) override { return sets_[about(state).reads]; }
    bool may_accept(u32 state) override { return parts_.is_on_accepting_cycle(state); }

    SEMPER_COLD void moves(u32 state, const truth* letter, buffer<move>& out) override {
        evaluate(state, letter);
        for (u32 e = graph_.out[state].first; e < graph_.out[state].last; ++e) {
            if (!is_open(e)) continue;
            scratch_.clear();
            // With no acceptance sets, what is pending is an edge between components, which no cycle has.
            for (u64 left = graph_.pending[e] & all_sets_; left != 0; left &= left - 1) scratch_.push(lowest_bit(left));
            out.push_back({graph_.targets[e], sets_.intern(scratch_), 0});
        }
    }

    SEMPER_COLD bool is_settled(u32 state, const truth* letter) override {
        evaluate(state, letter);
        for (u32 e = graph_.out[state].first; e < graph_.out[state].last; ++e)
            if (facts_[graph_.targets[e]].accepts_all && is_open(e)) return true;
        return false;
    }

    bool accepts_constant(u32 state, const truth* letter) override {
        const u32 number = constants_.intern({reinterpret_cast<const u8*>(letter), propositions_});
        const std::size_t words = set_words(graph_.size());
        if (number * words == accepting_.size()) accepting_.append(states_that_accept(letter));
        return (accepting_[number * words + state / 64] >> state % 64 & 1) != 0;
    }

private:
    struct facts {
        u32 gates = none, reads = none;  // sets: the gates under its labels, and their inputs
        bool accepts_all = false;
    };

    [[nodiscard]] bool is_open(u32 edge) const {
        return circuit::value(graph_.labels[edge], values_.data()) == truth::yes;
    }

    SEMPER_COLD const facts& about(u32 state) {
        facts& known = facts_[state];
        if (known.reads != none) return known;
        seen_.clear();
        seen_.insert(0);
        for (u32 e = graph_.out[state].first; e < graph_.out[state].last; ++e) seen_.insert(graph_.labels[e] / 2);
        scratch_.clear();
        for (u32 at = 1; at < seen_.size(); ++at) {
            const circuit::gate gate = gates_[seen_[at]];
            if (gate.is_input()) scratch_.push(gate.right);
            else seen_.insert(std::array{gate.left / 2, gate.right / 2});
        }
        const u32 inputs = sorted_scratch();
        for (u32 at = 1; at < seen_.size(); ++at) scratch_.push(seen_[at]);
        known = {sorted_scratch(), inputs, known.accepts_all};
        return known;
    }

    u32 sorted_scratch() {
        scratch_.make_set(0);
        const u32 set = sets_.intern(scratch_);
        scratch_.clear();
        return set;
    }

    void evaluate(u32 state, const truth* letter) {
        const std::span<const u32> gates = sets_[about(state).gates];
        graph_.payer().spend(gates.size() + graph_.out[state].last - graph_.out[state].first);
        for (const u32 gate : gates) gates_.evaluate(gate, letter, values_.data());
    }

    SEMPER_COLD node_set states_that_accept(const truth* letter) {
        for (u32 gate = 1; gate < gates_.size(); ++gate) gates_.evaluate(gate, letter, values_.data());
        omega_graph open(graph_.payer());
        for (u32 state = 0; state < graph_.size(); ++state, open.close_state())
            for (u32 e = graph_.out[state].first; e < graph_.out[state].last; ++e)
                if (is_open(e)) open.add_edge(circuit::top, graph_.targets[e], graph_.pending[e]);
        const omega_components parts(open);
        node_set live = open.no_nodes();
        for (u32 state = 0; state < open.size(); ++state)
            if (parts.is_live(state)) add(live, state);
        return live;
    }

    circuit gates_;
    omega_graph graph_;
    omega_components parts_;
    u64 all_sets_;
    u32 propositions_;
    interner<u32> sets_;
    buffer<facts> facts_;  // by state
    formula_set seen_;
    number_stack scratch_;
    buffer<truth> values_;    // by gate
    interner<u8> constants_;  // the letters of terminal states
    buffer<u64> accepting_;   // for each of those, the states that accept it for ever
};

}  // namespace semper::detail
