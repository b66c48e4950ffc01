// What the readers of all file formats share: which encoding they take, and how their errors name a place.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>

#include <initializer_list>
#include <string_view>

namespace semper::detail {

/// `source` is what the message calls the text, as in "the DOT text".
[[noreturn]] SEMPER_COLD inline void refuse_text(std::string_view source, std::size_t line, std::size_t position,
                                                 std::initializer_list<piece> cause) {
    throw parse_error(concat({"semper: line ", line, " of ", source, ": ", concat(cause)}), position);
}

/// Where the content starts, after any byte-order mark. Every format starts in ASCII, so wider encodings show at once.
inline std::size_t content_start(std::string_view source, std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
        text.substr(0, 4).find('\0') != std::string_view::npos)
        refuse_text(source, 1, 0, {"it is UTF-16 or binary; save it as UTF-8"});
    return bom_length(text);
}

}  // namespace semper::detail
