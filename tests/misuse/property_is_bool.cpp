// error: a property is a formula or its text
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const { step(0, state{}); }
};

int main() { static_cast<void>(semper::check(model{}, true)); }
