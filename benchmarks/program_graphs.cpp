// What it costs to write a model as program graphs, against the same model as a plain struct.
#include "timing.hpp"

#include <semper/semper.hpp>

#include <array>
#include <cstdint>

namespace {

// Couriers in a ring each take a parcel from their own shelf, stamp it, and put it on the next one.

constexpr unsigned couriers = 6, parcels = 5, stamps = 3;
using byte = std::uint8_t;
enum class at : byte { empty, carrying, stamped };

byte stamp(byte parcel) { return static_cast<byte>((parcel + 1U) % stamps); }

struct depot {
    std::array<semper::channel<byte, 2>, couriers> shelves;
};
struct hands {
    byte parcel = 0;
};

depot stocked() {
    depot all;
    for (unsigned i = 0; i < parcels; ++i) all.shelves[i].push(0);
    return all;
}

struct by_hand {
    struct shelf {
        byte size = 0, first = 0, second = 0;
    };
    struct state {
        std::array<shelf, couriers> shelves{};
        std::array<at, couriers> places{};
        std::array<byte, couriers> held{};
    };
    using action = unsigned;

    state initial() const {
        state s;
        for (unsigned i = 0; i < parcels; ++i) s.shelves[i].size = 1;
        return s;
    }

    void successors(const state& s, auto&& step) const {
        for (unsigned i = 0; i < couriers; ++i) {
            const unsigned next = (i + 1) % couriers;
            if (s.places[i] == at::empty && s.shelves[i].size > 0)
                step(i, [&](state& t) {
                    t.held[i] = s.shelves[i].first;
                    t.shelves[i] = {static_cast<byte>(s.shelves[i].size - 1), s.shelves[i].second, 0};
                    t.places[i] = at::carrying;
                });
            else if (s.places[i] == at::carrying)
                step(i, [&](state& t) {
                    t.held[i] = stamp(s.held[i]);
                    t.places[i] = at::stamped;
                });
            else if (s.places[i] == at::stamped && s.shelves[next].size < 2)
                step(i, [&](state& t) {
                    shelf& to = t.shelves[next];
                    (to.size++ == 0 ? to.first : to.second) = s.held[i];
                    t.held[i] = 0;
                    t.places[i] = at::empty;
                });
        }
    }
};

auto courier(unsigned i) {
    semper::program_graph<at, void, hands, depot> graph{"courier", at::empty};
    graph.edge(at::empty, at::carrying).receive(semper::element(&depot::shelves, i), &hands::parcel);
    graph.edge(at::carrying, at::stamped).then([](hands& h) { h.parcel = stamp(h.parcel); });
    graph.edge(at::stamped, at::empty)
        .send(semper::element(&depot::shelves, (i + 1) % couriers), &hands::parcel)
        .then([](hands& h) { h = {}; });
    return graph;
}

}  // namespace

int main() {
    const semper::statistics size = semper::explore(by_hand{});
    table times("A ring of couriers", "ns a transition", 1e9 / static_cast<double>(size.transitions));
    const auto row = [&](const char* name, const auto& model) {
        times.row(name, [&] {
            const semper::statistics found = semper::explore(model);
            return found.states == size.states && found.transitions == size.transitions;
        });
    };
    row("a plain struct", by_hand{});
    row("program graphs", semper::compose(stocked(), semper::copies<couriers>(courier)));
    row("program graphs, their number given at run time",
        semper::compose(stocked(), semper::copies(couriers, courier)));
}
