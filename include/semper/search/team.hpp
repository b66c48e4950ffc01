// Threads that share out the items of one job after another.
//
// A job ends when its items are done, not when all threads have answered, so a thread that the system does not
// schedule holds nobody up.
#pragma once

#include <semper/core/base.hpp>

#include <atomic>
#include <exception>
#include <memory>
#include <thread>

namespace semper::detail {

class team {
public:
    /// The calling thread is member 0. If the system refuses a thread, the others do its share.
    SEMPER_COLD team(u32 members, u32 max_items)
        : threads_(std::make_unique<std::thread[]>(members)), claims_(std::make_unique<std::atomic<u64>[]>(max_items)),
          members_(members) {
        try {
            for (; size_ < members; ++size_) threads_[size_] = std::thread(&team::serve, this, size_);
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        }
    }
    team(const team&) = delete;
    team& operator=(const team&) = delete;
    SEMPER_COLD ~team() {
        unclaimed_.store(closing);
        unclaimed_.notify_all();
        for (u32 member = 1; member < size_; ++member) threads_[member].join();
    }

    /// Calls `work(item, member)` for each item, in about that order. Item i goes to member i modulo their
    /// number unless another is idle first, so that data stays in one cache from job to job. If some calls throw, it
    /// throws one of their exceptions once all are done.
    template <class Work>
    void run(std::size_t items, const Work& work) {
        run(static_cast<u32>(items), &work,
            [](const void* f, u32 item, u32 member) { (*static_cast<const Work*>(f))(item, member); });
    }

private:
    using job = void (*)(const void*, u32, u32);
    static constexpr u32 closing = none;

    SEMPER_SHARED void run(u32 items, const void* work, job call) {
        ++job_;
        items_ = items;
        work_ = work;
        call_ = call;
        unfinished_.store(items);
        unclaimed_.store(items);  // publishes the job
        unclaimed_.notify_all();
        help(0);
        for (u32 left = 0; (left = unfinished_.load()) != 0;) await_change(unfinished_, left);
        if (has_failed_.exchange(false)) std::rethrow_exception(failure_);
    }

    SEMPER_COLD void serve(u32 member) {
        while (help(member)) await_change(unclaimed_, 0);
    }

    /// Works until no item is left. Returns false if the team is closing.
    SEMPER_SHARED bool help(u32 member) {
        for (u32 left = unclaimed_.load(); left != 0;) {
            if (left == closing) return false;
            if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
            try {
                call_(work_, pick(member), member);
            } catch (...) {
                if (!has_failed_.exchange(true)) failure_ = std::current_exception();
            }
            if (unfinished_.fetch_sub(1) == 1) unfinished_.notify_all();
            left = unclaimed_.load();
        }
        return true;
    }

    /// For a member that has claimed an item, so that there is one for it, and the job cannot change.
    u32 pick(u32 member) {
        const auto takes = [&](u32 item) {
            return claims_[item].load() != job_ && claims_[item].exchange(job_) != job_;
        };
        for (u32 item = member; item < items_; item += members_)
            if (takes(item)) return item;
        for (u32 item = items_;;)
            if (takes(--item)) return item;
    }

    /// Jobs follow each other within microseconds, which is less than it takes to wake a thread.
    SEMPER_SHARED static void await_change(const std::atomic<u32>& value, u32 old) {
        for (int tries = 0; tries < 400; ++tries) {
            if (value.load() != old) return;
            std::this_thread::yield();
        }
        value.wait(old);
    }

    std::unique_ptr<std::thread[]> threads_;
    std::unique_ptr<std::atomic<u64>[]> claims_;  // by item: the last job in which it was taken
    u64 job_ = 0;
    u32 members_, size_ = 1, items_ = 0;
    const void* work_ = nullptr;
    job call_ = nullptr;
    std::atomic<u32> unclaimed_ = 0, unfinished_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

}  // namespace semper::detail
