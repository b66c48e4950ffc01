// Reads the atoms in a formula's text, and settles what each word means.
#pragma once

#include <semper/core/text.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/described_reader.hpp>
#include <semper/logic/field_reader.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/numbers.hpp>
#include <semper/logic/tokens.hpp>
#include <semper/logic/vocabulary.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

/// An atom with text of its own, and the test of another. With no other it is a free proposition, which has no test.
class spelled_atom final : public atom {
public:
    spelled_atom(kind what, std::string_view text, form how, std::shared_ptr<const atom> inner)
        : atom(what), text_(concat({text})), inner_(std::move(inner)) {
        shape = how;
        if (inner_) origin = {source::kind::alias, inner_.get()};
    }

    [[nodiscard]] u64 test(const void* values, std::size_t stride, u64 care) const override {
        if (!inner_) refuse_argument({"`", text_, "` is bound to no model"});
        return inner_->test(values, stride, care);
    }
    SEMPER_COLD void print(std::string& out) const override { append(out, {text_}); }

private:
    std::string text_;
    std::shared_ptr<const atom> inner_;
};

class atom_reader {
public:
    atom_reader(token_list& tokens, const vocabulary& words)
        : tokens_(tokens), words_(words), described_(words.model.more.get()) {}

    /// Reads the atom at token `at`, and moves `at` past it. The same text gives the same node.
    SEMPER_COLD node_ptr read(u32& at) {
        const u32 first = at;
        const std::string_view word = tokens_.text(first);
        kind about = kind::state;
        if (tokens_.kind(first + 1) == '(' && (word == "does" || word == "enabled"))
            about = word == "does" ? kind::action : kind::enabled;
        const u32 inner = about == kind::state ? first : first + 2;
        const u32 middle = skip_sum(inner);
        const u32 last = tokens_.kind(middle) == symbol::relation ? skip_sum(middle + 1) : middle;
        if (tokens_.kind(last) == symbol::relation)
            tokens_.fail(last, {"comparisons do not chain; join them with `&&`"});
        if (tokens_.kind(last) == symbol::diamond)
            tokens_.fail(last, {"`<>` means eventually; for not equal write `!=`"});
        const bool is_literal =
            tokens_.is_one_of(middle - 1, "0\"") && middle == inner + (tokens_.kind(inner) == '-' ? 2 : 1);
        const bool is_path = tokens_.kind(inner) == symbol::word && tokens_[inner].partner == middle;
        if (last == middle && !is_path && (about == kind::state || !is_literal)) tokens_.expected(last, "a comparison");
        if (about != kind::state &&
            (tokens_.kind(last) == symbol::conjunction || tokens_.kind(last) == symbol::disjunction))
            tokens_.fail(last, {"expected `)`, as `", word, "` takes one test",
                                about == kind::action ? "; write `does(a) && does(b)`, or the same with `||`"
                                                      : "; for more, declare a name or use a typed formula"});
        if (about != kind::state && tokens_.kind(last) != ')') tokens_.expected(last, "`)`");
        at = about == kind::state ? last : last + 1;

        const std::string text = tokens_.spelled(first, at);
        const u32 number = texts_.add(text);
        if (number == nodes_.size())
            push(nodes_, at == first + 1 ? read_word(first) : read_compound(about, text, inner, middle, last));
        return nodes_[number];
    }

    /// Throws if the word at `at`, which is about to be read as an operator, could also be an atom.
    SEMPER_COLD void require_no_other_meaning(u32 at) {
        const std::string_view word = tokens_.text(at);
        if (tokens_.kind(at + 1) == '-' && is_field(word)) refuse_two_meanings(at, as_operator | as_field);
        if (const unsigned others = meanings(word) & ~as_constant) refuse_two_meanings(at, as_operator | others);
    }

    /// How many letters at the start of the word at `at` are operators that run into an atom, as in `GFp`.
    SEMPER_COLD std::size_t operators_before_atom(u32 at) {
        const std::string_view word = tokens_.text(at);
        if (operator_in(word, 0) == nullptr || meanings(word) != 0 || is_field(word)) return 0;
        std::size_t split = 0, start = 0;
        while (const keyword* prefix = operator_in(word, start)) {
            start += prefix->word.size();
            if (start == word.size() || meanings({word.data() + start, word.size() - start}) == 0) continue;
            if (split != 0) tokens_.fail(at, {tokens_.quoted(at), " can be split in two ways; add a space"});
            split = start;
        }
        return split;
    }

private:
    using kind = atom::kind;
    static constexpr unsigned as_operator = 1, as_constant = 2, as_declared = 4, as_field = 8, as_label = 16,
                              as_action = 32;

    // Syntax

    /// Gives the token after the sum at `at`, and marks the first token of each term with its end and its sign.
    SEMPER_COLD u32 skip_sum(u32 at) {
        bool negated[max_formula_depth + 1];  // for each open bracket
        negated[0] = false;
        for (u32 depth = 0;;) {
            bool is_negative = negated[depth];
            for (; tokens_.is_one_of(at, "+-("); ++at) {
                if (tokens_.kind(at) == '-') is_negative = !is_negative;
                if (tokens_.kind(at) == '(') negated[++depth] = is_negative;
            }
            if (is_negative && tokens_.kind(at) == symbol::string) tokens_.fail(at, {"a string cannot be negative"});
            const u32 last = skip_term(at);
            tokens_[at].is_negative = is_negative;
            tokens_[at].partner = last;
            for (at = last; depth > 0 && tokens_.kind(at) == ')'; ++at) --depth;
            if (tokens_.is_one_of(at, "+-")) continue;
            if (depth > 0) tokens_.expected(at, "`+`, `-` or `)` in this side of a comparison");
            return at;
        }
    }

    SEMPER_COLD u32 skip_term(u32 at) {
        if (tokens_.kind(at) != symbol::word) return skip_value(at);
        if (tokens_.kind(at + 1) == symbol::scope) return skip_value(at);
        for (++at; tokens_.is_one_of(at, ".[");) {
            if (tokens_.kind(at) == '[') {
                const u32 key = at + (tokens_.kind(at + 1) == '-' && tokens_.kind(at + 2) == symbol::number ? 2 : 1);
                tokens_[key].partner = at = skip_term(key);
                if (tokens_.is_one_of(at, "+-")) tokens_.fail(at, {"an index is a number or a path, and no sum"});
                if (tokens_.kind(at) != ']') tokens_.expected(at, "`]`");
                ++at;
            } else {
                if (tokens_.kind(at + 1) != symbol::word) tokens_.expected(at + 1, "the name of a field");
                at += tokens_.kind(at + 2) == '(' && tokens_.kind(at + 3) == ')' ? 4U : 2U;  // as in `.size()`
            }
        }
        return at;
    }

    /// A number, a string, or a name with its scopes.
    SEMPER_COLD u32 skip_value(u32 at) {
        if (!tokens_.is_one_of(at, "w0\"")) tokens_.expected(at, "a name or a number");
        if (tokens_.kind(at) == symbol::number) {
            if (is_real(tokens_.text(at))) real_at(tokens_, at, sizeof(long double));
            else integer_at(tokens_, at);
        }
        for (; tokens_.kind(at) == symbol::word && tokens_.kind(at + 1) == symbol::scope; at += 2)
            if (tokens_.kind(at + 2) != symbol::word) tokens_.expected(at + 2, "an enumerator");
        if (tokens_.kind(at + 1) == symbol::scope) tokens_.expected(at, "the name of a type");
        return at + 1;
    }

    // Meaning

    [[nodiscard]] SEMPER_COLD bool is_field(std::string_view word) const {
        name_search search(word);
        return !words_.is_open() && find_root(search, *words_.model.state, kind::state) != nullptr;
    }

    /// What a word can be when it stands alone.
    SEMPER_COLD unsigned meanings(name_search& search, std::string_view word) const {
        const keyword* known = find_keyword(word);
        unsigned found = words_.find_declared(word) != nullptr ? as_declared : 0;
        if (known != nullptr && known->is_constant()) found |= as_constant;
        if (words_.is_open()) return found;
        const schema* field = find_root(search, *words_.model.state, kind::state);
        if (field != nullptr && unwrapped(*field).kind() == value_kind::boolean) found |= as_field;
        if (described_ != nullptr && search.place_in(described_->labels) != none) found |= as_label;
        if (((found & as_constant) == 0 || word == "deadlock") && is_action(search)) found |= as_action;
        return found;
    }

    SEMPER_COLD bool is_action(name_search& search) const {
        return search.value_of(*words_.model.action).matches != 0 ||
               (described_ != nullptr && search.place_in(described_->action_names) != none);
    }

    [[nodiscard]] SEMPER_COLD unsigned meanings(std::string_view word) const {
        name_search search(word);
        return meanings(search, word);
    }

    [[noreturn]] SEMPER_COLD void refuse_two_meanings(u32 at, unsigned found) const {
        constexpr const char* names[] = {"an operator", "a constant", "a declared name",
                                         "a field",     "a label",    "an action"};
        const std::string_view word = tokens_.text(at);
        const bool has_field = (found & as_field) != 0, has_action = (found & as_action) != 0;
        std::string advice;
        const bool has_label = (found & as_label) != 0;
        if (has_label || has_field)
            append(advice, {"; write `state.", word, "` for the ", has_label ? "label" : "field"});
        if (has_label && has_field) append(advice, {"; write `", word, " == true` for the field"});
        if (has_action) append(advice, {"; write `does(", word, ")` for the action"});
        if ((found & as_operator) != 0) append(advice, {"; spell the operator another way, or use a typed formula"});
        tokens_.fail(at, {tokens_.quoted(at), " has two meanings, ", names[lowest_bit(found)], " and ",
                          names[lowest_bit(found & (found - 1))], advice});
    }

    SEMPER_COLD node_ptr read_word(u32 at) {
        const std::string_view word = tokens_.text(at);
        if (const unsigned found = meanings(word)) return read_known(at, word, found);

        if (words_.is_open()) return free_atom(kind::state, word, atom::form::word);

        if (is_field(word)) return read_known(at, word, as_field);
        name_search search(word);
        search.start_suggesting();
        meanings(search, word);
        offer_declared(search, false);
        for (const keyword& each : keywords)
            if (each.word.size() > 3) search.offer(each.word);
        tokens_.fail(at,
                     {"unknown name ", tokens_.quoted(at), search.suggestion(), note_on(*words_.model.state),
                      words_.model.action->enumerators().empty() ? search.note_on_range(*words_.model.action) : ""});
    }

    SEMPER_COLD node_ptr read_known(u32 at, std::string_view word, unsigned found) {
        if ((found & (found - 1)) != 0) refuse_two_meanings(at, found);
        if (found == as_constant) return make_node(find_keyword(word)->what);
        if (found == as_declared) return *words_.find_declared(word);
        if (described_ != nullptr && found >= as_label) {
            described_reader reader(tokens_, words_.model, word, at, at + 1);
            if (node_ptr made = found == as_label ? reader.read_path() : reader.read_action(kind::action)) return made;
        }
        if (found == as_action) return read_action(kind::action, word, at, name_search(word));
        return field_reader(tokens_, kind::state, *words_.model.state, word).read_flag(at);
    }

    SEMPER_COLD node_ptr read_action(kind about, std::string_view text, u32 at, name_search search) {
        const named_value named = search.value_of(*words_.model.action);
        if (named.matches > 1)
            tokens_.fail(at, {"two actions are named ", tokens_.quoted(at), "; write `type::enumerator`"});
        if (named.matches == 0) {
            search.start_suggesting();
            is_action(search);
            if (described_ != nullptr) search.place_in(described_->components);
            offer_declared(search, true);
            tokens_.fail(at, {"unknown action ", tokens_.quoted(at, name_end(tokens_, at) - at), search.suggestion(),
                              search.note_on_range(*words_.model.action)});
        }
        field_reader reader(tokens_, about, *words_.model.action, text);
        reader.read_named(named);
        return reader.result();
    }

    void offer_declared(name_search& search, bool actions_only) const {
        for (u32 i = 0; i < words_.declared_count; ++i)
            if (!actions_only || words_.declared->atoms[i]->has_action) search.offer(words_.declared->names[i]);
    }

    SEMPER_COLD static node_ptr free_atom(kind about, std::string_view text, atom::form shape) {
        return make_node(share(new spelled_atom(about, text, shape, nullptr)));
    }

    /// Any atom of more than one token. Those from `first` to before `last` are its test.
    SEMPER_COLD node_ptr read_compound(kind about, std::string_view text, u32 first, u32 middle, u32 last) {
        const bool is_name = tokens_.kind(first) == symbol::word && name_end(tokens_, first) == last;
        if (is_name && about == kind::state) about = kind::action;  // `type::enumerator`
        if (words_.is_open())
            return free_atom(about, text,
                             middle != last && about == kind::state ? atom::form::comparison : atom::form::word);
        const schema& root = about == kind::state ? *words_.model.state : *words_.model.action;
        const node_ptr* declared = is_name && last == first + 1 ? words_.find_declared(tokens_.text(first)) : nullptr;
        if (declared != nullptr && (*declared)->has_action) {
            if ((meanings(tokens_.text(first)) & as_action) != 0) refuse_two_meanings(first, as_declared | as_action);
            return make_node(share(new spelled_atom(about, text, atom::form::word, (*declared)->atom)));
        }
        if (described_ != nullptr && middle == last) {
            described_reader reader(tokens_, words_.model, text, first, last);
            if (node_ptr made = about == kind::state ? reader.read_path() : reader.read_action(about)) return made;
        }
        if (is_name) {
            name_search search = search_for(tokens_, first);
            if (last > first + 1 || find_root(search, root, about) == nullptr || search.value_of(root).matches != 0)
                return read_action(about, text, first, std::move(search));
        }
        field_reader reader(tokens_, about, root, text);
        if (middle != last) reader.read_comparison(first, middle, last);
        else if (tokens_.kind(first) == symbol::word) reader.read_flag(first);
        else reader.read_literal(last - 1);
        return reader.result();
    }

    token_list& tokens_;
    const vocabulary& words_;
    const description* described_;  // null for a plain model
    name_table texts_;
    std::vector<node_ptr> nodes_;  // for each text
};

}  // namespace semper::detail
