// An object at one moment, with what its observers said of it: the state of `semper::object`.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/identity.hpp>
#include <semper/model/object_call.hpp>

#include <atomic>
#include <cstring>
#include <memory>
#include <new>
#include <ostream>
#include <utility>
#include <vector>

namespace semper {
namespace detail {

/// A `T`, which need not be movable, in whole words that were zero before it was made.
template <class T>
class object_cell {
public:
    static constexpr std::size_t words = (sizeof(T) + 7) / 8;

    template <class Make>
    explicit object_cell(const Make& make) {
        asm("" : : "r"(bytes_) : "memory");  // or the compiler may drop the zeros
        ::new (static_cast<void*>(bytes_)) T(make());
    }
    object_cell(const object_cell&) = delete;
    object_cell& operator=(const object_cell&) = delete;
    ~object_cell() { std::destroy_at(std::addressof(get())); }

    T& get() { return *std::launder(reinterpret_cast<T*>(bytes_)); }

    /// Where the compiler knows how.
    void clear_padding() {
#if __has_builtin(__builtin_clear_padding)
        if constexpr (std::is_trivially_copyable_v<T>) __builtin_clear_padding(std::addressof(get()));
#endif
    }

    [[nodiscard]] u64 word(std::size_t index) const {
        u64 value = 0;
        std::memcpy(&value, bytes_ + 8 * index, 8);
        return value;
    }

    /// A hash of what the bytes say of the value that this and `twin` both have. Words in which they differ are
    /// addresses. Of those, only the length of what looks like a vector or a deque counts.
    [[nodiscard]] u64 fingerprint(const object_cell& twin) const {
        u64 hash = 0;
        for (std::size_t i = 0; i < words; ++i) {
            if (word(i) == twin.word(i)) {
                hash = mix(hash + word(i) + i + 1);
            } else if (const u64 bytes = deque_bytes(i); bytes != no_length && bytes == twin.deque_bytes(i)) {
                hash = mix(hash + bytes + 1);
                i += 7;
            } else if (is_within(i, i + 1, i + 2) && gap(i, i + 1) == twin.gap(i, i + 1) &&
                       gap(i, i + 2) == twin.gap(i, i + 2)) {
                hash = mix(hash + gap(i, i + 1) + 1);
                i += 2;
            }
        }
        return hash;
    }

private:
    static constexpr u64 no_length = ~u64{0};

    [[nodiscard]] u64 gap(std::size_t from, std::size_t to) const { return word(to) - word(from); }
    [[nodiscard]] bool is_within(std::size_t low, std::size_t middle, std::size_t high) const {
        return high < words && word(low) <= word(middle) && word(middle) <= word(high);
    }

    /// In libstdc++ each end of a deque is an element, the two ends of its block, and that block's place in a list.
    [[nodiscard]] u64 deque_bytes(std::size_t i) const {
        if (i + 7 >= words || !is_within(i + 1, i, i + 2) || !is_within(i + 5, i + 4, i + 6) ||
            gap(i + 1, i + 2) != gap(i + 5, i + 6) || word(i + 1) == word(i + 2))
            return no_length;
        return gap(i + 3, i + 7) / 8 * gap(i + 1, i + 2) + gap(i + 5, i + 4) - gap(i + 1, i);
    }

    alignas(T) unsigned char bytes_[8 * words] = {};
};

/// An object, and all else that a state knows of it, in one allocation. Once it has been observed, only its notes for
/// the audit change. So states share it.
template <class T>
struct object_snapshot {
    template <class Make>
    explicit object_snapshot(const Make& make) : object(make) {}
    object_snapshot(const object_snapshot&) = delete;
    object_snapshot& operator=(const object_snapshot&) = delete;
    ~object_snapshot() {
        if (slots != nullptr) plan->release(*this);
    }

    std::shared_ptr<const object_plan<T>> plan;
    char* slots = nullptr;  ///< How often each bounded call was made, and then the observed values.
    u32 observed = 0;       ///< How many of those are there.

    mutable std::atomic<bool> refusal_writes = false;  ///< A call that it refused changed its bytes.
    mutable std::atomic<u64> fingerprint = 0;          ///< 0 until it is needed.

    alignas(u64) char own_slots[48];  ///< Where the slots lie, if they fit.
    mutable object_cell<T> object;
    std::vector<std::shared_ptr<const invocation>> history;  ///< For an object that is rebuilt.
};

}  // namespace detail

/// It converts to the object, so a predicate may take a `const T&`.
template <class T>
class object_state {
public:
    const T& operator*() const { return at_->object.get(); }
    const T* operator->() const { return std::addressof(**this); }
    operator const T&() const { return **this; }

    friend std::ostream& operator<<(std::ostream& out, const object_state& s) {
        return out << detail::to_text({&s.at_->plan->state(), &s});
    }

    /// For the audit of its identity.
    friend const detail::object_plan<T>& plan_behind(const object_state& s) { return *s.at_->plan; }

private:
    friend class detail::object_plan<T>;
    friend class detail::self_written<object_state>;

    explicit object_state(std::shared_ptr<const detail::object_snapshot<T>> at) : at_(std::move(at)) {}
    void write_image(detail::image_writer& out) const { at_->plan->write_image(*this, out); }

    std::shared_ptr<const detail::object_snapshot<T>> at_;
};

template <class T>
struct identity<object_state<T>> {
    auto operator()(const object_state<T>& s) const { return detail::self_written(s); }
};

}  // namespace semper
