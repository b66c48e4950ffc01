// One property, checked on a model of an order and then monitored on what real code does.
#include <semper/monitor.hpp>
#include <semper/semper.hpp>

#include <iostream>
#include <vector>

namespace {

enum class call { pay, ship, refund };

struct order_model {
    struct state {
        bool paid = false, closed = false;
    };
    using action = call;

    static state initial() { return {}; }
    static bool is_final(const state& s) { return s.closed; }
    static void successors(const state& s, auto&& step) {
        if (!s.paid) step(call::pay, state{true, false});
        if (s.paid && !s.closed) step(call::ship, state{true, true});
        if (s.paid && !s.closed) step(call::refund, state{true, true});
    }
};

struct event {
    int order;
    call kind;
};

using semper::monitor_verdict;

bool online() {
    const char* rule = "G (refund -> G !ship) && G (pay -> F (ship || refund))";
    const auto proof = semper::check(order_model{}, rule);

    semper::monitor<call> order(rule);
    order.step(call::pay);
    order.step(call::refund);
    if (order.step(call::ship) == monitor_verdict::violated) std::cout << order;

    std::cout << "In the model's " << proof.stats.states << " states it " << (proof ? "holds" : "fails") << ".\n\n";
    return proof && order.verdict() == monitor_verdict::violated;
}

bool pattern() {
    const std::vector<call> log{call::pay, call::ship, call::pay};
    semper::monitor<call> cycle(semper::regex("(pay (ship | refund))*"));
    cycle.read(log);
    cycle.finish();
    std::cout << cycle << '\n';
    return cycle.verdict() == monitor_verdict::violated;
}

bool for_each_order() {
    const std::vector<event> log{{1, call::pay}, {2, call::pay}, {3, call::ship}, {1, call::ship}, {2, call::refund}};
    const semper::monitor<event> rule("G (kind == ship -> once kind == pay)");
    semper::keyed_monitor orders(rule, &event::order);
    orders.read(log);
    orders.finish();
    std::cout << orders;
    return orders.violations() == 1;
}

}  // namespace

int main() { return online() && pattern() && for_each_order() ? 0 : 1; }
