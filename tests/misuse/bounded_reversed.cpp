// error: bounded<Low, High> needs Low <= High
#include <semper/core/bounded.hpp>

semper::bounded<5, 1> level;
