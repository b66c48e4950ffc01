// A formula as its author wrote it: an immutable tree, free of the model's types.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// A test of one state, or of one action.
class atom {
public:
    enum class kind : u8 {
        state,    ///< `test` takes states.
        action,   ///< `test` takes actions; the atom is true where the run is about to take one that passes.
        enabled,  ///< `test` takes actions; the atom is true in a state that offers one that passes.
    };

    explicit atom(kind what) : about(what) {}
    atom(const atom&) = delete;
    atom& operator=(const atom&) = delete;
    virtual ~atom() = default;

    /// Tests up to 64 values, which lie `stride` bytes apart. Bit i of the result is set if bit i of `care` is, and
    /// value i passes. It must not look at the other values.
    [[nodiscard]] virtual u64 test(const void* values, std::size_t stride, u64 care) const = 0;

    /// Appends the atom as text spells it. An unnamed predicate appends where it was written, or nothing.
    virtual void print(std::string& out) const = 0;

    kind about;
    /// How the printed text stands in a formula.
    enum class form : u8 { word, comparison, unnamed } shape = form::word;

    /// What the atom is made of. Monitors tell from it which atoms exclude or repeat each other.
    struct source {
        enum class kind : u8 {
            unknown,
            alias,       ///< It tests as the atom at `address` does.
            comparison,  ///< It is a `comparison_atom`.
            value,       ///< It passes only the action at `address`.
            predicate,
        } what = kind::unknown;
        const void* address = nullptr;
        /// If not null, two atoms with this `type` and the same `size` bytes at `address` test alike.
        const void* type = nullptr;
        std::size_t size = 0;
    } origin;

    /// How much of a composed model's state the atom reads. Partial-order reduction tells from it which steps matter.
    struct extent {
        enum class kind : u8 {
            unknown,
            one_part,  ///< One of the composed models, and any state may be tested.
            leaf,      ///< The composed model numbered `leaf`, through a predicate that may need a guard.
            subjects,  ///< It is a `graph_atom`.
            members,   ///< It is a `counting_atom`.
        } what = kind::unknown;
        u32 leaf = 0;
        u32 leaves = 0;  ///< How many models it takes to be composed, or 0 for any number.
    } reads;
};

/// The atom that does the work of `test`.
inline const atom& without_aliases(const atom& test) {
    const atom* own = &test;
    while (own->origin.what == atom::source::kind::alias) own = static_cast<const atom*>(own->origin.address);
    return *own;
}

enum class op : u8 {
    top,
    bottom,
    atom,
    deadlock,
    deferred,  ///< Gets its meaning from the model, in `bind`.
    negation,
    conjunction,  ///< Of two operands or more, evaluated from left to right.
    disjunction,
    implication,
    equivalence,
    initially,
    next,
    always,
    eventually,
    until,
    weak_until,
    release,
    all_paths,  ///< `A`
    some_path,  ///< `E`
    all_next,   ///< `AX`: every real successor
    some_next,  ///< `EX`
    previously,
    once,
    historically,
    since,
};

/// The most levels, and the most nodes, that a user's formula may have. So any pass may simply recurse.
inline constexpr u32 max_formula_depth = 1000;
inline constexpr u64 max_formula_size = 10'000'000;

struct node;
using node_ptr = std::shared_ptr<const node>;

class deferred_text;

struct node {
    op what = op::top;
    /// For `all_paths` and `some_path`: written as one CTL operator with the operand's own (`AG`, `A[p U q]`, `E<>`).
    bool is_ctl = false;
    /// Whether the tree has an action atom, an `enabled` or `deadlock` atom, a path operator (`next` to `release`),
    /// or a branching operator, at any depth.
    bool has_action = false, has_successor_atom = false, has_path_operator = false, has_branching = false;
    /// Whether it has a past-time operator. Then `has_branching` is set too, so that whatever takes LTL refuses it.
    bool has_past = false;
    /// Whether it has `initially`, or text that is not bound yet, at any depth.
    bool has_initially = false, has_deferred = false;
    u32 depth = 0;  ///< The most operators above any leaf. The two nodes of a CTL operator count as one.
    u64 size = 1;   ///< The number of nodes, where a shared subtree counts each time it occurs.
    std::vector<node_ptr> operands;
    std::shared_ptr<const detail::atom> atom;
    /// For `deferred`, whose one operand is the text as far as it can be read without a model.
    std::shared_ptr<const deferred_text> text;
    /// What the author wrote, and reports print, if this is a rewriting. There `deferred` with no text is `observed`.
    node_ptr written;

    node() = default;
    node(const node&) = default;
    node& operator=(const node&) = default;
    /// The vector's own destructor would take half as much stack again for each level, at -O0.
    ~node() {
        for (node_ptr& each : operands) const node_ptr released = std::move(each);
    }
};

inline bool is_chain(op what) { return what == op::conjunction || what == op::disjunction; }
inline bool is_until(op what) { return (what >= op::until && what <= op::release) || what == op::since; }

/// Whether it has no temporal operator, so that one state and the action taken from it settle it.
inline bool is_about_now(const node& f) { return !f.has_path_operator && !f.has_branching && !f.has_initially; }

/// A node with exactly these operands, and the flags that follow from them.
SEMPER_ENTRY(SHARED) std::shared_ptr<node> new_node(op what, std::vector<node_ptr>&& operands, bool is_ctl = false) {
    auto made = std::make_shared<node>();
    node& n = *made;
    n.what = what;
    n.is_ctl = is_ctl;
    n.has_successor_atom = what == op::deadlock;
    n.has_path_operator = what >= op::next && what <= op::release;
    n.has_branching = what >= op::all_paths;
    n.has_past = what >= op::previously;
    n.has_initially = what == op::initially;
    n.has_deferred = what == op::deferred;
    n.operands.swap(operands);
    for (const node_ptr& each : n.operands) {
        n.has_action |= each->has_action;
        n.has_successor_atom |= each->has_successor_atom;
        n.has_path_operator |= each->has_path_operator;
        n.has_branching |= each->has_branching;
        n.has_past |= each->has_past;
        n.has_initially |= each->has_initially;
        n.has_deferred |= each->has_deferred;
        n.depth = std::max(n.depth, each->depth + (is_ctl || what == op::deferred ? 0 : 1));
        n.size += each->size;
    }
    return made;
}

SEMPER_ENTRY(SHARED) void push(std::vector<node_ptr>& list, node_ptr last) { list.push_back(std::move(last)); }

/// `top`, `bottom` or `deadlock`.
SEMPER_ENTRY(SHARED) node_ptr make_node(op what) { return new_node(what, {}); }

SEMPER_ENTRY(SHARED) node_ptr make_node(std::shared_ptr<const atom> test) {
    auto made = new_node(op::atom, {});
    made->has_action = test->about == atom::kind::action;
    made->has_successor_atom = test->about == atom::kind::enabled;
    made->atom = std::move(test);
    return made;
}

SEMPER_ENTRY(SHARED) node_ptr make_node(op what, node_ptr operand, bool is_ctl = false) {
    std::vector<node_ptr> operands;
    push(operands, std::move(operand));
    return new_node(what, std::move(operands), is_ctl);
}

/// A chain with more operands than this is not copied into a longer one, but becomes its operand.
inline constexpr std::size_t chain_width = 16;

/// Adds `next` to the operands of the conjunction or disjunction `what`.
SEMPER_SHARED inline void extend_chain(op what, std::vector<node_ptr>& operands, node_ptr next) {
    if (next->what != what || next->operands.size() > chain_width) push(operands, std::move(next));
    else
        for (const node_ptr& each : next->operands) push(operands, each);
}

/// The conjunction or disjunction of any number of operands.
SEMPER_ENTRY(SHARED) node_ptr make_chain(op what, std::vector<node_ptr>&& operands) {
    if (operands.empty()) return make_node(what == op::conjunction ? op::top : op::bottom);
    if (operands.size() == 1) return operands[0];
    return new_node(what, std::move(operands));
}

/// Brackets two neighbours in a chain: those most alike in size. Like the carries of a binary counter, this keeps a
/// chain that grows by one operand at a time about as deep as the logarithm of its length.
SEMPER_COLD inline void group_pair(op what, std::vector<node_ptr>& operands) {
    std::size_t best = 0;
    u64 least = ~u64{0};
    for (std::size_t i = 0; i + 1 < operands.size(); ++i) {
        const u64 a = operands[i]->size, b = operands[i + 1]->size;
        // An operand between two larger ones would never find its like, so it joins the smaller of them at once.
        const bool is_stranded = (i > 0 && a <= b && b <= operands[i - 1]->size) ||
                                 (i + 2 < operands.size() && b <= a && a <= operands[i + 2]->size);
        const u64 cost = is_stranded ? 0 : (std::max(a, b) << 8) / std::min(a, b);
        if (cost >= least) continue;
        least = cost;
        best = i;
    }
    std::vector<node_ptr> pair;
    push(pair, operands[best]);
    push(pair, operands[best + 1]);
    operands[best] = new_node(what, std::move(pair));
    for (std::size_t i = best + 1; i + 1 < operands.size(); ++i) operands[i].swap(operands[i + 1]);
    operands.pop_back();
}

/// Takes constant time, also where it extends a chain.
SEMPER_ENTRY(SHARED) node_ptr make_node(op what, node_ptr left, node_ptr right) {
    std::vector<node_ptr> operands;
    if (is_chain(what)) {
        extend_chain(what, operands, std::move(left));
        extend_chain(what, operands, std::move(right));
        while (operands.size() > chain_width) group_pair(what, operands);
    } else {
        push(operands, std::move(left));
        push(operands, std::move(right));
    }
    return new_node(what, std::move(operands));
}

/// Why a user may not have this formula, or null. `make_node` does not ask, so that we can still negate it.
inline const char* broken_limit(const node& formula) {
    if (formula.depth > max_formula_depth) return "the formula is nested more than 1,000 levels deep";
    if (formula.size > max_formula_size) return "the formula has more than 10,000,000 operators and atoms";
    return nullptr;
}

SEMPER_ENTRY(SHARED) node_ptr within_limits(node_ptr formula) {
    if (const char* cause = broken_limit(*formula)) refuse_argument({cause});
    return formula;
}

}  // namespace semper::detail
