// Users' text as a string of Graphviz's DOT language, in which it stays text.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/scanning.hpp>
#include <semper/io/utf8.hpp>

#include <string>
#include <string_view>

namespace semper::detail {

/// `text` in double quotes, for a label. Graphviz reads escapes such as `\N` and entities such as `&lt;` there, so
/// both are disarmed. A line break becomes `line_end`: `\n` centres the line before it, and `\l` aligns it left.
SEMPER_COLD inline std::string dot_quoted(std::string_view text, std::string_view line_end = "\\n") {
    constexpr std::size_t longest_piece = 8000;  // Graphviz's scanner refuses a token of 16 KiB
    std::string out = "\"";
    std::size_t piece_start = 0;
    for (const char c : text) {
        const auto byte = static_cast<u8>(c);
        if (out.size() - piece_start > longest_piece && !continues_character(c)) {
            out += "\" + \"";
            piece_start = out.size();
        }
        if (c == '\n') out += line_end;
        else if (c == '&') out += "&amp;";
        else if (c == '"' || c == '\\') (out += '\\') += c;
        else if (byte < 0x20 || byte == 0x7F) append_byte_escape(out += '\\', c);
        else out += c;
    }
    return out += '"';
}

}  // namespace semper::detail
