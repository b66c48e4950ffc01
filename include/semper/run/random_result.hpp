// What a random test returns, and its report. A pass is no proof, and neither its type nor its text says that it is.
#pragma once

#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/core/base.hpp>
#include <semper/core/text.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace semper {

enum class random_verdict : detail::u8 { passed, failed, inconclusive };

/// What the random runs did. Shrinking does not count.
struct random_coverage {
    static constexpr std::size_t max_states = 100'000;

    struct action_count {
        std::string name;
        std::size_t taken = 0;
    };

    std::size_t runs = 0, steps = 0;
    std::size_t longest = 0;            ///< The steps of the longest run.
    std::size_t states = 0;             ///< Distinct ones, counted up to `max_states`.
    std::size_t refused = 0;            ///< Generated inputs that were skipped.
    std::size_t stuck = 0;              ///< Runs that stopped early, since no input was accepted.
    std::size_t undecided = 0;          ///< Runs that were cut off with an obligation still open.
    std::vector<action_count> actions;  ///< For each name that the model's actions have.
};

namespace detail {

/// The part of a random test's result that is free of the model's types.
struct random_outcome {
    random_verdict verdict = random_verdict::inconclusive;
    std::string reason;  ///< Why it is inconclusive.
    std::vector<warning> warnings;
    random_coverage coverage;
    std::uint64_t seed = 0;
    std::string report;  ///< What `<<` prints.
};

inline const char* name_of(random_verdict v) {
    return v == random_verdict::passed ? "passed" : v == random_verdict::failed ? "failed" : "inconclusive";
}

SEMPER_COLD inline void append_coverage(std::string& out, const random_coverage& seen) {
    append(out, {counted(seen.runs, "run"), ", ", counted(seen.steps, "step"), ", the longest ",
                 with_commas(seen.longest), ", ", seen.states == random_coverage::max_states ? "at least " : "",
                 counted(seen.states, "distinct state")});
    if (seen.refused > 0) append(out, {", ", counted(seen.refused, "input"), " refused"});
    if (seen.stuck > 0) append(out, {", ", counted(seen.stuck, "run"), " ended early"});
    out += '\n';
    constexpr std::size_t most = 40;
    for (const bool is_taken : {true, false}) {
        std::size_t count = 0;
        for (const auto& each : seen.actions) {
            if ((each.taken > 0) != is_taken || ++count > most) continue;
            append(out, {count > 1 ? ", " : is_taken ? "Taken: " : "Never taken: ", each.name});
            if (is_taken) append(out, {" ", with_commas(each.taken)});
        }
        if (count > most) append(out, {" and ", with_commas(count - most), " more"});
        if (count > 0) out += '\n';
    }
    if (seen.undecided > 0)
        append(out, {"Undecided: ", counted(seen.undecided, "run"),
                     " stopped with an obligation still open, which no finite run can refute.\n"});
}

}  // namespace detail

template <class Model>
struct [[nodiscard]] random_result : detail::random_outcome {
    /// The failure, shrunk. Its `code` is empty if it has generated inputs.
    std::optional<semper::trace<Model>> trace;

    explicit operator bool() const { return verdict == random_verdict::passed; }
};

inline std::ostream& operator<<(std::ostream& out, random_verdict v) { return out << detail::name_of(v); }

template <class Model>
std::ostream& operator<<(std::ostream& out, const random_result<Model>& found) {
    return out << found.report;
}

}  // namespace semper
