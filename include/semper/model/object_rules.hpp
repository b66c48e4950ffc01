// What a user declares of a class: its observers, its calls and their arguments, and the exceptions that refuse one.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/model/closure.hpp>
#include <semper/model/object_call.hpp>
#include <semper/model/object_state.hpp>
#include <semper/model/refusal.hpp>
#include <semper/model/roster.hpp>

#include <functional>
#include <memory>
#include <new>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace semper::detail {

template <class T>
struct object_rules {
    using object_ptr = std::shared_ptr<object_snapshot<T>>;

    struct observer {
        std::string name;
        const value_class* of;
        shared_function<void, const T&, void*> construct{};
        shared_function<bool, const T&, const void*> still_gives{};
        std::size_t offset = 0;  ///< In a snapshot's slots.
    };

    struct method {
        std::string name;
        shared_function<call_value, const object_ptr&, const invocation&> invoke{};
        const value_class* parameters[max_arguments] = {};
        std::size_t parameter_count = 0;
        const value_class* result = nullptr;
        std::vector<std::shared_ptr<const invocation>> calls{};  ///< One for each choice of arguments.
        shared_function<bool, const T&> precondition{};
        std::size_t most = unlimited;
        std::size_t counter = 0;  ///< Its place among the bounded methods.
    };

    /// A call on its way through the handlers of the declared exceptions.
    struct pending_call {
        const object_rules& rules;
        const object_ptr& object;
        const invocation& call;
        call_value result{};

        /// False if the call is refused. One throw reaches any of the handlers, since they nest.
        SEMPER_INLINE bool make(std::size_t handler = 0) {
            if (handler < rules.handlers.size()) return rules.handlers[handler].make(*this, handler + 1);
            result = rules.methods[call.method].invoke(object, call);
            return true;
        }
    };

    struct exception_handler {
        bool (*make)(pending_call&, std::size_t next);
    };

    template <class Exception>
    static bool handle(pending_call& pending, std::size_t next) {
        try {
            return pending.make(next);
        } catch (const Exception& thrown) {
            if (detail::is_fault(thrown)) throw;
            return false;
        }
    }

    shared_function<object_ptr> make;        ///< The initial object.
    object_ptr (*copy)(const T&) = nullptr;  ///< Null if objects are rebuilt by replaying their calls.
    roster<observer> observers;
    roster<method> methods;
    roster<exception_handler> handlers;
    bool ignores_hidden_state = false;
};

template <class T, class Read>
void add_observer(object_rules<T>& rules, std::string name, Read read) {
    using value = std::decay_t<std::invoke_result_t<const Read&, const T&>>;
    auto& added =
        rules.observers.adopt(new typename object_rules<T>::observer{std::move(name), &value_class_of<value>});
    added.construct.assign([read](const T& object, void* slot) { ::new (slot) value(std::invoke(read, object)); });
    added.still_gives.assign([read](const T& object, const void* slot) {
        return detail::same<value>(std::invoke(read, object), *static_cast<const value*>(slot));
    });
}

/// Not `*this`, an iterator, or anything else that could not be part of a state.
template <class Result, class T>
concept is_kept_result = !std::is_void_v<Result> && !std::is_same_v<std::remove_cvref_t<Result>, T> &&
                         std::is_copy_constructible_v<std::decay_t<Result>> && is_identifiable<std::decay_t<Result>>();

/// Each call gets copies of its arguments, which it may change or move from.
template <class T, class Function, class... Argument>
struct method_call {
    static constexpr bool moves = std::is_invocable_v<const Function&, T&, Argument...>;
    static constexpr bool is_valid = moves || std::is_invocable_v<const Function&, T&, Argument&...>;
    template <class A>
    using passed = std::conditional_t<moves, A&&, A&>;

    Function function;

    template <std::size_t... I>
    SEMPER_INLINE call_value call(const std::shared_ptr<object_snapshot<T>>& object,
                                  [[maybe_unused]] const invocation& given, std::index_sequence<I...>) const {
        using result = std::invoke_result_t<const Function&, T&, passed<Argument>...>;
        [[maybe_unused]] std::tuple<Argument...> copies{
            *static_cast<const Argument*>(given.arguments[I].value.get())...};
        if constexpr (is_kept_result<result, T>) {
            return detail::keep_value<std::decay_t<result>>(
                std::invoke(function, object->object.get(), static_cast<passed<Argument>>(std::get<I>(copies))...),
                object);
        } else {
            static_cast<void>(
                std::invoke(function, object->object.get(), static_cast<passed<Argument>>(std::get<I>(copies))...));
            return {};
        }
    }

    call_value operator()(const std::shared_ptr<object_snapshot<T>>& object, const invocation& given) const {
        return call(object, given, std::index_sequence_for<Argument...>{});
    }

    static const value_class* result_class() {
        using result = std::invoke_result_t<const Function&, T&, passed<Argument>...>;
        if constexpr (is_kept_result<result, T>) return &value_class_of<std::decay_t<result>>;
        else return nullptr;
    }
};

template <class Range>
using listed_type = std::decay_t<typename Range::value_type>;

/// Gives each of `calls` one more argument, in every way that `range` allows.
template <class Calls, class Range>
void extend_calls(Calls& calls, const Range& range) {
    std::size_t count = 0;
    for ([[maybe_unused]] const auto& value : range) {
        count += calls.size();
        if (count > 1'000'000) refuse_argument({calls[0]->name, " has more than 1,000,000 choices of arguments"});
    }
    Calls longer;
    for (const auto& call : calls)
        for (const auto& value : range) {
            auto next = std::make_shared<invocation>(*call);
            next->arguments[next->count++] = detail::keep_value<listed_type<Range>>(value);
            longer.push_back(std::move(next));
        }
    if (longer.empty())
        refuse_argument({"a list of arguments for ", calls[0]->name, " is empty, so it is never called"});
    calls.swap(longer);
}

}  // namespace semper::detail
