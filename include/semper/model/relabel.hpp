// The same model under another name, or with some of its actions hidden or renamed. Only its description changes.
#pragma once

#include <semper/core/names.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/action_names.hpp>
#include <semper/model/footprints.hpp>
#include <semper/model/joint_action.hpp>
#include <semper/model/outline.hpp>
#include <semper/model/relay.hpp>
#include <semper/model/wrapper.hpp>

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

template <class Model>
class redescribed : public wrapper<Model> {
public:
    using typename wrapper<Model>::state;

    redescribed(Model system, outline_ptr about) : wrapper<Model>(std::move(system)), about_(std::move(about)) {}

    [[nodiscard]] outline_ptr describe() const { return about_; }

    using with_footprints = std::conditional_t<has_footprints<Model>, redescribed, void>;
    [[nodiscard]] const auto& composition() const { return this->inner().composition(); }
    void list_bounds(auto& out) const { this->inner().list_bounds(out); }
    void tie_leaves(const state& s, u32 first, bool is_offered, leaf_range* out) const {
        detail::tie_leaves(this->inner(), s, {first, first + static_cast<u32>(about_->leaves.size())}, is_offered, out);
    }

private:
    outline_ptr about_;
};

struct new_action_name {
    action_word from, to;
};

template <class Inner = outline>
class relabelled_outline final : public echo_outline<Inner> {
    using echo_outline<Inner>::inner;

public:
    SEMPER_COLD explicit relabelled_outline(std::shared_ptr<const Inner> of)
        : echo_outline<Inner>(std::move(of)), old_(inner->name_numbers),
          action_([this](const void* a, std::string& out) { print(a, out); }) {}

    std::function<bool(const void*)> hides;  ///< May be empty.

    /// Without `to` the action is hidden.
    SEMPER_COLD void change(const std::string& from, const std::string* to) {
        require_action(*inner, "the model", from, to != nullptr ? "rename" : "hide");
        const u32 number = old_.add(from);
        if (to != nullptr && inner->has_unlisted_names) old_.add(*to);
        changed_.resize(old_.size());
        if (to != nullptr && changed_[number]) refuse_argument({"the action `", from, "` is renamed twice"});
        changed_[number] = 1;
        if (to == nullptr) hidden_.push_back(number);
        else add_source(*to, number);
    }

    SEMPER_COLD void finish() {
        changed_.resize(old_.size());
        for (u32 number = 0; number < old_.size(); ++number)
            if (!changed_[number]) add_source(old_[number], number);
    }

    [[nodiscard]] const schema& action() const override { return action_; }
    [[nodiscard]] bool is_silent(const void* a) const override { return is_hidden(a) || inner->is_silent(a); }
    [[nodiscard]] bool bears_name(const void* a, std::size_t number) const override {
        return bore_any(a, sources_[number]) && !is_hidden(a);
    }
    [[nodiscard]] bool acts_by_name(const void* a, std::size_t who, std::size_t number) const override {
        bool acts = false;
        for (const u32 each : sources_[number])
            acts = acts ||
                   (was_listed(each) ? inner->acts_by_name(a, who, each) : inner->involves(a, who) && bore(a, each));
        return acts && !is_hidden(a);
    }
    [[nodiscard]] bool may_bear_name(std::size_t who, std::size_t number) const override {
        bool may = false;
        for (const u32 each : sources_[number]) may = may || !was_listed(each) || inner->may_bear_name(who, each);
        return may;
    }
    [[nodiscard]] bool bears_unlisted_name(const void* a, std::string_view text) const override {
        return old_.find(text) == none && inner->bears_unlisted_name(a, text) && !is_hidden(a);
    }

    SEMPER_COLD void append_deed(const void* a, std::string& out) const override {
        std::string text;
        inner->append_deed(a, text);
        respell(a, text);
        append(out, {text, is_hidden(a) && !text.ends_with(mark) ? mark : ""});
    }

private:
    static constexpr std::string_view mark = " (hidden)";

    SEMPER_COLD void add_source(std::string_view text, u32 number) {
        const u32 renamed = detail::add_action_name<outline>(*this, text);
        sources_.resize(this->action_names.size());
        sources_[renamed].push_back(number);
    }

    [[nodiscard]] bool was_listed(u32 number) const { return number < inner->action_names.size(); }
    [[nodiscard]] bool bore(const void* a, u32 number) const {
        return was_listed(number) ? inner->bears_name(a, number) : inner->bears_unlisted_name(a, old_[number]);
    }
    [[nodiscard]] bool bore_any(const void* a, const std::vector<u32>& numbers) const {
        bool found = false;
        for (const u32 each : numbers) found = found || bore(a, each);
        return found;
    }
    [[nodiscard]] bool is_hidden(const void* a) const { return bore_any(a, hidden_) || (hides && hides(a)); }

    /// Puts the new name in the place of the old, and keeps any data after it. False if the action is not renamed.
    SEMPER_COLD bool respell(const void* a, std::string& text) const {
        for (std::size_t renamed = 0; renamed < sources_.size(); ++renamed)
            for (const u32 each : sources_[renamed])
                if (changed_[each] && bore(a, each)) {
                    const std::size_t end = text.starts_with(old_[each]) ? old_[each].size() : text.size();
                    text = concat({this->action_names[renamed], text.substr(end)});
                    return true;
                }
        return false;
    }

    SEMPER_COLD void print(const void* a, std::string& out) const {
        std::string text;
        if (this->components.empty() || respell(a, text)) return this->append_actors_and_deed(a, out);
        text = to_text(value_ref{&inner->action(), a});
        append(out, {text, is_hidden(a) && !text.ends_with(mark) ? mark : ""});
    }

    name_table old_;                         // the inner model's names, and then unlisted ones of it
    std::vector<u32> changed_, hidden_;      // a flag for each of those, and a list of them
    std::vector<std::vector<u32>> sources_;  // the old names for each new one
    printed_schema action_;
};

/// `edit` is handed a new outline that wraps the model's.
template <template <class> class Outline, class Model>
auto redescribe(Model system, const auto& edit) {
    if constexpr (require_parts<Model>()) {
        auto* made = new Outline<outline>(detail::outline_of(system));
        outline_ptr owner = share_outline(made);
        edit(*made);
        return redescribed<Model>(std::move(system), std::move(owner));
    }
}

}  // namespace detail

/// What a composition calls the model. The name of a composition goes before those of its components.
template <class Model>
[[nodiscard]] auto named(std::string_view name, Model system) {
    detail::require_word(name);
    return detail::redescribe<detail::amended_outline>(std::move(system), [&](auto& about) { about.name = name; });
}

/// Makes some actions silent and nameless: a list of names, enumerators or numbers, or those that pass a predicate.
template <class Model, class Hidden = detail::action_words>
[[nodiscard]] auto hide(Model system, Hidden hidden) {
    return detail::redescribe<detail::relabelled_outline>(std::move(system), [&](auto& about) {
        if constexpr (detail::callable<Hidden>) {
            using search = detail::descent<detail::pick_by<Hidden>>;
            static_assert(search::template reaches<typename Model::action>::value,
                          "semper: the predicate of hide must take the actions of the model, or of one of its parts");
            about.hides = [pick = detail::pick_by<Hidden>{std::move(hidden)}](const void* a) {
                return search::find(pick, *static_cast<const typename Model::action*>(a)).address != nullptr;
            };
        } else {
            const detail::action_words words(std::move(hidden));
            for (const detail::action_word& each : words.all) about.change(each.text, nullptr);
        }
        about.finish();
    });
}

/// Renames actions, all at once: `rename(m, {{"put", "pass"}, {act::get, "put"}})`, or by a range of pairs.
template <class Model, class Pairs = std::initializer_list<detail::new_action_name>>
[[nodiscard]] auto rename(Model system, const Pairs& pairs) {
    return detail::redescribe<detail::relabelled_outline>(std::move(system), [&](auto& about) {
        for (const auto& [from, to] : pairs) {
            const detail::action_word old_name(from), new_name(to);
            about.change(old_name.text, &new_name.text);
        }
        about.finish();
    });
}

}  // namespace semper
