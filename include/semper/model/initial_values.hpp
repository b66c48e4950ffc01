// The values with which a struct of variables may start: an initial condition over stated domains.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/model/shared_part.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

inline constexpr std::size_t max_initial_states = std::size_t{1} << 22;

SEMPER_ENTRY(COLD) void limit_initial_states(std::size_t count) {
    if (count > max_initial_states)
        refuse_model({"there are more than ", with_commas(max_initial_states),
                      " initial values; narrow a domain, or choose the values on a first edge"});
}

struct no_variables {};

template <class Variables>
using variables_or_none = std::conditional_t<std::is_void_v<Variables>, no_variables, Variables>;

template <class Variables>
class initial_values {
public:
    explicit initial_values(Variables first) { all_.push_back(std::move(first)); }

    /// `variable(variables)` refers to the one that ranges over `domain`.
    template <class Variable, class Range>
    SEMPER_COLD void vary(const Variable& variable, const Range& domain) {
        if (has_condition_) refuse_model({"a domain follows the initial condition; state the domains first"});
        std::size_t count = 0;
        for ([[maybe_unused]] auto&& value : domain) limit_initial_states(count += all_.size());
        std::vector<Variables> product;
        product.reserve(count);
        for (const Variables& earlier : all_)
            for (auto&& value : domain) {
                product.push_back(earlier);
                variable(product.back()) = value;
            }
        all_.swap(product);
    }

    template <class Condition>
    SEMPER_COLD void require(const Condition& condition) {
        static_assert(std::is_invocable_r_v<bool, const Condition&, const Variables&>,
                      "semper: an initial condition takes the variables as const and returns bool");
        has_condition_ = true;
        std::vector<Variables> kept;
        for (const Variables& each : all_)
            if (condition(each)) kept.push_back(each);
        all_.swap(kept);
    }

    [[nodiscard]] const std::vector<Variables>& all() const { return all_; }

private:
    std::vector<Variables> all_;
    bool has_condition_ = false;
};

}  // namespace semper::detail
