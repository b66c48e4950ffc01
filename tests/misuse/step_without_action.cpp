// error: call step with a Model::action
#include <semper/semper.hpp>

struct model {
    using state = int;
    using action = int;
    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const { step(s); }
};

int main() { semper::explore(model{}); }
