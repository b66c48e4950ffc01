// The text of a value in a trail. docs/trails.md defines it, and users' saved trails rest on every character.
//
// A report may abridge, and trusts an `operator<<`. This text tells apart all that can be seen of two values, and is
// the same with every compiler and standard library.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>
#include <semper/core/value_printer.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

class trail_printer {
public:
    trail_printer() = default;
    trail_printer(const trail_printer&) = delete;
    trail_printer& operator=(const trail_printer&) = delete;
    ~trail_printer() {
        current = outer_;
        printing() = outer_mode_;
    }

    /// The name of a type whose value could not be seen, if there was one.
    std::string unseen;

    /// A value that `is_alone` is the whole text, so its characters need no quotes or brackets.
    void write(value_ref value, std::string& out, bool is_alone = false) {
        if (++depth_ > value_printer::max_whole_depth) value_printer::refuse_depth();
        const std::size_t start = out.size();
        std::string earlier = std::exchange(unseen, {});
        key_writer key{*this, value, out, is_alone};
        if (!value.type->visit_key(value.address, key)) write_content(value, out, is_alone);
        // Its own printer may show what its parts do not.
        if (std::string own; !unseen.empty() && own_text(value, own)) {
            if (out[start] == '<') out.resize(start);
            append_own(out, own, is_alone && out.size() == start);
            unseen.clear();
        }
        if (!earlier.empty()) unseen = std::move(earlier);
        --depth_;
    }

private:
    struct key_writer final : key_visitor {
        key_writer(trail_printer& by, value_ref of, std::string& to, bool alone)
            : printer(by), owner(of), out(to), is_alone(alone) {}

        void visit(value_ref key) override {
            if (key.type == owner.type) printer.write_content(key, out, is_alone);
            else if (const auto names = tied_names(owner, key); !names.empty()) printer.write_fields(key, names, out);
            else printer.write(key, out, is_alone);
        }

        trail_printer& printer;
        value_ref owner;
        std::string& out;
        bool is_alone;
    };

    /// Where `key` is a `std::tie` of fields of `owner`, their names.
    static std::vector<std::string> tied_names(value_ref owner, value_ref key) {
        std::vector<std::string> names;
        if (owner.type->kind() != value_kind::record || key.type->kind() != value_kind::record) return names;
        value_parts fields(owner), tied(key);
        for (std::size_t i = 0; i < tied.size(); ++i) {
            std::size_t at = 0;
            while (at < fields.size() && (fields[at].address != tied[i].address || fields[at].type != tied[i].type))
                ++at;
            if (at == fields.size()) return {};
            names.push_back(owner.type->child_name(at));
        }
        return names;
    }

    /// Without template arguments, which compilers spell differently. Empty if it is no word.
    static std::string plain_name(const schema& type) {
        std::string name = type.name();
        name.resize(std::min(name.size(), name.find('<')));
        return name.find_first_of(" ()*:") == std::string::npos ? name : std::string();
    }

    /// A class's printer hands its parts back to this one. A description, which has no name, spells its actions by
    /// the names that it matches them by.
    bool own_text(value_ref value, std::string& out) {
        const print_mode::writer back = [](value_ref part, std::string& to) { current->write(part, to); };
        const auto before = std::exchange(printing().deputy, value.type->name().empty() ? nullptr : back);
        const bool has_text = value.type->append_text(value.address, out);
        printing().deputy = before;
        return has_text;
    }

    /// In brackets, and in quotes too unless the closing bracket can be told from its own.
    static void append_own(std::string& out, std::string_view text, bool is_alone) {
        if (is_alone) return append(out, {text});
        std::ptrdiff_t open = 0;
        for (std::size_t i = 0; i < text.size() && open >= 0; ++i) open += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
        out += '(';
        if (open == 0 && !text.starts_with('"')) out += text;
        else append_escaped(out, text, true);
        out += ')';
    }

    void write_content(value_ref value, std::string& out, bool is_alone) {
        const schema& type = *value.type;
        const value_kind kind = type.kind();
        std::string text;
        if (type.is_integral()) write_integer(value, out);
        else if (kind == value_kind::real) write_real(value, out);
        else if (kind == value_kind::text) write_string(value, out, is_alone);
        else if (kind == value_kind::record) write_record(value, out);
        else if (kind <= value_kind::map) write_elements(value, out);
        else if (kind == value_kind::variant) write_alternative(value, out);
        else if (own_text(value, text)) append_own(out, text, is_alone);
        else if (kind != value_kind::opaque) write_presence(value, kind == value_kind::pointer ? "null" : "none", out);
        else append(out, {"<", plain_name(type), ">"}), unseen = type.name();
    }

    static void write_integer(value_ref value, std::string& out) {
        wide_integer number = value.type->integer(value.address);
        if (value.type->kind() == value_kind::boolean) return append(out, {number != 0 ? "true" : "false"});
        if (number < 0 && value.type->width() == 1 && value.type->name() == "char") number += 256;
        out += integer_name(*value.type, number);
    }

    static void write_real(value_ref value, std::string& out) {
        out += real_text(value);
        if (!std::isnan(value.type->real(value.address)) || value.type->width() > sizeof(double)) return;
        const bool is_float = value.type->width() == sizeof(float);
        const u64 quiet = u64{1} << (is_float ? 22 : 51);
        const u64 bits = is_float ? std::bit_cast<u32>(*static_cast<const float*>(value.address))
                                  : std::bit_cast<u64>(*static_cast<const double*>(value.address));
        if (const u64 payload = (bits ^ quiet) % (2 * quiet); payload != 0) append(out, {"(", payload, ")"});
    }

    static void write_string(value_ref value, std::string& out, bool is_alone) {
        std::string text;
        value.type->append_text(value.address, text);
        if (value.type->held(value.address) == 0) out += "null";
        else if (is_alone) out += text;
        else append_escaped(out, text, true);
    }

    void write_record(value_ref value, std::string& out) {
        std::vector<std::string> names(value.type->child_count());
        for (std::size_t i = 0; i < names.size(); ++i) names[i] = value.type->child_name(i);
        write_fields(value, names, out);
    }

    void write_fields(value_ref value, const std::vector<std::string>& names, std::string& out) {
        const bool is_tuple = !names.empty() && names[0].empty();
        out += is_tuple ? '(' : '{';
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (i > 0) out += ", ";
            if (!is_tuple) (out += names[i]) += ": ";
            write(value.type->part(value.address, i), out);
        }
        out += is_tuple ? ')' : '}';
    }

    void write_elements(value_ref value, std::string& out) {
        const value_kind kind = value.type->kind();
        value_parts parts(value);
        const std::size_t group = kind == value_kind::map ? 2 : 1;
        std::vector<std::pair<std::string, std::string>> loose(value.type->is_unordered() ? parts.size() / group : 0);
        out += kind == value_kind::sequence ? '[' : '{';
        for (std::size_t i = 0; i < parts.size(); i += group) {
            if (i > 0 && loose.empty()) out += ", ";
            write(parts[i], loose.empty() ? out : loose[i / group].first);
            if (group == 2) write(parts[i + 1], (loose.empty() ? out : loose[i / group].second) += ": ");
        }
        std::sort(loose.begin(), loose.end(), [](const auto& a, const auto& b) {
            return a.first.size() != b.first.size() ? a.first.size() < b.first.size() : a < b;
        });
        for (std::size_t i = 0; i < loose.size(); ++i)
            append(out, {i > 0 ? ", " : "", loose[i].first, loose[i].second});
        out += kind == value_kind::sequence ? ']' : '}';
    }

    void write_presence(value_ref value, std::string_view absent, std::string& out) {
        if (value.type->size(value.address) == 0) return append(out, {absent});
        const std::size_t start = out.size();
        write(value.type->part(value.address, 0), out);
        const std::string_view content = std::string_view(out).substr(start);
        if (content == absent || content.starts_with("some(")) out.insert(start, "some(") += ')';
    }

    static std::string tag_of(const schema& type) {
        const value_kind kind = type.kind();
        const bool is_named =
            kind == value_kind::record || kind == value_kind::enumeration || kind == value_kind::opaque;
        return is_named ? plain_name(type) : std::string();
    }

    void write_alternative(value_ref value, std::string& out) {
        const std::size_t held = value.type->held(value.address);
        if (held == schema::npos) return append(out, {"#"});
        const value_ref content = value.type->part(value.address, 0);
        std::string tag = tag_of(*content.type);
        for (std::size_t i = 0; i < value.type->child_count() && !tag.empty(); ++i)
            if (i != held && tag_of(value.type->child(i)) == tag) tag.clear();
        out += tag.empty() ? concat({"#", held}) : tag;
        const std::size_t start = out.size();
        write(content, out);
        if (out[start] != '{') out.insert(start, "(") += ')';
        else if (content.type->child_count() == 0 && out.compare(start, 3, "{}") == 0) out.resize(start);
    }

    static inline thread_local trail_printer* current = nullptr;
    trail_printer* outer_ = std::exchange(current, this);
    print_mode outer_mode_ = std::exchange(printing(), {.is_whole = true});
    int depth_ = 0;
};

/// `unseen`, if given and empty, gets the name of a type in the value that shows nothing of itself.
inline std::string whole_text(value_ref value, std::string* unseen = nullptr) {
    trail_printer printer;
    std::string out;
    printer.write(value, out, true);
    if (unseen != nullptr && unseen->empty()) *unseen = std::move(printer.unseen);
    return out;
}

}  // namespace semper::detail
