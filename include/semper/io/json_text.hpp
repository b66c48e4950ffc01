// Reads the members of a JSON object that another program wrote. It needs nlohmann/json.
//
// The library checks the text and decodes its escapes, but builds no tree, which takes up to 100 bytes for a value of
// two. Each member is found by a pass over the text, so memory goes only to what is asked for.
#pragma once

#include <semper/core/options.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>

#include <nlohmann/json.hpp>

#include <charconv>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// A line that is not what the protocol asks for.
struct bad_message : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A view of a JSON object with members of known types. Each misfit is a `bad_message`.
class json_message {
public:
    /// The text must outlive the message.
    static json_message parse(std::string_view text, std::size_t max_values = unlimited) {
        limit_shape(text, max_values);
        // The library takes a null byte for the end.
        const bool is_json = text.find('\0') == std::string_view::npos && nlohmann::json::accept(text);
        return json_message(is_json ? trimmed(text.substr(bom_length(text))) : "");
    }

    /// A member that is null counts as absent.
    [[nodiscard]] bool has(const char* key) const { return member(key) != "null"; }

    [[nodiscard]] nlohmann::json any(const char* key) const { return nlohmann::json::parse(member(key)); }
    [[nodiscard]] json_message object(const char* key) const { return json_message(member(key)); }

    [[nodiscard]] std::string text(const char* key) const {
        const std::string_view value = member(key);
        require(value[0] == '"', key, "a string");
        return unquoted(value);
    }
    [[nodiscard]] std::string text_if_any(const char* key) const { return has(key) ? text(key) : ""; }

    [[nodiscard]] std::size_t number(const char* key) const {
        const std::optional<std::size_t> value = whole_number(member(key));
        require(value.has_value(), key, "a whole number that is not negative");
        return value.value_or(0);
    }

    /// False if it is absent.
    [[nodiscard]] bool flag(const char* key) const {
        const std::string_view value = member(key);
        require(value == "null" || value == "true" || value == "false", key, "true or false");
        return value == "true";
    }

    [[nodiscard]] std::vector<std::string> texts(const char* key) const {
        const std::string_view array = member(key);
        require(array[0] == '[', key, "an array of strings");
        std::size_t count = 0;
        for_each_part(array, [&](std::string_view each) {
            require(each[0] == '"', key, "an array of strings");
            ++count;
        });
        std::vector<std::string> all;
        all.reserve(count);
        for_each_part(array, [&](std::string_view each) { all.push_back(unquoted(each)); });
        return all;
    }

    /// Which of the numbers below `count` the member lists. None if it is absent.
    [[nodiscard]] std::vector<bool> subset(const char* key, std::size_t count) const {
        const std::string_view array = member(key);
        require(array == "null" || array[0] == '[', key, "an array of numbers");
        std::vector<bool> is_listed(count);
        for_each_part(array, [&](std::string_view each) {
            const std::size_t listed = whole_number(each).value_or(count);
            require(listed < count, key, "an array of choices' numbers");
            is_listed[listed] = true;
        });
        return is_listed;
    }

    /// Calls `visit(message)` for each element of the member.
    template <class Visit>
    void for_each_object(const char* key, const Visit& visit) const {
        const std::string_view array = member(key);
        require(array[0] == '[', key, "an array of objects");
        for_each_part(array, [&](std::string_view each) { visit(json_message(each)); });
    }

    static void require(bool condition, const char* key, const char* expected) {
        if (!condition) throw bad_message(concat({"\"", key, "\" must be ", expected}));
    }

private:
    explicit json_message(std::string_view value) : object_(value) {
        if (!value.starts_with('{')) throw bad_message("it is no JSON object");
    }

    /// Calls `visit(sign, position, depth)` for each bracket, comma and colon that lies in no string. The outermost
    /// brackets are at depth 1.
    template <class Visit>
    static void for_each_sign(std::string_view text, const Visit& visit) {
        const char* const letters = text.data();
        std::ptrdiff_t depth = 0;
        for (std::size_t i = 0, size = text.size(); i < size; ++i) {
            const char c = letters[i];
            if (c == '[' || c == '{') visit(c, i, ++depth);
            else if (c == ']' || c == '}') visit(c, i, depth--);
            else if (c == ',' || c == ':') visit(c, i, depth);
            else if (c == '"')
                for (++i; i < size && letters[i] != '"'; ++i)
                    if (letters[i] == '\\') ++i;
        }
    }

    /// Visits the text of an array's elements, or of an object's keys and values in turn.
    template <class Visit>
    static void for_each_part(std::string_view whole, const Visit& visit) {
        std::size_t start = 0;
        for_each_sign(whole, [&](char /*sign*/, std::size_t at, std::ptrdiff_t depth) {
            if (depth > 1) return;
            if (const std::string_view part = trimmed(whole.substr(start, at - start)); !part.empty()) visit(part);
            start = at + 1;
        });
    }

    /// The library copies and prints values by recursion.
    static void limit_shape(std::string_view text, std::size_t max_values) {
        std::size_t values = 1;
        for_each_sign(text, [&](char sign, std::size_t /*at*/, std::ptrdiff_t depth) {
            if (depth > 64) throw bad_message("it nests more than 64 levels deep");
            if ((sign == '[' || sign == '{' || sign == ',') && ++values > max_values)
                throw bad_message(concat({"it has more than ", with_commas(max_values), " values"}));
        });
    }

    static std::string unquoted(std::string_view quoted) {
        if (quoted.find('\\') == std::string_view::npos) return std::string(quoted.substr(1, quoted.size() - 2));
        return nlohmann::json::parse(quoted).get<std::string>();
    }

    static std::optional<std::size_t> whole_number(std::string_view text) {
        std::size_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    }

    /// The text of the last member of that name, or `null`.
    [[nodiscard]] std::string_view member(std::string_view key) const {
        std::string_view found = "null";
        bool is_key = true, is_wanted = false;
        for_each_part(object_, [&](std::string_view part) {
            if (is_key) is_wanted = unquoted(part) == key;
            else if (is_wanted) found = part;
            is_key = !is_key;
        });
        return found;
    }

    std::string_view object_;
};

inline bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\r") == std::string_view::npos; }

}  // namespace semper::detail
