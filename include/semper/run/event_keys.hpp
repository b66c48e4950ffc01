// Short cuts from an event to its letters. An event gives a small number, its key, and a table has the rest.
//
// The value of one small field, or the alternative of a variant, answers for all the atoms that read it. Every other
// atom has a bit of the key.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/schema.hpp>
#include <semper/run/atom_facts.hpp>
#include <semper/run/monitor_core.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

namespace semper::detail {

/// The most atoms that may each have a bit of a key.
inline constexpr u32 max_key_bits = 12;

template <class Bits>
SEMPER_INLINE u64 bits_at(const void* event, std::size_t offset) {
    Bits bits;
    std::memcpy(&bits, static_cast<const char*>(event) + offset, sizeof bits);
    return bits;
}

class event_keys {
public:
    enum class kind : u8 { absent, alternative, byte, word, probes, inlined };

    kind what = kind::absent;
    std::size_t offset = 0;    ///< Of the small field.
    u32 cap = 0;               ///< Greater values of the small field count as this one.
    u32 count = 0;             ///< Of the keys.
    std::vector<u32> letters;  ///< By key, and then by table.

    /// Looks for a key that needs no call of an atom. `sample` has room for an event, and is used for its address.
    SEMPER_COLD void choose(monitor_core& core, const schema& type, const void* sample) {
        std::vector<const node*> leaves;
        for (const monitor_table& table : core.tables)
            for (const node_ptr& each : table.letters.conditions) list_leaves(*each, leaves);
        std::vector<test> tests;
        for (const node* leaf : leaves) {
            const std::vector<test>& own = core.facts.of(*leaf).tests;
            if (own.size() != 1 || tests.size() > max_value) return;
            if (std::find(tests.begin(), tests.end(), own[0]) == tests.end()) tests.push_back(own[0]);
        }
        const u32 small = choose_small(core.facts, tests);
        std::erase_if(tests, [&](const test& each) { return each.variable == small; });
        if (tests.size() > max_key_bits || (cap + 1) << tests.size() > 4 * max_value) return;
        if (!tests.empty() && core.facts[small].is_alternative) return;
        for (const test& each : tests) {
            if (core.facts[each.variable].field == nullptr) return;
            add_probe(each, core.facts[each.variable], offset_of(core.facts[each.variable], type, sample));
        }
        const atom_facts::variable& read = core.facts[small];
        if (read.field != nullptr) {
            offset = offset_of(read, type, sample);
            width_ = read.field->width();
        }
        what = width_ == 1 ? kind::byte : width_ == 4 ? kind::word : kind::probes;
        if (read.is_alternative) what = kind::alternative;
        if (!tests.empty()) what = kind::probes;
        fill(core, (cap + 1) << tests.size(), [&](u32 key, const node& leaf) {
            const test own = core.facts.of(leaf).tests[0];
            const wide_integer value = key >> tests.size();
            if (own.variable == small) return own.passes(value > read.most ? value - 256 : value);
            const auto i = static_cast<std::size_t>(std::find(tests.begin(), tests.end(), own) - tests.begin());
            return ((key >> (tests.size() - 1 - i) & 1) != 0) != probes_[i].is_negated;
        });
    }

    /// Bit i of a key will be leaf i of `property` from the left, or 0 where that is not evaluated.
    SEMPER_COLD void use_inlined(monitor_core& core, const node& property) {
        std::vector<const node*> leaves;
        list_leaves(property, leaves);
        what = kind::inlined;
        fill(core, 1U << leaves.size(), [&](u32 key, const node& leaf) {
            return (key >> (std::find(leaves.begin(), leaves.end(), &leaf) - leaves.begin()) & 1) != 0;
        });
    }

    [[nodiscard]] SEMPER_INLINE std::size_t probe(const void* event) const {
        const u64 value = width_ == 4 ? bits_at<u32>(event, offset) : width_ == 1 ? bits_at<u8>(event, offset) : 0;
        std::size_t key = value < cap ? value : cap;
        for (const field_probe& each : probes_) key = 2 * key + (each.read(event) - each.least <= each.span ? 1 : 0);
        return key;
    }

private:
    using test = atom_facts::test;
    static constexpr u32 max_value = 4096;

    /// Whether a field lies in a range. Its bits are put at the top of a word, so that they wrap round as its type
    /// does.
    struct field_probe {
        std::size_t offset, width;
        u64 least, span;
        bool is_negated;

        [[nodiscard]] SEMPER_INLINE u64 read(const void* event) const {
            if (width == 4) return bits_at<u32>(event, offset) << 32;
            if (width == 1) return bits_at<u8>(event, offset) << 56;
            return width == 8 ? bits_at<u64>(event, offset) : bits_at<std::uint16_t>(event, offset) << 48;
        }
    };

    static std::size_t offset_of(const atom_facts::variable& field, const schema& type, const void* sample) {
        value_ref at{&type, sample};
        for (const path_step& each : field.path) at = at.type->part(at.address, static_cast<std::size_t>(each.value));
        return static_cast<std::size_t>(static_cast<const char*>(at.address) - static_cast<const char*>(sample));
    }

    /// The small variable with the most tests, or else `alive`. It sets `cap`.
    SEMPER_COLD u32 choose_small(const atom_facts& facts, const std::vector<test>& tests) {
        u32 best = atom_facts::alive;
        for (u32 variable = 0, best_tests = 0; variable < facts.size(); ++variable) {
            const atom_facts::variable& read = facts[variable];
            const std::size_t width = read.field != nullptr ? read.field->width() : 0;
            if (width != 1 && width != 4 && !read.is_alternative) continue;
            u32 own_tests = 0;
            wide_integer above = 0;  // from here up, and below 0, all values are alike
            for (const test& each : tests) {
                if (each.variable != variable) continue;
                ++own_tests;
                const bool is_equality = each.constant >= 0 && each.passes(-1) == each.passes(each.constant + 1);
                above = std::max(above, is_equality ? each.constant + 1 : max_value);
            }
            if (above > read.most || read.is_alternative) above = read.most - read.least;
            if (width == 1) above = std::min<wide_integer>(above, 255);
            if (own_tests <= best_tests || above >= max_value) continue;
            best = variable;
            best_tests = own_tests;
            cap = static_cast<u32>(above);
        }
        return best;
    }

    /// The range is that of the values which are judged as the least one is, or else the constant alone.
    SEMPER_COLD void add_probe(const test& one, const atom_facts::variable& read, std::size_t at) {
        const bool at_least = one.passes(read.least);
        wide_integer from = read.least, to = read.most;
        if (at_least != one.passes(to)) to = one.constant - (one.passes(one.constant) == at_least ? 0 : 1);
        else if (one.constant >= from && one.constant <= to && one.passes(one.constant) != at_least)
            from = to = one.constant;
        const std::size_t width = read.field->width(), shift = 64 - 8 * width;
        probes_.push_back(
            {at, width, static_cast<u64>(from) << shift, static_cast<u64>(to - from) << shift, !one.passes(from)});
    }

    /// A key that no event can have gets any letter.
    template <class Answer>
    void fill(const monitor_core& core, u32 keys, const Answer& answer) {
        count = keys;
        for (u32 key = 0; key < count; ++key)
            for (const monitor_table& table : core.tables) {
                const u32 letter = table.letters.find(true, [&](const node& leaf) { return answer(key, leaf); });
                letters.push_back(letter == none ? 0 : letter);
            }
    }

    std::size_t width_ = 0;  // of the small field
    std::vector<field_probe> probes_;
};

}  // namespace semper::detail
