// error: a model needs initial() const
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() { return {}; }
    void successors(const state& /*s*/, auto&& step) const { step(0, state{}); }
};

int main() { semper::explore(model{}); }
