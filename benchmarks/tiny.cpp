// What a check of ten states costs, against a search that one would write by hand.
#include "timing.hpp"

#include <semper/semper.hpp>

#include <compare>
#include <cstddef>
#include <set>
#include <vector>

namespace {

struct dial {
    struct state {
        int digit = 0;
        auto operator<=>(const state&) const = default;
    };
    enum class action { up, down };

    int digits = 10;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        step(action::up, state{(s.digit + 1) % digits});
        if (s.digit > 0) step(action::down, state{s.digit - 1});
    }
};

bool is_safe(const dial::state& s) { return s.digit < 10; }

[[gnu::noinline]] bool search_by_hand(const dial& model) {
    std::set<dial::state> seen{dial::initial()};
    std::vector<dial::state> queue{dial::initial()};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const dial::state s = queue[next];
        if (!is_safe(s)) return false;
        model.successors(s, [&](dial::action, const dial::state& t) {
            if (seen.insert(t).second) queue.push_back(t);
        });
    }
    return true;
}

}  // namespace

int main(int argc, char** /*argv*/) {
    constexpr int repeats = 100'000;
    const dial model{9 + argc};  // so that the compiler cannot know the answer
    table times("Check of 10 states", "ns", 1e9 / repeats);
    const auto row = [&](const char* name, const auto& check) {
        times.row(name, [&] {
            bool holds = true;
            for (int i = 0; i < repeats; ++i) holds = static_cast<bool>(check()) && holds;
            return holds;
        });
    };
    row("By hand, with `std::set`", [&] { return search_by_hand(model); });
    row("Invariant, typed", [&] { return semper::check(model, semper::always(is_safe)); });
    row("Invariant, as text", [&] { return semper::check(model, "G digit < 10"); });
    row("LTL, as text", [&] { return semper::check(model, "G (digit == 9 && up -> X digit == 0)"); });
    row("CTL, as text", [&] { return semper::check(model, "AG EF digit == 0"); });
}
