// What only a model itself can say of its states and actions, such as the names of its components.
// A model that has such things to say has `describe()`, which returns a `std::shared_ptr` to one of these,
// the same at each call.
#pragma once

#include <semper/core/schema.hpp>
#include <semper/core/schema_of.hpp>

#include <memory>
#include <string>

namespace semper::detail {

/// Results keep their model's description, so it must not refer to the model.
class description {
public:
    description() = default;
    description(const description&) = delete;
    description& operator=(const description&) = delete;
    virtual ~description() = default;

    [[nodiscard]] virtual const schema& state() const = 0;
    [[nodiscard]] virtual const schema& action() const = 0;

    /// For a deadlock: who waits for what, in whole lines.
    [[nodiscard]] virtual std::string waiting(const void* /*state*/) const { return {}; }
    /// For a model that is cut short: what keeps its states within bounds.
    [[nodiscard]] virtual std::string bound() const { return {}; }
};

template <class Model>
concept has_description = requires(const Model& m) { std::shared_ptr<const description>(m.describe()); };

/// The schemas of a model's states and actions, and what keeps them alive.
struct model_schemas {
    const schema* state = nullptr;
    const schema* action = nullptr;
    std::shared_ptr<const description> more{};  ///< Null for a plain model.
};

template <class Model>
model_schemas schemas_of([[maybe_unused]] const Model& system) {
    if constexpr (has_description<Model>) {
        std::shared_ptr<const description> more = system.describe();
        return {&more->state(), &more->action(), more};
    } else {
        return {&schema_of<typename Model::state>(), &schema_of<typename Model::action>()};
    }
}

}  // namespace semper::detail
