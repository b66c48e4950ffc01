// The terms of the process algebra: immutable trees that share their parts. A term built in a loop may be very deep,
// so nothing here recurses without a bound.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/text.hpp>
#include <semper/core/text_of.hpp>
#include <semper/model/value_table.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

template <class Action>
std::string event_text(const std::optional<Action>& event) {
    return event ? detail::text_of(*event) : "tau";
}

/// What some actions become; nothing stands for the silent one. A set of actions maps each to itself.
template <class Action>
struct action_map {
    value_table<Action> from;
    std::vector<std::optional<Action>> to;
    u64 hash = 0;

    /// False if `action` has an image already.
    bool add(const Action& action, const std::optional<Action>& image) {
        if (from.add(action) < to.size()) return false;
        to.push_back(image);
        hash += mix(detail::identity_hash(action) + 3 * detail::identity_hash(image) + 1);
        return true;
    }

    [[nodiscard]] u32 find(const std::optional<Action>& event) const { return event ? from.find(*event) : none; }

    const std::optional<Action>& operator()(const std::optional<Action>& event) const {
        const u32 number = find(event);
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller passes a temporary
        return number == none ? event : to[number];
    }

    [[nodiscard]] bool equals(const action_map& other) const {
        bool alike = from.size() == other.from.size();
        for (u32 i = 0; alike && i < from.size(); ++i) {
            const u32 number = other.from.find(from[i]);
            alike = number != none && detail::same(to[i], other.to[number]);
        }
        return alike;
    }
};

enum class term_kind : u8 { stop, done, prefix, choice, call, parallel, renaming };

template <class Action>
struct process_term {
    using pointer = std::shared_ptr<const process_term>;

    /// A user's struct, whose fields are the parameters and whose `body()` is the process.
    struct definition {
        const schema* type;
        pointer (*body)(const void*);
        bool (*equal)(const void*, const void*);
    };

    explicit process_term(term_kind of) : kind(of) {}
    process_term(const process_term&) = delete;
    process_term& operator=(const process_term&) = delete;
    ~process_term() {
        if (left) dismantle(std::move(left));
        if (right) dismantle(std::move(right));
    }

    term_kind kind;
    u64 hash = 0;
    mutable pointer left, right;                        ///< Only the destructor changes them.
    std::optional<Action> event;                        ///< Of a prefix.
    std::shared_ptr<const action_map<Action>> actions;  ///< Of a parallel composition or a renaming.
    const definition* called = nullptr;
    const void* arguments = nullptr;  ///< They lie in what derives from this.

    static pointer make(term_kind what, pointer first = nullptr, pointer second = nullptr,
                        std::shared_ptr<const action_map<Action>> map = nullptr, std::optional<Action> taken = {}) {
        auto made = std::make_shared<process_term>(what);
        made->hash = static_cast<u64>(what) + (taken ? 8 * detail::identity_hash(*taken) : 0);
        for (const u64 part : {first ? first->hash : 0, second ? second->hash : 0, map ? map->hash : 0})
            made->hash = mix(made->hash + part + 1);
        made->left = std::move(first);
        made->right = std::move(second);
        made->actions = std::move(map);
        if (taken) made->event.emplace(std::move(*taken));
        return made;
    }

    /// Two renamings in a row become one, so that recursion through them has finitely many states.
    static pointer renamed(pointer inner, std::shared_ptr<const action_map<Action>> map) {
        if (inner->kind != term_kind::renaming)
            return make(term_kind::renaming, std::move(inner), nullptr, std::move(map));
        const auto both = std::make_shared<action_map<Action>>();
        const action_map<Action>& first = *inner->actions;
        for (u32 i = 0; i < first.from.size(); ++i) both->add(first.from[i], (*map)(first.to[i]));
        for (u32 i = 0; i < map->from.size(); ++i) both->add(map->from[i], map->to[i]);
        return make(term_kind::renaming, inner->left, nullptr, both);
    }

    [[nodiscard]] bool equals(const process_term& other) const {
        if (this == &other) return true;
        if (!has_head_of(other)) return false;
        return !left || has_parts_of(other);
    }

    SEMPER_COLD void print(std::string& out) const {
        constexpr std::size_t max_levels = 65, max_bytes = std::size_t{16} << 20;
        struct visit {
            const process_term* term;
            term_kind around;
            int parts_done;
        };
        for (std::vector<visit> path{{this, term_kind::stop, 0}}; !path.empty();) {
            const auto [term, around, done] = path.back();
            ++path.back().parts_done;
            const bool is_elided = done == 0 && !printing().is_whole &&
                                   (path.size() > max_levels || out.size() > value_printer::max_length);
            // Shared parts are spelled out, so a small term may have a vast text.
            if (out.size() > max_bytes) throw model_error("semper: the text of a process is longer than 16 MiB");
            if (is_elided) out += "...";
            else term->print_between(out, around, done);
            if (is_elided || done == 2) path.pop_back();
            else if (const pointer& part = done == 0 ? term->left : term->right)
                path.push_back({part.get(), term->kind, 0});
        }
    }

private:
    /// Frees the parts that nothing else holds. Rotations bring each left part to the top, so it needs no stack.
    static void dismantle(pointer top) {
        while (top.use_count() == 1) {
            pointer next = std::move(top->left);
            if (next.use_count() == 1) {
                top->left = std::move(next->right);
                next->right = std::move(top);
            } else {
                next = std::move(top->right);
            }
            top = std::move(next);
        }
    }

    /// For terms with equal heads. Only where both parts have parts of their own does a pair have to wait.
    [[nodiscard]] bool has_parts_of(const process_term& other) const {
        using term_pair = std::pair<const process_term*, const process_term*>;
        std::vector<term_pair> waiting;
        value_table<std::pair<std::uintptr_t, std::uintptr_t>> compared;  // or shared parts would cost 2^depth
        u32 steps = 0;
        const auto is_fresh = [&](const void* a, const void* b) {
            const u32 known = compared.size();
            return ++steps < 256 ||
                   compared.add({reinterpret_cast<std::uintptr_t>(a), reinterpret_cast<std::uintptr_t>(b)}) == known;
        };
        for (term_pair at{this, &other};;) {
            term_pair next{};
            for (const auto side : {&process_term::left, &process_term::right}) {
                const process_term *const a = (at.first->*side).get(), *const b = (at.second->*side).get();
                if (a == b || !is_fresh(a, b)) continue;
                if (!a->has_head_of(*b)) return false;
                if (!a->left) continue;
                if (next.first != nullptr) waiting.push_back(next);
                next = {a, b};
            }
            if (next.first == nullptr) {
                if (waiting.empty()) return true;
                next = waiting.back();
                waiting.pop_back();
            }
            at = next;
        }
    }

    /// What stands after `done` of its two parts. `around` is the kind of the term that this is a part of.
    SEMPER_COLD void print_between(std::string& out, term_kind around, int done) const {
        const bool is_choice = kind == term_kind::choice, is_prefix = kind == term_kind::prefix;
        const bool is_loose = is_choice || kind == term_kind::parallel || (is_prefix && around == term_kind::renaming);
        if (done != 1 && is_loose && around != term_kind::stop && (!is_choice || around != term_kind::choice))
            out += done == 0 ? '(' : ')';
        if (done == 0 && is_prefix) append(out, {detail::event_text(event), "."});
        if (done != 1) return;
        if (kind == term_kind::stop || kind == term_kind::done) out += kind == term_kind::stop ? "stop" : "done";
        if (kind == term_kind::call) print_call(out);
        if (is_choice) out += " + ";
        if (kind == term_kind::parallel) append(out, {" |", actions_text(), actions->to.empty() ? " " : "| "});
        if (kind == term_kind::renaming) out += actions_text();
    }

    [[nodiscard]] bool has_head_of(const process_term& other) const {
        if (hash != other.hash || kind != other.kind || called != other.called) return false;
        if (called != nullptr) return called->equal(arguments, other.arguments);
        return detail::same(event, other.event) && (actions == other.actions || actions->equals(*other.actions));
    }

    void print_call(std::string& out) const {
        const bool is_bare = called->type->kind() == value_kind::record && called->type->child_count() == 0;
        append(out, {called->type->name(), is_bare ? "" : to_text({called->type, arguments})});
    }

    [[nodiscard]] std::string actions_text() const {
        std::string out;
        for (u32 i = 0; i < actions->from.size(); ++i) {
            append(out, {i == 0 ? "[" : ", ", detail::text_of(actions->from[i])});
            if (kind == term_kind::renaming) append(out, {" -> ", detail::event_text(actions->to[i])});
        }
        return out.empty() ? out : out += ']';
    }
};

}  // namespace semper::detail
