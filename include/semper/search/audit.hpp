// Guards against an identity that is too coarse, such as an `==` that compares ids alone.
//
// The search goes on from one representative of each class of "equal" states, which is sound only if the others
// behave like it. So each state that the model makes is compared with its representative: always in the property's
// conditions, and now and then in its transitions. That sees one step beyond the representatives.
// Differences that build up over many steps are sought by random walks through the user's own objects.
//
// To compare transitions costs as many steps as a state has, so the sample is thinner where states have many.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/print.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/printer.hpp>
#include <semper/search/conditions.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace semper::detail {

/// How the cause of each flaw that an audit finds begins.
inline constexpr std::string_view unequal_twins = "two of its states count as equal, but ";

template <class = void>
class audit final : public auditor {
public:
    audit(space& model, conditions& tests)
        : space_(model), conditions_(tests), real_(model.make_bench()), stand_in_(model.make_bench()),
          index_(model.payer()) {
        real_.keeps_actions = stand_in_.keeps_actions = true;
    }

    void compare(const bench& on, bool thoroughly) override {
        for (std::size_t first = 0; first < on.found_count; first += max_batch) {
            const std::size_t count = std::min(max_batch, on.found_count - first);
            const bool is_due = compared_ < 4096 || mix(compared_) % 16 == 0;
            const bool sampled = thoroughly || (is_due && sampled_steps_ < free_steps + 2 * compared_);
            compared_ += count;
            const std::size_t steps = compare_some(on, first, count, sampled);
            if (!thoroughly) sampled_steps_ += steps;
        }
    }

    /// The walks double in length. They go on much longer where equal states are known or likely to differ: if their
    /// bytes do, or if most steps seem to change nothing. There a step counts for more if its states have 64 or more
    /// parts behind pointers, as each is read anew; and so does one that has 64 or more others beside it.
    SEMPER_COLD void walk(std::size_t steps) override {
        bench on = space_.make_bench();
        route way(space_.payer());
        way.is_literal = true;
        image_batch last(space_.payer());
        u64 random = 1;
        std::size_t taken = 0, idle = 0;
        const std::size_t usual = steps;
        try {
            for (std::size_t length = 16; taken < steps; length = std::min(2 * length, steps)) {
                way.choices.clear();
                space_.start(on);
                for (; on.found_count > 0 && way.choices.size() < length && taken < steps; ++taken) {
                    way.choices.push_back(static_cast<u32>(mix(mix(++random)) % on.found_count));
                    idle += way.choices.size() > 1 && same_image(last[0], on.images[way.choices.back()]) ? 1U : 0U;
                    last.assign(on.images[way.choices.back()]);
                    space::adopt(on.found, way.choices.back(), 1, on);
                    const std::size_t before = space_.payer().spent();
                    expand(on);
                    if (taken >= usual) taken += (space_.payer().spent() - before) / (on.found_count + 1) / 64;
                    if (taken >= usual) taken += on.found_count / 64;
                    compare_on_walk(on, mix(~random));
                }
                if (bytes_differ_ || (!on.found.type().is_its_bytes && 2 * idle > taken))
                    steps = std::max(steps, long_walk);
            }
        } catch (...) {
            throw fault{current_cause(space_.payer()), 0, std::move(way)};
        }
    }

private:
    static constexpr std::size_t long_walk = 1 << 16;
    /// The transitions that the sample may take before it must keep pace with the search, and at a step of a walk.
    static constexpr std::size_t free_steps = 1 << 18, steps_on_walk = 1024;

    void compare_on_walk(const bench& on, u64 random) {
        const std::size_t all = on.found_count, some = std::min(all, steps_on_walk / (all + 1) + 1);
        const std::size_t start = random % (all - some + 1);
        if (some < all)
            for (std::size_t first = 0; first < all && !conditions_.need_successors(); first += max_batch)
                compare_some(on, first, std::min(max_batch, all - first), false);
        compare_some(on, start, some, true);
    }

    /// Compares up to 64 states with their representatives. Returns how many transitions that took, if `sampled`.
    std::size_t compare_some(const bench& on, std::size_t first, std::size_t count, bool sampled) {
        if (count == 0) return 0;
        space::adopt(on.found, first, count, real_);
        space_.load(on.images, first, count, stand_in_);
        if (real_.sources.type().is_its_bytes) {
            if (std::memcmp(real_.sources[0], stand_in_.sources[0], count * real_.sources.stride()) == 0) return 0;
            bytes_differ_ = true;
        }
        const bool expanded = (sampled || conditions_.need_successors()) && expand_stand_ins();
        if (expanded) expand(real_);
        else if (conditions_.need_successors()) return 0;
        compare_conditions(count);
        for (std::size_t i = 0; expanded && i < count; ++i) compare_transitions(i);
        return expanded && sampled ? real_.found_count : 0;
    }

    void expand(bench& on) {
        space_.expand(on);
        space_.encode(on);
    }

    /// False if the model throws. The search finds that out for itself, if it gets there.
    bool expand_stand_ins() {
        try {
            expand(stand_in_);
            return true;
        } catch (...) {
            current_cause(space_.payer());
            return false;
        }
    }

    void compare_conditions(std::size_t count) {
        for (u32 c = 0; c < conditions_.size(); ++c) {
            const u64 differ =
                conditions_.evaluate(c, real_, low_bits(count)) ^ conditions_.evaluate(c, stand_in_, low_bits(count));
            if (differ != 0) fail(lowest_bit(differ), concat({"only one satisfies ", to_text(conditions_[c])}));
        }
    }

    void compare_transitions(std::size_t i) {
        if (((real_.deadlocked ^ stand_in_.deadlocked) & real_.terminal & stand_in_.terminal) >> i & 1)
            fail(i, "only one is final");
        require_transitions(real_, stand_in_, i);
        require_transitions(stand_in_, real_, i);
    }

    /// Each transition of source `i` on `one` must be on `other` too. It is nearly always in the same place.
    SEMPER_SHARED void require_transitions(const bench& one, const bench& other, std::size_t i) {
        const u32 first = other.starts[i], last = other.starts[i + 1];
        index_.clear();
        for (u32 a = one.starts[i], next = first; a < one.starts[i + 1]; ++a, ++next) {
            const auto matches = [&](u32 b) {
                return space_.same_action(one.actions[a], other.actions[b]) &&
                       same_image(one.images[a], other.images[b]);
            };
            if (next < last && matches(next)) continue;
            if (last - first > 16) {
                if (index_.empty()) make_index(other, first, last);
                const u64 key = key_of(one, a);
                const entry* at = std::lower_bound(index_.begin(), index_.end(), entry{key, 0});
                while (at != index_.end() && at->key == key && !matches(at->position)) ++at;
                if (at != index_.end() && at->key == key) {
                    next = at->position;
                    continue;
                }
            }
            // Equal actions may have different keys, so only this shows that there is none.
            for (next = first; next < last && !matches(next);) ++next;
            if (next == last) fail_to_match(one.actions[a], other, i);
        }
    }

    struct entry {
        u64 key;
        u32 position;

        bool operator<(const entry& other) const { return key < other.key; }
    };

    [[nodiscard]] SEMPER_COLD u64 key_of(const bench& on, u32 position) const {
        const object_type& type = on.actions.type();
        const void* const taken = on.actions[position];
        u64 key = type.is_its_bytes ? hash_of_text({static_cast<const char*>(taken), type.size})
                                    : hash_of_text(to_text(value_ref{&space_.action_schema(), taken}));
        for (const u64 word : on.images[position]) key = word == 0 ? key : mix(key + word);
        return key;
    }

    SEMPER_COLD void make_index(const bench& on, u32 first, u32 last) {
        for (u32 position = first; position < last; ++position) index_.push_back({key_of(on, position), position});
        std::sort(index_.begin(), index_.end());
    }

    [[noreturn]] SEMPER_COLD void fail_to_match(const void* taken, const bench& other, std::size_t i) const {
        const std::string action = to_text(value_ref{&space_.action_schema(), taken});
        for (u32 b = other.starts[i]; b < other.starts[i + 1]; ++b)
            if (space_.same_action(taken, other.actions[b]))
                fail(i, concat({action, " leads from them to unequal states"}));
        fail(i, concat({"only one enables ", action}));
    }

    [[noreturn]] SEMPER_COLD void fail(std::size_t i, const std::string& difference) const {
        const schema& type = space_.state_schema();
        const auto more = space_.schemas().more;
        throw broken_model(concat({unequal_twins, difference, ": ", to_text(value_ref{&type, real_.sources[i]}),
                                   " and ", to_text(value_ref{&type, stand_in_.sources[i]}),
                                   more && !more->identity_note.empty()
                                       ? "; observe what tells them apart"
                                       : "; make operator== or semper::identity compare all that matters, and hold an "
                                         "index, not a pointer, where a position matters"}));
    }

    space& space_;
    conditions& conditions_;
    bench real_, stand_in_;
    buffer<entry> index_;  // of one state's transitions
    std::size_t compared_ = 0, sampled_steps_ = 0;
    bool bytes_differ_ = false;
};

}  // namespace semper::detail
