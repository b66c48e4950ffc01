// error: an effect edits the state in place
#include <semper/check/check.hpp>
#include <semper/model/interleave.hpp>

struct counter {
    using state = int;
    using action = int;
    state initial() const { return 0; }
    void successors(const state& /*s*/, auto&& step) const {
        step(0, [](state t) { ++t; });
    }
};

int main() { semper::explore(semper::interleave<2>(counter{})); }
