// The letters that two models have in common: the names of their actions, or the values of some atoms.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/interner.hpp>
#include <semper/core/print.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/search/move_graph.hpp>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// A value as it prints, but a string without its quotes and whole.
SEMPER_COLD inline std::string bare_text(value_ref value) {
    std::string text;
    if (value.type->append_text(value.address, text)) return text;
    const bool is_wrapped = value.type->kind() == value_kind::optional && value.type->size(value.address) == 1;
    return is_wrapped ? bare_text(value.type->part(value.address, 0)) : to_text(value);
}

/// Whether a value holds a class that does not print.
SEMPER_COLD inline bool has_opaque_part(value_ref value, int depth = 0) {
    if (std::string text; value.type->append_text(value.address, text)) return false;
    value_parts parts(value);
    bool found = value.type->kind() == value_kind::opaque || depth > value_printer::max_depth;
    for (std::size_t i = 0; !found && i < parts.size(); ++i) found = has_opaque_part(parts[i], depth + 1);
    return found;
}

/// What can be seen of an action, whoever takes it.
SEMPER_COLD inline std::string event_name(const model_schemas& model, const void* action) {
    const std::string event = model.more ? model.more->event(action) : "";
    return event.empty() ? bare_text({model.action, action}) : event;
}

class side;

class lettering {
public:
    /// Where a value is kept: in which of the actions that a side has copied, and in which leaf of its model.
    struct first_use {
        const side* owner;
        u32 action, leaf;
    };

    static constexpr std::size_t max_atoms = 64;

    explicit lettering(budget& payer) : first_uses(payer), by_name_(payer), valuations_(payer) {}

    /// If there are any, they are observed in place of actions.
    std::vector<std::string> atoms;
    /// The names of the actions, in the order of their letters.
    std::vector<std::string> actions;
    /// Whether a step that changes no atom is silent.
    bool hides_stutter = false;
    /// Each type and text among the values that actions are made of, and the first value that had them.
    name_table spellings;
    buffer<first_use> first_uses;

    /// The letter of all the actions that have this name.
    SEMPER_COLD u32 letter_named(std::string_view name) {
        const u32 number = names_.add(name);
        if (number >= by_name_.size()) by_name_.resize(number + 1, none);
        if (by_name_[number] == none) by_name_[number] = new_letter(name);
        return by_name_[number];
    }

    /// A letter that no other action has, whatever its name.
    SEMPER_COLD u32 new_letter(std::string_view name) {
        by_name_.payer().charge(4 * (name.size() + sizeof(std::string)));  // about, for all the tables of names
        actions.emplace_back(name);
        return letter(static_cast<u32>(actions.size() - 1));
    }

    /// `values` has a bit for each atom.
    SEMPER_INLINE u32 letter_for(u64 values) {
        return letter(is_direct() ? static_cast<u32>(values) : valuations_.intern(std::array{values}));
    }
    [[nodiscard]] u64 values_of(u32 letter) const {
        return is_direct() ? index(letter) : valuations_[index(letter)][0];
    }

    /// The letter of a step between states that show `before` and `after`.
    [[nodiscard]] SEMPER_INLINE u32 change(u32 before, u32 after) const {
        return hides_stutter && before == after ? letters::silent : after;
    }

    /// An action's name, or the set of the atoms that are true.
    [[nodiscard]] SEMPER_COLD std::string name(u32 letter) const {
        if (atoms.empty()) return actions[index(letter)];
        std::string list;
        for (std::size_t i = 0; i < atoms.size(); ++i)
            if ((values_of(letter) >> i & 1) != 0) append(list, {list.empty() ? "" : ", ", atoms[i]});
        return concat({"{", list, "}"});
    }

private:
    [[nodiscard]] SEMPER_INLINE bool is_direct() const { return atoms.size() <= 16; }
    static u32 index(u32 letter) { return (letter - letters::first) / 2; }
    SEMPER_INLINE static u32 letter(u32 index) {
        if (index >= none / 4) throw limit_reached{limit::numbers};
        return letters::first + 2 * index;
    }

    name_table names_;
    buffer<u32> by_name_;
    interner<u64> valuations_;
};

}  // namespace semper::detail
