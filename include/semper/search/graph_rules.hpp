// The rules of `stubborn_sets` for composed program graphs, from their edges' footprints.
//
// A process needs, for each edge at its location, those who can still reach a use that bears on that edge. If the edge
// waits for a message or for room, these are just the ones who could give it that. If it is disabled otherwise, they
// are those who write what it tests. If it is enabled, they are all with whom it may not commute.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/interner.hpp>
#include <semper/model/linker.hpp>
#include <semper/search/edge_uses.hpp>
#include <semper/search/gauge.hpp>
#include <semper/search/sticky_edges.hpp>
#include <semper/search/stubborn_sets.hpp>
#include <semper/search/visibility.hpp>

#include <array>
#include <bit>
#include <stdexcept>

namespace semper::detail {

/// All that is known before the search, which its threads share.
template <class Uses = edge_uses<>>
class graph_plan {
public:
    /// A unit that can reach some use from the places of this stage and above.
    struct user {
        u32 unit, stage;
    };
    struct users {
        u32 first = 0, end = 0;
    };
    /// Whom one use needs, by the condition of its edge.
    struct needs {
        users blocked, disabled, enabled;
    };

    /// Whether the time and memory for a plan, which grow with the units times the edges, are still small.
    static bool can_plan(const wiring& wires) {
        return (wires.processes.size() + wires.objects.size()) * (wires.moves.size() + wires.rows.size()) <= 1 << 26;
    }

    SEMPER_COLD graph_plan(const wiring& wires, value_ref initial, const visibility& watched, budget& payer)
        : all(wires, payer), seen(watched), lists(payer), of_use(payer), is_visible(payer, all.edges.size(), 0),
          is_chosen(payer), progress(payer), keys_(payer), known_(payer),
          last_user_(payer, roles * all.things.size(), none), users_(payer), last_kin_(payer, all.things.size(), none),
          kin_(payer) {
        for (u32 thing = 0; thing < all.things.size(); ++thing) add_kin(thing);
        for (u32 e = 0; e < all.edges.size(); ++e)
            for (const auto& each : all.uses_of(e)) {
                add_user(each, {all.edges[e].unit, all.stage[all.edges[e].source]});
                if (is_seen(each)) is_visible[e] = 1;
            }
        for (u32 e = 0; e < all.edges.size(); ++e) {
            const auto& edge = all.edges[e];
            for (const auto& each : all.uses_of(e)) of_use.push_back(needs_of(each, edge.written == nullptr));
            if (edge.written != nullptr && edge.written->touches.writes_locals &&
                seen.locals.find(wires.processes[edge.unit].name) != none)
                is_visible[e] = 1;
        }
        buffer<u8> is_written(payer);
        for (u32 thing = 0; thing < all.things.size(); ++thing) {
            const users writers = users_of(thing, role::write);
            is_written.push_back(writers.first != writers.end ? 1 : 0);
        }
        is_chosen = std::move(sticky_edges<Uses>(all, is_written, seen, is_visible).chosen);
        add_gauges(initial);
    }

    Uses all;
    const visibility& seen;
    buffer<user> lists;
    buffer<needs> of_use;
    buffer<u8> is_visible, is_chosen;  ///< By edge.
    gauges progress;                   ///< Of each process's locals.

    [[nodiscard]] u32 units() const { return all.units(); }

private:
    static constexpr std::size_t roles = 6;

    template <class T>
    struct link {
        T value;
        u32 earlier;
    };

    /// What a `put` or a `take` does to a channel depends on the others that it passes, so no test can tell.
    [[nodiscard]] SEMPER_COLD bool is_seen(const typename Uses::use& use) const {
        return ((use.how & role::change) != 0 && overlaps_any(seen.shared, all.things[use.thing])) ||
               ((use.how & (role::put | role::take)) != 0 && overlaps_any(seen.tested, all.things[use.thing]));
    }

    SEMPER_COLD needs needs_of(const typename Uses::use& use, bool is_loss) {
        const auto who = [&](int ways) { return users_of(use.thing, static_cast<u8>(ways)); };
        constexpr u8 any = role::read | role::write;
        switch (use.how) {
        case role::read: return {{}, who(role::change), who(role::change)};
        case role::write: return {{}, use.clause != nullptr ? who(role::change) : users{}, who(any | role::change)};
        case role::put: return {who(role::write | role::take), {}, who(any | role::put)};
        case role::call: return {{}, who(role::answer), who(role::answer)};
        case role::answer: return {{}, who(role::call), who(role::call)};
        default: break;
        }
        // Where any message may be taken, a new one gives a new transition.
        const int rivals = is_loss || use.clause->channel->how == delivery::bag ? role::put | role::take : role::take;
        return {who(role::write | role::put), who(role::write | rivals), who(any | rivals)};
    }

    /// Relates a thing to itself, and to those within which it lies.
    SEMPER_COLD void add_kin(u32 thing) {
        const auto relate = [&](u32 a, u32 b) { kin_.push_back({b, std::exchange(last_kin_[a], kin_.count())}); };
        relate(thing, thing);
        for (std::string_view path = all.things[thing]; !path.empty();) {
            path = path.substr(0, path.ends_with(']') ? path.rfind('[') : 0);
            if (const u32 outer = all.things.find(path); outer != none) {
                relate(thing, outer);
                relate(outer, thing);
            }
        }
    }

    /// Uses come unit by unit.
    SEMPER_COLD void add_user(const typename Uses::use& use, user who) {
        u32& last = last_user_[roles * use.thing + static_cast<u32>(std::countr_zero(use.how))];
        if (last == none || users_[last].value.unit != who.unit)
            users_.push_back({who, std::exchange(last, users_.count())});
        users_[last].value.stage = std::min(users_[last].value.stage, who.stage);
    }

    /// Those who use a thing, or one that overlaps it, in any of these `ways`.
    SEMPER_COLD users users_of(u32 thing, u8 ways) {
        const u32 number = keys_.intern(std::array<u64, 2>{thing, ways});
        if (number < known_.size()) return known_[number];
        buffer<u32> lowest(lists.payer(), all.units(), none);
        for (u32 k = last_kin_[thing]; k != none; k = kin_[k].earlier)
            for (u32 way = 0; way < roles; ++way)
                for (u32 u = (ways >> way & 1) != 0 ? last_user_[roles * kin_[k].value + way] : none; u != none;
                     u = users_[u].earlier)
                    lowest[users_[u].value.unit] = std::min(lowest[users_[u].value.unit], users_[u].value.stage);
        const u32 first = lists.count();
        for (u32 unit = 0; unit < all.units(); ++unit)
            if (lowest[unit] != none) lists.push_back({unit, lowest[unit]});
        known_.push_back({first, lists.count()});
        return known_.back();
    }

    /// The processes come first in the state's schema.
    SEMPER_COLD void add_gauges(value_ref initial) {
        for (std::size_t field = 0, added = 0; added < all.wires.processes.size(); ++field) {
            const value_ref part = initial.type->part(initial.address, field);
            const bool has_copies = part.type->kind() == value_kind::sequence;
            for (std::size_t i = 0; i < (has_copies ? part.type->fixed_size() : 1); ++i, ++added)
                progress.add(has_copies ? part.type->part(part.address, i) : part, 1);
        }
    }

    interner<u64> keys_;
    buffer<users> known_;
    buffer<u32> last_user_;  // by thing and role
    buffer<link<user>> users_;
    buffer<u32> last_kin_;  // by thing
    buffer<link<u32>> kin_;
};

template <class Plan = graph_plan<>>
class graph_rules {
public:
    using plan = Plan;

    graph_rules(const plan& known, budget& payer) : plan_(known), all_(known.all), places_(payer), enabled_in_(payer) {}

    void look(const choice_point& at, u32* owners) {
        enabled_in_.resize(std::max(enabled_in_.size(), all_.edges.size()), 0);
        places_.resize(all_.units());
        for (u32 unit = 0; unit < all_.units(); ++unit) places_[unit] = all_.place_of(unit, at.state);
        ++visit_;
        for (u32 i = 0; i < at.count; ++i) {
            owners[i] = all_.edges[all_.edge_of_move[action_of(at, i).move / 2]].unit;
            any_edge(action_of(at, i), [&](u32 e) {
                enabled_in_[e] = visit_;
                return false;
            });
        }
    }

    void list_needs(const choice_point& at, u32 unit, buffer<u32>& out) const {
        for (u32 e = all_.first_edge[places_[unit]]; e < all_.first_edge[places_[unit] + 1]; ++e) {
            const auto& edge = all_.edges[e];
            if (enabled_in_[e] == visit_) {
                for (u32 u = edge.first_use; u < edge.end_use; ++u) add(plan_.of_use[u].enabled, out);
                add_broadcasters(edge.target, out);
                continue;
            }
            u32 u = edge.first_use;
            while (u < edge.end_use && !is_blocked(all_.uses[u], at.state)) ++u;
            if (u < edge.end_use) add(plan_.of_use[u].blocked, out);
            else
                for (u = edge.first_use; u < edge.end_use; ++u) add(plan_.of_use[u].disabled, out);
        }
    }

    [[nodiscard]] bool is_sticky(const choice_point& at, u32 i) const {
        const auto sticks = [&](u32 e) {
            if (plan_.is_visible[e] != 0 || plan_.is_chosen[e] == 0) return plan_.is_visible[e] != 0;
            const u32 unit = all_.edges[e].unit;
            const locator& self = all_.wires.processes[unit].state;
            return plan_.progress.rise(unit, self.in(at.state), self.in(at.next(i))) <= 0;
        };
        return any_edge(action_of(at, i), sticks) || plan_.seen.sees(at.state, at.action(i), at.next(i));
    }

private:
    static graph_action action_of(const choice_point& at, u32 i) {
        return *static_cast<const graph_action*>(at.action(i));
    }

    /// Tests the edges of a transition. For a listener to a broadcast, these are all by which it could listen.
    bool any_edge(graph_action taken, const auto& test) const {
        const u32 own = all_.edge_of_move[taken.move / 2];
        if (test(own)) return true;
        const edge_clause* const meeting = all_.wires.facts[taken.move / 2].meeting;
        if (meeting == nullptr) return false;
        if (meeting->channel->how == delivery::rendezvous) return test(all_.edge_of_move[taken.partner]);
        const move_facts* listeners[max_listeners];
        const u32 channel = all_.things.find(meeting->name);
        for (std::size_t i = all_.wires.receivers_of(taken, listeners); i-- > 0;) {
            const u32 place = places_[listeners[i]->process];
            for (u32 e = all_.first_edge[place]; e < all_.first_edge[place + 1]; ++e)
                for (const auto& each : all_.uses_of(e))
                    if (each.how == role::answer && each.thing == channel && test(e)) return true;
        }
        return false;
    }

    /// A step to a place that listens does not commute with a broadcast that the process would have missed.
    void add_broadcasters(u32 place, buffer<u32>& out) const {
        for (u32 e = all_.first_edge[place]; e < all_.first_edge[place + 1]; ++e)
            for (u32 u = all_.edges[e].first_use; u < all_.edges[e].end_use; ++u)
                if (all_.uses[u].how == role::answer && all_.uses[u].clause->channel->how == delivery::broadcast)
                    add(plan_.of_use[u].enabled, out);
    }

    /// Whether a channel is full or empty; or gone from its vector, which only a writer can mend.
    static bool is_blocked(const auto& use, const void* state) {
        if ((use.how & (role::put | role::take)) == 0) return false;
        const channel_facts& channel = *use.clause->channel;
        try {
            return use.clause->object.in(state)[channel.size_offset()] == (use.how == role::put ? channel.capacity : 0);
        } catch (const std::out_of_range&) {
            return true;
        }
    }

    void add(typename plan::users list, buffer<u32>& out) const {
        for (u32 i = list.first; i < list.end; ++i)
            if (const auto each = plan_.lists[i]; all_.stage[places_[each.unit]] >= each.stage)
                out.push_back(each.unit);
    }

    const plan& plan_;
    const decltype(plan::all)& all_;
    buffer<u32> places_;      // by unit
    buffer<u64> enabled_in_;  // by edge: the last visit in which it was
    u64 visit_ = 0;
};

/// Null if the plan would be too large.
template <class Rules = graph_rules<>>
SEMPER_COLD owned<reduction_plan> plan_graphs(const wiring& wires, value_ref initial, const visibility& seen,
                                              budget& payer) {
    if (!Rules::plan::can_plan(wires)) return {};
    return owned<reduction_plan>(new plan_of_rules<Rules>(wires, initial, seen, payer));
}
SEMPER_ENTRY_INSTANCE(plan_graphs<>);

}  // namespace semper::detail
