// Finds the six steps that measure four litres.
#include "jugs.hpp"

#include <semper/semper.hpp>

#include <iostream>

int main() {
    const auto result = semper::check(jugs{}, "G big != 4");
    std::cout << result << '\n';
    const bool found = result.verdict == semper::verdict::violated && result.trace->actions.size() == 6;
    return found && never_overflows() ? 0 : 1;
}
