// One table for many threads, without locks or atomic operations.
//
// The table is split into shards by a hash. Keys come in parcels, and a round of parcels goes through steps in which
// each thread has some parcels, or some shards, to itself: sort each parcel by shard; let each shard take its keys
// from all the parcels in turn; and put each parcel's answers back in order. Shards grow on their own, so growing is
// parallel too. New keys get the numbers that one thread would have given them.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/crew.hpp>
#include <semper/search/key_table.hpp>

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace semper::detail {

struct key_parcel {
    explicit key_parcel(budget& payer)
        : fresh(payer), low(payer), high(payer), positions(payer), ranks(payer), answers(payer), kept(payer),
          originals(payer), parts(payer), is_fresh(payer) {}

    key_batch keys{};
    u32* numbers = nullptr;  ///< Where to write each key's number, if the table has them.
    buffer<u32> fresh;       ///< The positions of the new keys, in order.
    u32 first_number = 0;    ///< That of the first of them.

    struct part {
        u32 first, count;       // among the sorted keys
        u32 fresh, first_rank;  // how many were new, and how many that shard had found new before them
    };
    buffer<u64> low, high;       // sorted by shard
    buffer<u32> positions;       // of the sorted keys in `keys`
    buffer<u32> ranks, answers;  // from the shards: which of a part's keys were new, and their numbers for now
    buffer<u32> kept;            // the keys that are no repeats
    buffer<u32> originals;       // by position: an earlier one with the same key, or else itself
    buffer<part> parts;
    buffer<u64> is_fresh;
};

template <class = void>
class basic_sharded_tables final : public table_group {
public:
    /// `payer` must allow for several threads.
    SEMPER_COLD basic_sharded_tables(budget& payer, u32 count, bool numbered, u64 seed)
        : own_(payer), numbered_(numbered) {
        shards_.reserve(count);
        for (u32 i = 0; i < count; ++i) shards_.push_back({{payer, numbered, seed}, buffer<u32>(payer)});
    }

    [[nodiscard]] u32 size() const { return static_cast<u32>(shards_.size()); }

    void insert(key_batch keys, u32 next, buffer<u32>& fresh, u32* numbers) override {
        own_.keys = keys;
        own_.numbers = numbers;
        own_.first_number = next;
        key_parcel* const parcel = &own_;
        sort(own_);
        for (u32 s = 0; s < size(); ++s) place(s, {&parcel, 1}, next);
        gather(own_);
        for (u32 s = 0; numbered_ && s < size(); ++s) renumber(s, {&parcel, 1});
        if (numbered_) answer(own_, next);
        fresh.clear();
        fresh.append(own_.fresh);
    }

    std::size_t take(u64* low, u64* high, std::size_t room) override {
        for (; !shards_.empty(); shards_.pop_back())
            if (const std::size_t count = shards_.back().table.take(low, high, room)) return count;
        return 0;
    }

    void discard() override { shards_.clear(); }

    /// The first step, for a parcel whose `keys` are set. All parcels of a round have the same `lanes`.
    SEMPER_HOT void sort(key_parcel& parcel) const {
        const key_batch keys = parcel.keys;
        const bool is_long = keys.lanes > 2;
        const std::size_t count = is_long ? drop_repeats<true>(parcel) : drop_repeats<false>(parcel);
        for (buffer<u32>* each : {&parcel.positions, &parcel.ranks, &parcel.answers}) each->resize(count);
        parcel.low.resize(count);
        parcel.high.resize(count);
        parcel.parts.resize(size());
        const u32* const kept = parcel.kept.data();  // a position, and a shard in the low byte
        u32 next[max_shards];
        std::fill_n(next, size(), 0);
        for (std::size_t i = 0; i < count; ++i) ++next[kept[i] % max_shards];
        for (u32 s = 0, first = 0; s < size(); first += parcel.parts[s++].count) {
            parcel.parts[s] = {first, next[s], 0, 0};
            next[s] = first;
        }
        u64 *const low = parcel.low.data(), *const high = parcel.high.data();
        u32* const positions = parcel.positions.data();
        for (std::size_t i = 0; i < count; ++i) {
            const u32 from = kept[i] / max_shards, to = next[kept[i] % max_shards]++;
            low[to] = keys.low[from];
            if (is_long) high[to] = keys.high[from];
            positions[to] = from;
        }
    }

    /// The second step. For now a new key gets the number `next` plus its rank in the shard.
    SEMPER_SHARED void place(u32 s, std::span<key_parcel* const> parcels, u32 next) {
        shard& own = shards_[s];
        u32 rank = 0;
        for (key_parcel* parcel : parcels) {
            key_parcel::part& part = parcel->parts[s];
            if (part.count == 0) continue;
            part.first_rank = rank;
            part.fresh = static_cast<u32>(own.table.insert(
                {parcel->low.data() + part.first, parcel->high.data() + part.first, part.count, parcel->keys.lanes},
                next + rank, parcel->ranks.data() + part.first, parcel->answers.data() + part.first));
            rank += part.fresh;
        }
        if (numbered_) own.numbers.resize(rank);
    }

    static u32 count_fresh(const key_parcel& parcel) {
        u32 count = 0;
        for (const key_parcel::part& part : parcel.parts) count += part.fresh;
        return count;
    }

    /// The third step, for a parcel whose `first_number` is set.
    SEMPER_HOT void gather(key_parcel& parcel) {
        parcel.is_fresh.clear();
        parcel.is_fresh.resize(parcel.keys.size / 64 + 1, 0);
        const auto position = [&](const key_parcel::part& part, u32 i) __attribute__((always_inline)) {
            return parcel.positions[part.first + parcel.ranks[part.first + i]];
        };
        for (const key_parcel::part part : parcel.parts)
            for (u32 i = 0; i < part.fresh; ++i)
                parcel.is_fresh[position(part, i) / 64] |= u64{1} << position(part, i) % 64;
        parcel.fresh.resize(count_fresh(parcel));
        u32* out = parcel.fresh.data();
        for (u32 w = 0; w < parcel.is_fresh.size(); ++w)
            for (u64 left = parcel.is_fresh[w]; left != 0; left &= left - 1)
                *out++ = 64 * w + static_cast<u32>(__builtin_ctzll(left));
        if (!numbered_) return;
        for (u32 i = 0; i < parcel.fresh.size(); ++i) parcel.numbers[parcel.fresh[i]] = parcel.first_number + i;
        for (u32 s = 0; s < size(); ++s)
            for (u32 i = 0; i < parcel.parts[s].fresh; ++i)
                shards_[s].numbers[parcel.parts[s].first_rank + i] = parcel.numbers[position(parcel.parts[s], i)];
    }

    /// The last step of a numbered table has this for each shard,
    SEMPER_HOT void renumber(u32 s, std::span<key_parcel* const> parcels) {
        shard& own = shards_[s];
        for (const key_parcel* parcel : parcels) {
            const key_parcel::part part = parcel->parts[s];
            for (u32 i = 0; i < part.fresh; ++i) {
                const u32 at = part.first + parcel->ranks[part.first + i];
                own.table.renumber({parcel->low[at], parcel->keys.lanes > 2 ? parcel->high[at] : 0},
                                   own.numbers[part.first_rank + i]);
            }
        }
    }

    /// and this for each parcel.
    SEMPER_HOT void answer(key_parcel& parcel, u32 next) const {
        for (u32 s = 0; s < size(); ++s) {
            const key_parcel::part part = parcel.parts[s];
            for (u32 i = part.first; i < part.first + part.count; ++i) {
                const u32* const number = &parcel.answers[i];
                parcel.numbers[parcel.positions[i]] =
                    *(*number < next ? number : shards_[s].numbers.data() + (*number - next));
            }
        }
        for (std::size_t i = 0; i < parcel.keys.size; ++i) parcel.numbers[i] = parcel.numbers[parcel.originals[i]];
    }

    static constexpr u32 max_shards = 256;

private:
    /// Most keys repeat one shortly before them. A small cache finds those, and they need not travel to another core.
    template <bool IsLong>
    SEMPER_INLINE std::size_t drop_repeats(key_parcel& parcel) const {
        const key_batch keys = parcel.keys;
        constexpr int cache_bits = 12;
        if (keys.size >= none / max_shards) throw limit_reached{limit::numbers};
        parcel.kept.resize(keys.size);
        parcel.originals.resize(keys.size);
        u32 *const kept = parcel.kept.data(), *const originals = parcel.originals.data();
        const int bits = std::min(cache_bits, 1 + std::bit_width(keys.size));
        u32 recent[1 << cache_bits];
        std::fill_n(recent, 1 << bits, 0);
        const u64 shards = size();
        std::size_t count = 0;
        for (u32 i = 0; i < keys.size; ++i) {
            const u64 hash = mix(keys.low[i] + (IsLong ? keys.high[i] * 0xD6E8FEB86659FD93 : 0), 0xA0761D6478BD642F);
            u32& last = recent[hash >> (64 - bits)];
            const u32 other = last;
            const u64 difference = (keys.low[other] ^ keys.low[i]) | (IsLong ? keys.high[other] ^ keys.high[i] : 0);
            const u32 is_new = static_cast<u32>(difference != 0) | static_cast<u32>(i == 0);
            last = i;
            originals[i] = other ^ ((other ^ i) & -is_new);
            kept[count] = i * max_shards + static_cast<u32>((hash & none) * shards >> 32);
            count += is_new;
        }
        return count;
    }

    struct alignas(64) shard {
        key_table table;
        buffer<u32> numbers;  // of this round's new keys, by rank
    };

    std::vector<shard> shards_;
    key_parcel own_;
    bool numbered_;
};

}  // namespace semper::detail
