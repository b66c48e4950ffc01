// The schema of a C++ type: a constant table of facts, so that a further type adds data and hardly any code.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/signature.hpp>

#include <span>
#include <string>
#include <vector>

namespace semper::detail {

struct schema_facts {
    using getter = const schema& (*)();  ///< Not the schema itself, as a type may contain itself.

    value_kind kind = value_kind::opaque;
    std::size_t width = 0;
    bool is_signed = false, has_fixed_offsets = false, is_unordered = false;
    const char* signature = nullptr;
    std::size_t child_count = 0;
    const getter* children = nullptr;
    const char* const* field_signatures = nullptr;
    std::span<const enumerator> (*enumerators)() = nullptr;
    std::size_t fixed_size = schema::npos;
    std::size_t stride = 0;  ///< Of an array, which needs no `part`.

    std::size_t (*size)(const void*) = nullptr;
    const void* (*part)(const void*, std::size_t) = nullptr;
    void (*append_addresses)(const void*, std::vector<value_ref>&) = nullptr;
    std::size_t (*held)(const void*) = nullptr;
    void (*append_text)(const void*, std::string&) = nullptr;
    bool (*differs)(const void*, const void*) = nullptr;
    void (*visit_key)(const void*, key_visitor&) = nullptr;
};

class static_schema final : public schema {
public:
    constexpr explicit static_schema(const schema_facts& facts)
        : schema(facts.kind, facts.width, facts.is_signed), facts_(facts) {}

    [[nodiscard]] std::string name() const override { return read_name(); }
    [[nodiscard]] std::size_t child_count() const override { return facts_.child_count; }
    [[nodiscard]] const schema& child(std::size_t index) const override { return facts_.children[index](); }
    [[nodiscard]] std::string child_name(std::size_t index) const override {
        if (kind() == value_kind::variant) return child(index).name();
        return std::string(facts_.field_signatures != nullptr ? last_word(facts_.field_signatures[index]) : "");
    }
    [[nodiscard]] std::size_t fixed_size() const override { return facts_.fixed_size; }
    [[nodiscard]] bool has_fixed_offsets() const override { return facts_.has_fixed_offsets; }
    [[nodiscard]] bool is_unordered() const override { return facts_.is_unordered; }
    [[nodiscard]] std::span<const enumerator> enumerators() const override {
        return facts_.enumerators != nullptr ? facts_.enumerators() : std::span<const enumerator>();
    }

    [[nodiscard]] std::size_t size(const void* address) const override {
        if (facts_.size != nullptr) return facts_.size(address);
        if (kind() == value_kind::variant) return held(address) == npos ? 0 : 1;
        return kind() == value_kind::sequence ? facts_.fixed_size : facts_.child_count;
    }
    [[nodiscard]] SEMPER_SHARED value_ref part(const void* address, std::size_t index) const override {
        if (kind() == value_kind::variant) index = held(address);
        return {&child(index < facts_.child_count ? index : index % facts_.child_count),
                facts_.part != nullptr ? facts_.part(address, index)
                                       : static_cast<const char*>(address) + index * facts_.stride};
    }
    void append_parts(const void* address, std::vector<value_ref>& out) const override { list_parts(address, out); }
    [[nodiscard]] std::size_t held(const void* address) const override {
        return facts_.held != nullptr ? facts_.held(address) : npos;
    }
    [[nodiscard]] long double real(const void* address) const override {
        if (kind() != value_kind::real) return 0;
        if (width() == sizeof(float)) return *static_cast<const float*>(address);
        return width() == sizeof(double) ? *static_cast<const double*>(address)
                                         : *static_cast<const long double*>(address);
    }
    bool append_text(const void* address, std::string& out) const override {
        if (facts_.append_text != nullptr) facts_.append_text(address, out);
        return facts_.append_text != nullptr;
    }
    [[nodiscard]] bool differs(const void* left, const void* right) const override {
        return facts_.differs != nullptr && facts_.differs(left, right);
    }
    bool visit_key(const void* address, key_visitor& visitor) const override {
        if (facts_.visit_key != nullptr) facts_.visit_key(address, visitor);
        return facts_.visit_key != nullptr;
    }

private:
    [[nodiscard]] SEMPER_ENTRY(COLD) std::string read_name() const {
        const std::string_view name = unqualified_name(facts_.signature);
        return std::string(name.starts_with("basic_string<char") && kind() == value_kind::text ? "string" : name);
    }

    SEMPER_ENTRY(COLD) void list_parts(const void* address, std::vector<value_ref>& out) const {
        if (facts_.append_addresses == nullptr) {
            schema::append_parts(address, out);
            return;
        }
        const std::size_t start = out.size();
        facts_.append_addresses(address, out);
        for (std::size_t i = start; i < out.size(); ++i) out[i].type = &child((i - start) % facts_.child_count);
    }

    schema_facts facts_;
};

}  // namespace semper::detail
