// Copies of users' objects of one type, each under a number. The type is erased, so this is compiled once.
//
// Objects with their own `==` are found by their hash, or else by `<` in a treap (Seidel and Aragon, "Randomized
// Search Trees", 1996; logarithmic expected time). Either only leads to a chain of candidates, which `==` decides.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/core/signature.hpp>
#include <semper/core/text.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string_view>

namespace semper::detail {

/// Throws for a value that has no identity. The search adds the trace to it.
[[noreturn]] SEMPER_COLD inline void refuse_value(const char* signature, std::string_view fault) {
    throw std::domain_error(concat({"a value of type ", signature_argument(signature), " ", fault}));
}

[[noreturn]] SEMPER_COLD inline void refuse_irreflexive(const char* signature) {
    refuse_value(signature, "is not == to a copy of itself; correct its ==, or specialise semper::identity for it");
}

struct object_operations {
    const char* signature;
    std::size_t size, alignment;
    void (*copy)(void* to, const void* from);  ///< Constructs.
    void (*destroy)(void*);
    bool (*equal)(const void*, const void*) = nullptr;
    u64 (*hash)(const void*) = nullptr;
    bool (*less)(const void*, const void*) = nullptr;
};

class object_pool {
public:
    object_pool(const object_operations& type, budget& payer, object_pool* next)
        : type_(type), next_(next), entries_(payer), hashes_(payer), chains_(payer), chunks_(payer) {
        payer.watch_process();
    }
    object_pool(const object_pool&) = delete;
    object_pool& operator=(const object_pool&) = delete;
    ~object_pool() {
        for (const entry& each : entries_)
            if (each.object != nullptr) type_.destroy(each.object);
        for (char* chunk : chunks_) ::operator delete(chunk, std::align_val_t{type_.alignment});
        entries_.payer().release(charged_);
    }

    [[nodiscard]] const object_operations& type() const { return type_; }
    /// The pool of another type, in a list that the owner keeps.
    [[nodiscard]] object_pool* next() const { return next_; }
    const void* operator[](u32 number) const { return entries_[number].object; }

    /// Keeps a copy of `object` under `number`, unless there is one.
    void keep(u32 number, const void* object) {
        while (entries_.size() <= number) entries_.push_back({});
        if (entries_[number].object != nullptr) return;
        if (room_ == 0) add_chunk();
        type_.copy(free_, object);
        entries_[number].object = std::exchange(free_, free_ + type_.size);
        --room_;
    }

    /// For each of up to `lookups_at_once` objects, the number of the one that is `==` to it. If there is none, it is
    /// kept.
    SEMPER_SHARED void find_or_keep(const void* objects, std::size_t count, u32* numbers) {
        const auto object = [&](std::size_t i) { return static_cast<const char*>(objects) + i * type_.size; };
        if (type_.hash == nullptr) {
            for (std::size_t i = 0; i < count; ++i) {
                const u32 first = find_equivalent(object(i));
                numbers[i] = find_or_add(first, object(i));
                if (first == none) root_ = insert(root_, numbers[i]);
            }
            return;
        }
        u64 hashes[lookups_at_once] = {};
        std::size_t starts[lookups_at_once + 1];
        u32 buckets[lookups_at_once];
        starts[0] = 0;
        for (std::size_t i = 0; i < count; ++i) {
            hashes[i] = type_.hash(object(i));
            starts[i + 1] = i + 1;
        }
        hashes_.intern_all(hashes, starts, count, buckets);
        while (chains_.size() < hashes_.size()) chains_.push_back(none);
        for (std::size_t i = 0; i < count; ++i) numbers[i] = chains_[buckets[i]];
        prefetch(numbers, count);
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = find_or_add(chains_[buckets[i]], object(i));
            if (chains_[buckets[i]] == none) chains_[buckets[i]] = numbers[i];
        }
    }

    /// Asks the memory for those of `numbers` that are kept, and for what their first words may point to: most pooled
    /// objects are handles. That word is never followed, so it may be anything.
    SEMPER_SHARED void prefetch(const u32* numbers, std::size_t count) const {
        const auto object = [&](std::size_t i) SEMPER_INLINE_LAMBDA {
            return numbers[i] < entries_.size() ? entries_[numbers[i]].object : nullptr;
        };
        asm volatile("");  // or GCC finds that this function has no effect, and drops the calls to it
        for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(object(i));
        for (std::size_t i = 0; i < count && type_.alignment >= alignof(void*); ++i) {
            if (object(i) == nullptr) continue;
            std::uintptr_t target = 0;
            std::memcpy(&target, object(i), sizeof target);
            // From 16 bytes before it, where `std::make_shared` keeps the counts.
            for (const std::uintptr_t line : {target - 16, target + 48, target + 112})
                __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
        }
    }

private:
    struct entry {
        void* object = nullptr;
        u32 next = none;
        u32 child[2] = {none, none};
    };

    /// Objects never move, so they lie in chunks, which double up to 64 KiB.
    SEMPER_COLD void add_chunk() {
        const std::size_t count = std::clamp<std::size_t>(charged_, 256, 1 << 16) / type_.size + 1;
        chunks_.reserve(chunks_.size() + 1);
        entries_.payer().charge(count * type_.size);
        charged_ += count * type_.size;
        free_ = static_cast<char*>(::operator new(count * type_.size, std::align_val_t{type_.alignment}));
        chunks_.push_back(free_);
        room_ = count;
    }

    /// Looks along the chain from `first`. An object that it adds joins that chain, if there is one.
    u32 find_or_add(u32 first, const void* object) {
        for (u32 at = first; at != none; at = entries_[at].next) {
            entries_.payer().spend();
            if (type_.equal(entries_[at].object, object)) return at;
        }
        const u32 number = entries_.count();
        if (number == none) throw limit_reached{limit::numbers};
        keep(number, object);
        if (!type_.equal(entries_[number].object, object)) refuse_irreflexive(type_.signature);
        if (first != none) entries_[number].next = std::exchange(entries_[first].next, number);
        return number;
    }

    u32 find_equivalent(const void* object) const {
        u32 at = root_;
        while (at != none) {
            if (type_.less(object, entries_[at].object)) at = entries_[at].child[0];
            else if (type_.less(entries_[at].object, object)) at = entries_[at].child[1];
            else break;
        }
        return at;
    }

    static u64 priority(u32 number) { return mix(mix(number + u64{1})); }

    /// Gives the new top of the subtree.
    u32 insert(u32 top, u32 number) {
        if (top == none) return number;
        const int side = type_.less(entries_[number].object, entries_[top].object) ? 0 : 1;
        const u32 below = entries_[top].child[side] = insert(entries_[top].child[side], number);
        if (priority(below) <= priority(top)) return top;
        entries_[top].child[side] = std::exchange(entries_[below].child[1 - side], top);
        return below;
    }

    const object_operations& type_;
    object_pool* next_;
    buffer<entry> entries_;
    interner<u64> hashes_;
    buffer<u32> chains_;  // the first entry for each of `hashes_`
    u32 root_ = none;
    buffer<char*> chunks_;
    char* free_ = nullptr;
    std::size_t room_ = 0, charged_ = 0;
};

}  // namespace semper::detail
