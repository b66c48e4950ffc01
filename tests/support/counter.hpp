// A counter whose every step a test can interfere with.
#pragma once

#include <functional>

namespace support {

struct counter {
    struct state {
        int n = 0;
        bool odd = false;
    };
    enum class action { up, reset };

    int top = -1;       ///< Where it stops, if anywhere.
    int reset_at = -1;  ///< Where it may go back to 0 instead.
    std::function<void(int)> on_expand{};

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (on_expand) on_expand(s.n);
        if (s.n != top) step(action::up, state{s.n + 1, !s.odd});
        if (s.n == reset_at) step(action::reset, state{});
    }
};

/// True of the counter, and one for each algorithm: a sweep, a refutation, a proof, labelling, and labelling by
/// product.
inline constexpr const char* true_of_counter[] = {"G n >= 0", "G (n >= 0 U n >= 0) & GF n >= 0", "EG n >= 0",
                                                  "AG EF n >= 0 & AG EF AG n >= 0", "AG E(GF n >= 0)"};

}  // namespace support
