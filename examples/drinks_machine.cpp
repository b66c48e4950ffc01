// A drinks machine as a program graph: two locations, and a stock of each drink.
#include <semper/semper.hpp>

#include <iostream>

enum class at { start, select };
enum class act { coin, refill, soda, beer, refund };
struct stock {
    int soda = 2, beer = 2;
};

int main() {
    semper::program_graph<at, act, stock> machine{"machine", at::start};
    machine.edge(at::start, act::coin, at::select);
    machine.edge(at::start, act::refill, at::start).then([](stock& s) { s = {}; });
    machine.edge(at::select, act::soda, at::start).when([](const stock& s) { return s.soda > 0; }).then([](stock& s) {
        --s.soda;
    });
    machine.edge(at::select, act::beer, at::start).when([](const stock& s) { return s.beer > 0; }).then([](stock& s) {
        --s.beer;
    });
    machine.edge(at::select, act::refund, at::start).when([](const stock& s) { return s.soda + s.beer == 0; });

    const auto system = semper::unfold(machine);
    const auto returns = semper::check(system, always(eventually(machine.in(at::start))));
    const auto paid = semper::check(system, "(!(soda | beer) W coin) & G (soda | beer -> X (!(soda | beer) W coin))");
    const auto runs_out = semper::check(system, "EF machine.soda == 0");
    std::cout << returns << paid << runs_out;

    const auto size = semper::explore(system);
    return returns && paid && runs_out && size.states == 18 && size.transitions == 31 ? 0 : 1;
}
