// A process algebra over the user's own actions. A named process is a struct: its fields are the parameters, and its
// `body()` is the definition.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/core/text_of.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/model/optional_schema.hpp>
#include <semper/model/process_rules.hpp>
#include <semper/model/process_term.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper {

template <class Action>
class process;

namespace detail {

template <class Action>
process<Action> as_process_type(const process<Action>&);
template <class Named>
auto as_process_type(const Named& named) -> decltype(named.body());

/// The process type of a process, or of a struct that names one.
template <class P>
using process_of = decltype(detail::as_process_type(std::declval<const P&>()));

template <class Action>
class process_description final : public description {
public:
    process_description() : events_(schema_of<Action>(), "tau") {
        if (name_search("tau").value_of(schema_of<Action>()).matches == 0) action_names.emplace_back("tau");
        has_unlisted_names = std::is_integral_v<Action> || schema_of<Action>().kind() == value_kind::text;
    }

    [[nodiscard]] const schema& state() const override { return schema_of<process<Action>>(); }
    [[nodiscard]] const schema& action() const override { return events_; }
    [[nodiscard]] bool is_silent(const void* event) const override { return events_.size(event) == 0; }
    [[nodiscard]] bool bears_name(const void* event, std::size_t /*name*/) const override { return is_silent(event); }
    [[nodiscard]] bool bears_unlisted_name(const void* event, std::string_view word) const override {
        const auto& taken = *static_cast<const std::optional<Action>*>(event);
        return taken && detail::symbol_of(*taken) == word;
    }

private:
    optional_schema<Action> events_;
};

/// Whether any named process in the program has a parameter whose identity a search must audit. Which ones a model
/// calls shows only as it runs, so each that is compiled says so before `main`.
template <class Action>
inline bool has_doubtful_parameters = false;
template <class Action, class Named>
inline const bool doubt_is_noted = has_doubtful_parameters<Action> = true;

}  // namespace detail

/// A term, which is both a model and a state of that model. Two are equal if they are written alike.
template <class Action>
class process {
    using term = detail::process_term<Action>;
    using kind = detail::term_kind;
    using action_map = detail::action_map<Action>;

public:
    using state = process;
    using action = std::optional<Action>;  ///< Empty for a silent step.

    /// The same as `stop()`.
    process() : term_(term::make(kind::stop)) {}

    /// A call. The body is not looked at until the process moves.
    template <class Named>
        requires requires(const Named& named) {
            { named.body() } -> std::same_as<process>;
        }
    process(Named named) {
        static const typename term::definition called{
            &detail::schema_of<Named>(), [](const void* x) { return static_cast<const Named*>(x)->body().term_; },
            [](const void* a, const void* b) {
                return detail::same(*static_cast<const Named*>(a), *static_cast<const Named*>(b));
            }};
        if constexpr (detail::codec<Named>::has_own_identity || detail::codec<Named>::has_pools)
            static_cast<void>(detail::doubt_is_noted<Action, Named>);
        struct call : term {
            explicit call(Named&& given) : term(kind::call), values(std::move(given)) {}
            Named values;
        };
        auto made = std::make_shared<call>(std::move(named));
        made->hash = detail::mix(detail::identity_hash(made->values) + reinterpret_cast<std::uintptr_t>(&called));
        made->called = &called;
        made->arguments = detail::erased_address(made->values);
        term_ = std::move(made);
    }

    // A move copies, so that it leaves no process that means nothing.
    process(const process&) = default;
    process& operator=(const process&) = default;
    ~process() = default;

    /// Does nothing, and is a deadlock.
    [[nodiscard]] static process stop() { return {}; }
    /// Does nothing, and is final.
    [[nodiscard]] static process done() { return process(term::make(kind::done)); }

    /// What `prefix(event, *this)` gives.
    [[nodiscard]] process after(action event) const {
        return process(term::make(kind::prefix, term_, nullptr, nullptr, std::move(event)));
    }

    /// The first step of either side makes the choice.
    friend process operator+(const process& a, const process& b) {
        if (a.term_->kind == kind::stop || b.term_->kind == kind::stop) return a.term_->kind == kind::stop ? b : a;
        return process(term::make(kind::choice, a.term_, b.term_));
    }
    process& operator+=(const process& other) { return *this = *this + other; }

    /// Both take each of the `shared` actions together, and all others alone.
    [[nodiscard]] process parallel(const process& other, const std::vector<Action>& shared) const {
        const auto set = std::make_shared<action_map>();
        for (const Action& each : shared) set->add(each, each);
        return process(term::make(kind::parallel, term_, other.term_, set));
    }
    friend process operator|(const process& a, const process& b) { return a.parallel(b, {}); }

    /// These actions become silent, so nothing else can take part in them.
    [[nodiscard]] process hide(const std::vector<Action>& hidden) const {
        const auto map = std::make_shared<action_map>();
        for (const Action& each : hidden) map->add(each, std::nullopt);
        return process(term::renamed(term_, map));
    }

    /// The first of each pair becomes the second, all at once.
    [[nodiscard]] process rename(std::initializer_list<std::pair<Action, Action>> pairs) const {
        return rename<>(pairs);
    }
    template <class Pairs>
    [[nodiscard]] process rename(const Pairs& pairs) const {
        const auto map = std::make_shared<action_map>();
        for (const auto& [from, to] : pairs)
            if (!map->add(from, to))
                detail::refuse_argument({"the action ", detail::text_of(from), " is renamed twice"});
        return process(term::renamed(term_, map));
    }

    [[nodiscard]] process initial() const { return *this; }
    void successors(const process& s, auto&& step) const {
        detail::process_moves<Action> found(*s.term_);
        for (auto& each : found.moves) step(std::as_const(each.event), process(std::move(each.next)));
    }
    [[nodiscard]] bool is_final(const process& s) const { return detail::process_moves<Action>(*s.term_).is_done; }
    [[nodiscard]] std::shared_ptr<const detail::description> describe() const {
        static const auto only = std::make_shared<const detail::process_description<Action>>();
        return only;
    }

    /// Spares the search its audit of `==`.
    [[nodiscard]] static bool has_exact_identity() {
        return !detail::codec<Action>::has_own_identity && !detail::has_doubtful_parameters<Action>;
    }

    friend bool operator==(const process& a, const process& b) { return a.term_->equals(*b.term_); }
    friend std::ostream& operator<<(std::ostream& out, const process& p) {
        std::string text;
        p.term_->print(text);
        return out << text;
    }

private:
    friend std::hash<process>;
    explicit process(typename term::pointer from) : term_(std::move(from)) {}

    typename term::pointer term_;
};

/// Does `event`, which is `std::nullopt` for a silent step, and goes on as `next`.
template <class P>
[[nodiscard]] detail::process_of<P> prefix(typename detail::process_of<P>::action event, const P& next) {
    return detail::process_of<P>(next).after(std::move(event));
}

/// `then` if the guard is true, and otherwise `stop`, which drops out of a choice.
template <class P>
[[nodiscard]] detail::process_of<P> when(bool guard, const P& then) {
    return guard ? detail::process_of<P>(then) : detail::process_of<P>::stop();
}

}  // namespace semper

template <class Action>
struct std::hash<semper::process<Action>> {  // NOLINT(bugprone-std-namespace-modification): it is for our own type
    std::size_t operator()(const semper::process<Action>& p) const noexcept { return p.term_->hash; }
};
