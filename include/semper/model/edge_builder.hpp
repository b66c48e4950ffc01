// What `program_graph::edge` returns: the calls that give an edge its guards, its communication and its effects.
#pragma once

#include <semper/core/schema_of.hpp>
#include <semper/model/callback.hpp>
#include <semper/model/channels.hpp>
#include <semper/model/graph_table.hpp>
#include <semper/model/locks.hpp>
#include <semper/model/relay.hpp>
#include <semper/model/routes.hpp>
#include <semper/model/shared_part.hpp>

#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <vector>

namespace semper::detail {

template <class Part, class Make>
struct message_sender {
    using channel = typename Part::type;
    Make make;
    locator where;

    void operator()(const void* self, const void* shared, const void* value) const {
        if constexpr (facts_of_channel<channel>.capacity > 0) {
            from_shared<0, Part::is_direct, channel>::get(&where, self, shared, value).push(make(self, shared, value));
        } else {
            const handover& to = *static_cast<const handover*>(value);
            const typename channel::message message = make(self, shared, to.value);
            to.deliver(to.context, detail::erased_address(message));
        }
    }
};

template <class Part, class Process, class Member>
struct message_keeper {
    using channel = typename Part::type;
    Member member;
    locator where;

    void operator()(const void* self, const void* /*shared*/, const void* message) const {
        static_cast<Process*>(const_cast<void*>(self))->locals.*member =
            *static_cast<const typename channel::message*>(message);
    }
    static bool take(const void* closure, const void* self, const void* shared, const void* message) {
        const auto& store = *static_cast<const message_keeper*>(closure);
        store(self, shared, message);
        detail::remove_message(from_shared<0, Part::is_direct, channel>::get(&store.where, self, shared, message), 0);
        return true;
    }
};

template <class T>
struct constant_message {
    T message;
    const T& operator()(const void*, const void*, const void*) const { return message; }
};

template <class Named>
using message_of = typename part_named<Named>::type::message;

/// An edge is one atomic step. It is enabled if all its guards hold in the old state and none of its channels and
/// mutexes would make it wait. Its effects then run in the order written. `Value` is what it has received or chosen.
template <class Location, class Locals, class Shared, class Value = void>
class edge_builder {
    using process = process_state<Location, Locals>;
    using kind = edge_clause::kind;

public:
    edge_builder(shared_graph_table& graph, std::size_t edge) : graph_(&graph), edge_(edge) {}

    /// A guard: `when(f)`, `when(&shared::x, ..., f)`, or a `bool` variable alone. Before those may come a text, which
    /// pictures and reports show for it.
    template <class First, class... Rest>
    edge_builder when(const First& first, const Rest&... rest) const {
        if constexpr (is_caption<First, Rest...>) return test(kind::guard, first, make<false>(rest...));
        else return test(kind::guard, {}, make<false>(first, rest...));
    }

    /// An effect: `then(f)` or `then(&shared::x, ..., f)`. A text may come first here too.
    template <class First, class... Rest>
    edge_builder then(const First& first, const Rest&... rest) const {
        if constexpr (is_caption<First, Rest...>) return effect(first, make<true>(rest...));
        else return effect({}, make<true>(first, rest...));
    }

    /// Takes what `when` takes. If it is false at this point among the effects, any check is violated.
    template <class... Argument>
    edge_builder asserts(std::string_view text, const Argument&... arguments) const {
        return test(kind::assertion, text, make<false>(arguments...));
    }

    /// The edge may be taken but need not be: no fairness forces it, and it does not excuse a deadlock.
    edge_builder optional() const {
        graph_->edit().edges[edge_].is_optional = true;
        return *this;
    }

    /// One transition for each of `values`. The callbacks that follow may take it as their last parameter.
    template <class Range>
    auto choose(const Range& values) const {
        using chosen = std::remove_cvref_t<std::iter_value_t<decltype(std::begin(values))>>;
        using boxed = boxed_value<chosen>;
        auto* const all = new std::vector<boxed>;
        auto& choices = graph_->edit().edges[edge_].choices;
        choices.owner = detail::own_closure(all, &destroy_object<std::vector<boxed>>);
        for (auto&& each : values) all->push_back({each});
        choices = {&schema_of<chosen>(), all->size(), sizeof(boxed), all->data(), choices.owner};
        return with_value<chosen>();
    }
    template <class T>
    auto choose(std::initializer_list<T> values) const {
        return choose<std::initializer_list<T>>(values);
    }

    /// `channel!`
    template <names_part Named>
    edge_builder send(const Named& channel) const {
        static_assert(std::is_void_v<message_of<Named>>, "semper: this channel carries values, so give send one");
        return add(on_channel(kind::send, detail::as_part(channel)));
    }
    template <names_part Named>
    edge_builder send(const Named& channel,
                      const std::enable_if_t<!std::is_void_v<message_of<Named>>, message_of<Named>>& message) const {
        return send_made(detail::as_part(channel), constant_message<message_of<Named>>{message});
    }
    /// The message is a variable, or what a callback returns.
    template <names_part Named, class First, class... Rest>
        requires(names_part<First> || callable<std::decay_t<First>>) && (!std::is_same_v<First, message_of<Named>>)
    edge_builder send(const Named& channel, const First& first, const Rest&... rest) const {
        static_assert(!std::is_void_v<message_of<Named>>, "semper: this channel carries no value, so give send none");
        return send_made(detail::as_part(channel), make<false>(first, rest...));
    }

    /// `channels[index]!`, for an array of channels. `index` is a member of the edge's value, a variable or a callback.
    /// The message is given as for `send`.
    template <names_part Named, class Index, class... Message>
    edge_builder send_to(const Named& channels, const Index& index, const Message&... message) const {
        using all = typename part_named<Named>::type;
        static_assert(natural_form<all> == type_form::array, "semper: send_to picks among a std::array of channels");
        constexpr std::size_t count = array_length<all>;
        const std::string name = detail::as_part(channels).name;
        shared_graph_table scratch(new graph_table);
        roster<graph_edge>& routes = scratch.edit().edges;
        for (std::size_t i = 0; i <= count; ++i) {
            routes.adopt(new graph_edge);
            const edge_builder route(scratch, i);
            auto read = route.index_reader(index);
            route.test(kind::guard, i < count ? concat({"index == ", i}) : concat({"index >= ", i}),
                       index_test<decltype(read)>{std::move(read), i, count});
            if (i < count) route.send(semper::element(channels, i), message...);
            else route.asserts(concat({"the index of send_to lies within ", name}), [] { return false; });
        }
        edge_clause any = routes[0].clauses[1];
        any.name = concat({name, "[index]"});
        graph_->edit().add_routes(edge_, std::move(any), std::move(routes));
        return *this;
    }

    /// `channel?`. The callbacks that follow may take the message as their last parameter, so a guard can refuse it.
    template <names_part Named>
    auto receive(const Named& channel) const {
        add(on_channel(kind::receive, detail::as_part(channel)));
        if constexpr (std::is_void_v<message_of<Named>>) return *this;
        else return with_value<message_of<Named>>();
    }
    /// `channel?variable`
    template <names_part Named, class T, std::same_as<Locals> Owner>
    auto receive(const Named& channel, T Owner::* variable) const {
        using store = message_keeper<part_named<Named>, process, T Owner::*>;
        const auto part = detail::as_part(channel);
        edge_clause clause = on_channel(kind::receive, part);
        if constexpr (store::channel::how == delivery::fifo) clause.take = &store::take;
        graph_->edit().edges[edge_].touches.writes_locals = true;
        add<false>(std::move(clause), store{variable, part.where});
        return with_value<message_of<Named>>();
    }

    /// Waits until the mutex is free, and takes it.
    edge_builder lock(const auto& named) const { return on<mutex>(kind::lock, named); }
    /// It is a failed assertion if the process does not hold the mutex.
    edge_builder unlock(const auto& named) const { return on<mutex>(kind::unlock, named); }

    /// Unlocks and starts to wait. Each edge from its target must then `wake` or `time_out`.
    edge_builder wait(const auto& condition, const auto& held) const {
        return on<condition_variable>(kind::wait, condition).unlock(held);
    }
    /// Ends a wait and locks again: once notified, or spuriously, which is optional.
    edge_builder wake(const auto& condition, const auto& held) const {
        return on<condition_variable>(kind::wake, condition).lock(held);
    }
    /// Ends a wait and locks again, whether notified or not.
    edge_builder time_out(const auto& condition, const auto& held) const {
        on<condition_variable>(kind::wake, condition);
        graph_->edit().edges[edge_].clauses.back().times_out = true;
        return lock(held);
    }
    /// One transition for each process that waits. If none does, the notification is lost.
    edge_builder notify_one(const auto& condition) const { return on<condition_variable>(kind::notify_one, condition); }
    edge_builder notify_all(const auto& condition) const { return on<condition_variable>(kind::notify_all, condition); }

private:
    template <bool MayWrite, class... Argument>
    auto make(const Argument&... arguments) const {
        return callback_maker<process, Locals, Shared, Value>{graph_->edit(), edge_}
            .template make<MayWrite, sizeof...(Argument) - 1>(arguments...);
    }

    template <class Index>
    auto index_reader(const Index& index) const {
        if constexpr (std::is_member_object_pointer_v<Index> && requires(const Value* value) { value->*index; })
            return make<false>(detail::reader_of(index));
        else return make<false>(index);
    }

    template <class T>
    edge_builder<Location, Locals, Shared, T> with_value() const {
        static_assert(std::is_void_v<Value>, "semper: an edge receives or chooses one value, so make this two edges");
        static_assert(!std::is_same_v<T, Locals> && !std::is_same_v<T, Shared>,
                      "semper: a callback could not tell this value from the variables, so give it a type of its own");
        return {*graph_, edge_};
    }

    edge_builder add(edge_clause&& clause) const {
        graph_->edit().add_clause(edge_, std::move(clause));
        return *this;
    }

    template <bool IsTest, class Closure>
    edge_builder add(edge_clause&& clause, Closure closure) const {
        clause.code = {&run_closure<Closure, IsTest>, new Closure(std::move(closure))};
        clause.closure = detail::own_closure(clause.code.closure, &destroy_object<Closure>);
        return add(std::move(clause));
    }

    template <class Test>
    edge_builder test(kind what, std::string_view text, Test made) const {
        static_assert(truth_value<decltype(made(nullptr, nullptr, nullptr))>,
                      "semper: a guard or an assertion must return bool, so return a comparison such as x != 0");
        return add<true>({what, std::string(text)}, std::move(made));
    }

    template <class Effect>
    edge_builder effect(std::string_view text, Effect made) const {
        static_assert(Effect::writes, "semper: this effect can change nothing, so take what it changes as T& or auto&");
        return add<false>({kind::effect, std::string(text)}, std::move(made));
    }

    template <class Part, class Make>
    edge_builder send_made(const Part& part, Make made) const {
        return add<false>(on_channel(kind::send, part), message_sender<Part, Make>{std::move(made), part.where});
    }

    template <class Part>
    static edge_clause on_channel(kind what, const Part& part) {
        static_assert(std::is_same_v<typename Part::owner, Shared> && is_channel<typename Part::type>,
                      "semper: name a channel in the graph's shared struct, which is its fourth template argument");
        return {what, part.name, part.where, &facts_of_channel<typename Part::type>};
    }

    template <class Object, class Named>
    edge_builder on(kind what, const Named& named) const {
        using part = part_named<Named>;
        static_assert(std::is_same_v<typename part::owner, Shared> && std::is_same_v<typename part::type, Object>,
                      "semper: name a semper::mutex or semper::condition_variable in the graph's shared struct; wait "
                      "and wake take the condition variable first");
        const part object = detail::as_part(named);
        return add({what, object.name, object.where});
    }

    shared_graph_table* graph_;
    std::size_t edge_;
};

}  // namespace semper::detail
