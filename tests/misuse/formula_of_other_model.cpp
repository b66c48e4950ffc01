// error: is about other states or actions
#include <semper/logic/operators.hpp>

struct model {
    struct state {
        int x;
    };
    enum class action { go };
};

int main() {
    struct other {
        using state = int;
        using action = int;
    };
    const semper::formula<other> f = semper::formula<model>(semper::deadlock);
}
