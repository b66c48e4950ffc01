// What a user may ask of a search, and what it counts.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <stop_token>
#include <utility>

namespace semper {

struct statistics {
    std::size_t states = 0;
    std::size_t transitions = 0;  ///< Calls of `step` from distinct states, parallel edges included.
    std::size_t deadlocks = 0;    ///< Terminal states that the model does not declare final.
    std::size_t depth = 0;        ///< The largest distance from an initial state.
    bool complete = false;        ///< Whether every reachable state was expanded.
    std::chrono::duration<double> time{};
    std::size_t memory = 0;  ///< The most that the search held at once, in bytes.
    bool reduced = false;    ///< Whether partial-order reduction left transitions out. The counts are of what it kept.
};

/// The value of a limit that is not set.
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

namespace detail {

class crew;
class expander;
using crew_maker = crew* (*)(expander&);

template <class Unused>
crew* make_crew(expander& leader);

/// An `int` that brings the code for threads with it, so that a program which never asks for them does not compile it.
class thread_count {
public:
    constexpr thread_count() = default;
    template <std::integral Integer, class Void = void>
    constexpr thread_count(Integer count)
        : count_(std::cmp_less(+count, 1)         ? 0
                 : std::cmp_less(+count, 1 << 16) ? static_cast<int>(count)
                                                  : 1 << 16),
          helpers_(count_ > 1 ? &make_crew<Void> : nullptr) {}

    constexpr operator int() const { return count_; }
    [[nodiscard]] constexpr crew_maker helpers() const { return helpers_; }

private:
    int count_ = 1;
    crew_maker helpers_ = nullptr;
};

}  // namespace detail

struct options {
    detail::thread_count threads{};  ///< The most threads that may call the model at once.
    std::size_t max_states = unlimited;
    std::size_t max_depth = unlimited;  ///< States this far from an initial state are checked but not expanded.
    /// In bytes. 0 stands for 2 GiB, or half of what the process may use if that is less.
    std::size_t max_memory = 0;
    std::chrono::duration<double> timeout = std::chrono::duration<double>::max();
    std::stop_token stop{};
    /// Called about ten times a second during a long search, in place of the progress line on a terminal.
    std::function<void(const statistics&)> progress{};
    /// If not 0, the size in bytes of a table that keeps a few bits in place of each state. Such a search may miss
    /// states, so it can refute an invariant but never prove one.
    std::size_t bitstate = 0;
    /// Partial-order reduction, wherever it is sound. If this is not set, `check` applies it where it pays, and
    /// `explore` does not.
    std::optional<bool> partial_order{};
};

}  // namespace semper
