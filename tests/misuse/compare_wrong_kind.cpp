// error: semper: after the models give at most one each of options
#include "support/counter.hpp"

#include <semper/compare.hpp>

int main() { static_cast<void>(semper::refines(support::counter{}, support::counter{}, semper::bisimulation::strong)); }
