// What each kind of property costs on one model, against counting its states.
#include "timing.hpp"
#include "workshop.hpp"

#include <semper/semper.hpp>

#include <cstdio>

int main() {
    using model = workshop<>;
    const model shop;
    semper::fairness<model> weak, strong;
    for (std::size_t i = 0; i < workers; ++i) {
        weak.weak(i);
        strong.strong(i);
    }
    const semper::statistics size = semper::explore(shop);
    std::printf("The workshop has %zu states and %zu transitions.\n", size.states, size.transitions);

    semper::options limits;
    table times("Property", "ms", 1e3);
    const auto row = [&](const char* name, const char* property, const semper::fairness<model>& fair = {}) {
        times.row(name, [&] { return static_cast<bool>(semper::check(shop, property, fair, limits)); });
    };
    times.row("`explore`", [&] { return semper::explore(shop).complete; });
    times.row("Invariant, typed", [&] {
        const auto apart = [](const model::state& s) { return s.phase[0] != 2 || s.phase[1] != 2; };
        return static_cast<bool>(semper::check(shop, semper::always(apart)));
    });
    row("Invariant, as text", "G !(phase[0] == 2 && phase[1] == 2)");
    row("Safety with `X`", "G (phase[0] == 1 -> X phase[0] != 3)");
    const char* const response = "G (phase[0] == 2 -> F phase[0] == 0)";
    row("Response, weak fairness", response, weak);
    row("Response, strong fairness", "G (phase[0] == 1 -> F phase[0] == 2)", strong);
    const char* const branching =
        "AG EF phase[0] == 2 && AG (phase[1] == 2 -> EX (phase[1] == 3 && E[phase[0] < 3 U EG phase[2] == 0]))";
    row("CTL, six operators", branching);
    row("CTL*", "AG E(GF phase[0] == 2 && GF phase[1] == 2)");

    limits.threads = 2;
    times.row("`explore`, two threads", [&] { return semper::explore(shop, limits).complete; });
    row("Response, weak fairness, two threads", response, weak);
    row("CTL, six operators, two threads", branching);
}
