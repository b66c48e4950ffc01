// Writes a value as one line of text of bounded length, whatever it holds. Trail files hold the actions of composed
// models in this text, so a change to the spelling or the order of parts may break those that users have saved.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/bounded.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>

#include <charconv>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// The parts of a value, for as long as the value lives.
class value_parts {
public:
    SEMPER_COLD explicit value_parts(value_ref value) { value.type->append_parts(value.address, all_); }
    value_parts(const value_parts&) = delete;
    value_parts& operator=(const value_parts&) = delete;
    SEMPER_COLD ~value_parts() = default;

    [[nodiscard]] std::size_t size() const { return all_.size(); }
    value_ref& operator[](std::size_t i) { return all_[i]; }

private:
    std::vector<value_ref> all_;
};

SEMPER_COLD inline std::string real_text(value_ref value) {
    char digits[64];
    char* const limit = digits + sizeof digits;
    const long double number = value.type->real(value.address);
    const std::size_t width = value.type->width();
    if (width == sizeof(float)) return {digits, std::to_chars(digits, limit, static_cast<float>(number)).ptr};
    if (width == sizeof(double)) return {digits, std::to_chars(digits, limit, static_cast<double>(number)).ptr};
    return {digits, std::to_chars(digits, limit, number).ptr};
}

/// An enumerator's name, or else the number.
SEMPER_COLD inline std::string integer_name(const schema& type, wide_integer number) {
    for (const enumerator& each : type.enumerators())
        if (each.value == number) return std::string(each.name);
    return integer_text(number);
}

SEMPER_COLD inline void append_escaped(std::string& out, std::string_view text, bool quoted) {
    const std::string_view quote = quoted ? "\"" : "", special = "\n\r\t\"\\", hex = "0123456789abcdef";
    out += quote;
    for (const char c : text) {
        const auto code = static_cast<u8>(c);
        const std::size_t index = special.find(c);
        if (index < (quoted ? 5U : 3U)) append(out, {"\\", std::string_view(&"nrt\"\\"[index], 1)});
        else if (code < 32 || code == 127) append(out, {"\\x", hex.substr(code / 16, 1), hex.substr(code % 16, 1)});
        else out += c;
    }
    out += quote;
}

/// A hash of all that can be seen of a value. It decides only what is printed, and in which order.
class value_digest {
public:
    static u64 of(value_ref value) { return value_digest().visit(value, 0); }

private:
    SEMPER_COLD u64 visit(value_ref value, int depth) {
        const schema& type = *value.type;
        if (type.is_integral()) return static_cast<u64>(type.integer(value.address));
        // A field that is left out of the identity may point round in circles.
        if (depth > 4096 || ++visited_ > 1 << 22) return 0;
        u64 hash = type.held(value.address);
        std::string text = type.kind() == value_kind::real ? real_text(value) : std::string();
        if (type.child_count() == 0) type.append_text(value.address, text);
        for (const char c : text) hash = mix(hash + static_cast<u8>(c) + 2);
        value_parts parts(value);
        const std::size_t group = type.kind() == value_kind::map ? 2 : 1;
        for (std::size_t i = 0; i < parts.size(); i += group) {
            u64 entry = mix(visit(parts[i], depth + 1) ^ 0x5851F42D4C957F2D);
            if (group == 2) entry = mix(entry + visit(parts[i + 1], depth + 1));
            hash = type.is_unordered() ? hash + entry : mix(hash + entry);
        }
        return hash;
    }

    int visited_ = 0;
};

/// It is no argument, as a schema may print its parts with a printer of its own.
struct print_mode {
    using writer = void (*)(value_ref, std::string&);

    bool is_whole = false;    ///< Whether to leave nothing out.
    writer deputy = nullptr;  ///< While it is set, it prints in place of `value_printer`.
};

/// How this thread prints.
SEMPER_ENTRY(SHARED) print_mode& printing() {
    thread_local print_mode mode;
    return mode;
}

class value_printer {
public:
    static constexpr std::size_t max_elements = 64, max_characters = 400, max_length = 4000;
    static constexpr int max_depth = 32, max_whole_depth = 4096;

    [[noreturn]] SEMPER_COLD static void refuse_depth() {
        throw model_error("semper: a value is cyclic, or more than 4,096 levels deep");
    }

    explicit value_printer(std::string& out) : out_(out), end_(out.size() + max_length) {}

    SEMPER_COLD void print(value_ref value, int depth = 0) {
        const schema& type = *value.type;
        const value_kind kind = type.kind();
        std::string text;
        if (depth > max_whole_depth) refuse_depth();
        if (mode_.deputy != nullptr) mode_.deputy(value, out_);
        else if (depth > max_depth && !mode_.is_whole) put("...");
        else if (type.append_text(value.address, text)) print_text(text, kind == value_kind::text);
        else if (kind == value_kind::boolean) put(type.integer(value.address) != 0 ? "true" : "false");
        else if (type.is_integral()) put(integer_name(type, type.integer(value.address)));
        else if (kind == value_kind::real) put(real_text(value));
        else if (kind == value_kind::opaque) append(out_, {"<", type.name(), ">"});
        else if (kind <= value_kind::map) print_parts(value, depth);
        else if (type.size(value.address) == 0) put(kind == value_kind::pointer ? "null" : "none");
        else if (kind == value_kind::variant) print_alternative(value, depth);
        else print(type.part(value.address, 0), depth + 1);
    }

private:
    SEMPER_COLD void put(std::string_view text) { out_ += text; }

    SEMPER_COLD void print_text(std::string_view text, bool quoted) {
        std::size_t shown = text.size() > max_characters && !mode_.is_whole ? max_characters : text.size();
        while (shown < text.size() && shown > 0 && continues_character(text[shown])) --shown;
        append_escaped(out_, text.substr(0, shown), quoted);
        if (shown < text.size()) append(out_, {"... ", with_commas(text.size() - shown), " more"});
    }

    SEMPER_COLD void print_alternative(value_ref value, int depth) {
        const std::size_t held = value.type->held(value.address);
        const value_ref content = value.type->part(value.address, 0);
        const schema& type = *content.type;
        if (std::string own; type.kind() == value_kind::record && !type.append_text(content.address, own)) {
            if (type.child_count() == 0 || !type.child_name(0).empty()) put(value.type->child_name(held));
            if (type.child_count() == 0) return;
        }
        print(content, depth + 1);
    }

    /// Numbers and text in their own order, and the rest in any that depends on the values alone.
    SEMPER_COLD static int compare(const void* left, const void* right) {
        const value_ref a = *static_cast<const value_ref*>(left), b = *static_cast<const value_ref*>(right);
        if (a.type->kind() == value_kind::text) {
            std::string first, second;
            a.type->append_text(a.address, first);
            b.type->append_text(b.address, second);
            return first.compare(second);
        }
        const auto rank = [](value_ref v) {
            return v.type->is_integral() ? v.type->integer(v.address) : value_digest::of(v);
        };
        const wide_integer gap = rank(a) - rank(b);
        return static_cast<int>(gap > 0) - static_cast<int>(gap < 0);
    }
    static int compare_entries(const void* left, const void* right) {
        const int keys = compare(left, right);
        return keys != 0 ? keys
                         : compare(static_cast<const value_ref*>(left) + 1, static_cast<const value_ref*>(right) + 1);
    }

    SEMPER_COLD void print_parts(value_ref value, int depth) {
        const schema& type = *value.type;
        value_parts parts(value);
        const bool is_record = type.kind() == value_kind::record, is_map = type.kind() == value_kind::map;
        const std::size_t group = is_map ? 2 : 1, count = parts.size() / group;
        if (type.is_unordered() && count > 1)
            std::qsort(&parts[0], count, group * sizeof(value_ref), is_map ? compare_entries : compare);
        const bool is_tuple = is_record && count > 0 && type.child_name(0).empty();
        std::string_view brackets = is_tuple ? "()" : "{}";
        if (type.kind() == value_kind::sequence) brackets = "[]";
        put(brackets.substr(0, 1));
        for (std::size_t i = 0; i < count; ++i) {
            if (i > 0) put(", ");
            if (out_.size() > end_ && !mode_.is_whole) {
                put("...");
                break;
            }
            if (!is_record && i == max_elements / 2 && count > max_elements && !mode_.is_whole) {
                append(out_, {"... ", with_commas(count - max_elements), " more, "});
                i += count - max_elements;
            }
            if (is_record && !is_tuple) put(type.child_name(i));
            if (is_map) print(parts[2 * i], depth + 1);
            if (is_map || (is_record && !is_tuple)) put(": ");
            print(parts[group * i + group - 1], depth + 1);
        }
        put(brackets.substr(1));
    }

    const print_mode& mode_ = printing();
    std::string& out_;
    std::size_t end_;
};

}  // namespace semper::detail
