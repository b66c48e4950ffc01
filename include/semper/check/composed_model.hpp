// A composed model and its results with their types erased, so that a reduced check is compiled once for all models.
#pragma once

#include <semper/check/result.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/owned.hpp>
#include <semper/model/footprints.hpp>
#include <semper/search/graph_rules.hpp>
#include <semper/search/model_space.hpp>
#include <semper/search/product_rules.hpp>

#include <type_traits>
#include <utility>

namespace semper::detail {

class composed_model {
public:
    composed_model(const composed_model&) = delete;
    composed_model& operator=(const composed_model&) = delete;

    std::size_t leaves = 0;  ///< How many models `interleave` and `handshake` have composed.
    bool has_cuts = false;

    [[nodiscard]] virtual owned<space> make_space(budget& payer) const = 0;
    /// Adds the bound of each `constrain`: a formula, or null for a predicate.
    virtual void list_bounds(buffer<const node*>& out) const = 0;
    /// Null if it would be too large.
    [[nodiscard]] virtual owned<reduction_plan> plan(value_ref initial, const visibility& seen,
                                                     budget& payer) const = 0;

protected:
    composed_model() = default;
    ~composed_model() = default;
};

template <has_footprints Model>
class typed_composed_model final : public composed_model {
    using composition = std::remove_cvref_t<decltype(std::declval<const Model&>().composition())>;
    static constexpr bool has_graphs = requires(const composition& c) { c.wires(); };

public:
    explicit typed_composed_model(const Model& of) : system(of) {
        if constexpr (!has_graphs) leaves = system.composition().describe()->leaves.size();
        has_cuts = detail::has_cuts<Model>;
    }

    const Model& system;

    [[nodiscard]] owned<space> make_space(budget& payer) const override {
        return owned<space>(new model_space<Model>(system, payer));
    }
    void list_bounds(buffer<const node*>& out) const override { system.list_bounds(out); }
    [[nodiscard]] owned<reduction_plan> plan(value_ref initial, const visibility& seen, budget& payer) const override {
        const composition& inner = system.composition();
        if constexpr (has_graphs) return detail::plan_graphs(inner.wires(), initial, seen, payer);
        else return detail::plan_product({*inner.describe(), &inner, &tie}, initial, seen, payer);
    }

private:
    static void tie(const void* whole, const void* state, leaf_range* out) {
        static_cast<const composition*>(whole)->tie_leaves(*static_cast<const typename composition::state*>(state), 0,
                                                           false, out);
    }
};

struct any_trace {
    explicit any_trace(bool loops) : is_lasso(loops) {}
    any_trace(const any_trace&) = delete;
    any_trace& operator=(const any_trace&) = delete;
    virtual ~any_trace() = default;

    bool is_lasso;
};

template <class Model>
struct typed_trace final : any_trace {
    explicit typed_trace(trace<Model>&& found) : any_trace(found.loop.has_value()), run(std::move(found)) {}

    trace<Model> run;
};

struct any_result : outcome {
    owned<any_trace> trace;

    explicit operator bool() const { return verdict == semper::verdict::holds; }
};

template <class Model>
SEMPER_COLD any_result without_types(result<Model> found) {
    owned<any_trace> run(found.trace ? new typed_trace<Model>(std::move(*found.trace)) : nullptr);
    return {std::move(found), std::move(run)};
}

template <class Model>
SEMPER_COLD result<Model> with_types(any_result found) {
    auto* const run = static_cast<typed_trace<Model>*>(found.trace.get());
    result<Model> typed{std::move(static_cast<outcome&>(found)), {}};
    if (run != nullptr) typed.trace.emplace(std::move(run->run));
    return typed;
}

}  // namespace semper::detail
