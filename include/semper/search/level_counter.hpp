// The levels of a breadth-first search that numbers its nodes as it finds them, and expands them in that order.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/options.hpp>

namespace semper::detail {

struct level_counter {
    std::size_t end = 0;    ///< Of the level that is being expanded. It starts as the number of roots.
    std::size_t depth = 0;  ///< Of that level.

    /// To be called before the node `next` is expanded, when `found` nodes are known. Says whether a level begins.
    SEMPER_INLINE bool reach(std::size_t next, std::size_t found) {
        if (next != end) return false;
        ++depth;
        end = found;
        return true;
    }

    /// Counts the next level too, if some of the `found` nodes lie in it.
    SEMPER_INLINE void note_depth(std::size_t found, statistics& stats) const {
        if (found > end) stats.depth = depth + 1;
    }
};

}  // namespace semper::detail
