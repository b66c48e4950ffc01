// Two vending machines. One lets you choose after you pay; the other has already chosen.
#include <semper/compare.hpp>

#include <iostream>

enum class act { pay, soda, beer };

struct generous {
    enum class state { idle, paid };
    using action = act;

    state initial() const { return state::idle; }

    void successors(state s, auto&& step) const {
        if (s == state::idle) step(act::pay, state::paid);
        if (s == state::paid) step(act::soda, state::idle);
        if (s == state::paid) step(act::beer, state::idle);
    }
};

struct wilful {
    enum class state { idle, soda_ready, beer_ready };
    using action = act;

    state initial() const { return state::idle; }

    void successors(state s, auto&& step) const {
        if (s == state::idle) step(act::pay, state::soda_ready);
        if (s == state::idle) step(act::pay, state::beer_ready);
        if (s == state::soda_ready) step(act::soda, state::idle);
        if (s == state::beer_ready) step(act::beer, state::idle);
    }
};

int main() {
    const auto same_traces = semper::trace_equivalent(generous{}, wilful{}, semper::trace_kind::infinite);
    const auto same_choices = semper::bisimilar(generous{}, wilful{});
    std::cout << same_traces << '\n' << same_choices << '\n';

    const char* free_choice = "AX (enabled(soda) && enabled(beer))";
    const auto first = semper::check(generous{}, free_choice);
    const auto second = semper::check(wilful{}, free_choice);
    std::cout << free_choice << ": " << first.verdict << " in the first, " << second.verdict << " in the second\n";

    constexpr auto violated = semper::verdict::violated;
    return same_traces && same_choices.verdict == violated && first && second.verdict == violated ? 0 : 1;
}
