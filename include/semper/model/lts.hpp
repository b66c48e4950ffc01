// A labelled transition system on numbered states with named actions: what a quotient is, and what a file holds.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/syntax.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

/// An action is twice the number of its name, counted from 1, or 0 if it is silent; and one more if it is optional.
class lts_table final : public description {
public:
    struct arrow {
        u32 action, target;
    };

    lts_table() : action_([this](const void* a, std::string& out) { out += name_of(number_at(a)); }) {}

    std::vector<u32> initial;
    std::vector<u32> starts{0};  ///< Of each state's arrows.
    std::vector<arrow> arrows;
    std::vector<bool> is_final;  ///< By state, or empty.
    std::vector<u64> values;     ///< By state, if there are `labels`: a bit for each.

    [[nodiscard]] std::string_view name_of(u32 action) const {
        return action < 2 ? std::string_view("tau") : action_names[action / 2 - 1];
    }

    [[nodiscard]] const schema& state() const override { return schema_of<u32>(); }
    [[nodiscard]] const schema& action() const override { return action_; }
    [[nodiscard]] bool bears_name(const void* a, std::size_t number) const override {
        return number_at(a) / 2 == number + 1;
    }
    [[nodiscard]] bool is_silent(const void* a) const override { return number_at(a) < 2; }
    [[nodiscard]] bool has_label(const void* s, std::size_t label) const override {
        return (values[*static_cast<const u32*>(s)] >> label & 1) != 0;
    }

    enum class code : u32 {};

private:
    static u32 number_at(const void* a) { return static_cast<u32>(*static_cast<const code*>(a)); }

    printed_schema action_;
};

}  // namespace detail

/// A model. Copies are cheap, and share their table.
class lts {
public:
    using state = std::uint32_t;  ///< From 0 up to `state_count()`.
    using action = detail::lts_table::code;

    explicit lts(std::shared_ptr<const detail::lts_table> table) : table_(std::move(table)) {}
    // A move copies, so that it leaves no model without a table.
    lts(const lts&) = default;
    lts& operator=(const lts&) = default;
    ~lts() = default;

    [[nodiscard]] std::size_t state_count() const { return table_->starts.size() - 1; }
    [[nodiscard]] std::size_t transition_count() const { return table_->arrows.size(); }
    /// The silent action is called `tau`.
    [[nodiscard]] std::string_view name(action a) const { return table_->name_of(static_cast<detail::u32>(a)); }
    /// Whether a state satisfies one of the atoms that a quotient was taken over, spelled as reports print it.
    [[nodiscard]] bool has(state s, std::string_view atom) const {
        for (std::size_t i = 0; i < table_->labels.size(); ++i)
            if (table_->labels[i] == atom) return table_->has_label(&s, i);
        detail::refuse_argument({"the model has no atom `", atom, "`"});
    }

    [[nodiscard]] const std::vector<state>& initial() const { return table_->initial; }
    void successors(state s, auto&& step) const {
        for (detail::u32 i = table_->starts[s]; i < table_->starts[s + 1]; ++i)
            step(action{table_->arrows[i].action}, table_->arrows[i].target);
    }
    [[nodiscard]] bool is_final(state s) const { return s < table_->is_final.size() && table_->is_final[s]; }
    [[nodiscard]] bool is_optional(action a) const { return static_cast<detail::u32>(a) % 2 == 1; }
    [[nodiscard]] std::shared_ptr<const detail::description> describe() const { return table_; }

private:
    std::shared_ptr<const detail::lts_table> table_;
};

}  // namespace semper
