// Strongly connected components, against the transitive closure.
#include "support/dice.hpp"

#include <semper/search/component_search.hpp>

#include <doctest/doctest.h>

#include <bitset>
#include <span>
#include <vector>

namespace {

using semper::detail::budget;
using semper::detail::component_search;
using semper::detail::digraph;
using semper::detail::u32;

constexpr u32 most_nodes = 14;
using row = std::bitset<most_nodes>;

/// Who reaches whom, in one step or more.
std::vector<row> closure(std::vector<row> edges) {
    for (std::size_t via = 0; via < edges.size(); ++via)
        for (row& from : edges)
            if (from[via]) from |= edges[via];
    return edges;
}

digraph graph_of(const std::vector<row>& edges, budget& payer) {
    digraph graph(payer);
    for (const row& from : edges) {
        const u32 first = graph.targets.count();
        for (u32 to = 0; to < edges.size(); ++to)
            if (from[to]) graph.targets.push_back(to);
        graph.out.push_back({first, graph.targets.count()});
    }
    return graph;
}

/// Each but the last was entered from a later one.
bool is_in_postorder(std::span<const u32> members, const std::vector<row>& edges) {
    row entered = edges[members.back()];
    for (std::size_t i = members.size() - 1; i-- > 0; entered |= edges[members[i]])
        if (!entered[members[i]]) return false;
    return true;
}

/// `edges` are those among the nodes that the search has still to find. Returns those nodes.
row examine(component_search& search, const std::vector<row>& edges) {
    const std::vector<row> reaches = closure(edges);
    row passed;
    search.split([&](std::span<const u32> members, bool has_cycle) {
        const u32 one = members[0];
        row wanted, found;
        for (u32 other = 0; other < edges.size(); ++other)
            wanted[other] = other == one || (reaches[one][other] && reaches[other][one]);
        for (const u32 each : members) {
            REQUIRE(!passed[each]);
            passed[each] = found[each] = true;
        }
        for (u32 other = 0; other < edges.size(); ++other)
            REQUIRE((search.name_of(other) == search.name_of(one)) == wanted[other]);
        REQUIRE(found == wanted);
        REQUIRE(is_in_postorder(members, edges));
        REQUIRE(has_cycle == reaches[one][one]);
        REQUIRE((reaches[one] & ~passed).none());
    });
    return passed;
}

}  // namespace

TEST_CASE("components are those of the closure, also when some nodes are left out and the rest split again") {
    for (unsigned seed = 0; seed < support::rounds(300); ++seed) {
        CAPTURE(seed);
        support::dice die(seed);
        const int size = 1 + die.below(most_nodes);
        std::vector<row> edges(static_cast<std::size_t>(size));
        for (row& from : edges)
            for (int count = die.below(4); count > 0; --count) from[static_cast<std::size_t>(die.below(size))] = true;
        const semper::options limits;
        budget payer(limits);
        const digraph graph = graph_of(edges, payer);
        component_search search(graph);
        REQUIRE(examine(search, edges).count() == edges.size());

        row kept;
        for (u32 node = 0; node < edges.size(); ++node) {
            kept[node] = !die.one_in(5);
            kept[node] ? search.reopen(node) : search.leave_out(node);
        }
        for (row& from : edges) from &= kept;
        REQUIRE(examine(search, edges) == kept);
    }
}
