// error: declare is_optional as bool is_optional(const action&) const
#include <semper/semper.hpp>

struct model {
    using state = int;
    using action = int;
    state initial() const { return 0; }
    void successors(const state&, auto&&) const {}
    bool is_optional(action) { return true; }
};

int main() { semper::explore(model{}); }
