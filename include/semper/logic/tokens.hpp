// Cuts the text of a formula into tokens, pairs its brackets, and words every error about a place in it.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/names.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// A symbol is known by one letter: a bracket, `.`, `+`, `-` and `!` by itself, and the others by these.
namespace symbol {
inline constexpr char end = '$', word = 'w', number = '0', string = '"', scope = ':', relation = '=', box = 'G',
                      diamond = 'F', conjunction = '&', disjunction = '|', implication = '>', equivalence = '<',
                      leads_to = '~';
}  // namespace symbol

struct token {
    u32 start = 0, length = 0;
    /// For an opening bracket, the token that closes it. For the first token of a term in a sum, the one after it.
    u32 partner = 0;
    char kind = symbol::end;
    bool is_negative = false;  ///< For the first token of a term.
};

struct symbol_spelling {
    std::string_view text;
    char kind;
    const char* advice = nullptr;  ///< For a common slip, what to write instead.
};

/// A spelling comes before any that is a start of it.
inline constexpr symbol_spelling symbol_spellings[] = {{"===", 0, "=="},
                                                       {"==", symbol::relation},
                                                       {"!==", 0, "!="},
                                                       {"!=", symbol::relation},
                                                       {"!", '!'},
                                                       {"&&", symbol::conjunction},
                                                       {"&", symbol::conjunction},
                                                       {"/\\", symbol::conjunction},
                                                       {"||", symbol::disjunction},
                                                       {"|", symbol::disjunction},
                                                       {"\\/", symbol::disjunction},
                                                       {"-->", symbol::leads_to},
                                                       {"->", symbol::implication},
                                                       {"-", '-'},
                                                       {"+", '+'},
                                                       {".", '.'},
                                                       {"<->", symbol::equivalence},
                                                       {"<=>", 0, "<->"},
                                                       {"<=", symbol::relation},
                                                       {"<>", symbol::diamond},
                                                       {"<", symbol::relation},
                                                       {">=", symbol::relation},
                                                       {">", symbol::relation},
                                                       {"[]", symbol::box},
                                                       {"::", symbol::scope},
                                                       {"=>", 0, "->` or `>="},
                                                       {"=<", 0, "<="},
                                                       {"=", 0, "=="},
                                                       {"~", 0, "!"},
                                                       {"¬", 0, "!"},
                                                       {"∧", 0, "&&"},
                                                       {"∨", 0, "||"},
                                                       {"→", 0, "->"},
                                                       {"⇒", 0, "->"},
                                                       {"↔", 0, "<->"},
                                                       {"⇔", 0, "<->"},
                                                       {"≤", 0, "<="},
                                                       {"≥", 0, ">="},
                                                       {"≠", 0, "!="},
                                                       {"−", 0, "-"},
                                                       {"–", 0, "-"},
                                                       {"□", 0, "G"},
                                                       {"◇", 0, "F"},
                                                       {"◊", 0, "F"},
                                                       {"○", 0, "X"}};

class token_list {
public:
    /// Each of `more_symbols` is a token too, and is known by itself.
    SEMPER_COLD explicit token_list(std::string_view text, std::string_view more_symbols = {}) : text_(text) {
        first_ = bom_length(text);
        if (text.size() > none / 4) fail_at(0, {"the text is longer than 1 GiB"});
        tokens_.reserve(32);
        for (std::size_t at = first_; at < text.size();) {
            const char c = text[at];
            if (!more_symbols.empty() && more_symbols.find(c) != std::string_view::npos) at += add(at, 1, c);
            else at += c == ' ' || (c >= '\t' && c <= '\r') ? 1 : scan(at);
        }
        if (open_ != none) fail(open_, {"this ", quoted(open_), " is never closed"});
        add(tokens_.empty() ? text.size() : tokens_.back().start + tokens_.back().length, 0, symbol::end);
    }

    token& operator[](u32 index) { return tokens_[std::min<std::size_t>(index, tokens_.size() - 1)]; }
    /// Past the last token there is only `symbol::end`.
    [[nodiscard]] SEMPER_SHARED char kind(u32 index) const {
        return index < tokens_.size() ? tokens_[index].kind : symbol::end;
    }
    [[nodiscard]] SEMPER_SHARED bool is_one_of(u32 index, const char* kinds) const {
        const char wanted = index < tokens_.size() ? tokens_[index].kind : symbol::end;
        while (*kinds != '\0' && *kinds != wanted) ++kinds;
        return *kinds != '\0';
    }
    [[nodiscard]] SEMPER_SHARED std::string_view text(u32 index) const {
        return {text_.data() + tokens_[index].start, tokens_[index].length};
    }
    void drop_letters(u32 index, u32 count) {
        tokens_[index].start += count;
        tokens_[index].length -= count;
    }
    /// Whether space follows the token.
    [[nodiscard]] bool is_spaced(u32 index) const {
        return tokens_[index].start + tokens_[index].length != tokens_[index + 1].start;
    }

    /// The tokens from `first` to before `last`, with the usual spaces.
    [[nodiscard]] SEMPER_COLD std::string spelled(u32 first, u32 last) const {
        std::string out;
        for (u32 i = first; i < last; ++i) {
            const bool is_infix = i > first && is_one_of(i, "=+-") && !is_one_of(i - 1, "=+-([");
            if (is_infix) out += ' ';
            out += text(i);
            if (is_infix) out += ' ';
        }
        return out;
    }

    /// For a message: a token, or `count` of them.
    [[nodiscard]] SEMPER_COLD std::string quoted(u32 first, u32 count = 1) const {
        if (first + 1 >= tokens_.size() && kind(first) == symbol::end) return concat({"the end of the text"});
        const std::string whole = spelled(first, first + count);
        return concat({"`", std::string_view(whole.data(), std::min<std::size_t>(whole.size(), 60)),
                       whole.size() > 60 ? "...`" : "`"});
    }

    [[noreturn]] SEMPER_COLD void fail(u32 index, std::initializer_list<piece> cause) const {
        fail_at(tokens_[index].start, cause);
    }

    [[noreturn]] SEMPER_COLD void expected(u32 index, const char* what) const {
        fail(index, {"expected ", what, ", but found ", quoted(index)});
    }

private:
    [[nodiscard]] char letter(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

    SEMPER_SHARED std::size_t add(std::size_t at, std::size_t length, char kind) {
        tokens_.push_back({static_cast<u32>(at), static_cast<u32>(length), 0, kind});
        return length;
    }

    /// Adds the token at `at`, and gives its length.
    std::size_t scan(std::size_t at) {
        const char c = text_[at];
        if (is_word_letter(c)) return scan_word_or_number(at);
        if (c == '"') {
            std::size_t last = at + 1;
            while (static_cast<u8>(letter(last)) >= ' ' && letter(last) != '"' && letter(last) != '\\') ++last;
            if (letter(last) != '"') fail_at(at, {"a string must end on its line, and have no backslash"});
            return add(at, last + 1 - at, symbol::string);
        }
        if (c == '(' || c == ')' || c == ']' || (c == '[' && letter(at + 1) != ']')) return scan_bracket(at);

        const std::string_view rest(text_.data() + at, text_.size() - at);
        for (const symbol_spelling& each : symbol_spellings) {
            if (each.text[0] != c || !rest.starts_with(each.text)) continue;
            if (each.advice != nullptr) fail_at(at, {"`", each.text, "` is no operator; write `", each.advice, "`"});
            return add(at, each.text.size(), each.kind);
        }
        refuse_character(at);
    }

    [[noreturn]] void refuse_character(std::size_t at) const {
        const auto c = static_cast<u8>(text_[at]);
        if (c > '~' || c < ' ') fail_at(at, {"this character is not printable ASCII (it may be an invisible one)"});
        fail_at(at, {"`", std::string_view(&text_[at], 1), "` has no meaning in a formula",
                     c == '*' || c == '/' || c == '%' ? "; the only arithmetic is `+` and `-`"
                     : c == ',' || c == ':'
                         ? "; functions and quantifiers, such as how_many and for_all, need a typed formula"
                         : ""});
    }

    std::size_t scan_word_or_number(std::size_t at) {
        const bool is_number = is_digit(text_[at]);
        const bool is_decimal = is_number && (letter(at + 1) | ' ') != 'x';
        std::size_t last = at + 1;
        for (;; ++last) {
            const char c = letter(last);
            const bool is_exponent_sign = (c == '+' || c == '-') && (text_[last - 1] | ' ') == 'e';
            if (!is_word_letter(c) && !(is_decimal && (c == '.' || is_exponent_sign) && is_digit(letter(last + 1))))
                break;
        }
        if (last - at > max_word_length) fail_at(at, {"this word is longer than 4,096 characters"});
        return add(at, last - at, is_number ? symbol::number : symbol::word);
    }

    /// Until it is closed, a bracket's `partner` is the open bracket around it.
    std::size_t scan_bracket(std::size_t at) {
        const char c = text_[at];
        const auto index = static_cast<u32>(tokens_.size());
        add(at, 1, c);
        if (c == '(' || c == '[') {
            if (++depth_ > max_formula_depth) fail(index, {"brackets are nested more than 1,000 levels deep"});
            tokens_[index].partner = std::exchange(open_, index);
        } else {
            if (open_ == none) fail(index, {"this ", quoted(index), " closes nothing"});
            if ((kind(open_) == '(') != (c == ')')) expected(index, c == ')' ? "`]`" : "`)`");
            open_ = std::exchange(tokens_[open_].partner, index);
            --depth_;
        }
        return 1;
    }

    [[noreturn]] SEMPER_COLD void fail_at(std::size_t at, std::initializer_list<piece> cause) const {
        std::size_t line = 1, column = 1, line_start = first_;
        for (std::size_t i = first_; i < at; ++i) {
            if (!continues_character(text_[i])) ++column;
            if (text_[i] != '\n' && (text_[i] != '\r' || letter(i + 1) == '\n')) continue;
            ++line;
            column = 1;
            line_start = i + 1;
        }
        std::string message = concat({"semper: in the formula at line ", line, ", column ", column, ": "});
        append(message, cause);
        append_excerpt(message, line_start, std::max(at, first_));
        throw parse_error(message, at);
    }

    void append_excerpt(std::string& out, std::size_t line_start, std::size_t at) const {
        constexpr std::size_t reach = 48;
        std::size_t i = at - std::min(at - line_start, reach);
        while (i < at && continues_character(text_[i])) ++i;
        std::size_t indent = i > line_start ? 5 : 2;
        append(out, {i > line_start ? "\n  ..." : "\n  "});
        for (; i < text_.size() && text_[i] != '\n' && text_[i] != '\r'; ++i) {
            if (i > at + reach && (i > at + reach + 3 || !continues_character(text_[i]))) {
                append(out, {"..."});
                break;
            }
            if (i < at && !continues_character(text_[i])) ++indent;
            append(out, {static_cast<u8>(text_[i]) < ' ' ? " " : std::string_view(&text_[i], 1)});
        }
        append(out, {"\n", std::string(indent, ' '), "^"});
    }

    std::string_view text_;
    std::size_t first_ = 0;  // after the byte order mark
    std::vector<token> tokens_;
    u32 open_ = none, depth_ = 0;
};

}  // namespace semper::detail
