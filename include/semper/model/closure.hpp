// Users' functions with their types erased, for a few functions of compiled code each. A `std::function` takes a
// dozen for each closure, and thirty for each signature.
#pragma once

#include <semper/core/base.hpp>
#include <semper/model/roster.hpp>

#include <memory>
#include <utility>

namespace semper::detail {

/// Owns any closure through one instance of the standard library's counting.
template <class = void>
SEMPER_COLD std::shared_ptr<const void> own_closure(const void* closure, void (*destroy)(const void*)) {
    return {closure, destroy};
}

/// Its copies share the closure, which is called as const.
template <class Result, class... Parameter>
class shared_function {
public:
    template <class Closure>
    void assign(Closure closure) {
        closure_ = detail::own_closure(new Closure(std::move(closure)), &destroy_object<Closure>);
        run_ = [](const void* self, Parameter... arguments) -> Result {
            return (*static_cast<const Closure*>(self))(arguments...);
        };
    }

    explicit operator bool() const { return run_ != nullptr; }
    SEMPER_INLINE Result operator()(Parameter... arguments) const { return run_(closure_.get(), arguments...); }

private:
    std::shared_ptr<const void> closure_;
    Result (*run_)(const void*, Parameter...) = nullptr;
};

}  // namespace semper::detail
