// Shrinks a failing run of a model. Every candidate is played, and inputs that it refuses are left out.
//
// A smaller run is shorter, or has an earlier choice at the first step where the two differ. So shrinking ends.
#pragma once

#include <semper/core/base.hpp>
#include <semper/run/random.hpp>
#include <semper/run/run_player.hpp>
#include <semper/run/shrink.hpp>

#include <algorithm>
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
    /// The steps that all candidates together may take.
    static constexpr std::size_t max_steps = 20'000'000;

    /// The player has just failed, in a run from the initial state `start`.
    run_shrinker(run_player& player, const input_rules& rules, budget& payer, u32 start, run_fault fault)
        : first(start), player_(player), rules_(rules), payer_(payer), fault_(fault), inputs_(player.inputs),
          passes_(inputs_, *this) {}

    u32 first;
    bool is_minimal = true;  ///< False if a limit ended the shrinking.

    /// Leaves the smallest failure on the player. False if the run does not fail again.
    SEMPER_COLD bool shrink() {
        if (!fails_again()) return false;
        try {
            while (passes_.remove_stretches() || simplify_start() || simplify() || passes_.remove_pairs() || merge()) {
            }
        } catch (const limit_reached&) {
            is_minimal = false;
        }
        return fails_again();
    }

    bool operator()(std::vector<played_input>& candidate) {
        steps_ += candidate.size();
        if (steps_ > max_steps) throw limit_reached{limit::numbers};
        payer_.spend(1 + candidate.size());
        if (play(candidate, candidate.size()) != fault_) return false;
        candidate = player_.inputs;
        return true;
    }

private:
    using passes = shrinker<played_input, run_shrinker>;

    /// No limit may strike within a run, since the automaton would not outlast that.
    run_fault play(const std::vector<played_input>& inputs, std::size_t count) {
        const grace whole_run(payer_);
        std::size_t next = 0;
        return player_.play(first, [&] {
            while (next < count)
                if (player_.attempt(inputs[next++])) return true;
            return false;
        });
    }

    bool fails_again() { return play(inputs_, inputs_.size()) == fault_; }

    bool simplify_start() {
        const u32 known = first;
        for (const u64 earlier : ladder(known)) {
            first = static_cast<u32>(earlier);
            try {
                if (passes_.attempt(inputs_)) return true;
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
        steps_ += at;
        play(inputs_, at);
        if (player_.run.actions.size() != at) return found;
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
        for (std::size_t at = 0; at < inputs_.size(); ++at)
            while (at < inputs_.size() && passes_.replace(at, 1, simpler(at))) found = true;
        return found;
    }

    /// One input may do the work of two, as a large coin does that of two small ones.
    bool merge() {
        const std::size_t before = inputs_.size(), reach = before <= passes::short_length ? before : 4;
        for (std::size_t at = 0; at + 1 < inputs_.size(); ++at)
            for (const played_input& other : alternatives(at, false))
                for (std::size_t gone = at + 1; gone < std::min(inputs_.size(), at + 1 + reach); ++gone)
                    passes_.attempt(passes::without(passes::without(inputs_, gone, 1), at, 1, &other));
        return inputs_.size() < before;
    }

    run_player& player_;
    const input_rules& rules_;
    budget& payer_;
    run_fault fault_;
    std::vector<played_input> inputs_;
    passes passes_;
    std::size_t steps_ = 0;
};

}  // namespace semper::detail
