// Names a member of the shared struct, or an element of one, and finds it in a state.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/core/text.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace semper {
namespace detail {

/// The way from an object to a part of it, through at most one vector.
struct locator {
    std::size_t offset = 0;  ///< From the vector's element, if there is one.
    void* (*element)(void* vector, std::size_t index) = nullptr;
    std::size_t vector_offset = 0, index = 0;

    [[nodiscard]] SEMPER_INLINE u8* in(const void* whole) const {
        void* base = const_cast<void*>(whole);
        if (element != nullptr) base = element(static_cast<u8*>(base) + vector_offset, index);
        return static_cast<u8*>(base) + offset;
    }
    [[nodiscard]] locator plus(std::size_t bytes) const { return {offset + bytes, element, vector_offset, index}; }
};

template <class Vector>
void* element_in(void* vector, std::size_t index) {
    return __builtin_addressof(static_cast<Vector*>(vector)->at(index));
}

/// A `T` within a `Shared`. It is direct if it lies at the same offset in every state.
template <class Shared, class T, bool IsDirect>
struct shared_part {
    using owner = Shared;
    using type = T;
    static constexpr bool is_direct = IsDirect;

    locator where;
    std::string name;        ///< As text spells it: `link[2]`.
    std::size_t member = 0;  ///< Which member of `Shared` it is, or lies in.
};

template <class T>
concept names_part = std::is_member_object_pointer_v<T> || requires { T::is_direct; };

inline std::size_t distance_between(const void* whole, const void* part) {
    return static_cast<std::size_t>(static_cast<const char*>(part) - static_cast<const char*>(whole));
}

SEMPER_COLD inline std::size_t member_at_address(value_ref whole, const void* member) {
    std::size_t index = 0;
    while (whole.type->part(whole.address, index).address != member) ++index;
    return index;
}

template <class Shared, class T>
SEMPER_COLD shared_part<Shared, T, true> as_part(T Shared::* member) {
    static_assert(natural_form<Shared> == type_form::record,
                  "semper: shared variables are the public members of a plain struct, with no base class");
    const value_ref whole = detail::ref_to(specimen<Shared>.value);
    const void* const address = detail::erased_address(specimen<Shared>.value.*member);
    const std::size_t index = member_at_address(whole, address);
    return {{distance_between(whole.address, address)}, whole.type->child_name(index), index};
}

template <class Shared, class T, bool IsDirect>
shared_part<Shared, T, IsDirect> as_part(const shared_part<Shared, T, IsDirect>& part) {
    return part;
}

template <class Named>
using part_named = std::remove_cvref_t<decltype(detail::as_part(std::declval<const Named&>()))>;

}  // namespace detail

/// One element of a shared `std::array` or `std::vector`: `element(&shared::forks, i)`. It nests.
template <detail::names_part Named, std::integral Index>
[[nodiscard]] SEMPER_COLD auto element(const Named& container, Index index) {
    using outer = detail::part_named<Named>;
    using all = typename outer::type;
    constexpr bool is_array = detail::natural_form<all> == detail::type_form::array;
    static_assert(
        is_array || (outer::is_direct && requires(all& x) { &x.at(0); }),
        "semper: element reaches into arrays and one vector, but not vector<bool>; use vector<char> for that");
    const outer whole = detail::as_part(container);
    detail::shared_part<typename outer::owner, typename all::value_type, is_array && outer::is_direct> part{
        whole.where, detail::concat({whole.name, "[", +index, "]"}), whole.member};
    if (detail::wide_integer{index} < 0 || (is_array && detail::wide_integer{index} >= detail::array_length<all>))
        detail::refuse_model({"the shared variables have no element ", part.name});
    const auto position = static_cast<std::size_t>(index);
    if constexpr (is_array) part.where.offset += position * sizeof(typename all::value_type);
    else part.where = {0, &detail::element_in<all>, whole.where.offset, position};
    return part;
}

}  // namespace semper
