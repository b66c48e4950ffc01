// The fields of an aggregate. Boost.PFR binds them, but it fails noisily on C arrays, base classes and unions, and
// hands out dead copies of bit-fields. So we count the fields here, and first make sure that binding them is sound.
// (PFR's own count also takes time in proportion to the aggregate's size, which is large for many states.)
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/identity.hpp>
#include <semper/core/signature.hpp>

#include <boost/pfr/core.hpp>

#include <type_traits>
#include <utility>

namespace semper::detail {

template <class... T>
struct part_types {
    static constexpr std::size_t count = sizeof...(T);
};

/// The most that PFR binds.
inline constexpr std::size_t max_fields = 100;

/// Initialises any one member of `Whole` but a union.
template <class Whole, std::size_t>
struct any_member {
    template <class T>
        requires(!std::is_same_v<T, Whole> && (!std::is_union_v<T> || has_custom_identity<T>))
    operator T() const {
        __builtin_unreachable();
    }
};

template <class Whole>
struct any_base {
    template <class T>
        requires(!std::is_same_v<T, Whole> && std::is_base_of_v<T, Whole>)
    operator T() const {
        __builtin_unreachable();
    }
};

struct no_member {};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"

template <class T, class... Initialisers>
concept braces_take = requires { T{Initialisers{}...}; };

/// The most initialisers that `T` takes in braces, where each element of a C array takes one. Fewer may be too few.
template <class T, std::size_t... I>
constexpr std::size_t count_initialisers(std::index_sequence<I...>) {
    constexpr std::size_t count = sizeof...(I);
    if constexpr (count > max_fields) return 0;
    else if constexpr (braces_take<T, any_member<T, I>...> &&
                       !braces_take<T, any_member<T, I>..., any_member<T, count>>)
        return count;
    else return count_initialisers<T>(std::make_index_sequence<count + 1>{});
}

template <class T>
inline constexpr std::size_t field_count = count_initialisers<T>(std::index_sequence<>{});

template <class T, std::size_t... I>
constexpr bool starts_with_base(std::index_sequence<I...>) {
    return braces_take<T, any_base<T>, any_member<T, I>...> && !braces_take<T, no_member, any_member<T, I>...>;
}

/// Whether each initialiser is one whole member, and no member is left. Parentheses do not reach into members.
template <class T, std::size_t... I>
constexpr bool has_whole_members(std::index_sequence<I...>) {
    return std::is_constructible_v<T, any_member<T, I>...> && !requires { T{any_member<T, I>{}..., {}}; };
}

#pragma GCC diagnostic pop

/// An aggregate that structured bindings would not take apart into all of its own members.
template <class T>
concept hides_fields = requires { std::tuple_size<T>::value; } ||  // NOLINT(modernize-type-traits): _v is no test
                       (field_count<T> > 0 && starts_with_base<T>(std::make_index_sequence<field_count<T> - 1>{}));

/// References to all the fields, for `field_at`.
template <class T>
SEMPER_INLINE constexpr auto tie_fields(T& whole) {
    return boost::pfr::detail::tie_as_tuple(whole, boost::pfr::detail::size_t_<field_count<std::remove_cv_t<T>>>{});
}

template <std::size_t I, class Field>
SEMPER_INLINE constexpr Field& field_at(const boost::pfr::detail::sequence_tuple::base_from_member<I, Field&>& tied) {
    return tied.value;
}

/// Room for a `T` that never lives, but whose fields have constant addresses.
template <class T>
union specimen_room {
    char nothing{};
    T value;
    constexpr specimen_room() {}   // NOLINT(modernize-use-equals-default): it would be deleted
    constexpr ~specimen_room() {}  // NOLINT(modernize-use-equals-default)
};

template <class T>
inline constexpr specimen_room<T> specimen{};

template <class T, std::size_t I>
constexpr auto address_of_field() {
    return __builtin_addressof(detail::field_at<I>(detail::tie_fields(specimen<T>.value)));
}

/// Bit-fields and references have no address of their own.
template <class T, std::size_t... I>
constexpr bool has_addressable_fields(std::index_sequence<I...>) {
    return requires { typename part_types<enumerator_mark<address_of_field<T, I>()>...>; };
}

template <class T>
using field_indices = std::make_index_sequence<field_count<T>>;

/// For aggregates.
template <class T>
concept has_visible_fields = !hides_fields<T> && field_count<T> > 0 &&
                             has_whole_members<T>(field_indices<T>{}) && has_addressable_fields<T>(field_indices<T>{});

template <class... Field>
part_types<Field...> types_of_tied(const boost::pfr::detail::sequence_tuple::tuple<Field&...>&);

/// With their `const`.
template <class T>
using field_types = decltype(detail::types_of_tied(detail::tie_fields(std::declval<T&>())));

/// Its `last_word` is the field's name.
template <class T, std::size_t I>
inline constexpr const char* field_signature = signature_of_value<address_of_field<T, I>()>();

}  // namespace semper::detail
