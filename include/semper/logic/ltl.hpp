// Makes LTL formulas, and simplifies each as it is made.
//
// The rules come from Somenzi and Bloem (2000), Etessami and Holzmann (2000), and Babiak et al., "LTL to Büchi automata
// translation: fast and more deterministic" (2012). Each stands for its dual too. None makes a formula larger, brings
// `G`, `R` or `W` into a co-safety formula, or lengthens its informative prefixes. Joining n operands costs n log n.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/ltl_table.hpp>

#include <array>
#include <span>
#include <utility>

namespace semper::detail {

/// Once the budget has thrown from a call, the object is fit only to be destroyed.
class ltl : public ltl_table {
public:
    SEMPER_COLD explicit ltl(budget& payer) : ltl_table(payer), stack_(payer), merges_(payer), merged_(payer) {}

    u32 literal(u32 proposition, bool positive) { return make(op::positive, {&proposition, 1}) ^ (positive ? 0 : 1); }

    u32 all_of(std::span<const u32> formulas) { return all_flipped(formulas, 0); }
    u32 any_of(std::span<const u32> formulas) { return all_flipped(formulas, 1) ^ 1; }
    SEMPER_COLD u32 both(u32 a, u32 b) { return all_of(std::array{a, b}); }
    u32 either(u32 a, u32 b) { return both(a ^ 1, b ^ 1) ^ 1; }

    SEMPER_COLD u32 next(u32 f) { return ignores_prefixes(f) ? f : make(op::next, {&f, 1}); }
    u32 always(u32 f) { return eventually(f ^ 1) ^ 1; }
    u32 until(u32 a, u32 b) { return wait(op::until, a, b); }
    u32 weak_until(u32 a, u32 b) { return wait(op::weak_until, a, b); }
    u32 release(u32 a, u32 b) { return until(a ^ 1, b ^ 1) ^ 1; }
    u32 strong_release(u32 a, u32 b) { return weak_until(a ^ 1, b ^ 1) ^ 1; }

    SEMPER_COLD u32 eventually(u32 f) {
        if (is_eventual(f)) return f;
        if (kind(f) == op::next) return next(eventually(right(f)));
        if (kind(f) == op::until) return eventually(right(f));
        if (kind(f) == op::strong_release) return eventually(both(left(f), right(f)));
        if (kind(f) == op::any) {  // F(a | b U c) = F(a | c)
            const std::size_t base = stack_.size();
            bool changed = false;
            for (const u32 operand : operands(f)) {
                changed = changed || kind(operand) == op::until;
                stack_.push((kind(operand) == op::until ? right(operand) : operand) ^ 1);
            }
            if (changed) return eventually(conjoin(base) ^ 1);
            stack_.resize(base);
        }
        // F(a & s) = F a & s, where s ignores prefixes
        if (const u32 s = part(f, true, true); s != top) return both(eventually(part(f, true, false)), s);
        if (is_always(f)) {  // FG(a | u) = F(G a | u), where u is universal
            const u32 body = right(f) ^ 1;
            if (const u32 e = part(body, false, true); e != top)
                return eventually(both(eventually(part(body, false, false)), e) ^ 1);
        }
        return make(op::until, std::array{top, f});
    }

private:
    /// Operands are compared in pairs only up to this many.
    static constexpr std::size_t narrow = 16;

    /// The shapes of which a conjunction needs only one: `X a`, `G a` and `FG a`.
    enum class shape : u8 { next, always, persistence, other };

    [[nodiscard]] bool ignores_prefixes(u32 f) const { return is_eventual(f) && is_universal(f); }
    [[nodiscard]] bool is_always(u32 f) const { return kind(f) == op::release && left(f) == bottom; }

    [[nodiscard]] SEMPER_COLD shape shape_of(u32 f) const {
        if (kind(f) == op::next) return shape::next;
        if (is_always(f)) return shape::always;
        return is_always(f ^ 1) && is_always(right(f)) ? shape::persistence : shape::other;
    }

    /// Splits a conjunction into the operands that are eventual (and universal, if asked) and the rest, and gives
    /// the `chosen` or the other part. Any other formula gives true.
    SEMPER_COLD u32 part(u32 f, bool universal, bool chosen) {
        if (kind(f) != op::all) return top;
        const std::size_t base = stack_.size();
        for (const u32 operand : operands(f))
            if ((is_eventual(operand) && (!universal || is_universal(operand))) == chosen) stack_.push(operand);
        return conjoin(base);
    }

    SEMPER_COLD u32 wait(op what, u32 a, u32 b) {
        const bool strong = what == op::until;
        if (implies(a, b) || (strong && is_eventual(b))) return b;
        if (implies(a ^ 1, b)) return strong ? eventually(b) : top;
        if (b == bottom) return always(a);
        if (!strong && is_universal(a)) return either(a, b);
        if (kind(a) == op::next && kind(b) == op::next) return next(wait(what, right(a), right(b)));
        if (is_until(b) && (strong || !is_eventuality(b)) && implies(a, left(b))) return b;
        if (kind(a) == what && right(a) == b) return a;
        return make(what, std::array{a, b});
    }

    SEMPER_COLD u32 all_flipped(std::span<const u32> formulas, u32 flip) {
        const std::size_t base = stack_.size();
        for (const u32 f : formulas) stack_.push(f ^ flip);
        return conjoin(base);
    }

    /// Pops the formulas from `base` on, and gives their conjunction.
    SEMPER_COLD u32 conjoin(std::size_t base) {
        u32 result = bottom;
        if (flatten(base) && drop_implied(base)) {
            for (const shape each : {shape::next, shape::always, shape::persistence})
                if (merge(base, each)) return conjoin(base);
            const std::span<const u32> rest = stack_.from(base);
            if (rest.size() > 1) result = make(op::all, rest);
            else result = rest.empty() ? top : rest[0];
        }
        stack_.resize(base);
        return result;
    }

    /// Leaves a set with no conjunction or constant in it. False if it is contradictory.
    SEMPER_COLD bool flatten(std::size_t base) {
        std::size_t kept = base;
        for (std::size_t i = base; i < stack_.size(); ++i) {
            const u32 f = stack_[i];
            payer().spend();
            if (f == bottom) return false;
            if (kind(f) == op::all) stack_.append(operands(f));
            else if (f != top) stack_[kept++] = f;
        }
        stack_.resize(kept);
        stack_.make_set(base);
        return !stack_.has_opposites(base);
    }

    /// False if one operand contradicts another.
    SEMPER_COLD bool drop_implied(std::size_t base) {
        if (stack_.size() - base > narrow) return true;
        std::size_t kept = base;
        for (std::size_t i = base; i < stack_.size(); ++i) {
            const u32 f = std::exchange(stack_[i], top);
            bool needed = true;
            for (const u32 other : stack_.from(base)) {
                if (implies(other, f ^ 1)) return false;
                needed = needed && !implies(other, f);
            }
            if (needed) stack_[kept++] = f;
        }
        stack_.resize(kept);
        return true;
    }

    /// If several operands have this shape, puts one in their place.
    SEMPER_COLD bool merge(std::size_t base, shape wanted) {
        const std::size_t end = stack_.size();
        for (std::size_t i = base; i < end; ++i)
            if (shape_of(stack_[i]) == wanted) stack_.push(right(stack_[i]));
        if (stack_.size() - end < 2) {
            stack_.resize(end);
            return false;
        }
        // Remembered, because operands that share subformulas would repeat the work at every level.
        const u32 request = merges_.intern(stack_.from(end));
        merged_.resize(merges_.size(), none);
        if (merged_[request] == none) {
            const u32 conjunction = conjoin(end);
            merged_[request] = conjunction;
        }
        stack_.resize(end);
        for (std::size_t i = base; i < end; ++i)
            if (shape_of(stack_[i]) == wanted) stack_[i] = top;
        const u32 body = merged_[request];
        if (wanted == shape::next) stack_.push(next(body));
        else stack_.push(wanted == shape::always ? always(body) : eventually(body));
        return true;
    }

    number_stack stack_;
    interner<u32> merges_;
    buffer<u32> merged_;
};

}  // namespace semper::detail
