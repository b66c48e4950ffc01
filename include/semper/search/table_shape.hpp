// How a table of keys lies in memory, and how it changes from one shape to another in place.
//
// A bucket is a line of 16 lanes of 32 bits. A slot is the 1 to 4 lanes that the shortened keys need so far, and one
// more if keys have numbers. Slots fill from the front, and a full bucket overflows into the next. Homes rise with the
// hash, so when the table has grown, from the top down nearly every key moves up into the part that is already done.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/cpu.hpp>
#include <semper/search/key.hpp>
#include <semper/search/key_homes.hpp>

#include <algorithm>
#include <cstring>

namespace semper::detail {

/// Small enough for a loop to keep a copy in registers.
struct table_shape {
    u32* lines = nullptr;
    std::size_t buckets = 0;
    key_homes homes;
    key_format format;
    u32 slot = 2;    // lanes from one slot to the next
    u32 starts = 0;  // a bit for each lane that starts a slot

    SEMPER_INLINE void set_format(key_format keys, u32 lanes_a_slot) {
        format = keys;
        slot = lanes_a_slot;
        starts = slot == 1 ? 0xFFFF : slot == 2 ? 0x5555 : slot == 3 ? 0x1249 : slot == 4 ? 0x1111 : 0x421;
    }

    /// The lanes that start a slot which is empty, or begins as the shortened key `k` does.
    [[nodiscard]] SEMPER_INLINE u32 candidates(const u32* line, key k) const {
        return (equal_lanes(line, static_cast<u32>(k.low)) | equal_lanes(line, 0)) & starts;
    }
    /// Whether the slot is empty, or holds `k`.
    [[nodiscard]] SEMPER_INLINE bool suits(const u32* at, key k) const {
        return std::min<u64>(*at, format.difference(at, k)) == 0;
    }

    /// The slot that holds `k`, or the empty one where it belongs, or null.
    SEMPER_INLINE u32* find(u32* home, key k) const {
        for (u32* line = home; line != home + 16 * key_homes::reach; line += 16)
            for (u32 left = candidates(line, k); left != 0; left &= left - 1)
                if (suits(line + __builtin_ctz(left), k)) return line + __builtin_ctz(left);
        return nullptr;
    }

    SEMPER_INLINE void put(u32* at, key k, u32 number) const {
        format.store(at, k);
        if (slot > format.lanes) at[format.lanes] = number;
    }
};

struct table_entry {
    key k;  // scrambled
    u32 number;
};

/// Takes the keys out of a few buckets at a time, with no branch on the data, and then puts them back.
/// Those that it cannot are `postponed`. `Lanes` is that of both shapes, or 0.
template <u32 Lanes>
SEMPER_HOT void rehash(table_shape old, table_shape next, buffer<table_entry>& postponed) {
    if constexpr (Lanes != 0) old.format.lanes = next.format.lanes = Lanes;
    buffer<u8> lanes_used(postponed.payer(), next.buckets, 0);
    u8* const filled = lanes_used.data();
    for (std::size_t bucket = old.buckets; bucket > 0;) {
        table_entry taken[16 * 16];
        std::size_t count = 0;
        for (const std::size_t last = bucket < 16 ? 0 : bucket - 16; bucket > last;) {
            u32* const line = next.lines + 16 * --bucket;
            const u64 ceiling = old.homes.ceiling(bucket);
            for (const u32* slot = line; slot + old.slot <= line + 16; slot += old.slot) {
                taken[count] = {old.homes.restore(old.format.load(slot), ceiling), slot[old.slot - 1]};
                count += *slot & 1;
            }
            std::memset(line, 0, 64);
        }
        for (const table_entry* each = taken; each != taken + count; ++each) {
            const std::size_t home = next.homes.of(each->k);
            std::size_t to = home;
            while (filled[to] + next.slot > 16) ++to;  // the last bucket is out of every key's reach
            if (to < bucket || to - home >= key_homes::reach) [[unlikely]] {
                postponed.push_back(*each);
                continue;
            }
            const u32 used = filled[to];
            next.put(next.lines + 16 * to + used, next.homes.shorten(each->k), each->number);
            filled[to] = static_cast<u8>(used + next.slot);
        }
    }
}

}  // namespace semper::detail
