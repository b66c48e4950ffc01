// The check of a parameterized system for every number of processes, and its answer in the user's types.
#pragma once

#include <semper/check/check.hpp>
#include <semper/check/job.hpp>
#include <semper/check/report.hpp>
#include <semper/check/size_race.hpp>
#include <semper/logic/operators.hpp>
#include <semper/model/instance.hpp>
#include <semper/search/bitstate.hpp>
#include <semper/search/numbered_system.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace semper {

/// Its trace is one of `instance(system, processes)`.
template <class System>
struct [[nodiscard]] all_sizes_result : result<detail::instance_model<System>> {
    using instance_result = result<detail::instance_model<System>>;

    /// If violated, the fewest processes that show it. Otherwise, instances up to this size were searched in full.
    std::size_t processes = 0;
    std::size_t view_size = 0;  ///< If it holds, the most processes in a view of the proof.
    std::size_t views = 0;      ///< How many views the proof has, of all sizes.
    bool contexts = false;      ///< Whether they have contexts.
};

namespace detail {

template <class System>
class all_sizes_check {
    using model_type = instance_model<System>;
    using state = typename model_type::state;
    using safety = typename System::safety;

public:
    all_sizes_check(const System& system, const safety& bad, const options& limits)
        : system_(system), bad_(bad), payer_(limits) {
        refuse_bitstate(limits);
        if (system.table().shape == topology::tree)
            refuse_argument({"trees cannot be checked for all sizes; check each instance(system, n) or tree_instance"});
        // The property may come from another system of this type, and only a row is searched in order.
        for (const auto& each : bad.patterns())
            if (each.is_in_order) system.table().require_row();
    }

    SEMPER_COLD all_sizes_result<System> run(const all_sizes_options& how) {
        const model_type smallest(system_, 1);
        found_.for_report.property = detail::to_node<model_type>(semper::always(bad_));
        model_space<model_type> erased(smallest, payer_);
        job work(erased, found_);
        std::optional<typed_numbering<System>> numbers;
        std::optional<size_race> race;
        work.conduct([&] {
            std::size_t largest = 0;
            for (const auto& each : bad_.patterns()) largest = std::max(largest, each.parts.size());
            race.emplace(numbers.emplace(system_, bad_, payer_), how, largest).run();
            if (race->proof) report_proof(*race->proof, *numbers);
            else if (!race->path.empty()) report_path(race->path, *numbers);
            else
                found_.reason =
                    "The search reached its limits on sizes. Raise all_sizes_options::max_processes to seek a "
                    "violation, or max_view_size to seek a proof.";
        });
        if (race && found_.verdict != verdict::violated) found_.processes = race->safe_up_to;
        if (race && found_.verdict == verdict::inconclusive) found_.reason += race->progress();
        return std::move(found_);
    }

private:
    SEMPER_COLD void report_proof(const view_list& proof, const typed_numbering<System>& numbers) {
        if constexpr (codec<state>::has_own_identity) audit_identity(proof.kind.size + 1);
        found_.verdict = verdict::holds;
        payer_.stats.complete = true;
        found_.view_size = proof.kind.size;
        found_.views = proof.views.size();
        found_.contexts = proof.kind.has_contexts;
        found_.for_report.explanation =
            concat({"Proved for every number of processes, by ", counted(found_.views, "view"), " of up to ",
                    size_race::processes(found_.view_size), found_.contexts ? ", with contexts." : "."});
        for (const auto& pattern : bad_.patterns())
            for (const auto& part : pattern.parts) {
                const auto has_part = [&](const view_list::view& v) {
                    return numbers.local_state(v.word[1]).at == part.at;
                };
                if (pattern.parts.size() < 2 || part.test ||
                    std::any_of(proof.views.begin(), proof.views.end(), has_part))
                    continue;
                found_.warnings.push_back(
                    {warning::unfired_trigger, concat({"No process ever reaches ",
                                                       system_.table().location_name(detail::location_number(part.at)),
                                                       ", so ", pattern.text, " says nothing."})});
                break;
            }
    }

    /// A user's own `==` may fold states that behave differently. An ordinary check audits that.
    SEMPER_COLD void audit_identity(std::size_t size) {
        options rest = payer_.limits();
        rest.timeout -= payer_.measured().time;
        rest.max_states = std::size_t{1} << 16;
        if (semper::check(model_type(system_, size), semper::always(bad_), rest).verdict == verdict::violated)
            refuse_model({"the model is broken: the identity of its variables folds states that behave differently"});
        payer_.spend(unlimited);
    }

    /// Walks the real instance along the path, which may have its processes in another order.
    SEMPER_COLD void report_path(const std::vector<std::vector<u32>>& path, typed_numbering<System>& numbers) {
        const grace for_trace(payer_);
        found_.processes = path[0].size() - 1;
        const model_type model(system_, found_.processes);
        semper::trace<model_type>& run = found_.trace.emplace();
        run.description = model.describe();
        initial_words starts(numbers, found_.processes);
        for (std::vector<u32> word; starts.next(word) && word != path[0];) {
        }
        const bool is_listed = model.initial_count() <= max_initial_states;
        if (!is_listed) found_.notes.emplace_back("That instance has too many initial states to be made or replayed.");
        u64 position = 0;
        for (std::size_t i = 0; is_listed && i <= found_.processes; ++i)
            position = position * model.choice_count(i) + starts.choices()[i];
        run.states.push_back(model.initial_state(starts.choices()));
        run.code = concat({position});
        std::string cause = "it is not deterministic: a function gave another answer when a trace was replayed";
        try {
            std::size_t next = 1;
            while (next < path.size() && follow(model, path[next], numbers)) ++next;
            if (next == path.size() && explain(run.states.back())) return;
            follow(model, {}, numbers);
        } catch (...) {
            cause = current_cause(payer_);
        }
        std::string steps;
        append_steps(steps, typed_trace_view<model_type>(run));
        steps.pop_back();
        refuse_model({"the model is broken: ", cause, "\nThis happened with ", size_race::processes(found_.processes),
                      ", in the last state of this trace:\n", steps});
    }

    /// Adds a step to a state with the word `wanted`, if there is one.
    bool follow(const model_type& model, const std::vector<u32>& wanted, typed_numbering<System>& numbers) {
        semper::trace<model_type>& run = *found_.trace;
        const state& from = run.states.back();
        std::optional<state> reached;
        peer_action action{};
        std::size_t choice = 0;
        model.successors(from, [&](const peer_action& taken, const auto& effect) {
            state next = from;
            effect(next);
            if (reached) return;
            std::vector<u32> word{numbers.number(detail::shared_of(next))};
            for (const auto& each : next.processes) word.push_back(numbers.number(each));
            normalise_word(system_.table().shape, word);
            action = taken;
            if (word == wanted) reached.emplace(std::move(next));
            else ++choice;
        });
        if (!reached) return false;
        run.states.push_back(std::move(*reached));
        run.actions.push_back(action);
        append(run.code, {" ", choice});
        return true;
    }

    /// False if the state has no bad pattern.
    SEMPER_COLD bool explain(const state& last) {
        typename safety::places where;
        const auto at = [&](std::size_t i) -> const auto& { return last.processes[i]; };
        const auto* pattern = bad_.find(last.processes.size(), at, detail::shared_of(last), where);
        if (pattern == nullptr) return false;
        found_.verdict = verdict::violated;
        found_.for_report.blamed_step = found_.trace->actions.size();
        std::string& text = found_.for_report.explanation;
        text = concat({"At step ", found_.trace->actions.size(), ", ", pattern->text, " fails"});
        for (std::size_t i = 0; i < pattern->parts.size(); ++i)
            append(text, {i == 0 ? " for " : ", ", system_.name(), "[", where[i], "]"});
        append(text, {". The model is instance(system, ", found_.processes, "), and no smaller one has a violation."});
        return true;
    }

    const System& system_;
    const safety& bad_;
    budget payer_;
    all_sizes_result<System> found_;
};

}  // namespace detail

/// Whether no reachable state of `system` has a bad pattern, whatever the number of processes.
template <class... Types>
[[nodiscard]] auto check_all_sizes(const parameterized<Types...>& system,
                                   const typename parameterized<Types...>::safety& property,
                                   const all_sizes_options& how = {}) {
    return detail::all_sizes_check<parameterized<Types...>>(system, property, how.limits).run(how);
}

}  // namespace semper
