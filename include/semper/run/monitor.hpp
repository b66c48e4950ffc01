// Monitors: they judge one run of real code against a property, event by event or over a recorded log.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/model.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/operators.hpp>
#include <semper/run/event_keys.hpp>
#include <semper/run/inlined_atoms.hpp>
#include <semper/run/lane.hpp>
#include <semper/run/watch.hpp>

#include <algorithm>
#include <concepts>
#include <iterator>
#include <memory>
#include <type_traits>

namespace semper {

/// Stands for the model in `formula<..>` and `propositions<..>` where they are about events.
template <class Event>
struct event_stream {
    using state = Event;
    using action = Event;
};

/// A copy goes on from the same point. Copies share their tables, and may be used by different threads.
template <class Event>
class monitor : public detail::watch_with_context<Event> {
public:
    /// `property` is a formula, its text, a `regex` that the whole log must match, or `bad_prefixes` of one.
    template <class Property>
        requires(!std::derived_from<Property, monitor>)
    explicit monitor(const Property& property) : detail::watch_with_context<Event>(compile(property)) {
        const kind what = this->watched->keys.what;
        if constexpr (is_variant) {
            if (what == kind::alternative) use<detail::by_alternative>();
        } else {
            if (what == kind::byte) use<detail::by_field<detail::u8>>();
            if (what == kind::word) use<detail::by_field<u32>>();
        }
        if (what == kind::probes) use<detail::by_probes>();
        if constexpr (is_inlined<Property>)
            if (what == kind::inlined) use<detail::by_formula<detail::lifted<Property>>>();
        enter_lane();
    }

    /// Reads one event, unless the verdict is settled.
    SEMPER_INLINE monitor_verdict step(const Event& event) {
        std::size_t key = 0;
        if (lane_.what == usual) [[likely]] {
            key = detail::key_by<by_usual>(lane_, event);
        } else if (lane_.what != kind::absent) {
            key = key_(lane_, event);
        } else {
            step_slowly(event);
            return this->judged;
        }
        lane_.take(key);
        this->note(event);
        if (lane_.is_undecided()) [[likely]]
            return monitor_verdict::undecided;
        settle(std::addressof(event), 1);
        return this->judged;
    }

    /// Reads events up to the one that settles the verdict. It does not end the log.
    template <class Range>
    monitor_verdict read(Range&& log) {  // NOLINT(cppcoreguidelines-missing-std-forward)
        if constexpr (requires {
                          { std::ranges::data(log) } -> std::convertible_to<const Event*>;
                          requires sizeof(*std::ranges::data(log)) == sizeof(Event);
                          std::ranges::size(log);
                      }) {
            read_array(std::ranges::data(log), static_cast<std::size_t>(std::ranges::size(log)));
        } else if (this->judged == monitor_verdict::undecided) {
            for (const Event& event : log)
                if (step(event) != monitor_verdict::undecided) break;
        }
        return this->judged;
    }

    /// Ends the log, which settles the verdict.
    monitor_verdict finish() {
        leave_lane();
        this->end(nullptr);
        return this->judged;
    }

    /// Starts a new log.
    void reset() {
        this->restart();
        enter_lane();
    }

private:
    using kind = detail::event_keys::kind;
    using u32 = detail::u32;

    template <class Property>
    static constexpr bool is_inlined =
        detail::operand<Property> && detail::inlined<Event, detail::lifted<Property>>::atoms <= detail::max_key_bits;
    static constexpr bool is_variant = detail::natural_form<Event> == detail::type_form::variant;

    /// The way to a key that `step` has inline.
    static constexpr kind usual = is_variant ? kind::alternative : sizeof(Event) < 4 ? kind::byte : kind::word;
    using by_usual = std::conditional_t<is_variant, detail::by_alternative,
                                        detail::by_field<std::conditional_t<sizeof(Event) < 4, detail::u8, u32>>>;

    template <class Property>
    static std::shared_ptr<const detail::watched_property> compile(const Property& property) {
        const detail::schema& type = detail::schema_of<Event>();
        const auto made =
            detail::watch_property<event_stream<Event>>(property, {&type, &type}, detail::reading::events);
        struct room {
            alignas(Event) unsigned char bytes[sizeof(Event)];
        };
        made->keys.choose(made->core, type, std::make_unique<room>().get());
        if constexpr (is_inlined<Property>) {
            if (made->keys.what == kind::absent) {
                made->keys.use_inlined(made->core, *made->tree);
                made->typed =
                    std::make_shared<detail::lifted<Property>>(detail::lift<std::decay_t<const Property>>(property));
            }
        }
        if (made->core.size() == 1) made->packed.pack(made->core.tables[0], made->keys);
        return made;
    }

    template <class By>
    void use() {
        key_ = [](const detail::lane& in, const Event& event) { return detail::key_by<By>(in, event); };
        scan_ = &detail::scan<By, Event>;
    }

    void enter_lane() {
        const detail::watched_property& shared = *this->watched;
        const detail::monitor_table& table = shared.core.tables[0];
        const bool is_open = shared.core.size() == 1 && this->judged == monitor_verdict::undecided;
        const bool is_packed = !shared.packed.by_key.empty();
        const std::size_t width = is_packed ? detail::packed_table::width : table.width;
        lane_ = {.what = is_open ? shared.keys.what : kind::absent,
                 .state = table.start / table.width * width,
                 .width = width,
                 .offset = shared.keys.offset,
                 .cap = shared.keys.cap,
                 .by_key = is_packed ? shared.packed.by_key.data() : nullptr,
                 .by_four = shared.packed.by_four.empty() ? nullptr : shared.packed.by_four.data(),
                 .next = table.next.data(),
                 .letters = shared.keys.letters.data(),
                 .keys = &shared.keys,
                 .formula = shared.typed.get()};
    }

    void leave_lane() {
        if (lane_.what != kind::absent)
            this->states[0] = static_cast<u32>(lane_.state / lane_.width) * this->watched->core.tables[0].width;
        lane_.what = kind::absent;
    }

    SEMPER_COLD void settle(const Event* first, std::size_t count) {
        leave_lane();
        this->judged = this->watched->core.verdict(this->states.data());
        this->keep_if_violated(first, count);
    }

    void advance(const Event& event) {
        if (key_ != nullptr) this->read_key(static_cast<u32>(key_(lane_, event)));
        else this->read_position(std::addressof(event), std::addressof(event));
        this->note(event);
    }

    SEMPER_SHARED void step_slowly(const Event& event) {
        if (this->judged != monitor_verdict::undecided) return;
        advance(event);
        if (this->judged != monitor_verdict::undecided) settle(std::addressof(event), 1);
    }

    void read_array(const Event* events, std::size_t count) {
        if (this->judged != monitor_verdict::undecided) return;
        const Event *at = events, *last = events + count;
        if (lane_.what == kind::absent) {
            while (at != last && this->judged == monitor_verdict::undecided) advance(*at++);
            if (this->judged == monitor_verdict::undecided) return;
        } else {
            try {
                scan_(lane_, at, last);
            } catch (...) {
                this->note_all(events, at);
                throw;
            }
            this->note_all(events, at);
            if (lane_.is_undecided()) return;
        }
        settle(events, static_cast<std::size_t>(at - events));
    }

    detail::lane lane_;  // while it is open, its state stands for that of the one table
    std::size_t (*key_)(const detail::lane&, const Event&) = nullptr;
    void (*scan_)(detail::lane&, const Event*&, const Event*) = nullptr;
};

/// Judges a run of a model, or of the code that the model stands for, just as `check` judges it.
template <model Model>
class monitor<Model> : public detail::watch_with_context<typename Model::action> {
public:
    /// The model lends its names to text, and is not kept.
    template <class Property>
    monitor(const Model& system, const Property& property)
        : detail::watch_with_context<typename Model::action>(
              detail::watch_property<Model>(property, detail::schemas_of(system), detail::reading::steps)) {}

    /// Reads a state and the action that is taken from it, unless the verdict is settled.
    monitor_verdict step(const typename Model::state& from, const typename Model::action& action) {
        if (this->judged != monitor_verdict::undecided) return this->judged;
        this->read_position(std::addressof(from), std::addressof(action));
        this->note(action);
        if (this->judged != monitor_verdict::undecided) this->keep_if_violated(std::addressof(action), 1);
        return this->judged;
    }

    /// Ends the run in the state `last`, which settles the verdict.
    monitor_verdict finish(const typename Model::state& last) {
        this->end(std::addressof(last));
        return this->judged;
    }

    /// Starts a new run.
    void reset() { this->restart(); }
};

template <model Model, class Property>
monitor(const Model&, const Property&) -> monitor<Model>;

}  // namespace semper
