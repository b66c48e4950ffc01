// Finds a product node by its automaton state and its model state.
//
// An automaton state that meets much of the model has an array over the model's states, which is fast and follows
// their order in memory. But an automaton may have very many states that each meet little. So an array may be only
// 32 times as long as the number of its pairs, and pairs beyond its end go in a hash table.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace semper::detail {

class pair_index {
public:
    explicit pair_index(budget& payer) : pairs_(payer), nodes_(payer) {}

    /// The pair's node. A pair that has none gets `next`.
    SEMPER_INLINE u32 find(u32 q, u32 state, u32 next) {
        if (q >= rows_.size() || state >= rows_[q].nodes.size()) [[unlikely]]
            return find_slowly(q, state, next);
        row& r = rows_[q];
        u32& node = r.nodes[state];
        if (node != none) return node;
        if (state < r.hashed_end) return find_slowly(q, state, next);
        ++r.count;
        return node = next;
    }

private:
    struct row {
        buffer<u32> nodes;
        u32 count = 0;
        u32 hashed_end = 0;  // above every state that went in the hash table
    };

    SEMPER_SHARED u32 find_slowly(u32 q, u32 state, u32 next) {
        while (q >= rows_.size()) rows_.push_back({buffer<u32>(nodes_.payer())});
        row& r = rows_[q];
        if (state >= r.nodes.size() && state / 32 <= r.count + 1)
            r.nodes.resize(state + std::size_t{32} + std::min<u32>(state / 4, 1 << 16), none);
        const bool fits = state < r.nodes.size();
        u32 node = next;
        if (!fits || state < r.hashed_end) {
            const u32 pair = pairs_.intern(std::array{q, state});
            if (pair == nodes_.size()) nodes_.push_back(next);
            node = nodes_[pair];
            r.hashed_end = std::max(r.hashed_end, state + 1);
        }
        if (node == next) ++r.count;
        if (fits) r.nodes[state] = node;
        return node;
    }

    std::vector<row> rows_;
    interner<u32> pairs_;
    buffer<u32> nodes_;  // by pair
};

}  // namespace semper::detail
