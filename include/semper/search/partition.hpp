// The classes of strong or branching bisimilarity, by signature refinement (Blom and Orzan, 2003).
//
// A node's signature is the set of its moves' letters and target blocks, and a round splits blocks by signature. The
// largest part keeps the block's number, and only the nodes with a move into another part become dirty and are looked
// at again (Jacobs and Wissmann, 2023). So a node changes block at most log n times, and with at most d moves a node
// the cost is O(d m log n). A block with a dirty node of very many moves waits until the cheaper ones are stable.
//
// For branching bisimilarity a silent move within a block is inert. It enters a signature as the number of its
// target's signature, and a node that adds nothing to that signature shares it (Martens and Laveaux, 2025). Dirt
// spreads backwards along inert moves, so the worst case is O(m n).
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/move_graph.hpp>
#include <semper/search/signature_table.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

class partition {
public:
    /// For `branching`, silent moves must lead to lower numbers.
    SEMPER_COLD partition(const move_graph& of, bool branching)
        : graph_(of), payer_(of.payer()), branching_(branching), block_of_(payer_, of.size(), 0),
          group_of_(payer_, of.size(), clean), members_(payer_), blocks_(payer_), groups_(payer_), dirty_(payer_),
          moved_(payer_), touched_(payer_), known_(payer_), in_starts_(payer_), in_moves_(payer_) {
        for (u32 level = 0; level < levels; ++level) waiting_.emplace_back(payer_);
        for (u32 node = 0; node < of.size(); ++node) members_.push_back(node);
        blocks_.push_back({0, of.size(), of.size()});
        for (soil_all(); take_cheapest(); ++round_) {
            form_groups();
            split();
            soil_predecessors();
        }
    }

    [[nodiscard]] u32 size() const { return blocks_.count(); }
    SEMPER_INLINE u32 operator[](u32 node) const { return block_of_[node]; }

    /// When two nodes were parted: the round, and the higher and the lower rank of their signatures in it. What told
    /// them apart was parted earlier, in this order. All is `none` for nodes of one class.
    [[nodiscard]] std::array<u32, 3> parting(u32 a, u32 b) const {
        const block *left = nullptr, *right = nullptr;  // the last to leave the block that both were in
        for (u32 x = block_of_[a], y = block_of_[b]; x != y;) {
            if (x > y) x = (left = &blocks_[x])->parent;
            else y = (right = &blocks_[y])->parent;
        }
        if (left == nullptr || (right != nullptr && right->round < left->round)) std::swap(left, right);
        if (left == nullptr) return {none, none, none};
        const u32 other = right != nullptr && right->round == left->round ? right->rank : left->parent_rank;
        return {left->round, std::max(left->rank, other), std::min(left->rank, other)};
    }

private:
    /// A group is a block's nodes with one signature, numbered from 1. The clean ones all have the same.
    static constexpr u32 clean = 0, pending = none, inert = none, levels = 10;

    struct block {
        std::size_t first;  // in `members_`, where nodes that have left may still be listed
        u32 listed, size;
        u32 parent = none, round = 0, rank = 0, parent_rank = 0;
        u32 level = 0, dirty = 0, largest = clean;  // for one round
    };
    struct group {
        u32 block, size;
    };

    SEMPER_INLINE void soil(u32 node) {
        block& home = blocks_[block_of_[node]];
        if (group_of_[node] != clean || home.size == 1) return;
        group_of_[node] = pending;
        const auto bits = static_cast<u32>(std::bit_width(graph_[node].size() / 64));
        home.level = std::max(home.level, (bits + 2) / 3);
        waiting_[0].push_back(node);
    }

    SEMPER_SHARED void soil_all() {
        for (u32 node = 0; node < graph_.size(); ++node) soil(node);
    }

    SEMPER_SHARED void soil_predecessors() {
        if (moved_.size() > graph_.size() / 8) return soil_all();
        if (in_starts_.empty() && !moved_.empty()) reverse_moves();
        for (const u32 node : moved_) {
            for (u32 i = in_starts_[node]; i < in_starts_[node + 1]; ++i) soil(in_moves_[i] / 2);
            if (branching_) soil(node);
        }
        for (std::size_t next = 0; branching_ && next < waiting_[0].size(); ++next) {
            const u32 node = waiting_[0][next];
            for (u32 i = in_starts_[node]; i < in_starts_[node + 1]; ++i)
                if (in_moves_[i] % 2 == 1 && block_of_[in_moves_[i] / 2] == block_of_[node]) soil(in_moves_[i] / 2);
        }
    }

    SEMPER_SHARED void reverse_moves() {
        in_starts_.resize(graph_.size() + std::size_t{2}, 0);
        in_moves_.resize(graph_.moves.size());
        for (const u64 move : graph_.moves) ++in_starts_[move_target(move) + 2];
        for (std::size_t i = 2; i < in_starts_.size(); ++i) in_starts_[i] += in_starts_[i - 1];
        for (u32 node = 0; node < graph_.size(); ++node)
            for (const u64 move : graph_[node])
                in_moves_[in_starts_[move_target(move) + 1]++] =
                    2 * node + (move_letter(move) == letters::silent ? 1 : 0);
    }

    /// Takes all the dirty nodes of the blocks of the lowest level. False if there are none.
    SEMPER_SHARED bool take_cheapest() {
        dirty_.clear();
        for (u32 level = 0; level < levels && dirty_.empty(); ++level) {
            for (const u32 node : waiting_[level]) {
                const u32 wanted = blocks_[block_of_[node]].level;
                if (wanted == level) dirty_.push_back(node);
                else waiting_[wanted].push_back(node);
            }
            waiting_[level].clear();
        }
        if (branching_) sort_distinct(dirty_);
        return !dirty_.empty();
    }

    SEMPER_SHARED void form_groups() {
        known_.restart(dirty_.size());
        groups_.resize(1);
        touched_.clear();
        for (std::size_t next = 0; next < dirty_.size();) {
            const u64* const nodes = dirty_.data() + next;
            while (next < dirty_.size() && known_.waiting() < signature_table::batch_size &&
                   sign(static_cast<u32>(dirty_[next])))
                ++next;
            payer_.spend(known_.batch.size());
            known_.drain([&](std::size_t i, std::span<const u64> signature) {
                const u32 shared = inherited(signature);
                join(static_cast<u32>(nodes[i]), shared != clean ? shared : known_.number(i, signature));
            });
        }
    }

    /// Submits a node's signature. False if that must wait, as an inert successor is in the batch.
    SEMPER_INLINE bool sign(u32 node) {
        const u32 home = block_of_[node];
        const std::size_t first = known_.batch.size();
        known_.batch.resize(first + 1 + graph_[node].size());
        u64* next = known_.batch.data() + first;
        *next++ = make_move(home, graph_.colours[node]);
        for (const u64 move : graph_[node]) {
            const u32 target = block_of_[move_target(move)];
            if (!branching_ || move_letter(move) != letters::silent || target != home) {
                *next++ = make_move(move_letter(move), target);
            } else if (group_of_[move_target(move)] != pending) {
                *next++ = make_move(inert, group_of_[move_target(move)]);
            } else {
                known_.batch.resize(first);
                return false;
            }
        }
        sort_distinct(known_.batch, first + 1);
        known_.submit();
        return true;
    }

    /// The group of the last inert successor, if its signature has all the rest of this one.
    [[nodiscard]] SEMPER_INLINE u32 inherited(std::span<const u64> signature) const {
        const u64 last = signature.back();
        if (move_letter(last) != inert || move_target(last) == clean) return clean;
        const std::span<const u64> larger = known_[move_target(last)];
        for (std::size_t i = 1; i + 1 < signature.size(); ++i)
            if (!std::binary_search(larger.begin() + 1, larger.end(), signature[i])) return clean;
        return move_target(last);
    }

    SEMPER_INLINE void join(u32 node, u32 number) {
        block& home = blocks_[block_of_[node]];
        if (number == groups_.size()) groups_.push_back({block_of_[node], 0});
        group_of_[node] = number;
        if (home.dirty++ == 0) touched_.push_back(block_of_[node]);
        if (++groups_[number].size > (home.largest == clean ? 0 : groups_[home.largest].size)) home.largest = number;
    }

    /// The block for `size` nodes that leave `parent`.
    u32 add_block(u32 parent, u32 size, u32 rank) {
        blocks_[parent].size -= size;
        blocks_.push_back({members_.size(), 0, size, parent, round_, rank, blocks_[parent].largest});
        members_.resize(members_.size() + size);
        return blocks_.count() - 1;
    }

    SEMPER_INLINE void move_to(u32 number, u32 node) {
        block& home = blocks_[number];
        members_[home.first + home.listed++] = node;
        block_of_[node] = number;
        moved_.push_back(node);
    }

    SEMPER_SHARED void split() {
        moved_.clear();
        for (const u32 home : touched_) {
            const u32 clean_count = blocks_[home].size - blocks_[home].dirty;
            if (clean_count >= groups_[blocks_[home].largest].size) blocks_[home].largest = clean;
            else if (clean_count > 0) move_clean(home, add_block(home, clean_count, clean));
        }
        for (u32 number = 1; number < groups_.size(); ++number)
            if (group& each = groups_[number]; blocks_[each.block].largest != number)
                each.block = add_block(each.block, each.size, number);
        for (const u64 each : dirty_) {
            const auto node = static_cast<u32>(each);
            const u32 home = groups_[std::exchange(group_of_[node], clean)].block;
            if (home != block_of_[node]) move_to(home, node);
        }
        for (const u32 home : touched_) blocks_[home].level = blocks_[home].dirty = blocks_[home].largest = 0;
    }

    void move_clean(u32 from, u32 to) {
        block& home = blocks_[from];
        for (const u32 node : std::span(members_.data() + home.first, std::exchange(home.listed, 0))) {
            if (block_of_[node] != from) continue;
            if (group_of_[node] == clean) move_to(to, node);
            else members_[home.first + home.listed++] = node;
        }
    }

    const move_graph& graph_;
    budget& payer_;
    bool branching_;
    u32 round_ = 0;
    buffer<u32> block_of_, group_of_, members_;
    buffer<block> blocks_;
    buffer<group> groups_;
    std::vector<buffer<u32>> waiting_;  // dirty nodes, at their block's level or below
    buffer<u64> dirty_;
    buffer<u32> moved_, touched_;
    signature_table known_;
    buffer<u32> in_starts_, in_moves_;  // twice the source, plus 1 if the move is silent
};

}  // namespace semper::detail
