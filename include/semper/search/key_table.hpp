// An exact hash set of short keys, which live in the table itself.
//
// A search's time goes into cache misses and mispredicted branches, so a bucket is one cache line, and keys come in
// batches. A first pass, with no branch on the data, runs behind prefetches and drops the keys that it finds in
// their home bucket. That is most of them. Further such passes move the rest on, a bucket at a time, to the slot where
// they belong. Only the last pass writes: a store to a place that is still being looked for would hold up every load
// after it.
//
// The rare key that finds no room within reach of its home goes to an annex.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/block.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/search/cpu.hpp>
#include <semper/search/key.hpp>
#include <semper/search/key_homes.hpp>
#include <semper/search/table_shape.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace semper::detail {

class key_table {
public:
    /// Tables that pass keys to each other need different seeds: in the order of the hash, keys would pile up.
    key_table(budget& payer, bool numbered, u64 seed)
        : memory_(payer), annex_keys_(payer), annex_(payer), scrambler_{seed}, numbered_(numbered) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Adds keys. Writes the positions of the new ones to `fresh`, in order, and returns how many they are. A numbered
    /// table writes each key's number too; new ones count from `next`. If it throws, the table is spoilt.
    SEMPER_SHARED std::size_t insert(key_batch keys, u32 next, u32* fresh, u32* numbers) {
        bias_ = next - static_cast<u32>(size_);
        const std::size_t before = size_;
        chunk part;  // `locate` fills it
        for (part.first = 0; part.first < keys.size; part.first += part.size) {
            part.size = static_cast<u32>(std::min(chunk::room, keys.size - part.first));
            while (size_ + part.size > capacity_ || !locate(keys, part)) grow(size_ + part.size);
            u32 *const out = fresh + (size_ - before), *const answers = numbered_ ? numbers + part.first : nullptr;
            if (shape_.format.lanes > 2) place<0, 0>(part, out, answers);
            else if (shape_.format.lanes == 1)
                numbered_ ? place<1, 2>(part, out, answers) : place<1, 1>(part, out, answers);
            else numbered_ ? place<2, 3>(part, out, answers) : place<2, 2>(part, out, answers);
        }
        return size_ - before;
    }

    /// `k` must be there.
    SEMPER_INLINE void renumber(key k, u32 number) { slot_of(scrambler_.scramble(k))[shape_.format.lanes] = number; }

    /// Takes the table apart: moves some keys to the columns, which have room for `room`, and frees their memory.
    /// Returns how many, which is 0 only at the end. Nothing else may be done with the table after the first call.
    SEMPER_COLD std::size_t take(u64* low, u64* high, std::size_t room) {
        std::size_t count = 0;
        const auto give = [&](key scrambled) {
            const key k = scrambler_.unscramble(scrambled);
            low[count] = k.low;
            high[count++] = k.high;
        };
        while (!annex_.empty() && count < room) give(pop_annex().k);
        while (shape_.buckets > 0 && count + 16 <= room) {
            const u32* line = shape_.lines + 16 * --shape_.buckets;
            const u64 ceiling = shape_.homes.ceiling(shape_.buckets);
            for (const u32* slot = line; slot + shape_.slot <= line + 16 && *slot != 0; slot += shape_.slot)
                give(shape_.homes.restore(shape_.format.load(slot), ceiling));
        }
        memory_.trim(64 * shape_.buckets);
        return count;
    }
    /// The least `room` with which `take` gets on.
    static constexpr std::size_t least_room = 16;

    /// Frees the memory. Nothing else may be done with the table afterwards.
    void discard() { memory_.clear(); }

private:
    static constexpr std::size_t widest_slot = 5;

    /// Some keys of a batch, shortened.
    struct chunk {
        static constexpr std::size_t room = 512;
        u32 first, size;
        u32* homes[room];
        u64 low[room], high[room];
    };

    /// Fills a chunk, and starts to fetch its lines. Returns false if its keys need wider slots.
    SEMPER_HOT bool locate(key_batch keys, chunk& part) {
        const table_shape table = shape_;
        const key_scrambler scrambler = scrambler_;
        key seen = seen_;
        const auto note = [&](std::size_t i, key k) __attribute__((always_inline)) {
            seen = {seen.low | k.low, seen.high | k.high};
            k = scrambler.scramble(k);
            __builtin_prefetch(part.homes[i] = table.lines + 16 * table.homes.of(k));
            k = table.homes.shorten(k);
            part.low[i] = k.low;
            part.high[i] = k.high;
        };
        const std::size_t first = part.first, count = part.size;
        for (std::size_t i = 0; keys.lanes == 2 && i < count; ++i) note(i, {keys.low[first + i], 0});
        for (std::size_t i = 0; keys.lanes > 2 && i < count; ++i) note(i, keys[first + i]);
        seen_ = seen;
        return table.homes.lanes_for(seen) <= table.format.lanes;
    }

    /// Inserts a chunk. The commonest shapes have code of their own; 0 stands for any.
    template <u32 Lanes, u32 Slot>
    SEMPER_HOT void place(const chunk& keys, u32* fresh, u32* numbers) {
        table_shape table = shape_;
        if constexpr (Lanes != 0) table.set_format({Lanes}, Slot);
        const auto at = [&](std::size_t i)
                            __attribute__((always_inline)) { return key{keys.low[i], Lanes != 0 ? 0 : keys.high[i]}; };
        const bool numbered = table.slot > table.format.lanes;
        const u32 last_start = u32{1} << (31 - __builtin_clz(table.starts));
        u32 missed[chunk::room], moving[chunk::room];
        u32* guess[chunk::room];

        std::size_t misses = 0;
        for (std::size_t i = 0, count = keys.size; i < count; ++i) {
            const u32* line = guess[i] = keys.homes[i];
            const u32 alike = equal_lanes(line, static_cast<u32>(keys.low[i])) & table.starts;
            const u32* slot = line + __builtin_ctz(alike | last_start);
            if (numbered) numbers[i] = slot[table.format.lanes];
            missed[misses] = static_cast<u32>(i);
            misses += (Lanes == 1 ? alike == 0 : table.format.difference(slot, at(i)) != 0) ? 1U : 0U;
        }

        std::memcpy(moving, missed, misses * sizeof(u32));
        for (std::size_t count = misses, distance = 1; count > 0 && distance < key_homes::reach; ++distance) {
            std::size_t kept = 0;
            for (std::size_t j = 0; j < count; ++j) {
                const u32 i = moving[j];
                u32* const line = guess[i];
                const u32 lane = lowest_bit(table.candidates(line, at(i)) | 1 << 16), moves_on = lane / 16;
                __builtin_prefetch(guess[i] = line + lane);
                __builtin_prefetch(line + std::size_t{32} * moves_on);
                moving[kept] = i;
                kept += moves_on;
            }
            count = kept;
        }

        std::size_t size = size_;
        const u32 bias = bias_, first = keys.first;
        for (std::size_t j = 0; j < misses; ++j) {
            const u32 i = missed[j];
            u32* slot = guess[i];
            if (!table.suits(slot, at(i))) [[unlikely]]
                slot = slot_from(keys.homes[i], at(i));
            const u32 is_new = (*slot & 1) ^ 1;
            if (numbered) numbers[i] = slot[table.format.lanes] |= (static_cast<u32>(size) + bias) & -is_new;
            table.format.store(slot, at(i));
            *fresh = first + i;
            fresh += is_new;
            size += is_new;
        }
        size_ = size;
    }

    /// The slot that holds a scrambled key, or the empty one where it belongs.
    SEMPER_SHARED u32* slot_of(key k) {
        return slot_from(shape_.lines + 16 * shape_.homes.of(k), shape_.homes.shorten(k));
    }
    SEMPER_HOT u32* slot_from(u32* home, key shortened) {
        u32* const slot = shape_.find(home, shortened);
        return slot != nullptr ? slot : annex_slot(home, shortened);
    }

    SEMPER_COLD u32* annex_slot(const u32* home, key shortened) {
        const auto bucket = static_cast<std::size_t>(home - shape_.lines) / 16;
        const key k = shape_.homes.restore(shortened, shape_.homes.ceiling(bucket));
        const std::size_t at = widest_slot * annex_keys_.intern(std::array{k.low, k.high});
        annex_.resize(widest_slot * annex_keys_.size(), 0);
        return annex_.data() + at;
    }

    SEMPER_COLD table_entry pop_annex() {
        annex_.resize(annex_.size() - widest_slot);
        const u64* const words = annex_keys_.all_words() + 2 * annex_.size() / widest_slot;
        return {{words[0], words[1]}, annex_.end()[shape_.format.lanes]};
    }

    /// Keys a bucket, in tenths. The fewer its slots, the sooner it overflows.
    static std::size_t load_for(u32 slot, bool is_tight) {
        return 16 / slot * (is_tight ? 18 : 17) / 2 - (is_tight ? 3 : 7);
    }

    /// Makes room for `keys` keys like those seen, in the narrowest slots that will do. Beyond 8 MiB a table grows in
    /// whole pages, by a third at most, or by two if it is numbered and so lies beside a larger graph. Near the limit
    /// on memory it takes smaller steps, and fills up further.
    SEMPER_COLD void grow(std::size_t keys) {
        constexpr std::size_t page = block::huge_page / 64;
        const bool is_tight = shape_.buckets >= page / 2 &&
                              !memory_.payer().can_afford(std::max(memory_.size() / 2, 8 * block::huge_page));
        const bool is_eager = !is_tight && keys > capacity_;
        const std::size_t step = is_eager ? (numbered_ ? 2 : 1) * size_ / 3 : size_ / 8;
        table_shape next;
        std::size_t load = 0;
        for (u32 lanes = 1; load == 0 || key_homes(next.buckets).lanes_for(seen_) > next.format.lanes; ++lanes) {
            next.set_format({lanes}, lanes + (numbered_ ? 1 : 0));
            load = load_for(next.slot, is_tight);
            const std::size_t least =
                std::max(keys * 10 / load, shape_.buckets + shape_.buckets / 16) + 3 * key_homes::reach;
            const std::size_t wanted =
                std::max((keys + step) * 10 / load, is_eager ? std::min(40 * size_ / load, 4 * page) : 0);
            next.buckets = std::max(least, wanted < page ? wanted : wanted / page * page - 1);
        }

        const std::size_t old_offset = offset();
        memory_.grow_zeroed(64 * next.buckets + 64);
        char* base = static_cast<char*>(memory_.data());
        next.lines = reinterpret_cast<u32*>(base + offset());
        next.buckets = (memory_.size() - offset()) / 64;
        next.homes = key_homes(next.buckets);
        if (offset() != old_offset) {
            std::memmove(next.lines, base + old_offset, 64 * shape_.buckets);
            std::memset(next.lines + 16 * shape_.buckets, 0, 64);
        }
        capacity_ = (next.buckets - key_homes::reach) * load / 10;

        buffer<table_entry> postponed(memory_.payer());
        while (!annex_.empty()) postponed.push_back(pop_annex());
        if (!postponed.empty()) annex_keys_ = interner<u64>(memory_.payer());
        const u32 lanes = shape_.format.lanes == next.format.lanes ? next.format.lanes : 0;
        (lanes == 1 ? rehash<1> : lanes == 2 ? rehash<2> : rehash<0>)(shape_, next, postponed);
        shape_ = next;
        for (const table_entry& each : postponed) next.put(slot_of(each.k), next.homes.shorten(each.k), each.number);
    }

    /// From the start of the memory to the first whole line.
    [[nodiscard]] std::size_t offset() const { return -reinterpret_cast<std::uintptr_t>(memory_.data()) % 64; }

    block memory_;
    interner<u64> annex_keys_;  // scrambled
    buffer<u32> annex_;         // a slot for each of them
    key_scrambler scrambler_;
    table_shape shape_;
    key seen_{};  // the bits that any key has had
    std::size_t size_ = 0, capacity_ = 0;
    u32 bias_ = 0;  // from the size to the next number
    bool numbered_;
};

}  // namespace semper::detail
