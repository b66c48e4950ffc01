// Gives each distinct action a number, and asks only once what that number should be.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/interner.hpp>
#include <semper/search/action_classes.hpp>
#include <semper/search/space.hpp>

#include <cstring>

namespace semper::detail {

class action_meaning {
public:
    /// The number for an action that has not been seen before.
    virtual u32 number_for(const void* action) = 0;

protected:
    ~action_meaning() = default;
};

template <class Action>
class action_numbers final : public action_sorter {
    static constexpr std::size_t words = codec<Action>::fixed_words;
    static constexpr bool is_short = words != 0 && words <= 4;

public:
    action_numbers(action_meaning& meaning, budget& payer)
        : meaning_(meaning), codec_(payer), images_(payer), numbers_(payer), image_(payer), recent_(payer) {}

    void sort(const bench& on, u32* out) override {
        if (is_short && recent_.empty()) recent_.resize(256, {{}, none});
        const Action* const actions = on.actions.as<Action>();
        for (std::size_t i = 0, count = on.found_count; i < count; ++i) {
            if constexpr (is_short) {
                memo now;
                codec_.encode(actions[i], now.image, words);
                u64 hash = 0;
                for (const u64 word : now.image) hash = (hash + word) * 0x9E3779B97F4A7C15;
                memo& known = recent_[hash >> 56];
                if (known.number == none || std::memcmp(known.image, now.image, sizeof now.image) != 0) [[unlikely]] {
                    now.number = look_up(actions[i]);
                    known = now;
                }
                out[i] = known.number;
            } else {
                out[i] = look_up(actions[i]);
            }
        }
        for (const u32 position : on.cuts) out[position] = none;
    }

private:
    struct memo {
        u64 image[is_short ? words : 1];
        u32 number;
    };

    SEMPER_SHARED u32 look_up(const Action& action) {
        std::size_t length = 0;
        if (image_.empty()) image_.resize(words + 1);
        while ((length = codec_.encode(action, image_.data(), image_.size())) > image_.size()) image_.resize(length);
        const u32 index = images_.intern({image_.data(), length});
        if (index >= numbers_.size()) numbers_.resize(index + 1, none);
        if (numbers_[index] == none) numbers_[index] = meaning_.number_for(detail::erased_address(action));
        return numbers_[index];
    }

    action_meaning& meaning_;
    codec<Action> codec_;
    interner<u64> images_;
    buffer<u32> numbers_;  // by image
    buffer<u64> image_;
    buffer<memo> recent_;
};

}  // namespace semper::detail
