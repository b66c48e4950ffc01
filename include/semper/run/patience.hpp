// A user's limit on a wait, in a form that a clock can take.
#pragma once

#include <semper/core/errors.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace semper::detail {

/// A century stands for ever, which would overflow a clock. An error calls the limit `name`.
inline std::chrono::duration<double> patience_for(const char* name, std::chrono::duration<double> limit) {
    if (std::isnan(limit.count())) refuse_argument({name, " is not a number"});
    return std::clamp<std::chrono::duration<double>>(limit, {}, std::chrono::years(100));
}

}  // namespace semper::detail
