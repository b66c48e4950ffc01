// A composition of program graphs as flat tables, and the firing of its transitions.
//
// An edge becomes one *move* for each way to take it: each value that it may choose, each slot of a bag that it may
// receive from, each waiter that it may notify, and each fault. So a move is a test and an effect, and nothing more,
// unless it is one side of a rendezvous or a broadcast.
#pragma once

#include <semper/core/base.hpp>
#include <semper/model/graph_table.hpp>

#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace semper {

/// An action of composed program graphs. Its model's description knows who acts, and by which names it goes.
struct graph_action {
    detail::u32 move;     ///< Twice the number of the move that starts it, and one more if it is optional.
    detail::u32 partner;  ///< The number of the receiver's move; for a broadcast, a digit for each listener.

    friend bool operator==(graph_action, graph_action) = default;
};

namespace detail {

inline constexpr std::size_t max_listeners = 32;

/// Which kinds of object the shared struct has. The code for the others is not compiled.
struct graph_features {
    bool buffers = true, meetings = true, locks = true;

    [[nodiscard]] constexpr bool any() const { return buffers || meetings || locks; }
};

/// A test of one byte, such as a channel's size or a mutex's owner. It saves the call of a guard.
struct byte_test {
    u32 offset = 0;
    u8 mask = 0, low = 0, span = 0;

    [[nodiscard]] SEMPER_INLINE bool passes(const u8* base) const {
        return static_cast<u8>((base[offset] & mask) - low) <= span;
    }
};

struct alignas(64) graph_move {
    byte_test gate{};
    erased_call guard{}, effect{};  ///< Either may be missing.
    const void* chosen = nullptr;
    std::int64_t target = 0;
    u32 code = 0;  ///< `graph_action::move`
    /// Where the message that it receives lies in a state. `none` if it is not that simple: see `offer`.
    u32 slot = 0;
};

/// What a search seldom needs to know of a move.
struct move_facts {
    const graph_edge* edge = nullptr;
    std::int64_t source = 0;
    locator message{};
    const edge_clause* meeting = nullptr;  ///< Its part in a rendezvous or a broadcast.
    u32 process = none;                    ///< `none` for the loss of a message.
    u32 object = none;                     ///< The channel of its `meeting`.
    u32 share = 0;                         ///< What it adds to `graph_action::partner` as a listener to a broadcast.
    u32 first_name = 0, name_count = 0;    ///< In the wiring's `names`.
    std::string remark{};
};

struct wired_process {
    std::string name;
    const graph_table* graph;
    locator state;  ///< Its location comes first there.
    /// The moves that it starts at location `l` run from `rows[row + l - lowest]` to the next entry.
    std::int64_t lowest = 0;
    std::size_t span = 0, row = 0;
};

/// A channel, a mutex or a condition variable.
struct wired_object {
    const edge_clause* first_use;
    std::vector<u32> members{};    ///< The processes that receive from it, or wait on it.
    std::vector<u32> receivers{};  ///< The moves that receive in a rendezvous or a broadcast, by process.
    /// For each listener to a broadcast, one move for each set of names that it may receive by, and then `none`.
    /// The listener's digit counts these moves from 1, and is 0 if it takes no part.
    std::vector<u32> ways{};
};

/// The moves of one transition, in the order of their effects.
struct firing {
    struct side {
        u32 move;
        const void* value;
    };
    side sides[max_listeners + 1];
    std::size_t count = 0;
    graph_action action;
};

/// The shared variables come first in a state, so a state's address is theirs too.
template <class Move = graph_move, class Facts = move_facts, class Process = wired_process, class Object = wired_object>
class basic_wiring {
public:
    using sink = void (*)(void* context, const firing& transition);

    roster<Process> processes;
    std::vector<Move> moves;
    roster<Facts> facts;     ///< One for each move.
    std::vector<u32> names;  ///< Of one move after another, as numbers among the description's `action_names`.
    std::vector<const Move*> rows;
    const Move *first_loss = nullptr, *last_loss = nullptr;
    name_table object_names;
    roster<Object> objects;
    belongings kept;  ///< Graphs, closures and schemas.

    [[nodiscard]] std::span<const u32> names_of(const Facts& move) const {
        return {names.data() + move.first_name, move.name_count};
    }

    [[nodiscard]] std::int64_t location_of(std::size_t process, const void* state) const {
        const Process& of = processes[process];
        return static_cast<std::int64_t>(of.graph->location_type->integer(of.state.in(state)));
    }

    [[nodiscard]] SEMPER_SHARED const graph_location& place_of(std::size_t process, const void* state) const {
        const std::int64_t value = location_of(process, state);
        const graph_table& graph = *processes[process].graph;
        return graph.locations[graph.positions.find({reinterpret_cast<const char*>(&value), sizeof value})];
    }

    /// The facts of the moves that receive in a rendezvous or a broadcast. A listener's has the right process and
    /// names, but may be another of its edges.
    [[nodiscard]] SEMPER_SHARED std::size_t receivers_of(graph_action taken, const Facts** out) const {
        const Facts& sender = facts[taken.move / 2];
        if (sender.meeting == nullptr) return 0;
        std::size_t count = 0;
        if (sender.meeting->channel->how == delivery::rendezvous) {
            out[count++] = &facts[taken.partner];
            return count;
        }
        const u32* first = objects[sender.object].ways.data();
        for (u32 digits = taken.partner; digits != 0;) {
            u32 base = 1;
            while (first[base - 1] != none) ++base;
            if (digits % base != 0) out[count++] = &facts[first[digits % base - 1]];
            digits /= base;
            first += base;
        }
        return count;
    }

    /// What a move chooses, or receives from a channel that holds messages.
    [[nodiscard]] const void* value_for(u32 move, const void* state) const {
        return moves[move].chosen != nullptr ? moves[move].chosen : facts[move].message.in(state);
    }

    /// Offers the transitions that a process starts. The number after the last process stands for the channels.
    template <bool HasMeetings = true>
    void offer_all(std::size_t process, const void* state, sink take, void* context) const {
        const Move *first = first_loss, *last = last_loss;
        if (process < processes.size()) {
            const Process& of = processes[process];
            const std::size_t row = of.row + static_cast<std::size_t>(location_of(process, state) - of.lowest);
            first = rows[row];
            last = rows[row + 1];
        }
        for (; first != last; ++first) offer<HasMeetings>(*first, state, take, context);
    }

    /// Offers the transitions that any one move starts.
    template <bool HasMeetings>
    SEMPER_SHARED void offer(const Move& move, const void* state, sink take, void* context) const {
        const u32 number = move.code / 2;
        const Facts& about = facts[number];
        const void* const value = value_for(number, state);
        if (!is_enabled(number, state, value)) return;
        meeting found{*this, state, take, context};
        found.made.sides[found.made.count++] = {number, value};
        found.made.action = {move.code, 0};
        if (about.meeting == nullptr) return take(context, found.made);
        if constexpr (HasMeetings) {
            found.channel = &objects[about.object];
            const handover to{value, &meeting::deliver, &found};
            if (about.meeting->code.run == nullptr) meeting::deliver(&found, nullptr);
            else about.meeting->code(self_of(number, state), state, &to);
        }
    }

    /// `next` is a copy of the state in which the transition was offered, and that must still be there.
    SEMPER_SHARED void fire(const firing& transition, void* next) const {
        for (std::size_t i = 0; i < transition.count; ++i) {
            const auto [number, value] = transition.sides[i];
            const Move& move = moves[number];
            u8* const self = self_of(number, next);
            if (move.effect.run != nullptr) move.effect(self, next, value);
            if (self != nullptr)
                write_integer(self, processes[facts[number].process].graph->location_type->width(), move.target);
        }
    }

private:
    static void write_integer(void* address, std::size_t width, std::int64_t value) {
        const auto write = [&](auto narrow) { std::memcpy(address, &narrow, sizeof narrow); };
        if (width == 1) write(static_cast<u8>(value));
        else if (width == 2) write(static_cast<std::uint16_t>(value));
        else if (width == 4) write(static_cast<u32>(value));
        else write(value);
    }

    u8* self_of(u32 move, const void* state) const {
        return facts[move].process == none ? nullptr : processes[facts[move].process].state.in(state);
    }

    bool is_enabled(u32 number, const void* state, const void* value) const {
        const Move& move = moves[number];
        return move.gate.passes(static_cast<const u8*>(state)) &&
               (move.guard.run == nullptr || move.guard(self_of(number, state), state, value));
    }

    /// Finds the receivers for one sender.
    struct meeting {
        const basic_wiring& all;
        const void* state;
        sink take;
        void* context;
        const Object* channel = nullptr;
        const void* message = nullptr;
        firing made;

        meeting(const basic_wiring& in, const void* from, sink to, void* with)
            : all(in), state(from), take(to), context(with) {}

        static void deliver(void* self, const void* message) {
            auto& found = *static_cast<meeting*>(self);
            found.message = message;
            if (found.channel->first_use->channel->how == delivery::broadcast) found.gather(0, 0);
            else found.pair();
        }

        /// Adds the move to the transition if it can receive now.
        bool join(u32 move) {
            const Facts& about = all.facts[move];
            if (about.process == all.facts[made.sides[0].move].process ||
                all.location_of(about.process, state) != about.source)
                return false;
            const void* const value = message != nullptr ? message : all.moves[move].chosen;
            if (!all.is_enabled(move, state, value)) return false;
            made.sides[made.count++] = {move, value};
            return true;
        }

        void pair() {
            const u32 code = made.action.move;
            for (const u32 move : channel->receivers) {
                if (!join(move)) continue;
                made.action = {code | (all.moves[move].code & 1), move};
                take(context, made);
                --made.count;
            }
        }

        /// Each listener from `rank` on, whose moves start at `next`, takes one enabled move if it has any.
        void gather(std::size_t rank, std::size_t next) {
            if (rank == channel->members.size()) return take(context, made);
            const std::vector<u32>& receivers = channel->receivers;
            std::size_t end = next;
            while (end < receivers.size() && all.facts[receivers[end]].process == channel->members[rank]) ++end;
            bool listens = false;
            for (; next < end; ++next) {
                if (!join(receivers[next])) continue;
                listens = true;
                const u32 share = all.facts[receivers[next]].share;
                made.action.partner += share;
                gather(rank + 1, end);
                made.action.partner -= share;
                --made.count;
            }
            if (!listens) gather(rank + 1, end);
        }
    };
};
using wiring = basic_wiring<>;

}  // namespace detail
}  // namespace semper
