// What a question about a formula returns.
#pragma once

#include <semper/check/report.hpp>
#include <semper/check/result.hpp>
#include <semper/core/base.hpp>

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace semper {

/// A finite prefix, or an infinite word.
struct word {
    std::vector<std::vector<std::string>> letters;  ///< For each step, the atoms that are true.
    std::optional<std::size_t> loop;                ///< For an infinite word: the letters from here on repeat for ever.
};

struct [[nodiscard]] answer {
    semper::verdict verdict = semper::verdict::inconclusive;
    std::string claim;                 ///< What the verdict is about.
    std::string reason;                ///< Why it is inconclusive, and what to do about it.
    std::optional<semper::word> word;  ///< Every `violated` has one.
    std::string explanation;           ///< What the word shows.
    /// Whether the verdict could be another if the atoms' meanings were known. Bare names are taken to have none.
    bool assumes_free_atoms = false;

    explicit operator bool() const { return verdict == semper::verdict::holds; }
};

/// It is `unknown` if a limit was reached.
enum class property_kind : detail::u8 { safety, liveness, both, neither, unknown };

struct [[nodiscard]] classification {
    property_kind kind;
    answer safety, liveness;
};

/// As in `{p} {} then {q} {p, q} for ever`.
inline std::ostream& operator<<(std::ostream& out, const word& w) {
    if (w.letters.empty()) return out << "(the empty prefix)";
    for (std::size_t i = 0; i < w.letters.size(); ++i) {
        out << (i == 0 ? "{" : i == w.loop ? " then {" : " {");
        for (const std::string& atom : w.letters[i]) out << (&atom == w.letters[i].data() ? "" : ", ") << atom;
        out << '}';
    }
    return out << (w.loop ? " for ever" : "");
}

inline std::ostream& operator<<(std::ostream& out, const answer& found) {
    out << found.verdict << ": " << found.claim << '\n';
    if (!found.reason.empty()) out << found.reason << '\n';
    if (found.word) out << found.explanation << ": " << *found.word << '\n';
    if (found.assumes_free_atoms)
        out << "This assumes that any mix of the atoms can be true at each step, whatever they mean.\n";
    return out;
}

inline std::ostream& operator<<(std::ostream& out, property_kind kind) {
    constexpr const char* names[] = {"safety", "liveness", "both", "neither", "unknown"};
    return out << names[static_cast<detail::u8>(kind)];
}

inline std::ostream& operator<<(std::ostream& out, const classification& found) {
    return out << found.safety << found.liveness;
}

}  // namespace semper
