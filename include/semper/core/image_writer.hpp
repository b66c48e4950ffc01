// The part of making images that does not depend on types: room for words, the order of unordered elements, and the
// pools, which number the values that cannot be rebuilt from an image.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/core/object_pool.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

namespace semper::detail {

/// How many pointers, or containers of a type within itself, may lie one within another.
inline constexpr u32 max_value_depth = 4000;

/// `memcpy` without the call, for the short lengths that most containers in states have.
SEMPER_INLINE void copy_bytes(void* to, const void* from, std::size_t count) {
    auto* target = static_cast<u8*>(to);
    const auto* source = static_cast<const u8*>(from);
    if (count > 32) std::memcpy(target, source, count);
    else if (count >= 16) {
        std::memcpy(target, source, 16);
        std::memcpy(target + count - 16, source + count - 16, 16);
    } else if (count >= 8) {
        std::memcpy(target, source, 8);
        std::memcpy(target + count - 8, source + count - 8, 8);
    } else if (count >= 4) {
        std::memcpy(target, source, 4);
        std::memcpy(target + count - 4, source + count - 4, 4);
    } else if (count > 0) {
        target[0] = source[0];
        target[count / 2] = source[count / 2];
        target[count - 1] = source[count - 1];
    }
}

/// In pieces, because compilers clear 100 bytes at once with an instruction that is slow to start.
SEMPER_INLINE void zero_words(u64* at, std::size_t count) {
    for (; count > 8; at += 8, count -= 8) {
        std::memset(at, 0, 64);
        asm("" : "+r"(at));  // or they would join the pieces again
    }
    std::memset(at, 0, 8 * count);
}

class value_pools;

struct image_writer {
    u64* next;
    u64* end;
    value_pools* pools;
    u32 depth = 0;
    bool starved = false;     ///< Some words did not fit, so the image is junk.
    bool in_scratch = false;  ///< It writes to the pools' own memory.
    bool is_key = false;      ///< The image will only be compared, never decoded.

    SEMPER_INLINE bool has_room(std::size_t words) {
        if (words <= static_cast<std::size_t>(end - next)) [[likely]]
            return true;
        starved = true;
        return false;
    }

    /// Zeroed room for `bytes`, or null.
    SEMPER_INLINE u8* claim(std::size_t bytes) {
        const std::size_t words = (bytes + 7) / 8;
        if (!has_room(words)) return nullptr;
        zero_words(next, words);
        next += words;
        return reinterpret_cast<u8*>(next - words);
    }

    SEMPER_INLINE void append(const void* data, std::size_t bytes) {
        const std::size_t words = (bytes + 7) / 8;
        if (words == 0 || !has_room(words)) return;
        u64* const start = next;
        next += words;
        start[words - 1] = 0;
        copy_bytes(start, data, bytes);
    }

    void descend(const char* signature) {
        if (++depth > max_value_depth) refuse_depth(signature);
    }

private:
    [[noreturn]] SEMPER_COLD static void refuse_depth(const char* signature) {
        refuse_value(signature, concat({"contains itself, or is nested more than ", with_commas(max_value_depth),
                                        " deep; refer to its parts by index, or keep them in a std::vector"}));
    }
};

class value_pools {
public:
    using write_function = void (*)(const void* value, image_writer& out);

    explicit value_pools(budget& payer)
        : scratch_(payer), pieces_(payer), sorted_(payer), waiting_(payer), keys_(payer) {}
    value_pools(const value_pools&) = delete;
    value_pools& operator=(const value_pools&) = delete;
    ~value_pools() {
        if (first_ != nullptr) destroy_(first_);
    }

    object_pool& pool_for(const object_operations& type) {
        for (object_pool* pool = first_; pool != nullptr; pool = pool->next())
            if (&pool->type() == &type) return *pool;
        return add_pool(type);
    }

    /// The image that `write` makes, however long. It lasts until the next call.
    SEMPER_SHARED std::span<const u64> write_aside(const void* value, write_function write, u32 depth, bool is_key) {
        for (std::size_t room = scratch_.empty() ? 32 : scratch_.size();; room *= 2) {
            scratch_.resize(room);
            image_writer out{scratch_.begin(), scratch_.end(), this, depth, false, true, is_key};
            write(value, out);
            if (!out.starved) return {scratch_.begin(), out.next};
        }
    }

    /// Numbers a value by the image that `write_key` makes of it, and keeps a copy of the first with each number.
    SEMPER_SHARED u32 number_by_key(const void* value, write_function write_key, const object_operations& type,
                                    image_writer& outer) {
        scratch_.payer().spend();
        image_writer inner = outer;
        inner.descend(type.signature);
        inner.is_key = true;
        std::span<const u64> key;
        if (outer.in_scratch) {  // Only the outermost may move the scratch memory, so it retries for all.
            if (!inner.starved) write_key(value, inner);
            outer.starved = inner.starved;
            if (outer.starved) return 0;
            key = {outer.next, inner.next};
        } else key = write_aside(value, write_key, inner.depth, true);
        const u32 number = keys_.intern(key);
        if (!outer.is_key) pool_for(type).keep(number, value);
        return number;
    }

    /// Numbers up to `lookups_at_once` whole states, and says how many. Without `write_key` they go by their `==`.
    SEMPER_SHARED std::size_t number_some(const void* values, std::size_t count, write_function write_key,
                                          const object_operations& type, u32* numbers) {
        const auto value = [&](std::size_t i) { return static_cast<const char*>(values) + i * type.size; };
        object_pool& pool = pool_for(type);
        count = std::min(count, lookups_at_once);
        if (write_key == nullptr) {
            pool.find_or_keep(values, count, numbers);
            return count;
        }
        constexpr std::size_t enough_words = 4096;
        std::size_t starts[lookups_at_once + 1], done = 0;
        starts[0] = 0;
        for (waiting_.clear(); done < count && waiting_.size() < enough_words; starts[++done] = waiting_.size()) {
            scratch_.payer().spend();
            waiting_.append(write_aside(value(done), write_key, 1, true));
        }
        keys_.intern_all(waiting_.data(), starts, done, numbers);
        pool.prefetch(numbers, done);
        for (std::size_t i = 0; i < done; ++i) pool.keep(numbers[i], value(i));
        return done;
    }

    /// Sorts the images from `start` to `end`. Each has `words` words, or if that is 0, starts with its length.
    SEMPER_SHARED void sort(u64* start, const u64* end, std::size_t words) {
        if (words == 1 && end - start <= 64) {
            for (u64* next = start; next != end; ++next)
                for (u64* at = next; at != start && at[-1] > at[0]; --at) std::swap(at[-1], at[0]);
            return;
        }
        pieces_.clear();
        for (const u64* at = start; at != end; at += pieces_.back().words)
            pieces_.push_back({at, words != 0 ? words : *at});
        if (pieces_.size() < 2) return;
        std::qsort(pieces_.data(), pieces_.size(), sizeof(extent), [](const void* left, const void* right) {
            const extent a = *static_cast<const extent*>(left), b = *static_cast<const extent*>(right);
            std::size_t i = 0;
            while (i < a.words && a.start[i] == b.start[i]) ++i;
            if (i == a.words) return 0;
            return a.start[i] < b.start[i] ? -1 : 1;
        });
        sorted_.clear();
        for (const extent& each : pieces_) sorted_.append({each.start, each.words});
        std::memcpy(start, sorted_.data(), 8 * sorted_.size());
    }

private:
    struct extent {
        const u64* start;
        std::size_t words;
    };

    SEMPER_COLD object_pool& add_pool(const object_operations& type) {
        destroy_ = [](object_pool* pool) {
            while (pool != nullptr) delete std::exchange(pool, pool->next());
        };
        first_ = new object_pool(type, scratch_.payer(), first_);
        return *first_;
    }

    buffer<u64> scratch_;
    buffer<extent> pieces_;
    buffer<u64> sorted_;
    buffer<u64> waiting_;  // keys that are about to be looked up
    interner<u64> keys_;
    object_pool* first_ = nullptr;
    void (*destroy_)(object_pool*) = nullptr;  // Through a pointer, so a program with no pool does not compile it.
};

}  // namespace semper::detail
