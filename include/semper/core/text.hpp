// Joins the pieces of a message in one call, where a chain of `+` would be compiled anew at every use.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>

#include <concepts>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>

namespace semper::detail {

/// Text or an integer. It refers to the text, so it lives only as an argument.
class piece {
public:
    piece(const char* text) : piece(std::string_view(text)) {}
    piece(const std::string& text) : piece(std::string_view(text)) {}
    piece(std::string_view text) : text_(text.empty() ? "" : text.data()), size_(text.size()) {}
    template <std::integral Integer>
        requires(!std::same_as<Integer, char> && !std::same_as<Integer, bool>)
    piece(Integer number) : size_(static_cast<u64>(number)), signed_(std::signed_integral<Integer>) {}

    void append_to(std::string& out) const {
        if (text_ != nullptr) out.append(text_, size_);
        else append_number(out);
    }

private:
    SEMPER_COLD void append_number(std::string& out) const {
        char digits[24];
        static_cast<void>(
            std::snprintf(digits, sizeof digits, signed_ ? "%lld" : "%llu", static_cast<unsigned long long>(size_)));
        out += digits;
    }

    const char* text_ = nullptr;
    u64 size_;  // the number itself where there is no text
    bool signed_ = false;
};

SEMPER_ENTRY(COLD) void append(std::string& out, std::initializer_list<piece> pieces) {
    for (const piece& each : pieces) each.append_to(out);
}

SEMPER_ENTRY(COLD) std::string concat(std::initializer_list<piece> pieces) {
    std::string out;
    append(out, pieces);
    return out;
}

SEMPER_INLINE u64 hash_of_text(std::string_view text) {
    u64 hash = 0;
    for (const char c : text) hash = mix(hash + static_cast<u8>(c) + 1);
    return hash;
}

/// 1234567 as "1,234,567".
SEMPER_ENTRY(COLD) std::string with_commas(u64 number) {
    std::string digits = concat({number});
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

/// "1 state", "2,000 states".
SEMPER_ENTRY(COLD) std::string counted(u64 number, std::string_view noun) {
    return concat({with_commas(number), " ", noun, number == 1 ? "" : "s"});
}

/// A size in bytes, in the largest binary unit that leaves at least 10 of it, or a whole number.
SEMPER_COLD inline std::string size_text(u64 bytes) {
    const char* unit = " B";
    for (const char* larger : {" KiB", " MiB", " GiB"}) {
        if (bytes < 10 * 1024 && (bytes == 0 || bytes % 1024 != 0)) break;
        bytes = (bytes + 512) / 1024;
        unit = larger;
    }
    return concat({with_commas(bytes), unit});
}

}  // namespace semper::detail
