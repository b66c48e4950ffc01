// Translates LTL formulas over free propositions into whole automata, whose labels are sets of letters.
//
// It explores the automaton that checks build lazily, and then reduces it. The cost is exponential in the formula.
#pragma once

#include <semper/check/free_atoms.hpp>
#include <semper/check/property.hpp>
#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/logic/automaton.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/logic/letter_sets.hpp>
#include <semper/logic/ltl.hpp>
#include <semper/search/omega_graph.hpp>
#include <semper/search/omega_reduction.hpp>
#include <semper/search/omega_safety.hpp>

#include <array>
#include <bit>
#include <utility>
#include <vector>

namespace semper::detail {

/// Operations on sets of letters recurse this deep.
inline constexpr u32 max_propositions = 2000;

class translator {
public:
    explicit translator(budget& payer, model_schemas model = {})
        : atoms(std::move(model)), sets(payer), formulas(payer), lazy_(formulas, payer), numbers_(payer),
          conditions_(payer) {}

    free_atoms atoms;
    letter_sets sets;
    ltl formulas;

    /// `f` as a formula of `formulas`.
    SEMPER_COLD u32 read(const node_ptr& f) {
        const node_ptr plain = within_limits(atoms.abstract(f));
        if (plain->has_branching)
            refuse_argument(
                {"only LTL has an automaton over words, but ", to_text(*f), " has a branching or past-time operator"});
        if (atoms.size() > max_propositions) refuse_argument({"the formula has more than 2,000 different atoms"});
        validate_part(*plain, *plain, false, false);
        read_ = read_ ? make_node(op::equivalence, read_, plain) : plain;
        return lower(*group_conditions(plain));
    }

    /// Each state of the result accepts some word, unless there is none.
    SEMPER_COLD omega_graph translate(u32 formula) {
        budget& payer = sets.payer();
        const buffer<truth> letter(payer, conditions_.size(), truth::unknown);
        buffer<follower::move> moves(payer);
        omega_graph graph(payer);  // whose edges have the automaton's own sets as pending
        interner<u32> states(payer);
        edge_list list(sets);
        for (states.intern(std::array{lazy_.state_of(formula)}); graph.size() < states.size();
             list.close_state(graph)) {
            admit_states(payer, states.size());
            moves.clear();
            lazy_.moves(states[graph.size()][0], letter.data(), moves);
            for (const follower::move& each : moves)
                if (const u32 letters = letters_of(each); letters != letter_sets::empty)
                    list.edges.push_back({letters, states.intern({&each.target, 1}), each.pending});
        }
        if (!number_eventualities(graph, false) && !number_eventualities(graph, true))
            refuse_argument({"the formula needs more than 64 acceptance sets"});
        return reduced(graph, sets);
    }

    /// The violations of `formula` that have a prefix that cannot be repaired. See `bad_prefix_builder`.
    SEMPER_COLD omega_graph early_violations(u32 formula, bool is_whole) {
        const omega_graph closed = closure_of(translate(formula), sets);
        return bad_prefix_builder(closed, sets).build(is_whole);
    }

    /// The other violations.
    SEMPER_COLD omega_graph late_violations(u32 formula) {
        const omega_graph closed = closure_of(translate(formula), sets);
        return reduced(intersection(translate(formula ^ 1), closed, sets), sets);
    }

    /// An automaton over the formulas that were read, in the form that outlives the budget.
    SEMPER_COLD automaton_table tabulate(const omega_graph& graph) {
        automaton_table table;
        table.inputs = atoms.inputs(read_);
        table.initial.push_back(0);
        table.marks.resize(graph.size());
        const omega_components parts(graph);
        u64 used = 0;
        for (u32 state = 0; state < graph.size(); ++state)
            for (u32 e = graph.out[state].first; e < graph.out[state].last; ++e)
                if (parts.is_inner(state, e)) used |= parts.is_on_accepting_cycle(state) ? graph.pending[e] : 1;
        table.sets = static_cast<u32>(64 - std::countl_zero(used));
        sets.payer().charge(graph.targets.size() * sizeof(automaton_table::edge));
        table.edges.reserve(graph.targets.size());
        buffer<u32> labels(sets.payer(), sets.size(), none);
        for (u32 state = 0; state < graph.size(); ++state)
            for (u32 e = graph.out[state].first; e < graph.out[state].last; ++e)
                table.edges.push_back({state, label_of(graph.labels[e], table.labels, labels), graph.targets[e],
                                       low_bits(table.sets) & ~graph.pending[e]});
        return table;
    }

private:
    SEMPER_COLD u32 lower(const node& f) {
        return fold(f, formulas, [this](const node& part) {
            if (is_condition(part)) return condition(part);
            if (!is_path_operator(part.what)) return none;
            const u32 a = lower(*part.operands[0]);
            if (part.what == op::next) return formulas.next(a);
            if (part.what == op::always) return formulas.always(a);
            if (part.what == op::eventually) return formulas.eventually(a);
            const u32 b = lower(*part.operands[1]);
            if (part.what == op::until) return formulas.until(a, b);
            return part.what == op::weak_until ? formulas.weak_until(a, b) : formulas.release(a, b);
        });
    }

    /// The tableau sees a whole condition as one proposition, and so does not multiply it out.
    SEMPER_COLD u32 condition(const node& f) {
        const u32 letters = fold(f, sets, [this](const node& part) {
            return part.what == op::atom ? sets.with(atoms.proposition(part)) : none;
        });
        if (letters <= letter_sets::empty) return letters == letter_sets::all ? ltl::top : ltl::bottom;
        numbers_.resize(sets.size(), none);
        if (numbers_[letters / 2] == none) {
            numbers_[letters / 2] = conditions_.count();
            conditions_.push_back(letters & ~1U);
        }
        return formulas.literal(numbers_[letters / 2], letters % 2 == 0);
    }

    u32 letters_of(const follower::move& each) {
        u32 letters = letter_sets::all;
        const std::span<const u32> guard = lazy_.guard(each.guard);
        for (std::size_t i = guard.size(); i-- > 0;)
            letters = sets.both(letters, conditions_[formulas.proposition(guard[i])] ^
                                             (formulas.kind(guard[i]) == ltl::op::positive ? 0 : 1));
        return letters;
    }

    /// Gives a bit to each eventuality that is pending on a cycle. `is_local` starts anew in each component.
    SEMPER_COLD bool number_eventualities(omega_graph& graph, bool is_local) {
        const omega_components parts(graph);
        interner<u32> known(graph.payer());
        buffer<u32> counts(graph.payer(), parts.size(), 0), bits(graph.payer());
        buffer<u64> masks(graph.payer(), graph.pending.size(), 0);
        for (u32 state = 0; state < graph.size(); ++state)
            for (u32 e = graph.out[state].first; e < graph.out[state].last; ++e) {
                const u32 scope = is_local ? parts[state] : 0;
                const auto pending = static_cast<u32>(parts.is_inner(state, e) ? graph.pending[e] : 0);
                for (const u32 eventuality : lazy_.pending(pending)) {
                    const u32 number = known.intern(std::array{scope, eventuality});
                    if (number == bits.size()) bits.push_back(counts[scope]++);
                    if (bits[number] == max_acceptance_sets) return false;
                    masks[e] |= u64{1} << bits[number];
                }
            }
        graph.pending = std::move(masks);
        return true;
    }

    SEMPER_COLD u32 label_of(u32 letters, circuit& gates, buffer<u32>& known) {
        if (letters <= letter_sets::empty) return letters == letter_sets::all ? circuit::top : circuit::bottom;
        if (known[letters / 2] == none) {
            const u32 set = letters & ~1U, p = sets.first(set), input = gates.input(p);
            const u32 low = label_of(sets.given(set, p, false), gates, known);
            const u32 high = label_of(sets.given(set, p, true), gates, known);
            // The high half of a plain set is never empty, and where either half is whole the other needs no guard.
            const u32 one = low == circuit::top ? high : gates.both(input, high);
            known[letters / 2] = gates.either(one, high == circuit::top ? low : gates.both(input ^ 1, low));
        }
        return known[letters / 2] ^ (letters & 1);
    }

    automaton lazy_;
    buffer<u32> numbers_;     // by half a set of letters: its proposition in `formulas`
    buffer<u32> conditions_;  // by proposition in `formulas`: its letters
    node_ptr read_;           // has every formula that was read
};

}  // namespace semper::detail
