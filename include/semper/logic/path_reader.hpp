// Turns a path in text, such as `workers[0].at`, into steps through a type.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/comparison.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/numbers.hpp>
#include <semper/logic/tokens.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace semper::detail {

/// The name of a whole state or action, unless one of its fields has that name.
inline const char* root_name(atom::kind about) { return about == atom::kind::state ? "state" : "action"; }

/// The type of what a word names at the start of a path, or null.
SEMPER_COLD inline const schema* find_root(name_search& word, const schema& root, atom::kind about) {
    const schema& type = unwrapped(root);
    const u32 field = type.kind() == value_kind::record ? word.child_of(type) : none;
    if (field != none) return &type.child(field);
    return word.offer(root_name(about)) ? &root : nullptr;
}

/// The end of a message about a field that `type` seems to lack.
inline const char* note_on(const schema& type) {
    return type.kind() != value_kind::opaque
               ? ""
               : " (text cannot see into this type; name a predicate in semper::propositions)";
}

/// The token after the word at `first`, or after the last word of `a::b::c`.
SEMPER_SHARED inline u32 name_end(const token_list& tokens, u32 first) {
    while (tokens.kind(first + 1) == symbol::scope) first += 2;
    return first + 1;
}

/// Of the scopes before a name only the last counts, since a schema knows no other.
SEMPER_SHARED inline name_search search_for(const token_list& tokens, u32 first) {
    const u32 last = name_end(tokens, first) - 1;
    return name_search(tokens.text(last), last == first ? std::string_view() : tokens.text(last - 2));
}

/// Offers the actions that may follow the path `owner` and a dot, and perhaps the labels.
SEMPER_COLD inline void offer_own_names(name_search& word, const description& model, std::string_view owner,
                                        bool with_labels) {
    const u32 component = name_search(owner).place_in(model.components);
    for (std::size_t i = 0; component != none && i < model.action_names.size(); ++i)
        if (model.may_bear_name(component, i)) word.offer(model.action_names[i]);
    for (const std::string& each : model.labels)
        if (with_labels && each.starts_with(owner) && each[owner.size()] == '.')
            word.offer(each.data() + owner.size() + 1);
}

/// Adds steps to one atom.
class path_reader {
public:
    /// Messages suggest the names in `described` too.
    SEMPER_COLD path_reader(token_list& source, atom::kind about, const schema& root, std::string_view text,
                            const description* described = nullptr)
        : tokens(source), made(new comparison_atom(about, root)), keeper(share(made)), described_(described) {
        append(made->text, {text});
        made->steps.reserve(2);
    }

    [[nodiscard]] node_ptr result() const { return make_node(keeper); }

protected:
    using step = path_step::kind;

    SEMPER_SHARED path_step& add(step what, wide_integer value = 0) {
        if (what != step::part && what != step::integer) made->has_fixed_offsets = false;
        made->steps.push_back({what, false, on_right, 0, 0, value});
        return made->steps.back();
    }

    SEMPER_COLD void add_string(step what, u32 string) {
        const std::string_view text = tokens.text(string);
        path_step& added = add(what);
        added.text_start = static_cast<u32>(made->strings.size() + 1);
        added.text_length = static_cast<u32>(text.size() - 2);
        append(made->strings, {text});
    }

    [[nodiscard]] bool is_bare_word(u32 term) const {
        return tokens.kind(term) == symbol::word && tokens.kind(term + 1) != symbol::scope;
    }

    /// The type of the field that the word at `term` names, or null.
    [[nodiscard]] const schema* field_named(u32 term) const {
        name_search word(tokens.text(term));
        return is_bare_word(term) ? find_root(word, *made->root, made->about) : nullptr;
    }
    [[nodiscard]] bool is_field(u32 term) const { return field_named(term) != nullptr; }

    [[noreturn]] SEMPER_COLD void refuse_value_or_field(u32 word) const {
        tokens.fail(word,
                    {tokens.quoted(word, name_end(tokens, word) - word),
                     " has two meanings here; write `type::enumerator` for a value, or `state.field` for a field"});
    }

    SEMPER_COLD const schema& open(const schema& outer) {
        const schema* type = &outer;
        is_optional = is_wrapper(outer);
        for (; is_wrapper(*type); type = &type->child(0)) add(step::element);
        return *type;
    }

    /// Goes into a field, an element or an alternative.
    SEMPER_COLD const schema& enter(const schema& type, std::size_t index) {
        const bool is_sequence = type.kind() == value_kind::sequence;
        if (type.kind() == value_kind::variant) add(step::alternative, index);
        else add(is_sequence && type.fixed_size() == schema::npos ? step::element : step::part, index);
        if (!type.has_fixed_offsets()) made->has_fixed_offsets = false;
        return type.child(is_sequence ? 0 : index);
    }

    /// Adds the steps of a path, and gives the type that it leads to. For `.size`, `.has_value` and a location it adds
    /// the step that reads as well, and gives null.
    SEMPER_COLD const schema* walk(u32 path) {
        const schema* type = &open(*made->root);
        const bool may_be_field = type->kind() == value_kind::record && is_bare_word(path);
        if (const u32 field = may_be_field ? name_search(tokens.text(path)).child_of(*type) : none; field != none) {
            type = &open(enter(*type, field));
        } else if (!is_field(path)) {
            name_search word(tokens.text(path));
            word.start_suggesting();
            find_root(word, *made->root, made->about);
            tokens.fail(path,
                        {"the ", root_name(made->about), " has no field ",
                         tokens.quoted(path, name_end(tokens, path) - path), word.suggestion(), note_on(*made->root)});
        }
        for (u32 i = path + 1; i < tokens[path].partner;) {
            const bool is_index = tokens.kind(i) == '[';
            if (type == nullptr && tokens.kind(i) == '(') i += 2;
            else if (type == nullptr || tokens.kind(i) == '(') tokens.expected(i, "the end of the path");
            else {
                type = is_index ? &index(*type, path, i) : member(*type, path, i + 1);
                if (type != nullptr) type = &open(*type);
                i = is_index ? tokens[i].partner + 1 : i + 2;
            }
        }
        return type;
    }

    token_list& tokens;
    comparison_atom* made;
    std::shared_ptr<const atom> keeper;
    bool on_right = false;     // the side of the term that is being read
    bool is_optional = false;  // whether its path so far ends in an optional or a pointer
    bool may_end_in_location = false, is_location = false;

private:
    SEMPER_COLD const schema* member(const schema& type, u32 path, u32 name) {
        const std::string_view text = tokens.text(name);
        name_search word(text);
        const u32 child = word.child_of(type);
        const u32 at = type.kind() == value_kind::record ? name_search("at").child_of(type) : none;
        const schema& places = at != none ? type.child(at) : type;
        const bool has_places =
            may_end_in_location && name + 1 == tokens[path].partner && places.kind() == value_kind::enumeration;
        if (const named_value place = has_places ? word.value_of(places) : named_value{}; place.matches == 1) {
            if (child != none && unwrapped(type.child(child)).kind() == value_kind::boolean)
                tokens.fail(name, {tokens.quoted(name), " has two meanings; write `.at == ", text,
                                   "` for the location, or `.", text, " == true` for the field"});
            if (at != none) enter(type, at);
            add(step::integer);
            made->whole[1] = place.value;
            is_location = true;
            return nullptr;
        }
        if (child != none) return &enter(type, child);
        const bool has_size = has_length(type.kind());
        if (text == "has_value" || (has_size && text == "size")) {
            add(text == "size" ? step::size : step::presence);
            return nullptr;
        }
        if (type.kind() == value_kind::sequence && word.child_of(unwrapped(type.child(0))) != none)
            tokens.fail(name, {tokens.quoted(path, name - 1 - path), " has elements; say which, as in `",
                               tokens.spelled(path, name - 1), "[0].", text, "`"});
        word.start_suggesting();
        word.child_of(type);
        if (has_size) word.offer("size");
        if (has_places) word.value_of(places);
        if (described_ != nullptr) offer_own_names(word, *described_, tokens.spelled(path, name - 1), true);
        tokens.fail(name,
                    {tokens.quoted(path, name - 1 - path),
                     type.kind() == value_kind::variant ? " has no one alternative named " : " has no part named ",
                     tokens.quoted(name), word.suggestion(), note_on(type)});
    }

    SEMPER_COLD const schema& index(const schema& type, u32 path, u32 bracket) {
        const bool is_negative = tokens.kind(bracket + 1) == '-';
        const u32 key = bracket + (is_negative ? 2 : 1);
        const char kind = tokens.kind(key);
        const wide_integer number = kind == symbol::number ? (is_negative ? -1 : 1) * integer_at(tokens, key) : 0;
        const std::string owner = tokens.quoted(path, bracket - path);
        const bool is_name = kind == symbol::word && name_end(tokens, key) == tokens[bracket].partner;
        if (type.kind() == value_kind::map) {
            add_entry(type.child(0), key, number, is_name, owner);
            return type.child(1);
        }
        if (type.kind() != value_kind::sequence && type.kind() != value_kind::record)
            tokens.fail(bracket, {owner, " is no array, tuple or map, so it takes no index"});
        if (type.kind() == value_kind::sequence && kind == symbol::word && (!is_name || is_field(key))) {
            add_computed(key);
            return type.child(0);
        }
        if (kind != symbol::number || number < 0)
            tokens.fail(key, {"an index must be a number, from 0 up",
                              type.kind() == value_kind::sequence ? ", or a path to one" : ""});
        const std::size_t size = type.kind() == value_kind::record ? type.child_count() : type.fixed_size();
        if (number >= size) tokens.fail(key, {"the index is too large for ", owner, ", which has at most ", size});
        return enter(type, static_cast<std::size_t>(number));
    }

    /// Goes into the map `owner` by the token `key`, whose value is `number` if it is one.
    SEMPER_COLD void add_entry(const schema& keys, u32 key, wide_integer number, bool is_name,
                               const std::string& owner) {
        const char kind = tokens.kind(key);
        const named_value named = is_name ? search_for(tokens, key).value_of(keys) : named_value{};
        if (named.matches == 1 && is_field(key) && unwrapped(*field_named(key)).is_integral())
            refuse_value_or_field(key);
        if (kind == symbol::string && keys.kind() == value_kind::text) add_string(step::entry, key);
        else if (keys.is_integral() && (kind == symbol::number || named.matches == 1))
            add(step::entry, number + named.value);
        else if (keys.is_integral() && kind == symbol::word && is_field(key)) add_computed(key);
        else tokens.fail(key, {tokens.quoted(key), " cannot be a key of ", owner});
    }

    /// What such an atom reads depends on the state, so to reductions and monitors it is an opaque predicate.
    SEMPER_COLD void add_computed(u32 path) {
        path_reader inner(tokens, made->about, *made->root, {}, described_);
        const schema* const type = inner.walk(path);
        if (type != nullptr ? !type->is_integral() : inner.made->steps.back().what != step::size)
            tokens.fail(path, {tokens.quoted(path, tokens[path].partner - path), " is no integer, so it is no index"});
        if (type != nullptr) inner.add(step::integer);
        add(step::computed, made->indices.size());
        push(made->indices, inner.result());
        made->origin = {};
    }

    const description* described_;
};

}  // namespace semper::detail
