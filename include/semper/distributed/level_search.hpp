// Breadth-first search by several ranks, a level at a time (Stern and Dill, "Parallelizing the Murphi verifier", 1997).
//
// Each rank expands the states that it owns, and sends their successors to their owners. A level takes as many rounds
// as keep the messages short. No rank starts the next before all have finished it, so distances are exact.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/distributed/cross_check.hpp>
#include <semper/distributed/partition_store.hpp>
#include <semper/distributed/ranks.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/route.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace semper::detail {

/// Ends a search that the ranks run apart, once it would repay them to share it.
inline constexpr limit worth_sharing = limit::no_limit;

class level_search {
public:
    /// Hears of each batch, in the order of the states' numbers.
    class listener {
    public:
        virtual void note(const expander& with, bool is_expanded) = 0;

    protected:
        ~listener() = default;
    };

    /// With a listener, the transitions are kept.
    SEMPER_COLD level_search(ranks& all, expander& with, listener* graph = nullptr)
        : states(all, start(all, with), graph != nullptr), all_(all), with_(with), graph_(graph), images_(all.payer()),
          sample_(all.payer()), level_end_(states.store.size()) {
        count(all.exchange(report()));
    }

    partition_store states;

    /// The images of the initial states.
    SEMPER_COLD static const image_batch& start(ranks& all, expander& with) {
        with.model.keep_images_whole();
        try {
            with.start();
        } catch (const fault& caught) {
            throw broken_model(caught.cause);
        }
        all.agree_on(digest_of(with.on.images), "the initial states");
        return with.on.images;
    }

    /// The limit that has kept some state from being expanded.
    [[nodiscard]] limit cut() const { return cut_; }
    [[nodiscard]] bool is_over() const { return is_over_; }
    /// How many levels are done.
    [[nodiscard]] std::size_t depth() const { return depth_; }

    /// Finishes a level. If `looking`, it stops at a state in which condition 0 is false, and returns true.
    SEMPER_SHARED bool finish_level(bool looking) {
        if (all_.are_apart() && is_worth_sharing()) throw limit_reached{worth_sharing};
        for (const std::size_t level = depth_; depth_ == level;)
            if (round(looking, all_.quota())) return true;
        return false;
    }

    /// Goes on for about `count` more states, whatever the limits on time and memory: an answer must not be lost.
    SEMPER_COLD void explore_further(std::size_t count) {
        const grace for_warnings(all_.payer());
        const statistics& stats = all_.payer().stats;
        for (const std::size_t enough = stats.states + count; !is_over_ && stats.states < enough;) round(false, count);
    }

    /// The way to the state at which `finish_level` has stopped.
    SEMPER_COLD route route_to_hit() {
        u64 state = hit_;
        const u32 holder = all_.least(state);
        route way = states.route_to(holder, state);
        way.ends_expanded = with_.tests.need_successors();
        return way;
    }

    /// Throws the same fault on all ranks, if any has met one.
    SEMPER_COLD void throw_any_fault() {
        if (!has_fault_) return;
        const grace for_trace(all_.payer());
        u64 depth = fault_depth_;
        const u32 holder = all_.least(depth);
        const std::size_t state = fault_ ? fault_->source : 0;
        if (holder == all_.me()) write_text(all_.to(holder), fault_->cause);
        all_.share();
        std::string cause = read_text(all_.from(holder));
        const bool is_assertion = all_.any(holder == all_.me() && fault_->is_assertion);
        if (is_assertion && all_.size() > 1) cross_check(all_, with_, failed_);  // as it makes a verdict
        if (!is_assertion && all_.size() > 1) append(cause, {" (on rank ", holder, ")"});
        throw fault{std::move(cause), 0, states.route_to(holder, state), is_assertion};
    }

private:
    enum figure : u8 { unfinished, stored, transitions, deadlocks, hits, faults };
    /// In the figure `unfinished`, each rank with a state in this level counts this much.
    static constexpr u64 level_unit = u64{1} << 32;

    /// Returns whether some rank has stopped at a state that is sought.
    SEMPER_SHARED bool round(bool looking, std::size_t quota) {
        hit_ = unlimited;
        work(looking, quota);
        states.post();
        const ranks::figures sums = all_.exchange(report());
        states.receive();
        const bool is_hit = sums[hits] != 0, is_counted = all_.payer().limits().max_states != unlimited;
        // A rank learns of its new states only after the exchange.
        count(graph_ != nullptr || is_counted || is_hit ? all_.exchange(report()) : sums);
        states.answer();
        if (is_hit) return true;
        ++rounds_;
        if (all_.size() > 1 && (rounds_ < 64 || rounds_ % 32 == 0)) {
            cross_check(all_, with_, sample_);
            sample_.reshape(0, 1);
        }
        if (sums[unfinished] % level_unit == 0) end_level(sums[unfinished] == 0);
        return false;
    }

    void end_level(bool was_empty) {
        statistics& stats = all_.payer().stats;
        is_over_ = was_empty;
        if (!is_over_) stats.depth = depth_;
        if (!is_over_ && depth_ >= all_.payer().limits().max_depth && cut_ == limit::no_limit) cut_ = limit::depth;
        stats.complete = is_over_ && cut_ == limit::no_limit;
        ++depth_;
        level_start_ = std::exchange(level_end_, states.store.size());
    }

    /// A round costs microseconds, which a level must repay by its width, or by the slowness of the model.
    bool is_worth_sharing() {
        const std::size_t width = level_end_ - level_start_;
        if (width < 8 || width > 512) return width > 512;
        const double seconds = all_.payer().stats.time.count();
        return seconds > 0.5 && seconds > 1e-3 * static_cast<double>(depth_);
    }

    [[nodiscard]] bool expands() const {
        return cut_ == limit::no_limit && !fault_ && depth_ < all_.payer().limits().max_depth;
    }

    [[nodiscard]] ranks::figures report() const {
        return {(next_ < level_end_ ? 1 : 0) + (level_start_ < level_end_ ? level_unit : 0),
                states.store.size(),
                transitions_,
                deadlocks_,
                hit_ != unlimited ? 1U : 0U,
                fault_ ? 1U : 0U};
    }

    void count(const ranks::figures& sums) {
        statistics& stats = all_.payer().stats;
        stats.states = std::min<std::size_t>(sums[stored], all_.payer().limits().max_states);
        stats.transitions = sums[transitions];
        stats.deadlocks = sums[deadlocks];
        if (sums[hits] != 0) stats.depth = depth_;
        has_fault_ = sums[faults] != 0;
        if (cut_ == limit::no_limit && (has_fault_ || sums[stored] > stats.states)) cut_ = limit::states;
    }

    /// This rank's part of a round.
    void work(bool looking, std::size_t quota) {
        for (std::size_t done = 0; next_ < level_end_ && done < quota && hit_ == unlimited;) {
            const std::size_t count = std::min(with_.batch_size(), level_end_ - next_);
            if (!is_blind_) done += count + take_batch(count, looking);
            if (hit_ == unlimited) next_ += count;
            if (graph_ == nullptr) states.store.forget_before(next_);
        }
    }

    /// Returns the number of successors. A model often breaks in the very state that violates a property, so after a
    /// fault the states are still labelled.
    SEMPER_SHARED std::size_t take_batch(std::size_t count, bool looking) {
        states.store.load(nullptr, next_, count, images_);
        bool is_labelled = false, is_expanded = false;
        try {
            with_.label(images_);
            is_labelled = true;
            if (const u64 found = looking ? ~with_.truths[0] & low_bits(count) : 0) {
                hit_ = next_ + lowest_bit(found);
            } else if (expands()) {
                with_.expand();
                is_expanded = true;
            }
        } catch (fault& error) {
            keep(error);
        }
        all_.payer().spend(count);
        is_blind_ = !is_labelled;
        if (is_blind_) return 0;
        if (all_.are_apart()) all_.note(digest_of(with_, is_expanded));
        if (graph_ != nullptr) graph_->note(with_, is_expanded);
        if (!is_expanded) return 0;
        const bench& on = with_.on;
        transitions_ += on.found_count - on.cuts.size();
        if (on.deadlocked != 0) deadlocks_ += static_cast<std::size_t>(std::popcount(on.deadlocked));
        states.add(on);
        if (sample_.size() == 0 && all_.size() > 1) states.store.load(nullptr, next_, count, sample_);
        return on.found_count;
    }

    SEMPER_COLD void keep(fault& error) {
        if (fault_) return;
        all_.note_fault(error.cause);
        failed_.assign(images_[error.source]);
        fault_depth_ = depth_;
        error.source += next_;
        fault_.emplace(std::move(error));
    }

    ranks& all_;
    expander& with_;
    listener* graph_;
    image_batch images_, sample_, failed_{all_.payer()};
    std::optional<fault> fault_;  // whose source is a state's number
    std::size_t next_ = 0, level_start_ = 0, level_end_, depth_ = 0, hit_ = unlimited, rounds_ = 0;
    std::size_t fault_depth_ = unlimited;
    u64 transitions_ = 0, deadlocks_ = 0;
    limit cut_ = limit::no_limit;
    bool is_over_ = false, has_fault_ = false;
    bool is_blind_ = false;  // a predicate has thrown, so no later state is labelled
};

}  // namespace semper::detail
