// Turns an earlier value into the one that an image stands for, and keeps its containers' memory where it can.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/image_layout.hpp>
#include <semper/core/image_writer.hpp>
#include <semper/core/object_operations.hpp>
#include <semper/core/overwrite.hpp>
#include <semper/core/type_parts.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

namespace semper::detail {

struct image_reader {
    const u64* next;  ///< In the tail.
    value_pools* pools;

    SEMPER_INLINE const u8* take(std::size_t bytes) {
        const u64* const start = next;
        next += (bytes + 7) / 8;
        return reinterpret_cast<const u8*>(start);
    }
};

template <class T>
SEMPER_INLINE void decode_part(T& x, const u8* head, image_reader& in);

template <class Number>
SEMPER_INLINE Number decode_number(const u8* head) {
    Number number;
    std::memcpy(&number, head, sizeof number);
    return number;
}

template <type_form Form, class T, class... Part, std::size_t... I>
SEMPER_INLINE void decode_members(T& x, const u8* head, image_reader& in, part_types<Part...>,
                                  std::index_sequence<I...>) {
    auto&& members = members_of<Form>(x);
    (detail::decode_part(detail::member_at<Form, I>(members), head + offset_in_row<part_types<Part...>, I, Part>, in),
     ...);
}

template <class T, class... Part, std::size_t... I>
SEMPER_INLINE void decode_alternative(T& x, const u8* head, image_reader& in, part_types<Part...>,
                                      std::index_sequence<I...>) {
    using parts = part_types<Part...>;
    const std::size_t held = decode_number<choice_tag<parts>>(head + choice_offset<parts>);
    static_cast<void>(
        ((held == I &&
          (detail::decode_part(x.index() == I ? *get_if<I>(&x) : x.template emplace<I>(Part()), head, in), true)) ||
         ...));
}

/// For the elements of an array or a sequence, whose heads lie in a row.
template <class Container>
void decode_each(Container& all, const u8* head, image_reader& in) {
    constexpr std::size_t stride = element_layout<Container>().stride();
    for (auto& each : all) {
        detail::decode_part(each, head, in);
        head += stride;
    }
}

template <class Container>
SEMPER_SHARED void resize_sequence(Container& all, std::size_t count) {
    all.resize(count);
}

template <class Container>
SEMPER_INLINE void decode_sequence(Container& all, std::size_t count, image_reader& in) {
    if (detail::length_of(all) != count) detail::resize_sequence(all, count);
    if constexpr (is_bit_vector<Container>) {
        const u64* const image = in.next;
        const std::size_t words = (count + 63) / 64;
        in.next += words;
        if constexpr (has_bit_words<Container>) copy_bytes(all.begin()._M_p, image, 8 * words);
        else
            for (std::size_t i = 0; i < count; ++i) all[i] = (image[i / 64] >> i % 64 & 1) != 0;
    } else {
        constexpr std::size_t stride = element_layout<Container>().stride();
        const u8* const heads = in.take(count * stride);
        if constexpr (is_plain_run<Container>) copy_bytes(all.data(), heads, count * stride);
        else detail::decode_each(all, heads, in);
    }
}

template <class Container>
void decode_entry(Container& all, const u8* head, image_reader& in) {
    if constexpr (is_mapping<Container>) {
        using entry = std::pair<typename Container::key_type, typename Container::mapped_type>;
        constexpr type_form form = type_form::tuple;
        entry each;
        detail::decode_members<form>(each, head, in, parts_of<entry, form>{}, part_indices<entry, form>{});
        all.emplace_hint(all.end(), std::move(each));
    } else {
        auto each = typename Container::value_type();
        detail::decode_part(each, head, in);
        if constexpr (is_adaptor<Container>) all.push(std::move(each));
        else all.emplace_hint(all.end(), std::move(each));
    }
}

template <type_form Form, class Container>
void decode_set(Container& all, std::size_t count, image_reader& in) {
    constexpr head_layout element = element_layout<Container>();
    if constexpr (Form == type_form::unordered) {
        all = Container();  // The old number of buckets must not decide the order.
        constexpr std::size_t prefix = element.has_tail ? 8 : 0;
        for (std::size_t i = 0; i < count; ++i)
            detail::decode_entry(all, in.take(prefix + 8 * element.words()) + prefix, in);
    } else {
        all.clear();
        const u8* const heads = in.take(count * element.stride());
        for (std::size_t i = 0; i < count; ++i) detail::decode_entry(all, heads + i * element.stride(), in);
    }
}

template <class T>
SEMPER_SHARED void decode_pooled(T& x, u32 number, value_pools& pools) {
    if constexpr (fault_of<T, form_of<T>>() == identity_fault::no_fault)
        detail::overwrite(x, *static_cast<const T*>(pools.pool_for(operations_of<T, form_of<T>>)[number]));
}

template <class T>
SEMPER_INLINE void decode_part(T& x, const u8* head, image_reader& in) {
    using enum type_form;
    constexpr type_form form = form_of<T>;
    if constexpr (is_pooled<T>()) detail::decode_pooled(x, decode_number<u32>(head), *in.pools);
    else if constexpr (is_plain_data<T>()) std::memcpy(static_cast<void*>(__builtin_addressof(x)), head, sizeof(T));
    else if constexpr (form == extended_real) std::memcpy(&x, head, extended_real_bytes);
    else if constexpr (form == record || form == tuple)
        detail::decode_members<form>(x, head, in, parts_of<T, form>{}, part_indices<T, form>{});
    else if constexpr (form == array) detail::decode_each(x, head, in);
    else if constexpr (form == optional) {
        if (head[choice_offset<parts_of<T, form>>] == 0) return x.reset();
        if (!x) x.emplace(typename T::value_type());
        detail::decode_part(*x, head, in);
    } else if constexpr (form == variant)
        detail::decode_alternative(x, head, in, parts_of<T, form>{}, part_indices<T, form>{});
    else if constexpr (form == sequence) detail::decode_sequence(detail::elements_of(x), decode_number<u32>(head), in);
    else if constexpr (form != empty) detail::decode_set<form>(x, decode_number<u32>(head), in);
}

}  // namespace semper::detail
