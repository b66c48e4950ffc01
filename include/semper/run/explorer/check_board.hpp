// The explorer's properties, and the one thread that calls the model.
//
// That thread runs the checks in turn. A check reports progress ten times a second, between two calls of the model,
// and the page's questions are answered then. So no model needs to be thread-safe, and none is ever re-entered.
// The list itself, and a request to stop, need no model and are served at once from any thread.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/io/page/finding.hpp>
#include <semper/io/page/json.hpp>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

namespace semper::detail::page {

/// What the exception in flight says, without the library's name.
inline std::string message_for_page() {
    const std::string text = detail::current_message();
    return text.substr(text.starts_with("semper: ") ? 8 : 0);
}

struct checkable {
    std::string name, text;
    std::string fairness;  ///< In words. Empty if there is none.
    std::function<finding(const options&)> check;
};

class check_board {
public:
    static constexpr std::size_t max_properties = 10'000;
    using task = std::function<void()>;

    /// What is known once a check has ended.
    struct answer {
        explicit answer(finding result) : made(std::move(result)), atoms(made.found.for_report.property) {}
        finding made;
        atom_values atoms;
    };

    explicit check_board(options limits) : limits_(std::move(limits)) {}

    /// Its check comes after the others that wait, or if `is_urgent` before them.
    std::size_t add(checkable property, bool is_urgent) {
        const std::scoped_lock hold(mutex_);
        if (entries_.size() >= max_properties)
            refuse_argument({"the explorer takes at most ", with_commas(max_properties), " properties"});
        entries_[next_id_] = std::make_shared<entry>(std::move(property));
        waiting_.insert(is_urgent ? waiting_.begin() : waiting_.end(), entries_[next_id_]);
        return next_id_++;
    }

    void stop(std::size_t id) {
        const std::scoped_lock hold(mutex_);
        halt(find(id));
    }

    void restart(std::size_t id) {
        const std::scoped_lock hold(mutex_);
        const std::shared_ptr<entry>& which = find(id);
        if (which->status == "running" || which->status == "waiting") return;
        which->status = "waiting";
        which->stopper = {};
        waiting_.push_front(which);
        wake_.notify_one();
    }

    void remove(std::size_t id) {
        const std::scoped_lock hold(mutex_);
        halt(find(id));
        entries_.erase(id);
    }

    /// Null if the property has none.
    std::shared_ptr<const answer> answer_to(std::size_t id) {
        const std::scoped_lock hold(mutex_);
        return entries_.contains(id) ? entries_[id]->result : nullptr;
    }

    json list() {
        const std::scoped_lock hold(mutex_);
        json all = json::array();
        for (const auto& [id, each] : entries_)
            all.add(json::object({{"id", id},
                                  {"name", each->property.name},
                                  {"text", each->property.text},
                                  {"fairness", each->property.fairness},
                                  {"status", each->status},
                                  {"error", each->error},
                                  {"warnings", each->result ? each->result->made.found.warnings.size() : 0},
                                  {"hasTrace", each->result && !each->result->made.code.empty()},
                                  {"stats", each->stats.states > 0 ? statistics_json(each->stats) : json()}}));
        return all;
    }

    /// Hands work to the model's thread. It must not throw.
    void post(task work) {
        const std::scoped_lock hold(mutex_);
        tasks_.push_back(std::move(work));
        wake_.notify_one();
    }

    /// Makes the caller the model's thread, until the limits' `stop` is requested.
    void run() {
        std::unique_lock hold(mutex_);
        const auto has_work = [&] { return !tasks_.empty() || !waiting_.empty(); };
        while (wake_.wait(hold, limits_.stop, has_work) && !limits_.stop.stop_requested()) {
            if (!tasks_.empty()) do_task(hold);
            else do_check(hold);
        }
    }

private:
    using clock = std::chrono::steady_clock;

    struct entry {
        explicit entry(checkable what) : property(std::move(what)) {}
        checkable property;
        std::string status = "waiting";  // or running, stopped, error, or a verdict
        std::string error;
        statistics stats;
        std::stop_source stopper;
        std::shared_ptr<const answer> result;
    };

    const std::shared_ptr<entry>& find(std::size_t id) {
        if (!entries_.contains(id)) refuse_argument({"there is no property number ", id});
        return entries_[id];
    }

    void halt(const std::shared_ptr<entry>& which) {
        if (std::erase(waiting_, which) > 0) which->status = "stopped";
        which->stopper.request_stop();
    }

    void do_task(std::unique_lock<std::mutex>& hold) {
        const task work = std::move(tasks_.front());
        tasks_.pop_front();
        hold.unlock();
        work();
        hold.lock();
    }

    /// One click asks several questions in a row, so after an answer it waits a moment for the next.
    void pause_check(entry& running, const statistics& now) {
        using std::chrono::milliseconds;
        std::unique_lock hold(mutex_);
        running.stats = now;
        for (const auto end = clock::now() + milliseconds(100); !tasks_.empty() && clock::now() < end;) {
            do_task(hold);
            wake_.wait_for(hold, milliseconds(15), [&] { return !tasks_.empty(); });
        }
    }

    void do_check(std::unique_lock<std::mutex>& hold) {
        const std::shared_ptr<entry> next = std::move(waiting_.front());
        waiting_.pop_front();
        next->status = "running";
        next->stats = {};
        std::stop_source stopper = next->stopper;
        hold.unlock();

        const std::stop_callback at_shutdown(limits_.stop, [&] { stopper.request_stop(); });
        options limits = limits_;
        limits.stop = stopper.get_token();
        limits.progress = [&](const statistics& now) {
            if (limits_.progress) limits_.progress(now);
            pause_check(*next, now);
        };
        std::shared_ptr<const answer> result;
        std::string error;
        try {
            result = std::make_shared<answer>(next->property.check(limits));
        } catch (...) {
            error = message_for_page();
        }

        hold.lock();
        if (result) next->stats = result->made.found.stats;
        const bool is_stopped =
            stopper.stop_requested() && result && result->made.found.verdict == verdict::inconclusive;
        next->status = is_stopped ? "stopped" : result ? result->made.verdict : "error";
        next->error = std::move(error);
        next->result = std::move(result);
    }

    const options limits_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::map<std::size_t, std::shared_ptr<entry>> entries_;
    std::deque<std::shared_ptr<entry>> waiting_;
    std::deque<task> tasks_;
    std::size_t next_id_ = 0;
};

}  // namespace semper::detail::page
