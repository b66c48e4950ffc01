// Which exceptions a model may take for the refusal of a call or an input.
#pragma once

#include <semper/core/bounded.hpp>
#include <semper/core/model.hpp>

#include <new>
#include <type_traits>

namespace semper::detail {

/// A handler for `Fault` would do the same, but would slow every refusal.
template <class Fault, class Exception>
bool is_also([[maybe_unused]] const Exception& thrown) {
    if constexpr (std::is_base_of_v<Fault, Exception>) return true;
    else if constexpr (std::is_polymorphic_v<Exception>) return dynamic_cast<const Fault*>(&thrown) != nullptr;
    else return false;
}

/// A lack of memory, and the exceptions by which the library itself reports a fault, are never refusals.
template <class Exception>
bool is_fault(const Exception& thrown) {
    return is_also<out_of_bounds>(thrown) || is_also<failed_assertion>(thrown) || is_also<std::bad_alloc>(thrown);
}

}  // namespace semper::detail
