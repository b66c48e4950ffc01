// The exceptions that reach users, and how they are thrown.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/text.hpp>

#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string>

namespace semper {

/// Text that cannot be read. `what()` has the place and the cause.
class parse_error : public std::runtime_error {
public:
    parse_error(const std::string& message, std::size_t position) : std::runtime_error(message), position_(position) {}

    /// The offset in bytes, from 0, at which the text went wrong.
    [[nodiscard]] std::size_t position() const noexcept { return position_; }

private:
    std::size_t position_;
};

/// A model that is broken. `what()` has the cause and the trace to it.
class model_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A limit was reached by a call that returns no verdict, and so cannot be inconclusive. `what()` has the reason.
class limit_error : public std::length_error {
public:
    using std::length_error::length_error;
};

namespace detail {

[[noreturn]] SEMPER_ENTRY(COLD) void refuse_argument(std::initializer_list<piece> cause) {
    std::string message = "semper: ";
    append(message, cause);
    throw std::invalid_argument(message);
}

[[noreturn]] SEMPER_ENTRY(COLD) void refuse_model(std::initializer_list<piece> cause) {
    std::string message = "semper: ";
    append(message, cause);
    throw model_error(message);
}

/// What the exception in flight says, after `lead` if it is one that has a message.
SEMPER_COLD inline std::string current_message(const char* lead = "") {
    try {
        throw;
    } catch (const std::exception& error) {
        return concat({lead, error.what()});
    } catch (...) {
        return "something that is no std::exception";
    }
}

}  // namespace detail
}  // namespace semper
