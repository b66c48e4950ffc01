// Sorts types into the few forms that identity and printing tell apart, and gives the parts of each form.
//
// Library templates are known by their qualified names. So none of their headers is needed, and a user's class that
// only resembles a container, or derives from one, is never taken for one.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/bounded.hpp>
#include <semper/core/fields.hpp>
#include <semper/core/identity.hpp>
#include <semper/core/signature.hpp>

#include <functional>
#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace semper::detail {

/// The order matters: parts that are always there, then those that come and go, then what is pooled.
enum class type_form : u8 {
    empty,
    bits,  ///< Every bit of the object counts.
    extended_real,
    record,
    tuple,
    array,
    optional,
    variant,
    sequence,
    ordered,  ///< Sets and maps.
    unordered,
    pointer,
    c_string,
    view,
    adaptor,  ///< Only a family of templates: each is a sequence or unordered.
    wrapper,  ///< Likewise: bits, if what they wrap is.
    custom,
    closed  ///< Anything that we cannot see into.
};

/// Whether `word`, with a space on each side, is in `list`.
constexpr bool is_listed(std::string_view word, std::string_view list) {
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1))
        if (at > 0 && list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
    return false;
}

constexpr type_form family_named(std::string_view signature) {
    const std::string_view path = signature_argument(signature);
    const std::size_t cut = path.rfind(':') + 1;
    const std::string_view scope = path.substr(0, cut), name = path.substr(cut);
    if (!scope.starts_with("std::_") &&
        !is_listed(scope, " std:: std::chrono:: boost:: boost::container:: boost::unordered:: "))
        return type_form::closed;
    if (name == "array") return type_form::array;
    if (is_listed(name, " vector basic_string deque list forward_list inplace_vector small_vector static_vector "))
        return type_form::sequence;
    if (name == "pair" || (name == "tuple" && scope.starts_with("std"))) return type_form::tuple;
    if (name == "optional") return type_form::optional;
    if (name == "variant" && scope.starts_with("std")) return type_form::variant;
    if (is_listed(name, " set map multiset multimap flat_set flat_map flat_multiset flat_multimap "))
        return type_form::ordered;
    if (is_listed(name, " unordered_set unordered_map unordered_multiset unordered_multimap unordered_flat_set "
                        "unordered_flat_map "))
        return type_form::unordered;
    if (is_listed(name, " shared_ptr unique_ptr intrusive_ptr reference_wrapper ")) return type_form::pointer;
    if (is_listed(name, " basic_string_view span initializer_list ")) return type_form::view;
    if (is_listed(name, " stack queue priority_queue ")) return type_form::adaptor;
    if (is_listed(name, " bitset duration time_point complex ")) return type_form::wrapper;
    return type_form::closed;
}

template <template <class...> class Template>
constexpr const char* signature_of_template() {
    return __PRETTY_FUNCTION__;
}
template <template <class, std::size_t, class...> class Template>
constexpr const char* signature_of_sized_template() {
    return __PRETTY_FUNCTION__;
}
template <template <std::size_t> class Template>
constexpr const char* signature_of_size_template() {
    return __PRETTY_FUNCTION__;
}

template <template <class...> class Template>
inline constexpr type_form template_family = family_named(signature_of_template<Template>());

template <class T>
inline constexpr type_form family_of = type_form::closed;
template <template <class...> class Template, class... Argument>
inline constexpr type_form family_of<Template<Argument...>> = template_family<Template>;
template <template <class, std::size_t, class...> class Template, class T, std::size_t N, class... Rest>
inline constexpr type_form family_of<Template<T, N, Rest...>> = family_named(signature_of_sized_template<Template>());
template <template <std::size_t> class Template, std::size_t N>
inline constexpr type_form family_of<Template<N>> = family_named(signature_of_size_template<Template>());

template <class T>
concept is_character = std::is_same_v<T, char> || std::is_same_v<T, wchar_t> || std::is_same_v<T, char8_t> ||
                       std::is_same_v<T, char16_t> || std::is_same_v<T, char32_t>;

/// A priority queue whose behaviour does not depend on how its heap is arranged, since ties are identical.
template <class T, class Element = typename T::value_type>
concept is_heap_without_ties = (std::is_integral_v<Element> || std::is_same_v<Element, std::string>) &&
                               (std::is_same_v<typename T::value_compare, std::less<Element>> ||
                                std::is_same_v<typename T::value_compare, std::greater<Element>> ||
                                std::is_same_v<typename T::value_compare, std::less<>> ||
                                std::is_same_v<typename T::value_compare, std::greater<>>);

template <class T>
concept is_whole_scalar =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || is_bounded<T> || std::is_member_pointer_v<T> ||
    std::is_function_v<std::remove_pointer_t<T>> || std::is_same_v<T, wide_integer> || std::is_same_v<T, __uint128_t>;

template <class T>
concept is_extended_real = std::is_same_v<T, long double> && std::numeric_limits<long double>::digits == 64;

template <class T>
concept is_calendar_value = std::is_class_v<T> && std::has_unique_object_representations_v<T> &&
                            signature_argument(signature_of_type<T>()).starts_with("std::chrono::");

template <class T>
constexpr bool wraps_bits() {
    if constexpr (requires { typename T::rep; })
        return is_whole_scalar<typename T::rep> && !is_extended_real<typename T::rep>;
    else if constexpr (requires { typename T::value_type; })
        return is_whole_scalar<typename T::value_type> && !is_extended_real<typename T::value_type>;
    else return true;
}

template <class T>
constexpr type_form form_of_class() {
    using enum type_form;
    constexpr type_form family = family_of<T>;
    if constexpr (std::is_empty_v<T>) return empty;
    else if constexpr (family == adaptor) {
        if constexpr (family_of<typename T::container_type> != sequence) return closed;
        else return is_heap_without_ties<T> ? unordered : sequence;
    } else if constexpr (family == wrapper) return wraps_bits<T>() ? bits : closed;
    else if constexpr (family != closed) return family;
    else if constexpr (std::is_aggregate_v<T>) return has_visible_fields<T> ? record : closed;
    else return is_calendar_value<T> ? bits : closed;
}

/// The form that `T` has unless `identity` is specialised for it.
template <class T>
constexpr type_form natural_form_of() {
    using enum type_form;
    using target = std::remove_pointer_t<T>;
    if constexpr (is_whole_scalar<T>) return is_extended_real<T> ? extended_real : bits;
    else if constexpr (std::is_pointer_v<T>)
        return std::is_const_v<target> && is_character<std::remove_const_t<target>> ? c_string : pointer;
    else if constexpr (std::is_class_v<T>) return form_of_class<T>();
    else return std::is_null_pointer_v<T> ? empty : closed;
}

template <class T>
inline constexpr type_form natural_form = natural_form_of<T>();

template <class T>
inline constexpr type_form form_of = natural_form<T>;
template <has_custom_identity T>
inline constexpr type_form form_of<T> = type_form::custom;

}  // namespace semper::detail
