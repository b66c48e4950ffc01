// A run of states that one thread expands at a stretch, and all that comes of them.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/owned.hpp>
#include <semper/search/expander.hpp>
#include <semper/search/packed_store.hpp>
#include <semper/search/sharded_tables.hpp>

#include <algorithm>
#include <bit>

namespace semper::detail {

struct alignas(64) parcel {
    explicit parcel(budget& payer)
        : batches(payer), labels(payer), starts(payer), classes(payer), columns(payer), low(payer), high(payer),
          part_numbers(payer), parents(payer), keys(payer) {}

    struct batch {
        u32 sources, found;
    };

    std::size_t first = 0, count = 0;  ///< Among the states on offer.
    bool is_done = false;
    u32 member = 0;  ///< Who did it.
    std::size_t cuts = 0, deadlocks = 0;
    buffer<batch> batches;
    buffer<u64> labels;   ///< For each batch: its terminal states, then those of each condition.
    buffer<u32> starts;   ///< Of each source's successors, and their end.
    buffer<u32> classes;  ///< As its member numbers them.
    buffer<u64> columns;  ///< For a tree of keys: those of each batch in turn.
    buffer<u64> low, high;
    buffer<u32> part_numbers, parents;
    key_parcel keys;
};

/// What one thread needs to run the user's code.
class alignas(64) worker {
public:
    SEMPER_COLD explicit worker(expander& leader)
        : payer(budget::share_of, leader.model.payer()), model(leader.model.make_helper(payer)), with(*model),
          class_map(payer), images_(payer), scratch_(payer) {
        for (u32 c = 0; c < leader.tests.size(); ++c) with.tests.add(leader.tests[c]);
        with.actions.copy_tests(leader.actions);
        with.samples.is_paused = true;
        with.prepare();
    }

    /// Expands a parcel's states, as far as their successors' columns. Returns false if it meets anything that it
    /// must leave to the leader: a state that is sought, or one that the store cannot pack yet. It may also throw.
    SEMPER_SHARED bool expand(parcel& p, const packed_store& store, const u32* numbers, std::size_t first,
                              bool looking) {
        p.cuts = p.deadlocks = 0;
        p.batches.clear();
        for (buffer<u64>* each : {&p.labels, &p.columns, &p.low, &p.high}) each->clear();
        p.classes.clear();
        p.starts.resize(p.count + 1);
        p.starts[0] = 0;
        for (std::size_t done = 0; done < p.count; done += images_.size()) {
            const std::size_t at = p.first + done, count = std::min(with.batch_size(), p.count - done);
            store.load(numbers != nullptr ? numbers + at : nullptr, first + at, count, scratch_, images_);
            with.label(images_);
            if (looking && (~with.truths[0] & low_bits(count)) != 0) return false;
            with.expand();
            if (!pack(p, store)) return false;
            const bench& on = with.on;
            p.batches.push_back({static_cast<u32>(count), static_cast<u32>(on.found_count)});
            p.labels.push_back(on.terminal);
            p.labels.append(with.truths);
            p.classes.append(with.classes);
            for (std::size_t i = 1; i <= count; ++i) p.starts[done + i] = p.starts[done] + on.starts[i];
            p.cuts += on.cuts.size();
            if (on.deadlocked != 0) p.deadlocks += static_cast<std::size_t>(std::popcount(on.deadlocked));
        }
        return true;
    }

    budget payer;
    owned<space> model;
    expander with;
    buffer<u32> class_map;  ///< From its own action classes to the leader's.

private:
    bool pack(parcel& p, const packed_store& store) {
        const std::size_t count = with.on.found_count, width = store.coder().packing.columns();
        if (count == 0) return true;
        if (!store.try_pack(with.on.images, scratch_)) return false;
        if (width > 2) {
            p.columns.append({scratch_.data(), width * count});
        } else {
            p.low.append({scratch_.data(), count});
            if (store.coder().packing.high_bits() != 0) p.high.append({scratch_.data() + count, count});
        }
        return true;
    }

    image_batch images_;
    buffer<u64> scratch_;
};

}  // namespace semper::detail
