// Breadth-first search that keeps no transitions: it counts a model, or finds a nearest state of some kind.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/level_counter.hpp>
#include <semper/search/parent_log.hpp>
#include <semper/search/route.hpp>
#include <semper/search/state_store.hpp>

#include <algorithm>

namespace semper::detail {

class sweep {
public:
    explicit sweep(expander& with)
        : with_(with), payer_(with.model.payer()), store_(payer_, false), log_(payer_), images_(payer_),
          fresh_(payer_) {
        if (payer_.limits().bitstate != 0) store_.keep_bits_only(payer_.limits().bitstate);
        with_.start();
        store_.insert(with_.on.images, fresh_);
        log_.start(fresh_);
        level_.end = std::min(store_.size(), payer_.limits().max_states);
        count_states();
    }

    /// The limit that has kept, or may have kept, some state from being expanded.
    [[nodiscard]] limit cut() const { return cut_; }
    /// How many states have been looked at.
    [[nodiscard]] std::size_t progress() const { return next_; }

    /// Goes on to the next state in which condition 0 is false, and returns its number. Returns `unlimited` if
    /// there is none, or once `enough` states have been looked at. Unless `looking`, it stops at no state.
    SEMPER_SHARED std::size_t run(bool looking, std::size_t enough = unlimited) {
        statistics& stats = payer_.stats;
        while (next_ < std::min(stats.states, enough)) {
            level_.reach(next_, stats.states);
            if (with_.helpers() != nullptr && share(looking, enough)) continue;
            const std::size_t count = std::min(with_.batch_size(), level_.end - next_);
            store_.load(nullptr, next_, count, images_);
            try {
                with_.label(images_);
                if (const u64 hits = looking ? ~with_.truths[0] & low_bits(count) : 0) return next_ + lowest_bit(hits);
                if (cut_ == limit::no_limit && level_.depth >= payer_.limits().max_depth) cut_ = limit::depth;
                if (cut_ == limit::no_limit) expand();
                else payer_.spend(count);
            } catch (fault& error) {
                error.way = route_to(next_ + error.source);
                throw;
            }
            next_ += count;
            store_.forget_before(next_);
        }
        if (next_ == stats.states && cut_ == limit::no_limit && payer_.limits().bitstate != 0) cut_ = limit::bitstate;
        stats.complete = next_ == stats.states && cut_ == limit::no_limit;
        return unlimited;
    }

    SEMPER_COLD route route_to(std::size_t state) {
        const grace for_trace(payer_);
        route way = log_.route_to(state);
        if (state >= next_) store_.load(nullptr, state, 1, way.expected);
        way.ends_expanded = with_.tests.need_successors();
        return way;
    }

private:
    SEMPER_COLD bool share(bool looking, std::size_t enough) {
        if (cut_ != limit::no_limit || level_.depth >= payer_.limits().max_depth) return false;
        const std::size_t done =
            with_.helpers()->sweep(store_, log_, next_, std::min(level_.end, enough) - next_, looking);
        next_ += done;
        store_.forget_before(next_);
        count_states();
        return done > 0;
    }

    SEMPER_INLINE void expand() {
        const bench& on = with_.on;
        with_.expand();
        store_.insert(with_.on.images, fresh_);
        log_.add(on, next_, fresh_);
        on.count_into(payer_.stats);
        count_states();
        payer_.spend(on.found_count / 8);
    }

    SEMPER_INLINE void count_states() {
        payer_.stats.states = std::min(store_.size(), payer_.limits().max_states);
        if (store_.size() > payer_.stats.states) cut_ = limit::states;
        level_.note_depth(payer_.stats.states, payer_.stats);
    }

    expander& with_;
    budget& payer_;
    state_store store_;
    parent_log log_;
    image_batch images_;
    buffer<u32> fresh_;
    std::size_t next_ = 0;
    level_counter level_;
    limit cut_ = limit::no_limit;
};

}  // namespace semper::detail
