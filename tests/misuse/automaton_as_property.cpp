// error: check bad_prefixes(nfa) or bad_runs(buchi)
#include "support/graph.hpp"

#include <semper/check/check.hpp>
#include <semper/logic/automata.hpp>

int main() { return semper::check(support::graph_model{}, semper::buchi()) ? 0 : 1; }
