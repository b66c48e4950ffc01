// error: a program graph is no model yet, so pass unfold(graph)
#include <semper/check/check.hpp>
#include <semper/model/program_graph.hpp>

int main() { return semper::explore(semper::program_graph<int>{"g", 0}).complete ? 0 : 1; }
