// A piece of memory that is charged to a budget.
//
// A large block is mapped on its own, on Linux. It then gets huge pages, and grows and shrinks without being copied.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/engine.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace semper::detail {

class block {
public:
    static constexpr std::size_t huge_page = std::size_t{2} << 20;

    explicit block(budget& payer) : payer_(&payer) {}
    block(block&& other) noexcept
        : payer_(other.payer_), data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    SEMPER_SHARED block& operator=(block&& other) noexcept {
        std::swap(payer_, other.payer_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    SEMPER_SHARED ~block() {
        if (data_ != nullptr) clear();
    }

    [[nodiscard]] SEMPER_INLINE void* data() const { return data_; }
    [[nodiscard]] SEMPER_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] budget& payer() const { return *payer_; }

    /// Grows to at least `bytes`, and keeps the contents. If it throws, nothing has changed.
    SEMPER_ENTRY(SHARED) void grow(std::size_t bytes) {
        if (is_mapped(bytes)) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
        payer_->charge(bytes - size_);
        void* grown = is_mapped(bytes) ? map(bytes) : allocate(bytes);
        if (grown == nullptr) {
            payer_->release(bytes - size_);
            throw memory_refused();
        }
        data_ = grown;
        size_ = bytes;
    }

    /// The same, and what is added is zero.
    void grow_zeroed(std::size_t bytes) {
        const std::size_t old = size_;
        grow(bytes);
        if (!is_mapped(size_)) std::memset(static_cast<char*>(data_) + old, 0, size_ - old);
    }

    /// Gives back the whole huge pages beyond the first `bytes`.
    void trim(std::size_t bytes) {
        const std::size_t kept = (bytes / huge_page + 1) * huge_page;
        if (!is_mapped(size_) || kept >= size_) return;
        munmap(static_cast<char*>(data_) + kept, size_ - kept);
        payer_->release(size_ - kept);
        size_ = kept;
    }

    SEMPER_SHARED void clear() noexcept {
        if (is_mapped(size_)) munmap(data_, size_);
        else deallocate();
        payer_->release(size_);
        data_ = nullptr;
        size_ = 0;
    }

private:
    [[nodiscard]] bool is_spare() const { return payer_->spare != nullptr && payer_->spare->has(data_); }

    /// As `realloc`.
    void* allocate(std::size_t bytes) {
        if (data_ == nullptr && bytes == small_blocks::size && payer_->spare != nullptr)
            if (void* const taken = payer_->spare->take()) return taken;
        if (!is_spare()) return std::realloc(data_, bytes);
        void* const grown = std::malloc(bytes);
        if (grown == nullptr) return nullptr;
        std::memcpy(grown, data_, size_);
        deallocate();
        return grown;
    }

    void deallocate() noexcept {
        if (is_spare()) payer_->spare->give_back(data_);
        else std::free(data_);
    }

#ifdef __linux__
    static bool is_mapped(std::size_t bytes) { return bytes >= huge_page; }

    void* map(std::size_t bytes) {
        void* grown = is_mapped(size_)
                          ? mremap(data_, size_, bytes, MREMAP_MAYMOVE)
                          : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (grown == MAP_FAILED) return nullptr;
        madvise(grown, bytes, MADV_HUGEPAGE);
        if (data_ != nullptr && !is_mapped(size_)) {
            std::memcpy(grown, data_, size_);
            deallocate();
        }
        return grown;
    }
#else
    static bool is_mapped(std::size_t) { return false; }
    static void* map(std::size_t) { return nullptr; }
#endif

    budget* payer_;
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace semper::detail
