// The set of states that a search has seen, numbered in the order in which they came.
//
// The first few are kept as they are and searched in turn, so that a tiny model never pays for a table.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/bitstate.hpp>
#include <semper/search/cpu.hpp>
#include <semper/search/image_batch.hpp>
#include <semper/search/packed_store.hpp>

#include <optional>

namespace semper::detail {

class state_store {
public:
    /// Only a `numbered` store can tell the number of a state that it has seen before, which costs 4 bytes a slot.
    state_store(budget& payer, bool numbered, bool native = true)
        : payer_(payer), few_(payer), numbered_(numbered), native_(native) {}

    /// From the start, keeps only a table of `bytes`, and a queue. Not for a numbered store.
    SEMPER_COLD void keep_bits_only(std::size_t bytes) { bits_.emplace(payer_, bytes); }

    [[nodiscard]] std::size_t size() const { return packed_ ? packed_->size() : bits_ ? bits_->size() : few_.size(); }

    /// Adds images, whose stride must never fall, and spoils them. Leaves the positions of the new ones in `fresh`,
    /// in order. A numbered store writes each one's number too. After an exception, only `load` may be called.
    SEMPER_INLINE void insert(image_batch& images, buffer<u32>& fresh, u32* numbers = nullptr) {
        fresh.clear();
        if (images.size() == 0) return;
        if (bits_) return bits_->insert(images, fresh);
        if (!packed_ && insert_among_few(images, fresh, numbers)) return;
        packed_->insert(images, fresh, numbers);
    }

    /// The images of the states `numbers`, or if that is null, of those from `first` on.
    SEMPER_SHARED void load(const u32* numbers, std::size_t first, std::size_t count, image_batch& images) {
        if (packed_) return packed_->load(numbers, first, count, images);
        if (bits_) return bits_->load(first, count, images);
        const std::size_t stride = few_.stride();
        images.reshape(count, stride);
        for (std::size_t i = 0; i < count; ++i)
            copy(few_.row(numbers != nullptr ? numbers[i] : first + i), images.row(i));
    }

    /// Null while there are only a few states.
    [[nodiscard]] packed_store* packed() const { return packed_.get(); }

    /// States below `number` will not be loaded again. Not for a numbered store.
    void forget_before(std::size_t number) {
        if (packed_) packed_->forget_before(number);
        else if (bits_) bits_->forget_before(number);
    }

    /// Frees what only `insert` needs.
    void close() {
        if (packed_) packed_->close();
    }

private:
    static constexpr std::size_t max_few = 48;

    SEMPER_INLINE void copy(const u64* from, u64* to) const {
        if (few_.stride() == 1) *to = *from;
        else __builtin_memcpy(to, from, 8 * few_.stride());
    }

    /// Returns false if it is time for a table instead.
    SEMPER_SHARED bool insert_among_few(const image_batch& images, buffer<u32>& fresh, u32* numbers) {
        const std::size_t stride = images.stride();
        if (few_.size() > 0 && (few_.size() + images.size() > max_few || stride != few_.stride())) return pack();
        if (images.size() > max_few) return pack();
        for (u32 i = 0; i < images.size(); ++i) {
            const u64* image = images.row(i);
            u32 number = 0;
            for (const u64* known = few_.row(0); number < few_.size(); ++number, known += stride)
                if (*known == *image && (stride == 1 || __builtin_memcmp(known, image, 8 * stride) == 0)) break;
            if (numbered_) numbers[i] = number;
            if (number < few_.size()) continue;
            fresh.push_back(i);
            few_.reshape(number + 1, stride);
            copy(image, few_.row(number));
        }
        return true;
    }

    SEMPER_COLD bool pack() {
        owned<packed_store> packed(new packed_store(payer_, numbered_, native_ && has_native_bits()));
        if (few_.size() > 0) {
            image_batch images(payer_);
            buffer<u32> fresh(payer_), numbers(payer_, few_.size(), 0);
            load(nullptr, 0, few_.size(), images);
            packed->insert(images, fresh, numbers.data());
        }
        packed_ = std::move(packed);
        return false;
    }

    budget& payer_;
    image_batch few_;
    owned<packed_store> packed_;
    std::optional<bitstate> bits_;
    bool numbered_, native_;
};

}  // namespace semper::detail
