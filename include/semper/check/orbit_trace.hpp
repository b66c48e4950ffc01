// Finds the run of the real model that a run through its orbits stands for.
#pragma once

#include <semper/check/result.hpp>
#include <semper/core/interner.hpp>
#include <semper/search/orbit_model.hpp>
#include <semper/search/route.hpp>

#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

/// Each step is tested against the one that it stands for, so even a search that has only sampled gets a real run.
template <class Model>
class orbit_trace {
    using state = typename Model::state;

public:
    /// `conditions` are those of the property that only a test shows to be symmetric.
    orbit_trace(symmetry_setup<Model>& setup, std::span<const node_ptr> conditions, budget& payer)
        : way(payer), now(setup.sample), setup_(setup), conditions_(conditions), own_(setup, payer) {
        way.is_literal = true;
    }

    route way;
    state now;  ///< Its last state.

    template <class Orbits>
    SEMPER_COLD void follow(const trace<Orbits>& run) {
        start_in(run.states[0]);
        const std::size_t loop = run.loop.value_or(run.actions.size());
        for (std::size_t step = 0; step < loop; ++step) take(run.actions[step], run.states[step + 1]);
        if (!run.loop) return;
        // Each round of the loop may renumber the copies, so it closes only after several.
        interner<u64> starts(way.choices.payer());
        for (u32 round = 0;; ++round) {
            if (const u32 same = starts.intern(own_.key_of(now)); same != round) {
                way.loop = loop + same * (run.actions.size() - loop);
                return;
            }
            for (std::size_t step = loop; step < run.actions.size(); ++step)
                take(run.actions[step], run.states[step + 1]);
        }
    }

    /// Goes to an initial state in the orbit that `first` stands for.
    SEMPER_COLD void start_in(const state& first) {
        const auto all = detail::initial_list(setup_.system);
        const std::vector<u64> wanted = own_.key_of(first);
        for (u32 i = 0; i < all.size(); ++i)
            if (own_.key_of(own_.representative(all[i].value)) == wanted) return go(i, all[i].value);
        refuse();
    }

    /// Tests that the last state has the transitions that its orbit was taken to have. Past a violation the model may
    /// well be broken.
    SEMPER_COLD void test_end() {
        try {
            own_.found.fill(setup_.system, now);
        } catch (...) {
            current_cause(way.choices.payer());
            return;
        }
        own_.prover.test(now, to_representative(), nullptr);
    }

    /// What the last state's successors throw, if anything. Its orbit's must have thrown too.
    SEMPER_COLD std::optional<fault> fault_at_end() {
        try {
            own_.found.fill(setup_.system, now);
        } catch (...) {
            return fault{current_cause(way.choices.payer()), 0, std::move(way), is_failed_assertion()};
        }
        try {
            test_end();
        } catch (const broken_model& error) {  // a successor cannot be renumbered
            return fault{error.cause(), 0, std::move(way)};
        }
        return std::nullopt;
    }

private:
    copy_order to_representative() {
        return own_.prover.steps.orbits.to_representative(now, own_.prover.steps.orbits.whole());
    }

    void go(u32 choice, const state& next) {
        way.choices.push_back(choice);
        detail::overwrite(now, next);
        for (const node_ptr& each : conditions_) own_.prover.test(now, to_representative(), each.get());
    }

    void take(const typename Model::action& taken, const state& next) {
        if (setup_.has_sampled) {
            // From the orbit's side, whose successors are known to throw nothing.
            copy_order back;
            invert(to_representative(), back);
            own_.prover.test(own_.representative(now), back, nullptr);
        }
        const auto row_of = [&](const typename Model::action& action, const state& target) {
            std::vector<u64> row = own_.key_of(target);
            own_.prover.steps.append_marks(action, false, true, row);
            return row;
        };
        const std::vector<u64> wanted = row_of(taken, next);
        own_.found.fill(setup_.system, now);
        for (u32 i = 0; i < own_.found.size(); ++i) {
            const auto& step = own_.found[i];
            if (!step.is_cut && row_of(step.action, own_.representative(step.target)) == wanted)
                return go(i, step.target);
        }
        refuse();
    }

    [[noreturn]] void refuse() {
        setup_.report({"semper: the model is broken: it is not deterministic: it gave another answer when a trace was "
                       "replayed"});
    }

    symmetry_setup<Model>& setup_;
    std::span<const node_ptr> conditions_;
    orbit_worker<Model> own_;
};

}  // namespace semper::detail
