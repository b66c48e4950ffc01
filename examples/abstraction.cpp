// Two ways in which a model can be wrong about its code: it may do too much, or too little.
#include <semper/conformance.hpp>

#include <iostream>

enum class line { test, a, b };  // b is faulty
enum class input { step };

struct program {
    line at = line::test;
    bool flag = true;

    void step(input) { at = at != line::test ? line::test : flag ? line::a : line::b; }
};

int main() {
    const semper::implementation real([] { return program{}; }, &program::step, &program::at);

    semper::transition_system<line, input> free_choice{line::test}, lacks_a{line::test};
    for (const line branch : {line::a, line::b})
        free_choice.edge(line::test, input::step, branch).edge(branch, input::step, line::test);
    lacks_a.edge(line::test, input::step, line::b).edge(line::b, input::step, line::test);

    const auto result = semper::check(free_choice, "G state != b");
    const auto replayed = semper::reproduce(free_choice, result.trace.value(), real);
    std::cout << result << replayed << '\n';

    const auto covers = semper::conform(free_choice, real), misses = semper::conform(lacks_a, real);
    std::cout << "free_choice " << covers << "lacks_a " << misses;
    return result.verdict == semper::verdict::violated && !replayed && covers && misses.failure ? 0 : 1;
}
