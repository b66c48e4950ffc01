// The tokens of Graphviz's DOT language (https://graphviz.org/doc/info/lang.html).
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/core/text_of.hpp>
#include <semper/io/text_file.hpp>
#include <semper/model/value_table.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace semper::detail {

struct dot_token {
    enum class form : u8 { end, sign, bare, quoted, html };

    form kind = form::end;
    std::string text;  ///< Without its quotes or outer angle brackets.
    std::size_t position = 0;

    [[nodiscard]] bool is(std::string_view word) const {
        return (kind == form::sign || kind == form::bare) && is_spelled(text, word);
    }
    [[nodiscard]] bool is_id() const {
        const std::initializer_list<std::string_view> reserved{"node",    "edge",     "graph",
                                                               "digraph", "subgraph", "strict"};
        return kind >= form::bare &&
               std::none_of(reserved.begin(), reserved.end(), [&](auto word) { return is(word); });
    }
};

class dot_tokens {
public:
    explicit dot_tokens(std::string_view text) : text_(text), at_(content_start(title, text)) {
        if (const std::size_t null = text.find('\0'); null != std::string_view::npos)
            fail(null, {"DOT cannot hold a null byte"});
        take();
    }

    dot_token next;

    dot_token take() {
        skip_space();
        const std::size_t start = at_;
        dot_token found = read();
        found.position = start;
        std::swap(found, next);
        return found;
    }

    bool take_if(std::string_view word) {
        const bool is_there = next.is(word);
        if (is_there) take();
        return is_there;
    }

    [[nodiscard]] std::size_t line_of(std::size_t position) const { return line_number(text_, position); }

    [[noreturn]] SEMPER_COLD void fail(std::size_t position, std::initializer_list<piece> cause) const {
        refuse_text(title, line_of(position), position, cause);
    }

    [[noreturn]] SEMPER_COLD void expected(std::string_view what) const {
        if (next.kind == dot_token::form::end) fail(next.position, {"expected ", what, ", but the text ends"});
        fail(next.position, {"expected ", what, ", but found ", text_of(next.text)});
    }

private:
    static constexpr std::string_view title = "the DOT text";

    using form = dot_token::form;

    static bool is_letter(char c) { return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || (c & 0x80) != 0; }
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] bool sees(std::string_view part) const { return text_.substr(at_).starts_with(part); }

    void skip_space() {
        for (;;) {
            if (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) ++at_;
            else if (sees("\xC2\xA0")) fail(at_, {"it has a no-break space outside quotes; use a plain space"});
            else if (sees("//") || sees("#")) at_ = std::min(text_.size(), text_.find_first_of("\r\n", at_));
            else if (!sees("/*")) return;
            else if (const std::size_t end = text_.find("*/", at_ + 2); end != std::string_view::npos) at_ = end + 2;
            else fail(at_, {"this comment has no end"});
        }
    }

    dot_token read() {
        const std::size_t start = at_;
        const auto so_far = [&](form kind) { return dot_token{kind, std::string(text_.substr(start, at_ - start))}; };
        if (at_ == text_.size()) return {};
        if (peek() == '"') return read_quoted();
        if (peek() == '<') return read_html();
        if (is_letter(peek())) {
            while ((is_letter(peek()) || is_digit(peek())) && !sees("\xC2\xA0")) ++at_;
            return so_far(form::bare);
        }
        const std::size_t sign = peek() == '-' ? 1 : 0;
        if (!is_digit(peek(sign)) && (peek(sign) != '.' || !is_digit(peek(sign + 1)))) {
            at_ += sees("->") || sees("--") ? 2U : 1U;
            return so_far(form::sign);
        }
        for (at_ += sign; is_digit(peek());) ++at_;
        if (peek() == '.') ++at_;
        while (is_digit(peek())) ++at_;
        if (is_letter(peek()) || peek() == '.') fail(start, {"a name that starts with a digit needs quotes"});
        return so_far(form::bare);
    }

    /// Only `\"` and a backslash before a line break are escapes here. A label has its own, for which `\\` stays.
    dot_token read_quoted() {
        dot_token found{form::quoted, {}};
        for (;;) {
            const std::size_t start = at_++;
            for (; peek() != '"'; ++at_) {
                if (at_ >= text_.size()) fail(start, {"this string has no closing quote"});
                if (sees("\\\r\n")) at_ += 2;
                else if (sees("\\\n") || sees("\\\r")) ++at_;
                else if (sees("\\\"")) found.text += text_[++at_];
                else if (sees("\\\\")) found.text.append(2, text_[++at_]);
                else found.text += peek();
            }
            ++at_;
            skip_space();
            if (peek() != '+') return found;
            ++at_;
            skip_space();
            if (peek() != '"') fail(at_, {"expected a quoted string after `+`"});
        }
    }

    dot_token read_html() {
        const std::size_t start = at_++;
        for (std::size_t open = 1; open > 0; ++at_) {
            if (at_ == text_.size()) fail(start, {"this `<` has no matching `>`"});
            if (peek() == '<') ++open;
            if (peek() == '>') --open;
        }
        return {form::html, std::string(text_.substr(start + 1, at_ - start - 2))};
    }

    std::string_view text_;
    std::size_t at_;
};

}  // namespace semper::detail
