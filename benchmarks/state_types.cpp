// What it costs to type the same model in other ways.
#include "timing.hpp"
#include "workshop.hpp"

#include <semper/semper.hpp>

#include <cstdint>

int main() {
    table times("Fields", "ms", 1e3);
    const auto row = [&](const char* name, const auto& shop) {
        times.row(name, [&] { return semper::explore(shop).complete; });
    };
    row("`std::array` of `uint8_t`", workshop<std::uint8_t, in_array>{});
    row("`std::array` of `int`", workshop<int, in_array>{});
    row("`std::vector` of `uint8_t`", workshop<std::uint8_t, in_vector>{});
    row("`std::vector` of `int`", workshop<int, in_vector>{});
}
