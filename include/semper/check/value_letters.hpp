// Lets a comparison see the values that program graphs pass on channels. An action does not hold them, so they are read
// from the states on either side of it.
#pragma once

#include <semper/check/lettering.hpp>
#include <semper/model/outline.hpp>
#include <semper/model/passed_message.hpp>
#include <semper/model/wiring.hpp>
#include <semper/search/action_classes.hpp>
#include <semper/search/space.hpp>

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// Turns the letter of `data` into that of `data(3)`.
class value_letters final : public action_sorter {
public:
    SEMPER_COLD value_letters(const description* model, lettering& words)
        : whole_(dynamic_cast<const outline*>(model)), words_(words) {
        if (whole_ == nullptr) note(model, 0);
        for (std::size_t leaf = 0; whole_ != nullptr && leaf < whole_->leaves.size(); ++leaf)
            note(whole_->leaves[leaf].own, leaf);
    }

    /// What sorts as `by_name` does, and then by values if the model has any.
    action_sorter& after(action_sorter& by_name) {
        by_name_ = &by_name;
        return graphs_.empty() ? by_name : *this;
    }

    void sort(const bench& on, u32* out) override {
        by_name_->sort(on, out);
        for (std::size_t from = 0; from < on.source_count; ++from)
            for (u32 i = on.starts[from]; i < on.starts[from + 1]; ++i) {
                const u32 letter = letters::plain(out[i]);
                if (out[i] == none || letter == letters::silent) continue;
                values_.clear();
                for (const composition& each : graphs_) read(each, on.sources[from], on.actions[i], on.found[i]);
                if (!values_.empty())
                    out[i] += words_.letter_named(concat({words_.name(letter), "(", values_, ")"})) - letter;
            }
    }

private:
    struct composition {
        const wiring* wires;
        std::size_t leaf;
    };

    void note(const description* model, std::size_t leaf) {
        const auto* wires = static_cast<const wiring*>(model != nullptr ? model->graph_wiring() : nullptr);
        if (wires != nullptr && !wires->objects.empty()) graphs_.push_back({wires, leaf});
    }

    void read(const composition& part, const void* before, const void* action, const void* after) {
        if (whole_ != nullptr) {
            action = whole_->leaf_action(action, part.leaf);
            if (action == nullptr) return;
            before = whole_->leaf_state(before, part.leaf);
            after = whole_->leaf_state(after, part.leaf);
        }
        const auto taken = *static_cast<const graph_action*>(action);
        const move_facts* sides[max_listeners + 1] = {&part.wires->facts[taken.move / 2]};
        if (sides[0]->process == none) return;
        const std::span<const move_facts* const> all(sides, 1 + part.wires->receivers_of(taken, sides + 1));
        detail::with_handed_message(*part.wires, before, taken, [&](value_ref sent) { add(sent); });
        for (const move_facts* side : all)
            for (const edge_clause& use : side->edge->clauses) {
                if (use.synchronises()) continue;
                if (use.what == edge_clause::kind::receive)
                    add({&use.channel->message_type(), side->message.in(before)});
                if (use.what == edge_clause::kind::send) add_sent(all, use, before, after);
            }
    }

    /// What the channel kept is still there in its order, and the rest is new. The step's first send adds it all.
    void add_sent(std::span<const move_facts* const> sides, const edge_clause& use, const void* before,
                  const void* after) {
        const channel_facts& channel = *use.channel;
        const u8 *old = use.object.in(before), *now = use.object.in(after), *received = nullptr;
        const u8* const old_end = old + old[channel.size_offset()] * channel.stride;
        std::size_t sends = 0;
        for (const move_facts* side : sides)
            for (const edge_clause& each : side->edge->clauses) {
                if (each.channel == nullptr || each.name != use.name) continue;
                if (each.what == edge_clause::kind::receive) received = side->message.in(before);
                else if (sends++ == 0 && &each != &use) return;
            }
        const std::size_t count = now[channel.size_offset()];
        if (count == old[channel.size_offset()] + sends) received = nullptr;  // it was duplicated
        for (std::size_t slot = 0; slot < count; ++slot, now += channel.stride) {
            if (old == received) old += channel.stride;
            if (old < old_end && channel.same(old, now)) old += channel.stride;
            else add({&channel.message_type(), now});
        }
    }

    void add(value_ref value) {
        if (value.type->kind() == value_kind::record && value.type->child_count() == 0) return;  // a mere signal
        if (has_opaque_part(value))
            throw broken_model(
                concat({"the message ", to_text(value), " does not print in full, so it cannot be compared; ",
                        "give it an operator<<, or compare over_names()"}));
        const struct without_elision {
            bool before = std::exchange(printing().is_whole, true);
            ~without_elision() { printing().is_whole = before; }
        } whole;
        append(values_, {values_.empty() ? "" : ", ", to_text(value)});
    }

    const outline* whole_;
    lettering& words_;
    std::vector<composition> graphs_;
    action_sorter* by_name_ = nullptr;
    std::string values_;
};

}  // namespace semper::detail
