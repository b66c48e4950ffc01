// The moves that make up one action of composed program graphs, and the words for it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/text.hpp>
#include <semper/model/wiring.hpp>

#include <string>

namespace semper::detail {

/// A range of the move that starts the action, and then those that receive.
template <graph_features Has, class Wiring = wiring>
class action_sides {
public:
    action_sides(const Wiring& all, graph_action taken) : all_(all) {
        moves_[0] = &all.facts[taken.move / 2];
        if constexpr (Has.meetings) count_ += all.receivers_of(taken, moves_ + 1);
    }

    [[nodiscard]] const move_facts* const* begin() const { return moves_; }
    [[nodiscard]] const move_facts* const* end() const { return moves_ + count_; }

    /// The labels, or where there are none, the channels.
    [[nodiscard]] std::string event() const {
        const move_facts& own = *moves_[0];
        if (own.process == none) return own.remark;
        std::string text;
        for (std::size_t i = 0; i < count_; ++i)
            if (has_new_label(i)) append(text, {text.empty() ? "" : " ", moves_[i]->edge->label});
        if (!text.empty()) return text;
        if (own.meeting != nullptr) return own.meeting->name;
        append_transfers(*own.edge, text);
        return text.erase(0, 1);
    }

    /// `machine: coin`, `user[0] -> machine: coffee`, `sender: data!`, or with nothing else to say, `user[0]: to idle`.
    SEMPER_COLD void append_text(std::string& out) const {
        const move_facts& own = *moves_[0];
        if (own.process == none) return append(out, {own.remark});
        for (std::size_t i = 0; i < count_; ++i)
            append(out, {i == 0 ? "" : i == 1 ? " -> " : ", ", all_.processes[moves_[i]->process].name});
        out += ':';
        if (own.name_count == 0)
            append(out, {" to ", all_.processes[own.process].graph->locations[own.edge->target].name});
        if (own.meeting != nullptr) append(out, {" ", own.meeting->name});
        const bool is_broadcast = own.meeting != nullptr && own.meeting->channel->how == delivery::broadcast;
        for (std::size_t i = 0; i < count_; ++i) {
            const move_facts& side = *moves_[i];
            if (has_new_label(i)) append(out, {" ", side.edge->label});
            append_transfers(*side.edge, out);
            if (!side.remark.empty() && (i == 0 || !is_broadcast)) append(out, {" (", side.remark, ")"});
        }
    }

private:
    [[nodiscard]] bool has_new_label(std::size_t side) const {
        for (std::size_t i = 0; i < side; ++i)
            if (moves_[i]->edge->label == moves_[side]->edge->label) return false;
        return !moves_[side]->edge->label.empty();
    }

    SEMPER_COLD static void append_transfers(const graph_edge& edge, std::string& out) {
        for (const edge_clause& each : edge.clauses)
            if (Has.buffers && each.channel != nullptr && !each.synchronises())
                append(out, {" ", each.name, each.what == edge_clause::kind::send ? "!" : "?"});
    }

    const Wiring& all_;
    const move_facts* moves_[max_listeners + 1];
    std::size_t count_ = 1;
};

}  // namespace semper::detail
