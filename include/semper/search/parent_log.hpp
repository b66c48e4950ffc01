// Remembers how a breadth-first search reached each state, in about a byte.
//
// States are numbered as they are found and expanded in that order, so each one's parent is the same as the last
// one's, or a little later. A byte holds that gap and the state's position among its parent's successors. A value
// that does not fit goes on a side list. One backward scan then gives the choices that lead to any state.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <cstring>

namespace semper::detail {

class parent_log {
public:
    explicit parent_log(budget& payer) : bytes_(payer), large_(payer), owners_(payer) {}

    /// Notes the distinct initial states, by their positions.
    void start(const buffer<u32>& fresh) {
        for (const u32 position : fresh) large_.push_back(position);
        initial_ = fresh.size();
    }

    /// Notes the successors on the bench that were `fresh`. Its first source is state `first`.
    SEMPER_HOT void add(const bench& on, std::size_t first, const buffer<u32>& fresh) {
        // Each source writes its index over its successors and beyond, which takes no branch for most.
        owners_.resize(on.found_count + 32);
        u8* const owners = owners_.data();
        for (std::size_t i = 0; i < on.source_count; ++i)
            for (std::size_t at = on.starts[i];; at += 32) {
                std::memset(owners + at, static_cast<int>(i), 32);
                if (at + 32 >= on.starts[i + 1]) break;
            }

        add(first, on.starts, fresh, [&](std::size_t i) __attribute__((always_inline)) { return owners[fresh[i]]; });
    }

    /// The same for any sources, whose successors begin at `starts`. `source_of(i)` is the one that found `fresh[i]`.
    template <class Source>
    SEMPER_INLINE void add(std::size_t first, const u32* starts, const buffer<u32>& fresh, const Source& source_of) {
        const std::size_t count = fresh.size();
        bytes_.resize(bytes_.size() + count);
        u8* const out = bytes_.end() - count;
        u64 last = last_parent_;
        for (std::size_t i = 0; i < count; ++i) {
            const u64 source = source_of(i), parent = first + source;
            u64 gap = parent - last, choice = fresh[i] - starts[source];
            if (gap >= gap_escape || choice >= choice_escape) [[unlikely]] {
                if (gap >= gap_escape) large_.push_back(std::exchange(gap, gap_escape));
                if (choice >= choice_escape) large_.push_back(std::exchange(choice, choice_escape));
            }
            out[i] = static_cast<u8>(gap << 5 | choice);
            last = parent;
        }
        last_parent_ = last;
    }

    SEMPER_COLD route route_to(std::size_t state) const {
        route way(bytes_.payer());
        std::size_t large = large_.size();
        u64 parent = last_parent_;
        for (std::size_t at = initial_ + bytes_.size(); state >= initial_;) {
            const u8 byte = bytes_[--at - initial_];
            const u64 choice = byte % 32 == choice_escape ? large_[--large] : byte % 32;
            const u64 gap = byte / 32 == gap_escape ? large_[--large] : byte / 32;
            if (at == state) {
                way.choices.push_back(static_cast<u32>(choice));
                state = parent;
            }
            parent -= gap;
        }
        way.choices.push_back(static_cast<u32>(large_[state]));
        way.reverse();
        return way;
    }

private:
    static constexpr u64 gap_escape = 7, choice_escape = 31;

    buffer<u8> bytes_;
    buffer<u64> large_;  // starts with the initial states' positions
    buffer<u8> owners_;
    std::size_t initial_ = 0;
    u64 last_parent_ = 0;
};

}  // namespace semper::detail
