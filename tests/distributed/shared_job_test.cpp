// The distributed algorithms, with threads for ranks. That needs no MPI, and allows more ranks than there are cores.
#include "support/combinations.hpp"
#include "support/counter.hpp"
#include "support/distributed_trials.hpp"

#include <semper/distributed/shared_job.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <future>
#include <numeric>
#include <stdexcept>
#include <vector>

using namespace support;
using semper::detail::u32;

namespace {

struct switchboard {
    explicit switchboard(u32 size) : gate(size), words(size), counts(size) {}
    std::barrier<> gate;
    std::vector<const u32*> words, counts;
};

class thread_network final : public semper::detail::network {
public:
    thread_network(switchboard& board, u32 me) : board_(board) {
        rank = me;
        size = static_cast<u32>(board.words.size());
    }

    void swap_evenly(const u32* out, u32* in, std::size_t words) override {
        const std::vector<u32> counts(size, static_cast<u32>(words));
        swap(out, counts.data(), in, counts.data());
    }

    void swap(const u32* out, const u32* out_words, u32* in, const u32* in_words) override {
        board_.words[rank] = out;
        board_.counts[rank] = out_words;
        board_.gate.arrive_and_wait();
        for (u32 r = 0; r < size; ++r) {
            if (in_words[r] != board_.counts[r][rank]) abort("");
            const u32* first = board_.words[r] + std::accumulate(board_.counts[r], board_.counts[r] + rank, u32{0});
            in = std::copy_n(first, in_words[r], in);
        }
        board_.gate.arrive_and_wait();
    }

    void abort(const char* /*cause*/) override { std::abort(); }

private:
    switchboard& board_;
};

/// Every rank must get the same answer.
auto by_threads(u32 size, bool starts_apart = false) {
    return [=]<class Model>(const Model& model, const auto& property, const auto& fair, const semper::options& limits) {
        switchboard board(size);
        std::vector<std::future<semper::result<Model>>> ranks;
        ranks.reserve(size);
        for (u32 rank = 0; rank < size; ++rank)
            ranks.push_back(std::async(std::launch::async, [&, rank] {
                thread_network network(board, rank);
                semper::detail::shared_job work(network, limits);
                work.starts_apart = starts_apart;
                return work.check(model, property, fair.constraints());
            }));
        semper::result<Model> first = ranks[0].get();
        for (u32 rank = 1; rank < size; ++rank) {
            const semper::result<Model> other = ranks[rank].get();
            REQUIRE((other.verdict == first.verdict && other.reason == first.reason));
            REQUIRE((other.stats.states == first.stats.states && other.stats.complete == first.stats.complete));
            REQUIRE(kinds_of_warnings(other) == kinds_of_warnings(first));
            REQUIRE((other.trace ? other.trace->code : "") == (first.trace ? first.trace->code : ""));
        }
        return first;
    };
}

}  // namespace

TEST_CASE("small graphs: verdicts, traces, counts and warnings") {
    try_small_graphs(0, rounds(600), by_threads(1));
    try_small_graphs(1'000'000, rounds(150), by_threads(3));
    try_small_graphs(2'000'000, rounds(30), by_threads(11));
}

TEST_CASE("wide graphs and long ones") { try_large_graphs(0, rounds(12), by_threads(3)); }

TEST_CASE("ranks that start apart") {
    try_small_graphs(3'000'000, rounds(60), by_threads(2, true));
    try_large_graphs(1000, rounds(6), by_threads(2, true));
}

TEST_CASE("under limits the answer is the true one, or inconclusive") {
    try_limits(0, rounds(150), by_threads(3));
    try_limits(1'000'000, rounds(60), by_threads(2, true));
}

TEST_CASE("ranks switch symmetry off, and refuse the options that they cannot honour") {
    unsigned answers = 0;
    for (unsigned seed = 0; seed < rounds(60); ++seed) {
        CAPTURE(seed);
        dice roll(seed);
        const crowd plain(roll, 1 + roll.below(2), roll.below(9));
        const auto property = crowd::random_property(roll);
        const auto fair = crowd::random_fairness(roll);
        const semper::options limits = roll.one_in(3) ? random_options(roll) : semper::options{};
        const char* const cause = limits.threads > 1             ? "options::threads"
                                  : limits.bitstate != 0         ? "options::bitstate"
                                  : limits.partial_order == true ? "options::partial_order"
                                                                 : nullptr;
        try {
            const auto found = by_threads(3, roll.one_in(4))(plain.claimed(), property, fair, limits);
            REQUIRE(cause == nullptr);
            REQUIRE(!require_agreement(plain, semper::check(plain, property, fair), found, limits));
            ++answers;
        } catch (const std::invalid_argument& error) {
            REQUIRE(error.what() == doctest::Contains(cause != nullptr ? cause : "needs CTL labelling"));
        }
    }
    CHECK(answers > rounds(20));
}

TEST_CASE("a log of differences gives its numbers back") {
    const semper::options limits;
    semper::detail::budget payer(limits);
    semper::detail::delta_log rising(payer), any(payer);
    std::vector<std::uint64_t> sums{0}, values;
    dice roll(1);
    for (int i = 0; i < 20'000; ++i) {
        values.push_back(static_cast<std::uint64_t>(roll.below(3)) << roll.pick({0, 0, 7, 30, 44}));
        sums.push_back(sums.back() + values.back());
    }
    rising.append(sums.size(), [&](std::size_t i) { return sums[i]; });
    any.append(values.size(), [&](std::size_t i) { return values[i]; });
    for (std::size_t i = 0; i < values.size(); ++i) {
        REQUIRE(any[i] == values[i]);
        if (values[i] > 0) REQUIRE(rising.first_above(sums[i]) == i + 1);
    }
}

namespace {

struct forking {
    struct state {
        int n = 0;
        bool is_done = false;
    };
    enum class action { wait, finish };

    static state initial() { return {}; }
    static void successors(const state& s, auto&& step) {
        step(action::wait, state{s.n + 1, s.is_done});
        step(action::finish, state{s.n + 1, true});
    }
};

}  // namespace

TEST_CASE("ranks warn that every run leaves a bound") {
    const auto low = semper::constrain(counter{}, [](const counter::state& s) { return s.n < 4; });
    const semper::fairness<std::remove_const_t<decltype(low)>> any;
    CHECK(kinds_of_warnings(by_threads(3)(low, "F n == 9", any, {})) ==
          kinds_of_warnings(semper::check(low, "F n == 9")));
    CHECK(by_threads(3)(low, "F n == 9", any, {}).warnings.at(0).kind == semper::warning::no_run_in_bound);
    CHECK(by_threads(3)(low, "F n == 2", any, {}).warnings.empty());
    CHECK(by_threads(3)(low, "F n == 3", any, {}).warnings.empty());

    // Some paths reach the goal, and the others leave the bound before it.
    const auto open = semper::constrain(forking{}, "n < 4");
    const semper::fairness<std::remove_const_t<decltype(open)>> all_runs;
    for (const u32 count : {1U, 3U})
        CHECK(by_threads(count)(open, "F is_done", all_runs, {}).warnings.at(0).kind ==
              semper::warning::no_run_in_bound);
}
