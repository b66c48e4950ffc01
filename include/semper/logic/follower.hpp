// What a search needs of an automaton that follows the runs of a model.
//
// Acceptance is generalised Büchi, on transitions: a move lists the conditions that it leaves pending, and a run is
// accepting if none is pending for ever. So a cycle is if its moves' pending sets have nothing in common.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>

#include <span>

namespace semper::detail {

/// The value of a proposition in a letter that may be partial.
enum class truth : u8 { no, yes, unknown };

/// A letter is indexed by proposition. A span is valid until the next call that is not const. Once the budget has
/// thrown from a call, the object is fit only to be destroyed.
class follower {
public:
    struct move {
        u32 target;
        u32 pending;  ///< A set, 0 if empty.
        u32 guard;    ///< A set, 0 if empty, as it is where the letter has all that the state reads.
    };

    follower() = default;
    follower(const follower&) = delete;
    follower& operator=(const follower&) = delete;

    /// The conditions in a set, sorted.
    [[nodiscard]] virtual std::span<const u32> pending(u32 set) const = 0;
    /// The propositions on which `moves` and `is_settled` depend, sorted.
    virtual std::span<const u32> reads(u32 state) = 0;
    /// Appends the moves of `state` on `letter`.
    virtual void moves(u32 state, const truth* letter, buffer<move>& out) = 0;
    /// True only if `state` accepts every word that starts with a letter that agrees with `letter`.
    virtual bool is_settled(u32 state, const truth* letter) = 0;
    /// Whether `state` accepts `letter` repeated for ever. The letter must give every proposition.
    virtual bool accepts_constant(u32 state, const truth* letter) = 0;
    /// False only if no accepting cycle passes through `state`.
    virtual bool may_accept(u32 state) = 0;

protected:
    ~follower() = default;
};

}  // namespace semper::detail
