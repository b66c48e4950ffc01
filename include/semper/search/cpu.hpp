// The few operations that have special instructions, each with a portable twin.
#pragma once

#include <semper/core/base.hpp>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#ifdef __x86_64__
#define SEMPER_NATIVE [[gnu::target("avx2,bmi,bmi2")]]
#else
#define SEMPER_NATIVE
#endif

namespace semper::detail {

// Vectors that may lie wherever a word may.
// NOLINTBEGIN(modernize-use-using): Clang ignores the alignment in an alias
typedef u32 four_lanes __attribute__((vector_size(16), aligned(8), may_alias));
typedef u64 two_words __attribute__((vector_size(16), aligned(8), may_alias));
typedef u64 four_words __attribute__((vector_size(32), aligned(8), may_alias));
// NOLINTEND(modernize-use-using)

/// Moves bits between a mask's positions and the low end of a word. The mask must be one run of ones.
struct portable_bits {
    SEMPER_INLINE static int start(u64 mask) { return __builtin_ctzll(mask | u64{1} << 63); }
    SEMPER_INLINE static u64 extract(u64 word, u64 mask) { return (word & mask) >> start(mask); }
    SEMPER_INLINE static u64 deposit(u64 bits, u64 mask) { return bits << start(mask) & mask; }
};

#ifdef __x86_64__
/// The same for any mask. Assembly, unlike the intrinsics, can be inlined into code that is shared with the twin.
struct native_bits {
    SEMPER_INLINE static u64 extract(u64 word, u64 mask) {
        asm("pext {%2, %1, %0|%0, %1, %2}" : "=r"(word) : "r"(word), "rm"(mask));
        return word;
    }
    SEMPER_INLINE static u64 deposit(u64 bits, u64 mask) {
        asm("pdep {%2, %1, %0|%0, %1, %2}" : "=r"(bits) : "r"(bits), "r"(mask));
        return bits;
    }
};

/// AMD's processors before Zen 3 have these instructions, but take hundreds of cycles over them.
inline bool has_native_bits() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
           !__builtin_cpu_is("amdfam17h");
}
#else
using native_bits = portable_bits;
inline bool has_native_bits() { return false; }
#endif

/// Bit i says whether `line[i] == value`, for 16 lanes.
SEMPER_INLINE u32 portable_equal_lanes(const u32* line, u32 value) {
    const auto* part = reinterpret_cast<const four_lanes*>(line);
    constexpr four_lanes bits = {1, 2, 4, 8};
    const auto halves = reinterpret_cast<two_words>((reinterpret_cast<four_lanes>(part[0] == value) & bits) |
                                                    (reinterpret_cast<four_lanes>(part[1] == value) & bits << 4) |
                                                    (reinterpret_cast<four_lanes>(part[2] == value) & bits << 8) |
                                                    (reinterpret_cast<four_lanes>(part[3] == value) & bits << 12));
    const u64 both = halves[0] | halves[1];
    return static_cast<u32>(both | both >> 32);
}

/// The same, for a `line` that is aligned to 64 bytes.
SEMPER_INLINE u32 equal_lanes(const u32* line, u32 value) {
#ifdef __SSE2__
    // NOLINTBEGIN(portability-simd-intrinsics): the twin is above
    const __m128i wanted = _mm_set1_epi32(static_cast<int>(value));
    const auto* part = reinterpret_cast<const __m128i*>(line);
    const __m128i low = _mm_packs_epi32(_mm_cmpeq_epi32(part[0], wanted), _mm_cmpeq_epi32(part[1], wanted));
    const __m128i high = _mm_packs_epi32(_mm_cmpeq_epi32(part[2], wanted), _mm_cmpeq_epi32(part[3], wanted));
    return static_cast<u32>(_mm_movemask_epi8(_mm_packs_epi16(low, high)));
    // NOLINTEND(portability-simd-intrinsics)
#else
    return portable_equal_lanes(line, value);
#endif
}

}  // namespace semper::detail
