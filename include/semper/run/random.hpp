// Seeded random choices that are the same on every platform, which the standard distributions are not.
//
// The generator is SplitMix64 (Steele, Lea and Flood, "Fast splittable pseudorandom number generators", OOPSLA 2014).
// Bounded choice is unbiased (Lemire, "Fast random integer generation in an interval", TOMACS 2019).
#pragma once

#include <semper/core/base.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <stdexcept>

namespace semper {

/// Each call makes its choice from the seed and the calls before it, and from nothing else.
class random_source {
public:
    explicit random_source(std::uint64_t seed) : state_(seed) {}

    /// 64 random bits.
    std::uint64_t bits() {
        std::uint64_t x = state_ += 0x9E3779B97F4A7C15;
        x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
        x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
        return x ^ (x >> 31);
    }

    /// One of 0 to `count` - 1.
    std::uint64_t below(std::uint64_t count) {
        if (count == 0) refuse("semper: a random choice needs something to choose from");
        for (;;) {
            const auto product = __extension__ static_cast<unsigned __int128>(bits()) * count;
            const auto low = static_cast<std::uint64_t>(product);
            if (low >= count || low >= (0 - count) % count) return static_cast<std::uint64_t>(product >> 64);
        }
    }

    /// One of `low` to `high`, both included.
    template <std::integral T>
    T between(T low, T high) {
        if (high < low) refuse("semper: between(low, high) needs low <= high");
        const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
        return static_cast<T>(static_cast<std::uint64_t>(low) + (count ? below(count) : bits()));
    }

    /// True `times` in `out_of`.
    bool chance(std::uint64_t times, std::uint64_t out_of) { return below(out_of) < times; }

    /// A copy of one element of a range.
    template <class Range>
    auto pick(const Range& range) {
        return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
    }

    /// An index into a range of unsigned weights, each as likely as its weight. They may not all be 0.
    template <class Range>
    std::size_t weighted(const Range& weights) {
        std::uint64_t total = 0;
        for (const auto weight : weights)
            if (__builtin_add_overflow(total, weight, &total))
                refuse("semper: the sum of the weights must fit in 64 bits");
        std::uint64_t left = below(total);
        std::size_t index = 0;
        for (auto weight = std::begin(weights); left >= *weight; ++weight, ++index) left -= *weight;
        return index;
    }

private:
    [[noreturn]] SEMPER_COLD static void refuse(const char* why) { throw std::invalid_argument(why); }

    std::uint64_t state_;
};

}  // namespace semper
