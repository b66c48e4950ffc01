// error: a predicate on actions must take const Model::action&
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    const semper::formula<model> f = semper::does([](const model::state& s) { return s.x > 0; });
}
