// Values as one line of text, what changed between two of them, and how large their numbers and containers are.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/core/value_printer.hpp>

#include <string>

namespace semper::detail {

/// `{small: 3, big: 0}`, on one line.
SEMPER_ENTRY(COLD) std::string to_text(value_ref value) {
    std::string out;
    value_printer(out).print(value);
    return out;
}

/// The same, but a string is whole and has no quotes.
SEMPER_ENTRY(COLD) std::string symbol_text(value_ref value) {
    std::string text;
    return value.type->append_text(value.address, text) ? text : to_text(value);
}

/// The path of part `index` of the record or sequence at `path`, as formula text spells it.
SEMPER_COLD inline std::string path_to_part(const std::string& path, const schema& type, std::size_t index) {
    const std::string name = type.kind() == value_kind::record ? type.child_name(index) : std::string();
    return name.empty() ? concat({path, "[", index, "]"}) : concat({path, path.empty() ? "" : ".", name});
}

SEMPER_COLD inline bool looks_different(value_ref before, value_ref after, int depth = 0) {
    const schema& type = *before.type;
    if (before.type != after.type || type.differs(before.address, after.address)) return true;
    if (type.child_count() == 0 || type.is_unordered() || depth > 4)
        return value_digest::of(before) != value_digest::of(after);
    value_parts old_parts(before), new_parts(after);
    bool different = old_parts.size() != new_parts.size() || type.held(before.address) != type.held(after.address);
    for (std::size_t i = 0; !different && i < old_parts.size(); ++i)
        different = looks_different(old_parts[i], new_parts[i], depth + 1);
    return different;
}

SEMPER_COLD inline void append_changes(value_ref before, value_ref after, const std::string& path, int depth,
                                       std::string& out) {
    const schema& type = *after.type;
    value_parts old_parts(before), new_parts(after);
    const bool is_map = type.kind() == value_kind::map;
    bool by_parts = type.kind() == value_kind::record ? depth > 0 || !type.child_name(0).empty()
                                                      : depth > 0 && (is_map || type.kind() == value_kind::sequence);
    by_parts = by_parts && old_parts.size() == new_parts.size() && depth <= value_printer::max_depth;
    for (std::size_t key = 0; by_parts && is_map && key < new_parts.size(); key += 2)
        by_parts = !looks_different(old_parts[key], new_parts[key]);
    if (!by_parts) append(out, {out.empty() ? "" : ", ", path, path.empty() ? "" : " = ", to_text(after)});
    for (std::size_t i = 0; by_parts && i < new_parts.size() && out.size() <= value_printer::max_length; ++i) {
        if (!looks_different(old_parts[i], new_parts[i])) continue;
        const std::string inner =
            is_map ? concat({path, "[", to_text(new_parts[i - 1]), "]"}) : path_to_part(path, type, i);
        append_changes(old_parts[i], new_parts[i], inner, depth + 1, out);
    }
}

/// `big = 5, workers[0].at = crit`, or nothing if nothing changed. A value with no named fields is given whole.
SEMPER_ENTRY(COLD) std::string changes(value_ref before, value_ref after) {
    std::string out;
    if (looks_different(before, after)) append_changes(before, after, {}, 0, out);
    if (out.size() > value_printer::max_length) out += ", ...";
    return out;
}

using extent_visitor = void (*)(void* context, const std::string& path, double magnitude);

SEMPER_COLD inline void visit_extents(value_ref value, const std::string& path, int depth, extent_visitor visit,
                                      void* context) {
    const schema& type = *value.type;
    const value_kind kind = type.kind();
    if (kind == value_kind::integer || kind == value_kind::real) {
        const auto number = kind == value_kind::real ? static_cast<double>(type.real(value.address))
                                                     : static_cast<double>(type.integer(value.address));
        visit(context, path, number < 0 ? -number : number);
        return;
    }
    const bool varies = has_length(kind) && type.fixed_size() == schema::npos;
    if (varies) visit(context, path, static_cast<double>(type.size(value.address)));
    if (depth > 12) return;
    value_parts parts(value);
    const bool is_indexed = kind == value_kind::record || (kind == value_kind::sequence && !varies);
    const std::string merged = concat({path, varies ? "[]" : ""});
    for (std::size_t i = 0; i < parts.size(); ++i)
        visit_extents(parts[i], is_indexed ? path_to_part(path, type, i) : merged, depth + 1, visit, context);
}

/// Calls `visit(path, magnitude)` for each integer, each real, and the size of each string and growing container.
/// The elements of such a container share the path `queue[]`, so a path may come often. The value's own is empty.
template <class Visitor>
void for_each_extent(value_ref value, Visitor visit) {
    const extent_visitor call = [](void* context, const std::string& path, double magnitude) {
        (*static_cast<Visitor*>(context))(path, magnitude);
    };
    visit_extents(value, {}, 0, call, &visit);
}

}  // namespace semper::detail
