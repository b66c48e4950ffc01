// error: declare is_final as bool is_final(const state&) const
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const { step(0, state{}); }
    bool is_final(const state& s) { return s.x == 0; }
};

int main() { semper::explore(model{}); }
