// The label of a Mealy machine's edge in DOT, as inputs and outputs, and back.
//
// Reading splits a label before it decodes entities, so an entity such as `&#47;` is never a separator.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/io/dot_text.hpp>
#include <semper/io/dot_tokens.hpp>

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// The parts of `text` between the separators.
inline std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
        parts.push_back(text.substr(0, end));
    parts.push_back(text);
    return parts;
}

/// The code point of the entity `name`, which is numeric or one of XML's, or `none`.
inline u32 entity_code(std::string_view name) {
    constexpr std::string_view names[] = {"amp", "lt", "gt", "quot", "apos"}, meanings = "&<>\"'";
    for (std::size_t i = 0; i < meanings.size(); ++i)
        if (name == names[i]) return static_cast<u8>(meanings[i]);
    if (name.size() < 2 || name[0] != '#') return none;
    const bool is_hex = name[1] == 'x' || name[1] == 'X';
    u32 code = none;
    const char* const end = name.data() + name.size();
    return std::from_chars(&name[1] + (is_hex ? 1 : 0), end, code, is_hex ? 16 : 10).ptr == end && code <= 0x10FFFF
               ? code
               : none;
}

/// An input or an output, without its margins and with its entities as UTF-8.
inline std::string decoded_symbol(std::string_view text) {
    std::string out;
    for (text = trimmed(text); !text.empty(); text.remove_prefix(1)) {
        const std::size_t end = text[0] == '&' ? text.substr(0, 12).find(';') : std::string_view::npos;
        const u32 code = end == std::string_view::npos ? none : entity_code(text.substr(1, end - 1));
        if (code == none) {
            out += text[0];
            continue;
        }
        const u32 more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        out += static_cast<char>((more == 0 ? 0 : 0xFF80U >> more) | code >> 6 * more);
        for (u32 i = more; i-- > 0;) out += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
        text.remove_prefix(end);
    }
    return out;
}

/// A quoted label with its escapes undone, or an HTML label without its tags. Lines end in `\n`.
inline std::string label_lines(const dot_token& label, const dot_tokens& source) {
    const bool is_html = label.kind == dot_token::form::html;
    const std::string_view text = label.text;
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (is_html && c == '<') {
            const std::size_t end = text.find('>', i), first = text.find_first_not_of("</", i);
            const std::string_view tag = text.substr(first, text.find_first_of(" \t\r\n/>", first) - first);
            const auto is_tag = [&](std::string_view name) { return is_spelled(tag, name); };
            if (is_tag("br") && text[i + 1] != '/') out += '\n';
            else if (!is_tag("br") && !is_tag("b") && !is_tag("i") && !is_tag("u") && !is_tag("font"))
                source.fail(label.position,
                            {"the tag <", tag.substr(0, 20), "> is not read; write <input<br/>output>"});
            i = end;
        } else if (c == '\r' || c == '\n') {
            if (!is_html) out += '\n';
            else if (!text.substr(i).starts_with("\r\n")) out += ' ';
        } else if (!is_html && c == '\\' && i + 1 < text.size()) {
            const char escaped = text[++i];
            if (std::string_view("EGHLNT").find(escaped) != std::string_view::npos)
                source.fail(label.position, {"the escape \\", text.substr(i, 1), " is not read; write its text"});
            out += escaped == 'n' || escaped == 'l' || escaped == 'r' ? '\n' : escaped;
        } else {
            out += c;
        }
    }
    return out;
}

/// Appends to an open quoted string what `decoded_symbol` reads as `text`.
inline void append_symbol(std::string& out, std::string_view text, bool is_input) {
    constexpr std::size_t longest_piece = 1000;  // so that no token outgrows Graphviz's scanner
    for (std::size_t i = 0, piece_start = 0; i < text.size(); ++i) {
        const auto byte = static_cast<u8>(text[i]);
        if (i >= piece_start + longest_piece && !continues_character(text[i])) {
            out += "\" + \"";
            piece_start = i;
        }
        if (byte < 0x20 || byte == 0x7F || (byte == '/' && is_input) ||
            (byte == ' ' && (i == 0 || i + 1 == text.size()))) {
            append(out, {"&#", byte, ";"});
        } else {
            const std::string quoted = dot_quoted(text.substr(i, 1));
            out.append(quoted, 1, quoted.size() - 2);
        }
    }
}

}  // namespace semper::detail
