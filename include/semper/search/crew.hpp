// What a search knows of the threads that may help it. Only a program that asks for threads compiles the rest.
//
// Optimising a virtual call, GCC works through every override, even of a class that is never made. So these are called
// only from `SEMPER_COLD` functions, and are implemented by templates.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/options.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/key_table.hpp>

namespace semper::detail {

class parent_log;
class state_graph;
class state_store;

/// Tables that together stand for one `key_table`, and that several threads can fill.
class table_group {
public:
    table_group() = default;
    table_group(const table_group&) = delete;
    table_group& operator=(const table_group&) = delete;
    virtual ~table_group() = default;

    /// For one thread. New keys are numbered from `next`.
    virtual void insert(key_batch keys, u32 next, buffer<u32>& fresh, u32* numbers) = 0;
    virtual std::size_t take(u64* low, u64* high, std::size_t room) = 0;
    virtual void discard() = 0;
};

/// A search offers its crew the states that it is about to expand. The crew does some of the first of them, exactly
/// as the search would have, and says how many. It leaves all that is out of the ordinary to the search itself.
class crew {
public:
    crew() = default;
    crew(const crew&) = delete;
    crew& operator=(const crew&) = delete;
    virtual ~crew() = default;

    virtual owned<table_group> make_tables(bool numbered, u64 seed) = 0;

    /// For a `sweep`. If `looking`, it stops short of a state in which condition 0 is false.
    virtual std::size_t sweep(state_store& store, parent_log& log, std::size_t first, std::size_t count,
                              bool looking) = 0;
    virtual std::size_t expand(state_graph& graph, state_store& store, const u32* states, std::size_t count) = 0;

    [[nodiscard]] virtual u32 size() const = 0;

    /// Cuts the numbers below `count` into stretches of `length`, and calls `work(first, last, member)` for each, in
    /// about that order. No two calls at once have the same `member`, which is below `size()`.
    template <class Work>
    void share(std::size_t count, std::size_t length, const Work& work) {
        share(count, length, &work, [](const void* f, std::size_t first, std::size_t last, u32 member) {
            (*static_cast<const Work*>(f))(first, last, member);
        });
    }

protected:
    using stretch_job = void (*)(const void*, std::size_t, std::size_t, u32);
    virtual void share(std::size_t count, std::size_t length, const void* work, stretch_job call) = 0;
};

}  // namespace semper::detail
