// The rules of `stubborn_sets` for `interleave` and `handshake`. The units are the models that were composed, at any
// depth. They share no state, so one needs others only while it offers a handshake.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/engine.hpp>
#include <semper/model/footprints.hpp>
#include <semper/model/outline.hpp>
#include <semper/search/gauge.hpp>
#include <semper/search/stubborn_sets.hpp>
#include <semper/search/visibility.hpp>

#include <stdexcept>

namespace semper::detail {

/// A product with its types erased.
struct any_product {
    const outline& about;
    const void* address;
    void (*tie)(const void* address, const void* state, leaf_range* out);  ///< Its `tie_leaves`.
};

/// All that is known before the search, which its threads share.
template <class Outline = outline>
struct product_plan {
    SEMPER_COLD product_plan(const any_product& system, value_ref initial, const visibility& watched, budget& payer)
        : about(system.about), seen(watched), progress(payer), watched_processes(payer), product(system) {
        for (u32 leaf = 0; leaf < units(); ++leaf)
            progress.add({&about.leaves[leaf].own->state(), about.leaf_state(initial.address, leaf)});
        for (u32 read = 0; read < seen.locals.size(); ++read) {
            u32 i = 0;
            while (i < about.components.size() && !is_process(about.components[i], seen.locals[read])) ++i;
            if (i == about.components.size()) throw std::logic_error("an atom reads no known process");
            watched_processes.push_back(i);
        }
    }

    const Outline& about;
    const visibility& seen;
    gauges progress;
    buffer<u32> watched_processes;  ///< Of program graphs among the leaves: those whose locals a predicate reads.
    any_product product;

    [[nodiscard]] u32 units() const { return static_cast<u32>(about.leaves.size()); }
};

template <class Plan = product_plan<>>
class product_rules {
public:
    using plan = Plan;

    product_rules(const plan& known, budget& payer) : plan_(known), ties_(payer) {}

    void look(const choice_point& at, u32* owners) {
        ties_.clear();
        ties_.resize(plan_.units(), {});
        plan_.product.tie(plan_.product.address, at.state, ties_.data());
        // Transitions come part by part, so the owner of one is seldom far from that of the last.
        for (u32 i = 0, leaf = 0; i < at.count; owners[i++] = leaf)
            while (plan_.about.leaf_action(at.action(i), leaf) == nullptr) leaf = (leaf + 1) % plan_.units();
    }

    void list_needs(const choice_point& /*at*/, u32 unit, buffer<u32>& out) const {
        for (u32 leaf = ties_[unit].first; leaf < ties_[unit].end; ++leaf) out.push_back(leaf);
    }

    /// No cycle can make the leaves, in their order, rise at each step.
    [[nodiscard]] bool is_sticky(const choice_point& at, u32 i) const {
        int rise = 0;
        for (u32 leaf = 0; leaf < plan_.units(); ++leaf) {
            if (plan_.about.leaf_action(at.action(i), leaf) == nullptr) continue;
            if (plan_.seen.leaves[leaf] != 0) return true;
            if (rise == 0)
                rise = plan_.progress.rise(leaf, plan_.about.leaf_state(at.state, leaf),
                                           plan_.about.leaf_state(at.next(i), leaf));
        }
        for (const u32 each : plan_.watched_processes)
            if (plan_.about.involves(at.action(i), each)) return true;
        return rise <= 0 || plan_.seen.sees(at.state, at.action(i), at.next(i));
    }

private:
    const plan& plan_;
    buffer<leaf_range> ties_;  // by leaf
};

template <class Rules = product_rules<>>
SEMPER_COLD owned<reduction_plan> plan_product(const any_product& system, value_ref initial, const visibility& seen,
                                               budget& payer) {
    return owned<reduction_plan>(new plan_of_rules<Rules>(system, initial, seen, payer));
}
SEMPER_ENTRY_INSTANCE(plan_product<>);

}  // namespace semper::detail
