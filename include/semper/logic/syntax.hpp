// A formula as its author wrote it: an immutable tree, free of the model's types.
#pragma once

#include <semper/core/base.hpp>

#include <memory>
#include <string>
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

    kind about;
};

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
};

struct node;
using node_ptr = std::shared_ptr<const node>;

struct node {
    op what;
    /// For `all_paths` and `some_path`: written as one CTL operator with the operand's own (`AG`, `A[p U q]`, `E<>`).
    bool is_ctl = false;
    /// Whether the tree has an action atom, an `enabled` or `deadlock` atom, a path operator (`next` to `release`),
    /// or a branching operator, at any depth.
    bool has_action = false, has_successor_atom = false, has_path_operator = false, has_branching = false;
    std::vector<node_ptr> operands;
    std::shared_ptr<const detail::atom> atom;
};

}  // namespace semper::detail
