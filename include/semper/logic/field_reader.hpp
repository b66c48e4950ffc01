// Gives the paths and comparisons in text their meaning in a type. The parser has checked their syntax, and marked
// the first token of each term.
#pragma once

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

/// Makes one atom.
class field_reader {
public:
    SEMPER_COLD field_reader(token_list& tokens, atom::kind about, const schema& root, std::string_view text)
        : tokens_(tokens), made_(new comparison_atom(about, root)), owner_(share(made_)) {
        append(made_->text, {text});
    }

    [[nodiscard]] node_ptr result() const { return make_node(owner_); }

    /// A path to a `bool`, alone.
    SEMPER_COLD void read_flag(u32 path) {
        const schema* type = walk(path);
        if (type != nullptr ? type->kind() != value_kind::boolean : made_->steps.back().what != step::presence)
            tokens_.fail(path, {quoted(path), " is no bool, so compare it with something"});
        if (type != nullptr) add(step::integer);
        made_->whole[1] = 1;
    }

    /// The whole value is the one with a name.
    SEMPER_COLD void read_named(const named_value& named) { is_named(*made_->root, named); }

    /// The whole value is the number or the string at `term`.
    SEMPER_COLD void read_literal(u32 term) {
        const schema& type = open(*made_->root);
        const bool is_string = tokens_.kind(term) == symbol::string;
        if (is_string ? type.kind() != value_kind::text : !type.is_integral())
            tokens_.fail(term, {"the model's action cannot be ", quoted(term)});
        if (is_string) return equals_string(term);
        add(step::integer);
        add_number(term, 1, sizeof(long double));
    }

    /// The tokens from `first` to before `last`, with the relation at `middle`.
    SEMPER_COLD void read_comparison(u32 first, u32 middle, u32 last) {
        made_->shape = made_->about == atom::kind::state ? atom::form::comparison : atom::form::word;
        made_->relation = relation_of(tokens_.text(middle));
        const u32 left = only_term(first, middle), right = only_term(middle, last);
        if (left != none && right != none && (compare_with_name(left, right, 0) || compare_with_name(right, left, 1)))
            return;

        const schema* enumeration = nullptr;
        std::size_t real_width = sizeof(long double);
        for (u32 i = next_term(first, last); i < last; i = next_term(tokens_[i].partner, last)) {
            if (tokens_.kind(i) == symbol::number) continue;
            const schema* type = add_term(i, i > middle);
            const bool is_enumeration = type != nullptr && type->kind() == value_kind::enumeration;
            if (type != nullptr && type->kind() == value_kind::real) real_width = std::min(real_width, type->width());
            if (is_enumeration && (left == none || right == none || tokens_[i].is_negative))
                tokens_.fail(i, {quoted(i), " is an enumeration, which has no arithmetic"});
            if (i == right && tokens_.kind(left == none ? i : left) != symbol::number &&
                enumeration != (is_enumeration ? type : nullptr))
                tokens_.fail(middle, {quoted(left), " and ", quoted(i), " have different types"});
            if (is_enumeration) enumeration = type;
        }
        for (u32 i = next_term(first, last); i < last; i = next_term(tokens_[i].partner, last))
            if (tokens_.kind(i) == symbol::number) add_number(i, i > middle ? 1 : 0, real_width);
    }

private:
    using step = path_step::kind;

    static u8 relation_of(std::string_view sign) {
        using c = comparison_atom;
        if (sign[0] == '!') return c::less | c::greater | c::unordered;
        return static_cast<u8>((sign[0] == '<' ? c::less : 0) | (sign[0] == '>' ? c::greater : 0) |
                               (sign.back() == '=' ? c::equal : 0));
    }

    SEMPER_SHARED u32 next_term(u32 from, u32 last) {
        while (from < last && !tokens_.is_one_of(from, "w0\"")) ++from;
        return from;
    }

    u32 only_term(u32 first, u32 last) {
        const u32 term = next_term(first, last);
        return next_term(tokens_[term].partner, last) == last ? term : none;
    }

    SEMPER_COLD std::string quoted(u32 term) { return tokens_.quoted(term, tokens_[term].partner - term); }

    SEMPER_SHARED path_step& add(step what, wide_integer value = 0) {
        if (what != step::part && what != step::integer) made_->has_fixed_offsets = false;
        made_->steps.push_back({what, false, is_right_, 0, 0, value});
        return made_->steps.back();
    }

    SEMPER_COLD void add_string(step what, u32 string) {
        const std::string_view text = tokens_.text(string);
        path_step& added = add(what);
        added.text_start = static_cast<u32>(made_->strings.size() + 1);
        added.text_length = static_cast<u32>(text.size() - 2);
        append(made_->strings, {text});
    }

    SEMPER_COLD void add_number(u32 term, int side, std::size_t real_width) {
        const int sign = tokens_[term].is_negative ? -1 : 1;
        if (!is_real(tokens_.text(term))) made_->whole[side] += sign * integer_at(tokens_, term);
        else made_->real[side] += sign * real_at(tokens_, term, real_width);
        made_->has_real |= is_real(tokens_.text(term));
    }

    /// Gives the term's type, as `walk` does.
    SEMPER_COLD const schema* add_term(u32 term, bool is_right) {
        is_right_ = is_right;
        const schema* type = walk(term);
        if (type != nullptr && !type->is_integral() && type->kind() != value_kind::real)
            tokens_.fail(term, {quoted(term), " is no number; compare one of its parts, its `.size`, or text with "
                                              "a string, or a variant with the name of an alternative"});
        if (type != nullptr) add(type->is_integral() ? step::integer : step::real);
        made_->has_real |= made_->steps.back().what == step::real;
        made_->steps.back().is_negative = tokens_[term].is_negative;
        return type;
    }

    void equals_string(u32 string) {
        add_string(step::is_text, string);
        made_->whole[is_right_ ? 0 : 1] = 1;
    }

    SEMPER_COLD void is_named(const schema& outer, const named_value& named) {
        const schema* type = &open(outer);
        for (std::size_t i = 0; i < named.depth; ++i) type = &open(enter(*type, named.route[i]));
        add(named.is_alternative ? step::held : step::integer);
        made_->whole[is_right_ ? 0 : 1] = named.value;
    }

    [[nodiscard]] bool is_field(u32 term) const {
        name_search word(tokens_.text(term));
        return tokens_.kind(term + 1) != symbol::scope && find_root(word, *made_->root, made_->about) != nullptr;
    }

    /// Reads the comparison if `other` is a string, or the name of a value of the field at `path`.
    SEMPER_COLD bool compare_with_name(u32 path, u32 other, int side_of_path) {
        const bool is_string = tokens_.kind(other) == symbol::string;
        if (tokens_[path].is_negative || tokens_[other].is_negative || !is_field(path)) return false;
        if (!is_string && (tokens_.kind(other) != symbol::word || name_end(tokens_, other) != tokens_[other].partner))
            return false;
        is_right_ = side_of_path == 1;
        const schema* type = walk(path);
        if (is_string && (type == nullptr || type->kind() != value_kind::text))
            tokens_.fail(other, {quoted(path), " is no text, so it cannot be compared with a string"});
        name_search word = search_for(tokens_, other);
        const bool is_presence = type == nullptr && made_->steps.back().what == step::presence;
        named_value named;
        if (type != nullptr) named = word.value_of(*type);
        else if (is_presence) word.search_truth(named);
        const bool means_absent = type != nullptr && is_optional_ && is_nothing(tokens_.text(other));
        if (!is_string && !means_absent && named.matches == 0) {
            if (!is_field(other)) refuse_value(path, type, other);
            made_->steps.clear();
            return false;
        }
        if (named.matches > (means_absent ? 0 : 1) || is_field(other))
            tokens_.fail(other, {quoted(other), " has two meanings here; write `type::enumerator` for a value, or "
                                                "`state.field` for a field"});
        const bool is_ordered = ((made_->relation ^ made_->relation >> 2) & 1) != 0;
        if (is_ordered && (is_string || means_absent || named.is_alternative))
            tokens_.fail(other, {quoted(other), " has no order; use `==` or `!=`"});
        if (is_string) equals_string(other);
        else if (means_absent) add(step::presence);
        else if (is_presence) made_->whole[1 - side_of_path] = named.value;
        else is_named(*type, named);
        return true;
    }

    static bool is_nothing(std::string_view word) { return word == "none" || word == "null" || word == "nullopt"; }

    [[noreturn]] SEMPER_COLD void refuse_value(u32 path, const schema* type, u32 other) {
        name_search word = search_for(tokens_, other);
        word.start_suggesting();
        if (type != nullptr) word.value_of(*type);
        find_root(word, *made_->root, made_->about);
        tokens_.fail(other, {quoted(other), " is no field, and no value of ", quoted(path), word.suggestion()});
    }

    SEMPER_COLD const schema& open(const schema& outer) {
        const schema* type = &outer;
        is_optional_ = is_wrapper(outer);
        for (; is_wrapper(*type); type = &type->child(0)) add(step::element);
        return *type;
    }

    /// Goes into a field, an element or an alternative.
    SEMPER_COLD const schema& enter(const schema& type, std::size_t index) {
        const bool is_sequence = type.kind() == value_kind::sequence;
        if (type.kind() == value_kind::variant) add(step::alternative, index);
        else add(is_sequence && type.fixed_size() == schema::npos ? step::element : step::part, index);
        if (!type.has_fixed_offsets()) made_->has_fixed_offsets = false;
        return type.child(is_sequence ? 0 : index);
    }

    /// Adds the steps of a path, and gives the type that it leads to. For `.size` and `.has_value` it adds the step
    /// that reads as well, and gives null.
    SEMPER_COLD const schema* walk(u32 path) {
        if (tokens_.kind(path) != symbol::word || !is_field(path)) {
            name_search word(tokens_.text(path));
            word.start_suggesting();
            find_root(word, *made_->root, made_->about);
            tokens_.fail(path, {"the ", root_name(made_->about), " has no field ",
                                tokens_.quoted(path, name_end(tokens_, path) - path), word.suggestion(),
                                note_on(*made_->root)});
        }
        const schema* type = &open(*made_->root);
        if (const u32 field = name_search(tokens_.text(path)).child_of(*type);
            field != none && type->kind() == value_kind::record)
            type = &open(enter(*type, field));
        for (u32 i = path + 1; i < tokens_[path].partner;) {
            const bool is_index = tokens_.kind(i) == '[';
            if (type == nullptr && tokens_.kind(i) == '(') i += 2;
            else if (type == nullptr || tokens_.kind(i) == '(') tokens_.expected(i, "the end of the path");
            else {
                type = is_index ? &index(*type, path, i) : member(*type, path, i + 1);
                if (type != nullptr) type = &open(*type);
                i = is_index ? tokens_[i].partner + 1 : i + 2;
            }
        }
        return type;
    }

    SEMPER_COLD const schema* member(const schema& type, u32 path, u32 name) {
        const std::string_view text = tokens_.text(name);
        name_search word(text);
        if (const u32 child = word.child_of(type); child != none) return &enter(type, child);
        const bool has_size =
            type.kind() >= value_kind::text && type.kind() <= value_kind::map && type.kind() != value_kind::record;
        if (text == "has_value" || (has_size && text == "size")) {
            add(text == "size" ? step::size : step::presence);
            return nullptr;
        }
        word.start_suggesting();
        word.child_of(type);
        if (has_size) word.offer("size");
        tokens_.fail(name, {tokens_.quoted(path, name - 1 - path), " has no one part named ", tokens_.quoted(name),
                            word.suggestion(), note_on(type)});
    }

    SEMPER_COLD const schema& index(const schema& type, u32 path, u32 bracket) {
        const bool is_negative = tokens_.kind(bracket + 1) == '-';
        const u32 key = bracket + (is_negative ? 2 : 1);
        const char kind = tokens_.kind(key);
        const wide_integer number = kind == symbol::number ? (is_negative ? -1 : 1) * integer_at(tokens_, key) : 0;
        const std::string owner = tokens_.quoted(path, bracket - path);
        if (type.kind() == value_kind::map) {
            const schema& keys = type.child(0);
            const named_value named = search_for(tokens_, key).value_of(keys);
            if (kind == symbol::string && keys.kind() == value_kind::text) add_string(step::entry, key);
            else if (keys.is_integral() && (kind == symbol::number || named.matches == 1))
                add(step::entry, number + named.value);
            else tokens_.fail(key, {tokens_.quoted(key), " cannot be a key of ", owner});
            return type.child(1);
        }
        if (type.kind() != value_kind::sequence && type.kind() != value_kind::record)
            tokens_.fail(bracket, {owner, " is no array, tuple or map, so it takes no index"});
        if (kind != symbol::number || number < 0) tokens_.fail(key, {"an index must be a number, from 0 up"});
        const std::size_t size = type.kind() == value_kind::record ? type.child_count() : type.fixed_size();
        if (number >= size) tokens_.fail(key, {"the index is too large for ", owner, ", which has at most ", size});
        return enter(type, static_cast<std::size_t>(number));
    }

    token_list& tokens_;
    comparison_atom* made_;
    std::shared_ptr<const atom> owner_;
    bool is_right_ = false;     // the side of the term that is being read
    bool is_optional_ = false;  // whether its path so far ends in an optional or a pointer
};

}  // namespace semper::detail
