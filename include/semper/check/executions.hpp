// A model's behaviour to a depth, listed in full: its execution tree, and the executions, paths and traces in that
// (Baier and Katoen, "Principles of Model Checking", 2.1.1 and 3.2). Time and memory are those of the answer, which
// may be exponential in the depth.
#pragma once

#include <semper/check/possible_states.hpp>
#include <semper/check/result.hpp>
#include <semper/check/within_budget.hpp>
#include <semper/core/description.hpp>
#include <semper/core/print.hpp>
#include <semper/model/transition_list.hpp>
#include <semper/model/value_table.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace semper {

/// A model unrolled from each of its initial states. It prints as an outline.
template <model Model>
class execution_tree {
public:
    struct node {
        typename Model::state state;
        std::optional<typename Model::action> action;  ///< That leads here. A root has none.
        std::size_t parent;                            ///< `unlimited` for a root.
        std::size_t depth;
        std::size_t choice;  ///< Which of its parent's transitions it is, or which initial state.
        bool is_leaf = true;
    };

    /// Reaching a limit is a `limit_error`.
    execution_tree(const Model& system, std::size_t depth, options limits = {}) : types_(detail::schemas_of(system)) {
        limits.max_depth = std::min(depth, limits.max_depth);
        detail::within_budget(system, limits, [&](detail::job& task) {
            detail::sweep_all(task, false);  // so that a broken model is shown with its trace
            grow(system, limits.max_depth, task.payer());
        });
    }

    std::vector<node> nodes;  ///< In depth-first order.

    friend std::ostream& operator<<(std::ostream& out, const execution_tree& tree) {
        for (const node& each : tree.nodes) {
            out << std::string(2 * each.depth, ' ');
            if (each.action) out << detail::to_text({tree.types_.action, std::addressof(*each.action)}) << " -> ";
            out << detail::to_text({tree.types_.state, std::addressof(each.state)}) << '\n';
        }
        return out;
    }

private:
    void grow(const Model& system, std::size_t depth, detail::budget& payer) {
        std::vector<node> waiting;
        const auto first = detail::initial_list(system);
        for (std::size_t i = first.size(); i-- > 0;) waiting.push_back({first[i].value, std::nullopt, unlimited, 0, i});
        while (!waiting.empty()) {
            payer.spend();
            payer.charge(3 * sizeof(node));  // a vector that doubles holds three for a moment
            node& at = nodes.emplace_back(std::move(waiting.back()));
            waiting.pop_back();
            if (at.depth == depth) continue;
            const detail::transition_list<Model> steps(system, at.state);
            const std::size_t before = waiting.size();
            for (std::size_t i = steps.size(); i-- > 0;)
                if (!steps[i].is_cut)
                    waiting.push_back({steps[i].target, steps[i].action, nodes.size() - 1, at.depth + 1, i});
            at.is_leaf = waiting.size() == before;
        }
    }

    detail::model_schemas types_;
};

namespace detail {

/// Calls `visit(branch, payer)` with the nodes from a root to each leaf.
template <class Model, class Visitor>
void for_each_branch(const Model& system, std::size_t depth, const options& limits, const Visitor& visit) {
    const execution_tree<Model> tree(system, depth, limits);
    detail::within_budget(system, limits, [&](job& task) {
        std::vector<const typename execution_tree<Model>::node*> branch;
        for (const auto& each : tree.nodes) {
            branch.resize(each.depth);
            branch.push_back(&each);
            task.payer().spend(each.is_leaf ? branch.size() : 1);
            if (each.is_leaf) visit(branch, task.payer());
        }
    });
}

/// The distinct sequences that `add(node, sequence)` makes of the branches.
template <class T, class Model, class Add>
std::vector<std::vector<T>> distinct_branches(const Model& system, std::size_t depth, const options& limits,
                                              const Add& add) {
    value_table<std::vector<T>> found;
    detail::for_each_branch(system, depth, limits, [&](const auto& branch, budget& payer) {
        std::vector<T> sequence;
        for (const auto* each : branch) add(*each, sequence);
        if (const u32 known = found.size(); found.add(sequence) == known) payer.charge(2 * sequence.size() * sizeof(T));
    });
    return found.values();
}

}  // namespace detail

/// Every run from an initial state, cut after `depth` steps unless it ends before.
template <model Model>
[[nodiscard]] std::vector<trace<Model>> executions(const Model& system, std::size_t depth, const options& limits = {}) {
    std::vector<trace<Model>> all;
    const auto facts = detail::schemas_of(system).more;
    detail::for_each_branch(system, depth, limits, [&](const auto& branch, detail::budget& payer) {
        payer.charge(branch.size() * sizeof *branch[0] + sizeof(trace<Model>));
        trace<Model>& run = all.emplace_back();
        run.description = facts;
        for (const auto* each : branch) {
            run.states.push_back(each->state);
            if (each->action) run.actions.push_back(*each->action);
            detail::append(run.code, {each->action ? " " : "", each->choice});
        }
    });
    return all;
}

/// The distinct sequences of states in those executions.
template <model Model>
[[nodiscard]] auto paths(const Model& system, std::size_t depth, const options& limits = {}) {
    return detail::distinct_branches<typename Model::state>(
        system, depth, limits, [](const auto& at, auto& path) { path.push_back(at.state); });
}

/// The distinct sequences of visible actions in those executions.
template <model Model>
[[nodiscard]] auto traces(const Model& system, std::size_t depth, const options& limits = {}) {
    const detail::silence is_silent(system);
    return detail::distinct_branches<typename Model::action>(system, depth, limits, [&](const auto& at, auto& word) {
        if (at.action && !is_silent(*at.action)) word.push_back(*at.action);
    });
}

/// The distinct sequences of the states' labels in those executions.
template <model Model>
    requires detail::has_description<Model>
[[nodiscard]] auto label_traces(const Model& system, std::size_t depth, const options& limits = {}) {
    const auto facts = detail::schemas_of(system).more;
    return detail::distinct_branches<std::vector<std::string>>(system, depth, limits, [&](const auto& at, auto& word) {
        std::vector<std::string>& labels = word.emplace_back();
        for (std::size_t i = 0; i < facts->labels.size(); ++i)
            if (facts->has_label(std::addressof(at.state), i)) labels.push_back(facts->labels[i]);
    });
}

/// Whether some run starts with these visible actions.
template <model Model, class Word = std::initializer_list<typename Model::action>>
[[nodiscard]] bool has_trace(const Model& system, const Word& word, const options& limits = {}) {
    bool is_possible = true;
    detail::within_budget(system, limits, [&](detail::job& task) {
        detail::possible_states<Model> now(system, task.payer());
        is_possible = now.start([](const auto&) { return true; });
        if (!is_possible) throw detail::broken_model("it has no initial state");
        for (const auto& letter : word) {
            const typename Model::action wanted = letter;  // NOLINT(performance-unnecessary-copy-initialization)
            is_possible =
                is_possible && now.advance([&](const auto& move) { return detail::same(move.action, wanted); });
        }
    });
    return is_possible;
}

}  // namespace semper
