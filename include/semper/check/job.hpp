// What every check has around its algorithm: the replay of its trace, and the handling of limits and broken models.
#pragma once

#include <semper/check/explanation.hpp>
#include <semper/check/reasons.hpp>
#include <semper/check/recording.hpp>
#include <semper/check/result.hpp>
#include <semper/core/errors.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/route.hpp>

#include <memory>
#include <new>
#include <string>

namespace semper::detail {

/// `run` goes as far as the place where the model broke.
[[noreturn]] SEMPER_COLD inline void throw_model_error(const std::string& cause, const recording& run) {
    std::string message = concat({"semper: the model is broken: ", cause});
    if (run.states.size() > 0) {
        message += "\nThis happened in the last state of this trace:\n";
        run.append_to(message);
        message.pop_back();
    }
    throw model_error(message);
}

/// Follows a route. Whatever goes wrong is a `model_error`, or a lack of memory.
SEMPER_COLD inline void follow_or_throw(recording& run, const route& way, const std::string* known_cause = nullptr) {
    try {
        run.follow(way);
    } catch (...) {
        const std::string cause = current_cause(way.choices.payer());
        throw_model_error(known_cause == nullptr ? cause : concat({*known_cause, "; and on the way there, ", cause}),
                          run);
    }
}

class job {
public:
    job(space& of, outcome& result) : with(of), out(result) {}

    expander with;
    outcome& out;
    std::unique_ptr<recording> run;  ///< The trace, if there is one.

    [[nodiscard]] budget& payer() const { return with.model.payer(); }

    /// Runs `algorithm`, which sets the verdict or throws `limit_reached`.
    template <class Algorithm>
    void conduct(const Algorithm& algorithm) {
        try {
            algorithm();
            if (out.verdict != verdict::inconclusive && (!run || payer().stats.complete)) with.finish_audit();
        } catch (...) {
            fail();
        }
        out.stats = payer().measured();
    }

    /// Gives a verdict with the trace along `way`.
    SEMPER_COLD void show(verdict answer, const route& way, label_source* labels = nullptr) {
        const grace for_trace(payer());
        run = std::make_unique<recording>(with.model);
        follow_or_throw(*run, way);
        out.verdict = answer;
        try {
            out.for_report.end = run->how_it_ends();
            if (answer == verdict::violated)
                explanation(with.model, *run, out.for_report.end, labels).write(*out.for_report.property, out);
        } catch (...) {  // past the violation the model may well be broken, and that changes nothing
            current_cause(payer());
        }
    }

private:
    SEMPER_COLD void fail() {
        limit which = limit::system_memory;
        try {
            try {
                throw;
            } catch (const fault& error) {
                const grace for_trace(payer());
                recording so_far(with.model);
                follow_or_throw(so_far, error.way, &error.cause);
                throw_model_error(error.cause, so_far);
            }
        } catch (const limit_reached& reached) {
            which = reached.which;
        } catch (const std::bad_alloc&) {
            if (payer().is_reporting()) throw;
        }
        run.reset();
        out.verdict = verdict::inconclusive;
        out.warnings.clear();
        payer().stats.complete = false;
        out.reason = reason_for(which, with);
    }
};

}  // namespace semper::detail
