// error: give a value of Model::action here
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() { const semper::formula<model> f = semper::does("go"); }
