// Steps an automaton that is written out along a model's own objects, with no search around it.
//
// Several acceptance sets become one by a counter that waits for each in turn: see Baier and Katoen, "Principles of
// Model Checking" (2008).
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/logic/evaluation.hpp>
#include <semper/logic/syntax.hpp>

#include <utility>
#include <vector>

namespace semper::detail {

/// A state of a model, the actions that it offers, and the one taken, or null.
struct letter_view {
    const void* state;
    std::vector<const void*> offered;
    bool is_deadlock;
    const void* taken = nullptr;

    [[nodiscard]] bool satisfies(const node& f) const {
        return evaluate(f,
                        [this](const node& leaf) { return leaf.what == op::atom ? passes(*leaf.atom) : is_deadlock; });
    }

    [[nodiscard]] bool passes(const atom& test) const {
        if (test.about == atom::kind::state) return test.test(state, 0, 1) != 0;
        if (test.about == atom::kind::action) return taken != nullptr && test.test(taken, 0, 1) != 0;
        bool found = false;
        for (const void* action : offered) found = found || test.test(action, 0, 1) != 0;
        return found;
    }
};

/// The automaton's side of a product.
class table_runner {
public:
    struct place {
        int state, awaited;
        bool accepting;
    };

    SEMPER_COLD table_runner(automaton_table table, const model_schemas& model)
        : table_(std::move(table)), leaving_(table_.size()) {
        table_.bind(model);
        for (u32 e = 0; e < table_.edges.size(); ++e) leaving_[table_.edges[e].source].push_back(e);
    }

    [[nodiscard]] SEMPER_COLD std::vector<place> initial() const {
        std::vector<place> all;
        all.reserve(table_.initial.size());
        for (const u32 q : table_.initial)
            all.push_back({static_cast<int>(q), 0, table_.is_finite && table_.marks[q] != 0});
        return or_stuck(std::move(all));
    }

    [[nodiscard]] SEMPER_SHARED std::vector<place> after(int state, int awaited, const letter_view& letter) const {
        std::vector<truth> inputs, values(table_.labels.size(), truth::yes);
        inputs.reserve(table_.inputs.size());
        for (const automaton_table::input& each : table_.inputs)
            inputs.push_back(letter.satisfies(*each.test) ? truth::yes : truth::no);
        for (u32 gate = 1; gate < values.size(); ++gate) table_.labels.evaluate(gate, inputs.data(), values.data());
        std::vector<place> all;
        for (const u32 e : leaving_[static_cast<u32>(state)]) {
            const automaton_table::edge& edge = table_.edges[e];
            if (circuit::value(edge.label, values.data()) != truth::yes) continue;
            const u64 owed = table_.pending(edge) & ~low_bits(static_cast<u32>(awaited));
            if (table_.is_finite) all.push_back({static_cast<int>(edge.target), 0, table_.marks[edge.target] != 0});
            else all.push_back({static_cast<int>(edge.target), owed == 0 ? 0 : __builtin_ctzll(owed), owed == 0});
        }
        return or_stuck(std::move(all));
    }

    [[nodiscard]] bool is_finite() const { return table_.is_finite; }

    /// An accepting state that the letter leads to with no action, if it also leads to one with each action that it
    /// offers. Otherwise -1.
    [[nodiscard]] SEMPER_COLD int accepting_state(int state, letter_view letter) const {
        int found = -1;
        for (std::size_t i = 0; i <= letter.offered.size(); ++i) {
            letter.taken = i < letter.offered.size() ? letter.offered[i] : nullptr;
            found = -1;
            for (const place& at : after(state, 0, letter)) found = at.accepting ? at.state : found;
            if (found < 0) break;
        }
        return found;
    }

private:
    static std::vector<place> or_stuck(std::vector<place> all) {
        if (all.empty()) all.push_back({-1, 0, false});
        return all;
    }

    automaton_table table_;
    std::vector<std::vector<u32>> leaving_;
};

}  // namespace semper::detail
