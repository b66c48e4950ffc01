// Records what the threads of a program send, receive, read and write, in one order.
//
// Each record is made under one lock, so if one happens before another in the program, it comes first in the log. An
// operation has a record before it starts and another after it ends, and whatever it does lies between the two.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/text.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/run/patience.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper {

struct traced_event {
    enum class operation : std::uint8_t { send, receive, read, write };
    /// `failure` is the end of an operation that an exception left.
    enum class stage : std::uint8_t { start, end, failure };

    std::string thread;
    operation op = operation::send;
    stage phase = stage::start;
    std::string name;  ///< Of the channel or the variable.
    std::optional<std::int64_t> value;
};

/// Any thread may call any member at any time. It must outlive the operations that it has started.
class tracer {
    using operation = traced_event::operation;
    using stage = traced_event::stage;
    using number = std::optional<std::int64_t>;
    using u32 = detail::u32;
    using u64 = detail::u64;

public:
    /// An operation under way. It ends with its scope, if not before.
    class [[nodiscard]] scope {
    public:
        scope(scope&& other) noexcept
            : owner_(std::exchange(other.owner_, nullptr)), ticket_(other.ticket_), exceptions_(other.exceptions_) {}
        scope& operator=(scope&&) = delete;
        ~scope() { close(std::uncaught_exceptions() > exceptions_ ? stage::failure : stage::end, {}); }

        /// Ends it now. `value` is what was received or read; without one, the end has the start's.
        void end(number value = {}) noexcept { close(stage::end, value); }

    private:
        friend class tracer;
        scope(tracer& owner, u64 ticket) : owner_(&owner), ticket_(ticket) {}

        void close(stage how, number value) noexcept {
            if (owner_ != nullptr) std::exchange(owner_, nullptr)->close(ticket_, how, value);
        }

        tracer* owner_;
        u64 ticket_;
        int exceptions_ = std::uncaught_exceptions();
    };

    /// It holds up to `capacity` events that have not been drained.
    explicit tracer(std::size_t capacity = std::size_t{1} << 22) : capacity_(capacity) {}

    /// Names the calling thread from now on. Otherwise threads are "thread 1", "thread 2", ... as they first come.
    void name_thread(std::string_view name) {
        const std::scoped_lock lock(mutex_);
        threads_[this_thread()] = names_.add(name);
    }

    scope send(std::string_view name, number value = {}) { return open(operation::send, name, value); }
    scope receive(std::string_view name) { return open(operation::receive, name, {}); }
    scope read(std::string_view name) { return open(operation::read, name, {}); }
    scope write(std::string_view name, number value = {}) { return open(operation::write, name, value); }

    /// The events since the last `drain`. Throws `std::overflow_error` if any event was ever lost.
    [[nodiscard]] std::vector<traced_event> events() const {
        const std::scoped_lock lock(mutex_);
        return spelled_log();
    }

    /// The same, and it makes room for as many.
    [[nodiscard]] std::vector<traced_event> drain() {
        const std::scoped_lock lock(mutex_);
        std::vector<traced_event> all = spelled_log();
        log_.clear();
        return all;
    }

    /// How many events found no room.
    [[nodiscard]] std::uint64_t lost() const {
        const std::scoped_lock lock(mutex_);
        return lost_;
    }

    /// Waits until there have been `count` events in all. False if `patience` ran out first.
    [[nodiscard]] bool wait_for(std::uint64_t count, std::chrono::duration<double> patience) const {
        std::unique_lock lock(mutex_);
        return changed_.wait_for(lock, detail::patience_for("the patience", patience), [&] { return total_ >= count; });
    }

    /// The starts of the operations that are under way now and have not ended after `patience`, by the thread's name
    /// and then from the outside in. It returns as soon as there are none. Lost events do not affect it.
    [[nodiscard]] std::vector<traced_event> stuck(std::chrono::duration<double> patience) const {
        std::unique_lock lock(mutex_);
        const u64 now = total_;
        changed_.wait_for(lock, detail::patience_for("the patience", patience),
                          [&] { return open_.empty() || open_.begin()->first >= now; });
        std::multimap<std::string_view, record> by_thread;
        for (const auto& [ticket, start] : open_)
            if (ticket < now) by_thread.emplace(names_[start.thread], start);
        std::vector<traced_event> found;
        found.reserve(by_thread.size());
        for (const auto& [thread, start] : by_thread) found.push_back(spelled(start));
        return found;
    }

private:
    struct record {
        u32 thread, name;
        operation op;
        stage phase;
        number value;
    };

    /// Unlike a `std::thread::id`, it never passes to a later thread.
    static u64 this_thread() {
        static std::atomic<u64> count;
        thread_local const u64 own = count.fetch_add(1, std::memory_order_relaxed);
        return own;
    }

    scope open(operation what, std::string_view name, number value) {
        const std::scoped_lock lock(mutex_);
        auto thread = threads_.find(this_thread());
        if (thread == threads_.end())
            thread =
                threads_.emplace(this_thread(), names_.add(detail::concat({"thread ", threads_.size() + 1}))).first;
        const u64 ticket = total_;
        add(open_[ticket] = {thread->second, names_.add(name), what, stage::start, value});
        return {*this, ticket};
    }

    void close(u64 ticket, stage how, number value) noexcept {
        const std::scoped_lock lock(mutex_);
        const record start = open_.extract(ticket).mapped();
        add({start.thread, start.name, start.op, how, value ? value : start.value});
    }

    void add(const record& one) noexcept {
        try {
            if (log_.size() < capacity_) log_.push_back(one);
            else ++lost_;
        } catch (const std::bad_alloc&) {
            ++lost_;
        }
        ++total_;
        changed_.notify_all();
    }

    [[nodiscard]] traced_event spelled(const record& one) const {
        return {std::string(names_[one.thread]), one.op, one.phase, std::string(names_[one.name]), one.value};
    }

    [[nodiscard]] std::vector<traced_event> spelled_log() const {
        if (lost_ > 0)
            throw std::overflow_error(detail::concat({"semper: the tracer has lost ", detail::counted(lost_, "event"),
                                                      "; drain it more often, or give it a capacity above ",
                                                      detail::with_commas(capacity_)}));
        std::vector<traced_event> all;
        all.reserve(log_.size());
        for (const record& each : log_) all.push_back(spelled(each));
        return all;
    }

    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    std::size_t capacity_;
    u64 total_ = 0, lost_ = 0;
    detail::name_table names_;
    std::map<u64, u32> threads_;
    std::map<u64, record> open_;  // by the number of the start among all events
    std::vector<record> log_;
};

}  // namespace semper
