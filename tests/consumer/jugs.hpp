// The model that both translation units check: jugs of three and five litres.
#pragma once

#include <algorithm>

struct jugs {
    struct state {
        int small = 0, big = 0;
    };
    enum class action { fill_big, empty_small, pour };

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        const int poured = std::min(s.big, 3 - s.small);
        step(action::fill_big, state{s.small, 5});
        step(action::empty_small, [](state& t) { t.small = 0; });
        step(action::pour, state{s.small + poured, s.big - poured});
    }
};

bool never_overflows();
