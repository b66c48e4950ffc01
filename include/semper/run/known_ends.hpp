// Remembers what became of the last inputs of a failing run, from each state in which they were tried.
//
// Candidates for a smaller run differ in a few inputs and share the rest. Where steps commute, as those of a counter
// do, they soon come to a state that an earlier one had at the same input, and need not be played to the end.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>

#include <optional>
#include <span>

namespace semper::detail {

class known_ends {
public:
    /// `rejoins` is for the states of the failing run itself.
    enum class fate : u8 { unknown, passes, rejoins };

    /// It looks only where a multiple of this many inputs remain, so runs that never meet pay little.
    static constexpr std::size_t spacing = 8;

    /// For a run of at most `inputs`.
    known_ends(std::size_t inputs, budget& payer)
        : payer_(payer), places_(payer), fates_(payer), versions_(payer), key_(payer), visited_(payer) {
        versions_.resize(inputs / spacing + 1);
        renew(inputs, 0);
    }

    /// The run has `inputs` now, and all but the last `kept` have changed.
    void renew(std::size_t inputs, std::size_t kept) {
        for (std::size_t i = kept / spacing + 1; i <= inputs / spacing; ++i) versions_[i] = ++last_version_;
    }

    /// A candidate has `remaining` inputs of the run before it.
    fate visit(std::size_t remaining, u64 progress, std::span<const u64> image) {
        key_.clear();
        key_.push_back(versions_[remaining / spacing]);
        key_.push_back(progress);
        key_.append(image);
        const u32 place = places_->intern(key_);
        if (place == fates_.size()) {
            fates_.push_back(fate::unknown);
            words_ += key_.size();
        }
        if (fates_[place] == fate::unknown) visited_.push_back(place);
        return fates_[place];
    }

    /// Ends a candidate, with what became of it.
    void settle(fate met) {
        for (const u32 place : visited_) fates_[place] = met;
        visited_.clear();
        if (words_ <= max_words) return;
        places_.emplace(payer_);
        fates_.clear();
        words_ = 0;
    }

private:
    static constexpr std::size_t max_words = std::size_t{1} << 21;

    budget& payer_;
    std::optional<interner<u64>> places_;
    buffer<fate> fates_;
    buffer<u64> versions_, key_;  // a version stands for the inputs that remain
    buffer<u32> visited_;
    u64 last_version_ = 0;
    std::size_t words_ = 0;
};

}  // namespace semper::detail
