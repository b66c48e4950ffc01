// The parts of a property that one state decides, evaluated for a batch of states at once, a bit each.
//
// `&&`, `||` and implication stop early for each state as they do in C++, so one predicate may guard another.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/space.hpp>

namespace semper::detail {

inline bool is_condition(const node& f) { return !f.has_action && !f.has_path_operator && !f.has_branching; }

class conditions {
public:
    explicit conditions(budget& payer) : terms_(payer), roots_(payer) {}

    [[nodiscard]] u32 size() const { return roots_.count(); }
    /// Whether `evaluate` needs the batch expanded, and whether with its actions.
    [[nodiscard]] bool need_successors() const { return need_successors_; }
    [[nodiscard]] bool need_actions() const { return need_actions_; }
    [[nodiscard]] const node& operator[](u32 condition) const { return *terms_[roots_[condition]].source; }

    /// `f` must outlive this.
    u32 add(const node& f) {
        roots_.push_back(terms_.count());
        flatten(f);
        return size() - 1;
    }

    /// The sources among `care` that satisfy a condition.
    u64 evaluate(u32 condition, const bench& on, u64 care) { return value(roots_[condition], on, care); }

    /// Whether the left side of each implication has been true in some state.
    [[nodiscard]] bool have_all_fired() const {
        bool all = true;
        for (const term& each : terms_) all = all && (each.what != op::implication || each.fired);
        return all;
    }

    /// `other` has the same conditions.
    void note_fired(const conditions& other) {
        for (std::size_t i = 0; i < terms_.size(); ++i) terms_[i].fired = terms_[i].fired || other.terms_[i].fired;
    }

    /// Numbers the nodes of the implications whose left side has.
    SEMPER_COLD void list_fired(interner<u64>& out) const {
        for (const term& each : terms_)
            if (each.fired) number_of(out, each.source);
    }

private:
    /// The tree in prefix order.
    struct term {
        const node* source;
        u32 end;  // of this term's operands
        op what;
        bool fired;
    };

    SEMPER_SHARED void flatten(const node& f) {
        const u32 at = terms_.count();
        terms_.push_back({&f, 0, f.what, false});
        need_successors_ = need_successors_ || f.has_successor_atom;
        need_actions_ = need_actions_ || (f.what == op::atom && f.has_successor_atom);
        for (const node_ptr& operand : f.operands) flatten(*operand);
        terms_[at].end = terms_.count();
    }

    SEMPER_SHARED u64 value(u32 at, const bench& on, u64 care) {
        term& t = terms_[at];
        if (care == 0) return 0;
        switch (t.what) {
        case op::bottom: return 0;
        case op::top: return care;
        case op::deadlock: return care & on.deadlocked;
        case op::atom:
            if (t.source->has_successor_atom) return enabling(*t.source->atom, on, care);
            return t.source->atom->test(on.sources[0], on.sources.stride(), care);
        case op::conjunction:
        case op::disjunction: {
            const u64 all = care, flip = t.what == op::disjunction ? ~u64{0} : 0;
            for (u32 next = at + 1; next < t.end; next = terms_[next].end) care &= value(next, on, care) ^ flip;
            return care ^ (all & flip);
        }
        default: break;
        }
        const u64 left = value(at + 1, on, care);
        if (t.what == op::negation) return care & ~left;
        if (t.what == op::initially) return left;
        if (t.what == op::equivalence) return care & ~(left ^ value(terms_[at + 1].end, on, care));
        t.fired = t.fired || left != 0;
        return (care & ~left) | value(terms_[at + 1].end, on, left);
    }

    static u64 enabling(const atom& test, const bench& on, u64 care) {
        u64 result = 0;
        for (; care != 0; care &= care - 1) {
            const int i = __builtin_ctzll(care);
            for (std::size_t first = on.starts[i]; first < on.starts[i + 1]; first += 64)
                if (test.test(on.actions[first], on.actions.stride(), low_bits(on.starts[i + 1] - first)) != 0)
                    result |= u64{1} << i;
        }
        return result;
    }

    buffer<term> terms_;
    buffer<u32> roots_;
    bool need_successors_ = false, need_actions_ = false;
};

}  // namespace semper::detail
