// Gives the comparisons in text their meaning in a type. The parser has checked their syntax, and marked
// the first token of each term.
#pragma once

#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/comparison.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/numbers.hpp>
#include <semper/logic/path_reader.hpp>
#include <semper/logic/tokens.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace semper::detail {

/// Makes one atom.
class field_reader : public path_reader {
public:
    using path_reader::path_reader;

    /// A path alone: to a `bool`, or to something with a location, and then the location.
    SEMPER_COLD node_ptr read_flag(u32 path) {
        may_end_in_location = true;
        const schema* type = walk(path);
        if (is_location) return result();
        if (type != nullptr ? type->kind() != value_kind::boolean : made->steps.back().what != step::presence)
            tokens.fail(path, {quoted(path), " is no bool, so compare it with something"});
        if (type != nullptr) add(step::integer);
        made->whole[1] = 1;
        return result();
    }

    /// The whole value is the one with a name.
    SEMPER_COLD void read_named(const named_value& named) { is_named(*made->root, named); }

    /// The whole value is the number or the string at `term`.
    SEMPER_COLD void read_literal(u32 term) {
        const schema& type = open(*made->root);
        const bool is_string = tokens.kind(term) == symbol::string;
        if (is_string ? type.kind() != value_kind::text : !type.is_integral())
            tokens.fail(term, {"the model's action cannot be ", quoted(term)});
        if (is_string) {
            equals_string(term);
        } else {
            add(step::integer);
            add_number(term, 1, sizeof(long double));
        }
    }

    /// The tokens from `first` to before `last`, with the relation at `middle`.
    SEMPER_COLD void read_comparison(u32 first, u32 middle, u32 last) {
        made->shape = made->about == atom::kind::state ? atom::form::comparison : atom::form::word;
        made->relation = relation_of(tokens.text(middle));
        const u32 left = only_term(first, middle), right = only_term(middle, last);
        if (left != none && right != none && (compare_with_name(left, right, 0) || compare_with_name(right, left, 1)))
            return;

        const schema* enumeration = nullptr;
        std::size_t real_width = sizeof(long double);
        for (u32 i = next_term(first, last); i < last; i = next_term(tokens[i].partner, last)) {
            if (tokens.kind(i) == symbol::number) continue;
            const schema* type = add_term(i, i > middle);
            const bool is_enumeration = type != nullptr && type->kind() == value_kind::enumeration;
            if (type != nullptr && type->kind() == value_kind::real) real_width = std::min(real_width, type->width());
            if (is_enumeration && (left == none || right == none || tokens[i].is_negative))
                tokens.fail(i, {quoted(i), " is an enumeration, which has no arithmetic"});
            if (i == right && tokens.kind(left == none ? i : left) != symbol::number &&
                enumeration != (is_enumeration ? type : nullptr))
                tokens.fail(middle, {quoted(left), " and ", quoted(i), " have different types"});
            if (is_enumeration) enumeration = type;
        }
        for (u32 i = next_term(first, last); i < last; i = next_term(tokens[i].partner, last))
            if (tokens.kind(i) == symbol::number) add_number(i, i > middle ? 1 : 0, real_width);
    }

private:
    static u8 relation_of(std::string_view sign) {
        using c = comparison_atom;
        if (sign[0] == '!') return c::less | c::greater | c::unordered;
        return static_cast<u8>((sign[0] == '<' ? c::less : 0) | (sign[0] == '>' ? c::greater : 0) |
                               (sign.back() == '=' ? c::equal : 0));
    }

    SEMPER_SHARED u32 next_term(u32 from, u32 last) {
        while (from < last && !tokens.is_one_of(from, "w0\"")) ++from;
        return from;
    }

    u32 only_term(u32 first, u32 last) {
        const u32 term = next_term(first, last);
        return next_term(tokens[term].partner, last) == last ? term : none;
    }

    SEMPER_COLD std::string quoted(u32 term) { return tokens.quoted(term, tokens[term].partner - term); }

    SEMPER_COLD void add_number(u32 term, int side, std::size_t real_width) {
        const int sign = tokens[term].is_negative ? -1 : 1;
        if (!is_real(tokens.text(term))) made->whole[side] += sign * integer_at(tokens, term);
        else made->real[side] += sign * real_at(tokens, term, real_width);
        made->has_real |= is_real(tokens.text(term));
    }

    /// Gives the term's type, as `walk` does.
    SEMPER_COLD const schema* add_term(u32 term, bool is_right) {
        on_right = is_right;
        const schema* type = walk(term);
        if (type != nullptr && !type->is_integral() && type->kind() != value_kind::real)
            tokens.fail(term, {quoted(term), " is no number; compare one of its parts, its `.size`, or text with "
                                             "a string, or a variant with the name of an alternative"});
        if (type != nullptr) add(type->is_integral() ? step::integer : step::real);
        made->has_real |= made->steps.back().what == step::real;
        made->steps.back().is_negative = tokens[term].is_negative;
        return type;
    }

    void equals_string(u32 string) {
        add_string(step::is_text, string);
        made->whole[on_right ? 0 : 1] = 1;
    }

    SEMPER_COLD void is_named(const schema& outer, const named_value& named) {
        const schema* type = &open(outer);
        for (std::size_t i = 0; i < named.depth; ++i) type = &open(enter(*type, named.route[i]));
        add(named.is_alternative ? step::held : step::integer);
        made->whole[on_right ? 0 : 1] = named.value;
    }

    /// Reads the comparison if `other` is a string, or the name of a value of the field at `path`.
    SEMPER_COLD bool compare_with_name(u32 path, u32 other, int side_of_path) {
        const bool is_string = tokens.kind(other) == symbol::string;
        if (!is_string && (tokens.kind(other) != symbol::word || name_end(tokens, other) != tokens[other].partner))
            return false;
        if (tokens[path].is_negative || tokens[other].is_negative || !is_field(path)) return false;
        on_right = side_of_path == 1;
        const schema* type = walk(path);
        if (is_string && (type == nullptr || type->kind() != value_kind::text))
            tokens.fail(other, {quoted(path), " is no text, so it cannot be compared with a string"});
        name_search word = search_for(tokens, other);
        const bool is_presence = type == nullptr && made->steps.back().what == step::presence;
        named_value named;
        if (type != nullptr) named = word.value_of(*type);
        else if (is_presence) word.search_truth(named);
        const bool means_absent = type != nullptr && is_optional && is_nothing(tokens.text(other));
        if (!is_string && !means_absent && named.matches == 0) {
            if (!is_field(other)) refuse_value(path, type, other);
            made->steps.clear();
            return false;
        }
        if (named.matches > (means_absent ? 0 : 1) || is_field(other)) refuse_value_or_field(other);
        const bool is_ordered = ((made->relation ^ made->relation >> 2) & 1) != 0;
        if (is_ordered && (is_string || means_absent || named.is_alternative))
            tokens.fail(other, {quoted(other), " has no order; use `==` or `!=`"});
        if (is_string) equals_string(other);
        else if (means_absent) add(step::presence);
        else if (is_presence) made->whole[1 - side_of_path] = named.value;
        else is_named(*type, named);
        return true;
    }

    static bool is_nothing(std::string_view word) { return word == "none" || word == "null" || word == "nullopt"; }

    [[noreturn]] SEMPER_COLD void refuse_value(u32 path, const schema* type, u32 other) {
        name_search word = search_for(tokens, other);
        word.start_suggesting();
        if (type != nullptr) word.value_of(*type);
        find_root(word, *made->root, made->about);
        tokens.fail(other, {quoted(other), " is no field, and no value of ", quoted(path), word.suggestion(),
                            type != nullptr ? word.note_on_range(*type) : ""});
    }
};

}  // namespace semper::detail
