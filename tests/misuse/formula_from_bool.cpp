// error: this is no formula or predicate
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    const auto p = [](const model::state& s) { return s.x > 0; };
    const auto q = [](const model::state& s) { return s.x < 9; };
    const semper::formula<model> f = semper::always(p && q);
}
