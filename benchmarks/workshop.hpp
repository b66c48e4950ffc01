// Workers at a round bench, with a tool between each two. A worker takes both, works, and puts both back.
// The last reaches for the right one first, so nobody waits for ever in a circle.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

inline constexpr std::size_t workers = 13;

template <class T>
struct in_array {
    using type = std::array<T, workers>;
    static type make() { return {}; }
};

template <class T>
struct in_vector {
    using type = std::vector<T>;
    static type make() { return type(workers); }
};

/// `Number` and `Row` choose how the state is typed.
template <class Number = std::uint8_t, template <class> class Row = in_array>
struct workshop {
    static constexpr Number resting = 0, reaching = 1, working = 2, tidying = 3;

    struct state {
        typename Row<Number>::type phase = Row<Number>::make();
        typename Row<bool>::type in_use = Row<bool>::make();
        Number finished = 0;  // by worker 0, modulo 2
    };
    using action = std::size_t;  // the worker who moves

    [[nodiscard]] state initial() const { return {}; }

    void successors(const state& s, auto&& step) const {
        for (std::size_t i = 0; i < workers; ++i) {
            const std::size_t first = i + 1 < workers ? i : 0, second = i + 1 < workers ? i + 1 : i;
            const Number phase = s.phase[i];
            const std::size_t tool = phase % 2 == 0 ? first : second;
            if (phase < working && s.in_use[tool]) continue;
            step(i, [&](state& t) {
                t.phase[i] = static_cast<Number>((phase + 1) % 4);
                t.in_use[tool] = phase < working;
                if (i == 0 && phase == tidying) t.finished ^= 1;
            });
        }
    }
};
