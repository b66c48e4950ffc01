// Does a recursive function return? Its argument is the state, and each call is a step.
#include <semper/machines.hpp>

#include <iostream>
#include <vector>

enum class call { up, down };

static auto f(const std::vector<int>& arguments) {
    const auto calls = [](int n, auto&& step) {
        if (n < -2) step(call::up, n + 1);
        else if (n != 0) step(call::down, n - 1);
    };
    return semper::make_transition_system<int, call>([=] { return arguments; }, calls).final_states({0});
}

int main() {
    const auto from_naturals = semper::check(f({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), "F final");
    const auto from_minus_4 = semper::check(f({-4}), "F final");
    std::cout << from_naturals << '\n' << from_minus_4;
    const auto& lasso = from_minus_4.trace;
    return from_naturals && lasso && lasso->states == std::vector{-4, -3, -2, -3} && lasso->loop == 1 ? 0 : 1;
}
