// A stand-in for the state store that keeps a few bits for each state (Holzmann, "An improved protocol reachability
// analysis technique", 1988). It may take a new state for a known one, so a search with it proves nothing.
//
// A state's four bits lie in one cache line, so that it costs one miss. Only the queue has whole images.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/block.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/search/image_batch.hpp>

#include <algorithm>
#include <cstring>

namespace semper::detail {

/// For the algorithms that it cannot serve.
SEMPER_COLD inline void refuse_bitstate(const options& limits) {
    if (limits.bitstate != 0)
        refuse_argument({"this needs the states themselves, which options::bitstate does not keep; it serves only "
                         "explore, and the check of an invariant without unconditional fairness"});
}

class bitstate {
public:
    SEMPER_COLD bitstate(budget& payer, std::size_t bytes) : bits_(payer), hashes_(payer), queue_(payer) {
        bits_.grow_zeroed(std::max<std::size_t>(bytes, 64));
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// As `state_store::insert`.
    SEMPER_HOT void insert(const image_batch& images, buffer<u32>& fresh) {
        if (images.stride() > stride_) widen(images.stride());
        hashes_.resize(images.size());
        for (std::size_t i = 0; i < images.size(); ++i) {
            u64 hash = 0;
            for (std::size_t w = 0; w < stride_; ++w) hash += mix(mix(images.row(i)[w], 0xA0761D6478BD642F + 2 * w));
            __builtin_prefetch(line(hashes_[i] = mix(hash + 1)));
        }
        for (u32 i = 0; i < images.size(); ++i) {
            u64* const words = line(hashes_[i]);
            u64 unset = 0;
            for (u64 places = mix(hashes_[i]), left = 4; left > 0; --left, places >>= 9) {
                unset |= ~words[places / 64 % 8] & u64{1} << places % 64;
                words[places / 64 % 8] |= u64{1} << places % 64;
            }
            if (unset == 0) continue;
            queue_.append(images[i]);
            fresh.push_back(i);
            ++size_;
        }
    }

    SEMPER_COLD void load(std::size_t first, std::size_t count, image_batch& images) const {
        images.reshape(count, stride_);
        std::memcpy(images.row(0), queue_.data() + (first - origin_) * stride_, 8 * count * stride_);
    }

    SEMPER_COLD void forget_before(std::size_t number) {
        const std::size_t dead = (number - origin_) * stride_;
        if (dead < queue_.size() / 4) return;
        std::memmove(queue_.data(), queue_.data() + dead, 8 * (queue_.size() - dead));
        queue_.resize(queue_.size() - dead);
        origin_ = number;
    }

private:
    [[nodiscard]] SEMPER_INLINE u64* line(u64 hash) const {
        return static_cast<u64*>(bits_.data()) + 8 * scaled(hash, bits_.size() / 64);
    }

    SEMPER_COLD void widen(std::size_t stride) {
        buffer<u64> wider(queue_.payer(), (size_ - origin_) * stride, 0);
        for (std::size_t i = 0; i < size_ - origin_; ++i)
            std::memcpy(&wider[i * stride], &queue_[i * stride_], 8 * stride_);
        queue_ = std::move(wider);
        stride_ = stride;
    }

    block bits_;
    buffer<u64> hashes_, queue_;
    std::size_t size_ = 0, stride_ = 0;
    std::size_t origin_ = 0;  // the number of the queue's first state
};

}  // namespace semper::detail
