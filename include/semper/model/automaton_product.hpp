// A model with an automaton that reads its runs, as a model again.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/model.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/table_runner.hpp>
#include <semper/model/optional_schema.hpp>
#include <semper/model/relay.hpp>
#include <semper/model/transition_list.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

/// Keeps what a model says of its states and actions. Its components and labels, like its fields, are within `system`.
template <class State, class Action>
class automaton_product_description final : public description {
public:
    explicit automaton_product_description(std::shared_ptr<const description> inner)
        : inner_(std::move(inner)), action_(inner_->action()) {
        add<&State::system>("system", inner_->state());
        add<&State::automaton>("automaton", schema_of<int>());
        add<&State::awaited>("awaited", schema_of<int>());
        add<&State::accepting>("accepting", schema_of<bool>());
        for (const std::string& each : inner_->components) components.push_back(concat({"system.", each}));
        for (const std::string& each : inner_->labels) labels.push_back(concat({"system.", each}));
        action_names = inner_->action_names;
        has_unlisted_names = inner_->has_unlisted_names;
        identity_note = inner_->identity_note;
    }

    [[nodiscard]] const schema& state() const override { return state_; }
    [[nodiscard]] const schema& action() const override { return action_; }
    [[nodiscard]] bool involves(const void* a, std::size_t who) const override {
        return taken(a) != nullptr && inner_->involves(taken(a), who);
    }
    [[nodiscard]] bool bears_name(const void* a, std::size_t number) const override {
        return taken(a) != nullptr && inner_->bears_name(taken(a), number);
    }
    [[nodiscard]] bool acts_by_name(const void* a, std::size_t who, std::size_t number) const override {
        return taken(a) != nullptr && inner_->acts_by_name(taken(a), who, number);
    }
    [[nodiscard]] bool may_bear_name(std::size_t who, std::size_t number) const override {
        return inner_->may_bear_name(who, number);
    }
    [[nodiscard]] bool bears_unlisted_name(const void* a, std::string_view text) const override {
        return taken(a) != nullptr && inner_->bears_unlisted_name(taken(a), text);
    }
    [[nodiscard]] bool is_silent(const void* a) const override {
        return taken(a) == nullptr || inner_->is_silent(taken(a));
    }
    [[nodiscard]] std::string event(const void* a) const override {
        return taken(a) == nullptr ? "" : inner_->event(taken(a));
    }
    [[nodiscard]] bool has_label(const void* s, std::size_t label) const override {
        return inner_->has_label(system(s), label);
    }
    [[nodiscard]] std::string message(const void* s, const void* a) const override {
        return taken(a) == nullptr ? "" : inner_->message(system(s), taken(a));
    }
    [[nodiscard]] std::string bound() const override { return inner_->bound(); }

    /// The steps with no action all come at the end, and call nothing.
    void append_calls(std::string& out, std::size_t steps, std::size_t loop, const void* run,
                      const void* (*action_at)(const void*, std::size_t)) const override {
        std::vector<const void*> calls;
        for (std::size_t i = 0; i < steps && taken(action_at(run, i)) != nullptr; ++i)
            calls.push_back(taken(action_at(run, i)));
        inner_->append_calls(out, calls.size(), loop, static_cast<const void*>(calls.data()),
                             [](const void* all, std::size_t i) { return static_cast<const void* const*>(all)[i]; });
    }

private:
    /// The model's action, or null.
    static const void* taken(const void* a) {
        const Action& own = *static_cast<const Action*>(a);
        return own ? std::addressof(*own) : nullptr;
    }
    static const void* system(const void* s) { return std::addressof(static_cast<const State*>(s)->system); }

    template <auto Member>
    void add(const char* field, const schema& type) {
        state_.add_indirect(field, type, [](const void* whole) -> const void* {
            return std::addressof(static_cast<const State*>(whole)->*Member);
        });
    }

    std::shared_ptr<const description> inner_;
    record_schema state_;
    optional_schema<typename Action::value_type> action_;
};

}  // namespace detail

/// An NFA accepts some prefix of `Model` just if the product violates `G !accepting`, and a Büchi automaton accepts
/// some run just if it violates `F G !accepting`.
template <class Model>
class automaton_product {
public:
    struct state {
        typename Model::state system;
        int automaton;   ///< Its state before it reads `system`, or -1 once it has had no move. That ends the run.
        int awaited;     ///< The acceptance set that is due next; its complement once optional actions are declined.
        bool accepting;  ///< An NFA is in an accepting state, or a Büchi automaton has just met the last set.
    };
    /// Empty where the model's run has ended or can only leave its bound, and the automaton reads its last state.
    using action = std::optional<typename Model::action>;
    static constexpr bool cuts_transitions = detail::has_cuts<Model>;
    static constexpr bool for_one_thread = !detail::is_thread_safe<Model>;

    automaton_product(Model system, const detail::automaton_table& table)
        : system_(std::move(system)), schemas_(detail::schemas_of(system_)), runner_(table, schemas_) {
        detail::require_nothing_hidden(system_);
        if constexpr (detail::has_description<Model>)
            description_ = std::make_shared<detail::automaton_product_description<state, action>>(schemas_.more);
    }

    std::shared_ptr<const detail::description> describe() const
        requires detail::has_description<Model>
    {
        return description_;
    }

    std::vector<state> initial() const {
        std::vector<state> all;
        for (const auto& first : detail::initial_list(system_))
            for (const detail::table_runner::place& at : runner_.initial())
                all.push_back({first.value, at.state, at.awaited, at.accepting});
        return all;
    }

    bool is_final(const state& s) const { return s.automaton < 0; }
    bool is_optional(const action& taken) const { return taken && detail::is_optional_in(system_, *taken); }

    void successors(const state& s, auto&& step) const {
        if (is_final(s)) return;
        const detail::transition_list<Model> offered(system_, s.system);
        detail::letter_view letter{std::addressof(s.system), {}, true};
        bool may_end = true, are_all_cut = true;
        for (const auto& each : offered) {
            letter.offered.push_back(std::addressof(each.action));
            may_end = may_end && detail::is_optional_in(system_, each.action);
            are_all_cut = are_all_cut && each.is_cut;
        }
        letter.is_deadlock = may_end;
        if constexpr (detail::has_final_states<Model>) letter.is_deadlock = may_end && !system_.is_final(s.system);
        // A run that has ended where it could have gone on must not go on later.
        const bool has_declined = s.awaited < 0;
        const auto follow = [&](const action& taken, const typename Model::state& next) {
            letter.taken = taken ? std::addressof(*taken) : nullptr;
            const bool declines = !taken && offered.size() > 0;
            for (const detail::table_runner::place& at :
                 runner_.after(s.automaton, has_declined ? ~s.awaited : s.awaited, letter))
                step(taken, state{next, at.state, declines ? ~at.awaited : at.awaited, at.accepting});
        };
        if (has_declined) return follow(action(), s.system);
        for (const auto& each : offered)
            if (each.is_cut) detail::cut(step, action(std::in_place, each.action));
            else follow(action(std::in_place, each.action), each.target);
        if (may_end) follow(action(), s.system);
        else if (cuts_transitions && runner_.is_finite() && !s.accepting && are_all_cut)
            if (const int last = runner_.accepting_state(s.automaton, letter); last >= 0)
                step(action(), state{s.system, last, 0, true});
    }

private:
    Model system_;
    detail::model_schemas schemas_;  // the automaton's atoms may refer to them
    detail::table_runner runner_;
    std::shared_ptr<const detail::description> description_;
};

}  // namespace semper
