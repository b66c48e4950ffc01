// A coffee machine and two users, as state machines that communicate by rendezvous.
#include <semper/semper.hpp>

#include <climits>
#include <iostream>
#include <utility>

namespace {

enum class at { idle, active, has_coffee };
struct panel {
    semper::channel<> enter, exit, coffee, payback, insert20, insert50, insert100;
};
struct till {
    int credit = 0;
};

const auto slots = {std::pair{&panel::insert20, 20}, {&panel::insert50, 50}, {&panel::insert100, 100}};

/// A careless machine tests the credit only after it has synchronised.
auto coffee_machine(int bound, bool is_careless = false) {
    semper::program_graph<at, void, till, panel> machine{"machine", at::idle};
    machine.edge(at::idle, at::active).receive(&panel::enter);
    machine.edge(at::idle, at::idle).receive(&panel::exit);
    machine.edge(at::active, at::idle).receive(&panel::exit);
    for (const auto& [slot, coin] : slots)
        machine.edge(at::active, at::active)
            .receive(slot)
            .when([=](const till& t) { return t.credit <= bound - coin; })
            .then([=](till& t) { t.credit += coin; });
    machine.edge(at::active, at::active)
        .receive(&panel::coffee)
        .when([=](const till& t) { return is_careless || t.credit >= 150; })
        .then([](till& t) { t.credit -= t.credit >= 150 ? 150 : 0; });
    machine.edge(at::active, at::active)
        .receive(&panel::payback)
        .when([](const till& t) { return t.credit > 0; })
        .then([](till& t) { t.credit = 0; });
    return machine;
}

auto coffee_drinker() {
    semper::program_graph<at, void, void, panel> user{"user", at::idle};
    user.edge(at::idle, at::active).send(&panel::enter);
    user.edge(at::idle, at::idle).send(&panel::exit);
    user.edge(at::active, at::idle).send(&panel::exit);
    user.edge(at::active, at::has_coffee).send(&panel::coffee);
    user.edge(at::has_coffee, at::active);
    for (const auto button : {&panel::payback, &panel::insert20, &panel::insert50, &panel::insert100})
        user.edge(at::active, at::active).send(button);
    return user;
}

}  // namespace

int main() {
    const auto user = semper::copies<2>(coffee_drinker());
    const auto served = user[0].in(at::has_coffee) || user[1].in(at::has_coffee);
    const auto system = semper::compose(coffee_machine(300), user);

    const auto size = semper::explore(system);
    std::cout << size << '\n';
    bool as_known = size.states == 358 && size.transitions == 1634 && size.deadlocks == 0;

    // Without the bound the model is infinite, and the same runs are found.
    for (const int bound : {300, INT_MAX}) {
        const auto model = semper::compose(coffee_machine(bound), user);
        const auto can = semper::check(model, EF(served));
        const auto must = semper::check(model, AF(served));
        const auto crowded = semper::check(model, "E<> user[0].active and user[1].active");
        if (bound == 300) std::cout << can << must << crowded;
        as_known = as_known && can && can.trace->actions.size() == 4 && must.verdict == semper::verdict::violated &&
                   crowded && crowded.trace->actions.size() == 3;
    }

    const auto in_order = semper::check(system, semper::observed("!coffee W enter"));
    const auto solvent = semper::check(system, "A[] not (user[0].has_coffee and machine.credit < 0)");
    const auto* const paid = "G (coffee -> machine.credit >= 150)";
    const auto free_coffee = semper::check(semper::compose(coffee_machine(300, true), user), paid);
    std::cout << in_order << solvent << free_coffee;
    as_known = as_known && in_order && solvent && semper::check(system, paid) &&
               free_coffee.verdict == semper::verdict::violated;
    return as_known ? 0 : 1;
}
