// What the library says, as text to compare.
#pragma once

#include <sstream>
#include <string>

namespace support {

template <class T>
std::string printed(const T& value) {
    std::ostringstream out;
    out << value;
    return out.str();
}

/// The message of the `Error` that `work` throws, or "no error".
template <class Error, class Work>
std::string message_of(const Work& work) {
    try {
        static_cast<void>(work());
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace support

#define CHECK_MENTIONS(text, part)                                                                                     \
    do {                                                                                                               \
        const std::string& whole_text = (text);                                                                        \
        CHECK_MESSAGE(whole_text.find(part) != std::string::npos, "in the text ", whole_text);                         \
    } while (false)
