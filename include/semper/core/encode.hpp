// Writes the image of a value: its head at a given place, which is zero so far, and its tail through the writer.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/image_layout.hpp>
#include <semper/core/image_writer.hpp>
#include <semper/core/object_operations.hpp>
#include <semper/core/type_parts.hpp>

#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

namespace semper::detail {

template <class T>
SEMPER_INLINE void encode_part(const T& x, u8* head, image_writer& out);

template <type_form Form, class T>
SEMPER_INLINE void encode_as(const T& x, u8* head, image_writer& out);

/// Head and tail together, at the writer's place.
template <type_form Form, class T>
SEMPER_INLINE void encode_whole_as(const T& x, image_writer& out) {
    constexpr std::size_t bytes = 8 * layout_as<T, Form>().words();
    if (u8* head = out.claim(bytes)) detail::encode_as<Form>(x, head, out);
}

[[noreturn]] SEMPER_COLD inline void refuse_length() { throw limit_reached{limit::numbers}; }

SEMPER_INLINE void encode_number(std::size_t number, u8* head) {
    if (number > none) refuse_length();
    const auto narrow = static_cast<u32>(number);
    std::memcpy(head, &narrow, sizeof narrow);
}

template <class Container>
SEMPER_INLINE void encode_bits(const Container& bits, std::size_t count, image_writer& out) {
    const std::size_t words = (count + 63) / 64;
    if (words == 0 || !out.has_room(words)) return;
    u64* const image = out.next;
    out.next += words;
    if constexpr (has_bit_words<Container>) {
        const auto* source = bits.begin()._M_p;
        for (std::size_t i = 0; i + 1 < words; ++i) image[i] = source[i];
        image[words - 1] = source[words - 1] & ~u64{0} >> (-count & 63);
    } else {
        std::memset(image, 0, 8 * words);
        for (std::size_t i = 0; i < count; ++i) image[i / 64] |= u64{bits[i]} << i % 64;
    }
}

template <class Container, class Element>
SEMPER_INLINE void encode_element(const Element& element, u8* head, image_writer& out) {
    if constexpr (is_mapping<Container>) detail::encode_as<type_form::tuple>(element, head, out);
    else detail::encode_part(element, head, out);
}

/// The elements of an unordered container each get whole words of their own, and are then sorted.
template <type_form Form, class Container>
void encode_each(const Container& all, std::size_t count, image_writer& out) {
    constexpr head_layout element = element_layout<Container>();
    constexpr bool is_recursive = (survey<Container> & within::itself) != 0;
    if constexpr (is_recursive) out.descend(signature_of_type<Container>());
    if constexpr (Form == type_form::unordered) {
        constexpr std::size_t prefix = element.has_tail ? 8 : 0, words = element.words();
        u64* const first = out.next;
        for (const auto& each : all) {
            u64* const start = out.next;
            if (u8* head = out.claim(prefix + 8 * words)) detail::encode_element<Container>(each, head + prefix, out);
            if (out.starved) break;
            if constexpr (prefix != 0) *start = static_cast<u64>(out.next - start);
        }
        if (!out.starved) out.pools->sort(first, out.next, prefix != 0 ? 0 : words);
    } else if (constexpr std::size_t stride = element.stride(); u8* head = out.claim(count * stride)) {
        for (const auto& each : all) {
            detail::encode_element<Container>(each, head, out);
            head += stride;
        }
    }
    if constexpr (is_recursive) --out.depth;
}

template <type_form Form, class Container>
SEMPER_INLINE void encode_container(const Container& all, u8* head, image_writer& out) {
    const std::size_t count = detail::length_of(all);
    encode_number(count, head);
    if constexpr (Form == type_form::sequence && is_bit_vector<Container>) detail::encode_bits(all, count, out);
    else if constexpr (Form == type_form::sequence && is_plain_run<Container>)
        out.append(all.data(), count * sizeof(typename Container::value_type));
    else detail::encode_each<Form>(all, count, out);
}

template <type_form Form, class T, class... Part, std::size_t... I>
SEMPER_INLINE void encode_members(const T& x, u8* head, image_writer& out, part_types<Part...>,
                                  std::index_sequence<I...>) {
    auto&& members = members_of<Form>(x);
    (detail::encode_part(detail::member_at<Form, I>(members), head + offset_in_row<part_types<Part...>, I, Part>, out),
     ...);
}

template <class T, std::size_t... I>
SEMPER_INLINE void encode_alternative(const T& x, u8* head, image_writer& out, std::index_sequence<I...>) {
    using parts = parts_of<T, type_form::variant>;
    const std::size_t held = x.index();
    if (!((held == I && (detail::encode_part(*get_if<I>(&x), head, out), true)) || ...))
        refuse_value(signature_of_type<T>(), "is valueless after an exception; give it a value again");
    const auto tag = static_cast<choice_tag<parts>>(held);
    std::memcpy(head + choice_offset<parts>, &tag, sizeof tag);
}

/// The image by which a pool tells values apart. That of a null pointer is empty.
template <type_form Form, class T>
void encode_key(const void* address, image_writer& out) {
    const T& x = *static_cast<const T*>(address);
    if constexpr (requires { identity<T>{}(x).write_image(out); }) identity<T>{}(x).write_image(out);
    else if constexpr (Form == type_form::custom) detail::encode_whole_as<custom_key_form<T>>(identity<T>{}(x), out);
    else if constexpr (Form == type_form::pointer) {
        using target = std::remove_cv_t<target_type<T>>;
        if (const target* data = detail::target_of(x)) {
            if (u8* head = out.claim(8 * layout_of<target>.words())) detail::encode_part(*data, head, out);
        }
    } else if constexpr (Form == type_form::c_string) {
        if (x != nullptr) detail::encode_whole_as<type_form::sequence>(std::basic_string_view(x), out);
    } else if constexpr (Form == type_form::view) detail::encode_whole_as<type_form::sequence>(x, out);
    else detail::encode_whole_as<Form>(x, out);
}

template <type_form Form, class T>
SEMPER_SHARED void encode_pooled(const T& x, u8* head, image_writer& out) {
    const void* const address = detail::erased_address(x);
    if constexpr (constexpr identity_fault fault = fault_of<T, Form>(); fault != identity_fault::no_fault)
        report_fault<T, fault>();
    else if constexpr (Form == type_form::closed) {
        u32 number = 0;
        out.pools->pool_for(operations_of<T, Form>).find_or_keep(address, 1, &number);
        encode_number(number, head);
    } else encode_number(out.pools->number_by_key(address, &encode_key<Form, T>, operations_of<T, Form>, out), head);
}

template <type_form Form, class T>
SEMPER_INLINE void encode_as(const T& x, u8* head, image_writer& out) {
    using enum type_form;
    if constexpr (is_pooled_form(Form)) detail::encode_pooled<Form>(x, head, out);
    else if constexpr (is_plain_as<T, Form>()) std::memcpy(head, detail::erased_address(x), sizeof(T));
    else if constexpr (Form == extended_real) std::memcpy(head, &x, extended_real_bytes);
    else if constexpr (Form == record || Form == tuple)
        detail::encode_members<Form>(x, head, out, parts_of<T, Form>{}, part_indices<T, Form>{});
    else if constexpr (Form == array) {
        constexpr std::size_t stride = element_layout<T>().stride();
        for (const auto& each : x) {
            detail::encode_part(each, head, out);
            head += stride;
        }
    } else if constexpr (Form == optional) {
        if (!x) return;
        head[choice_offset<parts_of<T, Form>>] = 1;
        detail::encode_part(*x, head, out);
    } else if constexpr (Form == variant) detail::encode_alternative(x, head, out, part_indices<T, Form>{});
    else if constexpr (Form != empty) {
        detail::encode_container<Form>(detail::elements_of(x), head, out);
        if constexpr (has_stateful_policies<T>) detail::encode_whole_as<tuple>(detail::policies_of(x), out);
    }
}

template <class T>
concept refers_to_mutable_data = (form_of<T> == type_form::tuple || form_of<T> == type_form::optional) &&
                                 has_mutable_reference(parts_of<T, form_of<T>>{});

template <class T>
SEMPER_INLINE void encode_part(const T& x, u8* head, image_writer& out) {
    constexpr type_form form = form_of<T>;
    if constexpr (!is_pooled<T>()) detail::encode_as<form>(x, head, out);
    else if constexpr (refers_to_mutable_data<T>) report_fault<T, identity_fault::mutable_data>();
    else detail::encode_pooled<form>(x, head, out);
}

}  // namespace semper::detail
