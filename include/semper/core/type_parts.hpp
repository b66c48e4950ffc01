// The parts of each form of type: their types, and how to reach them in a value.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/fields.hpp>
#include <semper/core/identity.hpp>
#include <semper/core/type_form.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace semper::detail {

template <class T>
SEMPER_INLINE const void* erased_address(const T& x) {
    return static_cast<const void*>(__builtin_addressof(x));
}

template <class T>
concept is_mapping = requires { typename T::mapped_type; };

template <class T>
inline constexpr bool is_adaptor = family_of<T> == type_form::adaptor;

/// Reaches the protected members of a stack or a queue.
template <class Adaptor>
struct adaptor_access : Adaptor {
    static constexpr auto container() { return &adaptor_access::c; }
    static constexpr auto comparator() { return &adaptor_access::comp; }
};

/// A container itself, or the one inside a stack or a queue.
template <class T>
SEMPER_INLINE auto& elements_of(T& x) {
    if constexpr (is_adaptor<std::remove_const_t<T>>) return x.*adaptor_access<std::remove_const_t<T>>::container();
    else return x;
}

template <class Container>
SEMPER_INLINE std::size_t length_of(const Container& elements) {
    if constexpr (requires { elements.size(); }) return elements.size();
    else return static_cast<std::size_t>(std::distance(elements.begin(), elements.end()));
}

template <class Array>
inline constexpr std::size_t array_length = 0;
template <template <class, std::size_t> class Array, class Element, std::size_t Length>
inline constexpr std::size_t array_length<Array<Element, Length>> = Length;

/// `std::vector<bool>`, whose elements are no objects.
template <class Container>
concept is_bit_vector = !std::is_reference_v<typename Container::reference>;

/// A vector of bits whose 64-bit words can be reached, as in libstdc++.
template <class Container>
concept has_bit_words = requires(Container& bits) { requires sizeof(*bits.begin()._M_p) == sizeof(u64); };

/// The objects by which a container orders or finds its elements.
template <class T>
auto policies_of(const T& x) {
    if constexpr (requires { x.key_comp(); }) return std::tuple{x.key_comp()};
    else if constexpr (requires { x.hash_function(); }) return std::tuple{x.hash_function(), x.key_eq()};
    else if constexpr (requires { typename T::value_compare; }) return std::tuple{x.*adaptor_access<T>::comparator()};
    else return nullptr;
}

template <class T>
concept has_stateful_policies =
    (requires { typename T::key_compare; } && !std::is_empty_v<typename T::key_compare>) || (requires {
        typename T::hasher;
    } && !(std::is_empty_v<typename T::hasher> && std::is_empty_v<typename T::key_equal>)) ||
    (is_adaptor<T> && requires { typename T::value_compare; } && !std::is_empty_v<typename T::value_compare>);

template <class Pointer>
SEMPER_INLINE auto* target_of(const Pointer& x) {
    if constexpr (std::is_pointer_v<Pointer>) return x;
    else if constexpr (requires { typename Pointer::element_type; }) return x.get();
    else return __builtin_addressof(x.get());
}

template <class Pointer>
using target_type = std::remove_pointer_t<decltype(detail::target_of(std::declval<Pointer>()))>;

/// A pointer to one object that can be read and not changed.
template <class Pointer>
concept points_to_const =
    natural_form<Pointer> == type_form::pointer && std::is_const_v<target_type<Pointer>> && requires {
        sizeof(target_type<Pointer>);
    } && (std::is_pointer_v<Pointer> || requires(Pointer x) { *x; } || requires { typename Pointer::type; });

/// What a specialisation of `identity` makes of a `T`.
template <class T>
using custom_key = std::remove_cvref_t<decltype(identity<T>{}(std::declval<const T&>()))>;

/// The form in which that is read. It may be a `T` again, which then goes by its parts.
template <class T>
inline constexpr type_form custom_key_form = form_of<custom_key<T>>;
template <class T>
    requires std::is_same_v<custom_key<T>, T>
inline constexpr type_form custom_key_form<T> = natural_form<T>;

template <template <class...> class Template, class... Argument>
part_types<Argument...> arguments_of(const Template<Argument...>*);

template <class T, type_form Form>
constexpr auto list_parts() {
    using enum type_form;
    if constexpr (Form == record) return field_types<T>{};
    else if constexpr (Form == tuple || Form == variant || Form == optional)
        return decltype(detail::arguments_of(static_cast<T*>(nullptr))){};
    else if constexpr ((Form == ordered || Form == unordered) && is_mapping<T>)
        return part_types<typename T::key_type, typename T::mapped_type>{};
    else if constexpr (Form == array) return part_types<std::remove_reference_t<typename T::reference>>{};
    else if constexpr (Form == sequence || Form == ordered || Form == unordered || Form == view)
        return part_types<typename T::value_type>{};
    else if constexpr (Form == pointer) return part_types<std::remove_cv_t<target_type<T>>>{};
    else return part_types<>{};
}

/// Fields, alternatives, the element, or a map's key and value. They keep `const` and `&` where declared so.
template <class T, type_form Form>
using parts_of = decltype(list_parts<T, Form>());

template <class T, type_form Form>
using part_indices = std::make_index_sequence<parts_of<T, Form>::count>;

/// What `member_at` takes, for a record or a tuple.
template <type_form Form, class T>
SEMPER_INLINE decltype(auto) members_of(T& x) {
    if constexpr (Form == type_form::record) return detail::tie_fields(x);
    else return (x);
}

template <type_form Form, std::size_t I, class Members>
SEMPER_INLINE auto& member_at(Members& members) {
    if constexpr (Form == type_form::record) return detail::field_at<I>(members);
    else return get<I>(members);
}

/// Rivals for a type's operators. They lose to one that is declared for the type itself, and beat one that it
/// inherits or reaches through a conversion, which would see only some of it.
namespace rival {

struct chosen {};
template <class A, class B>
chosen operator==(const A&, const B&);
template <class A, class B>
chosen operator<<(A&, const B&);

template <class T>
concept compares = requires(const T& x) {
    { x == x } -> std::same_as<chosen>;
};
template <class Stream, class T>
concept prints = requires(Stream& out, const T& x) {
    { out << x } -> std::same_as<chosen>;
};

}  // namespace rival

template <class T>
concept has_own_equality =
    std::is_class_v<T> && requires(const T& x) { static_cast<bool>(x == x); } && !rival::compares<T>;

}  // namespace semper::detail
