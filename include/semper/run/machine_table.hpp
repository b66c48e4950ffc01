// A finite deterministic machine as numbers, and the words that reach and tell apart its states.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace semper::detail {

/// States are numbered breadth-first, from the initial one.
struct machine_table {
    struct edge {
        u32 target = none;  ///< `none` where the input is refused,
        u32 output = none;  ///< and so is this.
    };

    machine_table(budget& payer, u32 input_count) : inputs(input_count), edges(payer), shown(payer) {}

    [[nodiscard]] u32 size() const { return shown.count(); }
    [[nodiscard]] budget& payer() const { return edges.payer(); }
    [[nodiscard]] edge at(u32 state, u32 input) const { return edges[std::size_t{state} * inputs + input]; }

    u32 inputs;
    buffer<edge> edges;
    buffer<u32> shown;  ///< The output of each state of a Moore machine. For a Mealy machine all are 0.
};

/// A set of words that is closed under prefixes. Each word has a number, and the empty one has 0.
class word_tree {
public:
    explicit word_tree(budget& payer) : words_(payer), is_prefix_(payer) { extend(none, none); }

    [[nodiscard]] u32 size() const { return words_.size(); }
    [[nodiscard]] u32 without_last(u32 word) const { return words_[word][0]; }
    [[nodiscard]] u32 last(u32 word) const { return words_[word][1]; }
    [[nodiscard]] bool is_prefix(u32 word) const { return is_prefix_[word]; }

    SEMPER_SHARED u32 extend(u32 word, u32 input) {
        is_prefix_.payer().spend();
        const u32 longer = words_.intern(std::array{word, input});
        if (longer == is_prefix_.size()) is_prefix_.push_back(false);
        if (word != none) is_prefix_[word] = true;
        return longer;
    }

private:
    interner<u32> words_;
    buffer<bool> is_prefix_;
};

/// Splits the states of a complete machine until only equivalent ones are together, and keeps the word that made each
/// split (Lee and Yannakakis, "Principles and methods of testing finite state machines", 1996, II.B). For n states
/// and p inputs there are fewer than n rounds, each of about p n steps.
class splitting_tree {
public:
    struct block {
        u32 first, last;  ///< Its states, as places in the order of the leaves.
        u32 parent;
        u32 input = none;  ///< Its word is this input and then the word of the block `rest`. Either may be `none`.
        u32 rest = none;
        u32 first_child = none, children = 0;
    };

    explicit splitting_tree(const machine_table& machine)
        : blocks(machine.payer()), leaf_of(machine.payer(), machine.size(), 0), machine_(machine),
          order_(machine.payer()), place_of_(machine.payer()) {
        for (u32 state = 0; state < machine.size(); ++state) {
            order_.push_back(state);
            place_of_.push_back(state);
        }
        blocks.push_back({0, machine.size(), none});
        split(0, none, none, [&](u32 state) { return machine.shown[state]; });
        for (u32 known = 0; known != blocks.size();) {
            known = blocks.count();
            for (u32 b = 0; b < known; ++b)
                if (blocks[b].children == 0 && blocks[b].last - blocks[b].first > 1) refine(b);
        }
    }

    /// Appends the word of block `b` to `word`.
    u32 append(word_tree& tree, u32 word, u32 b) const {
        for (; b != none && blocks[b].input != none; b = blocks[b].rest) word = tree.extend(word, blocks[b].input);
        return word;
    }

    buffer<block> blocks;
    buffer<u32> leaf_of;  ///< By state.

private:
    void refine(u32 b) {
        for (u32 input = 0; input < machine_.inputs; ++input)
            if (split(b, input, none, [&](u32 state) { return machine_.at(state, input).output; })) return;
        for (u32 input = 0; input < machine_.inputs; ++input) {
            const auto place = [&](u32 state) { return place_of_[machine_.at(state, input).target]; };
            u32 low = none, high = 0;
            for (u32 i = blocks[b].first; i < blocks[b].last; ++i) {
                low = std::min(low, place(state_at(i)));
                high = std::max(high, place(state_at(i)));
            }
            u32 common = leaf_of[state_at(low)];
            while (blocks[common].last <= high) common = blocks[common].parent;
            if (blocks[common].children == 0) continue;
            split(b, input, common, [&](u32 state) { return child_at(common, place(state)); });
            return;
        }
    }

    [[nodiscard]] u32 state_at(u32 place) const { return static_cast<u32>(order_[place]); }

    [[nodiscard]] u32 child_at(u32 b, u32 place) const {
        const block* first = &blocks[blocks[b].first_child];
        return std::partition_point(first, first + blocks[b].children, [&](const block& c) { return c.last <= place; })
            ->first;
    }

    /// Gives block `b` a child for each key, unless its states all have the same.
    template <class Key>
    bool split(u32 b, u32 input, u32 rest, const Key& key) {
        const u32 first = blocks[b].first, last = blocks[b].last;
        machine_.payer().spend(last - first);
        bool differ = false;
        for (u32 i = first; i < last; ++i) {
            order_[i] = u64{key(state_at(i))} << 32 | state_at(i);
            differ = differ || order_[i] >> 32 != order_[first] >> 32;
        }
        if (differ) divide(b, input, rest);
        return differ;
    }

    void divide(u32 b, u32 input, u32 rest) {
        const u32 first = blocks[b].first, last = blocks[b].last, first_child = blocks.count();
        std::sort(order_.data() + first, order_.data() + last);
        for (u32 i = first; i < last; ++i) {
            if (i == first || order_[i] >> 32 != order_[i - 1] >> 32) blocks.push_back({i, i, b});
            ++blocks.back().last;
            place_of_[state_at(i)] = i;
            leaf_of[state_at(i)] = blocks.count() - 1;
        }
        blocks[b] = {first, last, blocks[b].parent, input, rest, first_child, blocks.count() - first_child};
    }

    const machine_table& machine_;
    buffer<u64> order_;  // a state, below the key by which it was last sorted
    buffer<u32> place_of_;
};

}  // namespace semper::detail
