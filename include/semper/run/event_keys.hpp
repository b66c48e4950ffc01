// Short cuts from an event to its letters. An event gives a small number, its key, and a table has the rest.
//
// Where all atoms read one small field, or the alternative of a variant, that is the key. Otherwise the key has a bit
// for each atom.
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

SEMPER_COLD inline void list_leaves(const node& f, std::vector<const node*>& out) {
    if (f.what == op::atom || f.what == op::deadlock) out.push_back(&f);
    for (const node_ptr& each : f.operands) list_leaves(*each, out);
}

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
    std::size_t offset = 0;    ///< Of the byte or the word.
    u32 last = 0;              ///< The greatest key, which a greater word has too.
    std::vector<u32> letters;  ///< By key, and then by table.

    /// Looks for a key that needs no call of an atom. `sample` has room for an event, and is used for its address.
    SEMPER_COLD void choose(monitor_core& core, const schema& type, const void* sample) {
        std::vector<const node*> leaves;
        for (const monitor_table& table : core.tables)
            for (const node_ptr& each : table.letters.conditions) list_leaves(*each, leaves);
        bool is_one_variable = true, is_by_equality = true;
        std::vector<atom_facts::test> tests;
        for (const node* leaf : leaves) {
            if (core.facts.of(*leaf).tests.size() != 1) return;
            const atom_facts::test one = core.facts.of(*leaf).tests[0];
            const atom_facts::variable& read = core.facts[one.variable];
            if (!read.is_alternative && read.field == nullptr) return;
            if (std::find(tests.begin(), tests.end(), one) == tests.end()) tests.push_back(one);
            is_one_variable = is_one_variable && one.variable == tests[0].variable;
            is_by_equality = is_by_equality && one.passes(-1) == one.passes(max_word) && one.constant >= 0 &&
                             one.constant < max_word;
            if (tests.size() > max_key_bits && !is_one_variable) return;
        }
        if (tests.empty()) return;
        const atom_facts::variable& first = core.facts[tests[0].variable];
        if (is_one_variable && first.is_alternative) {
            use_value(core, kind::alternative, first, static_cast<u32>(first.most));
        } else if (is_one_variable && (first.field->width() == 1 || (first.field->width() == 4 && is_by_equality))) {
            offset = offset_of(first, type, sample);
            if (first.field->width() == 1)
                return use_value(core, kind::byte, first, static_cast<u32>(first.most - first.least));
            wide_integer most = 0;
            for (const atom_facts::test& each : tests) most = std::max(most, each.constant);
            use_value(core, kind::word, first, static_cast<u32>(most + 1));
        } else if (tests.size() <= max_key_bits) {
            use_probes(core, tests, type, sample);
        }
    }

    /// Bit i of a key will be leaf i of `property` from the left, or 0 where that is not evaluated.
    SEMPER_COLD void use_inlined(monitor_core& core, const node& property) {
        std::vector<const node*> leaves;
        list_leaves(property, leaves);
        fill(core, kind::inlined, (1U << leaves.size()) - 1, [&](u32 key, const node& leaf) {
            return (key >> (std::find(leaves.begin(), leaves.end(), &leaf) - leaves.begin()) & 1) != 0;
        });
    }

    [[nodiscard]] SEMPER_INLINE u32 probe(const void* event) const {
        u32 key = 0;
        for (const field_probe& each : probes_) key = 2 * key + (each.read(event) - each.least <= each.span ? 1 : 0);
        return key;
    }

private:
    static constexpr u32 max_word = 4096;

    /// Whether a field lies in a range, which may wrap round.
    struct field_probe {
        std::size_t offset, width;
        u64 least, span;
        bool is_negated;

        SEMPER_INLINE u64 read(const void* event) const {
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

    /// A key that no event can have gets any letter.
    template <class Answer>
    void fill(const monitor_core& core, kind chosen, u32 greatest, const Answer& answer) {
        what = chosen;
        last = greatest;
        for (u32 key = 0; key <= last; ++key)
            for (const monitor_table& table : core.tables) {
                const u32 letter = table.letters.find(true, [&](const node& leaf) { return answer(key, leaf); });
                letters.push_back(letter == none ? 0 : letter);
            }
    }

    SEMPER_COLD void use_value(monitor_core& core, kind chosen, const atom_facts::variable& read, u32 greatest) {
        fill(core, chosen, greatest, [&](u32 key, const node& leaf) {
            return core.facts.of(leaf).tests[0].passes(key > read.most ? wide_integer{key} - 256 : key);
        });
    }

    SEMPER_COLD void use_probes(monitor_core& core, const std::vector<atom_facts::test>& tests, const schema& type,
                                const void* sample) {
        for (const atom_facts::test& each : tests) {
            const atom_facts::variable& read = core.facts[each.variable];
            if (read.field == nullptr) return;
            // The range is that of the values which are judged as the least one is, or else the constant alone.
            const bool at_least = each.passes(read.least),
                       is_inside = each.constant >= read.least && each.constant <= read.most;
            wide_integer from = read.least, to = read.most;
            if (at_least != each.passes(read.most))
                to = each.constant - (each.passes(each.constant) == at_least ? 0 : 1);
            else if (is_inside) from = to = each.constant;
            const std::size_t width = read.field->width(), shift = 64 - 8 * width;
            probes_.push_back({offset_of(read, type, sample), width, static_cast<u64>(from) << shift,
                               static_cast<u64>(to - from) << shift, !each.passes(from)});
        }
        fill(core, kind::probes, (1U << tests.size()) - 1, [&](u32 key, const node& leaf) {
            const auto i = static_cast<std::size_t>(
                std::find(tests.begin(), tests.end(), core.facts.of(leaf).tests[0]) - tests.begin());
            return ((key >> (tests.size() - 1 - i) & 1) != 0) != probes_[i].is_negated;
        });
    }

    std::vector<field_probe> probes_;
};

}  // namespace semper::detail
