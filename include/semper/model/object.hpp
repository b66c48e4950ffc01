// Checks an existing class: the model of all the sequences of calls that anyone may make on one of its objects.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/description.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/names.hpp>
#include <semper/logic/name_search.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/object_plan.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper {

/// The values that one argument of a call may have. Any container will do as well.
template <class First, class... Rest>
[[nodiscard]] auto values(First first, Rest... rest) {
    using value = std::common_type_t<First, Rest...>;
    return std::vector<value>{static_cast<value>(std::move(first)), static_cast<value>(std::move(rest))...};
}

template <class T>
class object_model {
    using plan_type = detail::object_plan<T>;
    using rules_type = detail::object_rules<T>;

public:
    using state = object_state<T>;
    using action = object_call;

    explicit object_model(rules_type rules) : plan_(std::make_shared<plan_type>(std::move(rules))) {}

    /// `read` is a const member function, a data member, or a function of a `const T&`.
    template <class Read>
    object_model& observe(std::string_view name, Read read) & {
        constexpr bool reads = std::is_invocable_v<const Read&, const T&>;
        static_assert(reads, "semper: an observer is a const member function with no parameter, or a function of a "
                             "const reference to the object");
        if constexpr (reads) {
            rules_type rules = plan_->rules;
            detail::add_observer(rules, new_name(name, rules.observers), std::move(read));
            adopt(rules);
        }
        return *this;
    }
    template <class Read>
    object_model observe(std::string_view name, Read read) && {
        return std::move(observe(name, std::move(read)));
    }

    /// `function` is a member function, or takes a `T&` first. It is tried with every choice of one value a list.
    template <class Function, class... List>
    object_model& call(std::string_view name, Function function, const List&... lists) & {
        static_assert((requires { typename List::value_type; } && ...) && sizeof...(List) <= detail::max_arguments,
                      "semper: give a call up to 8 lists of arguments, such as semper::values(1, 2)");
        using bound = detail::method_call<T, Function, detail::listed_type<List>...>;
        static_assert(bound::is_valid, "semper: a call needs one list for each of its parameters, such as "
                                       "semper::values(1, 2), and a lambda takes a reference to the object first");
        if constexpr (bound::is_valid) {
            rules_type rules = plan_->rules;
            auto& added = add_method(rules, name);
            added.invoke.assign(bound{std::move(function)});
            added.result = bound::result_class();
            ((added.parameters[added.parameter_count++] = &detail::value_class_of<detail::listed_type<List>>), ...);
            (detail::extend_calls(added.calls, lists), ...);
            adopt(rules);
        }
        return *this;
    }
    template <class Function, class... List>
    object_model call(std::string_view name, Function function, const List&... lists) && {
        return std::move(call(name, std::move(function), lists...));
    }

    /// The call that was declared last is accepted at most so many times in a run, whatever its arguments.
    SEMPER_COLD object_model& at_most(std::size_t times) & {
        rules_type rules = plan_->rules;
        last_method(rules, "at_most").most = times;
        return adopt(rules);
    }
    object_model at_most(std::size_t times) && { return std::move(at_most(times)); }

    /// The call that was declared last is made only on objects that pass this test.
    template <class Test>
    object_model& when(Test precondition) & {
        static_assert(std::is_invocable_r_v<bool, const Test&, const T&>,
                      "semper: a precondition takes a const reference to the object, and returns bool");
        rules_type rules = plan_->rules;
        auto& test = last_method(rules, "when").precondition;
        test.assign([earlier = test, precondition](const T& object) {
            return (!earlier || earlier(object)) && std::invoke(precondition, object);
        });
        return adopt(rules);
    }
    template <class Test>
    object_model when(Test precondition) && {
        return std::move(when(std::move(precondition)));
    }

    /// Any call that throws this is refused, and must have changed nothing.
    template <class Exception>
    object_model& rejects() & {
        rules_type rules = plan_->rules;
        rules.handlers.adopt(new typename rules_type::exception_handler{&rules_type::template handle<Exception>});
        return adopt(rules);
    }
    template <class Exception>
    object_model rejects() && {
        return std::move(rejects<Exception>());
    }

    /// Promises that what the observers leave out, such as a log, has no bearing on later calls.
    SEMPER_COLD object_model& ignore_hidden_state() & {
        rules_type rules = plan_->rules;
        rules.ignores_hidden_state = true;
        return adopt(rules);
    }
    object_model ignore_hidden_state() && { return std::move(ignore_hidden_state()); }

    // Predicates on actions, for `does`, `enabled`, fairness and weights

    /// The calls with this name that pass `test`.
    template <class Test>
    [[nodiscard]] auto called(std::string_view name, Test test) const {
        return [method = find(name), test = std::move(test)](const action& a) -> bool {
            return plan_type::asked(&a) != nullptr && plan_type::asked(&a)->method == method && test(a);
        };
    }
    [[nodiscard]] auto called(std::string_view name) const {
        return called(name, [](const action&) { return true; });
    }

    /// The calls with this name that return `value`, which has the type of their result.
    template <class Result>
    [[nodiscard]] auto returns(std::string_view name, Result value) const {
        require_type(name, "result", plan_->rules.methods[find(name)].result, detail::value_class_of<Result>);
        return called(name, [value](const action& a) { return detail::same(a.result<Result>(), value); });
    }

    /// A call with any arguments of the declared types, for a generator in a random test to return.
    template <class... Argument>
    [[nodiscard]] action input(std::string_view name, Argument... arguments) const {
        auto made = std::make_shared<detail::invocation>(detail::invocation{find(name), std::string(name)});
        const auto& method = plan_->rules.methods[made->method];
        if (method.parameter_count != sizeof...(Argument))
            detail::refuse_argument({name, " takes ", detail::counted(method.parameter_count, "argument")});
        ((require_type(name, "argument", method.parameters[made->count], detail::value_class_of<Argument>),
          made->arguments[made->count++] = detail::keep_value(std::move(arguments))),
         ...);
        return plan_type::input(std::move(made));
    }

    // As a model

    [[nodiscard]] state initial() const {
        if (plan_->rules.methods.empty())
            throw detail::broken_model("the object has no calls; declare some with call()");
        return plan_type::start(plan_);
    }

    /// Nobody is obliged to call anything, so a run may also wait, for a step or for ever.
    void successors(const state& s, auto&& step) const {
        bool may_go_on = false;
        for (const auto& method : plan_->rules.methods)
            for (const auto& each : method.calls)
                if (const auto made = plan_->attempt(s, each); made.next) {
                    step(made.call, *made.next);
                    may_go_on = true;
                }
        if (may_go_on) step(action{}, s);
    }

    /// One call alone, whose arguments need not be among those declared.
    void apply(const state& s, const action& request, auto&& step) const {
        if (is_idle(request)) step(request, s);
        else if (const auto made = plan_->attempt(s, plan_type::request(request)); made.next)
            step(made.call, *made.next);
    }

    using offers_every_call = void;
    static bool is_idle(const action& a) { return plan_type::asked(&a) == nullptr; }
    /// Whether two actions differ at most in what they return.
    static bool same_input(const action& a, const action& b) { return plan_type::ask_the_same(a, b); }
    static bool is_optional(const action& a) { return is_idle(a); }
    static bool is_final(const state& /*s*/) { return true; }
    [[nodiscard]] std::shared_ptr<const detail::description> describe() const { return plan_; }
    /// By this a composition knows that it would hide an object from the audit.
    [[nodiscard]] const plan_type& real_objects() const { return *plan_; }

private:
    SEMPER_COLD object_model& adopt(rules_type& rules) {
        plan_ = std::make_shared<plan_type>(std::move(rules));
        return *this;
    }

    template <class Named>
    SEMPER_COLD static std::string new_name(std::string_view name, const detail::roster<Named>& taken) {
        detail::require_word(name);
        for (const Named& each : taken)
            if (each.name == name) detail::refuse_argument({"the name `", name, "` is declared twice"});
        return std::string(name);
    }

    SEMPER_COLD static auto& add_method(rules_type& rules, std::string_view name) {
        const detail::invocation bare{static_cast<detail::u32>(rules.methods.size()), new_name(name, rules.methods)};
        auto& added = rules.methods.adopt(new typename rules_type::method{bare.name});
        added.calls.push_back(std::make_shared<detail::invocation>(bare));
        return added;
    }

    static auto& last_method(rules_type& rules, const char* modifier) {
        if (rules.methods.empty()) detail::refuse_argument({modifier, "() must follow the call() that it is about"});
        return rules.methods.back();
    }

    [[nodiscard]] SEMPER_SHARED detail::u32 find(std::string_view name) const {
        for (detail::u32 i = 0; i < plan_->rules.methods.size(); ++i)
            if (plan_->rules.methods[i].name == name) return i;
        detail::refuse_argument(
            {"the object has no call named `", name, "`", detail::nearest_among(plan_->action_names, name)});
    }

    static void require_type(std::string_view name, const char* role, const detail::value_class* declared,
                             const detail::value_class& given) {
        if (declared == nullptr) detail::refuse_argument({name, " returns nothing that can be compared"});
        if (declared != &given)
            detail::refuse_argument(
                {"the ", role, " of ", name, " has the type ", declared->type().name(), ", not ", given.type().name()});
    }

    std::shared_ptr<const plan_type> plan_;
};

/// Starts from `first`, which is copied for each call. Or, given a function that makes the object, starts from what
/// that returns, and rebuilds it for each call by replaying those before.
template <class Source>
[[nodiscard]] auto object(Source first) {
    constexpr bool is_factory = requires { requires std::is_class_v<std::invoke_result_t<const Source&>>; };
    if constexpr (is_factory) {
        using type = std::remove_cv_t<std::invoke_result_t<const Source&>>;
        detail::object_rules<type> rules;
        rules.make.assign(
            [first = std::move(first)] { return std::make_shared<detail::object_snapshot<type>>(first); });
        return object_model<type>(std::move(rules));
    } else {
        static_assert(std::is_copy_constructible_v<Source> && std::is_class_v<Source>,
                      "semper: this object cannot be copied, so give a function that makes it, as in "
                      "semper::object([] { return Connection{42}; })");
        detail::object_rules<Source> rules;
        if constexpr (std::is_copy_constructible_v<Source>) {
            rules.copy = [](const Source& from) {
                return std::make_shared<detail::object_snapshot<Source>>([&] { return Source(from); });
            };
            // A box, so that the object is moved just once.
            struct box {
                Source value;
            };
            rules.make.assign([copy = rules.copy,
                               kept = detail::own_closure(new box{std::move(first)}, &detail::destroy_object<box>)] {
                return copy(static_cast<const box*>(kept.get())->value);
            });
        }
        return object_model<Source>(std::move(rules));
    }
}

}  // namespace semper
