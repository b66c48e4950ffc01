// Takes a model through one run, whose inputs someone else chooses, and tests a property on the way.
#pragma once

#include <semper/check/job.hpp>
#include <semper/check/recording.hpp>
#include <semper/core/base.hpp>
#include <semper/run/random_inputs.hpp>
#include <semper/run/run_judge.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace semper::detail {

/// What a random test needs of the model's types, beyond what a search does.
struct test_subject {
    const void* context;  ///< The first argument of the functions that take one.
    action_ptr (*keep)(const void* action);
    bool (*same_input)(const void* a, const void* b);
    /// Puts what an action makes of the bench's source in `found`. Null unless the model can try any action.
    void (*apply)(const void* context, const void* action, bench& on) = nullptr;
    bool (*is_idle)(const void* action) = nullptr;
    /// The property, if it is a predicate.
    bool (*accepts_step)(const void* context, const void* state, const void* action, const void* next) = nullptr;
    bool (*accepts_run)(const void* context, const recording& run) = nullptr;
};

/// An input, in a form that can be tried in any state.
struct played_input {
    action_ptr action;
    u32 position = 0;      ///< Among the transitions that were offered.
    u32 twin = 0;          ///< Among those with this input.
    u32 generator = none;  ///< Or else what made it, and from which choices.
    std::vector<draw> draws{};
};

enum class run_fault : u8 { no_fault, property, assertion, broken_model };

class run_player {
public:
    SEMPER_COLD run_player(job& work, const test_subject& subject, const input_rules& rules)
        : run(work.with.model), starts(work.with.model.make_bench()), offered(work.with.on),
          taken(work.with.model.make_bench()), space_(work.with.model), subject_(subject),
          knows_ends_(subject.apply == nullptr || rules.generators.empty()) {
        offered.keeps_actions = taken.keeps_actions = true;
        if (work.grouped) judge.emplace(work);
    }

    recording run;
    std::vector<played_input> inputs;  ///< Those that were not refused. The last may be one that threw.
    std::optional<run_judge> judge;
    bench starts;
    bench& offered;  ///< The transitions from the last state.
    bench taken;     ///< Has the last state as its one `found`, and the action that led to it.
    ending end = ending::cut_short;
    std::string cause;  ///< Of a fault that is not the property's.
    /// The judge's progress after each step that the property has accepted.
    std::vector<u64> progress;

    /// `advance()` takes one step by `take` or `attempt`, or returns false to stop. The run begins with the first
    /// `kept` steps of the last one, which must have been accepted.
    template <class Advance>
    run_fault play(u32 first, const Advance& advance, std::size_t kept = 0) {
        run.states.truncate(kept == 0 ? 0 : kept + 1);
        run.actions.truncate(kept);
        inputs.resize(kept);
        progress.resize(kept);
        end = ending::cut_short;
        try {
            if (kept == 0) run.states.push_back(starts.found[first]);
            if (judge) kept == 0 ? judge->start() : judge->resume(progress.back());
            while (arrive()) {
                if (!advance())
                    return subject_.accepts_run == nullptr || subject_.accepts_run(subject_.context, run)
                               ? run_fault::no_fault
                               : run_fault::property;
                if (!judge_step()) break;
                progress.push_back(judge ? judge->progress() : 0);
            }
            return run_fault::property;
        } catch (...) {
            cause = current_cause(space_.payer());
            return is_failed_assertion() ? run_fault::assertion : run_fault::broken_model;
        }
    }

    /// Whether the image of a state and the judge's progress decide what becomes of the inputs that follow.
    [[nodiscard]] bool is_memoryless() const { return !space_.has_own_identity() && subject_.accepts_run == nullptr; }

    /// Of the state that the last step has led to.
    std::span<const u64> last_image() {
        space_.encode(taken);
        return without_end_zeros(taken.images[0]);
    }

    /// Whether a run may take the offered transition at `position`.
    [[nodiscard]] bool is_open(u32 position) const {
        return !offered.is_cut(position) &&
               (subject_.is_idle == nullptr || !subject_.is_idle(offered.actions[position]));
    }

    [[nodiscard]] played_input input_at(u32 position) const {
        played_input input{subject_.keep(offered.actions[position]), position};
        for (u32 i = 0; i < position; ++i)
            if (subject_.same_input(offered.actions[i], input.action.get()) && is_open(i)) ++input.twin;
        return input;
    }

    void take(u32 position) {
        inputs.push_back(input_at(position));
        move_to(offered, position);
    }

    /// False if the input is refused. Where it has several transitions, `random` may choose one.
    bool attempt(const played_input& input, random_source* random = nullptr) {
        inputs.push_back(input);
        const bool took = input.generator != none && subject_.apply != nullptr ? apply(input) : match(random);
        if (!took) inputs.pop_back();
        return took;
    }

private:
    bool arrive() {
        space_.payer().spend();
        space::adopt(run.states, run.states.size() - 1, 1, offered);
        // A state that breaks an invariant may be one in which the model cannot run.
        const bool expands_first = judge && judge->needs_successors();
        if (expands_first) space_.expand(offered);
        if (judge && !judge->arrive(offered)) return false;
        if (!expands_first) space_.expand(offered);
        if (!judge || !knows_ends_ || offered.terminal == 0 || judge->accepts_end()) return true;
        end = ending_of(offered);
        return false;
    }

    bool judge_step() {
        if (judge) return judge->take(taken);
        return subject_.accepts_step == nullptr ||
               subject_.accepts_step(subject_.context, offered.sources[0], taken.actions[0], taken.found[0]);
    }

    bool apply(const played_input& input) {
        space::adopt(offered.sources, 0, 1, run.real);
        subject_.apply(subject_.context, input.action.get(), run.real);
        if (run.real.found_count > 0) move_to(run.real, 0);
        return run.real.found_count > 0;
    }

    /// Looks for the last of `inputs` among the offered transitions.
    bool match(random_source* random) {
        played_input& input = inputs.back();
        matches_.clear();
        for (u32 i = 0; i < offered.found_count; ++i)
            if (subject_.same_input(offered.actions[i], input.action.get()) && is_open(i)) matches_.push_back(i);
        if (matches_.empty()) return false;
        input.twin = static_cast<u32>(random != nullptr ? random->below(matches_.size())
                                                        : std::min<u64>(input.twin, matches_.size() - 1));
        input.position = matches_[input.twin];
        move_to(offered, input.position);
        return true;
    }

    void move_to(const bench& from, u32 position) {
        run.states.push_back(from.found[position]);
        run.actions.push_back(from.actions[position]);
        taken.found.clear();
        taken.actions.clear();
        taken.found.push_back(from.found[position]);
        taken.actions.push_back(from.actions[position]);
        taken.found_count = 1;
    }

    space& space_;
    const test_subject& subject_;
    std::vector<u32> matches_;
    bool knows_ends_;  // a generator cannot go on where the model offers nothing
};

}  // namespace semper::detail
