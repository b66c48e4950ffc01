// Any property that one run can refute or prove, checked by several ranks.
#pragma once

#include <semper/check/fairness.hpp>
#include <semper/check/invariant.hpp>
#include <semper/check/job.hpp>
#include <semper/check/temporal_plan.hpp>
#include <semper/distributed/level_search.hpp>
#include <semper/distributed/shared_runs.hpp>
#include <semper/distributed/shared_warnings.hpp>

#include <span>
#include <utility>

namespace semper::detail {

/// Returns whether it stopped at a state in which condition 0 is false.
SEMPER_SHARED inline bool search_all(level_search& search, bool looking) {
    while (!search.is_over()) {
        if (search.finish_level(looking)) return true;
        search.throw_any_fault();
    }
    return false;
}

SEMPER_COLD inline void count_states(ranks& all, job& work) {
    level_search search(all, work.with);
    search_all(search, false);
    if (search.cut() == limit::no_limit) work.out.verdict = verdict::holds;
}

/// As `check_invariant` for one process.
SEMPER_COLD inline void check_invariant(ranks& all, job& work, const node& condition, verdict if_broken) {
    work.with.tests.add(condition);
    level_search search(all, work.with);
    if (search_all(search, true)) {
        work.show(if_broken, search.route_to_hit(), nullptr, &condition);
        if (if_broken == verdict::violated) return;
        search.explore_further(states_beyond_proof);
        search.throw_any_fault();
    } else {
        conclude_unbroken(work.out, search.cut(), if_broken);
    }
    if (work.out.verdict != verdict::holds) return;
    if (work.payer().stats.complete) warn_of_unfired_conditions(all, work);
    warn_of_deadlock(work);
}

class shared_temporal_check final : public temporal_plan {
public:
    SEMPER_COLD shared_temporal_check(ranks& all, job& task, const node& checked, const fairness_sets& fair)
        : temporal_plan(task, checked), graph_(all, work.with), in_{graph_, logic, machine, fair} {}

private:
    SEMPER_COLD void refute(u32 denial) override {
        {
            shared_runs search(in_, denial, false);
            const truth found = search.run(true);
            if (found == truth::yes) return work.show(verdict::violated, *search.example);
            if (found == truth::unknown) give_up();
        }
        conclude({all_starts(), all_starts()});
    }

    SEMPER_COLD void prove(u32 claim) override {
        shared_runs search(in_, claim, true);
        if (search.run(true) == truth::yes) return work.show(verdict::holds, *search.example);
        conclude({std::move(search.sure), std::move(search.possible)});
    }

    SEMPER_COLD void label() override {
        refuse_argument({"the property ", to_text(*work.out.for_report.property),
                         " needs CTL labelling, which is not distributed; use semper::check, or a property that "
                         "one run can refute or prove, such as any of LTL"});
    }

    SEMPER_COLD void finish() override {
        if (work.out.verdict == verdict::holds) warn_of_vacuity(work, in_, property);
    }

    [[noreturn]] void give_up() override {
        graph_.search.throw_any_fault();
        throw limit_reached{graph_.search.cut()};
    }

    SEMPER_COLD bool may_have_run(u32 formula, cut_paths cuts) override {
        return detail::may_have_run(in_, formula, cuts);
    }

    SEMPER_COLD starts fair_starts() override {
        graph_.search.throw_any_fault();
        if (!in_.fair.any_unconditional) return {all_starts(), all_starts()};
        shared_runs search(in_, ltl::top, true);
        search.run(false);
        return {std::move(search.sure), std::move(search.possible)};
    }

    [[nodiscard]] u32 own_starts() const override { return graph_.search.states.initial_count(); }
    bool has_several_starts() override { return graph_.all.sum(own_starts()) > 1; }
    u32 first_start(const node_set& set) override {
        const u32 state = first_of(set);
        u64 position = state == none ? none : graph_.search.states.position_of(state);
        graph_.all.least(position);
        return static_cast<u32>(position);
    }

    shared_graph graph_;
    shared_arena in_;
};

/// The property is in `work.out`. `searched` keeps what the expander's conditions refer to.
SEMPER_COLD inline void check_any_property(ranks& all, job& work, std::span<const constraint> constraints,
                                           node_ptr& searched) {
    choose_algorithm(
        work, constraints, searched, [&] { return level_search::start(all, work.with).size(); },
        [&](const node& condition, verdict if_broken) { check_invariant(all, work, condition, if_broken); },
        [&](const node& property, const fairness_sets& fair) {
            shared_temporal_check(all, work, property, fair).run();
        });
}

}  // namespace semper::detail
