// Writes a formula as it was understood, with enough brackets that no rule of precedence is needed to read it but
// the familiar ones: `!` binds tightly, and a comparison more tightly than `&&`.
#pragma once

#include <semper/core/engine.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/syntax.hpp>

#include <string>
#include <string_view>

namespace semper::detail {

inline const char* spelling(op what) {
    static constexpr const char* spellings[] = {"true",   "false", "",     "deadlock",    "observed",   "!",
                                                " && ",   " || ",  " -> ", " <-> ",       "initially ", "X ",
                                                "G ",     "F ",    " U ",  " W ",         " R ",        "A",
                                                "E",      "AX ",   "EX ",  "previously ", "once ",      "historically ",
                                                " since "};
    return spellings[static_cast<u8>(what)];
}

class formula_printer {
public:
    std::string out;

    SEMPER_COLD void print(const node& formula) {
        const node& n = seen(formula);
        if (n.what == op::atom) print_atom(*n.atom);
        else if (n.operands.size() > 1) print_infix(n, true);
        else print_prefix(n);
    }

private:
    SEMPER_SHARED static const node& seen(const node& n) {
        const node* shown = &n;
        while (shown->written || shown->text) shown = shown->written ? shown->written.get() : shown->operands[0].get();
        return *shown;
    }

    SEMPER_COLD void print_atom(const atom& test) {
        if (test.shape != atom::form::unnamed) {
            test.print(out);
            return;
        }
        constexpr const char* opening[] = {"<p", "does(<p", "enabled(<p"};
        append(out, {opening[static_cast<u8>(test.about)], unnamed_.add_address(&test) + 1});
        test.print(out);
        append(out, {test.about == atom::kind::state ? ">" : ">)"});
    }

    SEMPER_COLD void print_prefix(const node& n) {
        append(out, {spelling(n.what)});
        if (n.operands.empty()) return;
        const node& operand = seen(*n.operands[0]);
        if (n.what != op::all_paths && n.what != op::some_path)
            print_in(is_compound(operand) || n.what == op::deferred ? "()" : "", operand);
        else if (!n.is_ctl) print_in("()", operand);
        else print_in(is_until(operand.what) ? "[]" : "", operand);
    }

    /// `is_last` if nothing follows before the next closing bracket.
    SEMPER_COLD void print_infix(const node& n, bool is_last) {
        for (const node_ptr& each : n.operands) {
            const node& operand = seen(*each);
            const bool ends = &each == &n.operands.back();
            if (is_chain(n.what) && operand.what == n.what) {
                print_infix(operand, is_last && ends);
            } else {
                const bool is_loose = is_until(n.what) ? is_compound(operand) : operand.operands.size() > 1;
                print_in(is_loose || (!(is_last && ends) && seems_to_reach_on(operand, n.what)) ? "()" : "", operand);
            }
            if (!ends) append(out, {spelling(n.what)});
        }
    }

    SEMPER_COLD void print_in(const char* brackets, const node& n) {
        if (*brackets != 0) append(out, {std::string_view(brackets, 1)});
        print(n);
        if (*brackets != 0) append(out, {brackets + 1});
    }

    static bool is_compound(const node& n) {
        return n.operands.size() > 1 || (n.what == op::atom && n.atom->shape == atom::form::comparison);
    }

    /// Whether a reader might take a prefix operator to cover the infix operator `following` as well.
    SEMPER_COLD static bool seems_to_reach_on(const node& n, op following) {
        if (n.operands.size() != 1 || n.what == op::deferred) return false;
        if (n.what == op::negation) return is_until(following) || seems_to_reach_on(seen(*n.operands[0]), following);
        if (n.what != op::all_paths && n.what != op::some_path) return true;
        return n.is_ctl && !is_until(n.operands[0]->what);
    }

    name_table unnamed_;
};

/// The text of `part`, with unnamed predicates numbered as they are in the text of `whole`.
SEMPER_ENTRY(COLD) std::string to_text(const node& part, const node& whole) {
    formula_printer printer;
    if (&part != &whole) printer.print(whole);
    printer.out.clear();
    printer.print(part);
    return std::move(printer.out);
}

inline std::string to_text(const node& formula) { return to_text(formula, formula); }

}  // namespace semper::detail
