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
    key_coder(budget& payer, bool native, bool as_tree, crew* helpers = nullptr)
        : packing(payer, native), wholes_(payer), row_(payer), as_tree_(as_tree), parts_(payer, true, 0, helpers),
          columns_(payer), numbers_(payer), run_numbers_(payer), fresh_(payer) {}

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
        if (packing.columns() > 2 && as_tree_) compress(count);
        else if (packing.columns() > 2) number_wholes(count);
        return {columns_.data(), columns_.data() + count, count, lanes()};
    }

    /// `columns` starts with `count` low words and then as many high ones, and has room for all the columns.
    SEMPER_SHARED void decode(u64* columns, std::size_t count, image_batch& images) const {
        if (packing.columns() > 2 && as_tree_) expand(columns, count);
        else if (packing.columns() > 2) fetch_wholes(columns, count);
        packing.unpack(columns, count, images);
    }

    // Compression in its parts, for threads.

    [[nodiscard]] key_set& parts() { return parts_; }

    /// From the numbers of `width` columns to the values of half as many.
    SEMPER_SHARED static void pair_up(const u32* number, std::size_t width, std::size_t count, u64* value) {
        for (std::size_t c = 0; c < width / 2; ++c)
            for (std::size_t i = 0; i < count; ++i)
                value[c * count + i] = 2 * number[2 * c * count + i] + 1 + (u64{number[(2 * c + 1) * count + i]} << 32);
    }

    /// From the numbers of four columns to keys.
    SEMPER_SHARED static void join(const u32* number, std::size_t count, u64* low, u64* high) {
        for (std::size_t i = 0; i < count; ++i) {
            const key a = spread(2 * number[i] + 1, 0), b = spread(number[count + i], 1),
                      c = spread(number[2 * count + i], 2), d = spread(number[3 * count + i], 3);
            low[i] = a.low | b.low | c.low | d.low;
            high[i] = a.high | b.high | c.high | d.high;
        }
    }

    /// Enough for every key so far.
    [[nodiscard]] u32 lanes() const {
        if (packing.columns() == 2) return key_format::lanes_for(packing.high_bits());
        return !as_tree_ || parts_.size() <= 1 << 15 ? 2 : parts_.size() <= 1 << 23 ? 3 : 4;
    }

    /// Frees what only `encode` needs.
    void close() { parts_.discard_table(); }

private:
    // The four numbers of a key take turns, 16 bits and then 8 and 8, so that small numbers need few lanes.
    SEMPER_INLINE static key spread(u32 number, u32 place) {
        return {u64{number & 0xFFFF} << 16 * place, (u64{number >> 16 & 0xFF} | u64{number >> 24} << 32) << 8 * place};
    }
    SEMPER_INLINE static u32 gather(key k, u32 place) {
        const u64 high = k.high >> 8 * place;
        return static_cast<u32>((k.low >> 16 * place & 0xFFFF) | (high & 0xFF) << 16 | (high >> 32 & 0xFF) << 24);
    }

    /// Numbers the values, and spoils them. The successors of one state agree in most columns, so a value is looked up
    /// only if it differs from the one before.
    SEMPER_HOT void number_runs(u64* value, std::size_t count) {
        u32* const number = numbers_.data();
        u32 runs = 0;
        u64 last = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const u64 now = value[i];
            runs += now != last ? 1U : 0U;
            value[runs - 1] = last = now;
            number[i] = runs - 1;
        }
        run_numbers_.resize(runs);
        parts_.insert({value, nullptr, runs, 2}, fresh_, run_numbers_.data());
        const u32* const of_run = run_numbers_.data();
        for (std::size_t i = 0; i < count; ++i) number[i] = of_run[number[i]];
    }

    SEMPER_SHARED void compress(std::size_t count) {
        u64* const value = columns_.data();
        numbers_.resize(columns_.size());
        for (std::size_t width = packing.columns();; width /= 2) {
            number_runs(value, width * count);
            if (width == 4) break;
            pair_up(numbers_.data(), width, count, value);
        }
        join(numbers_.data(), count, value, value + count);
    }

    SEMPER_SHARED void expand(u64* value, std::size_t count) const {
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

    SEMPER_COLD void number_wholes(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            row_.resize(packing.columns());
            for (std::size_t c = 0; c < row_.size(); ++c) row_[c] = columns_[c * count + i];
            while (!row_.empty() && row_.back() == 1) row_.pop_back();  // columns that are still empty
            columns_[i] = 2 * u64{wholes_.intern(row_)} + 1;
            columns_[count + i] = 0;
        }
    }

    SEMPER_COLD void fetch_wholes(u64* columns, std::size_t count) const {
        for (std::size_t i = 0; i < count; ++i) {
            const std::span<const u64> row = wholes_[static_cast<u32>(columns[i] / 2)];
            for (std::size_t c = 0; c < packing.columns(); ++c) columns[c * count + i] = c < row.size() ? row[c] : 1;
        }
    }

    interner<u64> wholes_;
    buffer<u64> row_;
    bool as_tree_;
    key_set parts_;  // leaves and pairs alike: its place in the tree says which a value is
    buffer<u64> columns_;
    buffer<u32> numbers_, run_numbers_, fresh_;
};

}  // namespace semper::detail
