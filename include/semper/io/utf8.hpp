// Tells well-formed UTF-8 (RFC 3629, section 4) from other bytes, which users' strings may hold and text files may not.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/scanning.hpp>

#include <string>
#include <string_view>

namespace semper::detail {

/// The bytes of the character at the start of `text`, which is not empty, or 0 if they are not well formed.
inline std::size_t utf8_length(std::string_view text) {
    const auto lead = static_cast<u8>(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (static_cast<u8>(text[1]) < least || static_cast<u8>(text[1]) > most) return 0;
    for (std::size_t i = 2; i < length; ++i)
        if (!continues_character(text[i])) return 0;
    return length;
}

/// Appends `\xHH`.
inline void append_byte_escape(std::string& out, char byte) {
    constexpr std::string_view hex = "0123456789abcdef";
    out.append({'\\', 'x', hex[static_cast<u8>(byte) / 16U], hex[static_cast<u8>(byte) % 16U]});
}

/// `text`, with `\xHH` for each byte that is no part of a character.
inline std::string as_utf8(std::string_view text) {
    std::string out;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length = utf8_length(text.substr(at));
        at += length;
        if (length > 0) continue;
        append_byte_escape(out += text.substr(start, at - start), text[at]);
        start = ++at;
    }
    out += text.substr(start);
    return out;
}

}  // namespace semper::detail
