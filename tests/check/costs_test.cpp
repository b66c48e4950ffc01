// Below a limit, work grows no faster than the job. Past it, the refusal comes before the work.
#include "support/counter.hpp"
#include "support/printed.hpp"

#include <semper/doctest.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <numeric>
#include <vector>

namespace {

using semper::verdict;
using support::message_of;

std::vector<int> up_to(int count) {
    std::vector<int> all(static_cast<std::size_t>(count));
    std::iota(all.begin(), all.end(), 0);
    return all;
}

struct census {
    static inline std::size_t calls = 0, alive = 0, most_alive = 0;

    census() { most_alive = std::max(most_alive, ++alive); }
    census(const census& /*other*/) : census() {}
    census& operator=(const census&) = default;
    ~census() { --alive; }
};

enum class flaw { none, remembers, jams, counts_behind_pointer };

class lamp {
public:
    explicit lamp(flaw has) : has_(has) {}

    void set(int level) {
        ++census::calls;
        if (has_ == flaw::remembers) last_ = level;
        if (has_ == flaw::jams && level == 12'345) last_ = level;
        is_on_ = level % 2 == 1 && !is_stuck();
    }
    void knock() {
        if (has_ == flaw::counts_behind_pointer) ++knocks_[0];
    }
    [[nodiscard]] bool is_on() const { return is_on_; }
    [[nodiscard]] int last() const { return last_; }

private:
    [[nodiscard]] bool is_stuck() const { return (has_ == flaw::jams && last_ != 0) || knocks_[0] > 5; }

    flaw has_;
    bool is_on_ = false;
    int last_ = 0;
    std::vector<int> knocks_{0};
    census counted_;
};

auto lamp_with(flaw has, int levels) {
    return semper::object(lamp(has))
        .observe("on", &lamp::is_on)
        .call("set", &lamp::set, up_to(levels))
        .call("knock", &lamp::knock);
}

struct cell {
    int value;
    std::shared_ptr<const cell> next;
};

/// One state, which holds a persistent list.
struct keeper {
    struct state {
        std::shared_ptr<const cell> list;
    };
    using action = int;
    int length;
    std::size_t* steps;

    [[nodiscard]] state initial() const {
        state first;
        for (int i = 0; i < length; ++i) first.list = std::make_shared<const cell>(cell{i, first.list});
        return first;
    }
    void successors(const state& s, auto&& step) const {
        ++*steps;
        step(0, s);
    }
};

/// Each of its few states has `width` transitions. Equal states list them in different orders.
struct dial {
    class state {
    public:
        state() = default;
        state(int place, int via) : place_(place), via_(via) {}
        [[nodiscard]] int via() const { return via_; }
        bool operator==(const state& other) const { return place_ == other.place_; }
        bool operator<(const state& other) const { return place_ < other.place_; }

    private:
        int place_ = 0, via_ = 0;
        census counted_;
    };
    struct action {
        int number;
    };
    int width;
    bool has_flaw = false;

    [[nodiscard]] static state initial() { return {}; }
    void successors(const state& s, auto&& step) const {
        for (int i = has_flaw && s.via() > 2 ? 1 : 0; i < width; ++i) {
            ++census::calls;
            const int number = s.via() % 2 == 0 ? i : width - 1 - i;
            step(action{number}, state(number % 3, number));
        }
    }
};

}  // namespace

TEST_CASE("the audit of an object with many calls is a bounded number of searches") {
    constexpr std::size_t levels = 20'000;
    census::calls = census::most_alive = 0;
    CHECK_HOLDS(semper::check(lamp_with(flaw::none, levels), "G (on || !on)"));
    CHECK(census::calls < 100 * levels);
    CHECK(census::most_alive < 10 * levels);
}

TEST_CASE("it still finds what the object hides") {
    const auto failure = [](flaw has, const auto& property) {
        return message_of<semper::model_error>([&] { return semper::check(lamp_with(has, 13'000), property); });
    };
    CHECK_MENTIONS(failure(flaw::jams, "G (on || !on)"), "count as equal");
    CHECK_MENTIONS(failure(flaw::counts_behind_pointer, "G (on || !on)"), "count as equal");
    CHECK_MENTIONS(failure(flaw::remembers, semper::always([](const lamp& l) { return l.last() != 12'000; })),
                   "after one more call, set(12000)");
    CHECK(semper::check(lamp_with(flaw::remembers, 13'000), "G (on || !on)").verdict == verdict::inconclusive);
}

TEST_CASE("the audit's long walk is shorter where each step reads much") {
    std::size_t steps = 0;
    CHECK(semper::explore(keeper{2, &steps}).states == 1);
    CHECK(steps > 65'536);
    steps = 0;
    CHECK(semper::explore(keeper{3999, &steps}).states == 1);
    CHECK(steps < 10'000);
}

TEST_CASE("the audit of a state's own == is linear in the branching, and still finds a flaw") {
    census::calls = 0;
    CHECK(semper::explore(dial{512}).states == 3);
    CHECK(census::calls < 512 * 5000);
    CHECK_MENTIONS(message_of<semper::model_error>([] { return semper::explore(dial{512, true}); }),
                   "only one enables");
}

TEST_CASE("copies with too many edges between them are refused before they are wired") {
    semper::program_graph<int> ring{"ring", 0};
    for (int i = 0; i < 20'000; ++i) ring.edge(i, (i + 1) % 20'000);
    CHECK_MENTIONS(message_of<semper::model_error>([&] { return semper::compose(semper::copies(65'536, ring)); }),
                   "ring[104] takes the model past 2,097,152 edges");
}

TEST_CASE("a replay code takes no room for its repetitions") {
    const semper::options limits{.max_memory = 4096};
    semper::detail::budget payer(limits);
    CHECK(semper::detail::read_route("0 7*999999999", payer).times(1) == 999'999'999);
    CHECK_MENTIONS(
        message_of<semper::model_error>([] { return semper::replay(support::counter{9, 2}, "0 7*999999999"); }),
        "step 1 asks for choice 7");
}
