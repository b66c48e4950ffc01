// Raises the number of processes and the size of views together. Instances can only refute, and views can only prove;
// any one search may be long, or endless. So they take turns, by the work that each has done and not by the clock,
// which gives the same answer every time.
#pragma once

#include <semper/check/view_proof.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/options.hpp>
#include <semper/core/text.hpp>
#include <semper/search/size_search.hpp>
#include <semper/search/view_search.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace semper {

/// How far `check_all_sizes` goes.
struct all_sizes_options {
    std::size_t max_processes = 64;  ///< In an instance that is searched for a counterexample.
    std::size_t max_view_size = 16;  ///< Views as large as the largest pattern are tried in any case.
    bool contexts = true;            ///< Whether views with contexts are tried where plain ones fail.
    options limits{};
};

namespace detail {

class size_race {
public:
    /// A word, with all the processes that a step needs beyond a view, must fit a mask of positions.
    static constexpr std::size_t max_word_size = 62;

    SEMPER_COLD size_race(numbered_system& system, const all_sizes_options& how, std::size_t pattern_size)
        : system_(system), how_(how), smallest_view_(std::max<std::size_t>(pattern_size, 1)) {
        how_.max_view_size = std::max(how.max_view_size, smallest_view_);
        bool can_block = false;
        for (const peer_rule& rule : system.table.rules) {
            furthest_beyond_ = std::max(furthest_beyond_, processes_beyond_view(rule, {1, true}));
            for (const peer_clause& each : rule.clauses)
                can_block = can_block || (each.how == peer_clause::quantifier::all && !is_one_peer(each.whom));
        }
        how_.contexts = how.contexts && can_block;
    }

    std::optional<view_list> proof;      ///< Checked.
    std::vector<std::vector<u32>> path;  ///< To a bad word of the smallest instance that has one.
    std::size_t safe_up_to = 0;

    /// Ends with a proof, with a path, or with neither at the limits on sizes. Any other limit is thrown.
    SEMPER_COLD void run() {
        if (how_.max_processes > 0) instance_ = std::make_unique<size_search>(system_, 1);
        begin({smallest_view_, false}, 0, 0);
        while (!proof && path.empty() && (instance_ || !attempts_.empty())) {
            const auto idlest = std::min_element(attempts_.begin(), attempts_.end(),
                                                 [](const attempt& a, const attempt& b) { return a.due() < b.due(); });
            if (instance_ && (idlest == attempts_.end() || (instance_work_ <= idlest->due() && has_spare_memory())))
                advance_instance();
            else advance_or_give_up(static_cast<std::size_t>(idlest - attempts_.begin()));
        }
        instance_.reset();
        attempts_.clear();
        if (!proof && path.empty() && reached_ != limit::no_limit) throw limit_reached{reached_};
        if (!proof) return;
        if (const char* flaw = view_proof(system_, *proof).flaw(); flaw != nullptr)
            throw model_error(
                concat({"semper: the model is broken: it is not deterministic: a function of ", system_.table.name,
                        " gave another answer when a proof was checked, and ", flaw}));
    }

    /// What is known without an answer.
    [[nodiscard]] SEMPER_COLD std::string progress() const {
        std::string text;
        if (safe_up_to > 0) append(text, {" No instance of up to ", processes(safe_up_to), " has a violation."});
        if (failed_[0] > 0) append(text, {" Plain views of ", processes(failed_[0]), " give no proof."});
        if (failed_[1] > 0) append(text, {" Nor do views of ", failed_[1], " with contexts."});
        return text;
    }

    static std::string processes(std::size_t count) { return concat({count, count == 1 ? " process" : " processes"}); }

private:
    static constexpr u64 turn = 1 << 13;
    /// Views that are too small may let a counter run for ever. After this much work, larger ones start beside them.
    static constexpr u64 patience = 1 << 21;

    struct attempt {
        std::unique_ptr<view_search> search;
        u64 start;
        unsigned handicap;  // it gets one turn in 2^handicap
        u64 work = 0;

        [[nodiscard]] u64 due() const { return start + (work << handicap); }
    };

    void begin(view_kind kind, u64 start, unsigned handicap) {
        std::size_t& largest = begun_[kind.has_contexts ? 1 : 0];
        if (kind.size <= largest || kind.size > how_.max_view_size || kind.size + furthest_beyond_ > max_word_size ||
            (kind.has_contexts && !how_.contexts))
            return;
        largest = kind.size;
        attempts_.push_back({std::make_unique<view_search>(system_, kind), start, handicap});
    }

    void advance_instance() {
        const search_end end = instance_->run(instance_work_, instance_work_ + turn);
        if (end == search_end::not_yet) return;
        const std::size_t size = instance_->size;
        if (end == search_end::bad) path = instance_->path();
        instance_.reset();
        if (end == search_end::exhausted) safe_up_to = size;
        if (end == search_end::exhausted && size < std::min(how_.max_processes, max_instance_size))
            instance_ = std::make_unique<size_search>(system_, size + 1);
        // No larger instance could now be called the smallest, and views stay in step with instances.
        if (end != search_end::cut) return;
        reached_ = limit::depth;
        how_.max_view_size = std::min(how_.max_view_size, size);
    }

    /// Instances grow fastest. So that they cannot starve a proof, they wait once a third of the memory is in use.
    bool has_spare_memory() {
        budget& payer = system_.payer;
        if (instance_work_ < patience && payer.limits().max_memory == 0) return true;  // spares a system call
        return payer.can_afford(payer.memory_limit() / 3 * 2);
    }

    /// Views that run out of memory leave it all to the instances.
    void advance_or_give_up(std::size_t which) {
        try {
            advance(which);
        } catch (const limit_reached& reached) {
            if (reached.which != limit::memory) throw;
            reached_ = limit::memory;
            attempts_.clear();
        }
    }

    void advance(std::size_t which) {
        attempt& one = attempts_[which];
        const search_end end = one.search->run(one.work, one.work + turn);
        if (end == search_end::exhausted) proof = one.search->views();
        if (end == search_end::exhausted || (end == search_end::not_yet && one.work < patience)) return;
        const view_kind kind = one.search->kind;
        const u64 start = one.due();
        const unsigned handicap = one.handicap + (end == search_end::not_yet ? 2 : 0);
        if (end == search_end::bad) {
            std::size_t& failed = failed_[kind.has_contexts ? 1 : 0];
            failed = std::max(failed, kind.size);
            attempts_.erase(attempts_.begin() + static_cast<std::ptrdiff_t>(which));
        }
        begin({kind.size + 1, kind.has_contexts}, start, handicap);
        begin({smallest_view_, true}, start, handicap);
    }

    numbered_system& system_;
    all_sizes_options how_;
    std::size_t smallest_view_, furthest_beyond_ = 1;
    std::unique_ptr<size_search> instance_;
    u64 instance_work_ = 0;
    limit reached_ = limit::no_limit;
    std::vector<attempt> attempts_;
    std::size_t begun_[2] = {}, failed_[2] = {};  // the largest plain views, and the largest with contexts
};

}  // namespace detail
}  // namespace semper
