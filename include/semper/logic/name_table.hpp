// Numbers strings in the order of their first coming. It is for the names in a formula, which belong to no search
// and so have no budget to charge.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

class name_table {
public:
    [[nodiscard]] u32 size() const { return size_; }

    std::string_view operator[](u32 number) const {
        const std::size_t start = number == 0 ? 0 : ends_[number - 1];
        return {letters_.data() + start, ends_[number] - start};
    }

    /// The number of `name`, or `none`.
    [[nodiscard]] SEMPER_ENTRY(SHARED) u32 find(std::string_view name) const {
        if (!slots_.empty()) return static_cast<u32>(slots_[slot_of(name)] - 1);
        for (u32 number = 0; number < size_; ++number)
            if ((*this)[number] == name) return number;
        return none;
    }

    /// The number of `name`, which is `size()` as it was before the call if the name is new.
    SEMPER_ENTRY(SHARED) u32 add(std::string_view name) {
        if (size_ == ends_.size()) grow();
        u64* const slot = slots_.empty() ? nullptr : &slots_[slot_of(name)];
        if (const u32 known = slot != nullptr ? static_cast<u32>(*slot - 1) : find(name); known != none) return known;
        letters_ += name;
        ends_[size_] = letters_.size();
        if (slot != nullptr) *slot = size_ + 1;
        return size_++;
    }

    /// The same for an object's identity.
    u32 add_address(const void* address) { return add({reinterpret_cast<const char*>(&address), sizeof address}); }

private:
    [[nodiscard]] SEMPER_SHARED std::size_t slot_of(std::string_view name) const {
        for (u64 hash = hash_of_text(name);; ++hash) {
            const std::size_t at = hash & (slots_.size() - 1);
            if (slots_[at] == 0 || (*this)[static_cast<u32>(slots_[at] - 1)] == name) return at;
        }
    }

    SEMPER_COLD void grow() {
        std::vector<u64> ends(size_ == 0 ? 8 : 2 * ends_.size()), slots(4 * std::size_t{size_});
        std::copy_n(ends_.data(), size_, ends.data());
        ends_.swap(ends);
        slots_.swap(slots);
        for (u32 number = 0; number < size_; ++number) slots_[slot_of((*this)[number])] = number + 1;
    }

    std::string letters_;
    std::vector<u64> ends_;
    std::vector<u64> slots_;  // a number plus one, or 0 where free; none for the first few names
    u32 size_ = 0;
};

}  // namespace semper::detail
