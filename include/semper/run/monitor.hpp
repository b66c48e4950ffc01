// Monitors: they judge one run of real code against a property, event by event or over a recorded log.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/model.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/operators.hpp>
#include <semper/run/event_keys.hpp>
#include <semper/run/inlined_atoms.hpp>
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
        const detail::watched_property& shared = *this->property_;
        if (shared.keys.what == kind::probes) use<by_probes>();
        else if (shared.keys.what == kind::byte) use<by_byte>();
        else if (shared.keys.what == kind::word) use<by_word>();
        else if (shared.keys.what == kind::alternative) use<by_alternative>();
        else if constexpr (is_inlined<Property>) use<by_formula<detail::lifted<Property>>>();
        enter_lane();
    }

    /// Reads one event, unless the verdict is settled.
    SEMPER_INLINE monitor_verdict step(const Event& event) {
        if (lane_.what == kind::absent) [[unlikely]] {
            step_slowly(event);
            return this->verdict_;
        }
        lane_.state = lane_.next[lane_.state + lane_.letters[key_of(event)]];
        this->note(event);
        if (lane_.state > lane_.width) [[likely]]
            return monitor_verdict::undecided;
        settle(std::addressof(event), 1);
        return this->verdict_;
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
        } else if (this->verdict_ == monitor_verdict::undecided) {
            for (const Event& event : log)
                if (step(event) != monitor_verdict::undecided) break;
        }
        return this->verdict_;
    }

    /// Ends the log, which settles the verdict.
    monitor_verdict finish() {
        leave_lane();
        this->end(nullptr);
        return this->verdict_;
    }

    /// Starts a new log.
    void reset() {
        this->restart();
        enter_lane();
    }

private:
    using kind = detail::event_keys::kind;
    using u32 = detail::u32;

    /// All that a step needs, where there is one table, a key, and no verdict yet. Then `state` is the current one.
    struct lane {
        const u32 *next = nullptr, *letters = nullptr;
        std::size_t state = 0, width = 0, offset = 0, last = 0;
        kind what = kind::absent;
    };

    template <class Property>
    static constexpr bool is_inlined =
        detail::operand<Property> && detail::inlined<Event, detail::lifted<Property>>::atoms <= detail::max_key_bits;
    static constexpr bool is_variant = detail::natural_form<Event> == detail::type_form::variant;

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
            if (made->keys.what != kind::absent) return made;
            made->keys.use_inlined(made->core, *made->tree);
            made->typed =
                std::make_shared<detail::lifted<Property>>(detail::lift<std::decay_t<const Property>>(property));
        }
        return made;
    }

    // The ways to a key

    struct by_byte {
        SEMPER_INLINE static std::size_t key(const lane& in, const detail::watched_property&, const Event& event) {
            return detail::bits_at<detail::u8>(std::addressof(event), sizeof(Event) == 1 ? 0 : in.offset);
        }
    };
    struct by_word {
        SEMPER_INLINE static std::size_t key(const lane& in, const detail::watched_property&, const Event& event) {
            if constexpr (sizeof(Event) < 4) return 0;
            else
                return std::min<std::size_t>(
                    detail::bits_at<u32>(std::addressof(event), sizeof(Event) == 4 ? 0 : in.offset), +in.last);
        }
    };
    struct by_alternative {
        SEMPER_INLINE static std::size_t key(const lane& in, const detail::watched_property&, const Event& event) {
            if constexpr (!is_variant) return 0;
            else if (event.index() <= in.last) return event.index();
            else detail::refuse_argument({"the event is a variant without a value"});
        }
    };
    struct by_probes {
        SEMPER_INLINE static std::size_t key(const lane&, const detail::watched_property& shared, const Event& event) {
            return shared.keys.probe(std::addressof(event));
        }
    };
    template <class P>
    struct by_formula {
        SEMPER_INLINE static std::size_t key(const lane&, const detail::watched_property& shared, const Event& event) {
            u32 bits = 0;
            detail::inlined<Event, P>::template read<0>(*static_cast<const P*>(shared.typed.get()), event, true, bits);
            return bits;
        }
    };

    template <class By>
    void use() {
        key_ = [](const lane& in, const detail::watched_property& shared, const Event& event) {
            return By::key(in, shared, event);
        };
        scan_ = [](lane& out, const detail::watched_property& shared, const Event* events, std::size_t count) {
            const lane in = out;
            std::size_t state = in.state, done = 0;
            while (done < count && state > in.width)
                state = in.next[state + in.letters[By::key(in, shared, events[done++])]];
            out.state = state;
            return done;
        };
    }

    SEMPER_INLINE std::size_t key_of(const Event& event) const {
        if constexpr (is_variant) {
            if (lane_.what == kind::alternative) return by_alternative::key(lane_, *this->property_, event);
        } else {
            if (lane_.what == kind::word) return by_word::key(lane_, *this->property_, event);
            if (lane_.what == kind::byte) return by_byte::key(lane_, *this->property_, event);
        }
        return key_(lane_, *this->property_, event);
    }

    void enter_lane() {
        const detail::event_keys& keys = this->property_->keys;
        const detail::monitor_table& table = this->property_->core.tables[0];
        const bool is_open = this->states_.size() == 1 && this->verdict_ == monitor_verdict::undecided;
        lane_ = {table.next.data(),
                 keys.letters.data(),
                 table.start,
                 table.width,
                 keys.offset,
                 keys.last,
                 is_open ? keys.what : kind::absent};
    }

    void leave_lane() {
        if (lane_.what != kind::absent) this->states_[0] = static_cast<u32>(lane_.state);
        lane_.what = kind::absent;
    }

    SEMPER_COLD void settle(const Event* first, std::size_t count) {
        leave_lane();
        this->verdict_ = this->property_->core.verdict(this->states_.data());
        this->keep_if_violated(first, count);
    }

    void advance(const Event& event) {
        if (key_ != nullptr) this->read_key(static_cast<u32>(key_(lane_, *this->property_, event)));
        else this->read_position(std::addressof(event), std::addressof(event));
        this->note(event);
    }

    SEMPER_SHARED void step_slowly(const Event& event) {
        if (this->verdict_ != monitor_verdict::undecided) return;
        advance(event);
        if (this->verdict_ != monitor_verdict::undecided) settle(std::addressof(event), 1);
    }

    void read_array(const Event* events, std::size_t count) {
        if (this->verdict_ != monitor_verdict::undecided) return;
        std::size_t done = 0;
        if (lane_.what == kind::absent) {
            while (done < count && this->verdict_ == monitor_verdict::undecided) advance(events[done++]);
            if (this->verdict_ == monitor_verdict::undecided) return;
        } else {
            done = scan_(lane_, *this->property_, events, count);
            const std::size_t unseen = done - std::min<std::size_t>(done, detail::context_length);
            this->count_ += unseen;
            for (std::size_t i = unseen; i < done; ++i) this->note(events[i]);
            if (lane_.state > lane_.width) return;
        }
        settle(events, done);
    }

    lane lane_;
    std::size_t (*key_)(const lane&, const detail::watched_property&, const Event&) = nullptr;
    std::size_t (*scan_)(lane&, const detail::watched_property&, const Event*, std::size_t) = nullptr;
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
        if (this->verdict_ != monitor_verdict::undecided) return this->verdict_;
        this->read_position(std::addressof(from), std::addressof(action));
        this->note(action);
        if (this->verdict_ != monitor_verdict::undecided) this->keep_if_violated(std::addressof(action), 1);
        return this->verdict_;
    }

    /// Ends the run in the state `last`, which settles the verdict.
    monitor_verdict finish(const typename Model::state& last) {
        this->end(std::addressof(last));
        return this->verdict_;
    }

    /// Starts a new run.
    void reset() { this->restart(); }
};

template <model Model, class Property>
monitor(const Model&, const Property&) -> monitor<Model>;

}  // namespace semper
