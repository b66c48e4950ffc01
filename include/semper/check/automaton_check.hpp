// Checks that an automaton accepts no fair run of a model, by the search that checks LTL.
#pragma once

#include <semper/check/free_atoms.hpp>
#include <semper/check/job.hpp>
#include <semper/check/property.hpp>
#include <semper/check/temporal.hpp>
#include <semper/core/base.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/search/table_follower.hpp>

#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

/// For bad prefixes: an implication whose left side starts one, as `refund` does in `.* refund .* ship`. If that is
/// never true, a pass means little. Null if one step can complete a bad prefix, or if a label is no single input.
SEMPER_COLD inline node_ptr trigger_of(const automaton_table& table, budget& payer) {
    // The idle states are those that the automaton reaches whatever it reads.
    const omega_graph graph = graph_of(table, payer);
    buffer<u8> is_idle(payer, graph.size(), 0), is_listed(payer, table.inputs.size(), 0);
    first_use_numbers idle(payer, graph.size(), 0);
    for (u32 i = 0; i < idle.size(); ++i) {
        is_idle[idle.original(i)] = 1;
        for (u32 e = graph.out[idle.original(i)].first; e < graph.out[idle.original(i)].last; ++e)
            if (graph.labels[e] == circuit::top) idle(graph.targets[e]);
    }
    const omega_components parts(graph);
    std::vector<node_ptr> starts;
    bool may_wait = false;
    for (u32 i = 0; i < idle.size(); ++i)
        for (u32 e = graph.out[idle.original(i)].first; e < graph.out[idle.original(i)].last; ++e) {
            const circuit::gate label = table.labels[graph.labels[e] / 2];
            if (parts.is_on_accepting_cycle(graph.targets[e])) return nullptr;
            may_wait = may_wait || is_idle[graph.targets[e]] != 0 || parts.is_on_cycle(idle.original(i));
            if (is_idle[graph.targets[e]] != 0) continue;
            if (!label.is_input() || graph.labels[e] % 2 != 0) return nullptr;
            if (std::exchange(is_listed[label.right], 1) == 0) push(starts, table.inputs[label.right].test);
        }
    if (starts.empty()) return nullptr;
    // An action on the right keeps the left side a formula of its own.
    const node_ptr rule = make_node(op::implication, make_chain(op::disjunction, std::move(starts)),
                                    make_caption("avoiding the rest of a bad prefix", atom::kind::action));
    return may_wait ? make_node(op::always, rule) : rule;
}

/// The inputs of a table as functions of a lowering's propositions.
SEMPER_COLD inline std::vector<u32> lower_inputs(const std::vector<node_ptr>& tests, lowering& logic, circuit& gates) {
    std::vector<u32> functions;
    functions.reserve(tests.size());
    for (const node_ptr& each : tests)
        functions.push_back(fold(*each, gates, [&](const node& part) {
            if (!lowering::is_leaf(part)) return none;
            return gates.input(logic.formulas.proposition(logic.lower(part, true, false).formula));
        }));
    return functions;
}

/// `make` gives the automaton, with its text bound, and may run into a limit. `claim` is for the report.
template <class Make>
void check_automaton(job& work, std::span<const constraint> constraints, std::string_view claim, const Make& make) {
    node_ptr& tree = work.out.for_report.property;
    tree = work.grouped = make_node(op::bottom);  // no part of a formula is to blame
    work.conduct([&] {
        const fairness_sets fair = fairness_of(work, constraints);
        const automaton_table table = make();
        // The warnings look for triggers and for `deadlock` in the tree. No trigger counts under an equivalence.
        std::vector<node_ptr> tests, parts;
        for (const automaton_table::input& each : table.inputs) {
            push(tests, group_conditions(each.test));
            push(parts, make_node(op::equivalence, make_node(op::next, tests.back()), work.grouped));
        }
        const node_ptr triggers = table.is_finite && !table.triggers ? trigger_of(table, work.payer()) : table.triggers;
        push(parts, make_node(op::next, work.grouped));
        if (triggers) push(parts, group_conditions(triggers));
        tree = new_node(op::conjunction, std::move(parts));

        add_action_tests(work, constraints);
        temporal_check search(work, *tree, fair);
        circuit gates;
        const std::vector<u32> inputs = lower_inputs(tests, search.logic, gates);
        table_follower bad(table, std::move(gates), inputs, search.logic.meanings.count(), work.payer());
        search.exclude({bad, 0, bad.is_finite()});
    });
    work.grouped = std::exchange(tree, make_caption(claim));  // the job's conditions refer to it
}

}  // namespace semper::detail
