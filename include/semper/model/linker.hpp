// Wires the processes of a composition together, and names the mistakes that show only then.
#pragma once

#include <semper/core/names.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/model/move_builder.hpp>
#include <semper/model/shared_part.hpp>
#include <semper/model/wiring.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

inline constexpr std::size_t max_moves = std::size_t{1} << 21;

template <graph_features Has, class Wiring = wiring>
class linker {
    using kind = edge_clause::kind;

public:
    /// `into` has its processes, and `shared` is the first value of the shared variables.
    SEMPER_COLD linker(Wiring& into, const void* shared) : all_(into), shared_(shared) {
        const auto count = static_cast<u32>(all_.processes.size());
        if constexpr (Has.any()) {
            for_each_use(&linker::survey);
            for_each_use(&linker::check);
        }

        std::vector<u32> starts;
        for (u32 process = 0; process < count; ++process) add_own_moves(process, starts);
        const std::size_t first_loss = all_.moves.size();
        if constexpr (Has.buffers)
            for (const wired_object& each : all_.objects) add_losses(*each.first_use);
        const std::size_t last_loss = all_.moves.size();
        for (u32 process = 0; Has.meetings && process < count; ++process)
            for (const graph_edge& edge : all_.processes[process].graph->edges)
                if (is_passive(edge)) add_moves(process, edge);
        if constexpr (Has.meetings)
            for (std::size_t i = 0; i < all_.objects.size(); ++i) number_listeners(all_.objects[i]);

        all_.rows.resize(starts.size());
        for (std::size_t i = 0; i < starts.size(); ++i) all_.rows[i] = all_.moves.data() + starts[i];
        all_.first_loss = all_.moves.data() + first_loss;
        all_.last_loss = all_.moves.data() + last_loss;
    }

    name_table action_names;

private:
    /// Whether the edge waits for another process to start a rendezvous or a broadcast.
    static bool is_passive(const graph_edge& edge) {
        const edge_clause* const meeting = Has.meetings ? synchronisation_of(edge) : nullptr;
        return meeting != nullptr && meeting->what == kind::receive;
    }

    wired_object& object_of(const edge_clause& clause) { return all_.objects[all_.object_names.find(clause.name)]; }

    /// Visits each use of a channel, a mutex or a condition variable.
    SEMPER_COLD void for_each_use(void (linker::*visit)(u32, const graph_edge&, const edge_clause&)) {
        for (u32 process = 0; process < all_.processes.size(); ++process)
            for (const graph_edge& edge : all_.processes[process].graph->edges)
                for (const edge_clause& clause : edge.clauses)
                    if (clause.what > kind::assertion) (this->*visit)(process, edge, clause);
    }

    SEMPER_COLD void survey(u32 process, const graph_edge& edge, const edge_clause& clause) {
        if (all_.object_names.add(clause.name) == all_.objects.size()) all_.objects.adopt(new wired_object{&clause});
        try {
            static_cast<void>(clause.object.in(shared_));
        } catch (const std::out_of_range&) {
            refuse(process, edge, {"uses ", clause.name, ", which the shared variables do not have"});
        }
        if (clause.what == kind::send) sent_.add(before_index(clause.name));
        if (clause.what == kind::receive) received_.add(before_index(clause.name));
        if (clause.what != kind::receive && clause.what != kind::wait && clause.what != kind::wake) return;
        std::vector<u32>& members = object_of(clause).members;
        if (members.empty() || members.back() != process) members.push_back(process);
    }

    SEMPER_COLD void check(u32 process, const graph_edge& edge, const edge_clause& clause) {
        const std::vector<u32>& members = object_of(clause).members;
        const bool is_alone = members.size() == 1 && members[0] == process;
        const bool is_route = edge.routed_clause != none && &edge.clauses[edge.routed_clause] == &clause;
        if (is_route && received_.find(before_index(clause.name)) != none) return;  // its index may never pick this one
        if (clause.what == kind::send && (members.empty() || (is_alone && clause.synchronises())))
            refuse(process, edge,
                   {"sends on ", clause.name, ", but nobody ", is_alone ? "else " : "", "receives from it"});
        if (clause.what == kind::receive && !may_have_message(clause))
            refuse(process, edge, {"receives from ", clause.name, ", but nobody sends on it"});
        if (Has.meetings && clause.what == kind::receive && clause.channel->how == delivery::broadcast) {
            if (edge.is_optional)
                refuse(process, edge,
                       {"is optional, but who can receive a broadcast must; add an edge that ignores it"});
            if (members.size() > max_listeners)
                refuse(process, edge, {"receives from ", clause.name, ", which has more than 32 listeners"});
        }
        if (!Has.locks) return;
        if (clause.what == kind::wait) check_wakes(process, edge, clause.name);
        if (clause.what == kind::wake && members.size() > max_waiters)
            refuse(process, edge, {"wakes from ", clause.name, ", on which more than 32 processes wait"});
        if ((clause.what == kind::lock || clause.what == kind::unlock) && process >= max_lockers)
            refuse(process, edge, {"uses the mutex ", clause.name, ", which only the first 255 processes can"});
    }

    SEMPER_COLD bool may_have_message(const edge_clause& receive) {
        const std::string_view member = before_index(receive.name);
        if (sent_.find(member) != none) return true;
        if (!Has.buffers || receive.synchronises()) return false;
        bool may = receive.object.in(shared_)[receive.channel->size_offset()] > 0;
        for (const wired_process& process : all_.processes)
            for (const graph_edge& edge : process.graph->edges)
                for (const footprint::access& each : edge.touches.shared)
                    may = may ||
                          (each.by_callback && each.writes && (each.path.empty() || before_index(each.path) == member));
        if (may) sent_.add(member);
        return may;
    }

    /// A process that left by another edge would still count as a waiter, and swallow notifications.
    SEMPER_COLD void check_wakes(u32 process, const graph_edge& wait, const std::string& condition) {
        const wired_process& of = all_.processes[process];
        chain_edges(of);
        bool wakes = false;
        for (u32 i = first_[place_in(of, wait.target)]; i != none; i = next_[i]) {
            const graph_edge& edge = of.graph->edges[i];
            const edge_clause* const wake = find_clause(edge, kind::wake);
            if (wake != nullptr && wake->name == condition) wakes = true;
            else if (!edge.is_optional)
                refuse(process, edge, {"ends a wait on ", condition, ", so it must wake or time_out"});
        }
        if (!wakes) refuse(process, wait, {"waits on ", condition, ", but no edge from its target wakes from it"});
    }

    [[noreturn]] SEMPER_COLD void refuse(u32 process, const graph_edge& edge,
                                         std::initializer_list<piece> fault) const {
        const wired_process& of = all_.processes[process];
        refuse_model({of.name, "'s edge ", of.graph->edge_text(edge), " ", concat(fault)});
    }

    static std::size_t place_in(const wired_process& of, u32 location) {
        return static_cast<std::size_t>(of.graph->locations[location].value - of.lowest);
    }

    /// Lists the edges from each location, in `first_` and `next_`.
    SEMPER_COLD void chain_edges(const wired_process& of) {
        if (std::exchange(chained_, of.graph) == of.graph) return;
        const auto& edges = of.graph->edges;
        first_.assign(of.span, none);
        next_.assign(edges.size(), none);
        for (auto i = static_cast<u32>(edges.size()); i-- > 0;)
            next_[i] = std::exchange(first_[place_in(of, edges[i].source)], i);
    }

    /// By location, and there in the order written.
    SEMPER_COLD void add_own_moves(u32 process, std::vector<u32>& starts) {
        wired_process& of = all_.processes[process];
        const auto& edges = of.graph->edges;
        if (starts.size() + of.span > 8 * max_moves)
            refuse_model({"the processes have too many locations between them; number them closely"});
        chain_edges(of);
        of.row = starts.size();
        for (const u32 head : first_) {
            starts.push_back(static_cast<u32>(all_.moves.size()));
            for (u32 i = head; i != none; i = next_[i])
                if (!is_passive(edges[i])) add_moves(process, edges[i]);
        }
        starts.push_back(static_cast<u32>(all_.moves.size()));
    }

    SEMPER_COLD void add_moves(u32 process, const graph_edge& edge) {
        const edge_clause* const receive = find_clause(edge, kind::receive);
        std::size_t values = edge.choices.type != nullptr ? edge.choices.count : 1, waiters = 1;
        if (receive != nullptr && receive->channel->how == delivery::bag) values = receive->channel->capacity;
        for (const edge_clause& each : edge.clauses)
            if (Has.locks && each.what == kind::notify_one && waiters <= max_moves)
                waiters *= object_of(each).members.size() + 1;
        const std::size_t copies = receive != nullptr && receive->channel->duplicates ? 2 : 1;
        const edge_clause* const wake = find_clause(edge, kind::wake);
        const std::size_t wakes = wake != nullptr && !wake->times_out ? 2 : 1;
        const std::size_t count = values * waiters * copies * wakes;
        if (all_.moves.size() + count > max_moves)
            refuse(process, edge, {"takes the model past ", with_commas(max_moves), " edges, counting each choice"});
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t fault = i / values / waiters;
            const edge_variant variant{i % values, i / values % waiters, fault % copies == 1, fault / copies == 1};
            move_builder<Has, Wiring>(all_).add_edge(process, edge, variant);
            if (is_passive(edge)) object_of(*receive).receivers.push_back(static_cast<u32>(all_.moves.size() - 1));
            name_last_move(edge.label);
            if (Has.buffers && variant.duplicates) name_last_move(concat({receive->name, " duplicated"}));
            if constexpr (Has.buffers || Has.meetings) name_by_channels(edge);
        }
    }

    /// The action of a broadcast goes by its listeners' names too, so it must say by which of them each receives.
    SEMPER_COLD void number_listeners(wired_object& channel) {
        const std::vector<u32>& moves = channel.receivers;
        if (moves.empty() || channel.first_use->channel->how != delivery::broadcast) return;
        u64 weight = 1;
        for (std::size_t next = 0; next < moves.size();) {
            const move_facts& first = all_.facts[moves[next]];
            name_table ways;
            for (; next < moves.size() && all_.facts[moves[next]].process == first.process; ++next) {
                move_facts& each = all_.facts[moves[next]];
                const u32 known = ways.size();
                const std::span<const u32> names = all_.names_of(each);
                const u32 way = ways.add({reinterpret_cast<const char*>(names.data()), names.size_bytes()});
                if (way == known) channel.ways.push_back(moves[next]);
                each.share = static_cast<u32>(weight * (way + 1));
            }
            channel.ways.push_back(none);
            weight *= ways.size() + 1;
            if (weight > u64{1} << 32)
                refuse(first.process, *first.edge,
                       {"receives from ", channel.first_use->name,
                        ", whose listeners' labels combine in more than 2^32 ways; give each listener fewer"});
        }
    }

    SEMPER_COLD void name_by_channels(const graph_edge& edge) {
        for (const edge_clause& each : edge.clauses) {
            if (each.channel == nullptr) continue;
            name_last_move(each.name);
            name_last_move(before_index(each.name));
            if (each.synchronises()) continue;
            const char* const direction = each.what == kind::send ? "!" : "?";
            name_last_move(concat({each.name, direction}));
            if (before_index(each.name) != each.name) name_last_move(concat({before_index(each.name), direction}));
        }
    }

    SEMPER_COLD void add_losses(const edge_clause& use) {
        for (std::size_t slot = 0; use.channel != nullptr && use.channel->is_lossy && slot < use.channel->capacity;
             ++slot) {
            move_builder<Has, Wiring>(all_).add_loss(use, slot);
            name_last_move(all_.facts.back().remark);
        }
    }

    SEMPER_COLD void name_last_move(std::string_view name) {
        if (name.empty()) return;
        move_facts& last = all_.facts.back();
        if (last.name_count++ == 0) last.first_name = static_cast<u32>(all_.names.size());
        all_.names.push_back(action_names.add(name));
    }

    Wiring& all_;
    const void* shared_;
    name_table sent_, received_;
    const graph_table* chained_ = nullptr;
    std::vector<u32> first_, next_;
};

}  // namespace semper::detail
