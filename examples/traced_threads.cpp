// A producer and two consumers, traced and checked. The consumers are stuck until the queue is closed.
#include <semper/monitor.hpp>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <iostream>
#include <mutex>
#include <optional>
#include <thread>

using namespace std::chrono_literals;

namespace {

class job_queue {
public:
    void push(int job) {
        const std::scoped_lock lock(mutex_);
        jobs_.push_back(job);
        ready_.notify_one();
    }
    std::optional<int> pop() {
        std::unique_lock lock(mutex_);
        ready_.wait(lock, [&] { return closed_ || !jobs_.empty(); });
        if (jobs_.empty()) return std::nullopt;
        const int job = jobs_.front();
        jobs_.pop_front();
        return job;
    }
    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        ready_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable ready_;
    std::deque<int> jobs_;
    bool closed_ = false;
};

constexpr int job_count = 100;

void produce(semper::tracer& trace, job_queue& queue) {
    trace.name_thread("producer");
    for (int job = 0; job < job_count; ++job) {
        const auto sending = trace.send("jobs", job);
        queue.push(job);
    }
}

void consume(semper::tracer& trace, job_queue& queue, const char* name) {
    trace.name_thread(name);
    for (;;) {
        auto receiving = trace.receive("jobs");
        const std::optional<int> job = queue.pop();
        receiving.end(job);
        if (!job) return;
    }
}

}  // namespace

int main() {
    semper::tracer trace;
    job_queue queue;
    const std::jthread producer([&] { produce(trace, queue); });
    const std::jthread first([&] { consume(trace, queue, "consumer 1"); });
    const std::jthread second([&] { consume(trace, queue, "consumer 2"); });

    // Each job is four events, and then each consumer starts to wait for another.
    const bool is_done = trace.wait_for(4 * job_count + 2, 60s);
    const auto stuck = trace.stuck(10ms);
    for (const semper::traced_event& each : stuck) std::cout << each.thread << " is stuck on " << each.name << '\n';

    // A job is received once, after its send has started.
    const semper::monitor<semper::traced_event> rule(
        semper::regex("[op == send && phase == start] ([op == send] [op == receive] | [op == receive] [op == send])"));
    semper::keyed_monitor jobs(rule, [](const semper::traced_event& e) { return *e.value; });
    for (const semper::traced_event& each : trace.events())
        if (each.value) jobs.step(each);
    jobs.finish();
    std::cout << jobs;

    queue.close();
    return is_done && stuck.size() == 2 && jobs.verdict() == semper::monitor_verdict::satisfied ? 0 : 1;
}
