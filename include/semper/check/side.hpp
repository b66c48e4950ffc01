// One of the models in a comparison, seen as letters.
#pragma once

#include <semper/check/graph_job.hpp>
#include <semper/check/lettering.hpp>
#include <semper/check/recording.hpp>
#include <semper/check/value_letters.hpp>
#include <semper/core/base.hpp>
#include <semper/model/outline.hpp>
#include <semper/search/action_numbers.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/state_graph.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

class side final : public graph_job, public action_meaning {
public:
    side(space& of, lettering& common)
        : graph_job(of), words(common), schemas(of.schemas()), named_(with.on.actions.type(), of.payer()),
          probe_(of.make_bench()), values_(schemas.more.get(), common) {}

    lettering& words;
    model_schemas schemas;
    /// Whether this side numbers the actions of both, as they have one type.
    bool goes_by_identity = false;
    bool sees_messages = true;

    [[nodiscard]] bool sees_atoms() const { return !words.atoms.empty(); }

    void sort_by(action_sorter& by_name) { with.actions.sort_by(sees_messages ? values_.after(by_name) : by_name); }

    /// Condition i is atom i, and the last is `deadlock` if that was asked for.
    SEMPER_COLD void add_condition(node_ptr condition) {
        with.tests.add(*condition);
        push(conditions_, std::move(condition));
    }

    SEMPER_COLD u32 number_for(const void* action) override {
        const u32 optional = with.model.optional(action, 1) != 0 ? letters::optional : 0;
        if (sees_atoms() || (schemas.more && schemas.more->is_silent(action))) return letters::silent + optional;
        const std::string name = event_name(schemas, action);
        if (goes_by_identity) return words.new_letter(name) + optional;
        if (name.find(" more", name.find("... ")) != std::string::npos) refuse_unprinted(name);
        audit_spelling(action, name);
        if (const u32 known = texts_.size(); texts_.add(name) != known && (!schemas.more || is_abridged(name)))
            refuse_alike(name);
        return words.letter_named(name) + optional;
    }

    /// Makes `letter` known for the edges of some states.
    SEMPER_SHARED void expand(std::span<const u32> states) {
        state_graph& all = graph();
        guard([&] {
            for (const u32 state : states) all.request(state);
            all.fulfil();
            for (const u32 state : sees_atoms() ? states : std::span<const u32>())
                for (u32 edge = all.out[state].first; edge < all.out[state].last; ++edge)
                    all.request(all.targets[edge]);
            all.fulfil();
        });
    }

    /// The edges of a state that `expand` was given, unless a limit has kept it from that.
    SEMPER_INLINE digraph::edge_range edges(u32 state) {
        if (!graph().is_expanded(state)) throw limit_reached{graph().cut()};
        return graph().out[state];
    }

    /// With its optional bit, or `none` for an edge that is cut off.
    SEMPER_INLINE u32 letter(u32 state, u32 edge) {
        const u32 number = graph().class_of(edge);
        if (number == none || !sees_atoms()) return number;
        return words.change(colour(state), colour(graph().targets[edge])) + number;
    }

    /// For a graph that is complete. `made` is what cannot be made of a model that a bound cuts short.
    SEMPER_COLD void refuse_cuts(std::string_view made) {
        for (u32 edge = 0; with.model.has_cuts() && edge < graph().targets.size(); ++edge)
            if (graph().class_of(edge) == none)
                refuse_argument({made, " cannot say where a constrained model is cut off; put the bound in the model's "
                                       "own guards"});
    }

    /// What a state shows. It is also the letter that leads to an initial state.
    SEMPER_INLINE u32 colour(u32 state) {
        if (!sees_atoms()) return letters::begin;
        u64 values = 0;
        for (u32 atom = 0; atom < words.atoms.size(); ++atom) values |= u64{satisfies(state, atom)} << atom;
        return words.letter_for(values);
    }

    bool satisfies(u32 state, u32 condition) {
        return has(graph().labels[state_graph::first_condition + condition], state);
    }
    bool is_terminal(u32 state) { return has(graph().labels[state_graph::terminal], state); }

    /// Writes the colours of images. What the user's code throws comes out as it is.
    SEMPER_SHARED void colour_images(const image_batch& images, u32* colours) {
        probe_.keeps_actions = true;
        for (std::size_t first = 0; first < images.size(); first += max_batch) {
            with.model.load(images, first, std::min(max_batch, images.size() - first), probe_);
            colour_probe(colours + first);
        }
    }

    /// The letter that leads to each state of `run`, worked out anew from the user's own objects.
    SEMPER_COLD buffer<u32> spell() {
        buffer<u32> word(payer(), run->states.size(), letters::begin);
        probe_.keeps_actions = true;
        try {
            for (u32 step = 0, before = none; sees_atoms() && step < word.size(); ++step) {
                space::adopt(run->states, step, 1, probe_);
                u32 now = 0;
                colour_probe(&now);
                word[step] = words.change(std::exchange(before, now), now);
            }
            for (u32 step = 1; !sees_atoms() && step < word.size(); ++step) {
                probe_.actions.clear();
                probe_.actions.push_back(run->actions[step - 1]);
                space::adopt(run->states, step - 1, 1, probe_);
                probe_.found.clear();
                probe_.found.push_back(run->states[step]);
                probe_.starts[0] = 0;
                probe_.found_count = probe_.starts[1] = 1;
                with.actions.sort(probe_, &word[step]);
                word[step] = letters::plain(word[step]);
            }
        } catch (...) {
            throw_model_error(current_cause(payer()), *run);
        }
        return word;
    }

private:
    /// Whether printing may have left out a long value's middle, or a class that it cannot see into.
    static bool is_abridged(std::string_view name) {
        return name.find("...") != std::string_view::npos || name.find('>', name.find('<')) != std::string_view::npos;
    }

    [[noreturn]] SEMPER_COLD static void refuse_unprinted(std::string_view name) {
        throw broken_model(concat({"the action ", name, " does not print in full, so it cannot be matched by name; ",
                                   "give it an operator<<, or hide it"}));
    }
    [[noreturn]] SEMPER_COLD static void refuse_alike(std::string_view name) {
        throw broken_model(concat({"two different actions are both called ", name,
                                   ", so they cannot be matched by name; rename them, or give them an operator<<"}));
    }

    /// The action of one of the models that this is made of. Its address is null if that model takes no part, or
    /// itself says what is seen of it.
    [[nodiscard]] SEMPER_COLD value_ref leaf_value(const void* action, u32 leaf) const {
        const description* own = whole_ != nullptr ? whole_->leaves[leaf].own : schemas.more.get();
        if (whole_ != nullptr) action = whole_->leaf_action(action, leaf);
        if (own == nullptr) return {schemas.action, action};
        return {&own->action(), action != nullptr && own->event(action).empty() ? action : nullptr};
    }

    /// Values of one type that print alike must be alike, in both models and however those are wrapped.
    SEMPER_COLD void audit_spelling(const void* action, std::string_view name) {
        for (u32 leaf = 0; leaf < (whole_ != nullptr ? whole_->leaves.size() : 1); ++leaf) {
            const value_ref value = leaf_value(action, leaf);
            if (value.address == nullptr) continue;
            if (has_opaque_part(value)) refuse_unprinted(name);
            const u32 number =
                words.spellings.add(concat({reinterpret_cast<std::uintptr_t>(value.type), " ", bare_text(value)}));
            if (number == words.first_uses.size()) {
                named_.push_back(action);
                words.first_uses.push_back({this, static_cast<u32>(named_.size() - 1), leaf});
            } else if (const auto [owner, index, place] = words.first_uses[number];
                       looks_different(owner->leaf_value(owner->named_[index], place), value)) {
                refuse_alike(name);
            }
        }
    }

    void colour_probe(u32* colours) {
        if (with.tests.need_successors()) with.model.expand(probe_);
        u64 values[max_batch] = {};
        for (u32 atom = 0; atom < words.atoms.size(); ++atom) {
            const u64 truths = with.tests.evaluate(atom, probe_, low_bits(probe_.source_count));
            for (std::size_t i = 0; i < probe_.source_count; ++i) values[i] |= (truths >> i & 1) << atom;
        }
        for (std::size_t i = 0; i < probe_.source_count; ++i) colours[i] = words.letter_for(values[i]);
    }

    std::vector<node_ptr> conditions_;
    const outline* whole_ = dynamic_cast<const outline*>(schemas.more.get());
    objects named_;  // for `words.first_uses`
    name_table texts_;
    bench probe_;
    value_letters values_;
};

}  // namespace semper::detail
