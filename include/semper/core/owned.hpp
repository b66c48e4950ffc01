// Sole ownership of an object on the heap. Each `std::unique_ptr` type adds a hundredth of a second to every build
// that includes it, and its destructor makes GCC work through all the classes that derive from its own.
#pragma once

#include <semper/core/base.hpp>

#include <utility>

namespace semper::detail {

template <class T>
class owned {
public:
    owned() = default;
    /// `object` comes from `new`, or is null.
    explicit owned(T* object) : object_(object) {}
    owned(owned&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    owned& operator=(owned&& other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    SEMPER_INLINE ~owned() {
        if (object_ != nullptr) reset();
    }

    SEMPER_COLD void reset(T* object = nullptr) noexcept { delete std::exchange(object_, object); }

    [[nodiscard]] SEMPER_INLINE T* get() const { return object_; }
    SEMPER_INLINE T* operator->() const { return object_; }
    SEMPER_INLINE T& operator*() const { return *object_; }
    SEMPER_INLINE explicit operator bool() const { return object_ != nullptr; }

private:
    T* object_ = nullptr;
};

}  // namespace semper::detail
