// error: a model's state and action must be copyable
#include <semper/check/check.hpp>

#include <memory>

struct model {
    using state = std::unique_ptr<const int>;
    using action = int;
    state initial() const { return {}; }
    void successors(const state& /*s*/, auto&& step) const { step(0, state{}); }
};

int main() { semper::explore(model{}); }
