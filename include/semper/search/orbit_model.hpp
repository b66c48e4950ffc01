// The model whose states stand for the orbits of another's. Any search can take it, on any number of threads.
#pragma once

#include <semper/core/budget.hpp>
#include <semper/core/interner.hpp>
#include <semper/model/wrapper.hpp>
#include <semper/search/symmetry_prover.hpp>
#include <semper/search/twin_copies.hpp>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace semper::detail {

/// What one thread needs.
template <class Model>
struct orbit_worker {
    using state = typename Model::state;

    orbit_worker(symmetry_setup<Model>& setup, budget& payer)
        : prover(setup, payer), twins(setup.schemas.more.get(), setup.component_copies, setup.acting.group.copies()),
          next(setup.sample) {}

    symmetry_prover<Model> prover;
    twin_copies twins;
    transition_list<Model> found;
    state next;

    /// Leaves in `found` the transitions from `s`, less those that only repeat others, and proves them symmetric.
    void expand(const Model& system, const state& s) {
        std::vector<u32>& known = twins.restart();
        if (prover.divide_steps(s)) prover.steps.orbits.find_twins(s, known);
        found.clear();
        detail::relay_successors(system, s, [&](const auto& taken, const auto& effect) SEMPER_INLINE_LAMBDA {
            if (!twins.repeats(detail::erased_address(taken))) found.add(s, taken, effect);
        });
        prover.prove_steps(s, twins);
    }

    /// The state that stands for the orbit of `s`. It is valid until the next call.
    const state& representative(const state& s) {
        auto& orbits = prover.steps.orbits;
        orbits.renumber(s, next, orbits.to_representative(s, orbits.whole()));
        return next;
    }

    [[nodiscard]] std::vector<u64> key_of(const state& s) const {
        std::vector<u64> key;
        prover.steps.orbits.append_key(s, prover.steps.orbits.whole(), key);
        return key;
    }
};

inline std::atomic<u64> orbit_models_made = 0;

template <class Model>
class orbit_model : public wrapper<Model, const Model&> {
public:
    using state = typename Model::state;

    orbit_model(symmetry_setup<Model>& setup, budget& payer)
        : wrapper<Model, const Model&>(setup.system), setup_(setup), payer_(payer) {
        if (payer.limits().threads > 1) payer.memory_limit();  // so that no thread has to settle it
    }

    [[nodiscard]] std::vector<state> initial() const {
        orbit_worker<Model>& own = worker();
        interner<u64> seen(payer_);
        std::vector<state> all;
        for (const auto& each : detail::initial_list(setup_.system))
            if (seen.intern(own.key_of(own.representative(each.value))) == all.size()) all.push_back(own.next);
        return all;
    }

    void successors(const state& s, auto&& step) const {
        orbit_worker<Model>& own = worker();
        own.expand(setup_.system, s);
        for (std::size_t i = 0; i < own.found.size(); ++i) {
            if (own.found[i].is_cut) detail::cut(step, own.found[i].action);
            else step(own.found[i].action, own.representative(own.found[i].target));
        }
    }

    /// That of the calling thread.
    orbit_worker<Model>& worker() const {
        thread_local u64 last_serial = 0;
        thread_local orbit_worker<Model>* last = nullptr;
        if (last_serial != serial_) {
            last = &find_worker();
            last_serial = serial_;
        }
        return *last;
    }

private:
    struct seat {
        std::optional<budget> share;
        std::optional<orbit_worker<Model>> worker;
    };

    SEMPER_COLD orbit_worker<Model>& find_worker() const {
        const std::scoped_lock turn(lock_);
        seat& own = seats_[std::this_thread::get_id()];
        if (!own.worker)
            own.worker.emplace(setup_,
                               payer_.limits().threads > 1 ? own.share.emplace(budget::share_of, payer_) : payer_);
        return *own.worker;
    }

    symmetry_setup<Model>& setup_;
    budget& payer_;
    u64 serial_ = ++orbit_models_made;
    mutable std::mutex lock_;
    mutable std::map<std::thread::id, seat> seats_;
};

}  // namespace semper::detail
