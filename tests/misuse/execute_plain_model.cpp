// error: only program graphs run as threads
#include <semper/execute.hpp>

struct ticker {
    using state = int;
    using action = int;
    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const { step(0, s); }
};

int main() { return semper::execute(ticker{}) ? 0 : 1; }
