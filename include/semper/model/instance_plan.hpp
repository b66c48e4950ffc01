// What an instance of a parameterized system knows apart from the user's types: who is whose peer, which rules leave
// each location, and the names that text and reports use.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/model/peer_rules.hpp>
#include <semper/model/process_schema.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace semper::detail {

struct peer_action {
    u32 process;
    u32 rule;            ///< Counted from 0, in the order written.
    u32 partner = none;  ///< In a rendezvous.
};

inline constexpr std::size_t max_instance_size = 65536;

/// The peers of each process, as lists of indexes.
class peer_lists {
public:
    /// `parents[i]` is the parent of process `i + 1`. A tree without them is binary, and filled level by level.
    SEMPER_COLD peer_lists(topology shape, std::size_t size, std::span<const std::size_t> parents)
        : indexes_(2 * size), ranges_(size * kinds) {
        const auto n = static_cast<u32>(size);
        // Each index twice, so that those after a process and those before it are one range.
        for (u32 i = 0; i < 2 * n; ++i) indexes_[i] = i % n;
        const bool wraps = shape == topology::ring && n > 1;
        for (u32 i = 0; i < n; ++i) {
            at(i, peers::others) = {i + 1, n - 1};
            at(i, peers::left) = {0, i};
            at(i, peers::right) = {i + 1, n - 1 - i};
            at(i, peers::next) = {i + 1, wraps || i + 1 < n ? 1U : 0U};
            at(i, peers::previous) = {i + n - 1, wraps || i > 0 ? 1U : 0U};
        }
        if (shape != topology::tree) return;
        for (u32 i = 1; i < n; ++i) {
            const auto parent = static_cast<u32>(parents.empty() ? (i - 1) / 2 : parents[i - 1]);
            at(i, peers::parent) = {parent, 1};
            ++at(parent, peers::children).count;
        }
        for (u32 i = 0; i < n; ++i) {
            range& children = at(i, peers::children);
            children.start = static_cast<u32>(indexes_.size());
            indexes_.resize(indexes_.size() + std::exchange(children.count, 0));
        }
        for (u32 i = 1; i < n; ++i) {
            range& siblings = at(at(i, peers::parent).start, peers::children);
            indexes_[siblings.start + siblings.count++] = i;
        }
    }

    SEMPER_INLINE std::span<const u32> operator()(u32 process, peers whom) const {
        const range found = ranges_[process * kinds + static_cast<std::size_t>(whom)];
        return {indexes_.data() + found.start, found.count};
    }

private:
    static constexpr std::size_t kinds = static_cast<std::size_t>(peers::children) + 1;
    struct range {
        u32 start = 0, count = 0;
    };

    range& at(u32 process, peers whom) { return ranges_[process * kinds + static_cast<std::size_t>(whom)]; }

    std::vector<u32> indexes_;
    std::vector<range> ranges_;
};

/// The rules that leave each location, in the order written.
class rules_by_location {
public:
    SEMPER_COLD explicit rules_by_location(const peer_rules& table)
        : place_of_(table.locations), lists_(table.locations.size() + 1) {
        for (u32 i = 0; i < table.rules.size(); ++i) lists_[place_of_(table.rules[i].from)].push_back(i);
    }

    template <class Location>
    SEMPER_INLINE std::span<const u32> operator()(Location location) const {
        return lists_[place_of_(location)];
    }

private:
    location_index place_of_;
    std::vector<std::vector<u32>> lists_;
};

class instance_plan final : public description {
public:
    const peer_rules table;
    const std::size_t size;
    const peer_lists peers_of;
    const rules_by_location rules_from;

    /// `shared` lies at the start of a state. Its type is null if there is none.
    SEMPER_COLD instance_plan(const peer_rules& rules, std::size_t count, std::span<const std::size_t> parents,
                              const component_layout& layout, value_ref shared)
        : table(rules), size(checked(count, parents)), peers_of(rules.shape, count, parents), rules_from(rules),
          process_(*rules.location_type, layout), processes_(process_, count, layout.stride, layout.first),
          action_([this](const void* taken, std::string& out) { write(of(taken), out); }) {
        for (std::size_t i = 0; i < size; ++i) components.push_back(concat({table.name, "[", i, "]"}));
        for (const peer_rule& each : table.rules) {
            const auto known = std::find(action_names.begin(), action_names.end(), each.label);
            name_of_rule_.push_back(each.label.empty() ? none : static_cast<u32>(known - action_names.begin()));
            if (known == action_names.end() && !each.label.empty()) action_names.push_back(each.label);
        }
        list_locations();
        process_.require_no_variable_named_at(table.name);
        state_.add(table.name, processes_, layout.offset);
        if (shared.type == nullptr) return;
        if (shared.type->kind() != value_kind::record) state_.add("shared", *shared.type, 0);
        else state_.flatten(*shared.type, 0);
        for (std::size_t i = 1; i < state_.child_count(); ++i)
            if (state_.child_name(i) == table.name)
                refuse_model({"the processes and a shared variable are both named ", table.name});
    }

    [[nodiscard]] const schema& state() const override { return state_; }
    [[nodiscard]] const schema& action() const override { return action_; }

    [[nodiscard]] bool involves(const void* taken, std::size_t who) const override {
        return of(taken).process == who || of(taken).partner == who;
    }
    [[nodiscard]] bool bears_name(const void* taken, std::size_t number) const override {
        return name_of_rule_[of(taken).rule] == number;
    }
    /// A label belongs to the process whose rule it is, and not to its partner.
    [[nodiscard]] bool acts_by_name(const void* taken, std::size_t who, std::size_t number) const override {
        return of(taken).process == who && bears_name(taken, number);
    }
    [[nodiscard]] bool is_silent(const void* taken) const override { return name_of_rule_[of(taken).rule] == none; }
    [[nodiscard]] std::string event(const void* taken) const override {
        const peer_rule& rule = table.rules[of(taken).rule];
        return rule.label.empty() ? table.arrow(rule) : rule.label;
    }

private:
    static const peer_action& of(const void* taken) { return *static_cast<const peer_action*>(taken); }

    SEMPER_COLD static std::size_t checked(std::size_t count, std::span<const std::size_t> parents) {
        if (count == 0 || count > max_instance_size)
            refuse_argument({"an instance has from 1 to ", with_commas(max_instance_size), " processes, not ",
                             static_cast<std::int64_t>(count)});
        for (std::size_t i = 0; i < parents.size(); ++i)
            if (parents[i] > i)
                refuse_argument({"the parent of process ", i + 1, " must come before it, but is ", parents[i]});
        return count;
    }

    /// An effect may send a peer to a location that no rule mentions, so all of the type's own names count too.
    SEMPER_COLD void list_locations() {
        peer_rules all{{}, {}, nullptr, {}, table.locations};
        for (const enumerator& each : table.location_type->enumerators())
            all.mention(static_cast<std::int64_t>(each.value));
        for (const std::int64_t each : all.locations) location_names_.push_back(table.location_name(each));
        for (std::size_t i = 0; i < all.locations.size(); ++i)
            process_.locations.values.push_back({location_names_[i], all.locations[i]});
    }

    SEMPER_COLD void write(const peer_action& taken, std::string& out) const {
        out += components[taken.process];
        if (taken.partner != none) append(out, {", ", components[taken.partner]});
        append(out, {": ", event(&taken)});
    }

    std::vector<u32> name_of_rule_;
    std::vector<std::string> location_names_;
    process_schema<> process_;
    array_schema processes_;
    record_schema state_;
    printed_schema action_;
};

}  // namespace semper::detail
