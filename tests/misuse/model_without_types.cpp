// error: a model needs the member types state and action
#include <semper/check/check.hpp>

struct model {
    struct state {
        int x;
    };
    state initial() const { return {}; }
};

int main() { semper::explore(model{}); }
