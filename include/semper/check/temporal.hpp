// Any property, under any fairness, in one process.
#pragma once

#include <semper/check/fairness.hpp>
#include <semper/check/invariant.hpp>
#include <semper/check/job.hpp>
#include <semper/check/labelling.hpp>
#include <semper/check/lowering.hpp>
#include <semper/check/property.hpp>
#include <semper/check/run_search.hpp>
#include <semper/check/temporal_plan.hpp>
#include <semper/check/vacuity.hpp>
#include <semper/core/engine.hpp>

#include <span>
#include <stdexcept>
#include <utility>

namespace semper::detail {

class temporal_check final : public temporal_plan {
public:
    SEMPER_COLD temporal_check(job& task, const node& checked, const fairness_sets& fair)
        : temporal_plan(task, checked), graph_(work.with, work.payer().stats), in_{graph_, logic, machine, fair} {}

    using temporal_plan::logic;

    /// In place of `run`: checks that no fair run is `bad`. The property then only supplies atoms and triggers.
    void exclude(const run_search::language& bad) {
        settle(seek(bad, unlimited));
        finish();
        if (!bad.is_finite && holds_without_runs() &&
            detail::may_have_run(in_, {bad.machine, bad.start, bad.is_finite, cut_paths::may_go_on}))
            warn_of_no_run(work.out);
    }

private:
    SEMPER_COLD void finish() override {
        if (work.out.verdict == verdict::holds) warn_of_vacuity(work, in_, property);
        const grace last_steps(work.payer());
        graph_.count();
    }

    [[noreturn]] void give_up() override { throw limit_reached{graph_.cut()}; }

    SEMPER_COLD bool may_have_run(u32 formula, cut_paths cuts) override {
        return graph_.is_out_of_room() || detail::may_have_run(in_, run_search::runs_of(in_, formula, cuts));
    }

    SEMPER_COLD starts fair_starts() override {
        if (!in_.fair.any_unconditional) return {all_starts(), all_starts()};
        if (graph_.is_out_of_room()) give_up();
        run_search search(in_, ltl::top, run_search::aim::each_start);
        search.run(false);
        return {std::move(search.sure), std::move(search.possible)};
    }

    [[nodiscard]] u32 own_starts() const override { return graph_.initial_count(); }
    bool has_several_starts() override { return graph_.initial_count() > 1; }
    u32 first_start(const node_set& set) override {
        const u32 state = first_of(set);
        return state == none ? none : graph_.position_of(state);
    }

    void refute(u32 denial) override {
        // Each way to fail needs a copy of the graph in the product. So they are sought together only while that is
        // small, which finds any near one, and then in turn.
        const buffer<u32> ways = ways_to_satisfy(denial);
        truth found = seek(run_search::runs_of(in_, denial), ways.size() > 2 ? 1 << 18 : unlimited);
        if (found == truth::unknown && ways.size() > 2) {
            found = truth::no;
            for (std::size_t i = 0; i < ways.size() && found != truth::yes; ++i) {
                if (graph_.is_out_of_room()) give_up();
                if (const truth part = seek(run_search::runs_of(in_, ways[i]), unlimited); part != truth::no)
                    found = part;
            }
        }
        settle(found);
    }

    /// Gives the verdict, from whether a counterexample was `found`.
    void settle(truth found) {
        if (found == truth::yes) return;
        if (found == truth::unknown) give_up();
        conclude({all_starts(), all_starts()});
    }

    /// Whether some fair run is in `denial`. If so, it is shown as the counterexample.
    SEMPER_COLD truth seek(const run_search::language& denial, std::size_t most) {
        run_search search(in_, denial, run_search::aim::any_start);
        if (!search.run(true, most)) return first_of(search.possible) == none ? truth::no : truth::unknown;
        work.show(verdict::violated, *search.example);
        return truth::yes;
    }

    /// The operands of `a | b ...` or of `F (a | b ...)`. Nothing if the trace must be a shortest one of them all.
    SEMPER_COLD buffer<u32> ways_to_satisfy(u32 formula) {
        ltl& formulas = logic.formulas;
        buffer<u32> outer(work.payer()), ways(work.payer());
        if (formulas.is_cosafety(formula)) return ways;
        if (formulas.kind(formula) == ltl::op::any) outer.append(formulas.operands(formula));
        else outer.push_back(formula);
        for (const u32 each : outer) {
            const bool waits = formulas.kind(each) == ltl::op::until && formulas.operands(each)[0] == ltl::top;
            if (!waits || formulas.kind(formulas.operands(each)[1]) != ltl::op::any || formulas.is_cosafety(each)) {
                ways.push_back(each);
                continue;
            }
            const std::size_t first = ways.size();
            ways.append(formulas.operands(formulas.operands(each)[1]));
            for (std::size_t i = first; i < ways.size(); ++i) ways[i] = formulas.eventually(ways[i]);
        }
        return ways;
    }

    void prove(u32 claim) override {
        run_search search(in_, claim, run_search::aim::each_start);
        if (search.run(true)) return work.show(verdict::holds, *search.example);
        conclude({std::move(search.sure), std::move(search.possible)});
    }

    /// The whole graph is labelled once. It is also tried while still small, which may settle a large or infinite
    /// model.
    void label() override {
        for (std::size_t enough = 512;; enough = enough < 100'000 ? 16 * enough : unlimited) {
            bool has_more = false;
            within_memory(graph_, [&] { has_more = graph_.explore(enough); });
            if (graph_.is_complete()) graph_.close(limit::no_limit);
            if (try_labelling()) break;
            if (!has_more) give_up();
        }
        finish();
        if (!holds_without_runs()) return;
        labelling strict(in_, cut_paths::may_go_on);
        if (first_of(other_starts(strict.states(property, true, false))) != none) warn_of_no_run(work.out);
    }

    bool try_labelling() {
        labelling sets(in_);
        if (!judge({sets.states(property, true, false), sets.states(property, true, true)},
                   {sets.fair_states(false), sets.fair_states(true)}))
            return false;

        const verdict answer = work.out.verdict;
        if (answer == verdict::inconclusive || !offers_witness(property, answer == verdict::holds)) return true;
        work.out.for_report.explanation.clear();
        work.named_start = none;
        const grace for_trace(work.payer());
        run_search search(in_, sets.supply(logic.lower(property, answer == verdict::holds, true), false),
                          run_search::aim::any_start, false);
        if (!search.run(true)) {  // an automaton may need more of the graph than a fixed point
            if (graph_.is_complete() && !graph_.is_out_of_room())
                throw std::logic_error("semper: labelling and the search for a trace disagree");
            work.out.verdict = verdict::inconclusive;
            return false;
        }
        trace_labels labels(sets, *search.example);
        work.show(answer, *search.example, &labels);
        return true;
    }

    class trace_labels final : public label_source {
    public:
        trace_labels(labelling& sets, const route& way) : sets_(sets), way_(way) {}

        void refine(const node& f, buffer<u8>& values) override {
            for (const bool positive : {false, true}) {
                const node_set sure = sets_.states(f, positive, false);
                for (std::size_t i = 0; i < values.size(); ++i)
                    if (has(sure, way_.states[i])) values[i] = positive ? 2 : 0;
            }
        }

    private:
        labelling& sets_;
        const route& way_;
    };

    state_graph graph_;
    arena in_;
};

/// The property is in `work.out`.
SEMPER_ENTRY(SHARED) void check_any_property(job& work, std::span<const constraint> constraints) {
    validate(*work.out.for_report.property);
    node_ptr searched;
    work.conduct([&] {
        choose_algorithm(
            work, constraints, searched,
            [&] {
                work.with.start();
                return work.with.on.found_count;
            },
            [&](const node& condition, verdict if_broken) { check_invariant(work, condition, if_broken); },
            [&](const node& property, const fairness_sets& fair) { temporal_check(work, property, fair).run(); });
    });
}

}  // namespace semper::detail
