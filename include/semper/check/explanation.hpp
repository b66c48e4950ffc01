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

    /// Whether the trace shows `f` to be true at its start, or the condition `f` at its end.
    SEMPER_COLD bool confirms(const node& f) { return evaluate(f)[0] == yes; }
    SEMPER_COLD bool ends_in(const node& f) { return test(f, size_ - 1, 1)[0] == yes; }

    /// `property` is false on the trace. It is the property of `out`, in the form that was searched.
    SEMPER_COLD void write(const node& property, outcome& out) {
        const node *f = &property, *trigger = nullptr;
        std::size_t step = 0, arose = 0;
        for (const node* part = nullptr; (part = culprit(*f, step)) != nullptr; f = part) {
            if (f->what == op::implication) trigger = f->operands[0].get();
            if (f->what == op::implication || trigger == nullptr) arose = step;
        }
        const node& whole = *out.for_report.property;
        const bool is_awaited = f->what == op::eventually;
        const bool is_lasting =
            find_at_this_step(*f, [](const node& part) { return is_path_operator(part.what); }) != nullptr;
        if (f == &property && !is_awaited) return;
        std::string& text = out.for_report.explanation;
        if (trigger == nullptr && step == 0 && is_lasting) {
            text = is_awaited ? concat({"On this run, ", to_text(*f->operands[0], whole), " is never true."})
                              : concat({"This run violates ", to_text(*f, whole), "."});
            return;
        }
        out.for_report.blamed_step = arose;
        text = concat({"At ", place(arose, has_action(trigger) || (step == arose && has_action(f))), ", "});
        if (trigger != nullptr) append(text, {to_text(*trigger, whole), " is true, but "});
        if (step != arose) append(text, {"at ", place(step, has_action(f)), ", "});
        if (is_awaited) append(text, {to_text(*f->operands[0], whole), " is never true from there on."});
        else if (is_lasting) append(text, {"the run from there violates ", to_text(*f, whole), "."});
        else append(text, {to_text(*f, whole), " is false."});
    }

private:
    // In this order, `and` is the least of two values and `or` the greatest.
    static constexpr u8 no = 0, open = 1, yes = 2;
    using values = buffer<u8>;

    static bool has_action(const node* f) { return f != nullptr && action_at_this_step(*f) != nullptr; }

    /// An action is true at the step before the line that shows it, which needs saying.
    SEMPER_COLD std::string place(std::size_t step, bool with_action) {
        std::string text = concat({"step ", step});
        if (with_action && step < run_.actions.size())
            append(text, {" (about to take ", to_text(value_ref{&space_.action_schema(), run_.actions[step]}), ")"});
        return text;
    }

    /// The operand to blame for `f` being false at `step`, which may move on; or null.
    const node* culprit(const node& f, std::size_t& step) {
        if (f.what == op::implication) return f.operands[1].get();
        if ((f.what == op::next || f.what == op::all_next) && step + 1 < size_)
            return evaluate(*f.operands[0])[step + 1] == no ? (++step, f.operands[0].get()) : nullptr;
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
