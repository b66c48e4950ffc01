// Numbers the values in a hand-made table by their identity. Unlike a search's stores it can be copied, and read by
// several threads at once.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema_of.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

/// Equal for values with one identity. It is constant where that identity is a user's own and comes with no hash.
template <class T>
u64 identity_hash([[maybe_unused]] const T& value) {
    if constexpr (codec<T>::is_exact) {
        constexpr std::size_t room = 64;
        u64 image[room], hash = 0;
        image_writer out{image, image + room, nullptr};
        detail::encode_value(value, out);
        if (out.starved) return value_digest::of(detail::ref_to(value));
        for (const u64* word = image; word != out.next; ++word) hash = mix(hash + *word + 1);
        return hash;
    } else if constexpr (!codec<T>::has_own_identity) return value_digest::of(detail::ref_to(value));
    else if constexpr (requires { requires !std::is_same_v<custom_key<T>, T>; })
        return detail::identity_hash(identity<T>{}(value));
    else if constexpr (form_of<T> == type_form::closed && has_std_hash<T>) return mix(std::hash<T>{}(value));
    else return 0;
}

template <class T>
class value_table {
public:
    [[nodiscard]] u32 size() const { return static_cast<u32>(entries_.size()); }
    const T& operator[](u32 number) const { return entries_[number].value; }

    /// The number of `value`, or `none`.
    [[nodiscard]] u32 find(const T& value) const {
        return entries_.empty() ? none : number_in(slots_[slot_of(value, hash_of(value))]);
    }

    /// The number of `value`, which is `size()` as it was before the call if the value is new.
    u32 add(const T& value) {
        if (2 * entries_.size() >= slots_.size()) grow();
        const u32 hash = hash_of(value);
        u64& slot = slots_[slot_of(value, hash)];
        if (slot == 0) {
            entries_.push_back({value});
            slot = u64{hash} << 32 | entries_.size();
        }
        return number_in(slot);
    }

    [[nodiscard]] std::vector<T> values() const {
        std::vector<T> all;
        all.reserve(entries_.size());
        for (const entry& each : entries_) all.push_back(each.value);
        return all;
    }

private:
    struct entry {  // which keeps `bool` from making a `std::vector<bool>`
        T value;
    };

    static u32 hash_of(const T& value) { return static_cast<u32>(detail::identity_hash(value)); }
    static u32 number_in(u64 slot) { return static_cast<u32>(slot - 1); }

    [[nodiscard]] SEMPER_SHARED std::size_t slot_of(const T& value, u32 hash) const {
        for (u64 probe = hash;; ++probe) {
            const std::size_t at = probe & (slots_.size() - 1);
            if (slots_[at] == 0) return at;
            if (slots_[at] >> 32 == hash && detail::same((*this)[number_in(slots_[at])], value)) return at;
        }
    }

    SEMPER_COLD void grow() {
        std::vector<u64> slots(slots_.empty() ? 16 : 2 * slots_.size());
        for (const u64 slot : slots_) {
            if (slot == 0) continue;
            u64 probe = slot >> 32;
            while (slots[probe & (slots.size() - 1)] != 0) ++probe;
            slots[probe & (slots.size() - 1)] = slot;
        }
        slots_.swap(slots);
    }

    std::vector<entry> entries_;
    std::vector<u64> slots_;  // a hash above a number plus one, or 0 where free
};

}  // namespace semper::detail
