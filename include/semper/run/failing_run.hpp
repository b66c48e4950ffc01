// The smallest failing run so far, and the test of candidates for a smaller one.
//
// A candidate costs only the steps from its first change to the first state whose end is known. Inputs that the model
// refuses are left out.
#pragma once

#include <semper/core/base.hpp>
#include <semper/run/known_ends.hpp>
#include <semper/run/run_player.hpp>
#include <semper/run/shrink.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace semper::detail {

class failing_run {
public:
    using candidate = edited_items<played_input>;

    /// The steps that all candidates together may take.
    static constexpr std::size_t max_steps = 20'000'000;

    /// The player has just failed, in a run from the initial state `start`.
    failing_run(run_player& player, budget& payer, u32 start, run_fault fault)
        : first(start), inputs(player.inputs), player_(player), payer_(payer), fault_(fault) {}

    u32 first;
    std::vector<played_input> inputs;

    /// From now on it takes the ends of candidates from earlier ones.
    void remember_ends() {
        const grace no_limits(payer_);
        ends_.emplace(inputs.size(), payer_);
        note_own_states(0);
    }

    /// Plays all of it, and forgets all ends.
    bool fails_again() {
        ends_.reset();
        shared_ = 0;
        return play({inputs, inputs.size(), 0}).fails;
    }

    /// Leaves the player after `count` inputs. False if the run ends before.
    bool play_first(std::size_t count) {
        play({inputs, count, inputs.size() - count});
        return player_.run.actions.size() == count;
    }

    /// Takes the candidate if it fails, up to the failure.
    bool operator()(const candidate& tried) {
        if (steps_ > max_steps) throw limit_reached{limit::numbers};
        payer_.spend(1 + std::exchange(unpaid_, 0));
        const trial made = play(tried);
        if (ends_) ends_->settle(made.fails ? fate::unknown : fate::passes);
        if (!made.fails) return false;
        const auto kept = static_cast<std::ptrdiff_t>(made.kept_start);
        inputs.erase(inputs.begin() + kept, inputs.end() - static_cast<std::ptrdiff_t>(made.kept_end));
        inputs.insert(inputs.begin() + kept, player_.inputs.begin() + kept, player_.inputs.end());
        shared_ = player_.inputs.size();
        if (ends_) {
            ends_->renew(inputs.size(), made.kept_end);
            note_own_states(std::min(tried.at, inputs.size()));
        }
        return true;
    }

private:
    using fate = known_ends::fate;

    struct trial {
        bool fails;
        std::size_t kept_start, kept_end;  // how many of `inputs` it had no need to play
    };

    void note_own_states(std::size_t from) {
        ends_->settle(play({inputs, from, 0}).fails ? fate::rejoins : fate::unknown);
    }

    /// No limit may strike within a run, since the automaton would not outlast that.
    trial play(const candidate& tried) {
        const grace whole_run(payer_);
        const std::size_t kept = std::min({shared_, tried.at, player_.progress.size()}), count = tried.size();
        std::size_t next = kept;
        fate known = fate::unknown;
        const auto advance = [&] {
            while (next < count) {
                const std::size_t remaining = count - next;
                if (ends_ && remaining % known_ends::spacing == 0 && remaining <= tried.kept_end() &&
                    player_.inputs.size() > kept)
                    known = ends_->visit(remaining, player_.progress.back(), player_.last_image());
                if (known != fate::unknown) break;
                if (player_.attempt(tried[next++])) return true;
            }
            return false;
        };
        shared_ = 0;
        const run_fault fault = player_.play(first, advance, kept);
        shared_ = tried.at;
        steps_ += 1 + next - kept;
        unpaid_ += next - kept;
        return {fault == fault_ || known == fate::rejoins, kept, known == fate::rejoins ? count - next : 0};
    }

    run_player& player_;
    budget& payer_;
    run_fault fault_;
    std::optional<known_ends> ends_;
    std::size_t shared_ = 0;  // how many of the first inputs the player's run has too
    std::size_t steps_ = 0, unpaid_ = 0;
};

}  // namespace semper::detail
