// Compares the transitions from a state with those from a renumbering of it.
#pragma once

#include <semper/core/print.hpp>
#include <semper/model/transition_list.hpp>
#include <semper/search/orbit_finder.hpp>
#include <semper/search/route.hpp>
#include <semper/search/row_matcher.hpp>
#include <semper/search/step_views.hpp>
#include <semper/search/symmetry_setup.hpp>

#include <optional>
#include <string>
#include <vector>

namespace semper::detail {

/// Whether two arrangements differ in what the model does, or only in what the property and the fairness see.
enum class difference : u8 { nothing, observed, in_model };

/// For one thread.
template <class Model>
class step_comparer {
    using state = typename Model::state;

public:
    step_comparer(const symmetry_setup<Model>& setup, budget& payer)
        : orbits(setup.acting, setup.sample, payer), setup_(setup), payer_(payer), other_(setup.sample) {
        if constexpr (has_step_views<Model>) {
            const schema* shared = nullptr;
            if constexpr (requires { other_.shared; }) shared = detail::ref_to(other_.shared).type;
            views.emplace(setup.system.wires(), setup.component_copies, setup.acting.plan, shared);
        }
    }

    orbit_finder<state, view_depth<Model>> orbits;
    std::optional<step_views> views;  ///< For program graphs.

    /// Takes up the transitions that `compare` starts from. `s` must stay in place.
    void load(const state& s, const step_set& set) {
        source_ = &s;
        set_ = set;
        list(s, set, own_);
        expect_own(true);
    }

    difference compare(const copy_order& to) {
        payer_.spend(1 + own_.steps.size());
        orbits.renumber(*source_, other_, to);
        thrown_.clear();
        try {
            list(other_, set_.renumbered(to), theirs_);
        } catch (...) {
            thrown_ = current_cause(payer_);
            return difference::in_model;
        }
        renumber_back(to);
        if (agree(true)) return difference::nothing;
        expect_own(false);
        const difference found = agree(false) ? difference::observed : difference::in_model;
        expect_own(true);
        return found;
    }

    /// Appends all but the target of a transition that a renumbering must keep.
    void append_marks(const typename Model::action& taken, bool is_cut, bool with_tests, std::vector<u64>& out) const {
        const bool is_optional = detail::is_optional_in(setup_.system, taken);
        const u64 flags = (is_cut ? 1U : 0U) | (is_optional ? 2U : 0U);
        out.push_back(flags);
        for (std::size_t t = is_optional ? setup_.constraints : 0; with_tests && t < setup_.tests.size(); ++t) {
            if (t % 62 == 0 && t > 0) out.push_back(0);
            out.back() |= setup_.tests[t]->test(detail::erased_address(taken), 0, 1) << (2 + t % 62);
        }
    }

    /// Two states that differ `in_model`, as `first` and its renumbering by a swap do, and how they differ.
    SEMPER_COLD std::string difference_text(state first, step_set set, const copy_order& swap) {
        load(first, set);
        compare(swap);
        if (thrown_.empty() && missing_ == unlimited) {
            detail::overwrite(first, other_);
            load(first, set.renumbered(swap));
            compare(swap);
        }
        std::string out =
            concat({"  first:  ", setup_.state_text(first), "\n  second: ", setup_.state_text(other_), "\n"});
        if (!thrown_.empty()) return concat({out, "Only in the second, ", thrown_, "."});
        if (missing_ >= own_.steps.size()) return concat({out, "Only the first is final."});
        const auto& step = own_.steps[missing_];
        append(out, {"The first has the ", detail::is_optional_in(setup_.system, step.action) ? "optional " : "",
                     "step ", to_text(value_ref{setup_.schemas.action, detail::erased_address(step.action)})});
        if (step.is_cut) return concat({out, ", which leaves the bound, and the second has none like it."});
        orbits.renumber(step.target, other_, swap);
        return concat({out, ", so the second should have one like it, to\n          ", setup_.state_text(other_)});
    }

private:
    struct behaviour {
        transition_list<Model> steps;
        bool ends_well = false;
    };

    void list(const state& s, [[maybe_unused]] const step_set& set, behaviour& out) const {
        out.ends_well = false;
        if constexpr (has_step_views<Model>)
            if (set.process != none) {
                out.steps.clear();
                const auto sink = [&](const graph_action& taken, const auto& effect) {
                    if (views->partner_in(taken) == set.partner) out.steps.add(s, taken, effect);
                };
                return setup_.system.successors_of(s, set.process, relay_step<Model, decltype(sink)>{sink});
            }
        out.steps.fill(setup_.system, s);
        if constexpr (has_final_states<Model>) {
            for (std::size_t i = 0; i < out.steps.size(); ++i)
                if (!detail::is_optional_in(setup_.system, out.steps[i].action)) return;
            out.ends_well = setup_.system.is_final(s);
        }
    }

    void expect_own(bool with_tests) {
        rows_.start(own_.steps.size());
        for (std::size_t i = 0; i < own_.steps.size(); ++i) {
            append_marks(own_.steps[i].action, own_.steps[i].is_cut, with_tests, rows_.words);
            detail::append_image(own_.steps[i].target, rows_.words, payer_);
            rows_.expect(i);
        }
    }

    /// Takes the other state's successors to the numbering of our own, whose rows then serve every arrangement.
    void renumber_back(const copy_order& to) {
        invert(to, back_);
        while (returned_.size() < theirs_.steps.size()) returned_.push_back({other_});
        for (std::size_t i = 0; i < theirs_.steps.size(); ++i)
            orbits.renumber(theirs_.steps[i].target, returned_[i].value, back_);
    }

    bool agree(bool with_tests) {
        rows_.unmatch();
        bool all = own_.ends_well == theirs_.ends_well;
        for (std::size_t i = 0; i < theirs_.steps.size(); ++i) {
            append_marks(theirs_.steps[i].action, theirs_.steps[i].is_cut, with_tests, rows_.words);
            detail::append_image(returned_[i].value, rows_.words, payer_);
            all = rows_.match() && all;
        }
        missing_ = rows_.unmatched();
        if (missing_ == unlimited && own_.ends_well && theirs_.steps.size() == own_.steps.size() && !theirs_.ends_well)
            missing_ = own_.steps.size();
        return all && missing_ == unlimited;
    }

    const symmetry_setup<Model>& setup_;
    budget& payer_;
    const state* source_ = nullptr;
    step_set set_{};
    behaviour own_, theirs_;
    state other_;
    copy_order back_;
    std::vector<boxed_value<state>> returned_;
    row_matcher rows_;
    std::size_t missing_ = unlimited;  // one of `own_` with no match; its size stands for being final
    std::string thrown_;
};

}  // namespace semper::detail
