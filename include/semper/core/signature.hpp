// The names of types, fields and enumerators, read from the text that the compiler gives for a function template's
// signature. The text is kept as it is and cut up at run time, which is much cheaper to compile.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/identity.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/schema.hpp>

#include <algorithm>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

template <class... T>
constexpr const char* signature_of_types() {
    return __PRETTY_FUNCTION__;
}

template <auto Value>
constexpr const char* signature_of_value() {
    return __PRETTY_FUNCTION__;
}

/// What a signature gives for its one template parameter: it ends in "[with T = this]" or "[T = this]".
constexpr std::string_view signature_argument(std::string_view signature) {
    signature.remove_suffix(1);
    return signature.substr(signature.find("= ") + 2);
}

template <class T>
constexpr const char* signature_of_type() {
    return __PRETTY_FUNCTION__;
}

/// "ping<a::b>" for the signature of `net::ping<a::b>`.
SEMPER_COLD inline std::string_view unqualified_name(std::string_view signature) {
    const std::string_view name = signature_argument(signature);
    int depth = 0;
    for (std::size_t end = name.size(); end > 0; --end) {
        const char c = name[end - 1];
        if (c == ':' && depth == 0) return name.substr(end);
        depth += static_cast<int>(c == '>' || c == ')') - static_cast<int>(c == '<' || c == '(');
    }
    return name;
}

/// The last run of letters, digits and underscores.
SEMPER_SHARED inline std::string_view last_word(std::string_view text) {
    const auto in_word = [](char c) { return is_word_letter(c) || (c & 128) != 0; };
    while (!text.empty() && !in_word(text.back())) text.remove_suffix(1);
    std::size_t start = text.size();
    while (start > 0 && in_word(text[start - 1])) --start;
    return text.substr(start);
}

/// Marks off the values in a signature, whatever brackets and commas the name of their type has.
template <auto Value>
struct enumerator_mark;

/// All the values of `Enum` whose names are sought, in one signature.
template <class Enum>
class enum_signature {
    using number = std::underlying_type_t<Enum>;
    using limits = std::numeric_limits<number>;
    static constexpr wide_integer low = enum_range<Enum>::min, high = enum_range<Enum>::max;

    // Clang lists the enumerators of a template's member only once a name has been looked up among them.
    static_assert(!requires { Enum::semper_no_such_name; });

    // A cast to a value that an enum with no fixed type cannot hold is no constant, but its bits are.
    template <int... I>
    static constexpr const char* list(std::integer_sequence<int, I...>) {
        return signature_of_types<enumerator_mark<__builtin_bit_cast(Enum, static_cast<number>(first + I))>...,
                                  enumerator_mark<0>>();
    }

public:
    static constexpr int first = static_cast<int>(low < limits::min() ? limits::min() : low);
    static constexpr int last = static_cast<int>(high > limits::max() ? limits::max() : high);
    static constexpr const char* text() { return list(std::make_integer_sequence<int, last - first + 1>{}); }
};

/// A value with a name reads "scope::name", and one without "(type)3".
SEMPER_ENTRY(COLD) std::vector<enumerator> read_enumerators(std::string_view signature, wide_integer value) {
    constexpr std::string_view mark = "enumerator_mark<";
    std::vector<enumerator> found;
    for (std::size_t start = signature.find(mark);; ++value) {
        const std::size_t next = signature.find(mark, start + 1);
        if (next == std::string_view::npos) return found;
        const std::string_view name = last_word(signature.substr(0, signature.rfind('>', next)));
        const char before = *(name.data() - 1);
        if (!is_digit(name[0]) && (before == ':' || before == '<')) found.push_back({name, value});
        start = next;
    }
}

}  // namespace semper::detail
