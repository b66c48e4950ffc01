// Assignment for any type that can be copied, even one with const members.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/image_layout.hpp>

#include <cstring>
#include <new>
#include <type_traits>

namespace semper::detail {

/// Builds the copy before it destroys the old value, whose bytes wait aside meanwhile. Each of the two is only ever
/// used at its own address. If copying throws, `into` is as it was.
template <class T>
SEMPER_SHARED void reconstruct(T& into, const T& from) {
    void* const place = __builtin_addressof(into);
    if (place == __builtin_addressof(from)) return;
    unsigned char old_bytes[sizeof(T)], new_bytes[sizeof(T)];
    std::memcpy(old_bytes, place, sizeof(T));
    try {
        ::new (place) T(from);
    } catch (...) {
        std::memcpy(place, old_bytes, sizeof(T));
        throw;
    }
    std::memcpy(new_bytes, place, sizeof(T));
    std::memcpy(place, old_bytes, sizeof(T));
    std::launder(static_cast<T*>(place))->~T();
    std::memcpy(place, new_bytes, sizeof(T));
}

/// Containers claim to be assignable whether or not their elements are.
template <class T>
concept is_truly_assignable = std::is_trivially_copy_assignable_v<T> || (survey<T> & within::no_assignment) == 0;

template <class T>
SEMPER_INLINE void overwrite(T& into, const T& from) {
    if constexpr (is_truly_assignable<T>) into = from;
    else reconstruct(into, from);
}

}  // namespace semper::detail
