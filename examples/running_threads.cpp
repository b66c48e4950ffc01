// Checks a producer and two workers, and then runs those same graphs as three threads.
#include <semper/execute.hpp>

#include <atomic>
#include <iostream>

enum class at { ready, working, done };
enum class act { finish };
struct pipes {
    semper::channel<int> jobs;
};
struct job {
    int number = 0;
};

static auto pipeline(bool workers_return) {
    semper::program_graph<at, act, job, pipes> producer{"producer", at::ready}, worker{"worker", at::ready};
    producer.edge(at::ready, at::ready)
        .when("number < 3", [](const job& last) { return last.number < 3; })
        .send(&pipes::jobs, &job::number)
        .then([](job& last) { ++last.number; });
    producer.edge(at::ready, at::done).when("number == 3", [](const job& last) { return last.number == 3; });
    worker.edge(at::ready, at::working).receive(&pipes::jobs, &job::number);
    worker.edge(at::working, act::finish, workers_return ? at::ready : at::done);
    return semper::compose(producer.final(at::done), semper::copies<2>(worker.final(at::ready)));
}

int main() {
    const auto system = pipeline(true);
    const auto proof = semper::check(system, "G !deadlock & F producer.done");

    const auto is_job = semper::actions_in(system, "jobs");
    std::atomic<int> jobs_done = 0;
    const auto run = semper::execute(system, {.timeout = std::chrono::minutes(1)}, [&](const auto& step) {
        if (step.process != "producer" && is_job(step.action)) ++jobs_done;  // the real work, done in parallel
    });
    std::cout << proof << jobs_done << " jobs in " << run.steps << " steps\n";

    const auto stuck = semper::execute(pipeline(false));
    std::cout << stuck;
    return proof && run.stopped == semper::stopped::finished && jobs_done == 3 && !stuck ? 0 : 1;
}
