// CTL* under fairness by the textbook: a full tableau for each path formula (Clarke, Grumberg and Hamaguchi, 1994),
// and a search for fair cycles that tries every subset of the strong constraints. Exponential in both.
#pragma once

#include "support/ctl_formula.hpp"
#include "support/graph.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace support {

/// A place in a run: a vertex and the action taken from it. A terminal vertex repeats with action -1.
struct position {
    int vertex, action, target;
};

/// Sets a flag to `value`, and returns whether that changed it.
inline bool change(char& flag, char value) { return std::exchange(flag, value) != value; }

/// The strongly connected components among the `allowed` nodes that have a cycle (Kosaraju).
inline std::vector<std::vector<std::size_t>> cyclic_components(const std::vector<std::vector<std::size_t>>& after,
                                                               const std::vector<std::vector<std::size_t>>& before,
                                                               const std::vector<char>& allowed) {
    std::vector<char> unseen = allowed;
    std::vector<std::size_t> order, tried(allowed.size()), stack;
    for (std::size_t root = 0; root < allowed.size(); ++root) {
        if (change(unseen[root], 0)) stack.push_back(root);
        while (!stack.empty()) {
            const std::size_t top = stack.back();
            if (tried[top] == after[top].size()) {
                order.push_back(top);
                stack.pop_back();
            } else if (const std::size_t next = after[top][tried[top]++]; change(unseen[next], 0)) {
                stack.push_back(next);
            }
        }
    }
    std::vector<std::vector<std::size_t>> all;
    unseen = allowed;
    for (; !order.empty(); order.pop_back()) {
        const std::size_t root = order.back();
        if (!change(unseen[root], 0)) continue;
        stack = {root};
        for (std::size_t i = 0; i < stack.size(); ++i)
            for (const std::size_t next : before[stack[i]])
                if (change(unseen[next], 0)) stack.push_back(next);
        if (stack.size() > 1 || std::count(after[root].begin(), after[root].end(), root) > 0) all.push_back(stack);
    }
    return all;
}

/// Formulas are known by their address, so each must outlive this.
class naive_checker {
public:
    explicit naive_checker(const graph& of) : graph_(of), positions_at_(of.vertices.size()) {
        for (int v = 0; v < static_cast<int>(of.vertices.size()); ++v) {
            for (const graph::edge& each : of.at(v).edges) positions_.push_back({v, each.action, each.target});
            if (of.at(v).edges.empty()) positions_.push_back({v, -1, v});
        }
        for (std::size_t i = 0; i < positions_.size(); ++i)
            positions_at_[static_cast<std::size_t>(positions_[i].vertex)].push_back(i);
    }

    /// Whether a state formula is true at `v`, or a path formula on all fair runs from there.
    bool holds(const ctl& f, int v) { return f.is_path() ? !can_be(false, f, v) : value(f, {v, -1, v}, {}, 0); }

    bool is_fair(int v) { return can_be(true, truth_, v); }

    /// Whether `f` is `wanted` on some fair run that takes the steps `prefix`, and then goes on from `v`.
    bool can_be(bool wanted, const ctl& f, int v, const std::vector<position>& prefix = {}) {
        const tableau& table = tableau_of(f);
        for (const std::size_t first : positions_at_[static_cast<std::size_t>(v)])
            for (unsigned last_guess = 0; last_guess < table.guesses; ++last_guess) {
                if (table.is_live[first * table.guesses + last_guess] == 0) continue;
                position at = positions_[first];
                unsigned guess = last_guess;
                for (std::size_t i = prefix.size(); i-- > 0; at = prefix[i]) guess = earlier(table.parts, at, guess);
                if (value(f, at, table.parts, guess) == wanted) return true;
            }
        return false;
    }

    /// Whether it is fair to pass these positions, and no others, for ever.
    static bool is_fair_cycle(const graph& of, const std::vector<position>& cycle) {
        for (const graph::constraint& each : of.fairness) {
            bool taken = false, always = true, sometimes = false;
            for (const position& at : cycle) {
                taken = taken || (at.action >= 0 && (each.actions >> at.action & 1) != 0);
                always = always && of.enables(at.vertex, each.actions);
                sometimes = sometimes || of.enables(at.vertex, each.actions);
            }
            if (!taken && (each.how == graph::strength::unconditional || always ||
                           (each.how == graph::strength::strong && sometimes)))
                return false;
        }
        return true;
    }

private:
    using formulas = std::vector<const ctl*>;

    /// A node is a position and a guess. Bit i of a guess says whether `parts[i]`, or for `X` its operand, is true at
    /// the next position. A node is live if a fair run starts there on which all the guesses are right.
    struct tableau {
        formulas parts;
        unsigned guesses = 0;
        std::vector<char> is_live;
    };

    static void list_parts(const ctl& f, formulas& out) {
        if (f.is_branching()) return;
        if (f.is_temporal()) out.push_back(&f);
        for (const ctl& each : f.operands) list_parts(each, out);
    }

    bool value(const ctl& f, position at, const formulas& parts, unsigned guess) {
        const auto operand = [&](std::size_t i) { return value(f.operands[i], at, parts, guess); };
        const auto later = [&] {
            return (guess >> (std::find(parts.begin(), parts.end(), &f) - parts.begin()) & 1) != 0;
        };
        switch (f.op[0]) {
        case 't': return true;
        case 'f': return false;
        case 'p': return (graph_.at(at.vertex).labels >> f.index & 1) != 0;
        case 'a': return at.action == f.index;
        case 'e': return graph_.enables(at.vertex, 1U << f.index);
        case 'd': return graph_.is_deadlock(at.vertex);
        case 'i': return operand(0);
        case '!': return !operand(0);
        case '&': return operand(0) && operand(1);
        case '|': return operand(0) || operand(1);
        case '-': return !operand(0) || operand(1);
        case '<': return operand(0) == operand(1);
        case 'X': return later();
        case 'F': return operand(0) || later();
        case 'G': return operand(0) && later();
        case 'U':
        case 'W': return operand(1) || (operand(0) && later());
        case 'R': return operand(1) && (operand(0) || later());
        default: return branches(f, at.vertex);
        }
    }

    bool branches(const ctl& f, int v) {
        std::vector<char>& known = known_[&f];
        if (known.empty()) {
            const bool sought = f.op[0] == 'E';
            for (int u = 0; u < static_cast<int>(graph_.vertices.size()); ++u) {
                bool found = f.op.size() == 1 && can_be(sought, f.operands[0], u);
                for (const graph::edge& each : graph_.at(u).edges)
                    found = found ||
                            (f.op.size() == 2 && is_fair(each.target) && holds(f.operands[0], each.target) == sought);
                known.push_back(found == sought ? 1 : 0);
            }
        }
        return known[static_cast<std::size_t>(v)] != 0;
    }

    /// The only right guess at the position before.
    unsigned earlier(const formulas& parts, position at, unsigned guess) {
        unsigned result = 0;
        for (std::size_t i = 0; i < parts.size(); ++i)
            if (value(parts[i]->op[0] == 'X' ? parts[i]->operands[0] : *parts[i], at, parts, guess)) result |= 1U << i;
        return result;
    }

    const tableau& tableau_of(const ctl& f) {
        tableau& table = tableaux_[&f];
        if (table.guesses != 0) return table;
        list_parts(f, table.parts);
        const unsigned guesses = table.guesses = 1U << table.parts.size();
        const std::size_t size = positions_.size() * guesses;
        std::vector<unsigned> guess_before(size);
        for (std::size_t n = 0; n < size; ++n)
            guess_before[n] = earlier(table.parts, positions_[n / guesses], static_cast<unsigned>(n % guesses));
        std::vector<std::vector<std::size_t>> after(size), before(size);
        for (std::size_t from = 0; from < positions_.size(); ++from)
            for (const std::size_t to : positions_at_[static_cast<std::size_t>(positions_[from].target)])
                for (std::size_t n = to * guesses; n < (to + 1) * guesses; ++n) {
                    before[n].push_back(from * guesses + guess_before[n]);
                    after[before[n].back()].push_back(n);
                }

        std::vector<std::size_t> todo;
        for (const unsigned avoided : avoidable_actions()) {
            std::vector<char> allowed(size);
            for (std::size_t n = 0; n < size; ++n)
                allowed[n] = graph_.enables(positions_[n / guesses].vertex, avoided) ? 0 : 1;
            for (const auto& component : cyclic_components(after, before, allowed))
                if (is_good(table, component)) todo.push_back(component[0]);
        }
        table.is_live.resize(size);
        for (std::size_t i = 0; i < todo.size(); ++i)
            if (const std::size_t n = todo[i]; change(table.is_live[n], 1))
                todo.insert(todo.end(), before[n].begin(), before[n].end());
        return table;
    }

    /// For each subset of the strong constraints, their actions: a cycle may be fair by never enabling these.
    [[nodiscard]] std::vector<unsigned> avoidable_actions() const {
        std::vector<unsigned> all{0};
        for (const graph::constraint& each : graph_.fairness)
            for (std::size_t i = each.how == graph::strength::strong ? all.size() : 0; i-- > 0;)
                if (std::count(all.begin(), all.end(), all[i] | each.actions) == 0)
                    all.push_back(all[i] | each.actions);
        return all;
    }

    bool is_good(const tableau& table, const std::vector<std::size_t>& component) {
        std::vector<position> cycle;
        cycle.reserve(component.size());
        for (const std::size_t n : component) cycle.push_back(positions_[n / table.guesses]);
        bool good = is_fair_cycle(graph_, cycle);
        for (const ctl* part : table.parts) {
            // A true `U` or `F` must see its last operand true some time, and a false `G`, `R` or `W` must be refuted.
            const bool owing = part->op == "U" || part->op == "F";
            bool settled = part->op == "X";
            for (std::size_t i = 0; good && !settled && i < cycle.size(); ++i) {
                const auto guess = static_cast<unsigned>(component[i] % table.guesses);
                settled = value(*part, cycle[i], table.parts, guess) != owing ||
                          value(part->operands[part->op == "W" ? 0 : part->operands.size() - 1], cycle[i], table.parts,
                                guess) == owing;
            }
            good = good && settled;
        }
        return good;
    }

    const graph& graph_;
    const ctl truth_{"true"};
    std::vector<position> positions_;
    std::vector<std::vector<std::size_t>> positions_at_;
    std::map<const ctl*, tableau> tableaux_;
    std::map<const ctl*, std::vector<char>> known_;
};

}  // namespace support
