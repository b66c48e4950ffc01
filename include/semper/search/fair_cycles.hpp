// Finds the nodes of a product that lie on a cycle that is accepting and fair.
//
// It judges each strongly connected component. One that fails only a strong constraint may still hold a fair cycle that
// avoids the nodes where that constraint is enabled, so those are removed and the rest is split again (Emerson and Lei,
// 1987). The cost is linear in the product, times one more than the number of strong constraints.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/component_search.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/product.hpp>
#include <semper/search/tally.hpp>

#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

class fair_cycles {
public:
    SEMPER_COLD fair_cycles(const product& of, const fairness_sets& fair)
        : good(of.no_nodes()), product_(of), fair_(fair), tally_(of, fair), parts_(of), again_(of.graph.payer()) {
        if (of.may_have_cycle()) split_all();
    }

    node_set good;

    /// A short cycle through the good node `entry` that is accepting and fair. If the shortest is not, it goes
    /// each time to the nearest edge that meets something unmet, and then back.
    SEMPER_COLD path cycle_through(u32 entry) {
        path shortest = tour(entry, true);
        return tally_.is_good() ? std::move(shortest) : tour(entry, false);
    }

private:
    SEMPER_COLD path tour(u32 entry, bool straight_back) {
        path cycle{entry, buffer<u32>(good.payer())};
        tally_.restart();
        tally_.add_node(entry);
        for (u32 at = entry; straight_back ? cycle.edges.empty() : at != entry || !tally_.is_good();) {
            const bool returning = straight_back || tally_.is_good();
            const path leg = path_search().find(product_, at, at + 1, [&](u32 edge) {
                const u32 target = product_.targets[edge];
                if (parts_.name_of(target) != parts_.name_of(entry)) return turn::skip;
                const bool arrives = returning ? target == entry : tally_.is_helped_by(edge);
                return arrives ? turn::arrive : turn::follow;
            });
            cycle.edges.append(leg.edges);
            for (const u32 edge : leg.edges) {
                tally_.add_edge(edge);
                tally_.add_node(at = product_.targets[edge]);
            }
        }
        return cycle;
    }

    SEMPER_SHARED void split_all() {
        const auto found = [this](std::span<u32> members, bool has_cycle) {
            if (has_cycle) judge(members);
        };
        for (u32 node = 0; node < product_.size(); ++node)
            if (!product_.may_be_on_accepting_cycle(node)) parts_.leave_out(node);
        parts_.split(found);
        for (buffer<u32> nodes(good.payer()); !again_.empty();) {
            std::swap(nodes, again_);
            again_.clear();
            for (const u32 node : nodes) parts_.reopen(node);
            for (const u32 node : nodes) parts_.split_from(node, found);
        }
    }

    /// A component is judged faster in the order of memory than in that of the search.
    SEMPER_INLINE void sort_if_large(std::span<u32> nodes) const {
        if (nodes.size() < product_.size() / 256 + 1024) return;
        node_set set = product_.no_nodes();
        for (const u32 node : nodes) add(set, node);
        u32* next = nodes.data();
        for (u32 w = 0; w < set.size(); ++w)
            for (u64 left = set[w]; left != 0; left &= left - 1) *next++ = 64 * w + lowest_bit(left);
    }

    /// Adds the edges that stay in the component `name`, or if that is `none`, the nodes.
    SEMPER_HOT void count(std::span<const u32> nodes, u32 name, tally& sum) const {
        if (name == none) {
            for (const u32 node : nodes) sum.add_node(node);
            return;
        }
        for (const u32 node : nodes)
            for (u32 edge = product_.out[node].first; edge < product_.out[node].last; ++edge)
                if (parts_.name_of(product_.targets[edge]) == name) sum.add_edge(edge);
    }

    void count(std::span<const u32> nodes, u32 name) {
        const bool is_large = nodes.size() >= 2048 && nodes.size() >= 16 * std::size_t{product_.moves.kind_count()};
        if (is_large && product_.graph.with.helpers() != nullptr) count_together(nodes, name);
        else count(nodes, name, tally_);
    }

    SEMPER_COLD void count_together(std::span<const u32> nodes, u32 name) {
        crew& helpers = *product_.graph.with.helpers();
        std::vector<tally> sums;
        while (sums.size() < helpers.size()) sums.emplace_back(product_, fair_).restart();
        helpers.share(nodes.size(), 1024, [&](std::size_t first, std::size_t last, u32 member) {
            count(nodes.subspan(first, last - first), name, sums[member]);
        });
        for (tally& each : sums) tally_.add(each);
    }

    SEMPER_SHARED void judge(std::span<u32> component) {
        sort_if_large(component);
        tally_.restart();
        count(component, parts_.name_of(component[0]));
        bool hopeful = tally_.has_needed_edges();
        if (hopeful && tally_.needs_nodes()) {
            count(component, none);
            hopeful = tally_.is_weakly_fair();
        }
        const bool is_good = hopeful && tally_.is_strongly_fair();
        for (const u32 node : component) {
            if (is_good) add(good, node);
            else parts_.leave_out(node);  // so that its name is free for a part of it
            if (hopeful && !is_good && !tally_.is_strongly_unfair(node)) again_.push_back(node);
        }
    }

    const product& product_;
    const fairness_sets& fair_;
    tally tally_;
    component_search parts_;
    buffer<u32> again_;
};

}  // namespace semper::detail
