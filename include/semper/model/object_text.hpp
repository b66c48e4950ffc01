// Calls as the C++ that makes them, and as formula text sees them.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/object_call.hpp>

#include <string>
#include <string_view>

namespace semper::detail {

/// A number as a value of its type, where that does not convert from one: `std::chrono::milliseconds(100)`.
SEMPER_COLD inline std::string cpp_number(const std::string& type, const std::string& number) {
    if (type == "byte") return concat({"std::byte{", number, "}"});
    if (type.starts_with("time_point<"))
        return concat({"std::chrono::", type, "(std::chrono::", type, "::duration(", number, "))"});
    if (!type.starts_with("duration<")) return number;
    const std::string_view whole = type;
    const std::size_t comma = whole.find(','), ratio = whole.find("ratio<");
    std::string period = ratio == std::string_view::npos ? "1" : type.substr(ratio + 6, whole.find('>') - ratio - 6);
    if (period.ends_with(", 1")) period.resize(period.size() - 3);
    constexpr const char* units[][2] = {{"1, 1000000000", "nanoseconds"},
                                        {"1, 1000000", "microseconds"},
                                        {"1, 1000", "milliseconds"},
                                        {"1", "seconds"},
                                        {"60", "minutes"},
                                        {"3600", "hours"}};
    const std::string_view count = whole.substr(0, comma);
    for (const auto& [ticks, name] : units)
        if (period == ticks && count.find("long") != std::string_view::npos && !count.ends_with("double"))
            return concat({"std::chrono::", name, "(", number, ")"});
    return concat({"std::chrono::", type, "(", number, ")"});
}

SEMPER_COLD inline std::string cpp_enumerator(value_ref value) {
    const schema& type = *value.type;
    const std::string name = is_word(type.name()) ? type.name() : "";
    for (const enumerator& each : type.enumerators())
        if (each.value == type.integer(value.address)) return concat({name, name.empty() ? "" : "::", each.name});
    return concat({name, "(", integer_text(type.integer(value.address)), ")"});
}

/// `item::apple`, `line{item::pear, 2}`. Types are named without their scopes, and a class that we cannot see into
/// prints as it does elsewhere.
SEMPER_ENTRY(COLD) std::string cpp_literal(value_ref value, int depth = 0) {
    const schema& type = *value.type;
    const value_kind kind = type.kind();
    if (kind == value_kind::enumeration) return cpp_enumerator(value);
    if (kind == value_kind::integer || kind == value_kind::real) return cpp_number(type.name(), to_text(value));
    if (kind < value_kind::record || kind == value_kind::opaque || depth > value_printer::max_depth)
        return to_text(value);
    value_parts parts(value);
    if (kind >= value_kind::optional) {
        if (parts.size() > 0) return cpp_literal(parts[0], depth + 1);
        return kind == value_kind::pointer ? "nullptr" : "std::nullopt";
    }
    std::string out = concat({kind == value_kind::record && is_word(type.name()) ? type.name() : "", "{"});
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const bool opens = kind == value_kind::map && i % 2 == 0, closes = kind == value_kind::map && !opens;
        append(out, {i > 0 ? ", " : "", opens ? "{" : "", cpp_literal(parts[i], depth + 1), closes ? "}" : ""});
    }
    return concat({out, "}"});
}

/// `order.add(item::apple);` for an object of type `Order`.
SEMPER_ENTRY(COLD) std::string cpp_statement(const schema& object, bool is_pointer, const invocation& call) {
    std::string out = is_word(object.name()) ? object.name() : "object";
    if (out[0] >= 'A' && out[0] <= 'Z') out[0] = static_cast<char>(out[0] - 'A' + 'a');
    append(out, {is_pointer ? "->" : ".", call.name, "("});
    for (std::size_t i = 0; i < call.count; ++i) append(out, {i > 0 ? ", " : "", cpp_literal(call.arguments[i].ref())});
    return concat({out, ");"});
}

/// The field `pop` of an action, as in `does(pop.result == 3)`. Its address is null unless that is the call.
class call_field_schema final : public schema {
public:
    explicit call_field_schema(const schema& content) : schema(value_kind::optional), content_(content) {}

    [[nodiscard]] std::size_t child_count() const override { return 1; }
    [[nodiscard]] const schema& child(std::size_t /*index*/) const override { return content_; }
    [[nodiscard]] std::size_t size(const void* address) const override { return address != nullptr ? 1 : 0; }
    [[nodiscard]] value_ref part(const void* address, std::size_t /*index*/) const override {
        return {&content_, address};
    }

private:
    const schema& content_;
};

}  // namespace semper::detail
