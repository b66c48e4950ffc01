// What the shape of a property says: whether it makes sense, and whether it is a mere invariant.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/search/conditions.hpp>

#include <utility>
#include <vector>

namespace semper::detail {

inline bool is_boolean(op what) { return what >= op::negation && what <= op::initially; }
inline bool is_path_operator(op what) { return what >= op::next && what <= op::release; }
inline bool is_quantifier(op what) { return what == op::all_paths || what == op::some_path; }
inline bool is_step_quantifier(op what) { return what == op::all_next || what == op::some_next; }

/// Whether operand `i` counts against its parent. Those of an equivalence count both ways, and this says no.
inline bool is_negated(const node& parent, std::size_t i) {
    return parent.what == op::negation || (parent.what == op::implication && i == 0);
}

/// The first part of `f`, reached through Boolean operators alone, that passes `test`; or null.
SEMPER_SHARED inline const node* find_at_this_step(const node& f, bool (*test)(const node&)) {
    if (!is_boolean(f.what)) return test(f) ? &f : nullptr;
    for (const node_ptr& each : f.operands)
        if (const node* found = is_condition(*each) ? nullptr : find_at_this_step(*each, test)) return found;
    return nullptr;
}

/// Whether `f` speaks of a run, and not of a state.
SEMPER_SHARED inline bool is_path_formula(const node& f) {
    return find_at_this_step(f, [](const node& part) {
               return (part.what == op::atom && part.has_action) || is_path_operator(part.what);
           }) != nullptr;
}

SEMPER_SHARED inline const node* action_at_this_step(const node& f) {
    return find_at_this_step(f, [](const node& part) { return part.what == op::atom && part.has_action; });
}

SEMPER_COLD inline void refuse_lost_step(const node& f, const node& whole) {
    const node* action = action_at_this_step(f);
    const node* branch =
        find_at_this_step(f, [](const node& part) { return part.is_ctl || is_step_quantifier(part.what); });
    if (action != nullptr && branch != nullptr)
        refuse_argument({"the action ", to_text(*action, whole), " is about one step, but ", to_text(*branch, whole),
                         " beside it starts from the state before that step, whichever action follows; use path "
                         "operators, as in G (pay -> X paid) or G (pay -> X EF done)"});
}

/// `is_later` says that `f` lies under a temporal operator, and `is_inner` that its parent is a Boolean one.
SEMPER_COLD inline void validate_part(const node& f, const node& whole, bool is_later, bool is_inner) {
    if (!f.has_initially && !f.has_branching) return;
    if (f.what == op::initially && is_later)
        refuse_argument({"initially has no meaning under a temporal operator: ", to_text(f, whole)});
    if (is_step_quantifier(f.what) && is_path_formula(*f.operands[0]))
        refuse_argument({"EX and AX take a formula about a state, but ", to_text(*f.operands[0], whole),
                         " is about a run or its next action; use path operators, as in G (pay -> X paid)"});
    if (!is_inner) refuse_lost_step(f, whole);
    const bool moves_on = !is_boolean(f.what) && !is_quantifier(f.what);
    for (const node_ptr& each : f.operands) validate_part(*each, whole, is_later || moves_on, is_boolean(f.what));
}

/// Throws `std::invalid_argument` for a property that would not mean what its author thinks.
SEMPER_ENTRY(SHARED) void validate(const node& property) {
    if (property.has_past)
        refuse_argument({"only monitors and random tests take the past-time operators in ", to_text(property),
                         "; say it with future ones, as in !ship W pay for G (ship -> once pay)"});
    if (is_about_now(property)) {
        const std::string text = to_text(property);
        refuse_argument({"the property ", text,
                         " has no temporal operator, so it would test the initial states alone; "
                         "write always(p) or G (",
                         text, ") for an invariant, or initially(p) if that is what you mean"});
    }
    validate_part(property, property, false, false);
}

/// The condition `b` if `f`, or its negation if not `positive`, says that `b` is true in every reachable state.
/// Otherwise null. `on_all_paths` says that a path formula is meant of all runs, and `is_inside` that a `G` is above.
SEMPER_SHARED inline node_ptr invariant_of(const node_ptr& f, bool positive, bool on_all_paths,
                                           bool is_inside = false) {
    if (is_condition(*f)) return !is_inside ? nullptr : positive ? f : make_node(op::negation, f);
    if (f->has_action) return nullptr;
    if (f->what == op::negation) return invariant_of(f->operands[0], !positive, on_all_paths, is_inside);
    if (f->what == (positive ? op::all_paths : op::some_path))
        return invariant_of(f->operands[0], positive, true, is_inside);
    if (f->what == (positive ? op::always : op::eventually))
        return on_all_paths ? invariant_of(f->operands[0], positive, true, true) : nullptr;
    if (f->what != (positive ? op::conjunction : op::disjunction)) return nullptr;
    std::vector<node_ptr> parts;
    for (const node_ptr& each : f->operands) {
        push(parts, invariant_of(each, positive, on_all_paths, is_inside));
        if (!parts.back()) return nullptr;
    }
    return make_chain(op::conjunction, std::move(parts));
}

SEMPER_COLD inline void list_chain(const node_ptr& f, op what, std::vector<node_ptr>& out) {
    if (f->what != what || is_condition(*f)) return push(out, f);
    for (const node_ptr& each : f->operands) list_chain(each, what, out);
}

/// The same formula, with the conditions in each conjunction or disjunction joined into one, in their order. They
/// are then evaluated together, so that one may guard the next, and an automaton reads one bit for them all.
SEMPER_COLD inline node_ptr group_conditions(const node_ptr& f) {
    if (is_condition(*f) || f->operands.empty()) return f;
    std::vector<node_ptr> listed, grouped, others;
    if (is_chain(f->what)) list_chain(f, f->what, listed);
    for (const node_ptr& each : is_chain(f->what) ? listed : f->operands)
        push(is_chain(f->what) && is_condition(*each) ? grouped : others, group_conditions(each));
    std::vector<node_ptr> operands;
    if (!grouped.empty()) push(operands, make_chain(f->what, std::move(grouped)));
    for (node_ptr& each : others) push(operands, std::move(each));
    const std::shared_ptr<node> made = new_node(f->what, std::move(operands), f->is_ctl);
    made->written = f->written;
    return made;
}

/// Whether a part of the state formula `f`, or of its negation, says that some run exists.
SEMPER_SHARED inline bool offers_witness(const node& f, bool positive) {
    if (!f.has_branching || f.what == op::equivalence || f.what >= op::previously) return false;
    if (!is_boolean(f.what)) return (f.what == op::some_path || f.what == op::some_next) == positive;
    for (std::size_t i = 0; i < f.operands.size(); ++i)
        if (offers_witness(*f.operands[i], positive != is_negated(f, i))) return true;
    return false;
}

}  // namespace semper::detail
