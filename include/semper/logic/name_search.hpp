// Looks for a word among the names in a type, and where it is not there, for the name that was probably meant.
#pragma once

#include <semper/core/engine.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring case: the
/// optimal string alignment distance, by Wagner and Fischer's table (1974), in time |a| |b|.
SEMPER_COLD inline u64 edit_distance(std::string_view a, std::string_view b) {
    const std::size_t width = b.size() + 1;
    std::vector<u64> rows(3 * width);
    const auto cell = [&](std::size_t i, std::size_t j) -> u64& { return rows[i % 3 * width + j]; };
    const auto alike = [&](std::size_t i, std::size_t j) { return (a[i - 1] | ' ') == (b[j - 1] | ' '); };
    for (std::size_t i = 0; i <= a.size(); ++i)
        for (std::size_t j = 0; j < width; ++j) {
            u64 least = i + j;
            if (i > 0 && j > 0)
                least =
                    std::min(std::min(cell(i - 1, j), cell(i, j - 1)) + 1, cell(i - 1, j - 1) + (alike(i, j) ? 0 : 1));
            if (i > 1 && j > 1 && alike(i, j - 1) && alike(i - 1, j)) least = std::min(least, cell(i - 2, j - 2) + 1);
            cell(i, j) = least;
        }
    return cell(a.size(), b.size());
}

/// Text looks through optionals and pointers.
SEMPER_SHARED inline bool is_wrapper(const schema& type) {
    return type.kind() == value_kind::optional || type.kind() == value_kind::pointer;
}

SEMPER_SHARED inline const schema& unwrapped(const schema& type) {
    const schema* inner = &type;
    while (is_wrapper(*inner)) inner = &inner->child(0);
    return *inner;
}

/// A value with a name: an enumerator, `true` or `false`, or an alternative of a variant.
struct named_value {
    /// A variant can hold itself through a pointer, so a search has to stop somewhere.
    static constexpr std::size_t max_depth = 8;

    u32 matches = 0;
    bool is_alternative = false;
    wide_integer value = 0;
    std::size_t depth = 0, route[max_depth] = {};  ///< The alternatives of the variants around it, from the outside in.
};

class name_search {
public:
    /// A `scope` that is not empty must be the name of an enumerator's type.
    explicit name_search(std::string_view word, std::string_view scope = {}) : word_(word), scope_(scope) {}

    /// From now on, note the nearest of the names that are offered.
    void start_suggesting() { suggesting_ = true; }

    SEMPER_SHARED bool offer(std::string_view name) {
        if (suggesting_ && !name.empty()) {
            const u64 distance = edit_distance(word_, name);
            if (distance < least_) nearest_ = concat({name});
            least_ = std::min(least_, distance);
            if (const std::string entry = concat({" ", name, ","});
                offered_.size() <= max_list && offered_.find(entry) == std::string::npos)
                offered_ += entry;
        }
        return name == word_;
    }

    /// The place of the word in `names`, or `none`.
    SEMPER_COLD u32 place_in(const std::vector<std::string>& names) {
        for (u32 i = 0; i < names.size(); ++i)
            if (offer(names[i])) return i;
        return none;
    }

    /// The end of a message.
    [[nodiscard]] SEMPER_COLD std::string suggestion() const {
        if (nearest_.empty()) return {};
        if (is_close()) return concat({"; did you mean `", nearest_, "`?"});
        const bool lists = offered_.size() <= max_list && offered_.size() > nearest_.size() + 2;
        return concat({"; the nearest name is `", nearest_, "`", lists ? ", among" : "",
                       std::string_view(offered_.data(), lists ? offered_.size() - 1 : 0)});
    }

    /// What follows a suggestion, where the word may be an enumerator of `type` whose name was not sought.
    [[nodiscard]] const char* note_on_range(const schema& type) const {
        return unwrapped(type).kind() != value_kind::enumeration || is_close()
                   ? ""
                   : " (an enumerator outside -16 to 127 has a name only if you specialise semper::enum_range)";
    }

    /// The field of a record or the alternative of a variant that has the name, or `none`. Alternatives may share a
    /// name, which then names none of them.
    SEMPER_COLD u32 child_of(const schema& type) {
        u32 found = none, matches = 0;
        if (type.kind() != value_kind::record && type.kind() != value_kind::variant) return none;
        for (u32 i = 0; i < type.child_count(); ++i) {
            if (!offer(type.child_name(i))) continue;
            found = i;
            ++matches;
        }
        return matches == 1 ? found : none;
    }

    SEMPER_COLD named_value value_of(const schema& type) {
        named_value found;
        search(type, 0, found);
        return found;
    }

    void search_truth(named_value& found) {
        if (scope_.empty() && offer("false")) note(0, false, 0, found);
        if (scope_.empty() && offer("true")) note(1, false, 0, found);
    }

private:
    static constexpr std::size_t max_list = 100;  // characters

    [[nodiscard]] bool is_close() const { return !nearest_.empty() && 3 * least_ <= word_.size() + 2; }

    SEMPER_COLD void search(const schema& outer, std::size_t depth, named_value& found) {
        const schema& type = unwrapped(outer);
        if (type.kind() == value_kind::boolean && depth == 0) {
            search_truth(found);
        } else if (type.kind() == value_kind::enumeration && (scope_.empty() || scope_ == type.name())) {
            for (const enumerator& each : type.enumerators())
                if (offer(each.name)) note(each.value, false, depth, found);
        } else if (type.kind() == value_kind::variant && depth < named_value::max_depth) {
            for (std::size_t i = 0; i < type.child_count(); ++i) {
                if (scope_.empty() && offer(type.child_name(i))) note(i, true, depth, found);
                route_[depth] = i;
                if (type.child(i).kind() != value_kind::pointer) search(type.child(i), depth + 1, found);
            }
        }
    }

    SEMPER_COLD void note(wide_integer value, bool is_alternative, std::size_t depth, named_value& found) const {
        ++found.matches;
        found.is_alternative = is_alternative;
        found.value = value;
        found.depth = depth;
        std::copy_n(route_, depth, found.route);
    }

    std::string_view word_, scope_;
    std::size_t route_[named_value::max_depth] = {};
    bool suggesting_ = false;
    std::string nearest_, offered_;
    u64 least_ = ~u64{0};
};

/// The end of a message about a word that is not among `names`.
SEMPER_ENTRY(COLD) std::string nearest_among(const std::vector<std::string>& names, std::string_view word) {
    name_search search(word);
    search.start_suggesting();
    search.place_in(names);
    return search.suggestion();
}

}  // namespace semper::detail
