// What transition systems and machines share: named sets of states, which text and typed formulas use as atoms.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/formula.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/vocabulary.hpp>
#include <semper/model/value_table.hpp>

#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

/// A set of states, given by a list or by a predicate. Copies share it.
template <class State>
class state_set {
public:
    state_set(std::initializer_list<State> members) : test_(listing(members)) {}
    state_set(const std::vector<State>& members) : test_(listing(members)) {}
    template <class P>
        requires callable<P> && (!std::same_as<P, state_set>)
    state_set(P predicate) : test_(detail::make_atom<State, true>(atom::kind::state, {}, {}, std::move(predicate))) {}

    bool operator()(const State& s) const { return test_->test(std::addressof(s), 0, 1) != 0; }

private:
    template <class Range>
    static std::shared_ptr<const atom> listing(const Range& members) {
        value_table<State> table;
        for (const State& each : members) table.add(each);
        return detail::make_atom<State, true>(
            atom::kind::state, {}, {}, [table = std::move(table)](const State& s) { return table.find(s) != none; });
    }

    std::shared_ptr<const atom> test_;
};

template <class State, class Action>
class labelled_description final : public description {
public:
    [[nodiscard]] const schema& state() const override { return schema_of<State>(); }
    [[nodiscard]] const schema& action() const override { return schema_of<Action>(); }
    [[nodiscard]] bool has_label(const void* s, std::size_t label) const override {
        return sets[label](*static_cast<const State*>(s));
    }

    std::vector<state_set<State>> sets;  ///< For each of `labels`.
};

/// The base of the model `Form`.
template <class Form, class State, class Action>
class labelled {
public:
    using state = State;
    using action = Action;

    /// Names some states: a list of them, or a predicate.
    Form& label(std::string_view name, state_set<State> states) & {
        require_atom_name(name, find_label(name) != none);
        auto& mine = edit();
        mine.sets.push_back(std::move(states));
        mine.labels.emplace_back(name);
        return static_cast<Form&>(*this);
    }
    Form label(std::string_view name, state_set<State> states) && { return std::move(label(name, std::move(states))); }

    /// Says where a run may end without being a deadlock. They get the label `final`.
    Form& final_states(state_set<State> states) & { return end_in("final", std::move(states)); }
    Form final_states(state_set<State> states) && { return std::move(final_states(std::move(states))); }
    [[nodiscard]] bool is_final(const State& s) const { return final_ != none && facts_->sets[final_](s); }

    /// Takes over the labels of another form: a state has those of `origin(state)` there.
    template <class Other, class From, class Taken, class Origin>
    Form& adopt_labels(const labelled<Other, From, Taken>& other, Origin origin) {
        const auto theirs = other.facts_;
        for (u32 i = 0; i < theirs->labels.size(); ++i) {
            const auto test = [set = theirs->sets[i], origin](const State& s) { return set(origin(s)); };
            if (i == other.final_) end_in(theirs->labels[i], test);
            else label(theirs->labels[i], test);
        }
        return static_cast<Form&>(*this);
    }

    /// A label as a typed atom.
    [[nodiscard]] formula<Form> is(std::string_view name) const {
        const u32 number = find_label(name);
        if (number == none) refuse_argument({"unknown label `", name, "`", nearest_among(facts_->labels, name)});
        return formula<Form>(
            make_node(detail::make_atom<State, true>(atom::kind::state, name, {}, facts_->sets[number])));
    }

    /// The labels that `s` has, in the order of their declaration.
    [[nodiscard]] std::vector<std::string> labels(const State& s) const {
        std::vector<std::string> found;
        for (std::size_t i = 0; i < facts_->sets.size(); ++i)
            if (facts_->sets[i](s)) found.push_back(facts_->labels[i]);
        return found;
    }

    [[nodiscard]] std::shared_ptr<const description> describe() const { return facts_; }

private:
    friend Form;
    template <class, class, class>
    friend class labelled;
    using facts = labelled_description<State, Action>;

    labelled() = default;
    // A move copies, so that it leaves no model without a description.
    labelled(const labelled&) = default;
    labelled& operator=(const labelled&) = default;
    ~labelled() = default;

    [[nodiscard]] u32 find_label(std::string_view name) const { return name_search(name).place_in(facts_->labels); }

    /// Copies of the model, and results, keep the description that they have.
    facts& edit() {
        if (facts_.use_count() > 1) {
            auto own = std::make_shared<facts>();
            own->labels = facts_->labels;
            own->sets = facts_->sets;
            facts_ = std::move(own);
        }
        return *facts_;
    }

    Form& end_in(std::string_view name, state_set<State> states) {
        if (final_ != none) refuse_argument({"the ", facts_->labels[final_], " states are declared twice"});
        label(name, std::move(states));
        final_ = find_label(name);
        return static_cast<Form&>(*this);
    }

    std::shared_ptr<facts> facts_ = std::make_shared<facts>();
    u32 final_ = none;  // a label
};

}  // namespace semper::detail
