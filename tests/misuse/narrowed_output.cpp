// error: one that converts to it without narrowing
#include <semper/model/mealy.hpp>
#include <semper/run/conform.hpp>

auto result = semper::conform(semper::mealy<int, int, bool>(0),
                              semper::implementation([] { return 0; }, [](int& sum, int n) { return sum += n; }));
