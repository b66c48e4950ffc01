// What every search has around its algorithm: the replay of its trace, and the handling of limits and broken models.
#pragma once

#include <semper/check/explanation.hpp>
#include <semper/check/reasons.hpp>
#include <semper/check/recording.hpp>
#include <semper/check/result.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/route.hpp>

#include <stdexcept>
#include <string>

namespace semper::detail {

/// A `model_error` that shows a trace.
struct traced_error : model_error {
    traced_error(const std::string& message, const std::string& why) : model_error(message), cause(why) {}

    std::runtime_error cause;  ///< Without the trace.
};

/// `run` goes as far as the place where the model broke.
[[noreturn]] SEMPER_COLD inline void throw_model_error(const std::string& cause, const recording& run,
                                                       const char* what = "the model is broken") {
    std::string message = concat({"semper: ", what, ": ", cause});
    if (run.states.size() > 0) {
        message += "\nThis happened in the last state of this trace:\n";
        run.append_to(message);
        message.pop_back();
    }
    throw traced_error(message, cause);
}

/// Follows a route. Whatever goes wrong is a `model_error`, or a lack of memory.
SEMPER_ENTRY(COLD) void follow_or_throw(recording& run, const route& way, const std::string* known_cause = nullptr) {
    try {
        run.follow(way);
    } catch (...) {
        const std::string cause = current_cause(way.choices.payer());
        if (way.is_literal && known_cause == nullptr)
            throw_model_error(cause, run, "the model does not have this trace");
        throw_model_error(known_cause == nullptr ? cause : concat({*known_cause, "; and on the way there, ", cause}),
                          run);
    }
}

class job {
    outcome own_;

public:
    /// For a call that has no verdict to give.
    explicit job(space& of, crew_maker helpers = nullptr) : job(of, own_, helpers) {}
    job(space& of, outcome& result, crew_maker helpers = nullptr) : with(of), out(result) {
        with.make_helpers = helpers;
    }

    expander with;
    outcome& out;
    owned<recording> run;               ///< The trace, if there is one.
    node_ptr grouped;                   ///< The property with its conditions grouped, if the search takes it so.
    u32 named_start = none;             ///< The position of the initial state that a result without a trace speaks of.
    bool has_failed_assertion = false;  ///< In the step after the trace, which is why the verdict is `violated`.

    [[nodiscard]] budget& payer() const { return with.model.payer(); }

    /// Runs `algorithm`, which sets the verdict or throws `limit_reached`.
    template <class Algorithm>
    void conduct(const Algorithm& algorithm) {
        try {
            algorithm();
            // A replay shows that a finite witness is real, but a loop closes only as far as identity can tell.
            const bool rests_on_identity = !run || (out.verdict == verdict::holds && run->loop != unlimited);
            if (out.verdict != verdict::inconclusive && (rests_on_identity || payer().stats.complete))
                with.finish_audit();
        } catch (...) {
            fail();
        }
        out.stats = payer().measured();
    }

    /// Runs `algorithm` for a call that has no verdict to give, and returns what it does. A limit is a `limit_error`.
    template <class Algorithm>
    auto conduct_or_throw(const Algorithm& algorithm) {
        try {
            return guard(algorithm);
        } catch (...) {
            throw limit_error(concat({"semper: ", reason_for(current_limit(payer()), with)}));
        }
    }

    /// Runs `work`, in which any fault of the model is a `model_error`.
    template <class Work>
    auto guard(const Work& work) {
        try {
            return work();
        } catch (const fault& error) {
            record(error.way, &error.cause);
            const grace for_text(payer());
            throw_model_error(error.cause, *run);
        }
    }

    /// Makes `run` the trace along `way`, whatever the limits.
    SEMPER_COLD void record(const route& way, const std::string* known_cause = nullptr) {
        const grace for_trace(payer());
        run.reset(new recording(with.model));
        follow_or_throw(*run, way, known_cause);
    }

    /// Gives a verdict with the trace along `way`, at whose end the condition `broken`, if any, was found false.
    SEMPER_COLD void show(verdict answer, const route& way, label_source* labels = nullptr,
                          const node* broken = nullptr) {
        const grace for_trace(payer());
        record(way);
        out.verdict = answer;
        bool is_refuted = false;
        try {
            if (way.ends_expanded) out.for_report.end = run->how_it_ends();
            if (out.for_report.end == ending::deadlock && out.for_report.model)
                out.for_report.waiting = out.for_report.model->waiting(run->states[run->actions.size()]);
            if (out.for_report.end == ending::deadlock && out.for_report.waiting.empty() && run->real.found_count > 0)
                out.for_report.waiting = "  only optional actions are enabled\n";
        } catch (...) {  // past the violation the model may well be broken, and that changes nothing
            current_cause(payer());
        }
        try {
            explanation why(with.model, *run, out.for_report.end, labels);
            const node& property = grouped ? *grouped : *out.for_report.property;
            is_refuted =
                broken != nullptr ? why.ends_in(*broken) : answer == verdict::violated && why.confirms(property);
            if (answer == verdict::violated) why.write(property, out);
        } catch (...) {  // so may a predicate that the search did not need there
            current_cause(payer());
        }
        if (is_refuted)
            throw_model_error("it is not deterministic: a predicate gave another answer when a trace was replayed",
                              *run);
    }

private:
    SEMPER_COLD void fail() {
        limit which = limit::system_memory;
        try {
            try {
                throw;
            } catch (const fault& error) {
                const grace for_trace(payer());
                record(error.way, &error.cause);
                if (!error.is_assertion || !out.for_report.property) throw_model_error(error.cause, *run);
                has_failed_assertion = true;
                out.verdict = verdict::violated;
                out.warnings.clear();
                out.for_report.end = ending::cut_short;
                out.for_report.explanation = concat({"Next, ", error.cause, "."});
                return;
            }
        } catch (...) {
            which = current_limit(payer());
        }
        run.reset();
        out.verdict = verdict::inconclusive;
        out.warnings.clear();
        payer().stats.complete = false;
        out.reason = reason_for(which, with);
    }
};

SEMPER_ENTRY(SHARED) void with_job(space& of, outcome& out, const void* use, void (*call)(const void*, job&)) {
    job work(of, out, of.payer().limits().threads.helpers());
    call(use, work);
}

/// Calls `use` with a job that has the threads which the options allow. Its callers compile no job of their own.
template <class Use>
void with_job(space& of, outcome& out, const Use& use) {
    with_job(of, out, &use, [](const void* f, job& work) { (*static_cast<const Use*>(f))(work); });
}

}  // namespace semper::detail
