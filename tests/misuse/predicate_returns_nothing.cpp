// error: a predicate must return bool
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    const semper::formula<model> f = semper::always([](const model::state&) {});
}
