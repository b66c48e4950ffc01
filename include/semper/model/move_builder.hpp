// Turns one way of taking an edge into a move: its channels and locks become tests of bytes and small effects.
#pragma once

#include <semper/core/model.hpp>
#include <semper/core/print.hpp>
#include <semper/model/callback.hpp>
#include <semper/model/locks.hpp>
#include <semper/model/wiring.hpp>

#include <string>
#include <vector>

namespace semper::detail {

/// The closure of a guard or an effect that the library supplies.
template <class Call = erased_call>
struct basic_builtin {
    locator object{};
    std::size_t number = 0;  ///< A slot, an owner, or a mask of waiters.
    const channel_facts* channel = nullptr;
    byte_test test{};
    std::vector<Call> calls{};
    std::string complaint{};

    template <bool (basic_builtin::*Work)(const void*, const void*, const void*) const>
    static bool run(const void* closure, const void* self, const void* shared, const void* value) {
        return (static_cast<const basic_builtin*>(closure)->*Work)(self, shared, value);
    }

    bool all(const void* self, const void* shared, const void* value) const {
        for (const Call& each : calls)
            if (!each(self, shared, value)) return false;
        return true;
    }
    bool asserted(const void* self, const void* shared, const void* value) const {
        return all(self, shared, value) || fail();
    }
    bool passes(const void*, const void* shared, const void*) const { return test.passes(object.in(shared)); }

    /// Of equal neighbours only the first is taken, as the others would give the same state.
    bool is_first_of_its_kind(const void*, const void* shared, const void*) const {
        const u8* const slot = object.in(shared) + number * channel->stride;
        return !channel->same(slot - channel->stride, slot);
    }
    bool remove(const void*, const void* shared, const void*) const {
        channel->remove(object.in(shared), number);
        return true;
    }

    bool lock(const void*, const void* shared, const void*) const { return pass_lock(shared, 0, number); }
    bool unlock(const void*, const void* shared, const void*) const { return pass_lock(shared, number, 0); }

    bool join_waiters(const void*, const void* shared, const void*) const {
        for (std::size_t i = 0; i < max_waiters / 8; ++i) object.in(shared)[i] |= static_cast<u8>(number >> 8 * i);
        return true;
    }
    bool leave_waiters(const void*, const void* shared, const void*) const {
        for (std::size_t i = 0; i < max_waiters / 8; ++i) object.in(shared)[i] &= static_cast<u8>(~number >> 8 * i);
        return true;
    }

    bool pass_lock(const void* shared, std::size_t from, std::size_t to) const {
        u8& owner = *object.in(shared);
        if (owner != from) return fail();
        owner = static_cast<u8>(to);
        return true;
    }
    [[noreturn]] SEMPER_COLD bool fail() const { throw failed_assertion(complaint); }
};

/// One way of taking an edge.
struct edge_variant {
    std::size_t value = 0;    ///< Which choice, or which slot of a bag.
    std::size_t waiters = 0;  ///< A digit for each `notify_one`: the rank of a waiter, or their number for nobody.
    bool duplicates = false, is_spurious = false;
};

template <class Wiring = wiring, class Builtin = basic_builtin<>>
class move_builder {
    using kind = edge_clause::kind;

public:
    explicit move_builder(Wiring& into) : all_(into) {}

    SEMPER_COLD void add_edge(u32 process, const graph_edge& edge, edge_variant variant) {
        const graph_table& graph = *all_.processes[process].graph;
        facts_.process = process;
        facts_.edge = &edge;
        facts_.source = graph.locations[edge.source].value;
        move_.target = graph.locations[edge.target].value;
        if (const auto& choices = edge.choices; choices.type != nullptr) {
            move_.chosen = static_cast<const u8*>(choices.first) + variant.value * choices.stride;
            remark({"chooses ", to_text({choices.type, move_.chosen})});
        }
        variant_ = variant;
        for (const edge_clause& each : edge.clauses) add_clause(each);
        // Users' guards come last, as they may read a message only once it is known to be there.
        for (const edge_clause& each : edge.clauses)
            if (each.what == kind::guard) guards_.push_back(each.code);
        finish(edge.is_optional || variant.duplicates || variant.is_spurious);
    }

    SEMPER_COLD void add_loss(const edge_clause& use, std::size_t slot) {
        facts_.remark = concat({use.name, " lost"});
        require_message(use, slot);
        add(effects_, &Builtin::template run<&Builtin::remove>, {use.object, slot, use.channel});
        move_.slot = none;
        finish(true);
    }

private:
    SEMPER_COLD void add_clause(const edge_clause& clause) {
        const u32 owner = facts_.process + 1;
        if (clause.synchronises()) {
            facts_.meeting = &clause;
            facts_.object = all_.object_names.find(clause.name);
            if (clause.what == kind::receive && clause.closure) effects_.push_back(clause.code);
            return;
        }
        switch (clause.what) {
        case kind::guard: return;
        case kind::effect: return effects_.push_back(clause.code);
        case kind::assertion:
            add(effects_, &Builtin::template run<&Builtin::asserted>,
                complaining({"fails the assertion \"", clause.name, "\""}))
                .calls.push_back(clause.code);
            return;
        case kind::send: return add_send(clause);
        case kind::receive: return add_receive(clause);
        case kind::lock:
            if (count_before(clause, kind::unlock) == 0) require(clause.object, {0, 255, 0, 0});
            add(effects_, &Builtin::template run<&Builtin::lock>,
                complaining({"locks ", clause.name, ", which this step has locked already,"}, clause.object, owner));
            return;
        case kind::unlock:
            add(effects_, &Builtin::template run<&Builtin::unlock>,
                complaining({"unlocks ", clause.name, ", which it does not hold,"}, clause.object, owner));
            return;
        default: return add_signal(clause);
        }
    }

    SEMPER_COLD void add_send(const edge_clause& clause) {
        const std::size_t needed = count_before(clause, kind::send) + 1;
        const std::size_t room =
            clause.channel->capacity + (variant_.duplicates ? 0 : count_before(clause, kind::receive));
        const locator size = clause.object.plus(clause.channel->size_offset());
        if (needed > room) require(size, {0, 0, 1, 0});
        else if (room - needed < clause.channel->capacity) require(size, {0, 255, 0, static_cast<u8>(room - needed)});
        effects_.push_back(clause.code);
    }

    SEMPER_COLD void add_receive(const edge_clause& clause) {
        const std::size_t slot = variant_.value;
        require_message(clause, slot);
        facts_.message = clause.object.plus(slot * clause.channel->stride);
        if (variant_.duplicates) remark({"duplicated"});
        else if (clause.take != nullptr) return effects_.push_back({clause.take, clause.code.closure});
        else add(effects_, &Builtin::template run<&Builtin::remove>, {clause.object, slot, clause.channel});
        if (clause.closure) effects_.push_back(clause.code);
    }

    SEMPER_COLD void add_signal(const edge_clause& clause) {
        const std::vector<u32>& members = all_.objects[all_.object_names.find(clause.name)].members;
        std::size_t rank = 0;
        if (clause.what == kind::notify_one) {
            rank = variant_.waiters % (members.size() + 1);
            variant_.waiters /= members.size() + 1;
        } else {
            while (rank < members.size() && members[rank] != facts_.process) ++rank;
        }
        if (clause.what == kind::notify_one && rank == members.size()) {
            for (std::size_t i = 0; i < members.size(); i += 8) require(clause.object.plus(i / 8), {0, 255, 0, 0});
            return remark({"notifies nobody"});
        }
        if (clause.what == kind::notify_one || clause.what == kind::wake) {
            const auto bit = static_cast<u8>(1U << rank % 8);
            const bool waits = clause.what == kind::notify_one || variant_.is_spurious;
            require(clause.object.plus(rank / 8), {0, bit, waits ? bit : u8{0}, 0});
            if (clause.what == kind::notify_one) remark({"notifies ", all_.processes[members[rank]].name});
            else if (waits) remark({"spurious"});
        }
        add(effects_,
            clause.what == kind::wait ? &Builtin::template run<&Builtin::join_waiters>
                                      : &Builtin::template run<&Builtin::leave_waiters>,
            {clause.object, clause.what == kind::notify_all ? ~std::size_t{0} : std::size_t{1} << rank});
    }

    SEMPER_COLD void require_message(const edge_clause& use, std::size_t slot) {
        require(use.object.plus(use.channel->size_offset()),
                {0, 255, static_cast<u8>(slot + 1), static_cast<u8>(254 - slot)});
        if (slot > 0)
            add(guards_, &Builtin::template run<&Builtin::is_first_of_its_kind>, {use.object, slot, use.channel});
    }

    /// The first test of a byte at a fixed offset is the move's gate.
    SEMPER_COLD void require(const locator& byte, byte_test test) {
        if (has_gate_ || byte.element != nullptr) {
            add(guards_, &Builtin::template run<&Builtin::passes>, {byte, 0, nullptr, test});
        } else {
            move_.gate = test;
            move_.gate.offset = static_cast<u32>(byte.offset);
            has_gate_ = true;
        }
    }

    /// How many clauses of this kind on the same object come earlier in the edge.
    [[nodiscard]] SEMPER_COLD std::size_t count_before(const edge_clause& clause, kind what) const {
        std::size_t count = 0;
        for (const edge_clause* each = facts_.edge->clauses.data(); each != &clause; ++each)
            if (each->what == what && each->name == clause.name) ++count;
        return count;
    }

    SEMPER_COLD Builtin complaining(std::initializer_list<piece> deed, const locator& object = {},
                                    std::size_t number = 0) const {
        const auto& process = all_.processes[facts_.process];
        Builtin made{object, number};
        append(made.complaint,
               {process.name, " ", concat(deed), " on its edge ", process.graph->edge_text(*facts_.edge)});
        return made;
    }

    SEMPER_COLD void remark(std::initializer_list<piece> text) {
        append(facts_.remark, {facts_.remark.empty() ? "" : ", ", concat(text)});
    }

    SEMPER_COLD Builtin& add(std::vector<erased_call>& calls, erased_call::function run, Builtin&& closure) {
        auto* const made = new Builtin(std::move(closure));
        all_.closures.push_back(detail::own_closure(made, &destroy_closure<Builtin>));
        calls.push_back({run, made});
        return *made;
    }

    SEMPER_COLD erased_call joined(std::vector<erased_call>& calls) {
        if (calls.size() <= 1) return calls.empty() ? erased_call{} : calls[0];
        std::vector<erased_call> one;
        add(one, &Builtin::template run<&Builtin::all>, {}).calls.swap(calls);
        return one[0];
    }

    SEMPER_COLD void finish(bool is_optional) {
        move_.guard = joined(guards_);
        move_.effect = joined(effects_);
        move_.code = static_cast<u32>(2 * all_.moves.size() + (is_optional ? 1 : 0));
        const bool is_simple = move_.slot != none && facts_.meeting == nullptr && facts_.message.element == nullptr;
        move_.slot = is_simple ? static_cast<u32>(facts_.message.offset) : none;
        all_.moves.push_back(move_);
        all_.facts.push_back(std::move(facts_));
    }

    graph_move move_;
    Wiring& all_;
    move_facts facts_;
    edge_variant variant_;
    std::vector<erased_call> guards_, effects_;
    bool has_gate_ = false;
};

}  // namespace semper::detail
