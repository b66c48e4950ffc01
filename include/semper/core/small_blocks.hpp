// Room on the stack for the first bytes of a check's buffers. A check of a few states has dozens of buffers, and
// would spend a quarter of its time in `malloc` and `free`.
#pragma once

#include <semper/core/base.hpp>

#include <cstddef>
#include <cstdint>

namespace semper::detail {

/// The address sanitizer must see where each buffer ends, and a test that makes allocations fail must see each one.
#ifdef __SANITIZE_ADDRESS__
inline bool is_heap_only = true;
#elif defined(__has_feature)
inline bool is_heap_only = __has_feature(address_sanitizer);
#else
inline bool is_heap_only = false;
#endif

class small_blocks {
public:
    static constexpr std::size_t size = 256;

    /// Null if all are in use.
    SEMPER_INLINE void* take() {
        if (free_ == 0) return nullptr;
        void* const taken = bytes_[lowest_bit(free_)];
        free_ &= free_ - 1;
        return taken;
    }

    [[nodiscard]] SEMPER_INLINE bool has(const void* address) const { return offset_of(address) < sizeof bytes_; }
    SEMPER_INLINE void give_back(const void* taken) { free_ |= u64{1} << offset_of(taken) / size; }

private:
    static constexpr std::size_t count = 64;

    [[nodiscard]] SEMPER_INLINE std::size_t offset_of(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(bytes_);
    }

    u64 free_ = is_heap_only ? 0 : low_bits(count);
    alignas(std::max_align_t) unsigned char bytes_[count][size];
};

}  // namespace semper::detail
