// A timer in the process algebra. Its two rules overlap at 1, which lets it run down without ringing.
#include <semper/machines.hpp>

#include <iostream>

enum class event { tick, off };
using enum event;
using process = semper::process<event>;
using semper::prefix, semper::when;

struct ringing {
    process body() const { return prefix(off, process::done()); }
};

template <int Above>
struct timer {
    int n;
    process body() const { return when(n > Above, prefix(tick, timer{n - 1})) + when(n == 1, prefix(tick, ringing{})); }
};

int main() {
    const process faulty = timer<0>{3}, mended = timer<1>{3};
    const auto may_stick = semper::check(faulty, "F off"), rings = semper::check(mended, "F off");
    std::cout << semper::execution_tree(faulty, 4) << '\n' << may_stick << '\n' << rings;
    const bool may_ring = semper::has_trace(faulty, {tick, tick, tick, off});
    return may_ring && may_stick.verdict == semper::verdict::violated && rings ? 0 : 1;
}
