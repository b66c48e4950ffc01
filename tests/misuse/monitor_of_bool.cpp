// error: a monitor takes a formula, its text, a regex, or bad_prefixes(regex)
#include <semper/run/monitor.hpp>

const semper::monitor<int> always_true(true);
