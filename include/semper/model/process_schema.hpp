// How processes lie in a state, and how text and reports see one: as its location and its local variables.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/model/shared_part.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// Gives the schema of a process a name that tells its types apart from those of others.
template <class Process>
inline constexpr static_schema process_mark{schema_facts{.signature = signature_of_type<Process>()}};

/// Where and how the copies of one graph lie in a state.
struct component_layout {
    std::size_t offset = 0, stride = 0;
    bool has_copies = false;
    void* (*element)(void* vector, std::size_t index) = nullptr;  ///< If they are in a vector.
    const void* (*first)(const void* vector) = nullptr;
    const schema* mark = nullptr;
    const schema* locals = nullptr;
    std::size_t locals_offset = 0;
};

/// The layout of `processes`, an array or a vector that lies within `state`.
template <class Storage>
component_layout layout_within(const void* state, const Storage& processes, bool has_copies) {
    using process = typename Storage::value_type;
    component_layout layout{distance_between(state, detail::erased_address(processes)), sizeof(process), has_copies};
    layout.mark = &process_mark<process>;
    if constexpr (requires(process one) { one.locals; }) {
        const process& one = specimen<process>.value;
        layout.locals = detail::ref_to(one.locals).type;
        layout.locals_offset = distance_between(detail::erased_address(one), detail::erased_address(one.locals));
    }
    if constexpr (requires(Storage all) { all.capacity(); }) {
        layout.element = &element_in<Storage>;
        layout.first = [](const void* all) -> const void* { return static_cast<const Storage*>(all)->data(); };
    }
    return layout;
}

/// An enumeration of just the locations that a graph has, so that text which names another is refused.
template <class Enumerator = enumerator>
class location_schema final : public schema {
public:
    explicit location_schema(const schema& type)
        : schema(value_kind::enumeration, type.width(), type.is_signed()), type_(type) {}

    std::vector<Enumerator> values;

    [[nodiscard]] std::string name() const override { return type_.name(); }
    [[nodiscard]] std::span<const enumerator> enumerators() const override { return values; }

private:
    const schema& type_;
};

/// A process as a record: `at`, and then its locals.
template <class Locations = location_schema<>>
class process_schema final : public schema {
public:
    process_schema(const schema& location_type, const component_layout& layout)
        : schema(value_kind::record), locations(location_type), layout_(layout),
          is_whole_(layout.locals != nullptr && layout.locals->kind() != value_kind::record) {}

    Locations locations;

    SEMPER_COLD void require_no_variable_named_at(std::string_view process_name) const {
        for (std::size_t i = 1; i < child_count(); ++i)
            if (child_name(i) == "at")
                refuse_model({process_name, " has a variable named at, which is its location's name"});
    }

    [[nodiscard]] std::string name() const override { return layout_.mark->name(); }
    [[nodiscard]] std::size_t child_count() const override {
        return layout_.locals == nullptr ? 1 : is_whole_ ? 2 : 1 + layout_.locals->child_count();
    }
    [[nodiscard]] const schema& child(std::size_t index) const override {
        if (index == 0) return locations;
        return is_whole_ ? *layout_.locals : layout_.locals->child(index - 1);
    }
    [[nodiscard]] std::string child_name(std::size_t index) const override {
        return index == 0 ? "at" : is_whole_ ? "locals" : layout_.locals->child_name(index - 1);
    }
    [[nodiscard]] bool has_fixed_offsets() const override {
        return layout_.locals == nullptr || is_whole_ || layout_.locals->has_fixed_offsets();
    }
    [[nodiscard]] std::size_t size(const void* /*address*/) const override { return child_count(); }
    [[nodiscard]] value_ref part(const void* address, std::size_t index) const override {
        if (index == 0) return {&locations, address};
        const void* const locals = static_cast<const char*>(address) + layout_.locals_offset;
        return is_whole_ ? value_ref{layout_.locals, locals} : layout_.locals->part(locals, index - 1);
    }

private:
    component_layout layout_;
    bool is_whole_;  // locals that are no plain struct are one field
};

}  // namespace semper::detail
