// Finds the one state that stands for all the renumberings of a state, its orbit (Ip and Dill, Better Verification
// Through Symmetry, 1996).
//
// Copies are sorted by a hash of what the state says of them, which costs one walk. Where values name copies, ties
// are broken by individualisation and refinement (McKay and Piperno, Practical Graph Isomorphism II, 2014), and the
// least image wins. That is exponential at worst. Hashes only choose a renumbering: states are compared exactly.
#pragma once

#include <semper/core/budget.hpp>
#include <semper/search/copy_group.hpp>
#include <semper/search/copy_plan.hpp>
#include <semper/search/copy_walks.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

/// How a group acts on a model's states.
struct copy_action_plan {
    copy_group group;
    copy_plan plan;
    bool has_ids = false, is_tangled = false;  ///< As `copy_survey` has found.
};

/// A part of a state, as some copies see it.
struct state_view {
    const copy_plan* plan;
    actors who{};
};

inline actors renumbered_actors(actors who, const copy_order& to) {
    return {who.first == none ? none : to[who.first], who.second == none ? none : to[who.second]};
}

/// For one thread. `ViewDepth` is that of `append_view`.
template <class State, int ViewDepth>
class orbit_finder {
public:
    orbit_finder(const copy_action_plan& acting, State sample, budget& payer)
        : acting_(acting), payer_(payer), scales_(acting.group.copies(), payer), sorted_(acting.group.cells()),
          to_(same_order(acting.group.copies())), rotation_(to_), scratch_(std::move(sample)) {}

    [[nodiscard]] state_view whole() const { return {&acting_.plan}; }

    SEMPER_INLINE void renumber(const State& from, State& into, const copy_order& to) const {
        detail::overwrite(into, from);
        detail::renumber_part(from, into, acting_.plan, to.data());
    }

    /// Appends the exact identity of a view of `s`.
    void append_key(const State& s, state_view view, std::vector<u64>& out) const {
        if (view.plan != &acting_.plan) {
            const u64 who = u64{view.who.first} << 32 | view.who.second;
            out.push_back(who);
        }
        detail::append_view<ViewDepth>(s, *view.plan, view.who, out, payer_);
    }

    /// The same after a renumbering.
    void append_key(const State& s, state_view view, const copy_order& to, std::vector<u64>& out) {
        renumber(s, scratch_, to);
        append_key(scratch_, {view.plan, renumbered_actors(view.who, to)}, out);
    }

    /// A renumbering that takes every view in one orbit to the same one. It is valid until the next call.
    const copy_order& to_representative(const State& s, state_view view) {
        start(s, view);
        if (first_tie().empty()) return sorting();
        least_key_.clear();
        break_ties(s, view);
        return least_;
    }

    /// For each cell, the classes of copies that can be swapped without changing the view.
    std::vector<copy_cells> interchangeable(const State& s, state_view view) {
        start(s, view);
        std::vector<copy_cells> all;
        for (const std::vector<u32>& cell : acting_.group.cells()) all.push_back(classes_in(cell, s, view));
        return all;
    }

    /// Gives each copy the one before it in a row of copies that can be swapped without changing `s`, or `none`.
    /// It may miss some, and leaves `twins` empty if it finds none.
    void find_twins(const State& s, std::vector<u32>& twins) {
        start(s, whole());
        own_key_.clear();
        for (const std::vector<u32>& cell : sorted_)
            for (std::size_t first = 0, last = 0; first < cell.size(); first = last) {
                last = end_of_colour(cell, first);
                if (last - first == 1 || !are_interchangeable({cell.data() + first, last - first}, s, whole()))
                    continue;
                twins.resize(to_.size(), none);
                for (std::size_t k = first + 1; k < last; ++k) twins[cell[k]] = cell[k - 1];
            }
    }

private:
    void start(const State& s, state_view view) {
        std::vector<u64>& colours = scales_.colours;
        for (std::size_t copy = 0; copy < colours.size(); ++copy) colours[copy] = (copy + 1) * 0x9E3779B97F4A7C15;
        for (const std::vector<u32>& cell : acting_.group.cells())
            for (const u32 copy : cell) colours[copy] = colours[cell[0]];
        if (view.who.first != none) colours[view.who.first] = mix(colours[view.who.first] + 1);
        if (view.who.second != none) colours[view.who.second] = mix(colours[view.who.second] + 2);
        scales_.who = view.who;
        if (acting_.has_ids) std::fill(scales_.is_named.begin(), scales_.is_named.end(), u8{0});
        refine(s, view);
    }

    /// Recolours the copies until that tells no more of them apart, and sorts each cell by colour.
    void refine(const State& s, state_view view) {
        std::vector<u64>& colours = scales_.colours;
        for (std::size_t before = unlimited;;) {
            payer_.spend();
            scales_.weigh<false>(s, *view.plan, 0);
            for (std::size_t copy = 0; copy < colours.size(); ++copy)
                colours[copy] += std::exchange(scales_.sums[copy], 0);
            for (std::size_t c = 0; c < sorted_.size(); ++c) {
                std::vector<u32>& cell = sorted_[c];
                std::copy_n(acting_.group.cells()[c].begin(), cell.size(), cell.begin());  // which is nearly in order
                std::sort(cell.begin(), cell.end(), [&](u32 i, u32 j) { return colours[i] < colours[j]; });
            }
            if (!acting_.has_ids && !acting_.is_tangled) return;
            std::size_t ties = 0;
            for (const std::vector<u32>& cell : sorted_)
                for (std::size_t k = 1; k < cell.size(); ++k)
                    ties += colours[cell[k - 1]] == colours[cell[k]] ? 1U : 0U;
            if (ties == 0 || ties >= before) return;
            before = ties;
        }
    }

    [[nodiscard]] SEMPER_INLINE std::size_t end_of_colour(const std::vector<u32>& cell, std::size_t first) const {
        std::size_t last = first + 1;
        while (last < cell.size() && scales_.colours[cell[last]] == scales_.colours[cell[first]]) ++last;
        return last;
    }

    /// The first copies of one colour whose order may matter.
    [[nodiscard]] std::span<const u32> first_tie() const {
        if (!acting_.has_ids && !acting_.is_tangled) return {};
        for (const std::vector<u32>& cell : sorted_)
            for (std::size_t first = 0, last = 0; first < cell.size(); first = last) {
                last = end_of_colour(cell, first);
                if (last - first > 1 && (acting_.is_tangled || scales_.is_named[cell[first]] != 0))
                    return {cell.data() + first, last - first};
            }
        return {};
    }

    const copy_order& sorting() {
        for (std::size_t c = 0; c < sorted_.size(); ++c)
            for (std::size_t k = 0; k < sorted_[c].size(); ++k) to_[sorted_[c][k]] = acting_.group.cells()[c][k];
        return to_;
    }

    /// Whether it changes nothing to give each of `copies` the number of the next. `own_key_` is the view's, or empty.
    bool can_rotate(std::span<const u32> copies, const State& s, state_view view) {
        payer_.spend();
        if (own_key_.empty()) append_key(s, view, own_key_);
        for (std::size_t k = 0; k < copies.size(); ++k) rotation_[copies[k]] = copies[(k + 1) % copies.size()];
        key_.clear();
        append_key(s, view, rotation_, key_);
        for (const u32 copy : copies) rotation_[copy] = copy;
        return key_ == own_key_;
    }

    /// One swap and one rotation generate all the permutations.
    bool are_interchangeable(std::span<const u32> copies, const State& s, state_view view) {
        return can_rotate(copies.first(2), s, view) && (copies.size() == 2 || can_rotate(copies, s, view));
    }

    copy_cells classes_in(const std::vector<u32>& copies, const State& s, state_view view) {
        own_key_.clear();
        const std::vector<u64>& colours = scales_.colours;
        if (copies.size() > 4 && end_of_colour(copies, 0) == copies.size() && are_interchangeable(copies, s, view))
            return {copies};
        return detail::classes_of(
            copies, [&](u32 i, u32 j) { return colours[i] == colours[j] && can_rotate(std::array{i, j}, s, view); });
    }

    void break_ties(const State& s, state_view view) {
        for (std::span<const u32> tie = first_tie(); !tie.empty(); tie = first_tie()) {
            const copy_cells classes = classes_in({tie.begin(), tie.end()}, s, view);
            if (classes.size() == 1) {
                single_out(classes[0], s, view);
                continue;
            }
            const std::vector<u64> colours = scales_.colours;
            for (const std::vector<u32>& each : classes) {
                scales_.colours = colours;
                single_out(each, s, view);
                break_ties(s, view);
            }
            return;
        }
        key_.clear();
        append_key(s, view, sorting(), key_);
        if (!least_key_.empty() && key_ >= least_key_) return;
        least_key_.swap(key_);
        least_ = to_;
    }

    /// Gives each of some interchangeable copies a colour of its own.
    void single_out(const std::vector<u32>& copies, const State& s, state_view view) {
        for (std::size_t k = 0; k < copies.size(); ++k)
            scales_.colours[copies[k]] = mix(scales_.colours[copies[k]] + k + 3);
        refine(s, view);
    }

    const copy_action_plan& acting_;
    budget& payer_;
    copy_scales scales_;
    copy_cells sorted_;
    copy_order to_, least_;
    copy_order rotation_;  // the identity, between uses
    std::vector<u64> key_, own_key_, least_key_;
    State scratch_;
};

}  // namespace semper::detail
