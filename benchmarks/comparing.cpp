// Inclusion and quotients, beside a bare search of the same model.
#include "timing.hpp"
#include "workshop.hpp"

#include <semper/compare.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace {

/// Anybody may move. It counts the moves of worker 0, modulo 8.
struct foreman {
    using state = std::size_t;
    using action = std::size_t;

    state initial() const { return 0; }
    void successors(state s, auto&& step) const {
        for (std::size_t i = 0; i < workers; ++i) step(i, i == 0 ? (s + 1) % 8 : s);
    }
};

struct toggle {
    using state = bool;
    using action = bool;

    state initial() const { return false; }
    void successors(state s, auto&& step) const { step(true, !s); }
};

/// Counts down, and so takes a round of refinement for each state. With `jumps`, a first step may go to any count.
struct countdown {
    using state = int;
    using action = bool;

    int length;
    bool jumps = false;

    state initial() const { return length; }
    void successors(state s, auto&& step) const {
        if (s > 0) step(true, s - 1);
        for (int count = 0; jumps && s == length && count < length; ++count) step(false, count);
    }
};

/// Six dials, each of which clicks as it leaves 0. The first has `size` positions, and the others 10.
struct dials {
    using state = std::array<std::uint8_t, 6>;
    using action = std::size_t;

    int size;

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        for (std::size_t i = 0; i < s.size(); ++i)
            step(2 * i + (s[i] == 0 ? 1 : 0),
                 [&](state& t) { t[i] = static_cast<std::uint8_t>((s[i] + 1) % (i == 0 ? size : 10)); });
    }
};

void time_quotient(const char* title, const auto& model) {
    table rows(title, "ms", 1e3);
    rows.row("explore", [&] { return semper::explore(model).complete; });
    rows.row("strong quotient", [&] { return semper::quotient(model).state_count() > 1; });
}

}  // namespace

int main() {
    const workshop<> shop;
    table rows("Inclusion of the workshop", "ms", 1e3);
    rows.row("explore", [&] { return semper::explore(shop).complete; });
    rows.row("finite traces", [&] { return bool(semper::refines(shop, foreman{})); });
    rows.row("infinite traces", [&] { return bool(semper::refines(shop, foreman{}, semper::trace_kind::infinite)); });
    const auto odd =
        std::pair{[](const workshop<>::state& s) { return s.finished == 1; }, [](bool high) { return high; }};
    rows.row("over changes of an atom",
             [&] { return bool(semper::refines(shop, toggle{}, semper::over_changes(odd))); });

    time_quotient("Dials, 100,000 states", dials{1});
    time_quotient("Dials, 1,000,000 states", dials{10});
    time_quotient("Chain, 100,000 states", countdown{100'000});
    time_quotient("Chain, 1,000,000 states", countdown{1'000'000});
    time_quotient("Chain with jumps, 100,000 states", countdown{100'000, true});
    time_quotient("Chain with jumps, 1,000,000 states", countdown{1'000'000, true});
    time_quotient("Workshop", shop);
}
