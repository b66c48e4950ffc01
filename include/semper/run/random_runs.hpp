// Seeded random runs of a model, and what they cover. The method is QuickCheck's (Claessen and Hughes, ICFP 2000).
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/interner.hpp>
#include <semper/run/random.hpp>
#include <semper/run/random_result.hpp>
#include <semper/run/run_player.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace semper::detail {

/// Counts distinct states, and actions by the names that text has for them.
class coverage_meter {
public:
    SEMPER_COLD coverage_meter(space& model, random_coverage& out)
        : space_(model), out_(out), names_(model.schemas()), states_(model.payer()) {
        const schema& type = *names_.action;
        if (is_described())
            for (const std::string& each : names_.more->action_names) out.actions.push_back({each});
        else if (type.kind() == value_kind::variant)
            for (std::size_t i = 0; i < type.child_count(); ++i) out.actions.push_back({type.child_name(i)});
        else
            for (const enumerator& each : type.enumerators()) out.actions.push_back({std::string(each.name)});
    }

    void note_state(std::span<const u64> image) {
        if (out_.states < random_coverage::max_states) states_.intern(without_end_zeros(image));
        out_.states = space_.payer().stats.states = states_.size();
    }

    void note_step(run_player& player) {
        space_.payer().stats.transitions = ++out_.steps;
        for (std::size_t name = 0; name < out_.actions.size(); ++name)
            if (bears(player.taken.actions[0], name)) ++out_.actions[name].taken;
        if (out_.states < random_coverage::max_states) note_state(player.last_image());
    }

private:
    [[nodiscard]] bool is_described() const { return names_.more && !names_.more->action_names.empty(); }

    bool bears(const void* action, std::size_t name) const {
        if (is_described()) return names_.more->bears_name(action, name);
        const schema& type = *names_.action;
        if (type.kind() == value_kind::variant) return type.held(action) == name;
        return type.integer(action) == type.enumerators()[name].value;
    }

    space& space_;
    random_coverage& out_;
    model_schemas names_;
    interner<u64> states_;
};

class random_runs {
public:
    /// A run stops where this many generated inputs in a row are refused, and the model offers nothing itself.
    static constexpr std::size_t max_refusals = 1000;

    random_runs(run_player& player, space& model, const input_rules& rules, random_coverage& out)
        : player_(player), rules_(rules), out_(out), meter_(model, out) {}

    u32 first = 0;  ///< The initial state of the last run.

    /// Stops at the first run that fails, which the player then has.
    run_fault play(const random_options& settings) {
        random_source seeds(settings.seed);
        for (std::size_t i = 1; i <= settings.runs; ++i) {
            const auto length = static_cast<std::size_t>((wide_integer{settings.steps} * i - 1) / settings.runs + 1);
            if (const run_fault fault = play_one(random_source(seeds.bits()), length); fault != run_fault::no_fault)
                return fault;
        }
        return run_fault::no_fault;
    }

private:
    run_fault play_one(random_source random, std::size_t length) {
        ++out_.runs;
        first = static_cast<u32>(random.below(player_.starts.found_count));
        meter_.note_state(player_.starts.images[first]);
        return player_.play(first, [&] {
            const bool has_room = player_.inputs.size() < length;
            if (has_room && advance(random)) {
                meter_.note_step(player_);
                out_.longest = std::max(out_.longest, player_.inputs.size());
                return true;
            }
            if (has_room) ++out_.stuck;
            if (player_.judge && !player_.judge->accepts_end()) ++out_.undecided;
            return false;
        });
    }

    [[nodiscard]] u32 weight_of(u32 position) const {
        if (!player_.is_open(position)) return 0;
        for (std::size_t i = rules_.weights.size(); i-- > 0;)
            if (rules_.weights[i].actions->test(player_.offered.actions[position], 0, 1) != 0)
                return rules_.weights[i].weight;
        return 1;
    }

    bool advance(random_source& random) {
        const auto listed = static_cast<u32>(player_.offered.found_count);
        weights_.clear();
        for (u32 i = 0; i < listed; ++i) weights_.push_back(weight_of(i));
        for (const auto& each : rules_.generators) weights_.push_back(each.weight);
        for (std::size_t refusals = 0; has_choice(); ++out_.refused) {
            const auto choice = static_cast<u32>(random.weighted(weights_));
            if (choice < listed) {
                player_.take(choice);
                return true;
            }
            draw_tape tape;
            random_source noted(random.bits(), &tape);
            const action_ptr action = rules_.generators[choice - listed].make(noted);
            if (player_.attempt({action, 0, 0, choice - listed, std::move(tape.made)}, &random)) return true;
            if (++refusals == max_refusals) weights_.resize(listed);
        }
        return false;
    }

    [[nodiscard]] bool has_choice() const {
        return std::any_of(weights_.begin(), weights_.end(), [](u32 weight) { return weight > 0; });
    }

    run_player& player_;
    const input_rules& rules_;
    random_coverage& out_;
    coverage_meter meter_;
    std::vector<u32> weights_;  // of the offered transitions, and then of the generators
};

}  // namespace semper::detail
