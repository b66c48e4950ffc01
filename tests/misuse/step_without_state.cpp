// error: give step the next state, or a function that takes a state& to edit
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const { step(0, "next"); }
};

int main() { semper::explore(model{}); }
