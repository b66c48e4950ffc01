// The names in a product of models. A part with a name becomes a field, and copies an array; a part that is only a
// group of components hands them up, so that nesting does not lengthen their names.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/model.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/action_names.hpp>
#include <semper/model/outline.hpp>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

/// Where the parts lie in a product's states and actions.
struct product_layout {
    bool is_copies = false;
    const void* (*first_state)(const void*) = nullptr;  ///< Where offsets count from, if not from the state itself.
    const void* (*share)(const void* action, std::size_t part) = nullptr;
};

template <class Record = record_schema>
class basic_product_outline final : public outline {
public:
    explicit basic_product_outline(product_layout layout)
        : layout_(layout), action_([this](const void* a, std::string& out) { print(a, out); }) {}

    /// Appends a line for each handshake that some part offers in a state.
    std::function<void(const basic_product_outline&, const void*, std::string&)> append_offers;

    SEMPER_COLD void add_part(outline_ptr about, std::size_t offset) {
        parts_.emplace_back();
        parts_.back().about = std::move(about);
        parts_.back().offset = offset;
    }

    /// The names in `shared` get the first numbers.
    SEMPER_COLD void finish(const action_words& shared) {
        for (const action_word& each : shared.all) detail::add_action_name<outline>(*this, each.text);
        shared_ = static_cast<u32>(action_names.size());
        for (u32 i = 0; i < parts_.size(); ++i) {
            name_part(i);
            take_over(i);
        }
        if (layout_.is_copies) add_copies();
        else
            for (const part& each : parts_) add_fields(each);
        for (part& each : parts_) {
            for (u32 n = 0; n < shared_; ++n)
                require_action(*each.about, concat({"`", title_of(each), "`"}), action_names[n],
                               "take part in the handshake with, and every part must");
            for (const std::string& text : action_names) each.names.push_back(each.about->name_numbers.find(text));
        }
    }

    /// The shared name that the action of a part goes by, or `none`.
    [[nodiscard]] u32 shared_name(std::size_t number, const void* a) const {
        u32 found = none;
        for (u32 n = 0; n < shared_; ++n) {
            if (!parts_[number].about->goes_by(a, parts_[number].names[n], action_names[n])) continue;
            if (found != none)
                throw broken_model(
                    concat({"an action of `", title_of(parts_[number]), "` goes by both `", action_names[found],
                            "` and `", action_names[n], "`, so a handshake may list only one of them"}));
            found = n;
        }
        return found;
    }
    [[nodiscard]] const outline& about(std::size_t number) const { return *parts_[number].about; }

    SEMPER_COLD void append_offer(std::size_t number, const void* a, std::string& out) const {
        std::string line;
        for (std::size_t i = 0; i < components.size(); ++i)
            if (owners_[i].part == number && takes_part(a, i))
                append(line, {line.empty() ? "  " : " with ", components[i]});
        append(line, {line.empty() ? concat({"  ", title_of(parts_[number])}) : "", " waits for "});
        about(number).append_deed(a, line);
        append(line, {"\n"});
        if (out.find(line) == std::string::npos) append(out, {line});
    }

    [[nodiscard]] const schema& state() const override { return state_; }
    [[nodiscard]] const schema& action() const override { return action_; }

    [[nodiscard]] bool involves(const void* a, std::size_t who) const override {
        const void* own = layout_.share(a, owners_[who].part);
        return own != nullptr && takes_part(own, who);
    }
    [[nodiscard]] bool bears_name(const void* a, std::size_t n) const override {
        return any_share(
            a, [&](const part& p, const void* own) { return p.about->goes_by(own, p.names[n], action_names[n]); });
    }
    [[nodiscard]] bool acts_by_name(const void* a, std::size_t who, std::size_t n) const override {
        const part& p = parts_[owners_[who].part];
        const void* own = layout_.share(a, owners_[who].part);
        if (own == nullptr) return false;
        if (owners_[who].number != none && p.names[n] != none)
            return p.about->acts_by_name(own, owners_[who].number, p.names[n]);
        return takes_part(own, who) && p.about->goes_by(own, p.names[n], action_names[n]);
    }
    [[nodiscard]] bool may_bear_name(std::size_t who, std::size_t n) const override {
        const part& p = parts_[owners_[who].part];
        if (p.names[n] == none) return p.about->has_unlisted_names;
        return owners_[who].number == none || p.about->may_bear_name(owners_[who].number, p.names[n]);
    }
    [[nodiscard]] bool bears_unlisted_name(const void* a, std::string_view text) const override {
        return any_share(a, [&](const part& p, const void* own) { return p.about->goes_by(own, none, text); });
    }
    [[nodiscard]] bool is_silent(const void* a) const override {
        return !any_share(a, [](const part& p, const void* own) { return !p.about->is_silent(own); });
    }
    [[nodiscard]] bool has_label(const void* s, std::size_t label) const override {
        const part& p = parts_[label_owners_[label].part];
        return p.about->has_label(state_of(p, s), label_owners_[label].number);
    }
    [[nodiscard]] const void* leaf_state(const void* s, std::size_t number) const override {
        const part& p = parts_[leaf_owners_[number].part];
        return p.about->leaf_state(state_of(p, s), leaf_owners_[number].number);
    }
    [[nodiscard]] const void* leaf_action(const void* a, std::size_t number) const override {
        const origin from = leaf_owners_[number];
        const void* own = layout_.share(a, from.part);
        return own != nullptr ? about(from.part).leaf_action(own, from.number) : nullptr;
    }

    /// Of the parts' texts the longest, which is the one with data.
    SEMPER_COLD void append_deed(const void* a, std::string& out) const override {
        std::string longest;
        any_share(a, [&](const part& p, const void* own) {
            std::string text;
            p.about->append_deed(own, text);
            if (text.size() > longest.size()) longest.swap(text);
            return false;
        });
        append(out, {longest});
    }

    [[nodiscard]] SEMPER_COLD std::string message(const void* s, const void* a) const override {
        std::string out;
        any_share(a, [&](const part& p, const void* own) {
            const std::string text = p.about->message(state_of(p, s), own);
            append(out, {out.empty() || text.empty() ? "" : ", ", text});
            return false;
        });
        return out;
    }

    [[nodiscard]] SEMPER_COLD std::string waiting(const void* s) const override {
        std::string out;
        for (const part& each : parts_) {
            const std::string lines = each.about->waiting(state_of(each, s));
            const bool is_nested = !lines.empty() && !each.keeps_its_names();
            if (is_nested) append(out, {"  in ", each.name, ":\n"});
            for (std::size_t i = 0; i < lines.size(); ++i)
                append(out, {is_nested && (i == 0 || lines[i - 1] == '\n') ? "  " : "", lines.substr(i, 1)});
        }
        if (append_offers) append_offers(*this, s, out);
        return out;
    }

    [[nodiscard]] SEMPER_COLD std::string bound() const override {
        std::string out;
        for (const part& each : parts_)
            if (const std::string own = each.about->bound(); !own.empty())
                append(out, {out.empty() ? "" : " and ", own, each.name.empty() ? "" : " in ", each.name});
        return out;
    }

private:
    struct part {
        outline_ptr about;
        std::size_t offset = 0;
        std::string name;        ///< Empty if it hands its components up.
        bool is_alone = false;   ///< It has one component and nothing else, so it stands for that.
        std::size_t shift = 0;   ///< The offset of that component in its state.
        std::vector<u32> names;  ///< Its own number for each of our action names, or `none`.

        [[nodiscard]] bool keeps_its_names() const {
            return name.empty() || (is_alone && name == about->components[0]);
        }
        [[nodiscard]] const schema& type() const { return is_alone ? about->state().child(0) : about->state(); }
    };

    /// Which part a component, a label or a leaf comes from, and its number there.
    struct origin {
        u32 part, number;
    };

    bool any_share(const void* a, const auto& test) const {
        for (std::size_t i = 0; i < parts_.size(); ++i)
            if (const void* own = layout_.share(a, i); own != nullptr && test(parts_[i], own)) return true;
        return false;
    }

    [[nodiscard]] bool takes_part(const void* own, std::size_t who) const {
        return owners_[who].number == none || about(owners_[who].part).involves(own, owners_[who].number);
    }

    [[nodiscard]] const void* state_of(const part& p, const void* s) const {
        return static_cast<const char*>(layout_.first_state != nullptr ? layout_.first_state(s) : s) + p.offset;
    }

    static const std::string& title_of(const part& p) { return p.name.empty() ? p.about->components[0] : p.name; }

    SEMPER_COLD void print(const void* a, std::string& out) const {
        std::size_t count = 0;
        const auto is_named = [&](const part& p, const void* /*own*/) { return ++count > 1 || !p.keeps_its_names(); };
        if (any_share(a, is_named)) return append_actors_and_deed(a, out);
        any_share(a, [&](const part& p, const void* own) {
            append(out, {to_text(value_ref{&p.about->action(), own})});
            return true;
        });
    }

    SEMPER_COLD void name_part(u32 number) {
        part& p = parts_[number];
        const outline& inner = *p.about;
        const schema& type = inner.state();
        const bool is_one = inner.components.size() == 1 && is_word(inner.components[0]);
        p.name = inner.name;
        if (is_one && p.name.empty() && layout_.is_copies) p.name = inner.components[0];
        p.is_alone = is_one && type.child_count() == 1 && type.has_fixed_offsets() && inner.leaves.size() == 1;
        if (p.is_alone && p.name.empty()) p.name = inner.components[0];
        if (p.is_alone) p.shift = type.offset(inner.leaves[0].state_type, 0);
        if (p.name.empty() ? layout_.is_copies : !is_word(p.name))
            refuse_argument({"the part `", title_of(p), "` needs a name of letters, digits and underscores; ",
                             "wrap it in semper::named(\"name\", ...)"});
        if (!layout_.is_copies) return;
        if (number == 0) copies_name_ = p.name;
        if (p.name != copies_name_)
            refuse_argument({"copies share one name, but these are `", copies_name_, "` and `", p.name, "`"});
        append(p.name, {"[", number, "]"});
    }

    SEMPER_COLD void take_over(u32 number) {
        const part& p = parts_[number];
        const outline& inner = *p.about;
        const auto within = [&](std::string_view text) {
            return concat({p.name, p.name.empty() || text.empty() ? "" : ".", text});
        };
        const bool is_whole = p.is_alone || inner.components.empty();
        for (u32 i = 0; i < (is_whole ? 1 : inner.components.size()); ++i) {
            components.push_back(is_whole ? p.name : within(inner.components[i]));
            owners_.push_back({number, is_whole ? none : i});
        }
        for (u32 i = 0; i < inner.labels.size(); ++i) {
            std::string_view text = inner.labels[i];
            if (p.is_alone && text.starts_with(concat({inner.components[0], "."})))
                text.remove_prefix(inner.components[0].size() + 1);
            const u32 label = label_numbers_.add(within(text));
            if (label < labels.size() && label_owners_[label].part != number) refuse_twice("label", text);
            if (label < labels.size()) continue;
            labels.push_back(within(text));
            label_owners_.push_back({number, i});
        }
        for (u32 i = 0; i < inner.leaves.size(); ++i) {
            leaf added = inner.leaves[i];
            added.name = within(added.name);
            const bool is_fixed = added.offset != schema::npos && layout_.first_state == nullptr;
            added.offset = is_fixed ? added.offset + p.offset : schema::npos;
            leaves.push_back(std::move(added));
            leaf_owners_.push_back({number, i});
        }
        for (const std::string& each : inner.action_names) detail::add_action_name<outline>(*this, each);
        has_unlisted_names = has_unlisted_names || inner.has_unlisted_names;
        if (identity_note.find(inner.identity_note) == std::string::npos)
            append(identity_note, {identity_note.empty() ? "" : " ", inner.identity_note});
    }

    SEMPER_COLD void add_fields(const part& p) {
        if (p.name.empty()) state_.flatten(p.type(), p.offset);
        else state_.add(p.name, p.type(), p.offset + p.shift);
        for (u32 i = field_numbers_.size(); i < state_.child_count(); ++i)
            if (field_numbers_.add(state_.child_name(i)) != i) refuse_twice("name", state_.child_name(i));
    }

    SEMPER_COLD void add_copies() {
        bool are_alike = true;
        for (const part& each : parts_) {
            are_alike = are_alike && (each.about == parts_[0].about || &each.type() == &parts_[0].type());
            if (layout_.first_state == nullptr) unlike_copies_.add({}, each.type(), each.offset + each.shift);
            else
                unlike_copies_.add_indirect({}, each.type(), [this, &each](const void* s) {
                    return static_cast<const char*>(state_of(each, s)) + each.shift;
                });
        }
        if (!are_alike) return state_.add(copies_name_, unlike_copies_, 0);
        const std::size_t stride = parts_.size() > 1 ? parts_[1].offset : 0;
        like_copies_ = std::make_unique<array_schema>(parts_[0].type(), parts_.size(), stride, layout_.first_state,
                                                      parts_[0].shift);
        state_.add(copies_name_, *like_copies_, 0);
    }

    [[noreturn]] SEMPER_COLD static void refuse_twice(const char* what, std::string_view text) {
        refuse_argument(
            {"two parts of a composition have the ", what, " `", text, "`; wrap one in semper::named(\"other\", ...)"});
    }

    product_layout layout_;
    std::vector<part> parts_;
    std::vector<origin> owners_, label_owners_, leaf_owners_;
    name_table label_numbers_, field_numbers_;
    u32 shared_ = 0;
    std::string copies_name_;
    Record state_, unlike_copies_;
    std::unique_ptr<array_schema> like_copies_;
    printed_schema action_;
};
using product_outline = basic_product_outline<>;

}  // namespace semper::detail
