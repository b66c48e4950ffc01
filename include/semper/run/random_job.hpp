// A whole random test, free of the model's types: the runs, the shrinking of a failure, and the report.
#pragma once

#include <semper/check/explanation.hpp>
#include <semper/check/job.hpp>
#include <semper/check/reasons.hpp>
#include <semper/check/report.hpp>
#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/run/linear_form.hpp>
#include <semper/run/random_result.hpp>
#include <semper/run/random_runs.hpp>
#include <semper/run/run_shrinker.hpp>

#include <optional>
#include <string>

namespace semper::detail {

class random_job {
public:
    /// `formula` is null if the property is one of the subject's predicates.
    SEMPER_COLD random_job(space& model, const node_ptr& formula, const test_subject& subject, random_outcome& out)
        : work_(model, notes_), subject_(subject), out_(out) {
        if (!formula) return;
        if (!formula->has_past) validate(*formula);
        notes_.for_report.property = formula;
        work_.grouped =
            group_conditions(formula->has_past ? linear_form(formula, "a test of past-time operators") : formula);
    }

    std::string code;  ///< Of the failure, unless it has generated inputs.

    /// Gives the run that fails, or null.
    SEMPER_COLD const recording* run(const input_rules& rules, const random_options& settings) {
        if (settings.runs == 0 || settings.steps == 0)
            refuse_argument({"a random test needs at least one run and one step"});
        out_.seed = settings.seed;
        try {
            search(rules, settings);
        } catch (...) {
            give_up(current_limit(work_.payer()));
        }
        return fault_ == run_fault::no_fault ? nullptr : &player_->run;
    }

    /// `failure` shows the run that `run` gave. Throws `model_error` if what failed is the model itself.
    SEMPER_COLD void report(const trace_view* failure) {
        const auto names = work_.with.model.schemas().more;
        if (fault_ == run_fault::broken_model) {
            std::string message = concat({"semper: the model is broken: ", player_->cause, "\n"});
            append_failure(message, "This happened after a run", *failure, names.get());
            message.pop_back();
            throw model_error(message);
        }
        std::string& text = out_.report;
        append(text, {name_of(out_.verdict), ": "});
        if (notes_.for_report.property) text += to_text(*notes_.for_report.property);
        else text += subject_.accepts_step != nullptr ? "the predicate on steps" : "the predicate on runs";
        if (names && !names->bound().empty()) append(text, {", within the bound ", names->bound()});
        text += '\n';
        if (failure != nullptr) return append_failure(text, "Counterexample,", *failure, names.get());
        append(text, {out_.reason.empty() ? "No random run failed, which is no proof." : out_.reason, " The seed was ",
                      out_.seed, ".\n"});
        append_warnings(text, out_.warnings);
        append_coverage(text, out_.coverage);
    }

private:
    void search(const input_rules& rules, const random_options& settings) {
        space& model = work_.with.model;
        run_player& player = player_.emplace(work_, subject_, rules);
        try {
            model.start(player.starts);
        } catch (...) {
            throw_model_error(current_cause(work_.payer()), player.run);
        }
        random_runs runs(player, model, rules, out_.coverage);
        if (const run_fault fault = runs.play(settings); fault != run_fault::no_fault)
            return fail(fault, rules, runs.first);
        if (out_.coverage.steps == 0) {
            out_.reason = "No run took a step: every input was refused, or has the weight 0.";
            return;
        }
        if (player.judge) player.judge->warn_of_triggers();
        out_.warnings = notes_.warnings;
        out_.verdict = random_verdict::passed;
    }

    SEMPER_COLD void fail(run_fault fault, const input_rules& rules, u32 first) {
        run_player& player = *player_;
        const std::string cause = player.cause;
        unshrunk_ = player.run.actions.size();
        run_shrinker smaller(player, rules, work_.payer(), first, fault);
        const bool is_repeatable = smaller.shrink();
        is_minimal_ = smaller.is_minimal && is_repeatable;
        // What a generator or a weight throws does not come again, since a replay asks neither.
        if (!is_repeatable)
            player.cause = fault == run_fault::broken_model
                               ? cause
                               : "it is not deterministic: a run that failed did not fail when it was replayed";
        const grace for_trace(work_.payer());
        if (is_repeatable) find_code(smaller.smallest.first);
        if (is_repeatable && fault != run_fault::broken_model) explain(fault);
        fault_ = is_repeatable ? fault : run_fault::broken_model;
        out_.verdict = random_verdict::failed;
    }

    void find_code(u32 first) {
        route way(work_.payer());
        way.is_literal = true;
        way.choices.push_back(first);
        for (std::size_t i = 0; i < player_->run.actions.size(); ++i) {
            if (player_->inputs[i].generator != none && subject_.apply != nullptr) return;
            way.choices.push_back(player_->inputs[i].position);
        }
        recording again(work_.with.model);
        follow_or_throw(again, way);
        code = again.code();
    }

    void explain(run_fault fault) {
        if (fault == run_fault::assertion) {
            notes_.for_report.explanation = concat({"Next, ", player_->cause, "."});
        } else if (work_.grouped && !work_.grouped->has_past) {
            try {
                explanation(work_.with.model, player_->run, player_->end, nullptr).write(*work_.grouped, notes_);
            } catch (...) {  // a predicate may throw past the violation, and that changes nothing
                current_cause(work_.payer());
            }
        } else if (subject_.accepts_step != nullptr) {
            notes_.for_report.blamed_step = player_->run.actions.size();
        }
    }

    SEMPER_COLD void give_up(limit which) {
        out_.reason = which == limit::stop   ? "The test was cancelled before its last run."
                      : which == limit::time ? "The test reached its timeout before its last run."
                                             : "The test reached its limit of memory. Make the runs shorter.";
    }

    void append_failure(std::string& out, const char* title, const trace_view& run, const description* names) {
        append(out, {title, " in ", counted(run.steps, "step"), ":\n"});
        append_steps(out, run, notes_.for_report.blamed_step);
        out += sentence_for(player_->end);
        if (player_->inputs.size() > run.steps)
            append(out, {"The next input was ",
                         to_text({&work_.with.model.action_schema(), player_->inputs.back().action.get()}), ".\n"});
        if (!notes_.for_report.explanation.empty()) append(out, {notes_.for_report.explanation, "\n"});
        append_calls(out, run, names);
        if (!code.empty()) append_replay(out, code, "");
        append(out, {"Seed ", out_.seed, ", run ", with_commas(out_.coverage.runs), ", shrunk from ",
                     counted(unshrunk_, "step"), is_minimal_ ? "" : ", though perhaps not to the end", "\n"});
    }

    outcome notes_;
    job work_;
    const test_subject& subject_;
    random_outcome& out_;
    std::optional<run_player> player_;
    run_fault fault_ = run_fault::no_fault;
    std::size_t unshrunk_ = 0;
    bool is_minimal_ = true;
};

}  // namespace semper::detail
