// A thread for each process of a composition, and the protocol by which they take its transitions.
//
// One mutex guards the state. Whoever holds it while no step is under way draws the next step, from the transitions
// that the model's own wiring offers, and wakes just the thread that starts it. All others sleep. A step costs one
// pass over the guards of the current locations, and a change of thread for each process in it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/model.hpp>
#include <semper/model/waiting.hpp>
#include <semper/model/wiring.hpp>
#include <semper/run/execute_result.hpp>
#include <semper/run/patience.hpp>
#include <semper/run/random.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace semper::detail {

/// A step, with the state that it leads to.
struct done_step {
    std::size_t number = 0;
    std::size_t choice = 0;  ///< Among the model's successors, or its initial states.
    graph_action action{};
    std::shared_ptr<const void> state{};
};

/// What needs the model's types.
struct executor_rim {
    std::shared_ptr<void> (*copy)(const void* state) = nullptr;
    void (*tell)(const void* listener, std::string_view process, const done_step& step) = nullptr;
    const void* listener = nullptr;
};

class executor {
public:
    executor(const wiring& wires, const execute_options& limits, const executor_rim& rim)
        : wires_(wires), limits_(limits), rim_(rim), workers_(wires.processes.size() + 1) {}

    random_source& lots() { return lots_; }

    execute_outcome outcome;
    std::vector<done_step> recorded;  ///< The first has the initial state.
    done_step last;
    std::exception_ptr error;  ///< The first that the user's code threw.

    /// Returns once every thread has ended. The calling thread keeps the time, and plays the channels, which lose
    /// messages.
    void run(const done_step& start) {
        recorded.push_back(last = start);
        const std::size_t channels = wires_.processes.size();
        std::vector<std::jthread> threads;
        lock held(mutex_);
        try {
            for (std::size_t process = 0; process < channels; ++process)
                threads.emplace_back([this, process] {
                    lock own(mutex_);
                    serve(process, own);
                });
        } catch (...) {
            end(stopped::request);
            throw;
        }
        draw();
        serve(channels, held);
    }

private:
    using lock = std::unique_lock<std::mutex>;
    using clock = std::chrono::steady_clock;

    struct worker {
        std::condition_variable_any wake;
        const firing::side* part = nullptr;  ///< Its part in the rendezvous or broadcast under way.
        done_step news;                      ///< A step that the listener has yet to hear of.
        /// Cleared before the thread asks for the mutex, so that a thread that keeps the mutex cannot starve it.
        std::atomic<bool> is_busy = false;
    };

    /// The transition that is to be taken next.
    struct ticket {
        std::size_t process = unlimited;
        std::size_t own_choice = 0, choice = 0;  ///< Among the transitions that its process starts, and among all.
    };

    void serve(std::size_t me, lock& held) {
        worker& self = workers_[me];
        const auto is_called = [&] { return self.part != nullptr || self.news.state || turn_.process == me || over_; };
        for (bool keeps_time = me == wires_.processes.size();;) {
            if (!keeps_time) self.wake.wait(held, is_called);
            else keeps_time = self.wake.wait_until(held, limits_.stop, deadline_, is_called);

            if (self.part != nullptr) follow(self);
            else if (self.news.state) tell(me, held);
            else if (turn_.process == me) lead(me, held);
            else if (over_) return;
            if (turn_.process == unlimited && !over_) draw();
        }
    }

    /// Hands out the next turn or ends the run, unless every enabled step needs a process that is busy.
    void draw() {
        bool must_move = false;
        std::size_t choice = 0, ready = 0;
        ticket drawn;
        for (std::size_t process = 0; process < workers_.size() && !error; ++process) {
            const std::size_t first = choice;
            offers(process, [&](const firing& each) {
                const bool is_optional = (each.action.move & 1) != 0;
                must_move = must_move || !is_optional;
                if ((limits_.takes_optional || !is_optional) && is_ready(each) && lots_.below(++ready) == 0)
                    drawn = {process, choice - first, choice};
                ++choice;
            });
        }
        if (error) return end(stopped::request);
        if (!must_move) outcome.reason = detail::who_waits(wires_, last.state.get());
        if (!must_move) return end(outcome.reason.empty() ? stopped::finished : stopped::deadlock);
        if (last.number >= limits_.max_steps) return end(stopped::max_steps);
        if (limits_.stop.stop_requested()) return end(stopped::request);
        if (clock::now() >= deadline_) return end(stopped::timeout);
        turn_ = drawn;
        if (ready > 0) workers_[drawn.process].wake.notify_one();
    }

    /// Takes the step that was drawn. Its message exists only while the wiring offers it, so that is asked again.
    void lead(std::size_t me, lock& held) {
        const std::shared_ptr<const void> before = last.state;
        std::size_t seen = 0;
        offers(me, [&](const firing& each) {
            if (seen++ == turn_.own_choice) take(each, held);
        });
        if (last.state == before && !error)
            error = std::make_exception_ptr(
                broken_model("it is not deterministic: a guard gave another answer in the same state"));
        turn_ = {};
    }

    /// Effects edit a copy, so a step that throws leaves no mark on the state.
    void take(const firing& transition, lock& held) {
        if (!is_ready(transition)) return;
        next_ = rim_.copy(last.state.get());
        fire(transition.sides[0]);
        for (std::size_t i = 1; i < transition.count; ++i) {
            worker& partner = workers_[process_of(transition.sides[i])];
            partner.part = &transition.sides[i];
            partner.wake.notify_one();
            workers_[turn_.process].wake.wait(held, [&] { return partner.part == nullptr; });
            if (failure_) std::rethrow_exception(failure_);
        }
        last = {last.number + 1, turn_.choice, transition.action, std::move(next_)};
        outcome.steps = last.number;
        if (last.number <= limits_.max_recorded) recorded.push_back(last);
        for (std::size_t i = 0; i < transition.count && rim_.tell != nullptr; ++i) {
            const std::size_t process = process_of(transition.sides[i]);
            if (process == wires_.processes.size()) continue;
            workers_[process].news = last;
            workers_[process].is_busy = true;
            workers_[process].wake.notify_one();
        }
    }

    void follow(worker& self) {
        try {
            fire(*self.part);
        } catch (...) {
            failure_ = std::current_exception();
        }
        self.part = nullptr;
        workers_[turn_.process].wake.notify_one();
    }

    void fire(const firing::side& side) const { wires_.fire({{side}, 1, {}}, next_.get()); }

    /// The only user code that runs without the mutex.
    void tell(std::size_t me, lock& held) {
        const done_step news = std::exchange(workers_[me].news, {});
        held.unlock();
        try {
            rim_.tell(rim_.listener, wires_.processes[me].name, news);
        } catch (...) {
            held.lock();
            return note_error();
        }
        workers_[me].is_busy = false;
        held.lock();
    }

    template <class Visit>
    void offers(std::size_t process, Visit visit) {
        const std::shared_ptr<const void> from = last.state;  // a message may lie in it
        try {
            wires_.offer_all(
                process, from.get(), [](void* to, const firing& each) { (*static_cast<Visit*>(to))(each); }, &visit);
        } catch (...) {
            note_error();
        }
    }

    [[nodiscard]] std::size_t process_of(const firing::side& side) const {
        return std::min<std::size_t>(wires_.facts[side.move].process, wires_.processes.size());
    }

    [[nodiscard]] bool is_ready(const firing& transition) const {
        return std::none_of(transition.sides, transition.sides + transition.count,
                            [&](const firing::side& each) { return workers_[process_of(each)].is_busy.load(); });
    }

    void note_error() {
        if (!error) error = std::current_exception();
    }

    /// Never called during a step, so no thread leaves while another waits for its part.
    void end(stopped why) {
        outcome.stopped = why;
        over_ = true;
        for (worker& each : workers_) each.wake.notify_one();
    }

    const wiring& wires_;
    const execute_options& limits_;
    executor_rim rim_;
    clock::time_point deadline_ =
        clock::now() + std::chrono::duration_cast<clock::duration>(patience_for("the timeout", limits_.timeout));
    random_source lots_{limits_.seed};
    std::mutex mutex_;
    std::vector<worker> workers_;
    ticket turn_;
    std::shared_ptr<void> next_;
    std::exception_ptr failure_;  // of a partner's effect
    bool over_ = false;
};

}  // namespace semper::detail
