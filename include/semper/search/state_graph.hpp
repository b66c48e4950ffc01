// A model's states and transitions as a graph of numbers, built as far as it is asked for.
//
// The user's code runs once for each state, in batches. All that the later algorithms need of a state is then a bit
// for each condition, and of a transition, its action's class.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/bitstate.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/level_counter.hpp>
#include <semper/search/route.hpp>
#include <semper/search/state_store.hpp>

#include <algorithm>
#include <vector>

namespace semper::detail {

class state_graph : public digraph {
public:
    /// The columns of `labels`. Those after the conditions' belong to whoever adds them.
    static constexpr u32 labelled = 0, terminal = 1, first_condition = 2;

    SEMPER_COLD state_graph(expander& user_code, statistics& counts)
        : digraph(user_code.model.payer()), with(user_code), stats(counts), classes(payer()), store_(payer(), true),
          images_(payer()), fresh_(payer()), positions_(payer()), wanted_(payer()) {
        for (u32 i = 0; i < first_condition + with.tests.size(); ++i) add_label(node_set(payer()));
        refuse_bitstate(payer().limits());
        with.start();
        wanted_.resize(with.on.found_count);
        store_.insert(with.on.images, positions_, wanted_.data());
        wanted_.clear();
        add_states();
        level_.end = size();
        if (size() > payer().limits().max_states) cut_ = limit::states;
    }

    expander& with;
    statistics& stats;
    buffer<u32> classes;  ///< By edge, if actions have tests.
    std::vector<node_set> labels;

    [[nodiscard]] budget& payer() const { return out.payer(); }
    /// The initial states have the lowest numbers.
    [[nodiscard]] u32 initial_count() const { return positions_.count(); }
    /// Of an initial state, among all that the model lists.
    [[nodiscard]] u32 position_of(u32 state) const { return positions_[state]; }
    /// Why states are no longer expanded but only labelled, if that is so.
    [[nodiscard]] limit cut() const { return cut_; }
    [[nodiscard]] bool is_complete() const { return expanded_ == size(); }
    [[nodiscard]] SEMPER_INLINE u32 class_of(u32 edge) const { return classes.empty() ? 0 : classes[edge]; }

    SEMPER_COLD u32 add_label(node_set set) {
        labels.push_back(std::move(set));
        return static_cast<u32>(labels.size() - 1);
    }

    /// Asks for a state to be expanded by the next `fulfil`.
    SEMPER_INLINE void request(u32 state) {
        if (out[state].last != 0 || is_expanded(state)) return;
        // Only breadth-first order shows which states lie within a limit on depth.
        if (payer().limits().max_depth != unlimited) request_below(state + 1);
        else enqueue(state);
    }

    SEMPER_SHARED void fulfil() {
        while (next_ < wanted_.size()) {
            const u32* states = wanted_.data() + next_;
            if (with.helpers() != nullptr && share(states)) continue;
            store_.load(states, 0, next_batch(states, with.batch_size()), images_);
            try {
                with.label(images_);
                if (cut_ == limit::no_limit && level_.depth >= payer().limits().max_depth) cut_ = limit::depth;
                if (cut_ == limit::no_limit) with.expand();
            } catch (fault& error) {
                const grace for_trace(payer());
                error.way = route_along(path_to(*this, initial_count(), states[error.source]));
                throw;
            }
            if (cut_ == limit::no_limit) add_edges(states);
            const bool knows_ends = is_expanded(states[0]) || with.tests.need_successors();
            note_labels(states, images_.size(), knows_ends ? with.on.terminal : 0, with.truths.data());
            next_ += images_.size();
        }
        wanted_.clear();
        next_ = 0;
        if (is_complete()) store_.close();
    }

    /// Goes on breadth-first until `count` states have been visited. Returns whether more could be.
    SEMPER_SHARED bool explore(std::size_t count) {
        while (requested_ < std::min<std::size_t>(count, size())) {
            request_below(static_cast<u32>(std::min<std::size_t>({count, size(), requested_ + stretch()})));
            fulfil();
        }
        return requested_ < size();
    }

    /// Expands about `count` more states, nearest first.
    SEMPER_COLD void explore_further(std::size_t count) {
        for (count += expanded_; expanded_ < count && !is_complete() && cut_ == limit::no_limit;)
            explore(requested_ + 64);
    }

    /// Whether it was closed for lack of room. An automaton that was growing then can only be destroyed.
    [[nodiscard]] bool is_out_of_room() const { return is_out_of_room_; }

    /// Expands no more states, and frees what only that needs.
    SEMPER_COLD void close(limit why) {
        if (cut_ == limit::no_limit) cut_ = why;
        is_out_of_room_ = why != limit::no_limit && why != limit::states;
        store_.close();
    }

    /// The images of `count` states, from `first` on.
    void load(std::size_t first, std::size_t count, image_batch& images) { store_.load(nullptr, first, count, images); }

    SEMPER_COLD route route_along(const path& way) {
        route along(payer());
        along.choices.push_back(positions_[way.start]);
        along.states.push_back(way.start);
        for (const u32 edge : way.edges) {
            along.choices.push_back(edge - out[along.states.back()].first);
            along.states.push_back(targets[edge]);
        }
        store_.load(along.states.data(), 0, along.states.size(), along.expected);
        along.ends_expanded = is_expanded(along.states.back()) || with.tests.need_successors();
        return along;
    }

    /// Completes `stats`.
    SEMPER_COLD void count() {
        stats.complete = is_complete();
        if (in_order_) return;
        path_search search;
        search.find(*this, 0, initial_count(), [](u32) { return turn::follow; });
        stats.depth = search.level.depth;
    }

    /// Where states were expanded out of order, depth is known only after `count`. Till then this stands in.
    void estimate_depth(std::size_t depth) {
        if (!in_order_) stats.depth = std::max(stats.depth, depth);
    }

    /// How many states to ask for at a time.
    [[nodiscard]] std::size_t stretch() const {
        const auto threads = static_cast<std::size_t>(payer().limits().threads);
        return threads == 1 ? 256 : std::min<std::size_t>(size() / 8 + 256, 8192 * threads);
    }

    // For a crew too.

    /// Adds the states that the store has gained.
    SEMPER_SHARED void add_states() {
        if (set_words(store_.size()) > labels.back().size())
            for (node_set& column : labels) column.resize(set_words(store_.size()), 0);
        out.resize(store_.size(), {});
        stats.states = size();
    }

    /// For up to 64 states: `ends` are the terminal ones, and `truths` has those that satisfy each condition.
    SEMPER_SHARED void note_labels(const u32* states, std::size_t count, u64 ends, const u64* truths) {
        const auto note = [&](u32 column, u64 bits) {
            for (node_set& set = labels[column]; bits != 0; bits &= bits - 1) add(set, states[lowest_bit(bits)]);
        };
        for (u32 c = 0; c < with.tests.size(); ++c) note(first_condition + c, truths[c]);
        note(terminal, ends);
        note(labelled, low_bits(count));
        payer().spend(count);
    }

private:
    SEMPER_INLINE void enqueue(u32 state) {
        wanted_.push_back(state);
        out[state].last = 1;  // still no edges, as `first` is `none`
    }

    SEMPER_SHARED void request_below(u32 end) {
        for (; requested_ < end; ++requested_)
            if (out[requested_].last == 0 && !is_expanded(requested_)) enqueue(requested_);
    }

    /// The size of the batch that starts at `states`. While they come in order, a batch lies within one level.
    std::size_t next_batch(const u32* states, std::size_t most) {
        std::size_t count = std::min(most, wanted_.size() - next_);
        if (!in_order_ || cut_ != limit::no_limit) return count;
        level_.reach(expanded_, size());
        count = std::min<std::size_t>(count, level_.end - expanded_);
        for (u32 i = 0; i < count; ++i) in_order_ &= states[i] < level_.end;
        return count;
    }

    SEMPER_COLD bool share(const u32* states) {
        if (cut_ != limit::no_limit) return false;
        const std::size_t count = next_batch(states, stretch());
        if (level_.depth >= payer().limits().max_depth) return false;
        const std::size_t done = with.helpers()->expand(*this, store_, states, count);
        next_ += done;
        note_expanded(done);
        return done > 0;
    }

    void note_expanded(std::size_t count) {
        expanded_ += static_cast<u32>(count);
        if (in_order_) level_.note_depth(size(), stats);
    }

    void add_edges(const u32* states) {
        const bench& on = with.on;
        const u32 first = targets.count();
        if (first + on.found_count >= none) throw limit_reached{limit::numbers};
        targets.reserve(first + on.found_count);
        if (with.actions.has_tests()) classes.reserve(first + on.found_count);
        store_.insert(with.on.images, fresh_, targets.end());
        if (store_.size() > payer().limits().max_states) {
            cut_ = limit::states;
            return;
        }
        add_states();
        targets.resize(first + on.found_count);
        if (with.actions.has_tests()) classes.append(with.classes);
        for (std::size_t i = 0; i < on.source_count; ++i)
            out[states[i]] = {first + on.starts[i], first + on.starts[i + 1]};
        note_expanded(on.source_count);
        on.count_into(stats);
    }

    state_store store_;
    image_batch images_;
    buffer<u32> fresh_;
    buffer<u32> positions_;  // of the distinct initial states among all that the model lists
    buffer<u32> wanted_;
    std::size_t next_ = 0;  // in `wanted_`
    u32 requested_ = 0, expanded_ = 0;
    level_counter level_;
    limit cut_ = limit::no_limit;
    bool in_order_ = true, is_out_of_room_ = false;
};

}  // namespace semper::detail
