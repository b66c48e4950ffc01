// Makes a property fit to be monitored, and takes it apart into conjuncts that can be watched side by side.
#pragma once

#include <semper/logic/name_table.hpp>
#include <semper/logic/printer.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/run/atom_facts.hpp>
#include <semper/run/monitor_letters.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

SEMPER_COLD inline void refuse_unwatchable(const node& f, const node& whole, bool is_later) {
    if (!f.has_branching && !f.has_initially) return;
    const char* cause = nullptr;
    if (f.what >= op::all_paths && f.what <= op::some_next) cause = "a monitor sees one run, so it cannot judge ";
    if (f.what >= op::previously && f.has_path_operator) cause = "a past-time operator cannot speak of the future: ";
    if (f.what == op::initially && is_later) cause = "initially has no meaning under a temporal operator: ";
    if (cause != nullptr) refuse_argument({cause, to_text(f, whole)});
    for (const node_ptr& each : f.operands) refuse_unwatchable(*each, whole, is_later || f.what > op::initially);
}

/// Lists the operands of a chain, with those that one position decides joined first, in their order. So one may guard
/// the next, and they make one condition.
SEMPER_COLD inline void list_operands(const node_ptr& f, op what, std::vector<node_ptr>& now,
                                      std::vector<node_ptr>& others) {
    if (is_about_now(*f)) push(now, f);
    else if (f->what != what) push(others, f);
    else
        for (const node_ptr& each : f->operands) list_operands(each, what, now, others);
}

SEMPER_COLD inline node_ptr join_conditions(const node_ptr& f) {
    if (is_about_now(*f)) return f;
    std::vector<node_ptr> now, others, operands;
    if (is_chain(f->what)) list_operands(f, f->what, now, others);
    if (!now.empty()) push(operands, make_chain(f->what, std::move(now)));
    for (const node_ptr& each : is_chain(f->what) ? others : f->operands) push(operands, join_conditions(each));
    return new_node(f->what, std::move(operands));
}

/// `G (p && q)` is `G p && G q`.
SEMPER_COLD inline void list_conjuncts(const node_ptr& f, bool is_always, std::vector<node_ptr>& out) {
    if (is_about_now(*f) || (f->what != op::conjunction && f->what != op::always))
        return push(out, is_always ? make_node(op::always, f) : f);
    for (const node_ptr& each : f->operands) list_conjuncts(each, is_always || f->what == op::always, out);
}

/// Without the `A` of `AG p`, which says no more of one run than `G p` does.
SEMPER_COLD inline node_ptr without_quantifier(const node_ptr& f) {
    if (f->what == op::all_paths) return f->operands[0];
    if (f->what != op::conjunction || !f->has_branching) return f;
    std::vector<node_ptr> operands;
    for (const node_ptr& each : f->operands) push(operands, without_quantifier(each));
    return new_node(f->what, std::move(operands));
}

/// Throws `std::invalid_argument` for a property that no monitor can judge, or that would not mean what it seems to.
SEMPER_COLD inline std::vector<node_ptr> conjuncts_of(const node_ptr& property) {
    const node_ptr linear = without_quantifier(property);
    refuse_unwatchable(*linear, *property, false);
    if (!linear->has_path_operator && !linear->has_initially)
        refuse_argument({"the property ", to_text(*property),
                         " would test the first event alone; write always(p) or G (...) for every event, or "
                         "initially(p) if that is what you mean"});
    std::vector<node_ptr> conjuncts;
    list_conjuncts(join_conditions(linear), false, conjuncts);
    return conjuncts;
}

struct conjunct {
    node_ptr formula;
    u32 number;
    u32 family;  ///< The same for all that are linked by the atoms they share.
};

/// Puts each family together, since its members are the likeliest to contradict each other.
SEMPER_COLD inline std::vector<conjunct> in_families(const std::vector<node_ptr>& formulas, atom_facts& facts) {
    std::vector<conjunct> all;
    const auto eldest = [&](u32 i) {
        while (all[i].family != i) i = all[i].family = all[all[i].family].family;
        return i;
    };
    name_table atoms;
    std::vector<u32> first_users;
    for (u32 own = 0; own < formulas.size(); ++own) {
        all.push_back({formulas[own], own, own});
        std::vector<const node*> leaves;
        list_leaves(*formulas[own], leaves);
        for (const node* leaf : leaves) {
            const atom_facts::test last = facts.of(*leaf).tests.back();
            const u32 number = atoms.add(concat({last.variable, " ", static_cast<u64>(last.constant)}));
            if (number == first_users.size()) first_users.push_back(own);
            const u32 one = eldest(first_users[number]), other = eldest(own);
            all[std::max(one, other)].family = std::min(one, other);
        }
    }
    for (conjunct& each : all) each.family = all[each.family].family;
    std::sort(all.begin(), all.end(), [](const conjunct& a, const conjunct& b) {
        return a.family != b.family ? a.family < b.family : a.number < b.number;
    });
    return all;
}

/// The border between families that is nearest the middle, or else the middle.
inline std::size_t place_to_cut(std::span<const conjunct> all) {
    const std::size_t middle = all.size() / 2;
    for (std::size_t away = 0; away <= middle; ++away)
        for (const std::size_t at : {middle - away, middle + away})
            if (at > 0 && at < all.size() && all[at - 1].family != all[at].family) return at;
    return middle;
}

}  // namespace semper::detail
