// A deterministic automaton that gives a verdict as soon as no continuation of the run, and no end, could change it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/run/monitor_letters.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace semper {

enum class monitor_verdict : std::uint8_t { violated, satisfied, undecided };

namespace detail {

/// A state is the offset of its row, which has a cell for each letter. The first two rows are the verdicts, and keep
/// to themselves. The letters past the end lead straight to a verdict.
struct monitor_table {
    std::string text;  ///< What it watches.
    letter_tree letters;
    std::vector<u32> next;
    u32 width = 0, start = 0;

    /// The numbers of the rows, before `width` multiplies them.
    static constexpr u32 violated = 0, satisfied = 1, first_open = 2;

    [[nodiscard]] monitor_verdict verdict(u32 state) const {
        return state == 0       ? monitor_verdict::violated
               : state == width ? monitor_verdict::satisfied
                                : monitor_verdict::undecided;
    }

    SEMPER_COLD explicit monitor_table(const monitor_letters& of) : letters(of.tree), width(of.size()) {
        next.resize(width, 0);
        next.resize(std::size_t{2} * width, width);
    }

    /// Fills the next cell.
    void add(u32 row) { next.push_back(row * width); }
};

/// Throws if a table with so many rows would have more than `most` cells.
inline void limit_cells(std::size_t rows, const monitor_letters& letters, std::size_t most) {
    if (rows * letters.size() > most) throw limit_reached{limit::states};
}

}  // namespace detail
}  // namespace semper
