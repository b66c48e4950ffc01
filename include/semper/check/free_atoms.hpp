// Takes the atoms of formulas as free propositions, and remembers how to test each in a model.
#pragma once

#include <semper/check/property.hpp>
#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/parse.hpp>
#include <semper/logic/printer.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

/// An atom that only has a name, and is always true.
class caption final : public atom {
public:
    caption(std::string_view text, kind what) : atom(what), text_(text) {}

    [[nodiscard]] u64 test(const void* /*values*/, std::size_t /*stride*/, u64 care) const override { return care; }
    void print(std::string& out) const override { out += text_; }

private:
    std::string text_;
};

SEMPER_COLD inline node_ptr make_caption(std::string_view text, atom::kind what = atom::kind::state) {
    return make_node(share(new caption(text, what)));
}

class free_atoms {
public:
    /// A model only settles words such as `GFp`.
    explicit free_atoms(model_schemas model = {}) : model_(std::move(model)) {}

    [[nodiscard]] u32 size() const { return names_.size(); }
    [[nodiscard]] std::string_view name(u32 proposition) const { return names_[proposition]; }

    /// Whether some atom is more than a name, so that it may not be free in truth.
    [[nodiscard]] bool has_meaning() const { return has_meaning_; }

    /// The same formula with a stand-in for each atom, and one stand-in for atoms that are the same.
    SEMPER_COLD node_ptr abstract(const node_ptr& f, const unbound_text* source = nullptr) {
        if (f->what == op::top || f->what == op::bottom) return f;
        if (const auto* text = dynamic_cast<const unbound_text*>(f->text.get())) return abstract(f->operands[0], text);
        if (f->what <= op::deferred) return source != nullptr ? written_atom(f, *source) : typed_atom(f);
        std::vector<node_ptr> operands;
        for (const node_ptr& each : f->operands) push(operands, abstract(each, source));
        return new_node(f->what, std::move(operands), f->is_ctl);
    }

    /// The proposition of a stand-in, or `none` for any other node.
    [[nodiscard]] u32 proposition(const node& f) const {
        std::string text;
        if (f.what == op::atom) f.atom->print(text);
        return f.what == op::atom ? names_.find(text) : none;
    }

    /// The proposition for an atom that is known by its name alone.
    node_ptr named(std::string_view text, const node_ptr& test) { return stand_in(text, text, test); }

    /// The propositions of the abstract formula `f`, as the inputs of an automaton. In `a && b`, `a` may guard `b`.
    /// So each is false, and is not tested, where no condition of `f` would get to it. That changes no condition.
    SEMPER_COLD std::vector<automaton_table::input> inputs(const node_ptr& f) {
        std::vector<automaton_table::input> all;
        all.reserve(size());
        for (u32 p = 0; p < size(); ++p) all.push_back({nullptr, true, std::string(name(p))});
        guard(*group_conditions(f), nullptr, all);
        return all;
    }

private:
    static std::uintptr_t address_of(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

    std::string text_of(const node& f) {
        printer_.out.clear();
        printer_.print(f);
        return printer_.out;
    }

    SEMPER_COLD node_ptr written_atom(const node_ptr& f, const unbound_text& source) {
        const std::string text = text_of(*f);
        const vocabulary words{model_, source.names().get(), source.names() ? source.names()->names.size() : 0};
        if (const node_ptr* declared = words.find_declared(text)) return typed_atom(*declared);
        if (const keyword* prefix = is_word(text) ? operator_in(text, 0) : nullptr;
            prefix != nullptr && is_word(std::string_view(text).substr(prefix->word.size()))) {
            if (words.is_open())
                throw parse_error(
                    concat({"semper: with no model, `", text, "` may be a name or start with the operator `",
                            prefix->word, "`; add a space for the operator, or write `state.", text, "` or `does(",
                            text, ")` for the name"}),
                    source.text().find(text));
            if (const node_ptr split = parse_tree(text, words); !split->operands.empty() && !is_condition(*split))
                return abstract(split, &source);
        }
        has_meaning_ = has_meaning_ || !is_word(text) || f->what == op::deadlock;
        std::string key = text;
        if (const std::size_t open = text.find('('); open != std::string::npos)  // as in `enabled(declared)`
            if (const node_ptr* declared = words.find_declared(text.substr(open + 1, text.size() - open - 2)))
                append(key, {" ", address_of(declared->get())});
        const u32 known = keys_.find(key);
        return known != none ? stand_ins_[known] : stand_in(key, text, defer(text, source.names()));
    }

    /// Each use of a typed expression makes its atoms anew, so their addresses do not tell which are the same.
    SEMPER_COLD node_ptr typed_atom(const node_ptr& f) {
        const node& leaf = f->what == op::deferred ? *f->operands[0] : *f;
        if (!leaf.operands.empty()) refuse_argument({to_text(*f), " has no meaning without a model"});
        has_meaning_ = true;
        if (!leaf.atom || says_all(*leaf.atom, to_text(leaf))) return named(to_text(leaf), f);
        const atom::source& origin = leaf.atom->origin;
        const std::string key = origin.type == nullptr
                                    ? concat({"@", address_of(leaf.atom.get())})
                                    : concat({"@", leaf.atom->shape == atom::form::unnamed ? "" : text_of(leaf), " ",
                                              static_cast<int>(leaf.atom->about), " ", address_of(origin.type), " ",
                                              std::string_view(static_cast<const char*>(origin.address), origin.size)});
        const u32 known = keys_.find(key);
        return known != none ? stand_ins_[known] : stand_in(key, text_of(leaf), f);
    }

    /// Whether atoms with this text all test alike. A name that a user chose need not be unique.
    static bool says_all(const atom& test, const std::string& text) {
        using source = atom::source::kind;
        if (text.find("...") != std::string::npos) return false;
        if (test.origin.what == source::value) return text.find('<') == std::string::npos;
        if (test.origin.what == source::unknown) return text.find_first_of("(<") == std::string::npos;
        return test.origin.what == source::comparison;
    }

    SEMPER_COLD node_ptr stand_in(std::string_view key, std::string_view text, const node_ptr& test) {
        const u32 number = keys_.add(key);
        if (number < size()) return stand_ins_[number];
        if (names_.add(text) != number)
            refuse_argument({"two atoms that may differ are both written ", text,
                             "; give them different names, or keep the one in a semper::formula and use that twice"});
        push(tests_, test);
        push(stand_ins_, make_caption(text));
        return stand_ins_.back();
    }

    /// Adds to the tests of the atoms in `f`, which is evaluated where `reached` is true, or everywhere if that is
    /// null. Gives `f` with its real atoms, if it is a condition.
    SEMPER_COLD node_ptr guard(const node& f, node_ptr reached, std::vector<automaton_table::input>& all) {
        if (const u32 p = proposition(f); p != none) {
            node_ptr& test = all[p].test;
            if (!reached) test = tests_[p];
            else if (!test) test = make_node(op::conjunction, reached, tests_[p]);
            else if (test != tests_[p])
                test = make_node(op::disjunction, test, make_node(op::conjunction, reached, tests_[p]));
            return tests_[p];
        }
        const bool stops_early = is_condition(f) && (is_chain(f.what) || f.what == op::implication);
        std::vector<node_ptr> operands;
        for (const node_ptr& each : f.operands) {
            push(operands, guard(*each, reached, all));
            if (stops_early) assume(reached, operands.back(), f.what != op::disjunction);
        }
        return new_node(f.what, std::move(operands));
    }

    /// Actions and conditions stay apart in one chain, which a check sorts as it would the formula's own.
    SEMPER_COLD static void assume(node_ptr& reached, const node_ptr& f, bool value) {
        if (!value && f->what == op::disjunction) {
            for (const node_ptr& each : f->operands) assume(reached, each, false);
            return;
        }
        const node_ptr fact = value ? f : make_node(op::negation, f);
        reached = reached ? make_node(op::conjunction, reached, fact) : fact;
    }

    model_schemas model_;
    formula_printer printer_;
    name_table keys_, names_;
    std::vector<node_ptr> tests_, stand_ins_;
    bool has_meaning_ = false;
};

}  // namespace semper::detail
