// The words that a formula's text can use: the language's own, the declared ones, and the model's.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/names.hpp>
#include <semper/core/scanning.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/logic/tokens.hpp>

#include <string_view>
#include <vector>

namespace semper::detail {

struct keyword {
    std::string_view word;
    op what;
    op quantifier = op::top;  ///< For a CTL operator such as `AG`.

    [[nodiscard]] bool is_constant() const { return what <= op::deadlock; }
    [[nodiscard]] bool is_quantifier() const { return what == op::all_paths || what == op::some_path; }
    [[nodiscard]] bool is_infix() const {
        return is_until(what) || (what >= op::conjunction && what <= op::equivalence);
    }
    [[nodiscard]] bool is_prefix() const { return !is_constant() && !is_quantifier() && !is_infix(); }
};

inline constexpr keyword keywords[] = {{"G", op::always},
                                       {"F", op::eventually},
                                       {"X", op::next},
                                       {"U", op::until},
                                       {"W", op::weak_until},
                                       {"R", op::release},
                                       {"V", op::release},
                                       {"A", op::all_paths},
                                       {"E", op::some_path},
                                       {"AG", op::always, op::all_paths},
                                       {"AF", op::eventually, op::all_paths},
                                       {"AX", op::all_next},
                                       {"EG", op::always, op::some_path},
                                       {"EF", op::eventually, op::some_path},
                                       {"EX", op::some_next},
                                       {"true", op::top},
                                       {"false", op::bottom},
                                       {"deadlock", op::deadlock},
                                       {"not", op::negation},
                                       {"and", op::conjunction},
                                       {"or", op::disjunction},
                                       {"imply", op::implication},
                                       {"implies", op::implication},
                                       {"always", op::always},
                                       {"globally", op::always},
                                       {"eventually", op::eventually},
                                       {"next", op::next},
                                       {"initially", op::initially},
                                       {"until", op::until},
                                       {"previously", op::previously},
                                       {"once", op::once},
                                       {"historically", op::historically},
                                       {"since", op::since}};

SEMPER_SHARED inline const keyword* find_keyword(std::string_view word) {
    for (const keyword& each : keywords)
        if (each.word.size() == word.size() && each.word[0] == word[0] && each.word == word) return &each;
    return nullptr;
}

/// The operator among `G F X AG AF AX EG EF EX` that begins at `word[at]`, or null.
SEMPER_SHARED inline const keyword* operator_in(std::string_view word, std::size_t at) {
    if (at >= word.size() || word[at] > 'X') return nullptr;
    const std::size_t length = (word[at] == 'A' || word[at] == 'E') && at + 1 < word.size() ? 2 : 1;
    const keyword* found = find_keyword({word.data() + at, length});
    return found != nullptr && found->is_prefix() ? found : nullptr;
}

/// For a name that text will read as an atom.
SEMPER_COLD inline void require_atom_name(std::string_view name, bool is_taken) {
    require_word(name);
    if (find_keyword(name) != nullptr)
        refuse_argument({"the name `", name, "` is a word of the formula language; choose another"});
    if (is_taken) refuse_argument({"the name `", name, "` is declared twice"});
}

/// Names are only ever added, so a formula can share the list and remember how long it was.
struct declared_names {
    name_table names;
    std::vector<node_ptr> atoms;

    SEMPER_COLD void add(std::string_view name, const std::shared_ptr<const atom>& test) {
        require_atom_name(name, names.find(name) != none);
        push(atoms, make_node(test));
        names.add(name);
    }
};

struct vocabulary {
    model_schemas model;
    const declared_names* declared = nullptr;
    u32 declared_count = 0;

    /// Without a model any name is a proposition, and only the syntax can be wrong.
    [[nodiscard]] bool is_open() const { return model.state == nullptr; }

    [[nodiscard]] SEMPER_SHARED const node_ptr* find_declared(std::string_view name) const {
        const u32 number = declared_count == 0 ? none : declared->names.find(name);
        return number < declared_count ? &declared->atoms[number] : nullptr;
    }
};

}  // namespace semper::detail
