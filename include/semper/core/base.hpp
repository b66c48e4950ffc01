// Short names and compiler hints that every layer uses.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 16
#error "semper: it needs GCC 16 or later"
#endif

/// Code that runs once a check or less. It is compiled once and with little effort, which keeps users' builds short.
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define SEMPER_COLD [[gnu::cold, gnu::noinline, gnu::optimize("O1")]]
#else
#define SEMPER_COLD [[gnu::cold, gnu::noinline]]
#endif
/// Code that is called often, but from so many places that copies of it would only lengthen users' builds.
#define SEMPER_SHARED [[gnu::noinline]]
/// The few loops where a search spends its time. GCC can optimise them even in a debug build.
#if defined(__OPTIMIZE__) || defined(__clang__)
#define SEMPER_HOT [[gnu::noinline]]
#else
#define SEMPER_HOT [[gnu::noinline, gnu::optimize("O2")]]
#endif
/// Code in an inner loop, which must not cost a call even at -O0.
#define SEMPER_INLINE [[gnu::always_inline]] inline
/// `SEMPER_INLINE` for a lambda, after its parameters.
#define SEMPER_INLINE_LAMBDA __attribute__((always_inline))

namespace semper::detail {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// Stands for "no such number" wherever things are numbered.
inline constexpr u32 none = ~u32{0};

/// False, but only once `T` is known: for a `static_assert` in a branch that must not be taken.
template <class... T>
inline constexpr bool never = false;

/// A word whose lowest `count` bits are set, for `count` up to 64.
SEMPER_INLINE constexpr u64 low_bits(std::size_t count) { return count < 64 ? (u64{1} << count) - 1 : ~u64{0}; }

/// The position of the lowest bit that is set in `word`, which is not 0. Unlike `std::countr_zero` it is fast at -O0.
SEMPER_INLINE constexpr u32 lowest_bit(u64 word) { return static_cast<u32>(__builtin_ctzll(word)); }

/// The high and the low half of a product, folded: every bit of `x` reaches every bit of the result.
SEMPER_INLINE u64 mix(u64 x, u64 odd = 0x9E3779B97F4A7C15) {
    const auto product = __extension__ static_cast<unsigned __int128>(x) * odd;
    return static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
}

/// A number below `bound` that rises with `hash`.
SEMPER_INLINE std::size_t scaled(u64 hash, std::size_t bound) {
    return static_cast<std::size_t>(__extension__ static_cast<unsigned __int128>(hash) * bound >> 64);
}

}  // namespace semper::detail
