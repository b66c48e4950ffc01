// The only part of a search that knows the model's types.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/model.hpp>
#include <semper/core/owned.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/search/audit.hpp>
#include <semper/search/object_audit.hpp>
#include <semper/search/padding.hpp>
#include <semper/search/space.hpp>
#include <semper/search/step.hpp>

#include <cstring>
#include <exception>
#include <memory>
#include <utility>

namespace semper::detail {

template <model Model>
class model_space final : public space {
    using state = typename Model::state;
    using action = typename Model::action;
    using state_codec = codec<state>;
    static constexpr bool needs_audit = state_codec::has_own_identity || state_codec::has_pools;
    static constexpr std::size_t image_words =
        is_flat_data<state>() ? (sizeof(state) + 7) / 8 : state_codec::fixed_words;

public:
    /// Why no other thread can help, or null. Pools and audits are for one thread.
    static constexpr const char* why_one_thread =
        !is_thread_safe<Model> ? "the model is for one thread"
        : needs_audit          ? "the states are compared by their own == or semper::identity, or hold pointers"
                               : nullptr;

    model_space(const Model& of, budget& payer)
        : space(payer, object_type_of<state>, object_type_of<action>, image_words, needs_audit && !is_vouched_for()),
          model_(of), codec_(payer), padding_(payer) {
        if constexpr (is_flat_data<state>() && !is_plain_data<state>()) padding_.find(codec_);
        if constexpr (state_codec::has_pools) payer.watch_process();
    }

    [[nodiscard]] model_schemas schemas() const override { return detail::schemas_of(model_); }
    [[nodiscard]] bool has_cuts() const override { return detail::has_cuts<Model>; }

    [[nodiscard]] u64 optional([[maybe_unused]] const void* actions,
                               [[maybe_unused]] std::size_t count) const override {
        u64 found = 0;
        if constexpr (has_optional_actions<Model>)
            for (std::size_t i = 0; i < count; ++i)
                if (model_.is_optional(static_cast<const action*>(actions)[i])) found |= u64{1} << i;
        return found;
    }

    /// Only for described models, whose tests of actions cost most.
    bool write_action_keys([[maybe_unused]] const void* actions, [[maybe_unused]] std::size_t count,
                           [[maybe_unused]] u64* out) const override {
        if constexpr (requires { requires has_description<Model> && has_short_image<action, action_key_words>; }) {
            std::memset(out, 0, 8 * action_key_words * count);
            for (std::size_t i = 0; i < count; ++i)
                detail::write_short_image(static_cast<const action*>(actions)[i], out + i * action_key_words);
            return true;
        } else return false;
    }

    [[nodiscard]] bool same_action(const void* a, const void* b) const override {
        return detail::same(*static_cast<const action*>(a), *static_cast<const action*>(b));
    }

    [[nodiscard]] owned<auditor> make_auditor([[maybe_unused]] conditions& tests) override {
        if constexpr (has_real_objects<Model>) return owned<auditor>(new object_audit<Model>(*this, tests));
        else if constexpr (needs_audit) return owned<auditor>(new audit<>(*this, tests));
        else return {};
    }

    [[nodiscard]] owned<space> make_helper([[maybe_unused]] budget& payer) const override {
        if constexpr (needs_audit || !is_thread_safe<Model>) return {};
        else return equip(new model_space(model_, payer));
    }

    void expand(bench& on) const override {
        const waiting_search<!is_thread_safe<Model>> caller(payer());
        cursor<Model> at(model_, on);
        step<Model> take(at);
        u64 terminal = 0, deadlocked = 0;
        on.starts[0] = 0;
        for (std::size_t i = 0; i < on.source_count; ++i) {
            payer().spend();
            at.source = on.sources.as<state>() + i;
            model_.successors(*at.source, take);
            on.starts[i + 1] = static_cast<u32>(at.count());
            if (has_optional_actions<Model> ? std::exchange(at.must_move, false) : on.starts[i + 1] != on.starts[i])
                continue;
            terminal |= u64{1} << i;
            if constexpr (has_final_states<Model>)
                if (model_.is_final(*at.source)) continue;
            deadlocked |= u64{1} << i;
        }
        if (on.interruption) std::rethrow_exception(on.interruption);
        on.terminal = terminal;
        on.deadlocked = deadlocked;
    }

private:
    /// Whether the states are a class of the library's own, whose `==` leaves nothing out.
    static bool is_vouched_for() {
        if constexpr (requires { state::has_exact_identity(); }) return state::has_exact_identity();
        else return false;
    }

    void add_initial_states(objects& out) const override {
        const waiting_search<!is_thread_safe<Model>> caller(payer());
        const auto add = [&](const state& first) {
            payer().spend();
            out.push_back(std::addressof(first));
        };
        if constexpr (has_one_initial_state<Model>) add(model_.initial());
        else
            for (auto&& each : model_.initial()) add(each);
    }

    std::size_t write_images(const void* states, std::size_t count, u64* out, std::size_t room) override {
        const auto* from = static_cast<const state*>(states);
        if constexpr (image_words == 0) return codec_.encode(*from, out, room);
        else if constexpr (!is_flat_data<state>()) codec_.encode_all(from, count, out);
        else if constexpr (!is_plain_data<state>()) padding_.clear(out, count, image_words);
        return image_words;
    }

    void read_images(const u64* images, std::size_t count, void* states) override {
        for (std::size_t i = 0; i < count; ++i, images += image_words) {
            if constexpr (is_flat_data<state>())
                std::memcpy(static_cast<char*>(states) + i * sizeof(state), images, sizeof(state));
            else codec_.decode(images, static_cast<state*>(states)[i]);
        }
    }

    const Model& model_;
    state_codec codec_;
    padding padding_;
};

}  // namespace semper::detail
