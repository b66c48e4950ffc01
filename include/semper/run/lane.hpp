// The inner loop of a monitor that has one table, and events with keys.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/type_form.hpp>
#include <semper/run/event_keys.hpp>
#include <semper/run/inlined_atoms.hpp>
#include <semper/run/packed_table.hpp>

#include <cstddef>
#include <memory>

namespace semper::detail {

/// All that a step needs, in one place.
struct lane {
    event_keys::kind what = event_keys::kind::absent;  ///< `absent` while the lane is closed.
    std::size_t state = 0, width = 0;                  ///< A state is its row times `width`.
    std::size_t offset = 0, cap = 0;
    const u64 *by_key = nullptr, *by_four = nullptr;
    const u32 *next = nullptr, *letters = nullptr;
    const event_keys* keys = nullptr;
    const void* formula = nullptr;

    [[nodiscard]] SEMPER_INLINE bool is_undecided() const { return state > width; }
    SEMPER_INLINE void take(std::size_t key) {
        if (by_key != nullptr) [[likely]]
            state = by_key[key] >> state & 63;
        else state = next[state + letters[key]];
    }
};

// The ways to a key. `raw` may be called for an event that is then not read, and `key` makes a key of it.

template <class Bits>
struct by_field {
    static constexpr bool may_look_ahead = true;

    template <class Event>
    SEMPER_INLINE static std::size_t raw(const lane& in, const Event& event) {
        if constexpr (sizeof(Event) < sizeof(Bits)) return 0;
        else return bits_at<Bits>(std::addressof(event), sizeof(Event) == sizeof(Bits) ? 0 : in.offset);
    }
    SEMPER_INLINE static std::size_t key(const lane& in, std::size_t value) { return value < in.cap ? value : in.cap; }
};

struct by_alternative {
    static constexpr bool may_look_ahead = true;

    template <class Event>
    SEMPER_INLINE static std::size_t raw(const lane& /*in*/, const Event& event) {
        return event.index();
    }
    SEMPER_INLINE static std::size_t key(const lane& in, std::size_t index) {
        if (index > in.cap) refuse_argument({"the event is a variant without a value"});
        return index;
    }
};

struct by_probes {
    static constexpr bool may_look_ahead = false;

    template <class Event>
    SEMPER_INLINE static std::size_t raw(const lane& in, const Event& event) {
        return in.keys->probe(std::addressof(event));
    }
    SEMPER_INLINE static std::size_t key(const lane& /*in*/, std::size_t bits) { return bits; }
};

template <class P>
struct by_formula : by_probes {
    template <class Event>
    SEMPER_INLINE static std::size_t raw(const lane& in, const Event& event) {
        u32 bits = 0;
        inlined<Event, P>::template read<0>(*static_cast<const P*>(in.formula), event, true, bits);
        return bits;
    }
};

template <class By, class Event>
SEMPER_INLINE std::size_t key_by(const lane& in, const Event& event) {
    return By::key(in, By::raw(in, event));
}

/// Skips eight events at a time, and stops before eight that have a large value or settle the verdict.
template <class By, class Event>
SEMPER_INLINE const Event* skip_blocks(lane& in, const Event* at, const Event* last) {
    for (; last - at >= 8; at += 8) {
        std::size_t all = 0;
        const auto four_from = [&](const Event* first) __attribute__((always_inline)) {
            const std::size_t a = By::raw(in, first[0]), b = By::raw(in, first[1]), c = By::raw(in, first[2]),
                              d = By::raw(in, first[3]);
            all |= a | b | c | d;
            return ((a * 8 + b) * 8 + c) * 8 + d;
        };
        const std::size_t early = four_from(at), late = four_from(at + 4);
        if (all >= packed_table::few_keys) break;
        const std::size_t state = in.by_four[late] >> (in.by_four[early] >> in.state & 63) & 63;
        if (state <= packed_table::width) break;
        in.state = state;
    }
    return at;
}

/// Reads events up to the one that settles the verdict, and leaves `at` after the last that it read, even if a
/// predicate throws.
template <class By, class Event>
void scan(lane& out, const Event*& from, const Event* last) {
    struct copies {
        lane in;
        const Event* at;
        lane& out;
        const Event*& from;
        SEMPER_INLINE ~copies() {
            out.state = in.state;
            from = at;
        }
    } now{out, from, out, from};
    while (now.at != last && now.in.is_undecided()) {
        const Event* stop = last;
        if constexpr (By::may_look_ahead) {
            if (now.in.by_four != nullptr) {
                now.at = detail::skip_blocks<By>(now.in, now.at, last);
                if (last - now.at > 8) stop = now.at + 8;
            }
        }
        for (; now.at != stop && now.in.is_undecided(); ++now.at) now.in.take(detail::key_by<By>(now.in, *now.at));
    }
}

}  // namespace semper::detail
