// Times a piece of work, and prints it as a row of a Markdown table.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

/// The best of `rounds` runs, in seconds. `work` says whether its answer was the expected one.
template <class Work>
double best_time(int rounds, const Work& work) {
    double best = 1e9;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        if (!work()) throw std::logic_error("a benchmark gave the wrong answer");
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

/// Each row is compared with the first.
class table {
public:
    /// A time is shown multiplied by `scale`, in `unit`.
    table(const char* title, const char* unit, double scale) : scale_(scale) {
        std::printf("\n| %s | %s | Ratio |\n|---|--:|--:|\n", title, unit);
    }

    template <class Work>
    void row(const char* name, const Work& work) {
        const double seconds = best_time(3, work);
        if (first_ == 0) first_ = seconds;
        std::printf("| %s | %.0f | %.2f |\n", name, seconds * scale_, seconds / first_);
        static_cast<void>(std::fflush(stdout));
    }

private:
    double scale_, first_ = 0;
};
