// The messages that one step of program graphs passes, with their values. An action does not hold these, so they are
// read from the channels before and after the step, and a sender in a rendezvous is asked to make its message again.
#pragma once

#include <semper/core/print.hpp>
#include <semper/io/page/graph_parts.hpp>
#include <semper/io/page/json.hpp>
#include <semper/model/passed_message.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace semper::detail::page {

class message_reader {
public:
    /// `before` and `after` are states of the whole model.
    message_reader(const graph_part& part, const void* before, const void* after, json& out)
        : part_(part), wires_(*part.wires), before_(part.state_in(before)), after_(part.state_in(after)), out_(out) {}

    void read(graph_action taken) {
        const std::vector<const move_facts*> moves = moves_of(wires_, taken);
        if (moves[0]->meeting != nullptr) read_meeting(taken, moves);
        for (const wired_object& each : wires_.objects) {
            const edge_clause& use = *each.first_use;
            if (use.channel == nullptr || use.synchronises()) continue;
            if (moves[0]->edge != nullptr) read_transfers(use, moves);
            else read_loss(use);
        }
    }

private:
    using texts = std::vector<std::string>;

    static texts contents(const edge_clause& use, const void* state) {
        const u8* const slots = use.object.in(state);
        texts all(slots[use.channel->size_offset()]);
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = to_text(value_ref{&use.channel->message_type(), slots + i * use.channel->stride});
        return all;
    }

    [[nodiscard]] std::size_t component_of(const move_facts& move) const {
        return part_.first_component + move.process;
    }

    void read_meeting(graph_action taken, const std::vector<const move_facts*>& moves) {
        const edge_clause& use = *moves[0]->meeting;
        std::string value;
        with_handed_message(wires_, before_, taken, [&](value_ref handed) { value = to_text(handed); });
        json receivers = json::array();
        for (std::size_t i = 1; i < moves.size(); ++i) receivers.add(component_of(*moves[i]));
        out_.add(message("meet", use, value).set("who", component_of(*moves[0])).set("to", receivers));
    }

    void read_loss(const edge_clause& use) {
        const texts old = contents(use, before_), now = contents(use, after_);
        if (now.size() >= old.size()) return;
        const auto lost = std::mismatch(now.begin(), now.end(), old.begin()).second;
        out_.add(message("lose", use, *lost).set("slot", lost - old.begin()));
    }

    void read_transfers(const edge_clause& use, const std::vector<const move_facts*>& moves) {
        std::vector<const move_facts*> senders, receivers;
        for (const move_facts* move : moves)
            for (const edge_clause& each : move->edge->clauses)
                if (each.channel != nullptr && each.name == use.name)
                    (each.what == edge_clause::kind::send ? senders : receivers).push_back(move);
        if (senders.empty() && receivers.empty()) return;
        texts kept = contents(use, before_);
        const texts now = contents(use, after_);
        for (const move_facts* move : receivers) {
            const std::size_t slot = (move->message.offset - use.object.offset) / use.channel->stride;
            if (slot >= kept.size()) continue;
            const bool stays = use.channel->duplicates && now.size() == kept.size() + senders.size();
            out_.add(
                message(stays ? "copy" : "receive", use, kept[slot]).set("who", component_of(*move)).set("slot", slot));
            if (!stays) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(slot));
        }
        // What was kept is still there in its order, and the rest is new.
        for (std::size_t slot = 0, old = 0, sent = 0; slot < now.size() && sent < senders.size(); ++slot) {
            if (old < kept.size() && now[slot] == kept[old]) ++old;
            else out_.add(message("send", use, now[slot]).set("who", component_of(*senders[sent++])).set("slot", slot));
        }
    }

    [[nodiscard]] json message(const char* kind, const edge_clause& use, const std::string& value) const {
        return json::object({{"kind", kind}, {"part", part_.leaf}, {"channel", use.name}, {"value", value}});
    }

    const graph_part& part_;
    const wiring& wires_;
    const void *before_, *after_;
    json& out_;
};

}  // namespace semper::detail::page
