// Partial-order reduction: keeps the transitions of a few components, where the others can wait (Valmari, Stubborn
// sets for reduced state space generation, 1989; Peled, All from one, one for all, 1993).
//
// A *unit* is a process, a lossy channel or a composed model. It *needs* the units that could enable one of its
// transitions, or fail to commute with one. A set of units that has all it needs may stand for the state if one of
// its transitions is not optional, and none is *sticky*. Sticky are the transitions that are visible or cut off, and
// at least one on each cycle (Kurshan and others, Static partial order reduction, 1998). So the choice depends on the
// state alone, and not on the order of the search. It costs at most the number of units times their needs.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/space.hpp>
#include <semper/search/visibility.hpp>

#include <atomic>
#include <cstring>

namespace semper::detail {

/// What the searches and threads of one check note of their reduction.
struct reduction_record {
    std::atomic<bool> has_dropped = false;
};

/// A state and its transitions, which lie on a bench from `first` on.
struct choice_point {
    const bench& on;
    const void* state;
    u32 first, count;

    [[nodiscard]] const void* action(u32 i) const { return on.actions[first + i]; }
    [[nodiscard]] const void* next(u32 i) const { return on.found[first + i]; }
};

/// `Rules` is made of a `plan` and a budget, and has:
///
///     void look(point, owners)          takes up a state, and writes a unit that takes part in each transition
///     void list_needs(point, unit, out) where the units of one transition must need each other
///     bool is_sticky(point, i)
template <class Rules>
class stubborn_sets final : public selector {
public:
    using plan = typename Rules::plan;

    stubborn_sets(const plan& known, const space& model, reduction_record& record)
        : plan_(known), model_(model), record_(record), rules_(known, model.payer()), units_(model.payer()),
          owners_(model.payer()), links_(model.payer()), needs_(model.payer()), set_(model.payer()),
          best_(model.payer()), kept_(model.payer()) {}

    [[nodiscard]] selector* copy_for(const space& helper) const override {
        return new stubborn_sets(plan_, helper, record_);
    }

    u32 position_of(const bench& on, u32 choice) override {
        kept_.clear();
        select(on, 0);
        return choice < kept_.size() ? kept_[choice] : none;
    }

    void thin(bench& on, buffer<u32>& classes) override {
        u32 starts[max_batch + 1] = {};
        kept_.clear();
        for (std::size_t i = 0; i < on.source_count; ++i) {
            select(on, i);
            starts[i + 1] = kept_.count();
        }
        if (kept_.size() == on.found_count) return;
        if (!record_.has_dropped.load(std::memory_order_relaxed)) record_.has_dropped = true;
        std::size_t cut = 0, cuts = 0;
        for (u32 to = 0; to < kept_.size(); ++to) {
            const u32 from = kept_[to];
            std::memmove(on.images.row(to), on.images.row(from), 8 * on.images.stride());
            if (!classes.empty()) classes[to] = classes[from];
            while (cut < on.cuts.size() && on.cuts[cut] < from) ++cut;
            if (cut < on.cuts.size() && on.cuts[cut] == from) on.cuts[cuts++] = to, ++cut;
        }
        on.cuts.resize(cuts);
        if (!classes.empty()) classes.resize(kept_.size());
        on.found_count = kept_.size();
        on.images.borrow(on.images.row(0), on.found_count, on.images.stride());
        std::memcpy(on.starts, starts, sizeof starts);
    }

private:
    struct unit {
        u32 last = none;  ///< Of its transitions, which `links_` chains.
        u32 count = 0;
        u32 first_need = none, end_need = 0;
        u32 seed = none;  ///< Of the last set that it was in.
        bool was_seed = false, is_judged = false, is_sticky = false;
    };

    /// Appends the positions of a source's transitions that are kept.
    void select(const bench& on, std::size_t source) {
        const choice_point at{on, on.sources[source], on.starts[source], on.starts[source + 1] - on.starts[source]};
        const bool is_reduced = at.count > 1 && choose(at);
        if (is_reduced)
            for (const u32 each : best_) units_[each].seed = none - 1;
        const std::size_t before = kept_.size();
        for (u32 i = 0; i < at.count; ++i)
            if (!is_reduced || units_[owners_[i]].seed == none - 1) kept_.push_back(at.first + i);
        alternatives += at.count > 0 ? at.count - 1 : 0;
        dropped += at.count - (kept_.size() - before);
    }

    /// Leaves the set with the fewest transitions in `best_`. False if none has fewer than all.
    bool choose(const choice_point& at) {
        owners_.resize(at.count);
        rules_.look(at, owners_.data());
        units_.resize(plan_.units());
        for (unit& each : units_) each = {};
        links_.resize(at.count);
        for (u32 i = 0; i < at.count; ++i) {
            links_[i] = std::exchange(units_[owners_[i]].last, i);
            ++units_[owners_[i]].count;
        }
        needs_.clear();
        u32 fewest = at.count;
        for (u32 i = 0; i < at.count && fewest > 1; ++i) {
            if (units_[owners_[i]].was_seed || model_.optional(at.action(i), 1) != 0) continue;
            const u32 count = close(at, owners_[i], fewest);
            units_[owners_[i]].was_seed = true;
            if (count >= fewest) continue;
            fewest = count;
            std::swap(set_, best_);
        }
        return fewest < at.count;
    }

    /// Makes `set_` all that `seed` needs, and counts its transitions. It gives up at `limit` of them, at a sticky
    /// one, and at an earlier seed, whose own set was no worse.
    u32 close(const choice_point& at, u32 seed, u32 limit) {
        u32 count = units_[seed].count;
        set_.clear();
        set_.push_back(seed);
        units_[seed].seed = seed;
        for (std::size_t next = 0; next < set_.size() && count < limit; ++next) {
            unit& member = units_[set_[next]];
            if (member.first_need == none) {
                member.first_need = needs_.count();
                rules_.list_needs(at, set_[next], needs_);
                member.end_need = needs_.count();
            }
            for (u32 i = member.first_need; i < member.end_need; ++i) {
                unit& needed = units_[needs_[i]];
                if (needed.was_seed) return limit;
                if (std::exchange(needed.seed, seed) == seed) continue;
                count += needed.count;
                set_.push_back(needs_[i]);
            }
        }
        for (std::size_t i = 0; i < set_.size() && count < limit; ++i)
            if (is_sticky(at, units_[set_[i]])) return limit;
        return count;
    }

    bool is_sticky(const choice_point& at, unit& which) {
        if (std::exchange(which.is_judged, true)) return which.is_sticky;
        for (u32 i = which.last; i != none && !which.is_sticky; i = links_[i])
            which.is_sticky = at.on.is_cut(at.first + i) || rules_.is_sticky(at, i);
        return which.is_sticky;
    }

    const plan& plan_;
    const space& model_;
    reduction_record& record_;
    Rules rules_;
    buffer<unit> units_;
    buffer<u32> owners_, links_, needs_, set_, best_, kept_;
};

/// What is known before a reduced search.
class reduction_plan {
public:
    reduction_plan() = default;
    reduction_plan(const reduction_plan&) = delete;
    reduction_plan& operator=(const reduction_plan&) = delete;
    virtual ~reduction_plan() = default;

    [[nodiscard]] virtual selector* make_selector(const space& model, reduction_record& record) const = 0;
};

template <class Rules>
class plan_of_rules final : public reduction_plan {
public:
    plan_of_rules(const auto& composition, value_ref initial, const visibility& seen, budget& payer)
        : known_(composition, initial, seen, payer) {}

    [[nodiscard]] selector* make_selector(const space& model, reduction_record& record) const override {
        return new stubborn_sets<Rules>(known_, model, record);
    }

private:
    typename Rules::plan known_;
};

}  // namespace semper::detail
