// Trace inclusion in a specification that behaves deterministically: a breadth-first search of the pairs of a state
// and the specification's set, which keeps no transitions. A pair's image is the state's after one more word.
#pragma once

#include <semper/check/side.hpp>
#include <semper/check/subsets.hpp>
#include <semper/core/base.hpp>
#include <semper/search/level_counter.hpp>
#include <semper/search/parent_log.hpp>
#include <semper/search/route.hpp>
#include <semper/search/state_store.hpp>

#include <algorithm>
#include <optional>

namespace semper::detail {

/// How far a search for a trace that the specification lacks has come.
enum class stage : u8 { going, included, refuted, given_up };

class inclusion_sweep {
public:
    SEMPER_COLD inclusion_sweep(side& implementation, subsets& allowed)
        : side_(implementation), with_(implementation.with), allowed_(allowed), payer_(implementation.payer()),
          store_(payer_, false), log_(payer_), pairs_(payer_), sources_(payer_), fresh_(payer_), colours_(payer_),
          recent_(payer_, memo_size, {~u64{0}, 0}) {}

    statistics stats;
    std::optional<route> counterexample;

    /// Looks at pairs until `enough` have been. It gives up once antichains would do better, or a silent cycle could
    /// matter.
    SEMPER_SHARED stage run(std::size_t enough) {
        stage now = stage::going;
        side_.guard([&] {
            if (store_.size() == 0) now = start();
            while (now == stage::going && next_ < std::min(store_.size(), enough)) now = expand();
        });
        return now == stage::going && next_ == store_.size() ? stage::included : now;
    }

private:
    static constexpr u32 refused = none, too_hard = none - 1, memo_size = 1024;

    struct memo {
        u64 step;  // a letter and a set
        u32 after;
    };

    SEMPER_COLD stage start() {
        with_.start();
        sets_[0] = subsets::root;
        with_.on.source_count = 1;
        with_.on.starts[0] = 0;
        with_.on.starts[1] = static_cast<u32>(with_.on.found_count);
        const stage now = insert_found(true);
        log_.start(fresh_);
        level_.end = store_.size();
        return now;
    }

    SEMPER_INLINE stage expand() {
        level_.reach(next_, store_.size());
        if (store_.size() > payer_.limits().max_states) throw limit_reached{limit::states};
        if (level_.depth >= payer_.limits().max_depth) throw limit_reached{limit::depth};
        const std::size_t count = std::min(with_.batch_size(), level_.end - next_);
        store_.load(nullptr, next_, count, pairs_);
        sources_.reshape(count, pairs_.stride() - 1);
        for (std::size_t i = 0; i < count; ++i) {
            sets_[i] = static_cast<u32>(*pairs_.row(i));
            copy(pairs_.row(i) + 1, sources_.row(i), sources_.stride());
        }
        try {
            with_.label(sources_);
            with_.expand();
        } catch (fault& error) {
            error.way = route_to(error.source);
            throw;
        }
        const bench& on = with_.on;
        for (u64 left = allowed_.is_infinite ? on.terminal : 0; left != 0; left &= left - 1)
            if (const u32 i = lowest_bit(left); !allowed_.can_rest(sets_[i])) return refute(route_to(i));
        if (const stage now = insert_found(false); now != stage::going) return now;
        log_.add(on, next_, fresh_);
        on.count_into(stats);
        level_.note_depth(store_.size(), stats);
        payer_.spend(on.found_count / 8);
        store_.forget_before(next_ += count);
        return stage::going;
    }

    /// In blocks that may run over into the slack, which is faster than to count words.
    SEMPER_INLINE static void copy(const u64* from, u64* to, std::size_t words) {
        for (std::size_t at = 0; at < words; at += image_batch::slack)
            __builtin_memcpy(to + at, from + at, 8 * image_batch::slack);
    }

    SEMPER_SHARED stage insert_found(bool is_start) {
        const bench& on = with_.on;
        if ((is_start || side_.sees_atoms()) && !find_colours(is_start)) return stage::given_up;
        const u32* const shown = is_start || side_.sees_atoms() ? colours_.data() : with_.classes.data();
        const std::size_t words = on.images.stride();
        pairs_.reshape(on.found_count, words + 1);
        const u64* from = on.images.row(0);
        u64* to = pairs_.row(0);
        memo* const recent = recent_.data();
        for (std::size_t source = 0, i = 0; source < on.source_count; ++source) {
            const u32 set = sets_[source];
            for (const u32 end = on.starts[source + 1]; i < end; ++i, from += words, to += words + 1) {
                const u64 step = make_move(shown[i], set);
                memo& known = recent[step * 0x9E3779B97F4A7C15 >> 54];
                if (known.step != step) [[unlikely]] {
                    const u32 next = after(set, shown[i]);
                    if (next == too_hard) return stage::given_up;
                    if (next == refused) return refute(route_beyond(is_start, source, i));
                    known = {step, next};
                }
                *to = known.after;
                copy(from, to + 1, words);
            }
        }
        store_.insert(pairs_, fresh_);
        stats.states = store_.size();
        return stage::going;
    }

    /// False if the user's code throws: the other search finds out where.
    bool find_colours(bool is_start) {
        colours_.clear();
        colours_.resize(with_.on.found_count, letters::begin);
        try {
            if (side_.sees_atoms()) side_.colour_images(with_.on.images, colours_.data());
        } catch (...) {
            current_cause(payer_);
            return false;
        }
        if (!is_start)
            for (const u32 position : with_.on.cuts) colours_[position] = none;
        return true;
    }

    /// A transition that is cut off has its source for a target, so it leads back to the same pair.
    SEMPER_SHARED u32 after(u32 set, u32 shown) {
        if (shown == none) return set;
        u32 letter = letters::plain(shown);
        if (side_.sees_atoms() && set != subsets::root) letter = side_.words.change(allowed_.colour(set), letter);
        if (letter == letters::silent && allowed_.is_infinite && !allowed_.can_rest(set)) return too_hard;
        const u32 next = allowed_.after(set, letter);
        return allowed_.overlap() ? too_hard : next;
    }

    SEMPER_COLD route route_to(std::size_t source) {
        const grace for_trace(payer_);
        route way = log_.route_to(next_ + source);
        way.expected.assign(sources_[source]);
        way.ends_expanded = true;
        return way;
    }

    SEMPER_COLD route route_beyond(bool is_start, std::size_t source, std::size_t found) {
        const grace for_trace(payer_);
        route way = is_start ? route(payer_) : log_.route_to(next_ + source);
        way.choices.push_back(static_cast<u32>(found - with_.on.starts[source]));
        way.expected.assign(with_.on.images[found]);
        return way;
    }

    stage refute(route way) {
        counterexample.emplace(std::move(way));
        return stage::refuted;
    }

    side& side_;
    expander& with_;
    subsets& allowed_;
    budget& payer_;
    state_store store_;
    parent_log log_;
    image_batch pairs_, sources_;
    buffer<u32> fresh_, colours_;
    buffer<memo> recent_;
    u32 sets_[max_batch] = {};  // of the sources
    std::size_t next_ = 0;
    level_counter level_;
};

}  // namespace semper::detail
