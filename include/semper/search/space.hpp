// A model with its types erased. Every algorithm works through this, a batch of states a call, so that it is
// compiled once however many models a file has, and the calls cost nothing that could be measured.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/description.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/interner.hpp>
#include <semper/core/model.hpp>
#include <semper/core/owned.hpp>
#include <semper/core/schema.hpp>
#include <semper/search/image_batch.hpp>
#include <semper/search/objects.hpp>

#include <algorithm>
#include <bit>
#include <exception>
#include <stdexcept>

namespace semper::detail {

/// A batch has at most this many states, so that a word has a bit for each.
inline constexpr std::size_t max_batch = 64;

/// A batch of states, and their successors.
struct bench {
    bench(const object_type& state, const object_type& action, budget& payer)
        : sources(state, payer), found(state, payer, true), actions(action, payer), images(payer), cuts(payer) {}

    objects sources, found;
    objects actions;     ///< That led to `found`, if `keeps_actions`.
    image_batch images;  ///< Of `found`, once they are encoded.
    buffer<u32> cuts;    ///< The positions in `found` of cut-off transitions, rising. Their source stands there.
    std::size_t source_count = 0, found_count = 0;
    u32 starts[max_batch + 1];  ///< Source i has the successors from `starts[i]` up to `starts[i + 1]`.
    u64 terminal = 0;           ///< The sources where a run may end.
    u64 deadlocked = 0;
    bool keeps_actions = false;
    bool failed_in_effect = false;  ///< After an exception: it came from the effect of `actions[found_count]`.

    /// What `step` itself has thrown. A model may catch it, and must not get a transition lost that way.
    std::exception_ptr interruption;

    /// Notes the exception in flight, and throws it on.
    [[noreturn]] SEMPER_COLD void interrupt() {
        interruption = std::current_exception();
        throw;
    }

    [[nodiscard]] SEMPER_INLINE bool is_cut(std::size_t position) const {
        return std::binary_search(cuts.begin(), cuts.end(), position);
    }

    /// Adds the transitions and the deadlocks of a batch that has been expanded.
    SEMPER_INLINE void count_into(statistics& stats) const {
        stats.transitions += found_count - cuts.size();
        if (deadlocked != 0) stats.deadlocks += static_cast<std::size_t>(std::popcount(deadlocked));
    }

    /// Room for one more successor.
    SEMPER_ENTRY(SHARED) void make_room(const void* state, const void* action) {
        if (found_count >= none / 2) throw limit_reached{limit::numbers};
        const std::size_t count = found_count + 1 + found_count / 2;
        found.make_room(count, state);
        if (keeps_actions) actions.make_room(count, action);
    }
    [[nodiscard]] SEMPER_INLINE std::size_t room() const {
        return keeps_actions ? std::min(found.size(), actions.size()) : found.size();
    }
};

class conditions;

/// Checks that states which count as equal behave alike. Only models that need it compile it.
class auditor {
public:
    auditor() = default;
    auditor(const auditor&) = delete;
    auditor& operator=(const auditor&) = delete;
    virtual ~auditor() = default;

    /// Audits the states that a bench has found and encoded.
    virtual void compare(const bench& on, bool thoroughly) = 0;
    /// Audits about `steps` random steps.
    virtual void walk(std::size_t steps) = 0;
};

class space;

/// Picks the transitions that a reduced search follows. Only models that can be reduced compile one.
class selector {
public:
    selector() = default;
    selector(const selector&) = delete;
    selector& operator=(const selector&) = delete;
    virtual ~selector() = default;

    /// Over the states so far: how many transitions they had beyond their first, and how many of those were dropped.
    u64 alternatives = 0, dropped = 0;

    /// Drops the others from the images, starts and cuts of a bench that has its actions, and from `classes`.
    virtual void thin(bench& on, buffer<u32>& classes) = 0;
    /// Where the `choice`th that it picks lies among all the successors of the bench's first source, or `none`.
    virtual u32 position_of(const bench& on, u32 choice) = 0;
    /// A new one for another thread.
    [[nodiscard]] virtual selector* copy_for(const space& helper) const = 0;
};

class space {
public:
    space(const space&) = delete;
    space& operator=(const space&) = delete;
    virtual ~space() = default;

    /// Null unless the search is reduced. `expand` gives all the successors either way.
    owned<selector> selects;

    [[nodiscard]] budget& payer() const { return payer_; }
    [[nodiscard]] bench make_bench() const { return {example_.type(), action_, payer_}; }
    /// Null unless states may count as equal and yet differ: through the user's own `==`, `semper::identity`, or
    /// pointers to equal data.
    [[nodiscard]] virtual owned<auditor> make_auditor(conditions& tests) = 0;
    [[nodiscard]] bool has_own_identity() const { return has_own_identity_; }

    [[nodiscard]] virtual model_schemas schemas() const = 0;
    [[nodiscard]] SEMPER_COLD const schema& state_schema() const { return *known_schemas().state; }
    [[nodiscard]] SEMPER_COLD const schema& action_schema() const { return *known_schemas().action; }
    [[nodiscard]] virtual bool has_cuts() const = 0;
    /// Which of up to 64 actions are optional.
    [[nodiscard]] virtual u64 optional(const void* actions, std::size_t count) const = 0;
    [[nodiscard]] virtual bool same_action(const void* a, const void* b) const = 0;
    /// Writes an exact key of `action_key_words` for each action. False if the model's have none.
    virtual bool write_action_keys(const void* actions, std::size_t count, u64* out) const = 0;
    static constexpr std::size_t action_key_words = 4;

    /// The same model for another thread, or null if its states cannot be shared so. It has no initial states, and
    /// throws where an image would be longer than any so far.
    [[nodiscard]] virtual owned<space> make_helper(budget& payer) const = 0;

    /// For a helper, before each use.
    SEMPER_COLD void follow(const space& leader) {
        leader_ = &leader;
        stride_ = leader.stride_;
        if (leader.example_.size() > 0) example_.fill(1, leader.example_[0]);
    }

    /// Before `start`, for images that go to another process: however long one is, no number stands for it.
    void keep_images_whole() { longest_inline_ = unlimited / 2; }

    /// Puts the successors of the sources in `found`.
    virtual void expand(bench& on) const = 0;

    /// Puts the initial states in `found`, with their images.
    SEMPER_ENTRY(SHARED) void start(bench& on) {
        on.found.clear();
        add_initial_states(on.found);
        on.found_count = on.found.size();
        if (on.found_count == 0) throw broken_model("it has no initial state");
        if (!example_.type().is_its_image) example_.fill(1, on.found[0]);
        encode(on);
        if (longest_inline_ == unlimited) longest_inline_ = std::max<std::size_t>(128, 4 * stride_);
    }

    /// Makes the images of `found`, which may be those very objects. Their stride never falls from one call to the
    /// next.
    SEMPER_INLINE void encode(bench& on) {
        if (!is_fixed_) return encode_varying(on);
        if (example_.type().is_its_image) on.images.borrow(on.found.as<u64>(), on.found_count, stride_);
        else on.images.reshape(on.found_count, stride_);
        write_images(on.found[0], on.found_count, on.images.row(0), stride_);
    }

    /// Makes `count` images, from `first` on, the sources.
    SEMPER_INLINE void load(const image_batch& images, std::size_t first, std::size_t count, bench& on) {
        on.sources.make_room(count, example_[0]);
        on.source_count = count;
        if (is_fixed_) return read_images(images.row(first), count, on.sources[0]);
        for (std::size_t i = 0; i < count; ++i) {
            const u64* image = images.row(first + i);
            read_images(*image == 0 ? image + 1 : leader_->long_[static_cast<u32>(*image - 1)].data(), 1,
                        on.sources[i]);
        }
    }

    /// Makes copies of `count` states, from `first` on, the sources.
    SEMPER_ENTRY(SHARED) static void adopt(const objects& states, std::size_t first, std::size_t count, bench& on) {
        on.sources.clear();
        for (std::size_t i = 0; i < count; ++i) on.sources.push_back(states[first + i]);
        on.source_count = count;
    }

protected:
    /// `fixed_words` is the length of every image, or 0 if they vary.
    space(budget& payer, const object_type& state, const object_type& action, std::size_t fixed_words,
          bool has_own_identity)
        : payer_(payer), action_(action), example_(state, payer), long_(payer), overflow_(payer),
          stride_(std::max<std::size_t>(fixed_words, 1)), is_fixed_(fixed_words != 0),
          has_own_identity_(has_own_identity) {}

    /// Takes over a helper that `new` has just made.
    SEMPER_COLD owned<space> equip(space* made) const {
        owned<space> helper(made);
        if (selects) helper->selects.reset(selects->copy_for(*helper));
        return helper;
    }

    virtual void add_initial_states(objects& out) const = 0;
    /// Returns the words that an image needs. If images vary, `count` is 1, and the image may not have fitted.
    /// For states that are their own images, `out` is `states`.
    virtual std::size_t write_images(const void* states, std::size_t count, u64* out, std::size_t room) = 0;
    virtual void read_images(const u64* images, std::size_t count, void* states) = 0;

private:
    const model_schemas& known_schemas() const {
        if (schemas_.state == nullptr) schemas_ = schemas();
        return schemas_;
    }

    // Where images vary, all are padded to the longest. So that a few long ones do not slow all the others, they
    // are kept whole in `long_`. A row's first word is 0 if the image follows, or else its number there plus 1.
    SEMPER_ENTRY(SHARED) void encode_varying(bench& on) {
        on.images.reshape(on.found_count, stride_);
        for (std::size_t i = 0; i < on.found_count;) {
            u64* row = on.images.row(i);
            row[0] = 0;
            std::size_t words = write_images(on.found[i], 1, row + 1, stride_ - 1);
            if (words >= stride_ && leader_ != this) throw limit_reached{limit::states};
            if (words > longest_inline_) {
                overflow_.resize(words);
                write_images(on.found[i], 1, overflow_.data(), words);
                row[0] = u64{long_.intern(overflow_)} + 1;
                payer_.spend(words / 8);
                words = 0;
            } else if (words >= stride_) {
                stride_ = std::min(std::max(words, stride_ + stride_ / 8), longest_inline_) + 1;
                on.images.reshape(on.found_count, stride_);
                i = 0;
                continue;
            }
            if (words + 1 < stride_) std::fill(row + words + 1, row + stride_, 0);
            ++i;
        }
    }

    const space* leader_ = this;
    budget& payer_;
    const object_type& action_;
    mutable model_schemas schemas_;
    objects example_;  // a state to copy where one is needed to decode into
    interner<u64> long_;
    buffer<u64> overflow_;
    std::size_t stride_, longest_inline_ = unlimited;
    bool is_fixed_, has_own_identity_;
};

}  // namespace semper::detail
