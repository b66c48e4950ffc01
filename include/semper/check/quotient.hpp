// The smallest model that is bisimilar to a given one.
#pragma once

#include <semper/check/equivalence.hpp>
#include <semper/check/side.hpp>
#include <semper/core/base.hpp>
#include <semper/model/lts.hpp>

#include <array>
#include <memory>

namespace semper::detail {

/// A state for each class, numbered in the order in which a breadth-first search of the model meets them.
SEMPER_SHARED inline lts make_quotient(side& model, bisimulation kind) {
    const equivalence alike(std::array{&model}, kind, true);
    model.refuse_cuts("a quotient");
    const state_graph& states = model.graph();
    budget& payer = model.payer();
    const partition& classes = alike.classes();
    buffer<u32> number(payer, classes.size(), none), leaders(payer);
    for (u32 state = 0; state < states.size(); ++state)
        if (const u32 leader = alike.leader(0, state); number[classes[leader]] == none) {
            number[classes[leader]] = leaders.count();
            leaders.push_back(leader);
        }

    std::size_t arrow_count = 0;
    for (const u32 leader : leaders) arrow_count += alike.graph[leader].size();
    payer.charge(8 * arrow_count + 12 * leaders.size());
    const auto table = std::make_shared<lts_table>();
    table->arrows.reserve(arrow_count);
    table->starts.reserve(leaders.size() + 1);
    table->is_final.resize(leaders.size());
    table->labels = model.words.atoms;
    if (model.sees_atoms()) table->action_names.emplace_back("step");
    else table->action_names = model.words.actions;

    buffer<u64> moves(payer);
    const auto list_moves = [&](u32 leader) {
        moves.clear();
        for (const u64 move : alike.graph[leader])
            moves.push_back(make_move(move_letter(move), number[classes[move_target(move)]]));
        sort_distinct(moves);
        payer.spend(1 + moves.size());
    };
    for (u32 state = 0; state < leaders.size(); ++state) {
        list_moves(leaders[state]);
        bool is_all_optional = !moves.empty();
        for (const u64 move : moves) {
            is_all_optional = is_all_optional && (move_letter(move) & letters::optional) != 0;
            const u32 letter = move_letter(move), named = model.sees_atoms() ? letter % 2 : letter - letters::first;
            if (letter == letters::finish) table->is_final[state] = true;
            else if (letter == letters::diverge) table->arrows.push_back({0, state});
            else if (letter != letters::stall)
                table->arrows.push_back({letter < letters::first ? letter : named + 2, move_target(move)});
        }
        // With no `stall` or `finish` among its moves the class is not terminal, and only a silent cycle can say so.
        if (is_all_optional) table->arrows.push_back({0, state});
        table->starts.push_back(static_cast<u32>(table->arrows.size()));
        if (model.sees_atoms()) table->values.push_back(model.words.values_of(alike.graph.colours[leaders[state]]));
    }
    list_moves(alike.root(0));
    for (const u64 move : moves) table->initial.push_back(move_target(move));
    return lts(table);
}

}  // namespace semper::detail
