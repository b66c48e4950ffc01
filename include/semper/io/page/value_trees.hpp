// Values as trees in one table, in which equal subtrees are one entry. So a long trace costs what changes along it,
// and the page finds a change by comparing two numbers.
#pragma once

#include <semper/core/print.hpp>
#include <semper/io/page/json.hpp>
#include <semper/logic/name_table.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace semper::detail::page {

class value_trees {
public:
    /// Past `max_nodes` in one value, a part is shown as a line of text.
    static constexpr std::size_t max_parts = 1000, max_nodes = 5000, max_characters = 20'000;

    /// The position of the value's tree in the table.
    u32 add(value_ref value) {
        nodes_ = 0;
        return add_part(value, 0);
    }

    [[nodiscard]] const json& table() const { return table_; }

private:
    struct entry {
        std::string key;
        value_ref value;
    };

    u32 number_of(const json& node) {
        const u32 count = known_.size(), number = known_.add(node.text());
        if (number == count) table_.add(node);
        return number;
    }

    u32 add_leaf(value_kind kind, const std::string& text) {
        constexpr const char* kinds[] = {"word", "number", "word", "number", "text"};
        const char* const name = kind <= value_kind::text ? kinds[static_cast<u8>(kind)] : "other";
        return number_of(json::object({{"kind", name}, {"text", text}}));
    }

    u32 add_part(value_ref value, int depth, const std::string& alternative = {}) {
        const schema& type = *value.type;
        const value_kind kind = type.kind();
        if (std::string own; type.append_text(value.address, own))
            return add_leaf(kind, depth == 0 && own.size() <= max_characters ? own : to_text(value));
        const bool is_container = kind > value_kind::record && kind <= value_kind::map;
        if (++nodes_ > max_nodes || depth > value_printer::max_depth || kind < value_kind::record ||
            (!is_container && type.size(value.address) == 0))
            return add_leaf(kind, alternative.empty() || type.size(value.address) > 0 ? to_text(value) : alternative);
        if (kind > value_kind::map) {
            const value_ref content = type.part(value.address, 0);
            const bool is_named = kind == value_kind::variant && content.type->kind() == value_kind::record;
            return add_part(content, depth + 1, is_named ? type.child_name(type.held(value.address)) : "");
        }
        const std::vector<entry> all = entries_of(value);
        json keys = json::array(), parts = json::array();
        for (std::size_t i = 0; i < std::min(all.size(), max_parts); ++i) {
            if (!all[i].key.empty()) keys.add(all[i].key);
            parts.add(add_part(all[i].value, depth + 1));
        }
        u64 rest = 0;  // so that a change shows even where the parts do not
        for (std::size_t i = max_parts; i < all.size(); ++i) rest = mix(rest + 1 + value_digest::of(all[i].value));
        constexpr const char* kinds[] = {"record", "sequence", "set", "map"};
        return number_of(json::object({{"kind", kinds[static_cast<u8>(kind) - static_cast<u8>(value_kind::record)]},
                                       {"text", alternative},
                                       {"keys", keys},
                                       {"parts", parts},
                                       {"size", all.size()},
                                       {"rest", std::to_string(rest)}}));
    }

    /// The elements of a sequence, a tuple or a set have no keys.
    static std::vector<entry> entries_of(value_ref value) {
        const schema& type = *value.type;
        value_parts parts(value);
        std::vector<entry> all;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (type.kind() == value_kind::record) all.push_back({type.child_name(i), parts[i]});
            else if (type.kind() != value_kind::map)
                all.push_back({type.is_unordered() ? to_text(parts[i]) : "", parts[i]});
            else if (i % 2 == 1) all.push_back({to_text(parts[i - 1]), parts[i]});
        }
        if (!type.is_unordered()) return all;
        std::sort(all.begin(), all.end(), [](const entry& a, const entry& b) {
            return a.key.size() != b.key.size() ? a.key.size() < b.key.size() : a.key < b.key;
        });
        for (entry& each : all)
            if (type.kind() == value_kind::set) each.key.clear();
        return all;
    }

    name_table known_;
    json table_ = json::array();
    std::size_t nodes_ = 0;
};

}  // namespace semper::detail::page
