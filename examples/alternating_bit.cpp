// The alternating bit protocol: a sender repeats each value until it is acknowledged, over two lossy FIFO channels.
#include <semper/compare.hpp>
#include <semper/machines.hpp>

#include <iostream>

enum class at { idle, sending, delivering, answering };
enum class act { accept0, accept1, deliver0, deliver1 };
struct frame {
    bool bit = false;
    int value = 0;
};
struct wires {
    semper::channel<frame, 2, semper::lossy> data;
    semper::channel<bool, 2, semper::lossy> ack;
};
struct memory {
    frame last;
};

static act accept(int value) { return value == 0 ? act::accept0 : act::accept1; }
static act deliver(int value) { return value == 0 ? act::deliver0 : act::deliver1; }

static auto protocol() {
    semper::program_graph<at, act, memory, wires> sender{"sender", at::idle}, receiver{"receiver", at::idle};
    for (const int value : {0, 1}) {
        sender.edge(at::idle, accept(value), at::sending).then([=](memory& my) { my.last = {!my.last.bit, value}; });
        receiver.edge(at::delivering, deliver(value), at::answering).when([=](const memory& my) {
            return my.last.value == value;
        });
    }
    const auto is_awaited = [](const memory& my, bool bit) { return bit == my.last.bit; };
    const auto is_stale = [](const memory& my, bool bit) { return bit != my.last.bit; };
    sender.edge(at::sending, at::sending).send(&wires::data, &memory::last);
    sender.edge(at::sending, at::idle).receive(&wires::ack).when(is_awaited);
    sender.edge(at::sending, at::sending).receive(&wires::ack).when(is_stale);

    const auto is_new = [](const memory& my, const frame& f) { return f.bit != my.last.bit; };
    const auto is_repeat = [](const memory& my, const frame& f) { return f.bit == my.last.bit; };
    const auto keep = [](memory& my, const frame& f) { my.last = f; };
    receiver.edge(at::idle, at::delivering).receive(&wires::data).when(is_new).then(keep);
    receiver.edge(at::idle, at::answering).receive(&wires::data).when(is_repeat);
    receiver.edge(at::answering, at::idle).send(&wires::ack, [](const memory& my) { return my.last.bit; });
    return semper::compose(sender, receiver);
}

static auto one_place_buffer() {
    constexpr int empty = -1;
    semper::transition_system<int, act> buffer{empty};
    for (const int value : {0, 1}) buffer.edge(empty, accept(value), value).edge(value, deliver(value), empty);
    return buffer;
}

int main() {
    const auto system = protocol();
    const auto in_order = semper::check(system, "G (accept0 -> X (!(accept0 | accept1 | deliver1) W deliver0)) & "
                                                "G (accept1 -> X (!(accept0 | accept1 | deliver0) W deliver1))");

    const auto* const delivers = "G F deliver0 | G F deliver1";
    auto fair = semper::weakly_fair(system);
    const auto may_lose_all = semper::check(system, delivers, fair);
    fair.strong(semper::actions_in(system, "data?")).strong(semper::actions_in(system, "ack?"));
    const auto gets_through = semper::check(system, delivers, fair);

    const auto is_buffer = semper::trace_equivalent(semper::hide(system, {"data", "ack"}), one_place_buffer());
    std::cout << in_order << may_lose_all << gets_through << is_buffer;
    return in_order && may_lose_all.verdict == semper::verdict::violated && gets_through && is_buffer ? 0 : 1;
}
