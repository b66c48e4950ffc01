// A list of objects that stay where they are. All its types share the code that grows and destroys it, so each costs
// far less to compile than a `std::vector`.
#pragma once

#include <semper/core/base.hpp>

#include <utility>
#include <vector>

namespace semper::detail {

template <class T>
SEMPER_COLD void destroy_object(const void* object) {
    delete static_cast<const T*>(object);
}

struct owned_object {
    void* address;
    void (*destroy)(const void*);
};

/// Owns objects of any types.
template <class Entry = owned_object>
class basic_belongings {
public:
    basic_belongings() = default;
    basic_belongings(const basic_belongings&) = delete;
    basic_belongings& operator=(const basic_belongings&) = delete;
    SEMPER_COLD ~basic_belongings() {
        for (const Entry& each : entries_) each.destroy(each.address);
    }

    /// Takes over what `new` has just made.
    template <class T>
    T& adopt(T* made) {
        add({made, &destroy_object<T>});
        return *made;
    }

protected:
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    void swap(basic_belongings& other) noexcept { entries_.swap(other.entries_); }

private:
    SEMPER_COLD void add(Entry entry) {
        try {
            entries_.push_back(entry);
        } catch (...) {
            entry.destroy(entry.address);
            throw;
        }
    }

    std::vector<Entry> entries_;
};
using belongings = basic_belongings<>;

template <class T>
class roster : belongings {
public:
    struct iterator {
        const owned_object* at;
        const T& operator*() const { return *static_cast<const T*>(at->address); }
        void operator++() { ++at; }
        bool operator==(const iterator&) const = default;
    };

    roster() = default;
    SEMPER_COLD roster(const roster& other) : roster() {
        for (const T& each : other) adopt(new T(each));
    }
    roster(roster&& other) noexcept { swap(other); }
    roster& operator=(roster other) noexcept {
        swap(other);
        return *this;
    }
    ~roster() = default;

    T& adopt(T* made) { return belongings::adopt(made); }

    [[nodiscard]] std::size_t size() const { return entries().size(); }
    [[nodiscard]] bool empty() const { return entries().empty(); }
    T& operator[](std::size_t i) { return *static_cast<T*>(entries()[i].address); }
    const T& operator[](std::size_t i) const { return *static_cast<const T*>(entries()[i].address); }
    T& back() { return (*this)[size() - 1]; }
    [[nodiscard]] iterator begin() const { return {entries().data()}; }
    [[nodiscard]] iterator end() const { return {entries().data() + size()}; }
};

}  // namespace semper::detail
