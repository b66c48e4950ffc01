// A machine that takes any amount of money has endlessly many states. Random runs test what no search can finish.
#include <semper/machines.hpp>
#include <semper/random_testing.hpp>

#include <iostream>
#include <limits>
#include <optional>
#include <stdexcept>

struct till {
    double money = 0;
    int items = 10;
};
enum class input { quarter, half, vend };

struct sold_out : std::runtime_error {
    sold_out() : std::runtime_error("sold out") {}
};

static auto snack_machine(double most_money, bool counts_items) {
    const auto step = [=](till s, input in) -> std::optional<till> {
        if (in == input::vend) {
            if (s.money < 1) return std::nullopt;
            if (counts_items && s.items == 0) throw sold_out();
            return till{s.money - 1, s.items - 1};
        }
        s.money += in == input::quarter ? 0.25 : 0.5;
        return s.money <= most_money ? std::optional(s) : std::nullopt;
    };
    return semper::state_machine(till{}, {input::quarter, input::half, input::vend}, step).rejects<sold_out>();
}

int main() {
    constexpr double any = std::numeric_limits<double>::infinity();
    const auto* const never_negative = "G items >= 0";

    const auto searched = semper::check(snack_machine(any, true), never_negative, {.max_states = 10'000});
    const auto bounded = semper::check(snack_machine(2, true), never_negative);
    std::cout << "Unbounded, by search: " << searched.verdict << "\n\n" << bounded << '\n';

    const auto tested = semper::random_test(snack_machine(any, true), never_negative);
    const auto faulty = semper::random_test(snack_machine(any, false), never_negative);
    std::cout << tested << '\n' << faulty;

    const auto machine = snack_machine(any, true);
    semper::random_inputs<decltype(machine)> hungry;
    hungry.weight(input::vend, 10);
    const auto charges = [](const till& before, input in, const till& after) {
        return in != input::vend || after.money == before.money - 1;
    };
    const auto charged = semper::random_test(machine, charges, hungry, {.seed = 7, .runs = 20, .steps = 50});
    std::cout << '\n' << charged;

    const auto shortest = semper::check(snack_machine(any, false), never_negative);
    const bool sizes = bounded.stats.states == 99 && bounded.stats.transitions == 215 && bounded.stats.deadlocks == 1;
    const bool passes = searched.verdict == semper::verdict::inconclusive && bounded && tested && charged;
    const bool fails =
        faulty.trace && faulty.trace->actions.size() == 33 && shortest.trace && shortest.trace->actions.size() == 33;
    return sizes && passes && fails ? 0 : 1;
}
