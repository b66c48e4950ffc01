// What a pool needs to know of a type, and the errors for types that have no identity.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/object_pool.hpp>
#include <semper/core/type_parts.hpp>

#include <functional>
#include <new>
#include <type_traits>

namespace semper::detail {

template <class T>
concept has_std_hash = requires(const T& x) { static_cast<u64>(std::hash<T>{}(x)); };

template <class T>
concept has_hash_value = requires(const T& x) { static_cast<u64>(hash_value(x)); };

template <class T>
concept has_less = requires(const T& x) { static_cast<bool>(x < x); };

/// Iterators, and smart pointers that we do not know: their `==` compares addresses.
template <class T>
concept is_pointer_like = requires(const T& x) { *x; } &&
                          (requires { typename T::element_type; } || requires { typename T::iterator_category; });

template <class... Part>
constexpr bool has_mutable_reference(part_types<Part...>) {
    return ((std::is_reference_v<Part> && !std::is_const_v<std::remove_reference_t<Part>>) || ...);
}

/// An aggregate with a base class, or one that poses as a tuple, goes by its own `==` as a class does.
template <class T>
concept is_class_like = has_own_equality<T> && hides_fields<T>;

enum class identity_fault : u8 {
    no_fault,
    mutable_data,
    polymorphic,
    hidden_fields,
    no_equality,
    no_lookup,
    no_copy,
    bad_custom
};

/// What is wrong with `T` itself, whatever its parts are.
template <class T, type_form Form>
constexpr identity_fault fault_of() {
    using enum identity_fault;
    if constexpr (Form == type_form::custom) return requires { sizeof(custom_key<T>); } ? no_fault : bad_custom;
    else if constexpr (Form == type_form::pointer) {
        if constexpr (!points_to_const<T>) return mutable_data;
        else {
            using target = std::remove_cv_t<target_type<T>>;
            return std::is_polymorphic_v<target> && !std::is_final_v<target> && !has_custom_identity<target>
                       ? polymorphic
                       : no_fault;
        }
    } else if constexpr (Form == type_form::view)
        return std::is_const_v<std::remove_reference_t<decltype(*std::declval<T>().begin())>> ? no_fault : mutable_data;
    else if constexpr (Form != type_form::closed) return no_fault;
    else if constexpr (is_pointer_like<T>) return mutable_data;
    else if constexpr (std::is_union_v<T> || (std::is_aggregate_v<T> && !is_class_like<T>)) return hidden_fields;
    else if constexpr (!has_own_equality<T>) return no_equality;
    else if constexpr (!has_std_hash<T> && !has_hash_value<T> && !has_less<T>) return no_lookup;
    else return std::is_copy_constructible_v<T> ? no_fault : no_copy;
}

/// The compiler's notes name `T` and the types around it.
template <class T, identity_fault Fault>
void report_fault() {
    using enum identity_fault;
    static_assert(Fault != mutable_data,
                  "semper: a pointer, reference, view or iterator to mutable or unknown data cannot be part of a state "
                  "or an action, so hold the value itself, an index, or a pointer to const.");
    static_assert(Fault != polymorphic, "semper: a pointer to a polymorphic class may hide a derived object, so "
                                        "specialise semper::identity for that class, or hold a std::variant.");
    static_assert(Fault != hidden_fields,
                  "semper: this struct has a C array, bit-field, reference, union, base class or over 100 fields, so "
                  "use plain members, std::array and std::variant, or specialise semper::identity for it.");
    static_assert(Fault != no_equality,
                  "semper: this type has no identity, so make it a plain struct, declare == (not an inherited one) and "
                  "< or std::hash for it, or specialise semper::identity for it.");
    static_assert(Fault != no_lookup, "semper: a class with == also needs std::hash, hash_value or <, so add one (a "
                                      "defaulted <=> will do), or specialise semper::identity for it.");
    static_assert(Fault != no_copy, "semper: a class that goes by its own == must be copyable, so make it so, or "
                                    "specialise semper::identity for it.");
    static_assert(Fault != bad_custom, "semper: a specialisation of semper::identity<T> needs a call operator that "
                                       "takes a const T& and returns what counts.");
}

template <class T, bool ByEquality>
constexpr object_operations list_operations() {
    object_operations all{signature_of_type<T>(), sizeof(T), alignof(T), nullptr, nullptr};
    // What cannot be copied lies behind a pointer, and the pointer is what is kept.
    if constexpr (std::is_copy_constructible_v<T>) {
        // A box, as `T` may be polymorphic with no virtual destructor.
        struct box {
            T value;
        };
        all.copy = [](void* to, const void* from) { ::new (to) box{T(*static_cast<const T*>(from))}; };
        all.destroy = [](void* x) { static_cast<box*>(x)->~box(); };
    }
    if constexpr (ByEquality) {
        all.equal = [](const void* a, const void* b) {
            return static_cast<bool>(*static_cast<const T*>(a) == *static_cast<const T*>(b));
        };
        if constexpr (has_std_hash<T>)
            all.hash = [](const void* x) { return static_cast<u64>(std::hash<T>{}(*static_cast<const T*>(x))); };
        else if constexpr (has_hash_value<T>)
            all.hash = [](const void* x) { return static_cast<u64>(hash_value(*static_cast<const T*>(x))); };
        else
            all.less = [](const void* a, const void* b) {
                return static_cast<bool>(*static_cast<const T*>(a) < *static_cast<const T*>(b));
            };
    }
    return all;
}

template <class T, type_form Form>
inline constexpr object_operations operations_of = list_operations<T, Form == type_form::closed>();

}  // namespace semper::detail
