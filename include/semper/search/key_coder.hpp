// Turns images into keys of at most 128 bits, and back.
//
// Packed bits that do not fit are compressed as a tree (Laarman, van de Pol and Weber, "Parallel recursive state
// compression for free", 2011). Each column's value gets a number, then each pair of numbers does, until four are
// left, and these are the key. States share most of their parts, so a new one costs little more than its key.
// Where they do not, as when every field changes at every step, the columns are kept whole, and numbered.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/search/image_batch.hpp>
#include <semper/search/key_set.hpp>
#include <semper/search/packer.hpp>

#include <span>

namespace semper::detail {

class key_coder {
public:
    key_coder(budget& payer, bool native, bool as_tree)
        : packing(payer, native), wholes_(payer), row_(payer), as_tree_(as_tree), parts_(payer, true, 0),
          columns_(payer), zeros_(payer), numbers_(payer), fresh_(payer) {}

    packer packing;

    [[nodiscard]] bool is_tree() const { return as_tree_; }
    /// Whether the tree has come to take twice as much memory as `states` whole ones would.
    [[nodiscard]] SEMPER_INLINE bool shares_too_little(std::size_t states) const {
        return parts_.size() > 1 << 20 && 30 * parts_.size() > 2 * states * (6 * packing.columns() + 40);
    }

    /// The keys are valid until the next call of any function.
    SEMPER_SHARED key_batch encode(const image_batch& images) {
        const std::size_t count = images.size();
        columns_.resize(packing.columns() * count + 1);
        packing.pack(images, columns_.data());
        const u64 high = packing.columns() == 2 ? packing.high_bits()
                         : as_tree_             ? compress(count)
                                                : number_wholes(count);
        return {columns_.data(), columns_.data() + count, count, key_format::lanes_for(high)};
    }

    /// Room for keys to decode: `count` low words, then as many high ones.
    u64* input(std::size_t count) {
        columns_.resize(packing.columns() * count);
        return columns_.data();
    }

    SEMPER_SHARED void decode(std::size_t count, image_batch& images) {
        if (packing.columns() > 2 && as_tree_) expand(count);
        else if (packing.columns() > 2) fetch_wholes(count);
        packing.unpack(columns_.data(), count, images);
    }

    /// Frees what only `encode` needs.
    void close() { parts_.table().discard(); }

private:
    // The four numbers of a key take turns, 16 bits and then 8 and 8, so that small numbers need few lanes.
    SEMPER_INLINE static key spread(u32 number, u32 place) {
        return {u64{number & 0xFFFF} << 16 * place, (u64{number >> 16 & 0xFF} | u64{number >> 24} << 32) << 8 * place};
    }
    SEMPER_INLINE static u32 gather(key k, u32 place) {
        const u64 high = k.high >> 8 * place;
        return static_cast<u32>((k.low >> 16 * place & 0xFFFF) | (high & 0xFF) << 16 | (high >> 32 & 0xFF) << 24);
    }

    /// Returns the keys' high words, all together.
    SEMPER_SHARED u64 compress(std::size_t count) {
        u64* const value = columns_.data();
        numbers_.resize(columns_.size());
        if (zeros_.size() < columns_.size()) zeros_.resize(columns_.size(), 0);
        const u32* const number = numbers_.data();
        for (std::size_t width = packing.columns();; width /= 2) {
            parts_.insert({value, zeros_.data(), width * count, 2}, fresh_, numbers_.data());
            if (width == 4) break;
            for (std::size_t c = 0; c < width / 2; ++c)
                for (std::size_t i = 0; i < count; ++i)
                    value[c * count + i] =
                        2 * number[2 * c * count + i] + 1 + (u64{number[(2 * c + 1) * count + i]} << 32);
        }
        u64 high = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const key a = spread(2 * number[i] + 1, 0), b = spread(number[count + i], 1),
                      c = spread(number[2 * count + i], 2), d = spread(number[3 * count + i], 3);
            value[i] = a.low | b.low | c.low | d.low;
            high |= value[count + i] = a.high | b.high | c.high | d.high;
        }
        return high;
    }

    SEMPER_SHARED void expand(std::size_t count) {
        u64* const value = columns_.data();
        for (std::size_t i = 0; i < count; ++i) {
            const key k{value[i], value[count + i]};
            for (u32 place = 0; place < 4; ++place)
                value[place * count + i] = parts_[gather(k, place) >> (place == 0 ? 1 : 0)].low;
        }
        for (std::size_t width = 4; width < packing.columns(); width *= 2)
            for (std::size_t c = width; c-- > 0;)
                for (std::size_t i = 0; i < count; ++i) {
                    const u64 pair = value[c * count + i];
                    value[2 * c * count + i] = parts_[static_cast<u32>(pair) / 2].low;
                    value[(2 * c + 1) * count + i] = parts_[pair >> 32].low;
                }
    }

    SEMPER_COLD u64 number_wholes(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            row_.resize(packing.columns());
            for (std::size_t c = 0; c < row_.size(); ++c) row_[c] = columns_[c * count + i];
            while (!row_.empty() && row_.back() == 1) row_.pop_back();  // columns that are still empty
            columns_[i] = 2 * u64{wholes_.intern(row_)} + 1;
            columns_[count + i] = 0;
        }
        return 0;
    }

    SEMPER_COLD void fetch_wholes(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::span<const u64> row = wholes_[static_cast<u32>(columns_[i] / 2)];
            for (std::size_t c = 0; c < packing.columns(); ++c) columns_[c * count + i] = c < row.size() ? row[c] : 1;
        }
    }

    interner<u64> wholes_;
    buffer<u64> row_;
    bool as_tree_;
    key_set parts_;  // leaves and pairs alike: its place in the tree says which a value is
    buffer<u64> columns_, zeros_;
    buffer<u32> numbers_, fresh_;
};

}  // namespace semper::detail
