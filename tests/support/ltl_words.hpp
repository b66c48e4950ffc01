// The naive formulas as semper's text, over the propositions a, b and c.
#pragma once

#include "support/ltl_naive.hpp"

#include <string>

namespace ltl_naive {

/// `f` has no `M`.
inline std::string spelled(const formula& f) {
    if (f.is_literal()) return std::string(f.is_positive() ? "" : "!") + static_cast<char>('a' + f.proposition());
    if (f.operands.empty()) return f.op == 't' ? "true" : "false";
    const std::string last = f.op + (" (" + spelled(f.operands.back()) + ")");
    return f.operands.size() == 1 ? last : "(" + spelled(f.operands[0]) + ") " + last;
}

inline bool satisfies(const lasso& word, const formula& f) { return f.on(word)[0] != 0; }

}  // namespace ltl_naive
