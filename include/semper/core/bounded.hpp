// An integer that knows its range, so that a model which leaves the range is reported instead of wrapping round.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <concepts>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace semper {
namespace detail {

template <class Integer>
constexpr bool spans_range(std::int64_t low, std::int64_t high) {
    return low >= std::numeric_limits<Integer>::min() && high <= std::numeric_limits<Integer>::max();
}

template <std::int64_t Low, std::int64_t High>
constexpr auto smallest_integer() {
    if constexpr (spans_range<u8>(Low, High)) return u8{};
    else if constexpr (spans_range<std::int8_t>(Low, High)) return std::int8_t{};
    else if constexpr (spans_range<std::uint16_t>(Low, High)) return std::uint16_t{};
    else if constexpr (spans_range<std::int16_t>(Low, High)) return std::int16_t{};
    else if constexpr (spans_range<u32>(Low, High)) return u32{};
    else if constexpr (spans_range<std::int32_t>(Low, High)) return std::int32_t{};
    else return std::int64_t{};
}

SEMPER_ENTRY(COLD) std::string integer_text(wide_integer number) {
    std::string digits;
    for (wide_integer rest = number; rest != 0 || digits.empty(); rest /= 10)
        digits.insert(0, 1, static_cast<char>('0' + (rest < 0 ? -(rest % 10) : rest % 10)));
    return concat({number < 0 ? "-" : "", digits});
}

/// A type of its own, so that a model whose exceptions are refusals does not take this one for a refusal.
struct out_of_bounds : std::out_of_range {
    using std::out_of_range::out_of_range;
};

[[noreturn]] SEMPER_COLD inline void throw_out_of_bounds(wide_integer value, std::int64_t low, std::int64_t high) {
    throw out_of_bounds(concat({integer_text(value), " is outside bounded<", low, ", ", high, ">"}));
}

}  // namespace detail

template <std::int64_t Low, std::int64_t High>
class bounded;

namespace detail {

template <class T>
inline constexpr bool is_bounded = false;
template <std::int64_t Low, std::int64_t High>
inline constexpr bool is_bounded<bounded<Low, High>> = true;

template <class T>
concept bounded_operand = (std::integral<T> && sizeof(T) <= 8) || is_bounded<T> ||
                          (std::is_enum_v<T> && std::is_convertible_v<T, std::int64_t>);

}  // namespace detail

/// An integer from `Low` to `High`, both included. Giving it any other value throws `std::out_of_range`, which a
/// check reports as a `model_error`.
template <std::int64_t Low, std::int64_t High>
class bounded {
    static_assert(Low <= High, "semper: bounded<Low, High> needs Low <= High, so swap the two.");
    using wide = detail::wide_integer;

public:
    /// What is stored.
    using storage_type = decltype(detail::smallest_integer<Low, High>());
    /// What it converts to: `int` where the product of two values fits one, and else 64 bits.
    using value_type = std::conditional_t<(Low >= -32768 && High <= 32767), int, std::int64_t>;

    /// Zero, or the bound nearest to it.
    constexpr bounded() = default;
    template <detail::bounded_operand Integer>
    SEMPER_INLINE constexpr bounded(Integer value) : value_(checked(+value)) {}

    SEMPER_INLINE constexpr operator value_type() const { return value_; }

    SEMPER_INLINE constexpr bounded& operator+=(detail::bounded_operand auto x) { return set(wide{value_} + +x); }
    SEMPER_INLINE constexpr bounded& operator-=(detail::bounded_operand auto x) { return set(wide{value_} - +x); }
    SEMPER_INLINE constexpr bounded& operator*=(detail::bounded_operand auto x) { return set(wide{value_} * +x); }
    constexpr bounded& operator/=(detail::bounded_operand auto x) { return set(wide{value_} / divisor(+x)); }
    constexpr bounded& operator%=(detail::bounded_operand auto x) { return set(wide{value_} % divisor(+x)); }
    SEMPER_INLINE constexpr bounded& operator&=(detail::bounded_operand auto x) { return set(wide{value_} & +x); }
    SEMPER_INLINE constexpr bounded& operator|=(detail::bounded_operand auto x) { return set(wide{value_} | +x); }
    SEMPER_INLINE constexpr bounded& operator^=(detail::bounded_operand auto x) { return set(wide{value_} ^ +x); }
    SEMPER_INLINE constexpr bounded& operator++() { return *this += 1; }
    SEMPER_INLINE constexpr bounded& operator--() { return *this -= 1; }
    SEMPER_INLINE constexpr bounded operator++(int) {
        const bounded before = *this;
        ++*this;
        return before;
    }
    SEMPER_INLINE constexpr bounded operator--(int) {
        const bounded before = *this;
        --*this;
        return before;
    }

private:
    SEMPER_INLINE static constexpr storage_type checked(wide value) {
        if (value < Low || value > High) detail::throw_out_of_bounds(value, Low, High);
        return static_cast<storage_type>(value);
    }
    static constexpr wide divisor(wide value) {
        if (value == 0) throw std::domain_error("a bounded integer is divided by zero");
        return value;
    }
    SEMPER_INLINE constexpr bounded& set(wide value) {
        value_ = checked(value);
        return *this;
    }

    storage_type value_ = static_cast<storage_type>(std::clamp<std::int64_t>(0, Low, High));
};

}  // namespace semper

template <std::int64_t Low, std::int64_t High>
struct std::hash<semper::bounded<Low, High>> {  // NOLINT(bugprone-std-namespace-modification): it is for our own type
    std::size_t operator()(semper::bounded<Low, High> x) const noexcept { return std::hash<std::int64_t>{}(x); }
};
