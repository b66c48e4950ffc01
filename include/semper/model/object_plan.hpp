// Makes the declared calls on real objects. Each is made on a duplicate: a copy, or a new object that has been taken
// through the same calls.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/text.hpp>
#include <semper/model/object_description.hpp>
#include <semper/model/object_rules.hpp>
#include <semper/model/object_state.hpp>

#include <algorithm>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace semper::detail {

template <class T>
class object_plan final : public object_description<T, object_plan<T>> {
    using object_ptr = typename object_rules<T>::object_ptr;
    using call_ptr = std::shared_ptr<const invocation>;
    using state_type = object_state<T>;

public:
    using type = T;
    static constexpr bool is_seen_whole = is_seen_through<T>();

    SEMPER_COLD explicit object_plan(object_rules<T> declared) : rules(std::move(declared)) {
        for (std::size_t i = 0; i < rules.methods.size(); ++i)
            if (rules.methods[i].most != unlimited) rules.methods[i].counter = counters_++;
        size_ = counters_ * sizeof(u64);
        for (std::size_t i = 0; i < rules.observers.size(); ++i) {
            auto& each = rules.observers[i];
            each.offset = (size_ + each.of->alignment - 1) / each.of->alignment * each.of->alignment;
            size_ = each.offset + each.of->size;
            alignment_ = std::max(alignment_, each.of->alignment);
        }
        this->describe(rules);
    }

    object_rules<T> rules;

    static state_type start(const std::shared_ptr<const object_plan>& plan) {
        object_ptr first = plan->rules.make();
        add_slots(*first, plan);
        std::fill_n(counts(*first), plan->counters_, 0);
        return plan->observe(std::move(first));
    }

    /// What came of a call that was made.
    struct outcome {
        object_call call;
        std::optional<state_type> next;
        bool is_refused = false;
    };

    /// There is no next state if the call is not to be made, nor if it is refused, unless `keeps_refused`.
    SEMPER_SHARED outcome attempt(const state_type& s, const call_ptr& call, bool keeps_refused = false) const {
        const object_snapshot<T>& from = *s.at_;
        const auto& method = rules.methods[call->method];
        outcome made;
        if (method.most != unlimited && counts(from)[method.counter] >= method.most) return made;
        if (!may_call(from, *call)) return made;
        object_ptr object = duplicate(from);
        const u64 bytes = rules.handlers.empty() ? 0 : bytes_of(*object);
        made.call.what_ = call;
        made.is_refused = !invoke(object, made.call);
        require_intact(from, *call);
        if (made.is_refused) {
            if (const std::string change = change_in(from, object->object.get()); !change.empty())
                fail({this->code_of(*call), " was refused by an exception, but it changed ", change});
            if (bytes != bytes_of(*object)) from.refusal_writes.store(true, std::memory_order_relaxed);
            if (!keeps_refused) return made;
        }
        follow(*object, from, call, 1);
        if (method.most != unlimited && !made.is_refused) ++counts(*object)[method.counter];
        made.next = observe(std::move(object));
        return made;
    }

    void write_image(const state_type& s, image_writer& out) const {
        const object_snapshot<T>& at = *s.at_;
        [[maybe_unused]] const u64* const start = out.next;
        out.append(at.slots, counters_ * sizeof(u64));
        for (const auto& each : rules.observers) each.of->encode(at.slots + each.offset, out);
        if constexpr (is_identifiable<T>()) {
            detail::encode_value(at.object.get(), out);
        } else if constexpr (is_compared<T>) {
            if (out.starved) return;
            compared key{0, s.at_};
            for (const u64* word = start; word != out.next; ++word) key.hash = mix(key.hash + *word + 1);
            detail::encode_value(key, out);
        }
    }

    // For the audit

    /// Objects that differ in a member differ in this, unless that member lies behind a pointer.
    SEMPER_SHARED u64 fingerprint(const state_type& s) const {
        const object_snapshot<T>& at = *s.at_;
        if (const u64 known = at.fingerprint.load(std::memory_order_relaxed)) return known;
        const u64 found = fingerprint_of_twins(at) | 1;
        at.fingerprint.store(found, std::memory_order_relaxed);
        return found;
    }

    /// Makes a call `times` times on one duplicate, or fewer if one more would change what is seen of it. `times`
    /// counts those that were made, also if one throws.
    SEMPER_COLD state_type repeat(const state_type& s, const call_ptr& call, std::size_t& times) const {
        const std::size_t most = std::exchange(times, 0);
        object_ptr object = duplicate(*s.at_);
        for (object_call again = input(call); times < most && may_call(*object, *call); ++times) {
            invoke(object, again);
            if (!change_in(*s.at_, object->object.get()).empty()) return repeat(s, call, times);
        }
        follow(*object, *s.at_, call, times);
        return observe(std::move(object));
    }

    /// Makes a call on `object` itself, which must do what it did on a copy. `made.next` may have been dropped.
    SEMPER_COLD void require_like_copy(const object_ptr& object, const outcome& made) const {
        const invocation& call = *made.call.what_;
        object_call own = input(made.call.what_);
        std::string change = "what it does";
        if (may_call(*object, call) && invoke(object, own) != made.is_refused && own.result_.same_as(made.call.result_))
            change = made.next ? change_in(*made.next->at_, object->object.get()) : "";
        if (!change.empty())
            fail({"its copies share or lose some of their state: ", this->code_of(call), " differs in ", change,
                  " between a copy and one object that had all the calls; give semper::object a function that makes ",
                  "one with nothing shared"});
    }

    static bool is_one_object(const state_type& a, const state_type& b) { return a.at_ == b.at_; }
    static bool refusal_writes(const state_type& s) { return s.at_->refusal_writes.load(std::memory_order_relaxed); }

    // The insides of states and actions

    static const call_ptr& request(const object_call& call) { return call.what_; }
    static object_call input(call_ptr request) {
        object_call call;
        call.what_ = std::move(request);
        return call;
    }
    static bool ask_the_same(const object_call& a, const object_call& b) { return a.asks_the_same(b); }
    static const invocation* asked(const void* call) { return static_cast<const object_call*>(call)->what_.get(); }
    static const call_value& returned(const void* call) { return static_cast<const object_call*>(call)->result_; }
    static std::string text_of(const void* call) { return static_cast<const object_call*>(call)->text(); }
    static const char* slots_of(const void* s) { return static_cast<const state_type*>(s)->at_->slots; }
    static const void* object_of(const void* s) { return std::addressof(**static_cast<const state_type*>(s)); }

    void release(object_snapshot<T>& at) const {
        for (std::size_t i = 0; i < at.observed; ++i)
            rules.observers[i].of->destroy(at.slots + rules.observers[i].offset);
        if (at.slots == at.own_slots) return;
        if (is_overaligned()) ::operator delete(at.slots, std::align_val_t{alignment_});
        else ::operator delete(at.slots);
    }

private:
    /// An object that has `==` and no hash. Its observers' values lead to it.
    class compared {
    public:
        compared(u64 start, std::shared_ptr<const object_snapshot<T>> of) : hash(start), object_(std::move(of)) {}
        u64 hash;
        bool operator==(const compared& other) const {
            return hash == other.hash &&
                   std::as_const(object_->object.get()) == std::as_const(other.object_->object.get());
        }
        friend u64 hash_value(const compared& key) { return key.hash; }

    private:
        std::shared_ptr<const object_snapshot<T>> object_;
    };

    [[nodiscard]] bool is_overaligned() const { return alignment_ > __STDCPP_DEFAULT_NEW_ALIGNMENT__; }
    static u64* counts(const object_snapshot<T>& at) { return reinterpret_cast<u64*>(at.slots); }

    static u64 bytes_of(const object_snapshot<T>& at) { return at.object.fingerprint(at.object); }

    [[nodiscard]] bool may_call(const object_snapshot<T>& at, const invocation& call) const {
        const auto& test = rules.methods[call.method].precondition;
        return !test || test(at.object.get());
    }

    static void add_slots(object_snapshot<T>& at, const std::shared_ptr<const object_plan>& plan) {
        at.plan = plan;
        if (plan->size_ <= sizeof at.own_slots && plan->alignment_ == alignof(u64)) at.slots = at.own_slots;
        else if (!plan->is_overaligned()) at.slots = static_cast<char*>(::operator new(plan->size_));
        else at.slots = static_cast<char*>(::operator new(plan->size_, std::align_val_t{plan->alignment_}));
    }

    /// Gives `next` the past of `from`, and then `call` so many `times`.
    void follow(object_snapshot<T>& next, const object_snapshot<T>& from, const call_ptr& call,
                std::size_t times) const {
        add_slots(next, from.plan);
        for (std::size_t i = 0; i < counters_; ++i) counts(next)[i] = counts(from)[i];
        if (rules.copy != nullptr) return;
        next.history.reserve(from.history.size() + times);
        next.history = from.history;
        for (std::size_t i = 0; i < times; ++i) next.history.push_back(call);
    }

    u64 fingerprint_of_twins(const object_snapshot<T>& at) const {
        // Copies of plain bytes are alike, so one will do for both.
        if constexpr (std::is_trivially_copy_constructible_v<T> && sizeof(T) <= 1024)
            if (rules.copy != nullptr) {
                object_cell<T> both([&] { return T(std::as_const(at.object.get())); });
                both.clear_padding();
                return both.fingerprint(both);
            }
        const object_ptr one = duplicate(at);
        // A replay may leave the address of freed memory in the object. If the twin got the same memory, that address
        // would pass for a value. So the small blocks that were freed last are held meanwhile.
        std::vector<std::string> held(rules.copy == nullptr ? 64 : 0);
        for (std::size_t i = 0; i < held.size(); ++i) held[i] = std::string(23 + 16 * (i % 16), ' ');
        const object_ptr twin = duplicate(at);
        one->object.clear_padding();
        twin->object.clear_padding();
        return one->object.fingerprint(twin->object);
    }

    state_type observe(object_ptr at) const {
        for (const auto& each : rules.observers) {
            each.construct(at->object.get(), at->slots + each.offset);
            ++at->observed;
        }
        return state_type(std::move(at));
    }

    object_ptr duplicate(const object_snapshot<T>& at) const {
        if (rules.copy != nullptr) return rules.copy(at.object.get());
        object_ptr object = rules.make();
        for (const call_ptr& each : at.history) {
            object_call again = input(each);
            invoke(object, again);
        }
        if (const std::string change = change_in(at, object->object.get()); !change.empty())
            fail({"it is not deterministic: the same calls on a new object gave another value of ", change});
        return object;
    }

    /// False if the call is refused.
    SEMPER_INLINE bool invoke(const object_ptr& object, object_call& call) const {
        typename object_rules<T>::pending_call pending{rules, object, *call.what_};
        try {
            if (!pending.make()) return false;
        } catch (...) {
            blame(*call.what_);
        }
        call.result_ = std::move(pending.result);
        return true;
    }

    [[noreturn]] SEMPER_COLD void blame(const invocation& call) const {
        try {
            throw;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const failed_assertion&) {
            throw;
        } catch (...) {
            fail({this->code_of(call), " threw ", current_message("an exception: "),
                  " (if that is a refusal, declare its type with rejects<E>())"});
        }
    }

    /// The name of something in which `object` differs from the snapshot, or nothing.
    std::string change_in(const object_snapshot<T>& at, const T& object) const {
        for (const auto& each : rules.observers)
            if (!each.still_gives(object, at.slots + each.offset)) return each.name;
        bool is_same = true;
        if constexpr (is_identifiable<T>()) is_same = detail::same(object, std::as_const(at.object.get()));
        else if constexpr (is_compared<T>) is_same = static_cast<bool>(object == std::as_const(at.object.get()));
        return is_same ? "" : "the object";
    }

    void require_intact(const object_snapshot<T>& at, const invocation& call) const {
        for (const auto& each : rules.observers)
            if (!each.still_gives(at.object.get(), at.slots + each.offset))
                fail({"objects share their state: ", this->code_of(call), " on one changed ", each.name,
                      " in another; give semper::object a function that makes one with nothing shared"});
    }

    [[noreturn]] SEMPER_COLD static void fail(std::initializer_list<piece> cause) { throw broken_model(concat(cause)); }

    std::size_t counters_ = 0, size_ = 0, alignment_ = alignof(u64);
};

}  // namespace semper::detail
