// A vector of plain values that is charged to a budget. Unlike `std::vector` it grows without a second copy, leaves
// new elements uninitialised, and shares its slow paths among all element types, so each costs little to compile.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/block.hpp>
#include <semper/core/engine.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace semper::detail {

SEMPER_ENTRY(SHARED) void grow_for(block& memory, std::size_t bytes) {
    const std::size_t now = memory.size();
    memory.grow(std::max({bytes, small_blocks::size, now < 4 * block::huge_page ? 2 * now : now + now / 8}));
}

template <class T>
    requires std::is_trivially_copyable_v<T>
class buffer {
public:
    explicit buffer(budget& payer) : memory_(payer) {}
    buffer(budget& payer, std::size_t count, T value) : memory_(payer) { resize(count, value); }
    buffer(buffer&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
    buffer& operator=(buffer&& other) noexcept {
        memory_ = std::move(other.memory_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~buffer() = default;

    [[nodiscard]] budget& payer() const { return memory_.payer(); }
    [[nodiscard]] SEMPER_INLINE std::size_t size() const { return size_; }
    /// The size, as the number that the next element would get.
    [[nodiscard]] SEMPER_INLINE u32 count() const { return static_cast<u32>(size_); }
    [[nodiscard]] SEMPER_INLINE bool empty() const { return size_ == 0; }
    [[nodiscard]] SEMPER_INLINE T* data() { return static_cast<T*>(memory_.data()); }
    [[nodiscard]] SEMPER_INLINE const T* data() const { return static_cast<const T*>(memory_.data()); }
    [[nodiscard]] SEMPER_INLINE T* begin() { return data(); }
    [[nodiscard]] SEMPER_INLINE T* end() { return data() + size_; }
    [[nodiscard]] SEMPER_INLINE const T* begin() const { return data(); }
    [[nodiscard]] SEMPER_INLINE const T* end() const { return data() + size_; }
    SEMPER_INLINE T& operator[](std::size_t i) { return data()[i]; }
    SEMPER_INLINE const T& operator[](std::size_t i) const { return data()[i]; }
    [[nodiscard]] SEMPER_INLINE T& back() { return data()[size_ - 1]; }

    SEMPER_INLINE void reserve(std::size_t count) {
        if (count * sizeof(T) > memory_.size()) [[unlikely]]
            grow_for(memory_, count * sizeof(T));
    }
    /// New elements are not initialised.
    SEMPER_INLINE void resize(std::size_t count) {
        reserve(count);
        size_ = count;
    }
    SEMPER_SHARED void resize(std::size_t count, T value) {
        reserve(count);
        for (T *at = data() + size_, *last = data() + count; at < last; ++at) *at = value;
        size_ = count;
    }
    SEMPER_INLINE void push_back(T value) {
        reserve(size_ + 1);
        data()[size_++] = value;
    }
    SEMPER_INLINE T pop_back() { return data()[--size_]; }
    /// `values` must not lie in this buffer.
    SEMPER_SHARED void append(std::span<const T> values) {
        if (values.empty()) return;
        reserve(size_ + values.size());
        std::memcpy(static_cast<void*>(end()), static_cast<const void*>(values.data()), values.size_bytes());
        size_ += values.size();
    }
    SEMPER_INLINE void clear() { size_ = 0; }

private:
    block memory_;
    std::size_t size_ = 0;
};

}  // namespace semper::detail
