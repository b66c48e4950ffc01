// Gives each distinct sequence of integers a number, counting from 0. Formulas, sets and long values are all
// sequences, so this one table serves wherever the search loop's own table would be too much.
//
// A slot holds half of a hash, whose highest bits are its place, beside a number. So a new sequence costs one cache
// miss, a known one two or three, and the table grows as a stream.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <span>

namespace semper::detail {

/// How many look-ups wait for the memory together.
inline constexpr std::size_t lookups_at_once = 64;

template <std::unsigned_integral Word>
class interner {
public:
    explicit interner(budget& payer) : words_(payer), ends_(payer), slots_(payer) {}

    [[nodiscard]] u32 size() const { return size_; }

    /// Valid until the next `intern`.
    std::span<const Word> operator[](u32 number) const {
        if (ends_.empty()) return {words_.data() + number * length_, length_};
        const std::size_t start = number == 0 ? 0 : ends_[number - 1];
        return {words_.data() + start, ends_[number] - start};
    }

    /// The sequences, one after another.
    [[nodiscard]] const Word* all_words() const { return words_.data(); }

    /// The number of `sequence`, or `none`.
    [[nodiscard]] SEMPER_SHARED u32 find(std::span<const Word> sequence) const {
        return slots_.empty() ? none : static_cast<u32>(slots_[slot_of(sequence, hash_of(sequence))]);
    }

    /// The number of `sequence`, which is `size()` as it was before the call if the sequence is new.
    /// `sequence` must not lie in this interner.
    SEMPER_SHARED u32 intern(std::span<const Word> sequence) { return intern(sequence, hash_of(sequence)); }

    /// The same for up to `lookups_at_once` sequences. The `i`th runs from `words[starts[i]]` to the next.
    SEMPER_SHARED void intern_all(const Word* words, const std::size_t* starts, std::size_t count, u32* numbers) {
        u64 hashes[lookups_at_once];
        if (slots_.empty()) grow();
        for (std::size_t i = 0; i < count; ++i) {
            hashes[i] = hash_of({words + starts[i], words + starts[i + 1]});
            __builtin_prefetch(&slots_[hashes[i] >> shift_]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = static_cast<u32>(slots_[next_match(hashes[i] >> shift_, hashes[i])]);
            if (numbers[i] != none && !ends_.empty()) __builtin_prefetch(&ends_[numbers[i]]);
        }
        for (std::size_t i = 0; i < count; ++i)
            if (numbers[i] != none) __builtin_prefetch((*this)[numbers[i]].data());
        for (std::size_t i = 0; i < count; ++i)
            numbers[i] = intern({words + starts[i], words + starts[i + 1]}, hashes[i]);
    }

    /// A new number for a sequence that no look-up will find, as the caller has a quicker way.
    SEMPER_SHARED u32 add_unlisted(std::span<const Word> sequence) {
        if (size_ >= none / 2) throw limit_reached{limit::numbers};
        if (size_ == 0) length_ = sequence.size();
        if (sequence.size() != length_ || !ends_.empty()) {
            ends_.reserve(size_ + std::size_t{1});
            while (ends_.size() < size_) ends_.push_back((ends_.size() + 1) * length_);
        }
        words_.append(sequence);
        if (!ends_.empty()) ends_.push_back(words_.size());
        return size_++;
    }

private:
    static constexpr u64 free_slot = ~u64{0};

    /// Its low half is 0.
    SEMPER_INLINE static u64 hash_of(std::span<const Word> sequence) {
        u64 hash = sequence.size();
        for (const Word word : sequence) hash = mix(hash + word + 1);
        return hash >> 32 << 32;
    }

    /// The first slot from `at` on that is free or has this hash.
    [[nodiscard]] SEMPER_INLINE std::size_t next_match(std::size_t at, u64 hash) const {
        for (;; ++at) {
            at &= slots_.size() - 1;
            if (slots_[at] == free_slot || (slots_[at] ^ hash) >> 32 == 0) return at;
        }
    }

    /// Where `sequence` is, or else the free slot where it belongs.
    [[nodiscard]] SEMPER_INLINE std::size_t slot_of(std::span<const Word> sequence, u64 hash) const {
        for (std::size_t at = hash >> shift_;; ++at) {
            at = next_match(at, hash);
            if (slots_[at] == free_slot) return at;
            const std::span<const Word> known = (*this)[static_cast<u32>(slots_[at])];
            if (known.size() != sequence.size()) continue;
            const Word *one = known.data(), *other = sequence.data(), *const end = one + known.size();
            for (; one != end && *one == *other; ++one) ++other;
            if (one == end) return at;
        }
    }

    SEMPER_SHARED u32 intern(std::span<const Word> sequence, u64 hash) {
        if (8 * std::size_t{size_} >= 5 * slots_.size()) grow();
        u64& slot = slots_[slot_of(sequence, hash)];
        if (slot != free_slot) return static_cast<u32>(slot);
        slot = hash | add_unlisted(sequence);
        return static_cast<u32>(slot);
    }

    SEMPER_SHARED void grow() {
        const u32 shift = shift_ - 1;
        const std::size_t last = ~u64{0} >> shift;
        buffer<u64> slots(slots_.payer(), last + 1, free_slot);
        for (const u64 slot : slots_) {
            if (slot == free_slot) continue;
            std::size_t at = slot >> shift;
            while (slots[at] != free_slot) at = (at + 1) & last;
            slots[at] = slot;
        }
        slots_ = std::move(slots);
        shift_ = shift;
    }

    buffer<Word> words_;
    buffer<std::size_t> ends_;  // none while all the sequences have one length
    buffer<u64> slots_;
    std::size_t length_ = 0;
    u32 size_ = 0, shift_ = 60;
};

/// Numbers pairs of an address and a few flags, from 0.
SEMPER_SHARED inline u32 number_of(interner<u64>& table, const void* address, u64 flags = 0) {
    return table.intern(std::array<u64, 2>{reinterpret_cast<std::uintptr_t>(address), flags});
}

}  // namespace semper::detail
