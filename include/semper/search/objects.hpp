// An array of a user's states or actions, with their type erased.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/image_layout.hpp>
#include <semper/search/image_batch.hpp>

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
    bool is_its_image;  ///< Its bytes, in whole words and with zeros for padding, will do as its image.
};

template <class T>
constexpr object_type describe_object() {
    if constexpr (std::is_trivially_copyable_v<T>)
        return {sizeof(T), std::max<std::size_t>(alignof(T), 8),        nullptr,
                nullptr,   std::has_unique_object_representations_v<T>, is_flat_data<T>()};
    else
        return {sizeof(T),
                alignof(T),
                [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); },
                [](void* object) { std::destroy_at(static_cast<T*>(object)); },
                false,
                false};
}

template <class T>
inline constexpr object_type object_type_of = describe_object<T>();

class objects {
public:
    /// With `as_images`, objects that are their own images lie as the rows of an `image_batch` do.
    objects(const object_type& type, budget& payer, bool as_images = false)
        : type_(type), payer_(payer), as_images_(as_images && type.is_its_image),
          stride_(as_images_ ? (type.size + 7) / 8 * 8 : type.size) {}
    objects(const objects&) = delete;
    objects& operator=(const objects&) = delete;
    ~objects() {
        if (data_ != nullptr) release();
    }

    [[nodiscard]] SEMPER_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] SEMPER_INLINE std::size_t stride() const { return stride_; }
    [[nodiscard]] const object_type& type() const { return type_; }
    SEMPER_INLINE void* operator[](std::size_t i) const { return data_ + i * stride_; }
    template <class T>
    [[nodiscard]] SEMPER_INLINE T* as() const {
        return static_cast<T*>((*this)[0]);
    }

    /// Grows to `count` with copies of `value`, which lies elsewhere. With no `value`, for flat types only,
    /// the new objects are not initialised.
    SEMPER_ENTRY(SHARED) void fill(std::size_t count, const void* value) {
        if (count > capacity_) reserve(std::max({count, 2 * capacity_, 256 / stride_}));
        if (value == nullptr) size_ = capacity_;
        for (; size_ < count; ++size_) copy((*this)[size_], value);
    }

    /// Room for `count` objects that will be overwritten. `value` is one to copy, if the type needs that.
    SEMPER_INLINE void make_room(std::size_t count, const void* value) {
        if (count > size_) fill(count, type_.is_its_image ? nullptr : value);
    }

    void push_back(const void* value) { fill(size_ + 1, value); }

    /// Keeps at most the first `count`.
    SEMPER_SHARED void truncate(std::size_t count) noexcept {
        for (std::size_t i = count; type_.destroy != nullptr && i < size_; ++i) type_.destroy((*this)[i]);
        size_ = std::min(size_, count);
    }
    void clear() noexcept { truncate(0); }

private:
    void copy(void* to, const void* from) const {
        if (type_.copy != nullptr) type_.copy(to, from);
        else std::memcpy(to, from, type_.size);
    }

    SEMPER_SHARED void release() noexcept {
        clear();
        ::operator delete(data_, std::align_val_t{type_.alignment});
        payer_.release(capacity_ * stride_);
    }

    void reserve(std::size_t count) {
        payer_.charge(count * stride_);
        objects larger(type_, payer_, as_images_);
        const std::size_t bytes = count * stride_ + 8 * image_batch::slack;
        larger.data_ = static_cast<char*>(::operator new(bytes, std::align_val_t{type_.alignment}));
        if (as_images_) std::memset(larger.data_, 0, bytes);
        larger.capacity_ = count;
        for (; larger.size_ < size_; ++larger.size_) copy(larger[larger.size_], (*this)[larger.size_]);
        std::swap(data_, larger.data_);
        std::swap(capacity_, larger.capacity_);
    }

    const object_type& type_;
    budget& payer_;
    bool as_images_;
    std::size_t stride_;
    char* data_ = nullptr;
    std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace semper::detail
