// Reads the atoms that need a model's description: labels, listed action names, and the actions of a component.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/described_atom.hpp>
#include <semper/logic/field_reader.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/numbers.hpp>
#include <semper/logic/tokens.hpp>

#include <string>
#include <string_view>

namespace semper::detail {

/// Makes one atom, which prints as `text`, of the tokens from `first` to before `last`.
class described_reader {
public:
    described_reader(token_list& tokens, const model_schemas& model, std::string_view text, u32 first, u32 last)
        : tokens_(tokens), model_(model), names_(*model.more), text_(text), first_(first), last_(last) {}

    /// A path alone: a label, a field, a location, or a component's action.
    SEMPER_COLD node_ptr read_path() {
        u32 label = place(names_.labels, text_);
        if (label == none && text_.starts_with("state."))
            label = place(names_.labels, {text_.data() + 6, text_.size() - 6});
        const described_test own = own_action();
        node_ptr found;
        try {
            found = label != none
                        ? make(atom::kind::state, {label})
                        : field_reader(tokens_, atom::kind::state, *model_.state, text_, &names_).read_flag(first_);
        } catch (const parse_error&) {
            if (own.name == none) throw;
            return make(atom::kind::action, own);
        }
        if (own.name != none)
            tokens_.fail(first_, {"`", text_, "` has two meanings; write `does(", text_,
                                  ")` for the action, or `state.", text_, "` for what is true of the state"});
        return found;
    }

    /// `coffee`, `"a b"`, `user[0]` or `user[0].coffee`, as `does` and `enabled` take them. Null if it is left to the
    /// action's schema.
    SEMPER_COLD node_ptr read_action(atom::kind about) {
        const std::string whole = tokens_.kind(last_ - 1) == symbol::number
                                      ? integer_text((last_ > first_ + 1 ? -1 : 1) * integer_at(tokens_, last_ - 1))
                                      : tokens_.spelled(first_, last_);
        const std::size_t quote = tokens_.kind(first_) == symbol::string ? 1 : 0;
        const std::string_view name(whole.data() + quote, whole.size() - 2 * quote);
        const bool is_bare = text_ == whole;  // and so no component
        described_test test{none, is_bare ? none : place(names_.components, whole), place(names_.action_names, name)};
        if (test.component != none && test.name != none)
            tokens_.fail(first_,
                         {"`", whole, "` is a component and an action; for the action write `\"", whole, "\"`"});
        if (test.component != none || test.name != none) return make(about, test);
        if (tokens_.kind(first_) != symbol::word && names_.has_unlisted_names)
            return make(about, {none, none, described_test::is_unlisted, name});
        test = own_action();
        if (test.name != none) return make(about, test);

        const value_kind type = model_.action->kind();
        const bool is_own = test.component != none;
        if (!is_own && type != value_kind::opaque && (type != value_kind::record || quote == 0)) return nullptr;
        name_search search(is_own ? tokens_.text(last_ - 1) : name);
        search.start_suggesting();
        if (is_own) {
            const std::string& owner = names_.components[test.component];
            offer_own_names(search, names_, owner, false);
            tokens_.fail(last_ - 1, {"`", owner, "` has no action ", tokens_.quoted(last_ - 1), search.suggestion()});
        }
        search.place_in(names_.action_names);
        search.place_in(names_.components);
        tokens_.fail(first_, {"unknown action ", tokens_.quoted(first_, last_ - first_), search.suggestion()});
    }

private:
    SEMPER_COLD static u32 place(const std::vector<std::string>& list, std::string_view word) {
        return name_search(word).place_in(list);
    }

    SEMPER_COLD node_ptr make(atom::kind about, const described_test& test) const {
        return make_node(share(new described_atom(about, text_, model_.more, test)));
    }

    /// The component before the last dot, if there is one, and the name after it, if it has such an action.
    SEMPER_COLD described_test own_action() const {
        if (last_ < first_ + 3 || tokens_.kind(last_ - 2) != '.') return {};
        const u32 who = place(names_.components, tokens_.spelled(first_, last_ - 2));
        const u32 name = who == none ? none : place(names_.action_names, tokens_.text(last_ - 1));
        return {none, who, name != none && names_.may_bear_name(who, name) ? name : none};
    }

    token_list& tokens_;
    const model_schemas& model_;
    const description& names_;
    std::string_view text_;
    u32 first_, last_;
};

}  // namespace semper::detail
