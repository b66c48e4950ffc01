// Formulas of CTL* about a `graph`, as a plain tree that shares nothing with the library's.
#pragma once

#include <string>
#include <vector>

namespace support {

struct ctl {
    /// "p" (a label), "a" (an action), "e" (an enabled action), or a constant or an operator as text spells it.
    std::string op;
    std::vector<ctl> operands{};
    int index = 0;  ///< Of the label or the action.

    [[nodiscard]] bool is_temporal() const { return op.size() == 1 && std::string("XFGUWR").find(op) < 6; }
    [[nodiscard]] bool is_branching() const { return op[0] == 'A' || op[0] == 'E'; }

    /// Whether it speaks of a run and not of a state.
    [[nodiscard]] bool is_path() const {
        bool found = is_temporal() || op == "a";
        for (const ctl& each : operands) found = found || (!is_branching() && each.is_path());
        return found;
    }

    template <class Test>
    [[nodiscard]] bool any(const Test& test) const {
        bool found = test(*this);
        for (const ctl& each : operands) found = found || each.any(test);
        return found;
    }
    [[nodiscard]] bool has(const char* name) const {
        return any([&](const ctl& part) { return part.op == name; });
    }
    [[nodiscard]] bool has_branching() const {
        return any([](const ctl& part) { return part.is_branching(); });
    }

    /// Whether operand `i` counts against it.
    [[nodiscard]] bool negates(std::size_t i) const { return op == "!" || (op == "->" && i == 0); }

    /// Whether it, or its negation, has no `F` or `U` once negations are pushed in.
    [[nodiscard]] bool is_safety(bool positive = true) const {
        bool safe = positive ? op != "F" && op != "U" : op != "G" && op != "W" && op != "R";
        for (std::size_t i = 0; i < operands.size(); ++i)
            safe = safe && operands[i].is_safety(positive != negates(i)) &&
                   (op != "<->" || operands[i].is_safety(!positive));
        return safe;
    }

    /// With `fuses`, `A (G p)` is spelled `AG p`.
    [[nodiscard]] std::string text(bool fuses = false) const {
        if (op == "e") return "enabled(a" + std::to_string(index) + ")";
        if (operands.empty()) return op.size() == 1 ? op + std::to_string(index) : op;
        const ctl& first = operands[0];
        if (operands.size() == 2) return "(" + first.text(fuses) + ") " + op + " (" + operands[1].text(fuses) + ")";
        if (fuses && (op == "A" || op == "E") && (first.op == "F" || first.op == "G")) return op + first.text(fuses);
        return op + " (" + first.text(fuses) + ")";
    }
};

}  // namespace support
