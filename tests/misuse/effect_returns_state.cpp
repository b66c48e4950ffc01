// error: an effect's result is not used
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const {
        step(0, [](state& t) { return state{t.x + 1}; });
    }
};

int main() { semper::explore(model{}); }
