// The two traits by which users overrule what the library works out about their types.
#pragma once

namespace semper {

/// Specialise this to say what counts in a `T`. The specialisation's call operator takes a `const T&` and returns
/// any value that has an identity, such as `std::tie(x.a, x.b)`, or a `T` with the rest cleared.
template <class T>
struct identity {
    using unspecialised = void;
};

/// The values of `Enum` among which names are sought. Specialise this to widen the range.
template <class Enum>
struct enum_range {
    static constexpr int min = -16, max = 127;
};

namespace detail {

template <class T>
concept has_custom_identity = !requires { typename identity<T>::unspecialised; };

}  // namespace detail
}  // namespace semper
