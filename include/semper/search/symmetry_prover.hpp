// Proves, for each state that a search meets, that all its renumberings behave as it does.
//
// To test generators of the group on that state alone would prove nothing, since the copies may differ only in an
// arrangement that never stands for its orbit. So a function f of a view v is tested on each distinct arrangement k v,
// and on the swaps that generate the group H which leaves v alone. Any g is some k h, and then
// f(g v) = f(k v) = k f(v) = k h f(v) = g f(v). Each orbit of views is tested once, at a cost of its size.
#pragma once

#include <semper/core/interner.hpp>
#include <semper/logic/evaluation.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/step_comparer.hpp>
#include <semper/search/twin_copies.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// For one thread. What it finds ends the search, through `symmetry_setup::report`.
template <class Model>
class symmetry_prover {
    using state = typename Model::state;

public:
    symmetry_prover(symmetry_setup<Model>& setup, budget& payer)
        : steps(setup, payer), setup_(setup), group_(setup.acting.group), payer_(payer), seen_(payer), proved_(payer),
          other_(setup.sample) {}

    step_comparer<Model> steps;

    /// Takes up a state. Returns whether the proof will show that a copy's steps go with it when it is renumbered.
    bool divide_steps(const state& s) {
        if (setup_.is_built_alike && setup_.are_tests_invariant) return true;
        if (steps.views && steps.views->divide(detail::erased_address(s), sets_)) return true;
        sets_.assign(1, {steps.orbits.whole()});
        return false;
    }

    /// For the same state, whose transitions throw nothing unless they repeat others. The views of those that do lie
    /// in the orbits of the others' views.
    void prove_steps(const state& s, const twin_copies& twins) {
        if (seen_words_ > least_cache && seen_words_ > payer_.memory_limit() / 256) {
            seen_ = interner<u64>(payer_);
            proved_.clear();
            seen_words_ = 0;
        }
        for (const step_set& set : sets_) {
            if (twins.repeats(set.view.who)) continue;
            const u32 own = number_of_view(s, set, nullptr);
            if (proved_[own] != 0) continue;
            const u32 orbit =
                set.process == none ? own : number_of_view(s, set, &steps.orbits.to_representative(s, set.view));
            if (proved_[orbit] == 0) {
                steps.load(s, set);
                for_enough(s, set, [&](const copy_order& to) {
                    if (steps.compare(to) != difference::nothing) blame(s, set, to, nullptr);
                });
            }
            proved_[own] = proved_[orbit] = 1;
        }
    }

    void prove_condition(const state& s, const node& condition) {
        const step_set whole{steps.orbits.whole()};
        const int value = value_of(condition, s);
        for_enough(s, whole, [&](const copy_order& to) {
            payer_.spend();
            steps.orbits.renumber(s, other_, to);
            if (value_of(condition, other_) != value) blame(s, whole, to, &condition);
        });
    }

    /// Tests one renumbering of `s`: on a condition, or without one on the transitions.
    void test(const state& s, const copy_order& to, const node* condition) {
        const step_set whole{steps.orbits.whole()};
        if (compare(s, whole, to, condition) != difference::nothing) blame(s, whole, to, condition);
    }

private:
    static constexpr std::size_t least_cache = 1 << 14;

    u32 number_of_view(const state& s, const step_set& set, const copy_order* to) {
        // Views of two kinds may have the same words.
        key_.assign(1, reinterpret_cast<std::uintptr_t>(set.view.plan));
        key_.push_back(u64{set.process - set.view.who.first} << 32 | (set.partner - set.view.who.second));
        if (to != nullptr) steps.orbits.append_key(s, set.view, *to, key_);
        else steps.orbits.append_key(s, set.view, key_);
        const u32 number = seen_.intern(key_);
        if (number == proved_.size()) {
            proved_.push_back(0);
            seen_words_ += key_.size() + 3;
        }
        return number;
    }

    /// Calls `visit` with the renumberings that make a proof, or with a sample of them.
    template <class Visit>
    void for_enough(const state& s, const step_set& set, const Visit& visit) {
        copy_order to = same_order(group_.copies());
        const auto visit_swap = [&](u32 i, u32 j) {
            std::swap(to[i], to[j]);
            visit(to);
            std::swap(to[i], to[j]);
        };
        if (setup_.claim.is_sampled && set.process == none) {
            if (!setup_.has_sampled.load(std::memory_order_relaxed)) setup_.has_sampled = true;
            for (const std::vector<u32>& cell : group_.cells())
                for (std::size_t k = 1; k < cell.size(); ++k) visit_swap(cell[k - 1], cell[k]);
            return visit(shuffle_for(s));
        }
        std::vector<copy_cells> classes = steps.orbits.interchangeable(s, set.view);
        for (const copy_cells& cell : classes)
            for (const std::vector<u32>& alike : cell)
                for (std::size_t k = 1; k < alike.size(); ++k) visit_swap(alike[0], alike[k]);
        arrangements each(group_, std::move(classes));
        do visit(each.to);
        while (each.next());
    }

    /// A renumbering that looks random, and depends on the state alone.
    copy_order shuffle_for(const state& s) {
        key_.clear();
        steps.orbits.append_key(s, steps.orbits.whole(), key_);
        u64 seed = 0;
        for (const u64 word : key_) seed = mix(seed + word + 1);
        copy_order to = same_order(group_.copies());
        for (const std::vector<u32>& cell : group_.cells())
            for (std::size_t k = 1; k < cell.size(); ++k)
                std::swap(to[cell[k]], to[cell[(seed = mix(seed + k)) % (k + 1)]]);
        return to;
    }

    /// 2 if it throws.
    int value_of(const node& condition, const state& s) const {
        try {
            return detail::holds_in(condition, s) ? 1 : 0;
        } catch (...) {
            current_cause(payer_);
            return 2;
        }
    }

    difference compare(const state& s, const step_set& set, const copy_order& to, const node* condition) {
        if (condition == nullptr) {
            steps.load(s, set);
            return steps.compare(to);
        }
        payer_.spend();
        steps.orbits.renumber(s, other_, to);
        return value_of(*condition, s) == value_of(*condition, other_) ? difference::nothing : difference::observed;
    }

    /// `to` makes a difference. So one of the swaps that it is made of does.
    [[noreturn]] SEMPER_COLD void blame(state s, step_set set, const copy_order to, const node* condition) {
        copy_order done = same_order(to.size());
        for (std::size_t copy = 0; copy < to.size(); ++copy) {
            const u32 i = done[copy], j = to[copy];
            if (i == j) continue;
            const copy_order swap = swap_of(to.size(), i, j);
            const difference found = compare(s, set, swap, condition);
            if (found == difference::in_model) blame_model(s, set, i, j);
            if (found == difference::observed) blame_observer(s, set, i, j, condition);
            detail::overwrite(s, detail::renumbered(s, setup_.acting.plan, swap.data()));
            set = set.renumbered(swap);
            for (u32& each : done) each = swap[each];
        }
        setup_.report({"semper: the model is broken: it is not deterministic: a state gave another answer when it was "
                       "tested again"});
    }

    [[noreturn]] SEMPER_COLD void blame_model(const state& s, const step_set& set, u32 i, u32 j) {
        setup_.report({concat(
            {"semper: the model is not symmetric: with copies ", setup_.index_of(std::min(i, j)), " and ",
             setup_.index_of(std::max(i, j)),
             " swapped, each of these states is the other, but they do not behave alike.\n",
             steps.difference_text(s, set, swap_of(group_.copies(), i, j)),
             "\nIf the copies are meant to be alike, name in ids(...) each member that holds a copy's number, and in "
             "fixed(...) each array that only happens to be as long as there are copies."})});
    }

    /// The copy that is singled out shows in its swaps with most others. To guess wrong costs only some reduction.
    [[noreturn]] SEMPER_COLD void blame_observer(const state& s, const step_set& set, u32 i, u32 j,
                                                 const node* condition) {
        const copy_order swap = swap_of(group_.copies(), i, j);
        const state swapped = detail::renumbered(s, setup_.acting.plan, swap.data());
        const auto score = [&](u32 copy) {
            int count = 0;
            for (const u32 other : group_.cell_of(copy)) {
                const copy_order probe = swap_of(group_.copies(), copy, other);
                count += compare(s, set, probe, condition) == difference::observed ? 1 : 0;
                count += compare(swapped, set.renumbered(swap), probe, condition) == difference::observed ? 1 : 0;
            }
            return count;
        };
        const int lead = score(i) - score(j);
        setup_.report({"", lead > 0 ? std::vector{i} : lead < 0 ? std::vector{j} : std::vector{i, j}});
    }

    symmetry_setup<Model>& setup_;
    const copy_group& group_;
    budget& payer_;
    interner<u64> seen_;  // views; forgotten when they are many
    buffer<u8> proved_;
    std::size_t seen_words_ = 0;
    std::vector<step_set> sets_;
    std::vector<u64> key_;
    state other_;
};

}  // namespace semper::detail
