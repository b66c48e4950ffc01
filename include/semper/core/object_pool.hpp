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
    std::size_t size;
    void* (*copy)(const void*);
    void (*destroy)(void*);
    bool (*equal)(const void*, const void*) = nullptr;
    u64 (*hash)(const void*) = nullptr;
    bool (*less)(const void*, const void*) = nullptr;
};

class object_pool {
public:
    object_pool(const object_operations& type, budget& payer, object_pool* next)
        : type_(type), next_(next), entries_(payer), hashes_(payer), chains_(payer) {
        payer.watch_process();
    }
    object_pool(const object_pool&) = delete;
    object_pool& operator=(const object_pool&) = delete;
    ~object_pool() {
        for (const entry& each : entries_)
            if (each.object != nullptr) type_.destroy(each.object);
        entries_.payer().release(charged_);
    }

    [[nodiscard]] const object_operations& type() const { return type_; }
    /// The pool of another type, in a list that the owner keeps.
    [[nodiscard]] object_pool* next() const { return next_; }
    const void* operator[](u32 number) const { return entries_[number].object; }

    /// Keeps a copy of `object` under `number`, unless there is one.
    void keep(u32 number, const void* object) {
        constexpr std::size_t heap_overhead = 16;
        while (entries_.size() <= number) entries_.push_back({});
        if (entries_[number].object != nullptr) return;
        entries_.payer().charge(type_.size + heap_overhead);
        charged_ += type_.size + heap_overhead;
        entries_[number].object = type_.copy(object);
    }

    /// The number of the object that is `==` to this one, which is kept if there is none.
    u32 find_or_keep(const void* object) {
        u32 first = none, bucket = 0;
        if (type_.hash != nullptr) {
            const u64 hash = type_.hash(object);
            bucket = hashes_.intern({&hash, 1});
            while (chains_.size() <= bucket) chains_.push_back(none);
            first = chains_[bucket];
        } else first = find_equivalent(object);
        for (u32 at = first; at != none; at = entries_[at].next) {
            entries_.payer().spend();
            if (type_.equal(entries_[at].object, object)) return at;
        }
        const u32 number = entries_.count();
        if (number == none) throw limit_reached{limit::numbers};
        keep(number, object);
        if (!type_.equal(entries_[number].object, object)) refuse_irreflexive(type_.signature);
        if (first != none) entries_[number].next = std::exchange(entries_[first].next, number);
        else if (type_.hash != nullptr) chains_[bucket] = number;
        else root_ = insert(root_, number);
        return number;
    }

private:
    struct entry {
        void* object = nullptr;
        u32 next = none;
        u32 child[2] = {none, none};
    };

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
    std::size_t charged_ = 0;
};

}  // namespace semper::detail
