// One run under a monitor: where it stands, how many events it has had, and the last few of them for the report.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/formula.hpp>
#include <semper/logic/parse.hpp>
#include <semper/logic/regex.hpp>
#include <semper/run/event_keys.hpp>
#include <semper/run/monitor_core.hpp>
#include <semper/run/packed_table.hpp>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// How many events a report shows.
inline constexpr u32 context_length = 8;

/// Whether a copy of a value's bytes can be printed after the value has gone.
SEMPER_COLD inline bool is_self_contained(const schema& type) {
    const value_kind kind = type.kind();
    if (kind == value_kind::text || kind == value_kind::pointer || kind == value_kind::opaque) return false;
    if (kind == value_kind::set || kind == value_kind::map) return false;
    if (kind == value_kind::sequence && !type.has_fixed_offsets()) return false;
    for (std::size_t i = 0; i < type.child_count(); ++i)
        if (!is_self_contained(type.child(i))) return false;
    return true;
}

/// What all the copies of a monitor share.
struct watched_property {
    model_schemas types;
    node_ptr tree;  ///< Null for a regular expression.
    monitor_core core;
    event_keys keys{};
    packed_table packed{};
    std::shared_ptr<const void> typed{};  ///< The formula, if `keys` are its inlined atoms.
};

SEMPER_COLD inline std::shared_ptr<watched_property> refuse_offers(watched_property* made) {
    std::shared_ptr<watched_property> owned(made);
    for (const monitor_table& table : made->core.tables)
        for (const node_ptr& each : table.letters.conditions)
            if (each->has_successor_atom)
                refuse_argument({"a monitor sees what happens and not what could, so it cannot judge enabled(...) or "
                                 "deadlock in ",
                                 to_text(*each)});
    return owned;
}

SEMPER_COLD inline std::shared_ptr<watched_property> watch_formula(const node_ptr& unbound, const model_schemas& types,
                                                                   reading how) {
    const node_ptr tree = binder(types).resolve(unbound);
    return refuse_offers(new watched_property{types, tree, {tree, types, how}});
}

SEMPER_COLD inline std::shared_ptr<watched_property>
watch_regex(const regex_nfa& nfa, matching match, std::string_view text, const model_schemas& types, reading how) {
    return refuse_offers(new watched_property{types, nullptr, {nfa, match, text, types, how}});
}

template <class Model, class Property>
std::shared_ptr<watched_property> watch_property(const Property& property, const model_schemas& types, reading how) {
    if constexpr (std::convertible_to<const Property&, std::string_view>) {
        return watch_formula(parse_tree(property, {types}), types, how);
    } else if constexpr (requires { property.template bind<Model>(types); }) {
        return watch_regex(property.template bind<Model>(types), matching::whole_run, property.text(), types, how);
    } else if constexpr (requires { property.source().expression; }) {
        return watch_regex(property.source().expression.template bind<Model>(types), matching::bad_prefix,
                           property.claim(), types, how);
    } else {
        static_assert(operand<Property>,
                      "semper: a monitor takes a formula, its text, a regex, or bad_prefixes(regex)");
        if constexpr (operand<Property>) return watch_formula(detail::to_node<Model>(property), types, how);
        else return nullptr;
    }
}

class watch {
public:
    [[nodiscard]] monitor_verdict verdict() const { return judged; }
    /// How many events it has read. It reads none after the one that settles the verdict.
    [[nodiscard]] std::uint64_t events() const { return seen; }

protected:
    explicit watch(std::shared_ptr<const watched_property> property)
        : watched(std::move(property)), states(watched->core.size()), spare_(states) {
        restart();
    }

    // A move copies, so that it leaves no monitor that means nothing.
    watch(const watch&) = default;
    watch& operator=(const watch&) = default;
    ~watch() = default;

    void restart() {
        judged = watched->core.start(states.data());
        seen = 0;
        has_ended_ = false;
        shown.clear();
    }

    /// `state` and `action` are the same event, or the two halves of a model's step.
    /// If a predicate throws, nothing has changed.
    SEMPER_SHARED void read_position(const void* state, const void* action) {
        spare_ = states;
        judged = watched->core.step(spare_.data(), position{state, action});
        states.swap(spare_);
    }

    SEMPER_SHARED void read_key(u32 key) {
        const monitor_core& core = watched->core;
        const u32* letters = watched->keys.letters.data() + key * states.size();
        bool is_any_settled = false;
        for (std::size_t i = 0; i < states.size(); ++i) {
            states[i] = core.tables[i].next[states[i] + letters[i]];
            is_any_settled |= states[i] <= core.tables[i].width;
        }
        if (is_any_settled) judged = core.verdict(states.data());
    }

    void end(const void* state) {
        if (judged != monitor_verdict::undecided) return;
        spare_ = states;
        judged = watched->core.finish(spare_.data(), position{state, nullptr});
        states.swap(spare_);
        has_ended_ = true;
    }

    /// Appends a line of a report. Events are numbered from 1.
    SEMPER_COLD void show(std::string& out, u64 number, const void* event) const {
        append(out, {"  ", with_commas(number), "  ", to_text(value_ref{watched->types.action, event}), "\n"});
    }

    [[nodiscard]] SEMPER_COLD std::string headline() const {
        constexpr const char* verdicts[] = {"violated", "satisfied", "undecided"};
        const char* noun = watched->core.facts.how() == reading::events ? "event" : "step";
        std::string out = verdicts[static_cast<u8>(judged)];
        if (has_ended_ || judged == monitor_verdict::undecided)
            append(out, {has_ended_ ? " at the end," : "", " after ", counted(seen, noun)});
        else if (seen == 0) append(out, {" before any ", noun});
        else append(out, {" at ", noun, " ", with_commas(seen)});
        std::string_view text = watched->core.text;
        for (std::size_t i = states.size(); i-- > 0;)
            if (states.size() > 1 && states[i] == 0) text = watched->core.tables[i].text;
        append(out, {": ", text, "\n"});
        return out;
    }

    std::shared_ptr<const watched_property> watched;
    std::vector<u32> states;
    u64 seen = 0;
    monitor_verdict judged = monitor_verdict::undecided;
    std::string shown;  // the events that had to be printed while they lasted

private:
    struct position {
        const void *state, *action;

        bool operator()(const node& leaf) const { return leaf.atom->test(leaf.has_action ? action : state, 0, 1) != 0; }
    };

    std::vector<u32> spare_;
    bool has_ended_ = false;
};

/// Keeps the last events where that takes no allocation, and they cannot dangle.
template <class Event>
class watch_with_context : public watch {
public:
    /// The verdict, when it fell, and the property. After a violation, the last events too.
    [[nodiscard]] std::string report() const {
        std::string out = headline();
        if (judged != monitor_verdict::violated) return out;
        if constexpr (is_copied)
            for (u64 i = seen - std::min<u64>(seen, context_length); has_context() && i < seen; ++i)
                show(out, i + 1, &recent_[i % context_length].event);
        return out += shown;
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                        const watch_with_context& m) {
        return out << m.report();
    }

protected:
    using watch::watch;

    SEMPER_INLINE void note(const Event& event) {
        if constexpr (is_copied) std::construct_at(&recent_[seen % context_length].event, event);
        ++seen;
    }

    void note_all(const Event* first, const Event* last) {
        const auto unseen = std::max<std::ptrdiff_t>(last - first - context_length, 0);
        seen += static_cast<u64>(unseen);
        for (first += unseen; first != last; ++first) note(*first);
    }

    /// Call it once, while the `count` events that were read last still lie from `first` on.
    SEMPER_COLD void keep_if_violated(const Event* first, u64 count) {
        if (judged != monitor_verdict::violated || has_context()) return;
        for (u64 i = count - std::min<u64>(count, context_length); i < count; ++i)
            show(shown, seen - count + i + 1, first + i);
    }

private:
    static constexpr bool is_copied =
        std::is_trivially_copyable_v<Event> && std::is_trivially_copy_constructible_v<Event> && sizeof(Event) <= 64;

    [[nodiscard]] bool has_context() const { return is_copied && is_self_contained(*watched->types.action); }

    union slot {
        char unused;
        std::conditional_t<is_copied, Event, char> event;
        slot() : unused() {}
    };
    slot recent_[context_length];
};

}  // namespace semper::detail
