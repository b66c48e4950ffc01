// Real code as a box that takes inputs and gives outputs, and any model seen as such a box.
#pragma once

#include <semper/core/base.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace semper {
namespace detail {

struct not_observed {};

template <class Model>
concept has_reactions = requires(const typename Model::action& a) {
    a.input;
    a.output;
};

template <class Model>
concept has_state_outputs = requires(const Model& m, const typename Model::state& s) { m.output(s); };

/// The inputs and outputs of a model whose actions are inputs. It shows `output(state)`, or else its whole state.
template <class Model>
struct ports {
    static constexpr bool shows_states = true;

    static const auto& input_of(const typename Model::action& a) { return a; }
    static auto shown([[maybe_unused]] const Model& system, const typename Model::state& s) {
        if constexpr (has_state_outputs<Model>) return system.output(s);
        else return s;
    }
    static auto output_of(const Model& system, const typename Model::action& /*a*/, const typename Model::state& next) {
        return shown(system, next);
    }
};

template <has_reactions Model>
struct ports<Model> {
    static constexpr bool shows_states = false;

    static const auto& input_of(const typename Model::action& a) { return a.input; }
    static auto output_of(const Model& /*system*/, const typename Model::action& a,
                          const typename Model::state& /*next*/) {
        return a.output;
    }
};

template <class Model>
using input_type = std::remove_cvref_t<decltype(ports<Model>::input_of(std::declval<typename Model::action>()))>;

template <class Model>
using output_type = decltype(ports<Model>::output_of(std::declval<Model>(), std::declval<typename Model::action>(),
                                                     std::declval<typename Model::state>()));

/// A conversion that lost digits could hide a wrong output.
template <class Output, class Given>
Output as_output(Given&& given) {
    static_assert(
        std::convertible_to<Given, Output> &&
            (!std::is_arithmetic_v<Output> || requires { Output{std::forward<Given>(given)}; }),
        "semper: the implementation must return the model's output type, or one that converts to it without narrowing");
    return std::forward<Given>(given);
}

}  // namespace detail

/// `make()` gives a fresh object, and `apply(object, input)` feeds it an input and returns its output.
/// With `observe`, the output is `observe(object)` instead, which can be asked before the first input too.
template <class Make, class Apply, class Observe = detail::not_observed>
class implementation {
public:
    static constexpr bool is_observed = !std::same_as<Observe, detail::not_observed>;
    using object = std::invoke_result_t<const Make&>;

    implementation(Make make, Apply apply, Observe observe = {})
        : make_(std::move(make)), apply_(std::move(apply)), observe_(std::move(observe)) {}

    [[nodiscard]] object start() const { return make_(); }
    [[nodiscard]] auto output(object& x) const { return std::invoke(observe_, x); }

    template <class Input>
    auto feed(object& x, const Input& input) const {
        static_assert(std::invocable<const Apply&, object&, const Input&>,
                      "semper: an implementation's second function takes (Object&, Input), and is not mutable");
        if constexpr (is_observed) {
            static_cast<void>(std::invoke(apply_, x, input));
            return output(x);
        } else {
            static_assert(!std::is_void_v<std::invoke_result_t<const Apply&, object&, const Input&>>,
                          "semper: return the output from the second function, or give a third that observes it");
            return std::invoke(apply_, x, input);
        }
    }

private:
    Make make_;
    Apply apply_;
    Observe observe_;
};

}  // namespace semper
