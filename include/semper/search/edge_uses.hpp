// The footprints of composed program graphs as tables: how each edge uses each shared thing, and in which order a
// process can reach its edges. It takes time linear in the graphs.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/model/wiring.hpp>
#include <semper/search/component_search.hpp>
#include <semper/search/digraph.hpp>

#include <span>

namespace semper::detail {

/// The ways to use a shared thing, a bit each.
struct role {
    static constexpr u8 read = 1, write = 2;
    static constexpr u8 put = 4, take = 8;       ///< One message, in a FIFO or a bag.
    static constexpr u8 call = 16, answer = 32;  ///< The sides of a rendezvous or a broadcast.
    static constexpr u8 change = write | put | take;
};

template <class Wiring = wiring>
class edge_uses {
public:
    struct use {
        u32 thing;
        u8 how;
        const edge_clause* clause;  ///< Null for a callback's.
    };
    /// A *place* is a location of one unit. The loss of a message is the only edge of a unit of its own.
    struct edge {
        u32 unit, source, target, first_use, end_use;
        const graph_edge* written;  ///< Null for a loss.
    };

    SEMPER_COLD edge_uses(const Wiring& all, budget& payer)
        : wires(all), uses(payer), edges(payer), first_edge(payer), first_place(payer), edge_of_move(payer),
          stage(payer), numbers_(payer) {
        for (u32 p = 0; p < wires.processes.size(); ++p) add_process(p);
        for (const move_facts& each : wires.facts)
            edge_of_move.push_back(each.edge != nullptr ? number_of(numbers_, each.edge, each.process) : none);
        auto loss = static_cast<std::size_t>(wires.first_loss - wires.moves.data());
        for (const wired_object& each : wires.objects) {
            const edge_clause& channel = *each.first_use;
            if (channel.channel == nullptr || !channel.channel->is_lossy) continue;
            for (std::size_t slot = 0; slot < channel.channel->capacity; ++slot) edge_of_move[loss++] = edges.count();
            const u32 place = first_edge.count();
            first_edge.push_back(edges.count());
            edges.push_back({first_place.count(), place, place, uses.count(), uses.count() + 1, nullptr});
            uses.push_back({things.add(channel.name), role::take, &channel});
            first_place.push_back(place);
        }
        first_place.push_back(first_edge.count());
        first_edge.push_back(edges.count());
        stage.resize(first_place.back());
        const buffer<u8> every(payer, edges.size(), 1);
        for (u32 unit = 0; unit < units(); ++unit) find_stages(unit, every, stage, nullptr);
    }

    const Wiring& wires;
    name_table things;  ///< By their paths.
    buffer<use> uses;
    buffer<edge> edges;                   ///< In the order of their sources.
    buffer<u32> first_edge, first_place;  ///< By place, and by unit; and then the end.
    buffer<u32> edge_of_move;
    buffer<u32> stage;  ///< By place. No edge leads to a higher one.

    [[nodiscard]] u32 units() const { return first_place.count() - 1; }
    [[nodiscard]] std::span<const use> uses_of(u32 e) const {
        return {uses.data() + edges[e].first_use, uses.data() + edges[e].end_use};
    }
    [[nodiscard]] u32 place_of(u32 unit, const void* state) const {
        if (unit >= wires.processes.size()) return first_place[unit];
        return first_place[unit] + static_cast<u32>(wires.location_of(unit, state) - wires.processes[unit].lowest);
    }

    /// Numbers the strongly connected components of a unit's `open` edges, each after those that it leads to. Marks
    /// in `closing` at least one edge of each cycle.
    SEMPER_COLD void find_stages(u32 unit, const buffer<u8>& open, buffer<u32>& out, buffer<u8>* closing) const {
        const u32 first = first_place[unit], end = first_place[unit + 1];
        digraph graph(out.payer());
        for (u32 place = first; place < end; ++place) {
            const u32 before = graph.targets.count();
            for (u32 e = first_edge[place]; e < first_edge[place + 1]; ++e)
                if (open[e] != 0) graph.targets.push_back(edges[e].target - first);
            graph.out.push_back({before, graph.targets.count()});
        }
        node_set passed = graph.no_nodes();
        u32 stages = 0;
        component_search(graph).split([&](std::span<const u32> members, bool /*has_cycle*/) {
            ++stages;
            for (const u32 member : members) {
                out[first + member] = stages;
                for (u32 e = first_edge[first + member]; closing != nullptr && e < first_edge[first + member + 1]; ++e)
                    if (open[e] != 0 && !has(passed, edges[e].target - first)) (*closing)[e] = 1;
                detail::add(passed, member);
            }
        });
    }

private:
    SEMPER_COLD void add_process(u32 unit) {
        const wired_process& process = wires.processes[unit];
        const graph_table& graph = *process.graph;
        const u32 first = first_edge.count();
        first_place.push_back(first);
        const auto place = [&](u32 location) {
            return static_cast<u32>(graph.locations[location].value - process.lowest);
        };
        buffer<u32> head(edges.payer(), process.span, none), next(edges.payer(), graph.edges.size(), none);
        for (u32 i = 0; i < graph.edges.size(); ++i) next[i] = std::exchange(head[place(graph.edges[i].source)], i);
        for (const u32 each : head) {
            first_edge.push_back(edges.count());
            for (u32 i = each; i != none; i = next[i]) {
                const graph_edge& written = graph.edges[i];
                const u32 first_use = uses.count();
                add_uses(written);
                number_of(numbers_, &written, unit);
                edges.push_back({unit, first + place(written.source), first + place(written.target), first_use,
                                 uses.count(), &written});
            }
        }
    }

    /// A plain `put` and `take` commute. Not so where an edge uses the channel twice, or is one side of a meeting,
    /// in which room or a message decides who takes part.
    SEMPER_COLD void add_uses(const graph_edge& written) {
        for (const footprint::access& each : written.touches.shared)
            if (each.by_callback)
                uses.push_back({things.add(each.path), each.writes ? role::write : role::read, nullptr});
        for (const edge_clause& each : written.clauses) {
            if (each.what <= edge_clause::kind::assertion) continue;
            const bool sends = each.what == edge_clause::kind::send;
            bool is_plain = each.channel != nullptr;
            for (const edge_clause& other : written.clauses)
                if (&other != &each && other.channel != nullptr && (other.synchronises() || other.name == each.name))
                    is_plain = false;
            const u8 how = each.synchronises() ? (sends ? role::call : role::answer)
                           : is_plain          ? (sends ? role::put : role::take)
                                               : role::write;
            uses.push_back({things.add(each.name), how, &each});
        }
    }

    interner<u64> numbers_;  // of the processes' edges
};

}  // namespace semper::detail
