// Remembers a number for each of the first few hundred small actions. Threads share it without a lock, as an entry
// is written once.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>

#include <atomic>

namespace semper::detail {

template <class Word = u64>
class action_memo {
public:
    /// What `work_out()` gives, which must depend on `owner` and `action` alone.
    template <class Action>
    SEMPER_INLINE u32 get(std::size_t owner, const Action& action, const auto& work_out) {
        constexpr std::size_t words = codec<Action>::fixed_words;
        if constexpr (!has_short_image<Action, key_words>) {
            return work_out();
        } else {
            u64 key[key_words] = {};
            detail::write_short_image(action, key);
            const u64 hash =
                (key[0] + (owner << 20)) * 0x9E3779B97F4A7C15 + (key[1] + (key[2] << 16)) * 0xD1B54A32D192ED03;
            const entry& first = entries_[hash >> (64 - bits)];
            const u64 tag = first.tag.load(std::memory_order_acquire);  // the key was written before it
            if (tag >> 32 == owner + 1 && first.key[0] == key[0] && (words < 2 || first.key[1] == key[1]) &&
                (words < 3 || first.key[2] == key[2])) [[likely]]
                return static_cast<u32>(tag);
            return look_further(hash >> (64 - bits), owner, key[0], key[1], key[2], work_out);
        }
    }

private:
    static constexpr std::size_t key_words = 3, bits = 9, probes = 8;

    struct entry {
        std::atomic<Word> tag{0};  ///< The owner plus one, above the number; 0 while free, and 1 while it is written.
        u64 key[key_words];
    };

    SEMPER_SHARED u32 look_further(u64 start, std::size_t owner, u64 a, u64 b, u64 c, const auto work_out) {
        for (entry* at = entries_ + start; at != entries_ + start + probes; ++at) {
            u64 tag = at->tag.load(std::memory_order_acquire);
            if (tag >> 32 == owner + 1 && at->key[0] == a && at->key[1] == b && at->key[2] == c)
                return static_cast<u32>(tag);
            if (tag != 0) continue;
            const u32 number = work_out();
            if (at->tag.compare_exchange_strong(tag, 1)) {
                at->key[0] = a;
                at->key[1] = b;
                at->key[2] = c;
                at->tag.store((owner + 1) << 32 | number, std::memory_order_release);
            }
            return number;
        }
        return work_out();
    }

    entry entries_[(std::size_t{1} << bits) + probes];
};

}  // namespace semper::detail
