// A program graph with its types forgotten: locations, and edges whose callbacks are erased.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/bounded.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/model/channels.hpp>
#include <semper/model/closure.hpp>
#include <semper/model/roster.hpp>
#include <semper/model/shared_part.hpp>

#include <memory>
#include <source_location>
#include <string>

namespace semper::detail {

/// A guard or an effect. It is handed its process's part of a state, the shared variables, and the edge's value:
/// the message that it receives, or what it chooses.
struct erased_call {
    using function = bool (*)(const void* closure, const void* self, const void* shared, const void* value);
    function run = nullptr;
    const void* closure = nullptr;

    SEMPER_INLINE bool operator()(const void* self, const void* shared, const void* value) const {
        return run(closure, self, shared, value);
    }
};

/// Takes the place of the value where the message of a rendezvous or a broadcast is made.
struct handover {
    const void* value;
    void (*deliver)(void* context, const void* message);
    void* context;
};

/// One call in the chain that declares an edge.
struct edge_clause {
    enum class kind : u8 { guard, effect, assertion, send, receive, lock, unlock, wait, wake, notify_one, notify_all };

    kind what = kind::guard;
    std::string name{};  ///< Of its channel, mutex or condition variable; or the text that its author gave it.
    locator object{};
    const channel_facts* channel = nullptr;
    /// For `send`, what makes and pushes or hands over the message. For `receive`, what stores it, if anything does.
    erased_call code{};
    std::shared_ptr<const void> closure{};
    /// For `receive` from a FIFO into a local variable: stores the message and removes it, in one call.
    erased_call::function take = nullptr;
    bool times_out = false;  ///< For `wake`: it needs no notification.

    [[nodiscard]] bool synchronises() const { return channel != nullptr && channel->is_instant(); }
};

/// All that an edge can touch besides its process's location.
struct footprint {
    struct access {
        std::string path;  ///< `link[2]`, which lies within `link`; and all lie within "", the whole shared struct.
        bool writes;
        bool by_callback;  ///< And not by the edge's own use of a channel, a mutex or a condition variable.
    };

    bool reads_locals = false, writes_locals = false;
    roster<access> shared{};
};

struct graph_edge {
    u32 source = 0, target = 0;  ///< Positions among the graph's locations.
    std::source_location written{};
    std::string label{};  ///< Empty if it has none.
    bool is_optional = false;
    u32 routed_clause = none;  ///< Which clause is `send_to`.
    roster<edge_clause> clauses{};
    footprint touches{};

    /// What `choose` ranges over.
    struct choice_list {
        const schema* type = nullptr;  ///< Null if the edge chooses nothing.
        std::size_t count = 0, stride = 0;
        const void* first = nullptr;
        std::shared_ptr<const void> owner{};
    } choices{};

    /// For `send_to`: for each channel, the two clauses that pick it and send on it.
    roster<graph_edge> routes{};
};

/// The first clause of this kind, or null.
template <class = void>
SEMPER_COLD const edge_clause* find_clause(const graph_edge& edge, edge_clause::kind what) {
    for (const edge_clause& each : edge.clauses)
        if (each.what == what) return &each;
    return nullptr;
}

/// The edge's part in a rendezvous or a broadcast, or null.
template <class = void>
SEMPER_COLD const edge_clause* synchronisation_of(const graph_edge& edge) {
    for (const edge_clause& each : edge.clauses)
        if (each.synchronises()) return &each;
    return nullptr;
}

struct graph_location {
    std::int64_t value;
    std::string name;
    bool is_initial = false, is_final = false, has_edge = false;
};

/// Like much of what works on it, this is a template only so that a program without graphs does not compile it.
template <class Edge = graph_edge, class Location = graph_location>
struct basic_graph_table {
    std::string name;
    const schema* location_type = nullptr;
    roster<Location> locations{};
    roster<Edge> edges{};
    name_table positions{};  ///< Of the locations, by the bytes of their values.

    /// The position of a location, which is added if it is new.
    SEMPER_COLD u32 mention(std::int64_t value) {
        const u32 position = positions.add({reinterpret_cast<const char*>(&value), sizeof value});
        if (position == locations.size()) locations.adopt(new Location{value, location_name(*location_type, value)});
        return position;
    }

    SEMPER_COLD static std::string location_name(const schema& type, std::int64_t value) {
        for (const enumerator& each : type.enumerators())
            if (each.value == value) return concat({each.name});
        return concat({value});
    }

    SEMPER_COLD std::size_t add_edge(std::int64_t from, const std::string& label, std::int64_t to,
                                     std::source_location written) {
        edges.adopt(new Edge{mention(from), mention(to), written, label});
        locations[edges.back().source].has_edge = locations[edges.back().target].has_edge = true;
        return edges.size() - 1;
    }

    /// Refuses an order of clauses that would not mean what it seems to say.
    SEMPER_COLD void add_clause(std::size_t edge, edge_clause&& added) {
        using kind = edge_clause::kind;
        const bool reads_old_state = added.what == kind::guard || added.what == kind::receive || added.synchronises();
        for (const edge_clause& earlier : edges[edge].clauses) {
            const char* fault = nullptr;
            if (reads_old_state && earlier.what == kind::effect)
                fault = "changes variables before a guard, a receive or a rendezvous, which read the old state; put "
                        "those first";
            if (reads_old_state && earlier.what == kind::receive && earlier.closure)
                fault = "stores a message before a guard or a rendezvous, which read the old state; write "
                        "receive(channel).when(g).then(store), whose callbacks can take the message";
            if (added.what == kind::receive && (earlier.what == kind::receive || earlier.what == kind::send))
                fault = "receives after it has sent or received; an edge receives once, before it sends";
            if (added.synchronises() && earlier.synchronises())
                fault = "has two rendezvous or broadcasts; make them two edges";
            if (added.what == kind::notify_one && earlier.what == added.what && earlier.name == added.name)
                fault = "notifies one waiter twice; make that two edges";
            if (fault != nullptr) refuse_model({name, "'s edge ", edge_text(edges[edge]), " ", fault});
        }
        if (added.what > kind::assertion) touch(edge, added.name, true, false);
        edges[edge].clauses.adopt(new edge_clause(std::move(added)));
    }

    /// Adds `send` in the place of all the `routes`, whose guards read variables unless the index is the edge's value.
    SEMPER_COLD void add_routes(std::size_t edge, edge_clause&& send, roster<Edge>&& routes) {
        Edge& own = edges[edge];
        const footprint& index = routes.back().touches;
        const char* fault = own.routes.empty() ? nullptr : "has send_to twice; make that two edges";
        for (const edge_clause& each : own.clauses)
            if ((index.reads_locals || !index.shared.empty()) &&
                (each.what == edge_clause::kind::effect || (each.what == edge_clause::kind::receive && each.closure)))
                fault = "changes variables before send_to, whose index reads the old state; put it first, or take the "
                        "index from the message";
        if (fault != nullptr) refuse_model({name, "'s edge ", edge_text(own), " ", fault});
        add_clause(edge, std::move(send));
        own.routed_clause = static_cast<u32>(own.clauses.size() - 1);
        own.routes = std::move(routes);
    }

    SEMPER_COLD void touch(std::size_t edge, const std::string& path, bool writes, bool by_callback = true) {
        edges[edge].touches.shared.adopt(new footprint::access{path, writes, by_callback});
    }

    /// `idle -> active (coffee.cpp:12)`
    [[nodiscard]] SEMPER_COLD std::string edge_text(const Edge& edge) const {
        return concat(
            {locations[edge.source].name, " -> ", locations[edge.target].name, " (", file_and_line(edge.written), ")"});
    }
};
using graph_table = basic_graph_table<>;

/// Copies of a graph, and the models made of it, share its table until one of them is changed.
template <class Table = graph_table>
class basic_shared_table {
public:
    explicit basic_shared_table(Table* made) { take(made); }
    // A move copies, so that it leaves no graph without a table.
    basic_shared_table(const basic_shared_table&) = default;
    basic_shared_table& operator=(const basic_shared_table&) = default;
    ~basic_shared_table() = default;

    [[nodiscard]] const Table& get() const { return *table_; }
    SEMPER_COLD Table& edit() {
        if (owner_.use_count() > 1) take(new Table(*table_));
        return *table_;
    }

private:
    void take(Table* made) {
        owner_ = detail::own_closure(made, &destroy_object<Table>);
        table_ = made;
    }

    std::shared_ptr<const void> owner_;
    Table* table_ = nullptr;
};
using shared_graph_table = basic_shared_table<>;

}  // namespace semper::detail
