// The values of the numbers in a formula's text, whatever the locale.
#pragma once

#include <semper/core/schema.hpp>
#include <semper/logic/tokens.hpp>

#include <charconv>
#include <string_view>
#include <system_error>

namespace semper::detail {

inline bool is_hexadecimal(std::string_view number) {
    return number.size() > 2 && number[0] == '0' && (number[1] | ' ') == 'x';
}

SEMPER_SHARED inline bool is_real(std::string_view number) {
    for (const char c : number)
        if (c == '.' || (c | ' ') == 'e') return !is_hexadecimal(number);
    return false;
}

SEMPER_COLD inline wide_integer integer_at(const token_list& tokens, u32 index) {
    const std::string_view text = tokens.text(index);
    const bool is_hex = is_hexadecimal(text);
    const int base = is_hex ? 16 : 10;
    wide_integer value = 0;
    for (std::size_t i = is_hex ? 2 : 0; i < text.size(); ++i) {
        const int digit = is_digit(text[i]) ? text[i] - '0' : (text[i] | ' ') - 'a' + 10;
        if (digit < 0 || digit >= base)
            tokens.fail(index,
                        {tokens.quoted(index), " is no integer",
                         text.back() == 's' ? "; write a duration as the number of its ticks, with no unit" : ""});
        value = value * base + digit;
        if (value > ~u64{0}) tokens.fail(index, {tokens.quoted(index), " does not fit in 64 bits"});
    }
    if (!is_hex && text.size() > 1 && text[0] == '0')
        tokens.fail(index, {tokens.quoted(index), " could be octal or decimal; leave out the leading zero"});
    return value;
}

/// Rounded as a literal of the floating-point type of `width` bytes, so that `x == 0.1` can hold.
SEMPER_COLD inline long double real_at(const token_list& tokens, u32 index, std::size_t width) {
    const std::string_view text = tokens.text(index);
    const char *first = text.data(), *last = first + text.size();
    float single = 0;
    double twice = 0;
    long double extended = 0;
    std::from_chars_result read{};
    if (width == sizeof(float)) read = std::from_chars(first, last, single);
    else if (width == sizeof(double)) read = std::from_chars(first, last, twice);
    else read = std::from_chars(first, last, extended);
    if (read.ptr != last) tokens.fail(index, {tokens.quoted(index), " is no number"});
    if (read.ec != std::errc{}) tokens.fail(index, {tokens.quoted(index), " is out of range"});
    return extended + twice + single;
}

}  // namespace semper::detail
