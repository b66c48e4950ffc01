// A drinks machine as a program graph: two locations, and a stock of each drink.
#include <semper/graph_dot.hpp>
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
    machine.edge(at::start, act::refill, at::start).then("soda = beer = 2", [](stock& s) { s = {}; });
    machine.edge(at::select, act::soda, at::start)
        .when("soda > 0", [](const stock& s) { return s.soda > 0; })
        .then("--soda", [](stock& s) { --s.soda; });
    machine.edge(at::select, act::beer, at::start)
        .when("beer > 0", [](const stock& s) { return s.beer > 0; })
        .then("--beer", [](stock& s) { --s.beer; });
    const auto is_empty = [](const stock& s) { return s.soda + s.beer == 0; };
    machine.edge(at::select, act::refund, at::start).when("sold out", is_empty);

    const auto system = semper::unfold(machine);
    const auto returns = semper::check(system, always(eventually(machine.in(at::start))));
    const auto paid = semper::check(system, "(!(soda | beer) W coin) & G (soda | beer -> X (!(soda | beer) W coin))");
    const auto runs_out = semper::check(system, "EF machine.soda == 0");
    std::cout << returns << paid << runs_out << semper::to_dot(machine);

    const auto machine_in = semper::component(system, machine);
    const bool has_beer_left = runs_out && machine_in(runs_out.trace->states.back()).locals.beer == 2;

    const auto size = semper::explore(system);
    return returns && paid && has_beer_left && size.states == 18 && size.transitions == 31 ? 0 : 1;
}
