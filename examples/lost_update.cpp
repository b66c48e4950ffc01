// Two threads each add 1 to a shared counter, without a lock.
#include <semper/semper.hpp>

#include <array>
#include <iostream>

struct increments {
    enum class phase { ready, loaded, done };
    struct thread {
        phase at = phase::ready;
        int copy = 0;
    };
    struct state {
        std::array<thread, 2> threads;
        int counter = 0;
    };
    enum class action { load, store };

    state initial() const { return {}; }

    void successors(const state& s, auto&& step) const {
        for (std::size_t i : {0U, 1U}) {
            if (s.threads[i].at == phase::ready)
                step(action::load, [&](state& t) { t.threads[i] = {phase::loaded, t.counter}; });
            if (s.threads[i].at == phase::loaded)
                step(action::store, [&](state& t) {
                    t.counter = t.threads[i].copy + 1;
                    t.threads[i].at = phase::done;
                });
        }
    }

    bool is_final(const state&) const { return true; }
};

int main() {
    const auto result = semper::check(increments{}, "F counter == 2");
    std::cout << result;
    return result.verdict == semper::verdict::violated ? 0 : 1;
}
