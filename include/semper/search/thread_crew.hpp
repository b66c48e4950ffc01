// Expands a stretch of a search on several threads, in rounds.
//
// A round cuts the next states into parcels. The threads expand and pack them, then insert their keys through
// `sharded_tables`, and then file the results. No step has a lock or a shared counter for each state. A round ends
// before the first parcel with anything out of the ordinary, and the search does that parcel alone. So the store
// adapts, and faults and counterexamples are found, in one thread, and the states get the same numbers as with one.
// A level too narrow to repay a round is left to the search too.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/crew.hpp>
#include <semper/search/parcel.hpp>
#include <semper/search/parent_log.hpp>
#include <semper/search/sharded_tables.hpp>
#include <semper/search/state_graph.hpp>
#include <semper/search/state_store.hpp>
#include <semper/search/team.hpp>

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace semper::detail {

template <class Unused>
class thread_crew final : public crew {
    using sharded_tables = basic_sharded_tables<Unused>;

public:
    SEMPER_COLD explicit thread_crew(expander& leader)
        : leader_(leader), payer_(leader.model.payer()),
          threads_(std::min(static_cast<u32>(payer_.limits().threads), sharded_tables::max_shards)), keys_(payer_),
          images_(payer_) {}

    owned<table_group> make_tables(bool numbered, u64 seed) override {
        return owned<table_group>(new sharded_tables(*shared_, threads_, numbered, seed));
    }

    std::size_t sweep(state_store& store, parent_log& log, std::size_t first, std::size_t count,
                      bool looking) override {
        if (!generate(store, nullptr, first, count, looking)) return 0;
        insert(store.packed()->keys(), false, [](parcel& p) {
            p.parents.resize(p.keys.fresh.size());
            for (u32 i = 0, source = 0; i < p.parents.size(); p.parents[i++] = source)
                while (p.starts[source + 1] <= p.keys.fresh[i]) ++source;
        });
        for (const parcel& p : round())
            log.add(first + p.first, p.starts.data(), p.keys.fresh, [&](std::size_t i) { return p.parents[i]; });
        return finish(payer_.stats);
    }

    std::size_t expand(state_graph& graph, state_store& store, const u32* states, std::size_t count) override {
        if (!generate(store, states, 0, count, false)) return 0;
        const bool has_classes = leader_.actions.has_tests();
        const std::size_t edges = graph.targets.size() + found_;
        if (edges >= none) throw limit_reached{limit::numbers};
        graph.targets.reserve(edges);
        if (has_classes) graph.classes.reserve(edges);
        for (const owned<worker>& each : workers_)
            while (each->class_map.size() < each->with.actions.size())
                each->class_map.push_back(leader_.actions.adopt(each->with.actions, each->class_map.count()));
        u32* next = graph.targets.end();
        for (parcel& p : round()) p.keys.numbers = std::exchange(next, next + p.starts.back());

        insert(store.packed()->keys(), true, [&](const parcel& p) {
            const u32* const map = workers_[p.member]->class_map.data();
            const auto first = static_cast<std::size_t>(p.keys.numbers - graph.targets.data());
            for (std::size_t i = 0; i < p.classes.size(); ++i) graph.classes[first + i] = map[p.classes[i]];
        });
        graph.add_states();
        graph.targets.resize(edges);
        if (has_classes) graph.classes.resize(edges);
        for (const parcel& p : round()) file(p, graph, states + p.first);
        return finish(graph.stats);
    }

    [[nodiscard]] u32 size() const override { return threads_; }

private:
    void share(std::size_t count, std::size_t length, const void* work, stretch_job call) override {
        if (!team_) start();
        std::atomic<std::size_t> next = 0;
        team_->run(std::min<std::size_t>(threads_, count / length + 1), [&](u32 /*item*/, u32 member) {
            for (std::size_t first = 0; (first = next.fetch_add(length)) < count;)
                call(work, first, std::min(first + length, count), member);
        });
    }

    [[nodiscard]] std::span<parcel> round() { return {parcels_.data(), used_}; }

    SEMPER_COLD void start() {
        shared_.emplace(budget::share_of, payer_);
        workers_.reserve(threads_);
        for (u32 member = 0; member < threads_; ++member) workers_.emplace_back(new worker(leader_));
        parcels_.reserve(std::size_t{4} * threads_);
        while (parcels_.size() < parcels_.capacity()) parcels_.emplace_back(*shared_);
        team_.emplace(threads_, static_cast<u32>(parcels_.size()) + threads_);
    }

    /// A round costs some microseconds. Few states repay that only if the model is slow.
    bool is_worth_a_round(std::size_t count) {
        const std::size_t batch = std::min(count, leader_.batch_size());
        if (alone_ > 0) {
            alone_ -= std::min(alone_, batch);
            return false;
        }
        if (count >= 512 || count == 1) return count > 1;
        if (asked_++ % 64 == 0)
            seconds_a_state_ = payer_.measured().time.count() / static_cast<double>(payer_.stats.states);
        return static_cast<double>(count) * seconds_a_state_ > 1e-4;
    }

    /// Expands parcels as far as their keys. Returns whether any were.
    SEMPER_SHARED bool generate(state_store& store, const u32* numbers, std::size_t first, std::size_t count,
                                bool looking) {
        if (store.packed() == nullptr || !is_worth_a_round(count)) return false;
        if (!team_) start();
        packed_store& packed = *store.packed();
        packed.share(*this, found_);
        if (packed.coder().packing.columns() > 2 && !packed.coder().is_tree()) return leave_alone(unlimited);
        const std::size_t length = cut(count, packed.coder().packing.columns());
        for (const owned<worker>& each : workers_) each->model->follow(leader_.model);
        auto& tables = static_cast<sharded_tables&>(*packed.keys().group());
        const bool is_tree = packed.coder().packing.columns() > 2;
        const u32 lanes = packed.coder().lanes();

        std::atomic<u32> failed = none;
        team_->run(used_, [&](u32 item, u32 member) {
            parcel& p = parcels_[item];
            p.member = member;
            p.is_done = false;
            try {
                p.is_done = item < failed.load() && workers_[member]->expand(p, packed, numbers, first, looking);
            } catch (...) {  // NOLINT(bugprone-empty-catch): the search meets it again
            }
            if (!p.is_done) failed.store(std::min(item, failed.load()));
            else if (!is_tree) sort(tables, p, {p.low.data(), p.high.data(), p.low.size(), lanes});
        });

        const std::size_t offered = std::exchange(used_, 0), room = payer_.limits().max_states - store.size();
        for (found_ = 0; used_ < offered && parcels_[used_].is_done && found_ + parcels_[used_].starts.back() <= room;)
            found_ += parcels_[used_++].starts.back();
        // The more often in a row a round comes to nothing, the longer the search goes on alone.
        patience_ = used_ == 0 ? std::min<std::size_t>(2 * patience_, 1024) : 1;
        if (used_ < offered) leave_alone(length * patience_);
        if (used_ == 0) return false;
        if (is_tree) compress(packed);
        store.load(numbers, first, 1, images_);
        leader_.samples.offer(images_, round().back().first + round().back().count);
        return true;
    }

    bool leave_alone(std::size_t states) {
        alone_ = states;
        return false;
    }

    /// Cuts states into parcels, and returns how many each has. A shard should get enough keys from each to overlap
    /// their cache misses.
    std::size_t cut(std::size_t count, std::size_t columns) {
        const std::size_t successors = std::max<std::size_t>(16384, std::size_t{256} * threads_) * 2 / columns + 1;
        const std::size_t wanted = successors * payer_.stats.states / (payer_.stats.transitions + 1) / 2 + 1;
        const std::size_t length = std::min({wanted, successors, (count + parcels_.size() - 1) / parcels_.size()});
        for (used_ = 0; used_ < parcels_.size() && used_ * length < count; ++used_) {
            parcels_[used_].first = used_ * length;
            parcels_[used_].count = std::min(length, count - used_ * length);
        }
        return length;
    }

    static void sort(const sharded_tables& tables, parcel& p, key_batch keys) {
        p.keys.keys = keys;
        tables.sort(p.keys);
    }

    /// Inserts the parcels' sorted keys. `then` is called for each parcel, by some thread, once its `fresh` is known.
    template <class Then>
    void insert(key_set& set, bool numbered, const Then& then) {
        auto& tables = static_cast<sharded_tables&>(*set.group());
        const auto next = static_cast<u32>(set.size());
        const std::size_t added = place(set, tables);
        team_->run(used_, [&](u32 item, u32 /*member*/) {
            key_parcel& keys = parcels_[item].keys;
            tables.gather(keys);
            set.write(set.size() + (keys.first_number - next), keys.keys, keys.fresh);
            then(parcels_[item]);
        });
        if (numbered) number(tables, next);
        set.commit(added);
    }

    SEMPER_SHARED std::size_t place(key_set& set, sharded_tables& tables) {
        std::size_t count = 0;
        keys_.clear();
        for (parcel& p : round()) {
            keys_.push_back(&p.keys);
            count += p.keys.keys.size;
        }
        set.reserve(count, keys_[0]->keys.lanes);
        const auto first = static_cast<u32>(set.size());
        team_->run(tables.size(), [&](u32 shard, u32 /*member*/) { tables.place(shard, keys_, first); });
        u32 next = first;
        for (key_parcel* keys : keys_)
            keys->first_number = std::exchange(next, next + sharded_tables::count_fresh(*keys));
        return next - first;
    }

    SEMPER_SHARED void number(sharded_tables& tables, u32 next) {
        team_->run(tables.size() + used_, [&](u32 item, u32 /*member*/) {
            if (item < tables.size()) tables.renumber(item, keys_);
            else tables.answer(*keys_[item - tables.size()], next);
        });
    }

    /// From the parcels' columns to their sorted keys, a level of the tree at a time.
    SEMPER_COLD void compress(packed_store& packed) {
        key_set& parts = packed.coder().parts();
        for (std::size_t width = packed.coder().packing.columns(), widest = width; width >= 4; width /= 2) {
            team_->run(used_, [&](u32 item, u32 /*member*/) {
                parcel& p = parcels_[item];
                for (std::size_t b = 0, at = 0; width < widest && b < p.batches.size(); at += p.batches[b++].found)
                    key_coder::pair_up(p.part_numbers.data() + 2 * width * at, 2 * width, p.batches[b].found,
                                       p.columns.data() + width * at);
                p.part_numbers.resize(p.columns.size());
                p.keys.numbers = p.part_numbers.data();
                sort(static_cast<sharded_tables&>(*parts.group()), p,
                     {p.columns.data(), nullptr, width * p.starts.back(), 2});
            });
            insert(parts, true, [](const parcel& /*p*/) {});
        }
        team_->run(used_, [&](u32 item, u32 /*member*/) {
            parcel& p = parcels_[item];
            p.low.resize(p.starts.back());
            p.high.resize(p.starts.back());
            for (std::size_t b = 0, at = 0; b < p.batches.size(); at += p.batches[b++].found)
                key_coder::join(p.part_numbers.data() + 4 * at, p.batches[b].found, p.low.data() + at,
                                p.high.data() + at);
            sort(static_cast<sharded_tables&>(*packed.keys().group()), p,
                 {p.low.data(), p.high.data(), p.low.size(), packed.coder().lanes()});
        });
    }

    SEMPER_SHARED static void file(const parcel& p, state_graph& graph, const u32* states) {
        const auto first = static_cast<u32>(p.keys.numbers - graph.targets.data());
        for (std::size_t i = 0; i < p.count; ++i) graph.out[states[i]] = {first + p.starts[i], first + p.starts[i + 1]};
        const u64* labels = p.labels.data();
        for (const parcel::batch each : p.batches) {
            graph.note_labels(states, each.sources, labels[0], labels + 1);
            states += each.sources;
            labels += 1 + graph.with.tests.size();
        }
    }

    SEMPER_SHARED std::size_t finish(statistics& stats) {
        for (const parcel& p : round()) {
            stats.transitions += p.starts[p.count] - p.cuts;
            stats.deadlocks += p.deadlocks;
        }
        for (const owned<worker>& each : workers_) leader_.tests.note_fired(each->with.tests);
        payer_.spend(found_ + 1);
        return round().back().first + round().back().count;
    }

    expander& leader_;
    budget& payer_;
    u32 threads_;
    std::optional<budget> shared_;  // for what any thread may grow
    std::vector<owned<worker>> workers_;
    std::vector<parcel> parcels_;
    buffer<key_parcel*> keys_;
    image_batch images_;
    std::size_t used_ = 0, found_ = 0;  // the parcels of this round, and their successors
    std::size_t alone_ = 0, patience_ = 1, asked_ = 0;
    double seconds_a_state_ = 0;
    std::optional<team> team_;  // last, so that the threads end first
};

/// Null if the model is for one thread.
template <class Unused>
SEMPER_COLD crew* make_crew(expander& leader) {
    return leader.model.make_helper(leader.model.payer()) ? new thread_crew<Unused>(leader) : nullptr;
}
SEMPER_ENTRY_INSTANCE(make_crew<void>);

}  // namespace semper::detail
