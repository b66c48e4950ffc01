// A bounded queue with a mutex and one condition variable, shared by two producers and two consumers.
// With notify_one a wake-up can go to a thread of the same kind, which goes back to sleep, and it is lost.
#include <semper/semper.hpp>

#include <functional>
#include <iostream>

enum class at { outside, inside, waiting };
enum class act { lock, wait, wake, push, pop };
struct queue {
    semper::mutex mutex;
    semper::condition_variable changed;
    int size = 0;
};
constexpr int capacity = 1;

/// For ever: lock; while (!can) wait; push or pop; notify; unlock.
static auto worker(const char* name, act work, bool notifies_all) {
    const int change = work == act::push ? 1 : -1;
    const auto can = [=](const queue& q) { return q.size + change >= 0 && q.size + change <= capacity; };

    semper::program_graph<at, act, void, queue> thread{name, at::outside};
    thread.edge(at::outside, act::lock, at::inside).lock(&queue::mutex);
    thread.edge(at::inside, act::wait, at::waiting).when(std::not_fn(can)).wait(&queue::changed, &queue::mutex);
    // It may also wake spuriously. That step is optional, so it excuses no deadlock.
    thread.edge(at::waiting, act::wake, at::inside).wake(&queue::changed, &queue::mutex);
    const auto done = thread.edge(at::inside, work, at::outside).when(can).then([=](queue& q) { q.size += change; });
    (notifies_all ? done.notify_all(&queue::changed) : done.notify_one(&queue::changed)).unlock(&queue::mutex);
    return thread;
}

static auto bounded_queue(bool notifies_all) {
    return semper::compose(semper::copies<2>(worker("producer", act::push, notifies_all)),
                           semper::copies<2>(worker("consumer", act::pop, notifies_all)));
}

int main() {
    const auto lost = semper::check(bounded_queue(false), "G !deadlock");

    const auto fixed = bounded_queue(true);
    const auto safe = semper::check(fixed, "G (!deadlock & size >= 0 & size <= 1)");
    const auto live = semper::check(fixed, "G (push -> F pop)", semper::strongly_fair(fixed));
    std::cout << lost << safe << live;
    return lost.verdict == semper::verdict::violated && safe && live ? 0 : 1;
}
