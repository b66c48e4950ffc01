// An exact hash set of short keys, which live in the table itself.
//
// A search's time goes into cache misses and mispredicted branches, so a bucket is one cache line, and keys come in
// batches. A first pass, with no branch on the data, runs behind prefetches and drops the keys that it finds in
// their home bucket. That is most of them. A second pass places the rest, whose lines are in the cache by then.
//
// A line is 16 lanes of 32 bits. A slot is the 2, 3 or 4 lanes that the keys need so far, and one more if keys have
// numbers. Slots fill from the front, and a full bucket overflows into the next. Homes rise with the hash, so the
// table grows in place: from the top down, nearly every key moves up into the part that is already done.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/block.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/cpu.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace semper::detail {

/// Bit 0 is always set, which tells a key from an empty slot.
struct key {
    u64 low, high;
};

/// Keys as two columns.
struct key_batch {
    const u64 *low, *high;
    std::size_t size;
    u32 lanes;  ///< Enough for each of them, and no fewer than for earlier keys. If it is 2, `high` is not read.

    SEMPER_INLINE key operator[](std::size_t i) const { return {low[i], high[i]}; }
};

/// Stores a key in `lanes` lanes, as a first and a last pair of them, which may overlap.
struct key_format {
    u32 lanes = 2;

    static u32 lanes_for(u64 high) { return high == 0 ? 2 : high >> 32 == 0 ? 3 : 4; }

    SEMPER_INLINE static u64 pair_at(const u32* at) {
        u64 pair = 0;
        __builtin_memcpy(&pair, at, 8);
        return pair;
    }
    [[nodiscard]] SEMPER_INLINE u64 last_pair(key k) const {
        return lanes == 2 ? k.low : lanes == 3 ? k.low >> 32 | k.high << 32 : k.high;
    }
    [[nodiscard]] SEMPER_INLINE key load(const u32* at) const {
        return {pair_at(at), lanes == 2 ? 0 : lanes == 3 ? at[2] : pair_at(at + 2)};
    }
    SEMPER_INLINE void store(u32* at, key k) const {
        const u64 last = last_pair(k);
        __builtin_memcpy(at + lanes - 2, &last, 8);
        __builtin_memcpy(at, &k.low, 8);
    }
    /// 0 if the lanes hold `k`.
    [[nodiscard]] SEMPER_INLINE u64 difference(const u32* at, key k) const {
        return (pair_at(at) ^ k.low) | (pair_at(at + lanes - 2) ^ last_pair(k));
    }
};
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "semper: only little-endian processors are supported");

class key_table {
public:
    /// Tables that pass keys to each other need different seeds: in the order of the hash, keys would pile up.
    key_table(budget& payer, bool numbered, u64 seed) : memory_(payer), numbered_(numbered) { shape_.seed = seed; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] key_format format() const { return shape_.format; }

    /// Makes room for `more` keys of `lanes` lanes.
    SEMPER_INLINE void reserve(std::size_t more, u32 lanes) {
        if (size_ + more > capacity_ || lanes > shape_.format.lanes) grow(size_ + more, lanes);
    }

    /// Adds keys, for which there must be room. Writes the positions of the new ones to `fresh`, in order, and
    /// returns how many they are. A numbered table writes each key's number too; new ones count from `next`.
    SEMPER_SHARED std::size_t insert(key_batch keys, u32 next, u32* fresh, u32* numbers) {
        bias_ = next - static_cast<u32>(size_);
        const std::size_t before = size_;
        for (std::size_t first = 0; first < keys.size; first += chunk) {
            const key_batch part{keys.low + first, keys.lanes > 2 ? keys.high + first : nullptr,
                                 std::min(chunk, keys.size - first), keys.lanes};
            u32* const out = fresh + (size_ - before);
            const auto offset = static_cast<u32>(first);
            if (shape_.slot == 3 && !numbered_) place<3, 3>(part, offset, out, nullptr);
            else if (shape_.format.lanes > 2) place<0, 0>(part, offset, out, numbered_ ? numbers + first : nullptr);
            else if (numbered_) place<2, 3>(part, offset, out, numbers + first);
            else place<2, 2>(part, offset, out, nullptr);
        }
        return size_ - before;
    }

    /// `k` must be there.
    SEMPER_INLINE void renumber(key k, u32 number) {
        shape_.find(shape_.lines + 16 * shape_.home(k), k)[shape_.format.lanes] = number;
    }

    /// Takes the table apart: moves some keys to the columns, which have room for `room`, and frees their memory.
    /// Returns how many, which is 0 only at the end. Nothing else may be done with the table after the first call.
    SEMPER_COLD std::size_t take(u64* low, u64* high, std::size_t room) {
        std::size_t count = 0;
        while (shape_.buckets > 0 && count + 8 <= room) {
            const u32* line = shape_.lines + 16 * --shape_.buckets;
            for (const u32* slot = line; slot + shape_.slot <= line + 16 && *slot != 0; slot += shape_.slot) {
                const key k = shape_.format.load(slot);
                low[count] = k.low;
                high[count++] = k.high;
            }
        }
        memory_.trim(64 * shape_.buckets);
        return count;
    }

    /// Frees the memory. Nothing else may be done with the table afterwards.
    void discard() { memory_.clear(); }

private:
    static constexpr std::size_t chunk = 1024;

    /// Small enough for a loop to keep a copy in registers.
    struct shape {
        u32* lines = nullptr;
        std::size_t buckets = 0;
        u64 seed = 0;
        key_format format;
        u32 slot = 2;    // lanes from one slot to the next
        u32 starts = 0;  // a bit for each lane that starts a slot

        SEMPER_INLINE void set_format(key_format keys, u32 lanes_a_slot) {
            format = keys;
            slot = lanes_a_slot;
            starts = slot == 2 ? 0x5555 : slot == 3 ? 0x1249 : slot == 4 ? 0x1111 : 0x421;
        }

        [[nodiscard]] SEMPER_INLINE std::size_t home(key k) const {
            const u64 hash = mix(k.low + seed + k.high * 0xC2B2AE3D27D4EB4F) * 0xD6E8FEB86659FD93;
            return scaled(hash, buckets);
        }

        /// The slot that holds `k`, or the empty one where it belongs.
        SEMPER_INLINE u32* find(u32* line, key k) const {
            for (;; line = line + 16 == lines + 16 * buckets ? lines : line + 16) {
                const u32 candidates = equal_lanes(line, static_cast<u32>(k.low)) | equal_lanes(line, 0);
                for (u32 left = candidates & starts; left != 0; left &= left - 1) {
                    u32* at = line + __builtin_ctz(left);
                    if (std::min<u64>(*at, format.difference(at, k)) == 0) return at;
                }
            }
        }
    };

    /// Inserts a chunk. The commonest shapes have code of their own; 0 stands for any.
    template <u32 Lanes, u32 Slot>
    SEMPER_HOT void place(key_batch keys, u32 offset, u32* fresh, u32* numbers) {
        shape table = shape_;
        if constexpr (Lanes != 0) table.set_format({Lanes}, Slot);
        const auto at = [&](std::size_t i)
                            __attribute__((always_inline)) { return key{keys.low[i], Lanes == 2 ? 0 : keys.high[i]}; };
        const bool numbered = table.slot > table.format.lanes;
        const u32 last_start = u32{1} << (31 - __builtin_clz(table.starts));
        u32* homes[chunk];
        u32 missed[chunk];

        for (std::size_t i = 0; i < keys.size; ++i) __builtin_prefetch(homes[i] = table.lines + 16 * table.home(at(i)));

        std::size_t misses = 0;
        for (std::size_t i = 0; i < keys.size; ++i) {
            const u32* line = homes[i];
            const u32 alike = equal_lanes(line, static_cast<u32>(keys.low[i])) & table.starts;
            const u32* slot = line + __builtin_ctz(alike | last_start);
            if (numbered) numbers[i] = slot[table.format.lanes];
            missed[misses] = static_cast<u32>(i);
            misses += table.format.difference(slot, at(i)) != 0 ? 1U : 0U;
        }

        for (std::size_t j = 0; j < misses; ++j) {  // past a full bucket that surely lacks the key
            const u32 i = missed[j];
            u32* line = homes[i];
            const u32 stops = (equal_lanes(line, static_cast<u32>(keys.low[i])) & table.starts) |
                              ((line[__builtin_ctz(last_start)] & 1) ^ 1);
            const std::size_t skip = stops == 0 ? 16 : 0;
            __builtin_prefetch(line + skip);
            __builtin_prefetch(line + 2 * skip);
            homes[i] = line + skip == table.lines + 16 * table.buckets ? table.lines : line + skip;
        }

        std::size_t size = size_;
        const u32 bias = bias_;
        for (std::size_t j = 0; j < misses; ++j) {
            const u32 i = missed[j];
            u32* slot = table.find(homes[i], at(i));
            const u32 is_new = (*slot & 1) ^ 1;
            if (numbered) numbers[i] = slot[table.format.lanes] |= (static_cast<u32>(size) + bias) & -is_new;
            table.format.store(slot, at(i));
            *fresh = offset + i;
            fresh += is_new;
            size += is_new;
        }
        size_ = size;
    }

    SEMPER_COLD void grow(std::size_t keys, u32 lanes) {
        const shape old = shape_;
        shape next = old;
        lanes = std::max(lanes, old.format.lanes);
        next.set_format({lanes}, lanes + (numbered_ ? 1 : 0));

        // Keys a bucket, in tenths: the fewer its slots, the sooner it overflows.
        // Near the limit on memory, the table takes small steps and fills up further.
        const std::size_t bytes = memory_.size();
        const bool is_tight = bytes >= block::huge_page && !memory_.payer().can_afford(bytes);
        const std::size_t load = is_tight ? 16 / next.slot * 9 - 3 : 16 / next.slot * 8 - 7;
        const std::size_t step = is_tight ? bytes / 8 : bytes < block::huge_page / 2 ? 3 * bytes : bytes / 2;
        const std::size_t wanted = std::max(bytes + step, (keys * 10 / load + 32) * 64);
        buffer<u8> filled(memory_.payer(), (wanted + (wanted < block::huge_page ? 0 : block::huge_page)) / 64, 0);

        const std::size_t old_offset = offset();
        memory_.grow_zeroed(wanted);
        char* base = static_cast<char*>(memory_.data());
        next.lines = reinterpret_cast<u32*>(base + offset());
        next.buckets = (memory_.size() - offset()) / 64;
        if (offset() != old_offset) {
            std::memmove(next.lines, base + old_offset, 64 * old.buckets);
            std::memset(next.lines + 16 * old.buckets, 0, 64);
        }
        rehash(old, next, filled.data());
        shape_ = next;
        capacity_ = next.buckets * load / 10;
    }

    /// From the start of the memory to the first whole line.
    [[nodiscard]] std::size_t offset() const { return -reinterpret_cast<std::uintptr_t>(memory_.data()) % 64; }

    /// `filled` counts the lanes in use in each new bucket.
    SEMPER_HOT void rehash(const shape old, const shape next, u8* filled) {
        struct entry {
            key k;
            u32 number;
        };
        buffer<entry> postponed(memory_.payer());
        for (std::size_t bucket = old.buckets; bucket-- > 0;) {
            u32 line[17]{};
            std::memcpy(line, next.lines + 16 * bucket, 64);
            std::memset(next.lines + 16 * bucket, 0, 64);
            for (const u32* slot = line; slot + old.slot <= line + 16 && *slot != 0; slot += old.slot) {
                const key k = old.format.load(slot);
                std::size_t to = next.home(k);
                while (to < next.buckets && filled[to] + next.slot > 16) ++to;
                if (to < bucket || to == next.buckets) {
                    postponed.push_back({k, slot[old.format.lanes]});
                    continue;
                }
                put(next, next.lines + 16 * to + filled[to], k, slot[old.format.lanes]);
                filled[to] = static_cast<u8>(filled[to] + next.slot);
            }
        }
        for (const entry& each : postponed)
            put(next, next.find(next.lines + 16 * next.home(each.k), each.k), each.k, each.number);
    }

    SEMPER_INLINE static void put(const shape& table, u32* slot, key k, u32 number) {
        table.format.store(slot, k);
        if (table.slot > table.format.lanes) slot[table.format.lanes] = number;
    }

    block memory_;
    shape shape_;
    std::size_t size_ = 0, capacity_ = 0;
    u32 bias_ = 0;  // from the size to the next number
    bool numbered_;
};

}  // namespace semper::detail
