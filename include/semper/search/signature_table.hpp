// Numbers the signatures of one round of partition refinement, from 1. Unlike an `interner` it keeps its memory from
// round to round, and looks signatures up in batches behind prefetches.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

#include <algorithm>
#include <span>

namespace semper::detail {

class signature_table {
public:
    static constexpr std::size_t batch_size = 64;

    explicit signature_table(budget& payer) : batch(payer), slots_(payer), words_(payer), places_(payer) {}

    /// The words of the signatures that wait, one after another.
    buffer<u64> batch;

    /// Forgets all signatures, and makes room for `count`.
    void restart(std::size_t count) {
        slots_.clear();
        slots_.resize(count + count / 2 + 1, 0);
        words_.resize(1);
        places_.resize(1);
    }

    /// Ends a signature in `batch`.
    SEMPER_INLINE void submit() {
        const std::size_t first = waiting_ == 0 ? 0 : pending_[waiting_ - 1].end;
        u64 hash = 0;
        for (std::size_t i = first; i < batch.size(); ++i) hash = mix(hash + batch[i] + 1);
        const std::size_t slot = (hash & low_bits(32)) * slots_.size() >> 32;
        __builtin_prefetch(&slots_[slot]);
        pending_[waiting_++] = {batch.size(), slot, hash & ~place_bits};
    }
    [[nodiscard]] std::size_t waiting() const { return waiting_; }

    /// Calls `take` with each waiting signature's index and words, in order.
    template <class Take>
    void drain(const Take& take) {
        for (std::size_t i = 0; i < waiting_; ++i) __builtin_prefetch(&words_[slots_[pending_[i].slot] & place_bits]);
        for (std::size_t first = 0, i = 0; i < waiting_; first = pending_[i++].end)
            take(i, std::span<const u64>(batch.data() + first, pending_[i].end - first));
        batch.clear();
        waiting_ = 0;
    }

    /// The number of waiting signature `i`.
    SEMPER_INLINE u32 number(std::size_t i, std::span<const u64> signature) {
        for (std::size_t at = pending_[i].slot;; at = at + 1 == slots_.size() ? 0 : at + 1) {
            if (slots_[at] == 0) {
                slots_[at] = pending_[i].tag | words_.size();
                places_.push_back(words_.size());
                words_.push_back(u64{places_.count() - 1} << 32 | signature.size());
                words_.append(signature);
                return places_.count() - 1;
            }
            if ((slots_[at] & ~place_bits) != pending_[i].tag) continue;
            const std::span<const u64> known = at_place(slots_[at] & place_bits);
            if (std::equal(known.begin(), known.end(), signature.begin(), signature.end()))
                return static_cast<u32>(words_[slots_[at] & place_bits] >> 32);
        }
    }

    std::span<const u64> operator[](u32 number) const { return at_place(places_[number]); }

private:
    static constexpr u64 place_bits = low_bits(40);

    struct lookup {
        std::size_t end, slot;
        u64 tag;
    };

    [[nodiscard]] std::span<const u64> at_place(std::size_t place) const {
        return {words_.data() + place + 1, words_[place] & low_bits(32)};
    }

    buffer<u64> slots_;   // a part of the hash and a place in `words_`, or 0
    buffer<u64> words_;   // for each signature: its number and length, and then its words
    buffer<u64> places_;  // by number
    lookup pending_[batch_size] = {};
    std::size_t waiting_ = 0;
};

}  // namespace semper::detail
