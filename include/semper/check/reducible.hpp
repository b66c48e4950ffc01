// Whether a property can tell apart runs that partial-order reduction takes for one.
//
// Such runs differ in *idle* steps, which pass no test of actions and change no atom. Without `next`, a formula about
// states cannot see those (Lamport, What good is temporal logic?, 1983). One about actions may: `G F does(a)` cannot,
// but `F G does(a)` can. So each subformula is classed by its value at an idle step, against that at the step after.
#pragma once

#include <semper/check/property.hpp>
#include <semper/check/warnings.hpp>
#include <semper/core/base.hpp>
#include <semper/logic/syntax.hpp>

namespace semper::detail {

class reducibility {
public:
    SEMPER_COLD explicit reducibility(const node& property) {
        if (is_path_formula(property)) on_all_runs(property, true);
        else at_start(property, true);
    }

    /// Why it cannot be reduced, or null.
    const char* obstacle = nullptr;
    /// Whether every run that decides it has a prefix that does, so that weak and strong fairness change nothing.
    bool is_finite = true;
    /// Whether a proof for all runs is one for the fair runs too, with the same warnings.
    bool is_universal = true;

private:
    // At an idle step a formula is: at most what it is after, at least that, false, true.
    static constexpr unsigned at_most = 1, at_least = 2, same = 3, is_false = 4 | at_most, is_true = 8 | at_least;

    static unsigned negated(unsigned c) { return (c & 5) << 1 | (c & 10) >> 1; }
    static unsigned both(unsigned a, unsigned b) { return (a & b) | (((a | b) & 4) != 0 ? is_false : 0); }
    static unsigned either(unsigned a, unsigned b) { return negated(both(negated(a), negated(b))); }

    /// Each initial state keeps its runs, so any Boolean mix of quantified formulas keeps its value there.
    SEMPER_COLD void at_start(const node& f, bool is_claimed) {
        if (is_condition(f)) return;
        if (!is_claimed || f.what == op::some_path) is_universal = false;
        if (!is_boolean(f.what)) return on_all_runs(f, f.what != op::some_path);
        for (const node_ptr& each : f.operands) at_start(*each, is_claimed && is_chain(f.what));
    }

    SEMPER_COLD void on_all_runs(const node& f, bool positive) {
        if ((visit(f, positive, true) & same) != same) refuse_actions();
    }

    void refuse_actions() { refuse("the property's tests of actions could notice steps that it does not name"); }
    void refuse(const char* why) { obstacle = obstacle != nullptr ? obstacle : why; }

    /// `f`, or its negation, is claimed of all runs. With `is_linear`, an `A` here could be dropped.
    SEMPER_COLD unsigned visit(const node& f, bool positive, bool is_linear) {
        if (f.what == op::atom && f.has_successor_atom) refuse("the property asks what is enabled");
        // A step that is taken early may make a run reach its deadlock sooner, but never later.
        if (f.what == op::deadlock && positive) refuse("the property counts on a deadlock");
        if (f.what == op::next || is_step_quantifier(f.what)) refuse("the property speaks of the next step");
        if (f.operands.empty() || obstacle != nullptr) return f.has_action ? is_false : same;
        if (is_boolean(f.what)) return boolean(f, positive, is_linear);
        if (is_quantifier(f.what)) {
            if (!is_linear || (f.what == op::all_paths) != positive) refuse("the property needs the branching of runs");
            return visit(*f.operands[0], positive, true);
        }
        const bool is_dual = f.what == op::always || f.what == op::release;
        const bool must_end = (f.what == op::eventually || f.what == op::until) == positive;
        is_finite = is_finite && !must_end;
        const unsigned last = visit(*f.operands.back(), positive, is_linear && f.operands.size() == 1 && !must_end);
        const unsigned first = f.operands.size() == 1 ? 15 : visit(*f.operands[0], positive, false);
        // `a U b` at an idle step is `b | (a & what it is after)`.
        const unsigned waits = is_dual ? negated(first) : first, ends = is_dual ? negated(last) : last;
        if ((last & first & same) != same && ((waits & 8) == 0 || (ends & at_most) == 0)) refuse_actions();
        return same;
    }

    SEMPER_COLD unsigned boolean(const node& f, bool positive, bool is_linear) {
        if (f.what == op::equivalence) {
            if (mentions_deadlock(f)) refuse("the property counts on a deadlock");
            if (f.has_path_operator) is_finite = false;
            const unsigned a = visit(*f.operands[0], positive, false), b = visit(*f.operands[1], positive, false);
            return either(both(a, b), both(negated(a), negated(b)));
        }
        if (f.what == op::implication && f.operands[0]->has_path_operator) is_universal = false;  // for its trigger
        std::size_t about_runs = 0;
        for (const node_ptr& each : f.operands) about_runs += is_condition(*each) ? 0U : 1U;
        is_linear = is_linear && (about_runs <= 1 || (f.what == op::conjunction) == positive);
        unsigned all = 0;
        for (std::size_t i = 0; i < f.operands.size(); ++i) {
            unsigned part = visit(*f.operands[i], positive != is_negated(f, i), is_linear);
            if (is_negated(f, i)) part = negated(part);
            all = i == 0 ? part : f.what == op::conjunction ? both(all, part) : either(all, part);
        }
        return all;
    }
};

}  // namespace semper::detail
