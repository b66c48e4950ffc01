// error: a callback takes, in this order, any of: its locals
#include <semper/model/program_graph.hpp>

struct stock {
    int soda = 2;
};

int main() {
    semper::program_graph<int, void, stock> graph{"g", 0};
    graph.edge(0, 1).when([](stock& s) { return --s.soda > 0; });
}
