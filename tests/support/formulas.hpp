// Looks at formulas without running a check.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>

#include <string>

namespace support {

/// All that a formula needs of a model.
template <class State, class Action = int>
struct types {
    using state = State;
    using action = Action;
};

/// Whether one state or action passes the atom that is the whole of `tree`.
template <class Value>
bool passes(const semper::detail::node_ptr& tree, const Value& value) {
    return tree->atom->test(&value, sizeof value, 1) != 0;
}

/// The tree in prefix form, which no bracket or precedence can hide a difference in.
inline std::string structure(const semper::detail::node& tree) {
    if (tree.operands.empty()) return semper::detail::to_text(tree);
    std::string out = "{" + std::to_string(static_cast<int>(tree.what)) + (tree.is_ctl ? "c" : "");
    for (const auto& operand : tree.operands) out += " " + structure(*operand);
    return out + "}";
}

/// The message of the `parse_error` that `read` throws, or "accepted".
template <class Read>
std::string refusal(const Read& read) {
    try {
        static_cast<void>(read());
    } catch (const semper::parse_error& error) {
        return error.what();
    }
    return "accepted";
}

/// A text, and what it should give or a part of the message that refuses it.
struct example {
    const char* text;
    const char* expected;
};

}  // namespace support
