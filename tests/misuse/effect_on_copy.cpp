// error: an effect edits the state in place
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        step(0, [](state t) { ++t.x; });
    }
};

int main() { semper::explore(model{}); }
