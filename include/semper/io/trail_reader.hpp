// Reads a trail file in one pass. docs/trails.md defines the format.
#pragma once

#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/io/text_file.hpp>
#include <semper/io/trail.hpp>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

namespace semper {
namespace detail {

class trail_reader {
public:
    /// Errors call the text `source`.
    trail_reader(std::string_view text, std::string_view source)
        : text_(text), source_(source), rest_(text.substr(0, 0)), next_(content_start(source, text)) {}

    trail read() {
        read_header();
        trail run;
        advance();
        do read_record(run);
        while (at_word("step"));

        const std::size_t steps = run.records.size() - 1;
        if (accept("loop")) {
            run.loop = number();
            if (*run.loop >= steps) fail({"the loop must start before the last step, which is ", steps});
            advance();
        } else if (at_word("deadlock") || at_word("final")) {
            run.end = accept("deadlock") ? ending::deadlock : (accept("final"), ending::final_state);
            advance();
        }
        if (!accept("end")) expected({run.loop || run.end != ending::cut_short ? "" : "`step` or ", "`end`"});
        if (const std::size_t promised = number(); promised != steps)
            fail({"it ends with step ", promised, ", but its last record is step ", steps});
        if (next_line()) fail({"nothing may follow `end`"});
        return run;
    }

private:
    static constexpr std::string_view spaces = " \t";

    [[noreturn]] SEMPER_COLD void fail(std::initializer_list<piece> cause) const {
        const bool is_cut = is_trail_ && next_ > text_.size();
        refuse_text(source_, std::max<std::size_t>(line_, 1), static_cast<std::size_t>(rest_.data() - text_.data()),
                    {concat(cause), is_cut ? "; the file may be truncated" : ""});
    }

    /// A word may look right and not be.
    [[noreturn]] SEMPER_COLD void expected(std::initializer_list<piece> wanted) const {
        const std::string_view word = rest_.substr(0, rest_.find_first_of(spaces));
        const bool is_odd = std::any_of(word.begin(), word.end(), [](u8 byte) { return byte < 32 || byte > 126; });
        fail({"expected ", concat(wanted),
              is_odd ? ", but found a control character, a no-break space or the like" : ""});
    }

    void read_header() {
        if (!next_line() || !accept("semper") || !accept("trail"))
            fail({"this is no trail, which would start with `semper trail ", trail_version, "`"});
        is_trail_ = true;
        if (const std::size_t version = number(); version != trail_version)
            fail({"it is of version ", version, ", and this semper reads version ", trail_version});
    }

    void read_record(trail& run) {
        const std::size_t step = run.records.size();
        trail::record& made = run.records.emplace_back();
        expect("step");
        if (const std::size_t found = number(); found != step) fail({"expected step ", step, ", but found ", found});
        expect("choice");
        made.choice = number();
        if (step > 0) {
            expect("action");
            made.action = last_text();
        }
        advance();
        expect("state");
        made.state = last_text();
        advance();
    }

    /// Goes from the end of this line to the next that is neither blank nor a comment.
    bool next_line() {
        if (!rest_.empty()) expected({"the end of the line"});
        while (next_ < text_.size()) {
            rest_ = trimmed(take_line(text_, next_), spaces);
            ++line_;
            if (!rest_.empty() && rest_[0] != '#') return true;
            skip(rest_.size());
        }
        return false;
    }

    void advance() {
        if (next_line()) return;
        is_trail_ = false;
        fail({"it is truncated: there is no `end`"});
    }

    /// Skips `count` bytes and the spaces after them.
    void skip(std::size_t count) {
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(spaces, count)));
    }

    [[nodiscard]] bool ends_word(std::size_t at) const {
        return at == rest_.size() || rest_[at] == ' ' || rest_[at] == '\t';
    }

    [[nodiscard]] bool at_word(std::string_view word) const {
        return rest_.size() >= word.size() && ends_word(word.size()) && is_spelled(rest_.substr(0, word.size()), word);
    }

    bool accept(std::string_view word) {
        if (!at_word(word)) return false;
        skip(word.size());
        return true;
    }

    void expect(std::string_view word) {
        if (!accept(word)) expected({"`", word, "`"});
    }

    std::size_t number() {
        std::size_t value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        const auto length = static_cast<std::size_t>(end - rest_.data());
        if (error != std::errc{} || !ends_word(length)) expected({"a number of at most 64 bits, in digits"});
        skip(length);
        return value;
    }

    /// The rest of the line, plain or in quotes.
    std::string last_text() {
        if (rest_.empty()) fail({"expected text; empty text is written \"\""});
        if (const std::size_t at = printable_prefix(rest_); at < rest_.size())
            fail({static_cast<u8>(rest_[at]) < 128 ? "a tab or control character must be an escape in quoted text"
                                                   : "it is not UTF-8; save it as that"});
        std::string out;
        if (rest_[0] != '"') {
            out = rest_;
            skip(rest_.size());
            return out;
        }
        for (rest_.remove_prefix(1); !rest_.starts_with('"');) {
            if (rest_.empty()) fail({"the quoted text has no closing quote"});
            out += rest_[0] == '\\' ? escape() : rest_[0];
            rest_.remove_prefix(1);
        }
        skip(1);
        return out;
    }

    /// Leaves the last character of the escape unread.
    char escape() {
        const std::size_t index = rest_.size() > 1 ? escape_letters.find(rest_[1]) : std::string_view::npos;
        if (index != std::string_view::npos) {
            rest_.remove_prefix(1);
            return escaped_characters[index];
        }
        u8 byte = 0;
        if (rest_.size() < 4 || rest_[1] != 'x' ||
            std::from_chars(rest_.data() + 2, rest_.data() + 4, byte, 16).ptr != rest_.data() + 4)
            fail({R"(expected one of the escapes \n \r \t \" \\ and \xHH)"});
        rest_.remove_prefix(3);
        return static_cast<char>(byte);
    }

    std::string_view text_, source_;
    std::string_view rest_;  // of the line
    std::size_t next_, line_ = 0;
    bool is_trail_ = false;
};

}  // namespace detail

/// Throws `parse_error`, with the line, for text that is truncated, of a later version, or no trail at all.
[[nodiscard]] inline trail parse_trail(std::string_view text) { return detail::trail_reader(text, "the trail").read(); }

}  // namespace semper
