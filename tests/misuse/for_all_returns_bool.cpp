// error: must return a formula or a predicate
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    const semper::formula<model> f = semper::for_all({1, 2}, [](int i) { return i > 0; });
}
