// The time and memory that one search may use. Everything that can grow charges it, and every loop that can run
// long spends from it, so a limit stops any algorithm at any stage by one exception.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/options.hpp>
#include <semper/core/progress.hpp>
#include <semper/core/small_blocks.hpp>
#include <semper/core/system.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <new>
#include <stdexcept>

namespace semper::detail {

enum class limit : u8 {
    no_limit,
    states,
    depth,
    memory,
    system_memory,  ///< An allocation failed.
    bitstate,       ///< States may have been missed.
    numbers,        ///< More of something than 32 bits can number.
    hidden_state,   ///< An audit could not try all that a real object hides.
    time,
    stop
};

/// Ends a search. It is no `std::exception`, so that a model's own handlers let it through.
struct limit_reached {
    limit which;
};

/// The system refused memory. Where no search is there to end, this reaches the user as a `std::bad_alloc`.
struct memory_refused : limit_reached, std::bad_alloc {
    memory_refused() : limit_reached{limit::system_memory} {}
};

class budget {
public:
    using clock = std::chrono::steady_clock;

    /// `limits` must outlive the budget.
    explicit budget(const options& limits)
        : limits_(limits), ceiling_(limits.max_memory != 0 ? limits.max_memory : assumed_memory),
          ceiling_known_(limits.max_memory != 0) {
        if (limits.threads < 1) throw std::invalid_argument("semper: options::threads must be at least 1");
        if (__builtin_isnan(limits.timeout.count()))
            throw std::invalid_argument("semper: options::timeout is not a number");
        // Where the user can interrupt, look at once: the request may be there already.
        if (limits.stop.stop_possible() || limits.timeout != decltype(limits.timeout)::max()) {
            fuel_ = 0;
            largest_tank_ = 128;  // a fast model may turn slow
        }
    }
    explicit budget(options&&) = delete;

    /// A budget for another thread. Any number of these may charge `whole` at once, while `whole` itself does not.
    struct share_tag {};
    static constexpr share_tag share_of{};
    SEMPER_COLD budget(share_tag /*tag*/, budget& whole) : budget(whole.limits_) {
        whole.memory_limit();
        whole_ = &whole;
        start_ = whole.start_;
        next_report_ = std::numeric_limits<double>::infinity();
    }

    [[nodiscard]] const options& limits() const { return limits_; }

    /// What the search has counted, for the progress line and the result.
    statistics stats;

    /// Where its smallest blocks of memory come from, if not null. That must outlive them.
    small_blocks* spare = nullptr;

    /// A question that is put once, when the search is next seen to have so many states. A no stops it.
    struct checkpoint {
        std::size_t states = unlimited;
        bool (*goes_on)(void* context) = nullptr;
        void* context = nullptr;
    } review;

    /// `stats` with the time and the memory up to now.
    const statistics& measured() {
        stats.time = clock::now() - start_;
        stats.memory = peak_;
        return stats;
    }

    SEMPER_SHARED void charge(std::size_t bytes) {
        if (whole_ != nullptr) return turn(*whole_)->charge(bytes);
        if (bytes > ceiling_ - std::min(used_, ceiling_) && !can_afford(bytes)) throw limit_reached{limit::memory};
        used_ += bytes;
        peak_ = std::max(peak_, used_);
    }
    SEMPER_SHARED void release(std::size_t bytes) {
        if (whole_ != nullptr) turn(*whole_)->used_ -= bytes;
        else used_ -= bytes;
    }

    SEMPER_COLD bool can_afford(std::size_t bytes) {
        if (whole_ != nullptr) return turn(*whole_)->can_afford(bytes);
        const auto fits = [&] { return bytes <= ceiling_ - std::min(used_, ceiling_); };
        return graces_ > 0 || fits() || (memory_limit() != 0 && fits());
    }

    SEMPER_COLD std::size_t memory_limit() {
        if (!ceiling_known_) ceiling_ = std::min<u64>(u64{2} << 30, available_memory() / 2);
        ceiling_known_ = true;
        return ceiling_;
    }

    /// For a search that keeps users' objects, whose heap it cannot see: the process's growth counts from now on.
    void watch_process() { watching_ = true; }

    /// Whether the exception in flight comes from the user's progress callback.
    [[nodiscard]] bool is_reporting() const { return reporting_; }

    /// Notes `work` small steps. Now and then it looks at the clock and the stop token, and reports progress.
    SEMPER_INLINE void spend(std::size_t work = 1) {
        if (work >= fuel_) poll();
        else fuel_ -= work;
    }
    /// About how many steps have been noted. Only differences mean anything.
    [[nodiscard]] std::size_t spent() const { return fuelled_ - fuel_; }

    /// Throws if the search is stopped or out of time. It reports no progress, so a model may call it.
    SEMPER_COLD void heed_interruption() const {
        if (graces_ > 0) return;
        if (limits_.stop.stop_requested()) throw limit_reached{limit::stop};
        if (clock::now() - start_ >= limits_.timeout) throw limit_reached{limit::time};
    }

private:
    friend class grace;

    /// The default limit is surely above this, so a small search need not ask the system for it.
    static constexpr std::size_t assumed_memory = std::size_t{4} << 20;

    /// Sole use of a budget that has shares. They need it only when something grows.
    class turn {
    public:
        SEMPER_SHARED explicit turn(budget& whole) : whole_(whole) {
            while (whole.is_in_use_.exchange(true, std::memory_order_acquire)) sched_yield();
        }
        turn(const turn&) = delete;
        turn& operator=(const turn&) = delete;
        ~turn() { whole_.is_in_use_.store(false, std::memory_order_release); }
        budget* operator->() const { return &whole_; }

    private:
        budget& whole_;
    };

    SEMPER_ENTRY(COLD) void poll() {
        const auto before = stats.time;
        const auto now = measured().time;
        // Steps of a user's model take nanoseconds or seconds: aim at a look each millisecond.
        tank_ = (now - before).count() < 1e-3 ? std::min(2 * tank_, largest_tank_) : tank_ / 4 + 1;
        fuelled_ += tank_;
        fuel_ = tank_;
        if (graces_ > 0) return;
        heed_interruption();
        if (watching_ && now.count() >= next_watch_) {
            next_watch_ = now.count() + 2e-3;
            charge_process_growth();
        }
        if (stats.states >= review.states) hold_review();
        if (now.count() < next_report_) return;
        next_report_ = now.count() + 0.1;
        reporting_ = true;
        if (limits_.progress) limits_.progress(stats);
        else line_.show(stats);
        reporting_ = false;
    }

    /// The answer may take a search of its own, which reports its progress too.
    SEMPER_COLD void hold_review() {
        review.states = unlimited;
        reporting_ = true;
        const bool goes_on = review.goes_on(review.context);
        reporting_ = false;
        if (!goes_on) throw limit_reached{limit::stop};
    }

    void charge_process_growth() {
        const u64 resident = resident_memory();
        if (resident_at_start_ == 0) resident_at_start_ = resident;
        if (resident > resident_at_start_ + used_) charge(resident - resident_at_start_ - used_);
    }

    const options& limits_;
    clock::time_point start_ = clock::now();
    std::size_t used_ = 0, peak_ = 0, ceiling_;
    bool ceiling_known_, watching_ = false, reporting_ = false;
    std::size_t fuel_ = 256, fuelled_ = 256, tank_ = 8, largest_tank_ = 1 << 14;
    double next_report_ = 0.1, next_watch_ = 0;
    u64 resident_at_start_ = 0;
    int graces_ = 0;
    budget* whole_ = nullptr;
    std::atomic<bool> is_in_use_ = false;
    progress_line line_;
};

/// Suspends a budget's limits while it lives: an answer that has been found must not be lost while its trace is made.
class grace {
public:
    explicit grace(budget& payer) : payer_(payer) { ++payer_.graces_; }
    grace(const grace&) = delete;
    grace& operator=(const grace&) = delete;
    ~grace() { --payer_.graces_; }

private:
    budget& payer_;
};

/// While it lives, a model that waits for another program can heed the limits of the search that has called it.
/// Such a model is for one thread, so the others have the empty form.
template <bool IsNeeded = true>
class waiting_search {
public:
    explicit waiting_search([[maybe_unused]] const budget& payer) {
        if constexpr (IsNeeded) {
            outer_ = current;
            current = &payer;
        }
    }
    waiting_search(const waiting_search&) = delete;
    waiting_search& operator=(const waiting_search&) = delete;
    ~waiting_search() {
        if constexpr (IsNeeded) current = outer_;
    }

    static void heed() {
        if (current != nullptr) current->heed_interruption();
    }

private:
    static inline thread_local const budget* current = nullptr;
    const budget* outer_ = nullptr;
};

}  // namespace semper::detail
