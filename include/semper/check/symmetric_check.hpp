// A check of a model by its orbits: the ordinary algorithms search them, and their answer is carried back.
#pragma once

#include <semper/check/check.hpp>
#include <semper/check/notes.hpp>
#include <semper/check/orbit_trace.hpp>
#include <semper/check/symmetric_property.hpp>
#include <semper/search/orbit_model.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// The condition under which a search that tests the conditions in `f` finds the left side of `implication` true, or
/// null if that is no part of `f`. An operand is tested only where those before it leave the answer open. If `f`
/// `is_asserted` wherever it is tested, a conjunction's do so always, and to name them would single out their copies.
SEMPER_COLD inline node_ptr firing_of(const node& implication, const node& f, bool is_asserted) {
    if (&f == &implication) return f.operands[0];
    const bool has_guards = is_condition(f) && (f.what == op::disjunction || f.what == op::implication ||
                                                (f.what == op::conjunction && !is_asserted));
    std::vector<node_ptr> ways;
    for (std::size_t i = 0; i < f.operands.size(); ++i) {
        const bool passes_on = f.what == op::always || f.what == op::all_paths || f.what == op::conjunction ||
                               (f.what == op::implication && i == 1);
        node_ptr inner = firing_of(implication, *f.operands[i], is_asserted && passes_on);
        if (!inner) continue;
        std::vector<node_ptr> all;
        for (const node_ptr& earlier : std::span(f.operands).first(has_guards ? i : 0))
            if (!earlier->has_initially)
                push(all, f.what == op::disjunction ? make_node(op::negation, earlier) : earlier);
        push(all, std::move(inner));
        push(ways, make_chain(op::conjunction, std::move(all)));
    }
    return ways.empty() ? nullptr : make_chain(op::disjunction, std::move(ways));
}

template <class Model>
class symmetric_check {
    using state = typename Model::state;
    using orbits = orbit_model<Model>;

public:
    symmetric_check(const Model& system, const symmetry_claim& claim, const state& sample, budget& payer)
        : setup_(system, claim, sample), payer_(payer) {}

    SEMPER_COLD statistics explore() {
        outcome found;
        search(found, nullptr, {}, nullptr);
        return found.stats;
    }

    /// Nothing if the property and the fairness leave no two copies alike.
    SEMPER_COLD std::optional<result<Model>> check(const node_ptr& property, std::span<const constraint> constraints) {
        validate(*property);
        result<Model> found;
        try {
            if (!answer(found, property, constraints, false)) return std::nullopt;
        } catch (const limit_reached& reached) {  // before the search
            conduct(found, [&](job&) { throw reached; });
        }
        found.for_report.property = property;
        note_options(found, payer_.limits(), model_space<Model>::why_one_thread, true);
        if (payer_.limits().partial_order == true) note_no_reduction(found, "symmetry is on");
        found.notes.push_back(note());
        if (found.verdict == verdict::holds) correct_triggers(found);
        found.stats.time = payer_.measured().time;
        return found;
    }

private:
    /// Searches again whenever it turns out that a copy is singled out.
    bool answer(result<Model>& found, const node_ptr& property, std::span<const constraint> constraints, bool must) {
        setup_.start_over();
        symmetric_property<Model> made(setup_, property, constraints, payer_);
        do {
            for (const u32 copy : std::exchange(setup_.found, {}).singled_out) setup_.acting.group.single_out(copy);
            if (setup_.acting.group.cells().empty() && !must) return false;
            found = {};
            found.for_report.model = setup_.schemas.more;
            found.for_report.property = property;
            payer_.stats = {};
            setup_.has_sampled = false;
            search(found, &made, constraints, &found.trace);
        } while (setup_.found.is_found());
        if (setup_.has_sampled) withdraw_unproved(found, made);
        return true;
    }

    /// Without a property it counts.
    void search(outcome& found, symmetric_property<Model>* property, std::span<const constraint> constraints,
                std::optional<trace<Model>>* real) {
        const node_ptr original = found.for_report.property;
        std::optional<trace<orbits>> run;
        std::optional<std::string> broken;
        {
            const orbits reduced(setup_, payer_);
            model_space<orbits> erased(reduced, payer_);
            job work(erased, found, payer_.limits().threads.helpers());
            try {
                if (property == nullptr) count_states(work);
                else {
                    property->prove = [&](const state& s, const node& f) {
                        reduced.worker().prover.prove_condition(s, f);
                    };
                    found.for_report.property = property->searched;
                    check_any_property(work, constraints);
                }
                if (work.has_failed_assertion) broken = "an assertion failed";
            } catch (const traced_error& error) {
                if (!work.run || work.run->states.size() == 0) throw;
                broken = error.cause.what();
            }
            found.for_report.property = original;
            if (work.run) run.emplace(work.run->template typed<orbits>());
            if (work.named_start != none && !setup_.found.is_found()) name_real_start(found, reduced, work.named_start);
        }
        if (run && !setup_.found.is_found()) carry_back(found, *run, property, broken, real);
        if (!setup_.found.in_model.empty()) throw model_error(setup_.found.in_model);
    }

    /// Runs `algorithm(job)` on the real model.
    void conduct(outcome& found, const auto& algorithm, std::optional<trace<Model>>* real = nullptr) {
        model_space<Model> erased(setup_.system, payer_);
        job work(erased, found);
        work.conduct([&] { algorithm(work); });
        if (work.run && real != nullptr) real->emplace(work.run->template typed<Model>());
    }

    /// Reports the real run, as the ordinary search would have. `broken` is the fault that ended the orbits' run.
    void carry_back(outcome& found, const trace<orbits>& run, const symmetric_property<Model>* property,
                    const std::optional<std::string>& broken, std::optional<trace<Model>>* real) {
        const grace for_trace(payer_);
        auto& notes = found.for_report;
        const bool ends = std::exchange(notes.end, ending::cut_short) != ending::cut_short;
        notes.explanation.clear();
        notes.waiting.clear();
        notes.blamed_step = unlimited;
        conduct(
            found,
            [&](job& work) {
                orbit_trace<Model> path(setup_, property != nullptr ? property->guarded : std::span<const node_ptr>(),
                                        payer_);
                path.follow(run);
                if (broken) {
                    if (std::optional<fault> cause = path.fault_at_end()) throw std::move(*cause);
                    // It was a predicate that threw, which it does throughout the orbit.
                    throw fault{*broken, 0, std::move(path.way)};
                }
                if (ends || (setup_.has_sampled && notes.property->has_successor_atom)) path.test_end();
                path.way.ends_expanded = ends;
                work.grouped = group_conditions(notes.property);
                work.show(found.verdict, path.way);
            },
            real);
    }

    /// The report names an initial state of the model, in place of the one that stands for its orbit.
    void name_real_start(outcome& found, const orbits& reduced, u32 position) {
        const grace for_text(payer_);
        orbit_trace<Model> path(setup_, {}, payer_);
        path.start_in(reduced.initial()[position]);
        name_start(found, setup_.state_text(path.now));
    }

    /// After a search that has only sampled, a verdict stands only if its trace shows it.
    void withdraw_unproved(result<Model>& found, const symmetric_property<Model>& property) const {
        const bool is_shown = found.verdict == verdict::violated
                                  ? property.is_linear
                                  : property.is_reachability && detail::initial_list(setup_.system).size() == 1;
        if (found.verdict == verdict::inconclusive) return;
        if (found.trace && is_shown && (found.trace->loop || !property.needs_loop)) return;
        found.reason = concat({"If the model and the property are symmetric, the property ",
                               found.verdict == verdict::holds ? "holds" : "is violated",
                               ". But their symmetry was only sampled: leave out sampled() to prove it."});
        found.verdict = verdict::inconclusive;
        found.trace.reset();
        found.warnings.clear();
        found.for_report.explanation.clear();
    }

    /// In `for_all(copies, p[i] -> q[i])` a trigger may fire only in states that stand for no orbit.
    void correct_triggers(result<Model>& found) {
        const bool may_lack_some = found.warnings.size() >= max_trigger_warnings;
        buffer<trigger> triggers(payer_);
        if_limits_allow([&] { list_triggers(*found.for_report.property, true, false, triggers); });
        std::vector<trigger> doubtful;
        for (const trigger& each : triggers) {
            if (!is_condition(*each.implication) || (found.warnings.empty() && !may_lack_some)) continue;
            outcome alone;
            alone.for_report.property = found.for_report.property;
            warn_of_trigger(alone, each);
            const auto is_its = [&](const warning& given) { return given.message == alone.warnings[0].message; };
            if (std::erase_if(found.warnings, is_its) > 0 || may_lack_some) doubtful.push_back(each);
        }
        const node_ptr tested = group_conditions(found.for_report.property);
        for (const trigger& each : doubtful)
            if (found.warnings.size() < max_trigger_warnings && never_fires(each, *tested))
                warn_of_trigger(found, each);
    }

    /// Whether it is proved that the left side of the implication is never true where `property` tests it.
    bool never_fires(trigger tested, const node& property) {
        const node_ptr idle = make_node(op::negation, firing_of(*tested.implication, property, true));
        result<Model> probe;
        try {
            answer(probe, make_node(tested.is_later ? op::always : op::initially, idle), {}, true);
        } catch (const model_error&) {    // NOLINT(bugprone-empty-catch): it needs a guard that an operator gives it
        } catch (const limit_reached&) {  // NOLINT(bugprone-empty-catch): the verdict stands
        }
        return probe.verdict == verdict::holds;
    }

    [[nodiscard]] std::string note() const {
        const copy_group& group = setup_.acting.group;
        std::string sizes;
        std::size_t alike = 0;
        for (const std::vector<u32>& cell : group.cells()) {
            append(sizes, {alike == 0 ? "" : " and of ", cell.size()});
            alike += cell.size();
        }
        std::string out = concat({"States are counted up to the symmetry of ", sizes, " copies"});
        if (alike < group.copies())
            append(out, {"; the property or the fairness singles out the other ", group.copies() - alike});
        return out + ".";
    }

    symmetry_setup<Model> setup_;
    budget& payer_;
};

}  // namespace semper::detail
