// The exact identity of a value, as an image of 64-bit words: two values are the same just when their images are.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/decode.hpp>
#include <semper/core/encode.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/image_layout.hpp>
#include <semper/core/image_writer.hpp>
#include <semper/core/overwrite.hpp>

#include <cstring>
#include <type_traits>

namespace semper::detail {

/// Integers and enumerations, whose identity is the built-in `==`.
template <class T>
concept is_scalar_like = (std::is_integral_v<T> || std::is_enum_v<T>) && !has_custom_identity<T>;

template <class T>
SEMPER_INLINE void encode_value(const T& x, image_writer& out) {
    constexpr std::size_t bytes = 8 * layout_of<T>.words();
    if (u8* head = out.claim(bytes)) detail::encode_part(x, head, out);
}

/// One copy of the code for all the places where speed matters little.
template <class T>
SEMPER_SHARED void encode_erased(const void* x, image_writer& out) {
    detail::encode_value(*static_cast<const T*>(x), out);
}

/// A value whose image is just its number in a pool.
template <class T>
concept is_pooled_whole = is_pooled_form(form_of<T>) && fault_of<T, form_of<T>>() == identity_fault::no_fault;

/// Stands in for the pools of a type that has no use for them.
struct no_pools {
    explicit no_pools(budget& /*payer*/) {}
};

/// Images that hold numbers from a pool mean something only to the codec that made them.
template <class T>
class codec {
    static constexpr std::size_t head_words = layout_of<T>.words();

public:
    /// The length of every image, or 0 if lengths vary.
    static constexpr std::size_t fixed_words = layout_of<T>.has_tail ? 0 : head_words;
    /// Whether it keeps users' objects, whose heap cannot be seen.
    static constexpr bool has_pools = (survey<T> & within::pool) != 0;
    /// Whether a decoded value is the encoded one in all that users' code can see.
    static constexpr bool is_exact = (survey<T> & (within::pool | within::unordered)) == 0;
    /// Whether the identity of some part is the user's own, and so may be too coarse.
    static constexpr bool has_own_identity = (survey<T> & within::own_identity) != 0;

    explicit codec(budget& payer) : pools_(payer) {}

    /// Gives the length of the image. If that is more than `capacity`, `out` holds junk. No image is the start of
    /// another, so images may be padded with zeros. Throws `std::domain_error` for a value with no identity.
    SEMPER_INLINE std::size_t encode(const T& x, u64* out, std::size_t capacity) {
        if constexpr (fixed_words == 0) return encode_varying(x, out, capacity);
        else {
            if (capacity < head_words) [[unlikely]]
                return head_words;
            if constexpr (is_plain_data<T>()) {
                out[head_words - 1] = 0;
                std::memcpy(out, detail::erased_address(x), sizeof(T));
            } else {
                image_writer writer{out, out + head_words, pools()};
                detail::encode_value(x, writer);
            }
            return head_words;
        }
    }

    /// The images of `count` values, one after another, if their length is fixed.
    SEMPER_INLINE void encode_all(const T* values, std::size_t count, u64* out) {
        if constexpr (is_pooled_whole<T>) {
            constexpr type_form form = form_of<T>;
            value_pools::write_function write_key = nullptr;
            if constexpr (form != type_form::closed) write_key = &encode_key<form, T>;
            u32 numbers[lookups_at_once];
            for (std::size_t done = 0; done < count;) {
                const std::size_t some =
                    pools_.number_some(values + done, count - done, write_key, operations_of<T, form>, numbers);
                for (std::size_t i = 0; i < some; ++i, ++done) {
                    out[done] = 0;
                    encode_number(numbers[i], reinterpret_cast<u8*>(out + done));
                }
            }
        } else {
            for (std::size_t i = 0; i < count; ++i) encode(values[i], out + i * fixed_words, fixed_words);
        }
    }

    /// `into` is any earlier value. What it becomes depends on the image alone.
    SEMPER_INLINE void decode(const u64* image, T& into) {
        image_reader reader{image + head_words, pools()};
        detail::decode_part(into, reinterpret_cast<const u8*>(image), reader);
    }

private:
    static constexpr bool needs_pools = has_pools || fixed_words == 0;

    SEMPER_INLINE value_pools* pools() {
        if constexpr (needs_pools) return &pools_;
        else return nullptr;
    }

    SEMPER_SHARED std::size_t encode_varying(const T& x, u64* out, std::size_t capacity) {
        image_writer writer{out, out + capacity, &pools_};
        detail::encode_value(x, writer);
        if (!writer.starved) [[likely]]
            return static_cast<std::size_t>(writer.next - out);
        return pools_.write_aside(detail::erased_address(x), &encode_erased<T>, 0, false).size();
    }

    std::conditional_t<needs_pools, value_pools, no_pools> pools_;
};

/// Whether every image of a `T` has the same length, of at most `Words`, and needs no codec.
template <class T, std::size_t Words>
concept has_short_image = codec<T>::is_exact && codec<T>::fixed_words != 0 && codec<T>::fixed_words <= Words;

/// For such a type. `out` holds zeros.
template <class T>
SEMPER_INLINE void write_short_image(const T& x, u64* out) {
    if constexpr (is_plain_data<T>()) {
        std::memcpy(out, detail::erased_address(x), sizeof(T));
    } else {
        image_writer writer{out, out + codec<T>::fixed_words, nullptr};
        detail::encode_value(x, writer);
    }
}

/// Compares two values by images made for the purpose. Those of exact types are tried on the stack first.
SEMPER_ENTRY(SHARED) bool same_images(const void* a, const void* b, value_pools::write_function write, bool is_exact) {
    const auto equal = [](std::span<const u64> left, std::span<const u64> right) {
        return left.size() == right.size() && std::memcmp(left.data(), right.data(), left.size_bytes()) == 0;
    };
    if (is_exact) {
        constexpr std::size_t room = 64;
        u64 left[room], right[room];
        image_writer first{left, left + room, nullptr}, second{right, right + room, nullptr};
        write(a, first);
        write(b, second);
        if (!first.starved || !second.starved)
            return first.starved == second.starved && equal({left, first.next}, {right, second.next});
    }
    options limits;
    limits.max_memory = unlimited;
    budget payer(limits);
    value_pools pools(payer);
    buffer<u64> left(payer);
    left.append(pools.write_aside(a, write, 0, true));
    return equal({left.data(), left.size()}, pools.write_aside(b, write, 0, true));
}

/// As `memcmp`, for a type whose images are exact and of a fixed length.
template <class T>
SEMPER_INLINE int compare_images(const T& a, const T& b) {
    constexpr std::size_t words = codec<T>::fixed_words;
    u64 left[words], right[words];
    image_writer first{left, left + words, nullptr}, second{right, right + words, nullptr};
    detail::encode_value(a, first);
    detail::encode_value(b, second);
    return std::memcmp(left, right, sizeof left);
}

/// Whether a codec would give the two values one image.
template <class T>
SEMPER_INLINE bool same(const T& a, const T& b) {
    if constexpr (requires { identity<T>::are_same(a, b); }) return identity<T>::are_same(a, b);
    else if constexpr (is_plain_data<T>())
        return std::memcmp(detail::erased_address(a), detail::erased_address(b), sizeof(T)) == 0;
    else if constexpr (codec<T>::is_exact && codec<T>::fixed_words != 0) return detail::compare_images(a, b) == 0;
    else
        return same_images(detail::erased_address(a), detail::erased_address(b), &encode_erased<T>, codec<T>::is_exact);
}

}  // namespace semper::detail
