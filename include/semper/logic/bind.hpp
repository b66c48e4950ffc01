// Gives the text in a formula its meaning, once the model is known. The parser is reached through a virtual
// function, so a program without text does not compile it.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/syntax.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace semper::detail {

class deferred_text {
public:
    deferred_text() = default;
    deferred_text(const deferred_text&) = delete;
    deferred_text& operator=(const deferred_text&) = delete;
    virtual ~deferred_text() = default;

    /// Without a model the schemas are null, and any name is a free proposition.
    [[nodiscard]] virtual node_ptr resolve(const model_schemas& model) const = 0;
};

/// An atom that its pattern makes anew for each model.
template <class Atom>
class unbound_atom final : public deferred_text {
public:
    template <class... Argument>
    explicit unbound_atom(Argument... arguments) : pattern(std::move(arguments)...) {}

    Atom pattern;
    [[nodiscard]] node_ptr resolve(const model_schemas& model) const override { return pattern.bound_to(model); }
};

/// A node that `source` resolves. Until then it stands for `draft`, or else for what `source` is without a model.
template <class = void>
SEMPER_COLD node_ptr make_deferred(std::shared_ptr<const deferred_text> source, node_ptr draft = nullptr) {
    std::vector<node_ptr> operands;
    push(operands, draft ? std::move(draft) : source->resolve({}));
    const std::shared_ptr<node> made = new_node(op::deferred, std::move(operands));
    made->text.swap(source);
    return made;
}

/// Resolves each shared subtree once.
class binder {
public:
    explicit binder(model_schemas model) : model_(std::move(model)) {}

    SEMPER_ENTRY(COLD) node_ptr resolve(const node_ptr& formula) {
        if (!formula->has_deferred) return formula;
        const u32 number = seen_.add_address(formula.get());
        if (number == resolved_.size()) {
            push(resolved_, nullptr);
            node_ptr made = formula->what == op::deferred ? formula->text->resolve(model_) : rebuild(*formula);
            resolved_[number].swap(made);
        }
        return resolved_[number];
    }

private:
    node_ptr rebuild(const node& formula) {
        std::vector<node_ptr> operands;
        for (const node_ptr& each : formula.operands) push(operands, resolve(each));
        return within_limits(new_node(formula.what, std::move(operands), formula.is_ctl));
    }

    model_schemas model_;
    name_table seen_;
    std::vector<node_ptr> resolved_;
};

/// The same formula without `op::deferred`. Throws `parse_error` for a name that the model lacks.
template <class Model>
node_ptr bind(const node_ptr& formula, const Model& model) {
    return formula->has_deferred ? binder(detail::schemas_of(model)).resolve(formula) : formula;
}

}  // namespace semper::detail
