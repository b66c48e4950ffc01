// A ferryman must take a wolf, a goat and a cabbage over a river, one at a time.
#include <semper/machines.hpp>

#include <iostream>
#include <optional>

struct crossed {
    bool ferryman = false, wolf = false, goat = false, cabbage = false;
};
enum class carry { nothing, wolf, goat, cabbage };

static std::optional<crossed> cross(crossed s, carry what) {
    bool& load = what == carry::wolf      ? s.wolf
                 : what == carry::goat    ? s.goat
                 : what == carry::cabbage ? s.cabbage
                                          : s.ferryman;
    if (load != s.ferryman) return std::nullopt;
    s.ferryman = load = !load;
    if (s.goat != s.ferryman && (s.goat == s.wolf || s.goat == s.cabbage)) return std::nullopt;
    return s;
}

int main() {
    semper::state_machine river(crossed{}, {carry::nothing, carry::wolf, carry::goat, carry::cabbage}, cross);
    river.accepting({{true, true, true, true}});

    const auto size = semper::explore(river);
    const auto result = semper::check(river, "EF accepting");
    std::cout << size << '\n' << result;
    const bool is_solved = result && result.trace->actions.size() == 7 && river.accepts(result.trace->actions);
    return is_solved && size.states == 10 && size.transitions == 20 ? 0 : 1;
}
