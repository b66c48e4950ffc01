// What a check does with its searches, whether one process makes them or many: the property's shape picks them, and
// what they find in each initial state gives the verdict.
#pragma once

#include <semper/check/fairness.hpp>
#include <semper/check/job.hpp>
#include <semper/check/lowering.hpp>
#include <semper/check/property.hpp>
#include <semper/check/vacuity.hpp>
#include <semper/logic/automaton.hpp>

#include <span>
#include <string>

namespace semper::detail {

/// Says that the property is violated in an initial state, or else that no fair run starts there.
SEMPER_COLD inline void name_start(outcome& out, const std::string& state) {
    if (out.verdict == verdict::violated)
        out.for_report.explanation = concat({"It is false in the initial state ", state, "."});
    else
        out.reason = concat({"No fair run starts in the initial state ", state,
                             ", so any property would hold there. Drop an unconditional fairness constraint, or make "
                             "it weak or strong."});
}

class temporal_plan {
public:
    temporal_plan(const temporal_plan&) = delete;
    temporal_plan& operator=(const temporal_plan&) = delete;

    SEMPER_COLD void run() {
        const lowered denial = logic.lower(property, false, true);
        if (denial.placeholders.empty()) {
            refute(denial.formula);
            finish();
            // A finite path is enough to refute a safety property, so that needs no run.
            if (!logic.formulas.is_cosafety(denial.formula) && holds_without_runs() &&
                may_have_run(denial.formula, cut_paths::may_go_on))
                warn_of_no_run(work.out);
        } else if (const lowered claim = logic.lower(property, true, true); claim.placeholders.empty()) {
            prove(claim.formula);
            finish();
        } else {
            label();
        }
    }

protected:
    /// `checked` is a grouped state formula. The fairness constraints are the expander's first action tests.
    SEMPER_COLD temporal_plan(job& task, const node& checked)
        : work(task), property(checked), logic(checked, work.with), machine(logic.formulas, work.payer()) {}
    ~temporal_plan() = default;

    /// Sets of initial states: those of which something is known to be true, and those of which it may be.
    struct starts {
        node_set sure, possible;
    };

    /// The property holds unless some fair run satisfies `denial`.
    virtual void refute(u32 denial) = 0;
    /// The property holds if a fair run that satisfies `claim` starts in each initial state.
    virtual void prove(u32 claim) = 0;
    /// For any other property. It calls `finish`.
    virtual void label() = 0;
    /// What follows a verdict, such as the warnings.
    virtual void finish() = 0;
    /// Throws the limit that has kept the searches from an answer.
    [[noreturn]] virtual void give_up() = 0;

    /// Whether some fair run may satisfy `formula`, as far as the states that were seen can tell.
    virtual bool may_have_run(u32 formula, cut_paths cuts) = 0;
    /// Where a fair run starts.
    virtual starts fair_starts() = 0;
    /// How many of the initial states this process has.
    [[nodiscard]] virtual u32 own_starts() const = 0;
    /// The model's position for the first initial state that any process has in its `set`, or `none`.
    virtual u32 first_start(const node_set& set) = 0;
    virtual bool has_several_starts() = 0;

    [[nodiscard]] SEMPER_COLD node_set all_starts() const { return other_starts(node_set(work.payer())); }

    [[nodiscard]] SEMPER_COLD node_set other_starts(node_set set) const {
        set.resize(set_words(own_starts()), 0);
        complement(set, own_starts());
        return set;
    }

    /// Gives the verdict from the initial states in which the property is `met`.
    SEMPER_COLD void conclude(const starts& met) {
        if (!judge(met, fair_starts())) give_up();
    }

    /// An initial state counts only if it is `fair`. Returns false if what is known does not settle the verdict.
    SEMPER_COLD bool judge(const starts& met, const starts& fair) {
        const auto first_without = [&](const node_set& set, const node_set& left_out) {
            node_set rest = other_starts(copy_of(left_out));
            subtract(rest, other_starts(copy_of(set)));
            return first_start(rest);
        };
        if (const u32 culprit = first_without(fair.sure, met.possible); culprit != none) {
            work.out.verdict = verdict::violated;
            if (has_several_starts()) blame_start(culprit);
            return true;
        }
        if (first_without(fair.possible, met.sure) != none || first_without(fair.possible, fair.sure) != none)
            return false;
        if (const u32 unfair = first_without(all_starts(), fair.sure); unfair != none) blame_start(unfair);
        else work.out.verdict = verdict::holds;
        return true;
    }

    /// Whether the verdict is `holds`, and every fair run leaves a bound.
    SEMPER_COLD bool holds_without_runs() {
        return work.out.verdict == verdict::holds && work.with.model.has_cuts() &&
               !may_have_run(logic.whole_run(), cut_paths::are_no_runs);
    }

    job& work;
    const node& property;
    lowering logic;
    automaton machine;

private:
    SEMPER_COLD void blame_start(u32 position) {
        const grace small(work.payer());
        route way(work.payer());
        way.choices.push_back(position);
        name_start(work.out, text_at_end_of(work, way));
        work.named_start = position;
    }
};

/// The sets of a check's fairness constraints, which it notes for the report.
SEMPER_COLD inline fairness_sets fairness_of(job& work, std::span<const constraint> constraints) {
    work.out.for_report.constraints = constraints.size();
    fairness_sets fair(work.payer());
    for (const constraint& each : constraints) fair.add(each.how);
    return fair;
}

/// The tests of actions that come before a property's own.
inline void add_action_tests(job& work, std::span<const constraint> constraints) {
    for (const constraint& each : constraints) work.with.actions.add_constraint(*each.actions);
    if (work.with.model.has_cuts()) work.with.actions.tell_cuts_apart();
}

/// Checks the property in `work.out`: by `sweep(condition, if_broken)` if it can, and otherwise by
/// `follow(state_formula, fairness)`. `searched` keeps what the expander's conditions refer to.
template <class CountStarts, class Sweep, class Follow>
void choose_algorithm(job& work, std::span<const constraint> constraints, node_ptr& searched,
                      const CountStarts& count_starts, const Sweep& sweep, const Follow& follow) {
    const node_ptr& property = work.out.for_report.property;
    const fairness_sets fair = fairness_of(work, constraints);
    const bool is_path = is_path_formula(*property);

    // Weak and strong fairness can be met after any finite path, so they do not bear on what is reachable.
    if (!fair.any_unconditional) {
        searched = invariant_of(property, true, is_path);
        if (searched) return sweep(*searched, verdict::violated);
        if (!is_path) searched = invariant_of(property, false, false);
        // Several initial states would each need their own witness.
        if (searched && count_starts() == 1 && work.payer().limits().bitstate == 0)
            return sweep(*searched, verdict::holds);
    }
    add_action_tests(work, constraints);
    searched = work.grouped = group_conditions(property);
    if (is_path) searched = make_node(op::all_paths, searched);
    follow(*searched, fair);
}

}  // namespace semper::detail
