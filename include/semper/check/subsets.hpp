// A specification made deterministic by the subset construction (Rabin and Scott, 1959), as far as it is asked for.
// A set has all the states that the specification can be in after some trace.
#pragma once

#include <semper/check/resting.hpp>
#include <semper/check/side.hpp>
#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <algorithm>
#include <span>

namespace semper::detail {

class subsets {
public:
    /// Where the specification is before its initial states.
    static constexpr u32 root = 0;

    SEMPER_COLD subsets(side& of, bool infinite)
        : specification(of), is_infinite(infinite), payer_(of.payer()), rest_(of), sets_(payer_), facts_(payer_),
          moves_(payer_), results_(payer_), members_(payer_), states_(payer_), marks_(payer_) {
        sets_.intern({});
        facts_.push_back({});
    }

    side& specification;
    const bool is_infinite;

    /// Whether some state is in two sets. Until then no set includes another.
    [[nodiscard]] bool overlap() const { return overlap_; }
    /// Whether it has been asked about any visible action or atom.
    [[nodiscard]] bool has_seen_letter() const { return has_seen_letter_; }

    /// The set after a letter without its optional bit, or `none` if the specification cannot follow.
    SEMPER_SHARED u32 after(u32 set, u32 letter) {
        if (letter == letters::silent) return set;
        has_seen_letter_ = has_seen_letter_ || letter != letters::begin;
        const std::span<const u64> all = moves(set);
        const u64* at = std::lower_bound(all.data(), all.data() + all.size(), make_move(letter, 0));
        if (at == all.data() + all.size() || move_letter(*at) != letter) return none;
        u32& result = results_[static_cast<std::size_t>(at - moves_.data())];
        if (result == none) result = close(at, all.data() + all.size());
        return result;
    }

    /// Sorted by letter. Valid until the next call for another set.
    SEMPER_INLINE std::span<const u64> moves(u32 set) {
        if (facts_[set].first == unlimited) list_moves(set);
        return {moves_.data() + facts_[set].first, facts_[set].count};
    }

    /// What the states of a set other than the root show.
    u32 colour(u32 set) { return specification.colour(state_of(sets_[set][0])); }

    /// Whether the trace so far, and nothing new for ever, is an infinite trace of the specification.
    SEMPER_SHARED bool can_rest(u32 set) {
        if (!std::exchange(facts_[set].knows_rest, true))
            for (const u64 member : sets_[set])
                facts_[set].can_rest = facts_[set].can_rest || rest_.is_possible(state_of(member));
        return facts_[set].can_rest;
    }

    [[nodiscard]] SEMPER_INLINE bool includes(u32 larger, u32 smaller) const {
        return larger == smaller || (overlap_ && (facts_[smaller].digest & ~facts_[larger].digest) == 0 &&
                                     has_all(sets_[larger], sets_[smaller]));
    }

private:
    // A member is twice a state, plus 1 for a run that has ended there and now repeats it for ever.
    static u32 state_of(u64 member) { return static_cast<u32>(member / 2); }

    struct fact {
        u64 digest = 0;  // a bit for each member, by hash
        std::size_t first = unlimited, count = 0;
        bool knows_rest = false, can_rest = false;
    };

    static bool has_all(std::span<const u64> larger, std::span<const u64> smaller) {
        return std::includes(larger.begin(), larger.end(), smaller.begin(), smaller.end());
    }

    SEMPER_SHARED void list_moves(u32 set) {
        const std::size_t first = moves_.size();
        if (set == root) {
            states_.clear();
            for (u32 state = 0; state < specification.graph().initial_count(); ++state) states_.push_back(state);
            specification.expand(states_);
            for (const u32 state : states_) moves_.push_back(make_move(specification.colour(state), 2 * state));
        }
        const bool repeats = is_infinite && specification.sees_atoms() && !specification.words.hides_stutter;
        for (const u64 member : sets_[set]) {
            const u32 state = state_of(member);
            if (member % 2 == 0)
                for_each_edge(state, [&](u32 letter, u32 target) {
                    if (letter != letters::silent) moves_.push_back(make_move(letter, 2 * target));
                });
            if (repeats && specification.is_terminal(state))
                moves_.push_back(make_move(specification.colour(state), 2 * state + 1));
        }
        sort_distinct(moves_, first);
        results_.resize(moves_.size(), none);
        facts_[set].first = first;
        facts_[set].count = moves_.size() - first;
    }

    template <class Visit>
    void for_each_edge(u32 state, const Visit& visit) {
        const digraph::edge_range edges = specification.edges(state);
        for (u32 edge = edges.first; edge < edges.last; ++edge)
            if (const u32 letter = specification.letter(state, edge); letter != none)
                visit(letters::plain(letter), specification.graph().targets[edge]);
        payer_.spend(1 + edges.last - edges.first);
    }

    /// The set of the targets of the moves with the first one's letter, and of all that they reach silently.
    SEMPER_SHARED u32 close(const u64* move, const u64* end) {
        members_.clear();
        ++closures_;
        for (const u32 letter = move_letter(*move); move != end && move_letter(*move) == letter; ++move)
            include(move_target(*move));
        for (std::size_t next = 0; next < members_.size();) {
            for (states_.clear(); next < members_.size(); ++next) states_.push_back(state_of(members_[next]));
            specification.expand(states_);
            for (const u32 state : states_)
                for_each_edge(state, [&](u32 letter, u32 target) {
                    if (letter == letters::silent) include(2 * target);
                });
        }
        sort_distinct(members_);
        const u32 set = members_.size() == 1 ? set_of_one() : sets_.intern(members_);
        if (set < facts_.size()) return set;
        facts_.push_back({});
        for (const u64 member : members_) {
            facts_.back().digest |= u64{1} << mix(member) % 64;
            overlap_ = std::exchange(marks_[member].is_placed, true) || overlap_;
        }
        return set;
    }

    /// All the sets of a deterministic specification are such, and they need no hashing.
    u32 set_of_one() {
        u32& set = marks_[members_[0]].alone;
        if (set == none) set = sets_.add_unlisted(members_);
        return set;
    }

    void include(u32 member) {
        if (member >= marks_.size()) marks_.resize(std::size_t{2} * specification.graph().size(), {});
        if (std::exchange(marks_[member].closure, closures_) != closures_) members_.push_back(member);
    }

    struct mark {
        u32 closure = 0;
        u32 alone = none;  // the set of just this member
        bool is_placed = false;
    };

    budget& payer_;
    resting rest_;
    interner<u64> sets_;
    buffer<fact> facts_;
    buffer<u64> moves_;
    buffer<u32> results_;  // at the first move with each letter
    buffer<u64> members_;
    buffer<u32> states_;
    buffer<mark> marks_;  // by member
    u32 closures_ = 0;
    bool overlap_ = false, has_seen_letter_ = false;
};

}  // namespace semper::detail
