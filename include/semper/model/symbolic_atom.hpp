// Atoms that name processes and shared variables. They are symbolic until a check binds them by those names, so they
// hold in any composition, and what they read is known.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/names.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema_of.hpp>
#include <semper/logic/atoms.hpp>
#include <semper/logic/bind.hpp>
#include <semper/logic/formula.hpp>
#include <semper/model/roster.hpp>
#include <semper/model/shared_part.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

/// Something that an atom reads: a process's location or its locals, or a shared variable.
struct atom_subject {
    enum class kind : u8 { location, locals, shared } what;
    std::string path;  ///< `user[0]`, `link[2]`
    const schema* type;
    std::size_t copy = schema::npos;
    locator within{};  ///< From the shared member.
    std::int64_t location = 0;
    std::size_t field = 0;                   ///< Once bound: its position in the state's schema.
    std::size_t inner_field = schema::npos;  ///< And its position there, if that field is a part of the same name.
};

/// Whether a model's component is this process. In a product, a graph with shared variables lies within a part of
/// its own name, as `writer.writer`.
SEMPER_COLD inline bool is_process(std::string_view component, std::string_view process) {
    return component == process || component == concat({process, ".", before_index(process)});
}

/// The footprint of the atom is its `subjects`.
template <class Subject = atom_subject>
class basic_graph_atom final : public atom {
public:
    static constexpr std::size_t max_subjects = 16;
    using function = bool (*)(const basic_graph_atom& self, const void* const* addresses);

    basic_graph_atom() : atom(kind::state) { reads.what = extent::kind::subjects; }

    roster<Subject> subjects;
    std::string text;
    function run = nullptr;
    std::shared_ptr<const void> closure;
    /// Unless it is `npos`: two atoms with one `run` test alike if so many bytes of their closures are equal.
    std::size_t closure_bytes = schema::npos;
    model_schemas model;

    void print(std::string& out) const override { out += text; }

    [[nodiscard]] u64 test(const void* values, std::size_t stride, u64 care) const override {
        const void* addresses[max_subjects];
        const char* earlier = nullptr;
        u64 passed = 0;
        for (; care != 0; care &= care - 1) {
            const u32 i = lowest_bit(care);
            const char* const state = static_cast<const char*>(values) + i * stride;
            for (std::size_t s = 0; s < subjects.size(); ++s)
                addresses[s] = earlier != nullptr && is_fixed_
                                   ? static_cast<const char*>(addresses[s]) + (state - earlier)
                                   : find(subjects[s], state);
            earlier = state;
            passed |= u64{run(*this, addresses)} << i;
        }
        return passed;
    }

    [[nodiscard]] SEMPER_COLD node_ptr bound_to(const model_schemas& target) const {
        auto* const made = new basic_graph_atom;
        const std::shared_ptr<const atom> owner = share(made);
        made->shape = shape;
        made->subjects = subjects;
        made->text = text;
        made->run = run;
        made->closure = closure;
        made->closure_bytes = closure_bytes;
        made->model = target;
        if (target.state != nullptr)
            for (std::size_t i = 0; i < subjects.size(); ++i) made->bind(made->subjects[i]);
        return make_node(owner);
    }

    /// Where a subject lies in a state, once the atom is bound.
    const void* find(const Subject& subject, const void* state) const {
        value_ref found = model.state->part(state, subject.field);
        if (subject.copy != schema::npos) found = found.type->part(found.address, subject.copy);
        if (subject.inner_field != schema::npos) found = found.type->part(found.address, subject.inner_field);
        return subject.within.in(found.address);
    }

private:
    SEMPER_COLD void bind(Subject& subject) {
        const schema& state = *model.state;
        const std::string_view name = before_index(subject.path);
        while (subject.field < state.child_count() && state.child_name(subject.field) != name) ++subject.field;
        if (subject.field == state.child_count()) refuse(subject, "which the model does not have");
        const schema* type = &state.child(subject.field);
        is_fixed_ = is_fixed_ && state.has_fixed_offsets() && subject.within.element == nullptr;
        if (subject.what == Subject::kind::shared) {
            if (type != subject.type) refuse(subject, "which has another type in the model");
            return;
        }
        const bool has_copies =
            type->kind() == value_kind::sequence || (type->child_count() > 0 && type->child_name(0).empty());
        if (subject.copy != schema::npos) {
            const std::size_t count = type->kind() == value_kind::sequence ? type->fixed_size() : type->child_count();
            if (!has_copies || count == schema::npos || subject.copy >= count)
                refuse(subject, "which the model does not have");
            is_fixed_ = is_fixed_ && type->has_fixed_offsets();
            type = &type->child(type->kind() == value_kind::sequence ? 0 : subject.copy);
        } else if (has_copies) {
            refuse(subject, "of which the model has copies; say which, as in [0]");
        }
        // A process's schema goes by the name of its state's type.
        const auto is_subject = [&](const schema& found) { return found.name() == subject.type->name(); };
        for (std::size_t i = 0; !is_subject(*type) && i < type->child_count(); ++i) {
            if (type->kind() != value_kind::record || type->child_name(i) != name) continue;
            is_fixed_ = is_fixed_ && type->has_fixed_offsets();
            type = &type->child(subject.inner_field = i);
            break;
        }
        if (!is_subject(*type)) refuse(subject, "which has other types in the model");
        if (subject.what != Subject::kind::location) return;
        for (const enumerator& each : type->child(0).enumerators())
            if (each.value == subject.location) return;
        refuse(subject, "which has no such location");
    }

    [[noreturn]] SEMPER_COLD void refuse(const Subject& subject, const char* fault) const {
        refuse_model({"the atom `", text, "` speaks of ", subject.path, ", ", fault});
    }

    bool is_fixed_ = true;
};
using graph_atom = basic_graph_atom<>;

/// Tests whether a process takes part in an action, and, if there is a label, whether it acts by that.
template <class Text = std::string>
class process_action_atom final : public atom {
public:
    process_action_atom(kind what, Text process, Text label)
        : atom(what), process_(std::move(process)), label_(std::move(label)) {}

    void print(std::string& out) const override {
        append(out, {about == kind::action ? "does(" : "enabled(", process_, label_.empty() ? "" : ".", label_, ")"});
    }

    [[nodiscard]] u64 test(const void* values, std::size_t stride, u64 care) const override {
        return detail::test_each<char>(values, stride, care, [&](const char& action) {
            return label_.empty() ? model_->involves(&action, component_)
                                  : model_->acts_by_name(&action, component_, name_);
        });
    }

    [[nodiscard]] SEMPER_COLD node_ptr bound_to(const model_schemas& target) const {
        auto* const made = new process_action_atom(about, process_, label_);
        const std::shared_ptr<const atom> owner = share(made);
        if (target.state != nullptr) made->bind(target.more);
        return make_node(owner);
    }

private:
    SEMPER_COLD void bind(const std::shared_ptr<const description>& model) {
        model_ = model;
        while (model && component_ < model->components.size() && !is_process(model->components[component_], process_))
            ++component_;
        if (!model || component_ == model->components.size())
            refuse_model({"an atom speaks of the actions of ", process_, ", which the model does not have"});
        if (label_.empty()) return;
        while (name_ < model->action_names.size() && model->action_names[name_] != label_) ++name_;
        if (name_ == model->action_names.size() || !model->may_bear_name(component_, name_))
            refuse_model({"an atom speaks of ", process_, ".", label_, ", but that process has no such action"});
    }

    Text process_, label_;
    std::shared_ptr<const description> model_;
    std::size_t component_ = 0, name_ = 0;
};

template <class Atom = process_action_atom<>>
SEMPER_COLD node_ptr symbolic_action(atom::kind what, const std::string& process, const std::string& label) {
    deferred_text* const unbound = new unbound_atom<Atom>(what, process, label);
    return make_deferred(std::shared_ptr<const deferred_text>(unbound));
}

/// The formula of one symbolic atom.
struct symbolic_test : built_expression {
    static constexpr bool is_boolean = true;
    explicit symbolic_test(node_ptr tree) : built_expression(std::move(tree)) {}
};

template <class Subject = atom_subject>
SEMPER_COLD symbolic_test make_symbolic(std::initializer_list<Subject> subjects, std::string text,
                                        typename basic_graph_atom<Subject>::function run,
                                        std::shared_ptr<const void> closure, std::size_t closure_bytes = schema::npos) {
    auto* const unbound = new unbound_atom<basic_graph_atom<Subject>>;
    std::shared_ptr<const deferred_text> source(static_cast<deferred_text*>(unbound));
    for (const Subject& each : subjects) unbound->pattern.subjects.adopt(new Subject(each));
    unbound->pattern.text.swap(text);
    unbound->pattern.run = run;
    unbound->pattern.closure.swap(closure);
    unbound->pattern.closure_bytes = closure_bytes;
    return symbolic_test(make_deferred(std::move(source)));
}

}  // namespace semper::detail
