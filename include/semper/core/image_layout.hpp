// Where each part of a value lies in its image, and which values are kept in a pool instead.
//
// An image is a head, whose size depends on the type alone, and then a tail of whole words. A container has its
// length in the head; its elements' heads follow in the tail, and then their tails. So what has a fixed size never
// moves, and no image is the start of another. A pooled value has only its number in the head.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/type_form.hpp>
#include <semper/core/type_parts.hpp>

#include <type_traits>

namespace semper::detail {

template <class T>
constexpr bool is_plain_data();

template <class... Part>
constexpr std::size_t plain_size(part_types<Part...>) {
    return (is_plain_data<std::remove_cv_t<Part>>() && ...) ? (sizeof(Part) + ... + 0) : 0;
}

/// Whether the object's bytes are its image: it has no padding and no part with an identity of another sort.
template <class T, type_form Form>
constexpr bool is_plain_as() {
    if constexpr (Form == type_form::record)
        return std::is_trivially_copyable_v<T> && detail::plain_size(parts_of<T, Form>{}) == sizeof(T);
    else if constexpr (Form == type_form::array)
        return detail::plain_size(parts_of<T, Form>{}) * array_length<T> == sizeof(T);
    else return Form == type_form::bits;
}

template <class T>
constexpr bool is_plain_data() {
    return is_plain_as<T, form_of<T>>();
}

template <class T>
constexpr bool is_flat_data();

template <class... Part>
constexpr bool are_flat(part_types<Part...>) {
    return ((!std::is_const_v<Part> && is_flat_data<std::remove_cv_t<Part>>()) && ...);
}

/// Whether the object's bytes would be plain data but for padding.
template <class T>
constexpr bool is_flat_data() {
    constexpr type_form form = form_of<T>;
    if constexpr (is_plain_data<T>()) return true;
    else if constexpr (form == type_form::record || form == type_form::array)
        return std::is_trivially_copyable_v<T> && detail::are_flat(parts_of<T, form>{});
    else return false;
}

/// The forms whose image is always a number in a pool.
constexpr bool is_pooled_form(type_form form) { return form >= type_form::pointer; }

template <class... Part>
constexpr bool has_fixed_part(part_types<Part...>) {
    return ((std::is_const_v<Part> || std::is_reference_v<Part>) || ...);
}

template <class T>
concept is_makeable = requires { T(T()); };

template <class... Part>
constexpr bool are_makeable(part_types<Part...>) {
    return (is_makeable<Part> && ...);
}

/// Whether a value could not be rebuilt in place even if its parts could.
template <class T, type_form Form>
constexpr bool resists_rebuilding() {
    using enum type_form;
    if constexpr (is_pooled_form(Form)) return true;
    else if constexpr (Form < record || is_plain_as<T, Form>()) return false;
    else if constexpr (Form <= array) return detail::has_fixed_part(parts_of<T, Form>{});
    else
        return detail::has_fixed_part(parts_of<T, Form>{}) || !detail::are_makeable(parts_of<T, Form>{}) ||
               has_stateful_policies<T> || (Form == unordered && !is_makeable<T>);
}

/// What may occur anywhere within a type.
namespace within {
enum : u8 { pool = 1, own_identity = 2, unordered = 4, no_assignment = 8, itself = 16 };
}

template <class T, type_form Form, class... Outer>
constexpr unsigned survey_as();

template <class... Outer, class... Part>
constexpr unsigned survey_parts(part_types<Part...>) {
    return (survey_as<std::remove_cvref_t<Part>, form_of<std::remove_cvref_t<Part>>, Outer...>() | ... | 0U);
}

/// `Outer` are the containers and pointers around, through which alone a type can contain itself.
template <class T, type_form Form, class... Outer>
constexpr unsigned survey_as() {
    using enum type_form;
    constexpr unsigned here = (resists_rebuilding<T, Form>() ? within::pool : 0) |
                              (Form == custom || Form == closed ? within::own_identity : 0) |
                              (Form == unordered ? within::unordered : 0) |
                              (std::is_copy_assignable_v<T> ? 0 : within::no_assignment);
    if constexpr ((std::is_same_v<T, Outer> || ...)) return within::itself;
    else if constexpr (Form == custom)
        return here | (survey_as<T, natural_form<T>, Outer...>() & within::no_assignment);
    else if constexpr (Form == pointer && !points_to_const<T>) return here;
    else if constexpr (Form == pointer || Form == view)
        return here | (survey_parts<T, Outer...>(parts_of<T, Form>{}) & within::own_identity);
    else if constexpr (has_stateful_policies<T>)
        return here | within::own_identity | survey_parts<T, Outer...>(parts_of<T, Form>{});
    else if constexpr (Form >= sequence) return here | survey_parts<T, Outer...>(parts_of<T, Form>{});
    else return here | survey_parts<Outer...>(parts_of<T, Form>{});
}

template <class T>
inline constexpr unsigned survey = survey_as<T, form_of<T>>();

template <class T>
constexpr bool is_pooled() {
    if constexpr (resists_rebuilding<T, form_of<T>>()) return true;
    // A pool gives back a key with the same identity, which the container may yet order or hash otherwise.
    else if constexpr ((form_of<T> == type_form::ordered || form_of<T> == type_form::unordered) && !is_adaptor<T>)
        return (survey<typename T::key_type> & within::pool) != 0;
    else return false;
}

struct head_layout {
    std::size_t size = 0, alignment = 1;  ///< In bytes.
    bool has_tail = false;

    /// Places `part` after what is there, and gives its offset.
    constexpr std::size_t add(head_layout part) {
        const std::size_t offset = (size + part.alignment - 1) / part.alignment * part.alignment;
        size = offset + part.size;
        overlay(part);
        return offset;
    }
    constexpr void overlay(head_layout part) {
        size = part.size > size ? part.size : size;
        alignment = part.alignment > alignment ? part.alignment : alignment;
        has_tail = has_tail || part.has_tail;
    }
    /// The distance between neighbours in a container.
    [[nodiscard]] constexpr std::size_t stride() const { return (size + alignment - 1) / alignment * alignment; }
    [[nodiscard]] constexpr std::size_t words() const { return size == 0 ? 1 : (size + 7) / 8; }
};

/// x87's `long double` has 80 bits, and padding after them.
inline constexpr std::size_t extended_real_bytes = 10;

template <class T, type_form Form>
constexpr head_layout layout_as();

template <class T>
inline constexpr head_layout layout_of = is_pooled<T>() ? head_layout{4, 4} : layout_as<T, form_of<T>>();

/// The head of the first `count` parts, one after another.
template <class... Part>
constexpr head_layout layout_in_row(part_types<Part...>, std::size_t count = sizeof...(Part)) {
    head_layout row;
    [[maybe_unused]] std::size_t index = 0;
    ((index++ < count ? row.add(layout_of<std::remove_cvref_t<Part>>) : 0), ...);
    static_cast<void>(count);
    return row;
}

template <class Parts, std::size_t I, class Part>
inline constexpr std::size_t offset_in_row =
    layout_in_row(Parts{}, I + 1).size - layout_of<std::remove_cvref_t<Part>>.size;

template <class... Part>
constexpr head_layout layout_overlaid(part_types<Part...>) {
    head_layout all;
    (all.overlay(layout_of<std::remove_cvref_t<Part>>), ...);
    return all;
}

/// Which alternative is held, or whether an optional has a value. It follows the content, to save a gap.
template <class Parts>
using choice_tag = std::conditional_t<(Parts::count < 256), u8, u32>;

template <class Parts>
inline constexpr std::size_t choice_offset =
    layout_overlaid(Parts{}).add({sizeof(choice_tag<Parts>), sizeof(choice_tag<Parts>)});

template <class T, type_form Form>
constexpr head_layout layout_as() {
    using enum type_form;
    if constexpr (is_pooled_form(Form)) return {4, 4};
    else if constexpr (Form == empty) return {};
    else if constexpr (is_plain_as<T, Form>()) return {sizeof(T), alignof(T) < 8 ? alignof(T) : 8};
    else if constexpr (Form == extended_real) return {extended_real_bytes, 8};
    else if constexpr (Form == record || Form == tuple) return layout_in_row(parts_of<T, Form>{});
    else if constexpr (Form == array) {
        head_layout all = layout_overlaid(parts_of<T, Form>{});
        all.size = all.stride() * array_length<T>;
        return all;
    } else if constexpr (Form == optional || Form == variant) {
        using tag = choice_tag<parts_of<T, Form>>;
        head_layout all = layout_overlaid(parts_of<T, Form>{});
        all.add({sizeof(tag), sizeof(tag)});
        return all;
    } else return {4, 4, true};
}

/// A map's entries are read as pairs whatever the `const` in them, and whatever `identity` says of such pairs.
template <class Container>
constexpr head_layout element_layout() {
    if constexpr (is_mapping<Container>) return layout_as<typename Container::value_type, type_form::tuple>();
    else return layout_of<typename Container::value_type>;
}

/// A container whose elements are their own image, all in one piece.
template <class Container>
concept is_plain_run = !is_mapping<Container> && is_plain_data<typename Container::value_type>() &&
                       requires(const Container& all) { all.data(); } && !is_bit_vector<Container>;

}  // namespace semper::detail
