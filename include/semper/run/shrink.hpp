// Shrinks a failing sequence to a locally minimal one.
//
// Stretches are removed as in delta debugging (Zeller and Hildebrandt, "Simplifying and isolating failure-inducing
// input", TSE 2002). A round over n items costs O(n) tests, and a short sequence O(n^2) more for its pairs.
#pragma once

#include <semper/core/options.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace semper::detail {

/// `items` without `length` of them from `at` on. It copies none, so a test may cost less than its length.
template <class T>
struct edited_items {
    const std::vector<T>& items;
    std::size_t at, length;
    const T* instead = nullptr;    ///< What stands in their place.
    std::size_t also = unlimited;  ///< A later one that is left out too.

    [[nodiscard]] std::size_t size() const {
        return items.size() - length + (instead != nullptr ? 1 : 0) - (also != unlimited ? 1 : 0);
    }
    typename std::vector<T>::const_reference operator[](std::size_t i) const {
        if (i < at) return items[i];
        if (i == at && instead != nullptr) return *instead;
        const std::size_t source = i + length - (instead != nullptr ? 1 : 0);
        return items[source < also ? source : source + 1];
    }
    /// How many items follow the last change.
    [[nodiscard]] std::size_t kept_end() const { return items.size() - (also != unlimited ? also + 1 : at + length); }
};

/// `attempt(edited_items)` says whether a candidate still fails. If so, it makes that the `items`, and may shorten it,
/// for instance by cutting it after the failure. Each pass returns whether it found a smaller failure.
template <class T, class Attempt>
class shrinker {
public:
    /// Passes that cost a test for each pair of items skip longer sequences.
    static constexpr std::size_t short_length = 64;

    shrinker(const std::vector<T>& items, Attempt& attempt) : items_(items), attempt_(attempt) {}

    /// Long stretches first. Those of up to four items are tried at every place.
    bool remove_stretches() {
        const std::size_t before = items_.size();
        for (std::size_t length = before; length > 0; length = length > 8 ? length / 2 : length - 1)
            for (std::size_t at = 0; at + length <= items_.size();)
                if (!attempt_({items_, at, length})) at += length > 4 ? length : 1;
        return items_.size() < before;
    }

    /// Two items that undo each other, such as a push and its pop, can only go together.
    bool remove_pairs() {
        const std::size_t before = items_.size();
        if (before <= short_length)
            for (std::size_t i = 0; i < items_.size(); ++i)
                for (std::size_t j = i + 2; j < items_.size(); ++j) attempt_({items_, i, 1, nullptr, j});
        return items_.size() < before;
    }

private:
    const std::vector<T>& items_;
    Attempt& attempt_;
};

/// Given `items` that fail, returns some that still do, but not without any one of them. `fails(candidate)`
/// takes a `std::vector<T>&`, which it may shorten.
template <class T, class Fails>
std::vector<T> shrink(std::vector<T> items, Fails fails) {
    auto attempt = [&](const edited_items<T>& edited) {
        std::vector<T> candidate;
        candidate.reserve(edited.size());
        for (std::size_t i = 0; i < edited.size(); ++i) candidate.push_back(edited[i]);
        if (!fails(candidate)) return false;
        items = std::move(candidate);
        return true;
    };
    shrinker passes(items, attempt);
    while (passes.remove_stretches() || passes.remove_pairs()) {
    }
    return items;
}

}  // namespace semper::detail
