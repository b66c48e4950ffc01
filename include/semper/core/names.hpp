// The names that users give, and the paths that are made of them, as formula text spells them.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace semper::detail {

inline constexpr std::size_t max_word_length = 4096;

/// Why text cannot spell `name`, or nothing if it can.
SEMPER_COLD inline std::string spelling_fault(std::string_view name) {
    if (is_word(name) && name.size() <= max_word_length) return {};
    return concat({"the name `", name,
                   "` cannot be spelled in text: use up to 4,096 letters, digits and underscores, and no digit first"});
}

SEMPER_COLD inline void require_word(std::string_view name) {
    if (const std::string fault = spelling_fault(name); !fault.empty()) refuse_argument({fault});
}

/// `worker` of `worker[2].buffer`.
inline std::string_view before_index(std::string_view path) { return path.substr(0, path.find('[')); }

}  // namespace semper::detail
