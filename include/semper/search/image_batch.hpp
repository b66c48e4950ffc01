// States with their types erased. A state's image is its exact identity as words; zeros at the end do not count.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace semper::detail {

/// Images in rows of one length.
class image_batch {
public:
    /// Vector code may touch this many words past the last row.
    static constexpr std::size_t slack = 4;

    explicit image_batch(budget& payer) : words_(payer) {}

    [[nodiscard]] SEMPER_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] SEMPER_INLINE std::size_t stride() const { return stride_; }
    [[nodiscard]] SEMPER_INLINE u64* row(std::size_t i) { return rows_ + i * stride_; }
    [[nodiscard]] SEMPER_INLINE const u64* row(std::size_t i) const { return rows_ + i * stride_; }
    std::span<const u64> operator[](std::size_t i) const { return {row(i), stride_}; }

    /// Rows are kept if the stride stays the same. New rows are not initialised.
    SEMPER_INLINE void reshape(std::size_t size, std::size_t stride) {
        words_.resize(size * stride + slack);
        borrow(words_.data(), size, stride);
    }

    /// Stands for rows that lie elsewhere, with `slack` after them.
    SEMPER_INLINE void borrow(u64* rows, std::size_t size, std::size_t stride) {
        rows_ = rows;
        size_ = size;
        stride_ = stride;
    }

    SEMPER_SHARED void assign(std::span<const u64> image) {
        reshape(1, image.size());
        std::copy(image.begin(), image.end(), row(0));
    }

private:
    buffer<u64> words_;
    u64* rows_ = nullptr;
    std::size_t size_ = 0, stride_ = 0;
};

/// The one form of an image, whatever the stride of its batch.
inline std::span<const u64> without_end_zeros(std::span<const u64> image) {
    std::size_t size = image.size();
    while (size > 0 && image[size - 1] == 0) --size;
    return image.first(size);
}

SEMPER_SHARED inline bool same_image(std::span<const u64> a, std::span<const u64> b) {
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i)
        if ((i < a.size() ? a[i] : 0) != (i < b.size() ? b[i] : 0)) return false;
    return true;
}

}  // namespace semper::detail
