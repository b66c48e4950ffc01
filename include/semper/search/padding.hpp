// Clears the padding in flat states where they lie, which is cheaper than to copy their fields out.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/codec.hpp>

#include <cstdint>

namespace semper::detail {

class padding {
public:
    explicit padding(budget& payer) : gaps_(payer) {}

    /// Decoding copies each field's bytes and no others, so an image of all ones shows where the fields are.
    template <class T>
    void find(codec<T>& fields) {
        constexpr std::size_t words = (sizeof(T) + 7) / 8;
        const buffer<u64> ones(gaps_.payer(), codec<T>::fixed_words, ~u64{0});
        buffer<u64> room(gaps_.payer(), words + alignof(T) / 8, 0);
        u64* const object = room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % alignof(T) / 8;
        fields.decode(ones.data(), *reinterpret_cast<T*>(object));
        for (std::size_t word = 0; word < words; ++word)
            if (object[word] != ~u64{0}) gaps_.push_back({word, object[word]});
    }

    SEMPER_SHARED void clear(u64* rows, std::size_t count, std::size_t stride) const {
        for (const gap each : gaps_)
            for (std::size_t i = 0; i < count; ++i) rows[i * stride + each.word] &= each.kept;
    }

private:
    struct gap {
        std::size_t word;
        u64 kept;
    };

    buffer<gap> gaps_;
};

}  // namespace semper::detail
