// LTL formulas as written, and their meaning straight from the definitions.
#pragma once

#include <semper/logic/ltl.hpp>

#include <algorithm>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace ltl_naive {

using semper::detail::u32;

inline constexpr u32 propositions = 3;

/// Letters are bit masks. After the last comes the one at `loop`.
struct lasso {
    std::vector<u32> letters;
    std::size_t loop = 0;

    std::size_t after(std::size_t i) const { return i + 1 < letters.size() ? i + 1 : loop; }
};

inline u32 below(std::mt19937& random, std::size_t bound) { return static_cast<u32>(random() % bound); }

inline lasso random_lasso(std::mt19937& random) {
    lasso word{std::vector<u32>(1 + below(random, 7))};
    const u32 rare = below(random, 1 << propositions), usual = below(random, 1 << propositions);
    for (u32& letter : word.letters) {
        letter = below(random, 1 << propositions);
        if (below(random, 4) != 0) letter = (letter & ~rare) | (usual & rare);
    }
    word.loop = below(random, word.letters.size());
    return word;
}

struct formula {
    char op = 't';  ///< One of t f ! & | X F G U W R M; or a literal, a to c if positive and A to C if not.
    std::vector<formula> operands{};

    bool is_literal() const { return operands.empty() && op != 't' && op != 'f'; }
    bool is_positive() const { return op >= 'a'; }
    u32 proposition() const { return static_cast<u32>(op - (is_positive() ? 'a' : 'A')); }

    std::string text() const {
        std::string out(1, op);
        for (const formula& operand : operands) out += operand.text();
        return out;
    }

    /// The truth at each position. If `finite`, the word ends at its last letter and nothing holds beyond: for a
    /// co-safety formula that tells whether the word is an informative prefix.
    std::vector<char> on(const lasso& word, bool finite = false) const {
        const std::size_t length = word.letters.size();
        const std::vector<char> a = operands.empty() ? std::vector<char>(length) : operands[0].on(word, finite);
        const std::vector<char> b = operands.size() < 2 ? a : operands[1].on(word, finite);
        std::vector<char> value(length, static_cast<char>(op == 'G' || op == 'W' || op == 'R'));
        for (int round = 0; round < 2; ++round)
            for (std::size_t i = length; i-- > 0;) {
                const bool goes_on = !finite || i + 1 < length;
                const bool later = goes_on && (op == 'X' ? a : value)[word.after(i)] != 0;
                value[i] = static_cast<char>(step(word.letters[i], a[i] != 0, b[i] != 0, later));
            }
        return value;
    }

    bool step(u32 letter, bool a, bool b, bool later) const {
        switch (op) {
        case 't': return true;
        case 'f': return false;
        case '!': return !a;
        case '&': return a && b;
        case '|': return a || b;
        case 'X': return later;
        case 'F': return a || later;
        case 'G': return a && later;
        case 'U':
        case 'W': return b || (a && later);
        case 'R':
        case 'M': return b && (a || later);
        default: return ((letter >> proposition() & 1) != 0) == is_positive();
        }
    }

    u32 lower(semper::detail::ltl& to) const {
        if (is_literal()) return to.literal(proposition(), is_positive());
        if (operands.empty()) return op == 't' ? semper::detail::ltl::top : semper::detail::ltl::bottom;
        const u32 a = operands[0].lower(to);
        return apply(to, op, a, operands.size() < 2 ? a : operands[1].lower(to));
    }

    static u32 apply(semper::detail::ltl& to, char what, u32 a, u32 b) {
        switch (what) {
        case '!': return a ^ 1;
        case '&': return to.both(a, b);
        case '|': return to.either(a, b);
        case 'X': return to.next(a);
        case 'F': return to.eventually(a);
        case 'G': return to.always(a);
        case 'U': return to.until(a, b);
        case 'W': return to.weak_until(a, b);
        case 'M': return to.strong_release(a, b);
        default: return to.release(a, b);
        }
    }
};

inline int arity(char op) {
    if (std::string_view("&|UWRM").find(op) != std::string_view::npos) return 2;
    return std::string_view("!XFG").find(op) != std::string_view::npos ? 1 : 0;
}

/// Reads prefix notation, one character a node, from the front of `text`.
inline formula take(std::string_view& text) {
    formula f{text.front()};
    text.remove_prefix(1);
    for (int i = 0; i < arity(f.op); ++i) f.operands.push_back(take(text));
    return f;
}
inline formula read(std::string_view text) { return take(text); }

/// Subformulas often recur, for that is where the simplifications apply. `earlier` collects them.
inline formula random_formula(std::mt19937& random, std::string_view operators, u32 size,
                              std::vector<formula>& earlier) {
    constexpr std::string_view leaves = "aaaabbbbccAAABBBCtf";
    if (size <= 3 && !earlier.empty() && below(random, 3) == 0) return earlier[below(random, earlier.size())];
    if (size <= 1) return {leaves[below(random, leaves.size())]};
    formula f{operators[below(random, operators.size())]};
    const u32 first = arity(f.op) == 1 ? size - 1 : 1 + below(random, size - 1);
    f.operands.push_back(random_formula(random, operators, first, earlier));
    if (arity(f.op) == 2) f.operands.push_back(random_formula(random, operators, size - 1 - first, earlier));
    if (size <= 6) earlier.push_back(f);
    return f;
}

inline formula random_formula(std::mt19937& random, std::string_view operators) {
    std::vector<formula> earlier;
    return random_formula(random, operators, 2 + below(random, 18), earlier);
}

}  // namespace ltl_naive
