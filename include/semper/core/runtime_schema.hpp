// Schemas that a description puts together at run time, where the C++ type alone does not have the names.
// Each refers to the schemas of its parts, and none can move: keep them as members of the description, or behind
// pointers to their own types. For instance:
//
//     record_schema user, whole;
//     array_schema users{user, 2, sizeof(process)};
//     user.add("at", schema_of<location>(), offsetof(process, at));
//     user.flatten(schema_of<locals>(), offsetof(process, variables));    // user[0].credit
//     whole.add("user", users, offsetof(state, users));
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/schema_of.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// From the address of a value to that of one of its parts.
using part_getter = std::function<const void*(const void*)>;
/// Appends the text of the value at an address.
using value_writer = std::function<void(const void*, std::string&)>;

/// A record with named fields. With empty names it is a tuple, which suits copies whose schemas differ.
/// Like the others here it is a template only so that a program without it does not compile it.
template <class Getter = part_getter>
class basic_record_schema final : public schema {
public:
    basic_record_schema() : schema(value_kind::record) {}

    /// A field that lies `offset` bytes into the record. Text reads such fields fastest.
    SEMPER_COLD void add(std::string name, const schema& type, std::size_t offset) {
        put({std::move(name), &type, offset});
    }

    /// A field that lies elsewhere, as behind a pointer. What `get` gives must live as long as the record's value.
    SEMPER_COLD void add_indirect(std::string name, const schema& type, Getter get) {
        put({std::move(name), &type, 0, nullptr, 0, std::move(get)});
    }

    /// Takes over the fields that the record `nested` has now. It lies `offset` bytes into this one.
    SEMPER_COLD void flatten(const schema& nested, std::size_t offset) {
        for (std::size_t i = 0; i < nested.child_count(); ++i)
            put({nested.child_name(i), &nested.child(i), offset, &nested, i});
    }

    /// Reports print the record by this function. Text still sees its fields, as in `does(amount == 50)`.
    void print_by(value_writer write) { write_ = std::move(write); }

    /// Trails hold the record as `type` sees it.
    void keep_as(const schema& type) { kept_as_ = &type; }

    [[nodiscard]] std::size_t child_count() const override { return fields_.size(); }
    [[nodiscard]] const schema& child(std::size_t index) const override { return *fields_[index].type; }
    [[nodiscard]] std::string child_name(std::size_t index) const override { return fields_[index].name; }
    [[nodiscard]] bool has_fixed_offsets() const override { return has_fixed_offsets_; }
    [[nodiscard]] std::size_t size(const void* /*address*/) const override { return fields_.size(); }
    [[nodiscard]] value_ref part(const void* address, std::size_t index) const override {
        const field& wanted = fields_[index];
        const void* at = wanted.get ? wanted.get(address) : static_cast<const char*>(address) + wanted.offset;
        return wanted.owner != nullptr ? wanted.owner->part(at, wanted.index) : value_ref{wanted.type, at};
    }
    bool append_text(const void* address, std::string& out) const override {
        if (write_) write_(address, out);
        return static_cast<bool>(write_);
    }
    bool visit_key(const void* address, key_visitor& visitor) const override {
        if (kept_as_ != nullptr) visitor.visit({kept_as_, address});
        return kept_as_ != nullptr;
    }

private:
    struct field {
        std::string name;
        const schema* type;
        std::size_t offset;
        const schema* owner = nullptr;  ///< The nested record at `offset`, of which it is part `index`.
        std::size_t index = 0;
        Getter get{};
    };

    SEMPER_COLD void put(field added) {
        if (added.get || (added.owner != nullptr && !added.owner->has_fixed_offsets())) has_fixed_offsets_ = false;
        fields_.push_back(std::move(added));
    }

    std::vector<field> fields_;
    value_writer write_;
    const schema* kept_as_ = nullptr;
    bool has_fixed_offsets_ = true;
};
using record_schema = basic_record_schema<>;

/// `count` values, `stride` bytes apart. The first lies `offset` bytes after the array's own address, or else
/// after where `first` says.
class array_schema final : public schema {
public:
    array_schema(const schema& element, std::size_t count, std::size_t stride,
                 const void* (*first)(const void*) = nullptr, std::size_t offset = 0)
        : schema(value_kind::sequence), element_(element), count_(count), stride_(stride), offset_(offset),
          first_(first) {}

    [[nodiscard]] std::size_t child_count() const override { return 1; }
    [[nodiscard]] const schema& child(std::size_t /*index*/) const override { return element_; }
    [[nodiscard]] std::size_t fixed_size() const override { return count_; }
    [[nodiscard]] bool has_fixed_offsets() const override { return first_ == nullptr; }
    [[nodiscard]] std::size_t size(const void* /*address*/) const override { return count_; }
    [[nodiscard]] value_ref part(const void* address, std::size_t index) const override {
        const void* start = first_ != nullptr ? first_(address) : address;
        return {&element_, static_cast<const char*>(start) + offset_ + index * stride_};
    }

private:
    const schema& element_;
    std::size_t count_, stride_, offset_;
    const void* (*first_)(const void*);
};

/// A value that prints by a function, such as the action `user[0] -> machine: insert50`. Text cannot see into it.
template <class Writer = value_writer>
class basic_printed_schema final : public schema {
public:
    explicit basic_printed_schema(Writer write) : schema(value_kind::opaque), write_(std::move(write)) {}

    bool append_text(const void* address, std::string& out) const override {
        write_(address, out);
        return true;
    }

private:
    Writer write_;
};
using printed_schema = basic_printed_schema<>;

}  // namespace semper::detail
