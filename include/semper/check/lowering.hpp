// Turns a property, or any part of it, into LTL over propositions that a state graph can answer.
//
// The question is always whether some fair run satisfies the result. So an inner `E` can be dropped wherever its run
// may simply continue the outer one: `E F (p & E G q)` is `E F (p & G q)`. That lets the on-the-fly search check much
// of CTL, such as `AG (p -> AF q)`, and gives the rest of CTL counterexamples that go on into the inner operators.
// Any other branching subformula becomes a proposition, which labelling must supply. So does a past-time one.
#pragma once

#include <semper/check/property.hpp>
#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/ltl.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/move_table.hpp>
#include <semper/search/state_graph.hpp>

#include <utility>

namespace semper::detail {

/// A formula of LTL, and the branching subformulas that it treats as propositions.
struct lowered {
    struct placeholder {
        const node* f;
        u32 proposition;
        bool positive;  ///< The proposition occurs only positively, and stands for `f` or else for its negation.
    };

    u32 formula;
    buffer<placeholder> placeholders;
};

class lowering {
public:
    /// Gives the expander the conditions and action tests of `property`, which is grouped, and outlives this.
    SEMPER_COLD lowering(const node& property, expander& with)
        : formulas(with.model.payer()), meanings(with.model.payer()), with_(with), leaves_(with.model.payer()),
          done_(with.model.payer()), results_(with.model.payer()), placeholders_(with.model.payer()) {
        for (const meaning fixed : {meaning{none, true}, meaning{state_graph::labelled, false}}) {
            number_of(leaves_, nullptr, meanings.size());
            meanings.push_back(fixed);
        }
        declare(property);
    }

    ltl formulas;
    buffer<meaning> meanings;  ///< By proposition. A placeholder's is for the caller to set.

    /// What a condition without a negation on top, or an action atom, stands for.
    meaning meaning_of(const node& leaf) { return meanings[proposition(leaf)]; }

    /// `f`, or its negation. With `continues`, an `E` is dropped where it can be.
    SEMPER_COLD lowered lower(const node& f, bool positive, bool continues) {
        done_ = interner<u64>(payer());
        results_.clear();
        const u32 formula = visit(f, positive, continues);
        return {formula, std::exchange(placeholders_, buffer<lowered::placeholder>(payer()))};
    }

    /// Every run satisfies it, but no finite path settles it.
    u32 whole_run() { return formulas.always(formulas.literal(arrived, true)); }

    static bool is_leaf(const node& f) { return f.what == op::atom || (is_condition(f) && f.what != op::negation); }

private:
    // The first propositions: `moves` is true wherever a run takes some action, and `arrived` in every state.
    static constexpr u32 moves = 0, arrived = 1;

    [[nodiscard]] budget& payer() const { return meanings.payer(); }

    SEMPER_COLD void declare(const node& f) {
        if (is_leaf(f)) proposition(f);
        else
            for (const node_ptr& each : f.operands) declare(*each);
    }

    SEMPER_COLD u32 proposition(const node& leaf) {
        const u32 number =
            number_of(leaves_, leaf.what == op::atom ? static_cast<const void*>(leaf.atom.get()) : &leaf);
        if (number < meanings.size()) return number;
        if (leaf.has_action) meanings.push_back({with_.actions.add(*leaf.atom), true});
        else meanings.push_back({state_graph::first_condition + with_.tests.add(leaf), false});
        return number;
    }

    SEMPER_COLD u32 visit(const node& f, bool positive, bool continues) {
        if (f.what == op::top || f.what == op::bottom) return (f.what == op::top) == positive ? ltl::top : ltl::bottom;
        if (is_leaf(f)) return formulas.literal(proposition(f), positive);
        const u32 number = number_of(done_, &f, (positive ? 1U : 0U) + (continues && f.has_branching ? 2U : 0U));
        if (number == results_.size()) {
            results_.push_back(none);
            const u32 made = is_boolean(f.what)      ? boolean(f, positive, continues)
                             : f.what <= op::release ? temporal(f, positive, continues)
                                                     : branching(f, positive, continues);
            results_[number] = made;
        }
        return results_[number];
    }

    u32 boolean(const node& f, bool positive, bool continues) {
        if (f.what == op::equivalence) {
            const auto half = [&](bool left) {
                const u32 first = visit(*f.operands[0], left, false);
                return formulas.both(first, visit(*f.operands[1], left == positive, false));
            };
            const u32 first = half(true);
            return formulas.either(first, half(false));
        }
        const bool needs_all = (f.what == op::conjunction) == positive;
        const std::size_t heir = needs_all && continues && f.has_branching ? choose_heir(f, positive) : unlimited;
        buffer<u32> parts(payer());
        for (std::size_t i = 0; i < f.operands.size(); ++i)
            parts.push_back(visit(*f.operands[i], positive != is_negated(f, i), needs_all ? i == heir : continues));
        return needs_all ? formulas.all_of(parts) : formulas.any_of(parts);
    }

    /// Of the operands of a conjunction, one may have the rest of the run to itself, if no other speaks of it.
    static std::size_t choose_heir(const node& f, bool positive) {
        std::size_t about_run = unlimited, witnessed = unlimited;
        for (std::size_t i = f.operands.size(); i-- > 0;) {
            if (!is_path_formula(*f.operands[i])) {
                if (offers_witness(*f.operands[i], positive != is_negated(f, i))) witnessed = i;
            } else if (std::exchange(about_run, i) != unlimited) {
                return unlimited;
            }
        }
        return about_run != unlimited ? about_run : witnessed;
    }

    u32 temporal(const node& f, bool positive, bool continues) {
        const node& first = *f.operands[0];
        if (f.what == op::next) return formulas.next(visit(first, positive, continues));
        if (f.operands.size() == 1)
            return (f.what == op::eventually) == positive ? formulas.eventually(visit(first, positive, continues))
                                                          : formulas.always(visit(first, positive, false));
        // The operand that ends the waiting may have the rest of the run, if the other does not speak of it.
        const node& second = *f.operands[1];
        const bool is_release = (f.what == op::release) == positive;
        continues = continues && !is_path_formula(is_release ? second : first);
        const u32 a = visit(first, positive, continues && is_release);
        const u32 b = visit(second, positive, continues && !is_release);
        if (f.what == op::weak_until) return positive ? formulas.weak_until(a, b) : formulas.strong_release(a, b);
        return is_release ? formulas.release(a, b) : formulas.until(a, b);
    }

    u32 branching(const node& f, bool positive, bool continues) {
        if (continues && offers_witness(f, positive)) {
            const u32 inner = visit(*f.operands[0], positive, true);
            if (is_quantifier(f.what)) return inner;
            // `X true` would be simplified away, and leave the trace without the step that it is to show.
            const u32 after = formulas.both(formulas.literal(arrived, true), inner);
            return formulas.both(formulas.literal(moves, true), formulas.next(after));
        }
        const u32 number = number_of(leaves_, &f, positive ? 1 : 2);
        if (number == meanings.size()) meanings.push_back({none, false});
        placeholders_.push_back({&f, number, positive});
        return formulas.literal(number, true);
    }

    expander& with_;
    interner<u64> leaves_;  // numbers the propositions
    interner<u64> done_;
    buffer<u32> results_;  // by the numbers of `done_`
    buffer<lowered::placeholder> placeholders_;
};

}  // namespace semper::detail
