// Tells from how a product was built that it is symmetric: its copies are one model, which cannot know its number, and
// nothing around them can ask which copy acts.
#pragma once

#include <semper/model/handshake.hpp>
#include <semper/model/interleave.hpp>
#include <semper/model/relabel.hpp>
#include <semper/search/copy_survey.hpp>

#include <algorithm>
#include <type_traits>
#include <vector>

namespace semper::detail {

template <class Parts, bool CanMeet>
struct parts_access : product_base<Parts, CanMeet> {
    static const Parts& of(const product_base<Parts, CanMeet>& product) { return *(product.*&parts_access::parts); }
};

template <class Model>
const Model& wrapped_in(const redescribed<Model>& outer) {
    return outer.inner();
}

template <class Parts, bool CanMeet>
const Parts& parts_in(const product_base<Parts, CanMeet>& product, const typename Parts::state& /*s*/) {
    return parts_access<Parts, CanMeet>::of(product);
}

/// Lists the composed program graphs in `system`, at any depth, with their shares of its state `s`.
template <class Model, class State>
void list_graphs(const Model& system, const State& s, const symmetry_claim& claim, std::vector<graph_site>& out) {
    if constexpr (requires { system.wires(); }) {
        out.push_back({detail::erased_address(s), &type_tag<State>, &system.wires(),
                       copies_among(system.describe()->components, claim)});
    } else if constexpr (requires { detail::wrapped_in(system); }) {
        detail::list_graphs(detail::wrapped_in(system), s, claim, out);
    } else if constexpr (requires { detail::parts_in(system, s); }) {
        const auto& parts = detail::parts_in(system, s);
        parts.for_each([&](auto part, const auto& each) { detail::list_graphs(each, parts.at(s, part), claim, out); });
    }
}

/// Collects the lists of copies in a state. `Pickers` are the predicates of the handshakes around a part.
class alike_parts {
public:
    explicit alike_parts(const symmetry_claim& claim) : claim_(claim) {}

    /// The addresses in `sample` of the lists that may be permuted with no test. None if that is not so for all.
    template <class Model>
    std::vector<const void*> lists_in(const Model& system, const typename Model::state& sample) {
        visit<>(system, sample);
        for (const std::size_t count : claim_.counts)
            is_alike_ = is_alike_ && std::find(counts_.begin(), counts_.end(), count) != counts_.end();
        return is_alike_ && claim_.marks.empty() ? lists_ : std::vector<const void*>();
    }

private:
    /// Any other model is left as it is, so it may have no copies of its own. These overloads take exact types, since a
    /// derived one may do anything.
    template <class... Pickers, class Model>
    void visit([[maybe_unused]] const Model& system, const typename Model::state& /*s*/) {
        if constexpr (has_description<Model>)
            for (const u32 copy : copies_among(system.describe()->components, claim_))
                is_alike_ = is_alike_ && copy == none;
    }

    template <class... Pickers, class Model>
    void visit(const redescribed<Model>& system, const typename redescribed<Model>::state& s) {
        const std::size_t before = lists_.size();
        visit<Pickers...>(detail::wrapped_in(system), s);
        const auto* const relabelled = dynamic_cast<const relabelled_outline<outline>*>(system.describe().get());
        if (lists_.size() > before && relabelled != nullptr && relabelled->hides) is_alike_ = false;
    }

    template <class... Pickers, class Parts>
    void visit(const interleaving<Parts>& system, const typename interleaving<Parts>::state& s) {
        visit_product<Pickers...>(system, s);
    }

    template <class... Pickers, class Parts>
    void visit(const handshaking<Parts, meet_by_name>& system,
               const typename handshaking<Parts, meet_by_name>::state& s) {
        visit_product<Pickers...>(system, s);
    }

    template <class... Pickers, class Parts, class P>
    void visit(const handshaking<Parts, meet_by_predicate<P>>& system,
               const typename handshaking<Parts, meet_by_predicate<P>>::state& s) {
        visit_product<Pickers..., P>(system, s);
    }

    template <class... Pickers, class Parts, bool CanMeet>
    void visit_product(const product_base<Parts, CanMeet>& system, const typename Parts::state& s) {
        using action = typename product_base<Parts, CanMeet>::action;
        const std::size_t before = lists_.size();
        const Parts& parts = detail::parts_in(system, s);
        if constexpr (is_indexed<typename Parts::state>) {
            if (claim_.base_of(parts.size()) == none) return;
            lists_.push_back(std::addressof(s));
            counts_.push_back(parts.size());
            is_alike_ = is_alike_ && std::addressof(parts[0]) == std::addressof(parts[1]);
        } else {
            parts.for_each(
                [&](auto part, const auto& each) { this->template visit<Pickers...>(each, Parts::at(s, part)); });
        }
        if (lists_.size() > before && (std::is_invocable_v<const Pickers&, const action&> || ...)) is_alike_ = false;
    }

    const symmetry_claim& claim_;
    std::vector<const void*> lists_;
    std::vector<std::size_t> counts_;  // their lengths
    bool is_alike_ = true;
};

}  // namespace semper::detail
