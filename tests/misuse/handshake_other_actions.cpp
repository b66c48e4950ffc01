// error: the predicate of a handshake must take the actions of each part
#include <semper/model/handshake.hpp>

template <class Action>
struct idler {
    using state = int;
    using action = Action;
    state initial() const { return 0; }
    void successors(const state& s, auto&& step) const { step(Action{}, s); }
};
enum class left { go };
enum class right { go };

int main() {
    static_cast<void>(semper::handshake([](left a) { return a == left::go; }, idler<left>{}, idler<right>{}));
}
