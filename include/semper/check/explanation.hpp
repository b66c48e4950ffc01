// Says which part of a property a counterexample breaks, and at which step that obligation arose.
//
// The property is evaluated along the trace in three values, as a finite trace leaves the future open. Then the
// blame goes down from the top: to the first conjunct that is false, to the first step at which `G` fails, and so on.
#pragma once

#include <semper/check/property.hpp>
#include <semper/check/recording.hpp>
#include <semper/check/result.hpp>
#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/conditions.hpp>

#include <algorithm>
#include <utility>

namespace semper::detail {

/// Knows what labelling has found out about the states of a trace.
class label_source {
public:
    label_source() = default;
    label_source(const label_source&) = delete;
    label_source& operator=(const label_source&) = delete;

    /// Sets each `values[i]` to 0 or 2 if it knows whether the state formula `f` is false or true at step i.
    virtual void refine(const node& f, buffer<u8>& values) = 0;

protected:
    ~label_source() = default;
};

class explanation {
public:
    /// `labels` may be null.
    explanation(space& model, recording& run, ending end, label_source* labels)
        : space_(model), run_(run), labels_(labels), size_(run.states.size() - (run.loop != unlimited ? 1 : 0)),
          after_last_(end != ending::cut_short ? size_ - 1 : run.loop), ends_(end != ending::cut_short) {}

    /// `property` is false on the trace.
    SEMPER_COLD void write(const node& property, outcome& out) {
        const node *f = &property, *trigger = nullptr;
        std::size_t step = 0;
        for (const node* part = nullptr; (part = culprit(*f, step)) != nullptr; f = part) {
            if (f->what == op::implication) trigger = f->operands[0].get();
            else if (f->what != op::conjunction && f->what != op::all_paths) trigger = nullptr;
            if (trigger != nullptr && part->what == op::always) {  // what matters is where the obligation arose
                f = part;
                break;
            }
        }
        if (f == &property) return;
        out.for_report.blamed_step = step;
        std::string& text = out.for_report.explanation = concat({"At step ", step, ", "});
        if (trigger != nullptr) append(text, {to_text(*trigger, property), " is true, but "});
        append(text, {to_text(*f, property), " is false", is_path_formula(*f) ? " from there on." : "."});
    }

private:
    // In this order, `and` is the least of two values and `or` the greatest.
    static constexpr u8 no = 0, open = 1, yes = 2;
    using values = buffer<u8>;

    /// The operand to blame for `f` being false at `step`, which may move on; or null.
    const node* culprit(const node& f, std::size_t& step) {
        if (f.what == op::implication) return f.operands[1].get();
        if (f.what != op::conjunction && f.what != op::always && f.what != op::all_paths && f.what != op::initially)
            return nullptr;
        for (const node_ptr& each : f.operands) {
            if (is_condition(f) && test(*each, step, 1)[0] == no) return each.get();
            if (is_condition(f)) continue;
            const values along = evaluate(*each);
            for (std::size_t i = step; i < (f.what == op::always ? size_ : step + 1); ++i)
                if (along[i] == no) {
                    step = i;
                    return each.get();
                }
        }
        return nullptr;
    }

    SEMPER_COLD values test(const node& condition, std::size_t first, std::size_t count) {
        values result(space_.payer());
        conditions compiled(space_.payer());
        compiled.add(condition);
        while (result.size() < count) {
            const std::size_t batch = std::min(max_batch, count - result.size());
            space::adopt(run_.states, first + result.size(), batch, run_.real);
            if (compiled.need_successors()) space_.expand(run_.real);
            const u64 passed = compiled.evaluate(0, run_.real, low_bits(batch));
            for (std::size_t i = 0; i < batch; ++i) result.push_back((passed >> i & 1) != 0 ? yes : no);
        }
        return result;
    }

    SEMPER_COLD values evaluate(const node& f) {
        if (is_condition(f)) return test(f, 0, size_);
        values v(space_.payer(), size_, ends_ ? no : open);
        if (f.what == op::atom) {
            for (std::size_t i = 0; i < run_.actions.size(); ++i)
                v[i] = f.atom->test(run_.actions[i], 0, 1) != 0 ? yes : no;
            return v;
        }
        v = evaluate(*f.operands[0]);
        if (is_negated(f, 0))
            for (u8& each : v) each = static_cast<u8>(yes - each);
        if (is_boolean(f.what))
            for (std::size_t i = 1; i < f.operands.size(); ++i) combine(f.what, v, evaluate(*f.operands[i]));
        if (f.what == op::next || is_step_quantifier(f.what)) shift(f.what, v);
        if (f.what > op::next && f.what <= op::release) wait(f, v);
        if (f.what < op::all_paths) return v;
        // One run can refute `A` and prove `E`, and no more.
        for (u8& each : v) each = offers_witness(f, true) ? std::max(each, open) : std::min(each, open);
        if (labels_ != nullptr) labels_->refine(f, v);
        return v;
    }

    static void combine(op what, values& v, const values& other) {
        for (std::size_t i = 0; i < v.size(); ++i) {
            if (what == op::equivalence) v[i] = v[i] == open || other[i] == open ? open : v[i] == other[i] ? yes : no;
            else v[i] = what == op::conjunction ? std::min(v[i], other[i]) : std::max(v[i], other[i]);
        }
    }

    void shift(op what, values& v) const {
        u8 last = after_last_ == unlimited ? open : v[after_last_];
        if (ends_ && what != op::next) last = what == op::all_next ? yes : no;
        for (std::size_t i = size_; i-- > 0;) last = std::exchange(v[i], last);
    }

    /// Backwards, twice, so that a loop's end sees its start.
    void wait(const node& f, values& v) {
        const bool is_unary = f.operands.size() == 1, is_release = f.what == op::release || f.what == op::always;
        const values constant(space_.payer(), size_, is_release ? no : yes);
        const values first = std::move(v), second = is_unary ? values(space_.payer()) : evaluate(*f.operands[1]);
        const values &a = is_unary ? constant : first, &b = is_unary ? first : second;
        v = values(space_.payer(), size_, is_release || f.what == op::weak_until ? yes : no);
        for (int round = 0; round < 2; ++round) {
            u8 later = after_last_ == unlimited ? open : v[after_last_];
            for (std::size_t i = size_; i-- > 0;)
                later = v[i] =
                    is_release ? std::min(b[i], std::max(a[i], later)) : std::max(b[i], std::min(a[i], later));
        }
    }

    space& space_;
    recording& run_;
    label_source* labels_;
    std::size_t size_;
    std::size_t after_last_;  // the step that follows the last, or `unlimited` if that is open
    bool ends_;
};

}  // namespace semper::detail
