// Breadth-first search of one instance of a parameterized system, on words, in stretches. An unordered system is
// searched by counting the processes in each state, and a ring up to rotation.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/search/level_counter.hpp>
#include <semper/search/word_steps.hpp>

#include <algorithm>
#include <vector>

namespace semper::detail {

enum class search_end : u8 {
    not_yet,
    exhausted,
    bad,  ///< A word has a bad pattern, or the user's code throws in it.
    cut
};

/// The measure by which searches take turns: roughly the time to make a word and look it up.
constexpr u64 work_on_word(std::size_t length) { return 16 + length; }

class size_search {
public:
    size_search(numbered_system& system, std::size_t processes)
        : size(processes), system_(system), payer_(system.payer), starts_(system, processes), stepper_(system),
          words_(payer_), parents_(payer_) {}

    const std::size_t size;

    /// Goes on until the search ends, or has raised `work` to `until`.
    SEMPER_SHARED search_end run(u64& work, u64 until) {
        try {
            while (work < until && found_ == none) {
                work += work_on_word(size);
                payer_.spend(size);
                if (next_ == 0 && starts_.next(word_)) add(word_, none);
                else if (next_ == words_.size()) return is_cut_ ? search_end::cut : search_end::exhausted;
                else expand(work);
            }
        } catch (...) {
            current_cause(payer_);
            if (found_ == none) found_ = next_ - 1;
        }
        return found_ == none ? search_end::not_yet : search_end::bad;
    }

    /// After `bad`: the words of a shortest path to it.
    [[nodiscard]] SEMPER_COLD std::vector<std::vector<u32>> path() const {
        std::vector<std::vector<u32>> words;
        for (u32 at = found_; at != none; at = parents_[at]) words.emplace_back(words_[at].begin(), words_[at].end());
        std::reverse(words.begin(), words.end());
        return words;
    }

private:
    void expand(u64& work) {
        level_.reach(next_, words_.size());
        if (level_.depth > payer_.limits().max_depth) {
            is_cut_ = true;
            next_ = words_.size();
            return;
        }
        const u32 source = next_++;
        word_.assign(words_[source].begin(), words_[source].end());
        const auto any_rule = [](u32 /*rule*/) { return true; };
        stepper_.for_each(word_, {}, any_rule, [&](std::span<u32> next, std::span<const u64> /*contexts*/) {
            work += work_on_word(size);
            ++payer_.stats.transitions;
            normalise_word(system_.table.shape, next);
            if (found_ == none) add(next, source);
        });
    }

    void add(std::span<const u32> word, u32 parent) {
        const u32 number = words_.intern(word);
        if (number < parents_.size()) return;
        count_kept(payer_);
        parents_.push_back(parent);
        payer_.stats.depth = std::max(payer_.stats.depth, level_.depth);
        found_ = number;  // and so it stays if a predicate throws
        if (!system_.is_bad(word)) found_ = none;
    }

    numbered_system& system_;
    budget& payer_;
    initial_words starts_;
    word_stepper stepper_;
    interner<u32> words_;
    buffer<u32> parents_;
    std::vector<u32> word_;
    u32 next_ = 0, found_ = none;
    level_counter level_;  // one ahead: its depth is that of the words that are being found
    bool is_cut_ = false;
};

}  // namespace semper::detail
