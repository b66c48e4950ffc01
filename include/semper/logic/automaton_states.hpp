// The states of an automaton: sets of formulas, without the members that others make needless.
//
// To drop a member just because another implies it would be wrong: `G X F a` implies `F a`, but without `F a` nothing
// would ever wait for `a`. Call a formula present if it is a member, a conjunct of a present one, or the right side of
// a present `R` or `M`; the tableau expands all of these. A member goes only if it stays present, or follows from a
// present formula whose truth along an accepting run is established before its own. Safety formulas come first, all
// together, since a run cannot outlast an informative bad prefix; the rest come in the order of their numbers.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/ltl_table.hpp>

#include <span>

namespace semper::detail {

/// A set of formulas that lists them in the order of arrival, and is emptied in the time it took to fill.
class formula_set {
public:
    explicit formula_set(budget& payer) : list_(payer), places_(payer) {}

    [[nodiscard]] u32 size() const { return list_.count(); }
    u32 operator[](u32 place) const { return list_[place]; }
    [[nodiscard]] u32 place_of(u32 f) const { return f < places_.size() ? places_[f] : none; }

    SEMPER_SHARED void insert(u32 f) {
        if (place_of(f) != none) return;
        list_.payer().spend();
        if (f >= places_.size()) places_.resize(f + 1, none);
        list_.push(f);
        places_[f] = size() - 1;
    }
    SEMPER_SHARED void insert(std::span<const u32> formulas) {
        for (const u32 f : formulas) insert(f);
    }
    SEMPER_SHARED void clear() {
        while (!list_.empty()) places_[list_.pop_back()] = none;
    }

private:
    number_stack list_;
    buffer<u32> places_;
};

class automaton_states {
public:
    automaton_states(const ltl_table& formulas, budget& payer)
        : formulas_(formulas), states_(payer), requests_(payer), answers_(payer), members_(payer), owners_(payer),
          pinned_(payer), present_(payer) {}

    [[nodiscard]] u32 size() const { return states_.size(); }
    /// Valid until the next state is found.
    SEMPER_SHARED std::span<const u32> operator[](u32 state) const { return states_[state]; }

    /// The state for a sorted set of formulas, none a conjunction or true; `none` if they clearly contradict.
    SEMPER_SHARED u32 find(std::span<const u32> obligations) {
        const u32 request = requests_.intern(obligations);
        if (request == answers_.size()) answers_.push(reduce(obligations));
        return answers_[request];
    }

private:
    /// Members are compared with present formulas only up to this many pairs.
    static constexpr std::size_t max_pairs = 1024;

    SEMPER_COLD u32 reduce(std::span<const u32> obligations) {
        members_.clear();
        members_.append(obligations);
        if (members_.size() > 1) {
            find_present();
            if (members_.size() * (members_.size() + present_.size()) <= max_pairs && !drop_implied()) return none;
            find_present();
            std::size_t kept = 0;
            for (const u32 f : members_)
                if (f != ltl_table::top && present_.place_of(f) == none) members_[kept++] = f;
            members_.resize(kept);
        }
        return states_.intern(members_.from(0));
    }

    /// Lists what is present inside the members, each with the place of a member that holds it.
    SEMPER_COLD void find_present() {
        present_.clear();
        owners_.clear();
        for (u32 owner = members_.count(); owner-- > 0;) {
            u32 at = present_.size();
            for (u32 f = members_[owner];; f = present_[at++]) {
                if (formulas_.kind(f) == ltl_table::op::all) present_.insert(formulas_.operands(f));
                if (formulas_.is_release(f)) present_.insert(formulas_.right(f));
                if (at == present_.size()) break;
            }
            owners_.resize(present_.size(), owner);
        }
    }

    /// Puts true in the place of implied members. False if it finds a contradiction.
    SEMPER_COLD bool drop_implied() {
        const u32 count = members_.count();
        pinned_.clear();
        pinned_.resize(count, 0);  // a member that another has made way for must stay
        for (u32 i = 0; i < count; ++i)
            for (u32 j = 0; j < count + present_.size() && members_[i] != ltl_table::top; ++j) {
                const u32 owner = j < count ? j : owners_[j - count];
                const u32 f = members_[i], reason = j < count ? members_[j] : present_[j - count];
                if (owner == i || members_[owner] == ltl_table::top) continue;
                if (formulas_.implies(reason, f ^ 1)) return false;
                const bool earlier = formulas_.is_safety(reason) || (!formulas_.is_safety(f) && reason < f);
                if (pinned_[i] != 0 || !earlier || !formulas_.implies(reason, f)) continue;
                members_[i] = ltl_table::top;
                pinned_[owner] = 1;
            }
        return true;
    }

    const ltl_table& formulas_;
    interner<u32> states_, requests_;
    number_stack answers_, members_;
    buffer<u32> owners_, pinned_;
    formula_set present_;
};

}  // namespace semper::detail
