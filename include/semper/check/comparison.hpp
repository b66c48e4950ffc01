// What a comparison of two models returns, and what every comparison has around its algorithm.
#pragma once

#include <semper/check/reasons.hpp>
#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/check/side.hpp>
#include <semper/core/base.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace semper {
namespace detail {

struct comparison_outcome : outcome {
    /// What can be seen of the counterexample: the names of its visible actions, or its sets of true atoms.
    std::vector<std::string> observed;
};

/// A comparison in progress. Side 0 is the first model.
class duel {
public:
    duel(side& first, side& second, comparison_outcome& result) : sides{&first, &second}, out(result) {}

    std::array<side*, 2> sides;
    const char* titles[2] = {"the first model", "the second model"};
    comparison_outcome& out;
    std::string claim, text;  ///< The report's first line, and its middle.

    [[nodiscard]] budget& payer() const { return sides[0]->payer(); }
    [[nodiscard]] lettering& words() const { return sides[0]->words; }

    /// Runs `algorithm`, which sets the verdict or throws `limit_reached`, and writes the report.
    template <class Algorithm>
    void conduct(const Algorithm& algorithm) {
        try {
            algorithm();
        } catch (...) {
            give_up(current_limit(payer()));
        }
        write_report();
    }

    SEMPER_COLD void show_run(std::size_t which, const char* heading) {
        const recording& run = *sides[which]->run;
        append(text, {heading, " of ", titles[which], ", in ", counted(run.actions.size(), "step"), ":\n"});
        run.append_to(text);
    }

private:
    SEMPER_COLD void give_up(limit which) {
        out.verdict = verdict::inconclusive;
        out.warnings.clear();
        for (side* each : sides) each->run.reset();
        payer().stats.complete = false;
        out.reason =
            reason_for(which, sides[sides[1]->with.samples.seen() > sides[0]->with.samples.seen() ? 1 : 0]->with);
        text = concat({out.reason, "\n"});
    }

    SEMPER_COLD void write_report() {
        out.stats = payer().measured();
        std::string& report = out.for_report.explanation;
        report = concat({name_of(out.verdict), ": ", claim});
        for (std::size_t i = 0; i < words().atoms.size(); ++i)
            append(report, {i > 0 ? ", " : ", over ", words().atoms[i]});
        for (const std::size_t which : {0U, 1U})
            if (const auto& more = sides[which]->schemas.more; more && !more->bound().empty())
                append(report, {", with ", titles[which], " within the bound ", more->bound()});
        append(report, {"\n", text});
        append_warnings(report, out.warnings);
        append(report, {summary(out.stats), "\n"});
    }
};

/// At most the last 20 of some names, with commas.
SEMPER_COLD inline std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 20;
    std::string list = names.size() > most ? concat({"(", with_commas(names.size() - most), " more)"}) : "";
    for (std::size_t i = names.size() - std::min(names.size(), most); i < names.size(); ++i)
        append(list, {list.empty() ? "" : ", ", names[i]});
    return list;
}

}  // namespace detail

template <class First, class Second>
struct [[nodiscard]] comparison : detail::comparison_outcome {
    /// The runs of the first and of the second model that show a difference.
    std::optional<semper::trace<First>> trace;
    std::optional<semper::trace<Second>> other_trace;

    explicit operator bool() const { return verdict == semper::verdict::holds; }

    [[nodiscard]] const std::string& report() const { return for_report.explanation; }
    friend std::ostream& operator<<(std::ostream& out, const comparison& found) { return out << found.report(); }
};

}  // namespace semper
