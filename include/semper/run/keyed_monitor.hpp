// One monitor for each key, such as each order or each connection, over a log in which their events are mixed.
#pragma once

#include <semper/core/print.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/core/text.hpp>
#include <semper/run/monitor.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
};

template <class Key, class Value>
auto map_for() {
    if constexpr (std::same_as<Key, std::string>) return std::unordered_map<Key, Value, text_hash, std::equal_to<>>();
    else if constexpr (std::default_initializable<std::hash<Key>>) return std::unordered_map<Key, Value>();
    else if constexpr (requires(const Key& key) { key < key; }) return std::map<Key, Value>();
    else static_assert(never<Key>, "semper: a monitor's key needs std::hash or operator<, so give it one");
}

}  // namespace detail

template <class Event, class KeyOf>
    requires std::invocable<const KeyOf&, const Event&>
class keyed_monitor {
    using given = std::remove_cvref_t<std::invoke_result_t<const KeyOf&, const Event&>>;
    static constexpr bool is_text = std::convertible_to<const given&, std::string_view>;
    using lookup = std::conditional_t<is_text, std::string_view, given>;

public:
    /// Text is copied, so a key never refers to an event.
    using key_type = std::conditional_t<is_text, std::string, given>;

    /// Each key gets a copy of `first`. `key_of` is a pointer to a member of the event, or a function of it.
    keyed_monitor(const monitor<Event>& first, KeyOf key_of) : first_(first), key_of_(std::move(key_of)) {}

    /// Gives the verdict for the event's key.
    monitor_verdict step(const Event& event) {
        const auto& key = std::invoke(key_of_, event);
        auto at = open_.find(static_cast<const lookup&>(key));
        const bool is_new = at == open_.end();
        if (is_new) at = open_.emplace(key_type(key), entry{first_, keys_++}).first;
        ++events_;
        has_ended_ = false;
        monitor<Event>& own = at->second.own;
        const bool was_violated = !is_new && own.verdict() == monitor_verdict::violated;
        if (own.step(event) == monitor_verdict::violated && !was_violated) note_violation(*at, false);
        return own.verdict();
    }

    /// Reads every event, and gives `verdict()`. It does not end the log.
    template <class Range>
    monitor_verdict read(Range&& log) {  // NOLINT(cppcoreguidelines-missing-std-forward)
        for (const Event& event : log) step(event);
        return verdict();
    }

    /// Ends one key's log, gives its verdict, and forgets the key. A key that has no log yet has an empty one.
    monitor_verdict finish(const lookup& key) {
        auto at = open_.find(key);
        const bool is_new = at == open_.end();
        if (is_new) at = open_.emplace(key_type(key), entry{first_, keys_++}).first;
        const monitor_verdict found = end(*at, is_new);
        open_.erase(at);
        return found;
    }

    /// Ends the log of every key, and gives `verdict()`.
    monitor_verdict finish() {
        std::vector<keyed_entry*> all;
        for (keyed_entry& each : open_) all.push_back(&each);
        std::sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->second.arrival < b->second.arrival; });
        for (keyed_entry* each : all) end(*each, false);
        open_.clear();
        has_ended_ = true;
        return verdict();
    }

    /// Violated once any key is. Otherwise another key may yet come, so it is undecided until `finish()`.
    [[nodiscard]] monitor_verdict verdict() const {
        if (violations_ > 0) return monitor_verdict::violated;
        return has_ended_ ? monitor_verdict::satisfied : monitor_verdict::undecided;
    }

    /// The monitor of a key whose log has begun and not ended, or null.
    [[nodiscard]] const monitor<Event>* find(const lookup& key) const {
        const auto at = open_.find(key);
        return at == open_.end() ? nullptr : &at->second.own;
    }

    /// How many keys have a log that has not ended.
    [[nodiscard]] std::size_t size() const { return open_.size(); }
    [[nodiscard]] std::uint64_t violations() const { return violations_; }

    /// The counts, and the reports of the first ten keys that were violated.
    [[nodiscard]] std::string report() const {
        using namespace detail;
        return concat({violations_ == 0 ? "no" : with_commas(violations_),
                       violations_ == 1 ? " violation" : " violations", " among ", counted(keys_, "key"), " and ",
                       counted(events_, "event"), has_ended_ ? "\n" : " so far\n", reports_});
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const keyed_monitor& m) {
        return out << m.report();
    }

private:
    struct entry {
        monitor<Event> own;
        std::uint64_t arrival;
    };
    using keyed_entry = std::pair<const key_type, entry>;

    monitor_verdict end(keyed_entry& each, bool is_new) {
        monitor<Event>& own = each.second.own;
        const bool was_violated = !is_new && own.verdict() == monitor_verdict::violated;
        if (own.finish() == monitor_verdict::violated && !was_violated) note_violation(each, true);
        return own.verdict();
    }

    SEMPER_COLD void note_violation(const keyed_entry& each, bool is_at_end) {
        if (++violations_ > 10) return;
        detail::append(reports_, {"key ", detail::to_text(detail::ref_to(each.first))});
        if (!is_at_end) detail::append(reports_, {", at event ", detail::with_commas(events_), " of the log"});
        detail::append(reports_, {":\n", each.second.own.report()});
    }

    monitor<Event> first_;
    KeyOf key_of_;
    decltype(detail::map_for<key_type, entry>()) open_;
    std::uint64_t keys_ = 0, events_ = 0, violations_ = 0;
    bool has_ended_ = false;
    std::string reports_;
};

}  // namespace semper
