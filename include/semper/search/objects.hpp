// An array of a user's states or actions, with their type erased.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace semper::detail {

struct object_type {
    std::size_t size, alignment;
    void (*copy)(void* to, const void* from);  ///< Constructs. Null if copying the bytes will do.
    void (*destroy)(void* object);
    bool is_its_bytes;  ///< Equal bytes make equal objects, and all the bytes are defined.
};

template <class T>
constexpr object_type describe_object() {
    if constexpr (std::is_trivially_copyable_v<T>)
        return {sizeof(T), alignof(T), nullptr, nullptr, std::has_unique_object_representations_v<T>};
    else
        return {sizeof(T), alignof(T), [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); },
                [](void* object) { std::destroy_at(static_cast<T*>(object)); }, false};
}

template <class T>
inline constexpr object_type object_type_of = describe_object<T>();

class objects {
public:
    objects(const object_type& type, budget& payer) : type_(type), payer_(payer) {}
    objects(const objects&) = delete;
    objects& operator=(const objects&) = delete;
    ~objects() {
        if (data_ != nullptr) release();
    }

    [[nodiscard]] SEMPER_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] SEMPER_INLINE std::size_t stride() const { return type_.size; }
    [[nodiscard]] const object_type& type() const { return type_; }
    SEMPER_INLINE void* operator[](std::size_t i) const { return data_ + i * type_.size; }
    template <class T>
    [[nodiscard]] SEMPER_INLINE T* as() const {
        return static_cast<T*>(static_cast<void*>(data_));
    }

    /// Grows to `count` with copies of `value`, which lies elsewhere. With no `value`, for plain types only,
    /// the new objects are not initialised.
    SEMPER_SHARED void fill(std::size_t count, const void* value) {
        if (count > capacity_) reserve(std::max({count, 2 * capacity_, 256 / type_.size}));
        if (value == nullptr) size_ = capacity_;
        for (; size_ < count; ++size_) copy((*this)[size_], value);
    }

    /// Room for `count` objects that will be overwritten. `value` is one to copy, if the type needs that.
    SEMPER_INLINE void make_room(std::size_t count, const void* value) {
        if (count > size_) fill(count, type_.copy != nullptr ? value : nullptr);
    }

    void push_back(const void* value) { fill(size_ + 1, value); }

    SEMPER_SHARED void clear() noexcept {
        for (std::size_t i = 0; type_.destroy != nullptr && i < size_; ++i) type_.destroy((*this)[i]);
        size_ = 0;
    }

private:
    void copy(void* to, const void* from) const {
        if (type_.copy != nullptr) type_.copy(to, from);
        else std::memcpy(to, from, type_.size);
    }

    SEMPER_SHARED void release() noexcept {
        clear();
        ::operator delete(data_, std::align_val_t{type_.alignment});
        payer_.release(capacity_ * type_.size);
    }

    void reserve(std::size_t count) {
        payer_.charge(count * type_.size);
        objects larger(type_, payer_);
        larger.data_ = static_cast<char*>(::operator new(count * type_.size, std::align_val_t{type_.alignment}));
        larger.capacity_ = count;
        for (; larger.size_ < size_; ++larger.size_) copy(larger[larger.size_], (*this)[larger.size_]);
        std::swap(data_, larger.data_);
        std::swap(capacity_, larger.capacity_);
    }

    const object_type& type_;
    budget& payer_;
    char* data_ = nullptr;
    std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace semper::detail
