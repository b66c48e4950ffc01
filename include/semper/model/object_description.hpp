// The names that text and reports use for an object's observers and calls.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/runtime_schema.hpp>
#include <semper/core/statement_list.hpp>
#include <semper/core/text.hpp>
#include <semper/core/text_of.hpp>
#include <semper/model/object_rules.hpp>
#include <semper/model/object_text.hpp>
#include <semper/model/roster.hpp>

#include <algorithm>
#include <string>

namespace semper::detail {

/// Whether a `T` is seen whole, with no identity of the user's own anywhere in it.
template <class T>
constexpr bool is_seen_through() {
    if constexpr (is_identifiable<T>()) return (survey<T> & within::own_identity) == 0;
    else return false;
}

/// A class that is no pointer, and has `==` of its own.
template <class T>
concept is_compared = form_of<T> == type_form::closed && has_own_equality<T> && !is_pointer_like<T>;

/// `Plan` derives from this, and reaches into states and actions.
template <class T, class Plan>
class object_description : public description {
public:
    [[nodiscard]] const schema& state() const override { return state_; }
    [[nodiscard]] const schema& action() const override { return action_; }

    [[nodiscard]] bool bears_name(const void* call, std::size_t method) const override {
        return Plan::asked(call) != nullptr && Plan::asked(call)->method == method;
    }
    [[nodiscard]] bool is_silent(const void* call) const override { return Plan::asked(call) == nullptr; }
    [[nodiscard]] std::string bound() const override { return bound_; }

    SEMPER_COLD void append_calls(std::string& out, std::size_t steps, std::size_t loop, const void* run,
                                  const void* (*action_at)(const void*, std::size_t)) const override {
        out += "In C++:\n";
        statement_list code(out);
        add_calls(code, 0, std::min(steps, loop), run, action_at);
        if (loop >= steps) return;
        std::string body;
        statement_list repeated(body);
        repeated.indent = "        ";
        add_calls(repeated, loop, steps, run, action_at);
        if (body.empty()) out += "    // and then no call, ever\n";
        else append(out, {"    for (;;) {\n", body, "    }\n"});
    }

    static std::string code_of(const invocation& call) {
        return cpp_statement(schema_of<T>(), natural_form<T> == type_form::pointer, call);
    }

private:
    friend Plan;
    object_description() = default;

    SEMPER_COLD void describe(const object_rules<T>& rules) {
        std::string observed;
        for (const auto& each : rules.observers) {
            append(observed, {observed.empty() ? "" : ", ", each.name});
            state_.add_indirect(each.name, each.of->type(),
                                [offset = each.offset](const void* s) { return Plan::slots_of(s) + offset; });
        }
        if (rules.observers.empty()) state_.add_indirect("object", schema_of<T>(), &Plan::object_of);
        for (const auto& each : rules.methods) add_method(each);
        action_.print_by([](const void* call, std::string& out) { out += Plan::text_of(call); });
        action_.keep_as(schema_of<object_call>());
        constexpr bool has_own = is_identifiable<T>() || is_compared<T>;
        if (has_own && !rules.observers.empty()) {
            whole_state_.flatten(state_, 0);
            whole_state_.add_indirect("object", schema_of<T>(), &Plan::object_of);
            state_.keep_as(whole_state_);
        }

        if (!is_seen_through<T>())
            identity_note = concat({"Objects count as equal if they agree in ", has_own ? "their own identity" : "",
                                    has_own && !observed.empty() ? " and in " : "", observed,
                                    has_own || !observed.empty() ? "" : "nothing at all", ". That was audited",
                                    rules.ignores_hidden_state ? ", with hidden state ignored." : "."});
    }

    struct call_schemas {
        record_schema parts;
        call_field_schema field{parts};
    };

    SEMPER_COLD static void add_calls(statement_list& code, std::size_t first, std::size_t last, const void* run,
                                      const void* (*action_at)(const void*, std::size_t)) {
        for (std::size_t i = first; i < last; ++i) {
            const invocation* call = Plan::asked(action_at(run, i));
            const call_value& result = Plan::returned(action_at(run, i));
            if (call == nullptr) continue;
            code.add(
                concat({code_of(*call), result.of ? "  // returns " : "", result.of ? cpp_literal(result.ref()) : ""}));
        }
        code.flush();
    }

    SEMPER_COLD void add_method(const typename object_rules<T>::method& method) {
        const std::size_t index = calls_.size();
        action_names.push_back(method.name);
        record_schema& parts = calls_.adopt(new call_schemas).parts;
        for (std::size_t i = 0; i < method.parameter_count; ++i)
            parts.add_indirect(concat({"arg", i}), method.parameters[i]->type(),
                               [i](const void* call) { return Plan::asked(call)->arguments[i].value.get(); });
        if (method.result != nullptr)
            parts.add_indirect("result", method.result->type(),
                               [](const void* call) { return Plan::returned(call).value.get(); });
        action_.add_indirect(method.name, calls_.back().field,
                             [this, index](const void* call) { return bears_name(call, index) ? call : nullptr; });
        if (method.most != unlimited)
            append(bound_, {bound_.empty() ? "of " : ", ", counted(method.most, "call"), " of ", method.name});
    }

    record_schema state_, whole_state_, action_;
    roster<call_schemas> calls_;
    std::string bound_;
};

}  // namespace semper::detail
