// error: an effect cannot refuse by returning false
#include <semper/semper.hpp>

struct model {
    using state = int;
    using action = int;
    state initial() const { return 0; }
    void successors(const state&, auto&& step) const {
        step(0, [](state& t) { return ++t < 3; });
    }
};

int main() { semper::explore(model{}); }
