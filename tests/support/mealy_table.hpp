// Complete Mealy machines as plain tables, with naive answers about them.
#pragma once

#include <semper/model/mealy.hpp>

#include "support/dice.hpp"

#include <cstddef>
#include <set>
#include <utility>
#include <vector>

namespace support {

using words = std::vector<std::vector<int>>;

struct mealy_table {
    struct cell {
        int target, output;
    };

    int states, inputs, outputs;
    std::vector<cell> cells{};

    static mealy_table random(dice& roll, int states, int inputs, int outputs) {
        mealy_table made{states, inputs, outputs};
        for (int i = 0; i < states * inputs; ++i)
            made.cells.push_back({roll.below(states), roll.one_in(2) ? 0 : roll.below(outputs)});
        return made;
    }

    [[nodiscard]] const cell& at(int s, int input) const {
        const int index = s * inputs + input;
        return cells[static_cast<std::size_t>(index)];
    }

    [[nodiscard]] semper::mealy<int, int, int> machine() const {
        semper::mealy<int, int, int> made(0);
        for (int s = 0; s < states; ++s)
            for (int input = 0; input < inputs; ++input) made.edge(s, input, at(s, input).output, at(s, input).target);
        return made;
    }

    /// The length of a shortest word that tells its state `mine` from the other's `theirs`, or 0.
    [[nodiscard]] std::size_t distance(const mealy_table& other, int mine = 0, int theirs = 0) const {
        std::set<std::pair<int, int>> seen{{mine, theirs}}, level = seen;
        for (std::size_t length = 1; !level.empty(); ++length)
            for (const auto& [s, t] : std::exchange(level, {}))
                for (int input = 0; input < inputs; ++input) {
                    const cell a = at(s, input), b = other.at(t, input);
                    if (a.output != b.output) return length;
                    if (seen.emplace(a.target, b.target).second) level.emplace(a.target, b.target);
                }
        return 0;
    }

    [[nodiscard]] bool kills(const mealy_table& other, const words& suite) const {
        for (const std::vector<int>& word : suite) {
            int s = 0, t = 0;
            for (const int input : word) {
                const cell a = at(s, input), b = other.at(t, input);
                if (a.output != b.output) return true;
                s = a.target;
                t = b.target;
            }
        }
        return false;
    }

    /// How many inequivalent mutants of one output or target pass the suite. It tries one in `sparseness`.
    [[nodiscard]] int survivors(const words& suite, int sparseness = 1) const {
        dice roll(1);
        mealy_table mutant = *this;
        int count = 0;
        for (cell& changed : mutant.cells) {
            const cell right = changed;
            for (int fault = 0; fault < states + outputs + 1; ++fault) {
                changed = fault < states ? cell{fault, right.output} : cell{right.target, fault - states};
                if (roll.one_in(sparseness) && !kills(mutant, suite) && distance(mutant) != 0) ++count;
            }
            changed = right;
        }
        return count;
    }
};

}  // namespace support
