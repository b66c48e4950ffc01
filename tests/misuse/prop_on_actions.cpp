// error: a predicate on states must take const Model::state&
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    const semper::formula<model> f = semper::always([](model::action a) { return a == model::action::go; });
}
