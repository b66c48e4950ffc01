// Shrinks a failing run of a model.
//
// A smaller run is shorter, or has an earlier choice at the first step where the two differ. So shrinking ends.
#pragma once

#include <semper/core/base.hpp>
#include <semper/run/failing_run.hpp>
#include <semper/run/random.hpp>
#include <semper/run/run_player.hpp>
#include <semper/run/shrink.hpp>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace semper::detail {

/// Numbers below `limit`: all if they are few, or else 0, a half, three quarters and so on up to the last.
inline std::vector<u64> ladder(u64 limit) {
    std::vector<u64> rungs;
    for (u64 gap = limit; gap > 0; gap = gap > 16 ? gap / 2 : gap - 1) rungs.push_back(limit - gap);
    return rungs;
}

inline u64 distance_from_simplest(draw d) { return d.value < d.simplest ? d.simplest - d.value : d.value - d.simplest; }

inline bool is_simpler(const std::vector<draw>& a, const std::vector<draw>& b) {
    if (a.size() != b.size()) return a.size() < b.size();
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), [](draw x, draw y) {
        return distance_from_simplest(x) < distance_from_simplest(y);
    });
}

class run_shrinker {
public:
    /// The player has just failed, in a run from the initial state `start`.
    run_shrinker(run_player& player, const input_rules& rules, budget& payer, u32 start, run_fault fault)
        : smallest(player, payer, start, fault), player_(player), rules_(rules), payer_(payer) {}

    failing_run smallest;
    bool is_minimal = true;  ///< False if a limit ended the shrinking.

    /// Leaves the smallest failure on the player. False if the run does not fail again.
    SEMPER_COLD bool shrink() {
        if (!smallest.fails_again()) return false;
        if (!player_.is_memoryless()) return run_passes();
        const auto found = std::pair(smallest.first, inputs_);
        smallest.remember_ends();
        if (run_passes()) return true;
        // States with one image may yet offer twins in another order, as where they have unordered containers.
        std::tie(smallest.first, smallest.inputs) = found;
        return smallest.fails_again() && run_passes();
    }

private:
    using passes = shrinker<played_input, failing_run>;

    bool run_passes() {
        passes removals(inputs_, smallest);
        try {
            while (removals.remove_stretches() || simplify_start() || simplify() || removals.remove_pairs() ||
                   merge()) {
            }
        } catch (const limit_reached&) {
            is_minimal = false;
        }
        return smallest.fails_again();
    }

    bool simplify_start() {
        u32& first = smallest.first;
        const u32 known = first;
        for (const u64 earlier : ladder(known)) {
            first = static_cast<u32>(earlier);
            try {
                if (smallest({inputs_, 0, 0})) return true;
            } catch (const limit_reached&) {
                first = known;
                throw;
            }
        }
        first = known;
        return false;
    }

    /// What the model offers in the place of input `at`: the transitions before it, or else any.
    std::vector<played_input> alternatives(std::size_t at, bool earlier_only) {
        std::vector<played_input> found;
        if (!smallest.play_first(at)) return found;
        for (const u64 position : ladder(earlier_only ? inputs_[at].position : player_.offered.found_count))
            if (position < player_.offered.found_count && player_.is_open(static_cast<u32>(position)))
                found.push_back(player_.input_at(static_cast<u32>(position)));
        return found;
    }

    /// What the generator of `input` makes of simpler choices.
    [[nodiscard]] std::vector<played_input> regenerated(const played_input& input) const {
        std::vector<played_input> found;
        const auto offer = [&](std::vector<draw> dictated) {
            draw_tape tape{std::move(dictated), {}};
            random_source random(0, &tape);
            try {
                const action_ptr action = rules_.generators[input.generator].make(random);
                if (is_simpler(tape.made, input.draws))
                    found.push_back({action, 0, input.twin, input.generator, tape.made});
            } catch (...) {  // the failure that we have is the one to report
                current_cause(payer_);
            }
        };
        const std::size_t count = std::min(input.draws.size(), passes::short_length);
        for (std::size_t i = 0; i < count; ++i) {
            const draw was = input.draws[i];
            std::vector<draw> draws = input.draws;
            for (const u64 distance : ladder(distance_from_simplest(was))) {
                draws[i].value = was.value < was.simplest ? was.simplest - distance : was.simplest + distance;
                offer(draws);
            }
            // Where the first choice is the length of a list, this drops one element, or several of one choice each.
            for (std::size_t length = 1; length <= 4 && i + length <= input.draws.size(); ++length)
                for (const u64 fewer : {u64{1}, u64{length}}) {
                    draws = input.draws;
                    const auto from = draws.begin() + static_cast<std::ptrdiff_t>(i);
                    draws.erase(from, from + static_cast<std::ptrdiff_t>(length));
                    if (i > 0) draws[0].value -= std::min(fewer, draws[0].value);
                    offer(draws);
                }
        }
        return found;
    }

    bool simplify() {
        bool found = false;
        const auto simpler = [&](std::size_t at) {
            if (inputs_[at].generator != none) return regenerated(inputs_[at]);
            return inputs_[at].position > 0 ? alternatives(at, true) : std::vector<played_input>();
        };
        const auto replace = [&](std::size_t at) {
            for (const played_input& other : simpler(at))
                if (smallest({inputs_, at, 1, &other})) return true;
            return false;
        };
        for (std::size_t at = 0; at < inputs_.size(); ++at)
            while (at < inputs_.size() && replace(at)) found = true;
        return found;
    }

    /// One input may do the work of two, as a large coin does that of two small ones.
    bool merge() {
        const std::size_t before = inputs_.size(), reach = before <= passes::short_length ? before : 4;
        for (std::size_t at = 0; at + 1 < inputs_.size(); ++at)
            for (const played_input& other : alternatives(at, false))
                for (std::size_t gone = at + 1; gone < std::min(inputs_.size(), at + 1 + reach); ++gone)
                    smallest({inputs_, at, 1, &other, gone});
        return inputs_.size() < before;
    }

    run_player& player_;
    const input_rules& rules_;
    budget& payer_;
    const std::vector<played_input>& inputs_ = smallest.inputs;
};

}  // namespace semper::detail
