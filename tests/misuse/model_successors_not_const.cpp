// error: a model needs void successors(const state&, auto&& step) const
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) { step(0, state{}); }
};

int main() { semper::explore(model{}); }
