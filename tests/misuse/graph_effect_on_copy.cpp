// error: this effect would change a copy of the variables
#include <semper/model/program_graph.hpp>

struct stock {
    int soda = 2;
};

int main() {
    semper::program_graph<int, void, stock> graph{"g", 0};
    graph.edge(0, 1).then([](stock s) { --s.soda; });
}
