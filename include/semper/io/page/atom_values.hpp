// The values of a property's atoms along a run.
//
// One predicate may guard another, as in `not_empty && front_is_valid`. So an atom that runs the user's code is tested
// only where a check would test it, and has no value elsewhere.
#pragma once

#include <semper/check/property.hpp>
#include <semper/check/result.hpp>
#include <semper/io/page/json.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/symbolic_atom.hpp>
#include <semper/search/space.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace semper::detail::page {

/// One position of a run.
struct moment {
    const void* state;
    const void* action;    ///< The one that is taken next, or null.
    const bench* offered;  ///< With the state's successors, or null if they are not known.
    ending end;            ///< Whether the run ends here.
};

class atom_values {
public:
    static constexpr std::size_t max_atoms = 64, max_nodes = 10'000;
    static constexpr char no = '0', yes = '1', unknown = '?';

    /// `property` may be null. It gives no atoms then, and none if it has more than `max_nodes` nodes.
    explicit atom_values(const node_ptr& property) {
        if (!property || property->size > max_nodes) return;
        list(*property, *property);
        grouped_ = group_conditions(property);
    }

    [[nodiscard]] const json& names() const { return names_; }
    [[nodiscard]] bool need_successors() const { return grouped_ && grouped_->has_successor_atom; }

    /// A letter for each atom.
    [[nodiscard]] std::string at(const moment& now) const {
        std::string values(texts_.size(), unknown);
        if (grouped_) evaluate(*grouped_, now, false, values);
        return values;
    }

private:
    void list(const node& part, const node& whole) {
        for (const node_ptr& each : part.operands) list(*each, whole);
        if ((part.what != op::atom && part.what != op::deadlock) || numbers_.contains(part.atom.get())) return;
        if (texts_.size() == max_atoms) return;
        const std::string text = to_text(part, whole);
        const u32 count = texts_.size(), number = texts_.add(text);
        numbers_[part.atom.get()] = number;
        if (number == count) names_.add(json::object({{"text", text}, {"isAction", part.has_action}}));
    }

    static char letter(bool value) { return value ? yes : no; }
    static char opposite(char value) { return value == unknown ? unknown : letter(value == no); }

    /// Whether testing it runs none of the user's code.
    static bool is_harmless(const atom& named) {
        const atom& test = without_aliases(named);
        if (const auto* symbolic = dynamic_cast<const basic_graph_atom<>*>(&test)) return !symbolic->closure;
        return test.origin.what == atom::source::kind::comparison || test.origin.what == atom::source::kind::value;
    }

    static char value_of(const node& leaf, const moment& now) {
        if (leaf.what == op::deadlock) return letter(now.end == ending::deadlock);
        const atom& test = *leaf.atom;
        if (test.about == atom::kind::state) return letter(test.test(now.state, 0, 1) != 0);
        const bool is_taken = now.action != nullptr && test.test(now.action, 0, 1) != 0;
        if (test.about == atom::kind::action)
            return now.action != nullptr || now.end != ending::cut_short ? letter(is_taken) : unknown;
        if (now.offered == nullptr) return is_taken ? yes : unknown;
        for (std::size_t i = 0; i < now.offered->found_count; ++i)
            if (test.test(now.offered->actions[i], 0, 1) != 0) return yes;
        return no;
    }

    char note(const node& leaf, const moment& now, bool is_skipped, std::string& values) const {
        if (is_skipped && leaf.atom && !is_harmless(*leaf.atom)) return unknown;
        char value = unknown;
        try {
            value = value_of(leaf, now);
        } catch (...) {  // a search need not have tested it here
            return unknown;
        }
        if (const auto found = numbers_.find(leaf.atom.get()); found != numbers_.end()) values[found->second] = value;
        return value;
    }

    /// The result matters only for a condition that is not skipped.
    char evaluate(const node& f, const moment& now, bool is_skipped, std::string& values) const {
        if (f.what == op::atom || f.what == op::deadlock) return note(f, now, is_skipped, values);
        if (f.operands.empty()) return letter(f.what == op::top);
        const bool stops_early = is_condition(f) && f.what != op::equivalence;
        const char neutral = letter(f.what == op::conjunction);
        char value = evaluate(*f.operands[0], now, is_skipped, values);
        if (is_negated(f, 0)) value = opposite(value);
        for (std::size_t i = 1; i < f.operands.size(); ++i) {
            const char next = evaluate(*f.operands[i], now, is_skipped || (stops_early && value != neutral), values);
            if (f.what == op::equivalence)
                value = value == unknown || next == unknown ? unknown : letter(value == next);
            else if (value == neutral) value = next;
        }
        return value;
    }

    node_ptr grouped_;
    name_table texts_;
    json names_ = json::array();
    std::unordered_map<const atom*, u32> numbers_;  // null stands for `deadlock`
};

}  // namespace semper::detail::page
