// Cuts text in the Hanoi Omega-Automata format into tokens, and words every error about a place in it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/io/text_file.hpp>
#include <semper/logic/printer.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

namespace semper::detail {

class hoa_tokens {
public:
    enum class kind : u8 { end, number, string, identifier, header, alias, symbol };

    SEMPER_COLD explicit hoa_tokens(std::string_view text) : text_(text) {
        end_ = content_start(title, text);
        advance();
    }

    [[nodiscard]] bool is(kind what) const { return kind_ == what; }
    [[nodiscard]] bool is(std::string_view spelling) const { return text() == spelling; }
    [[nodiscard]] std::string_view text() const { return text_.substr(start_, end_ - start_); }
    [[nodiscard]] std::size_t position() const { return start_; }

    /// Gives the current token, and goes on to the next.
    SEMPER_SHARED std::string_view advance() {
        const std::string_view passed = text();
        skip_space();
        kind_ = scan();
        if (is("--ABORT--")) fail({"the tool that wrote this automaton gave it up with --ABORT--"});
        return passed;
    }

    bool take(std::string_view spelling) {
        if (!is(spelling)) return false;
        advance();
        return true;
    }

    void require(std::string_view spelling) {
        if (!take(spelling)) expected(concat({"`", spelling, "`"}));
    }

    SEMPER_SHARED u32 number(const char* what) {
        if (!is(kind::number)) expected(what);
        if (text().size() > 1 && text()[0] == '0') fail({"a number may not start with 0"});
        u64 value = 0;
        for (const char digit : text()) {
            value = 10 * value + static_cast<u64>(digit - '0');
            if (value >> 31 != 0) fail({"this number is 2^31 or more"});
        }
        advance();
        return static_cast<u32>(value);
    }

    /// A backslash stands for the character after it.
    SEMPER_COLD std::string string() {
        if (!is(kind::string)) expected("a string in double quotes");
        const std::string_view quoted = advance();
        std::string value;
        for (std::size_t i = 1; i + 1 < quoted.size(); ++i) value += quoted[quoted[i] == '\\' ? ++i : i];
        return value;
    }

    [[noreturn]] SEMPER_COLD void expected(std::string_view what) const {
        if (is(kind::end)) fail({"expected ", what, ", but found the end of the text"});
        fail({"expected ", what, ", but found `", text().substr(0, 40), text().size() > 40 ? "...`" : "`"});
    }

    [[noreturn]] void fail(std::initializer_list<piece> cause) const { fail_at(start_, cause); }

    [[noreturn]] SEMPER_COLD void fail_at(std::size_t at, std::initializer_list<piece> cause) const {
        refuse_text(title, line_number(text_, at), at, cause);
    }

private:
    static constexpr std::string_view title = "the HOA text";

    [[nodiscard]] char letter(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
    [[nodiscard]] bool follows(std::string_view spelling) const { return text_.substr(end_).starts_with(spelling); }

    /// Comments nest.
    void skip_space() {
        for (std::size_t depth = 0;;) {
            if (depth == 0) start_ = end_;
            if (follows("/*") || (depth > 0 && follows("*/"))) {
                depth = follows("/*") ? depth + 1 : depth - 1;
                end_ += 2;
            } else if (depth > 0 || letter(end_) == ' ' || (letter(end_) >= '\t' && letter(end_) <= '\r')) {
                if (end_++ == text_.size()) fail({"this comment is never closed"});
            } else {
                return;
            }
        }
    }

    kind scan() {
        if (end_ == text_.size()) return kind::end;
        for (const std::string_view marker : {"--BODY--", "--END--", "--ABORT--"})
            if (follows(marker)) {
                end_ += marker.size();
                return kind::symbol;
            }
        const char first = text_[end_++];
        if (first == '"') return scan_string();
        if (is_digit(first)) {
            while (is_digit(letter(end_))) ++end_;
            return kind::number;
        }
        if (is_word_letter(first) || first == '@') {
            // Versions after the first have a dot, as in `v1.1`.
            while (is_word_letter(letter(end_)) || letter(end_) == '-' || letter(end_) == '.') ++end_;
            if (first == '@' || letter(end_) != ':') return first == '@' ? kind::alias : kind::identifier;
            ++end_;
            return kind::header;
        }
        if (first < ' ' || first > '~') fail({"this character is not printable ASCII (it may be an invisible one)"});
        if (std::string_view("[]{}()!&|").find(first) == std::string_view::npos)
            fail({"`", text(), "` has no meaning in HOA"});
        return kind::symbol;
    }

    kind scan_string() {
        for (; letter(end_) != '"'; end_ += letter(end_) == '\\' ? 2U : 1U)
            if (end_ >= text_.size()) fail({"this string is never closed"});
        ++end_;
        return kind::string;
    }

    std::string_view text_;
    std::size_t start_ = 0, end_ = 0;
    kind kind_ = kind::end;
};

}  // namespace semper::detail
