// Reads the two kinds of Boolean expression in the Hanoi Omega-Automata format: labels, and acceptance conditions.
#pragma once

#include <semper/core/base.hpp>
#include <semper/io/hoa_tokens.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/circuit.hpp>
#include <semper/logic/name_table.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// The labels of an automaton, and their aliases.
class hoa_labels {
public:
    hoa_labels(hoa_tokens& in, circuit& gates) : in_(in), gates_(gates) {}

    SEMPER_COLD void define_alias() {
        if (!in_.is(hoa_tokens::kind::alias) || in_.is("@")) in_.expected("a name such as `@a`");
        if (aliases_.find(in_.text()) != none) in_.fail({"the alias ", in_.text(), " is defined twice"});
        const std::string_view name = in_.advance();
        meanings_.push_back(expression(0));
        aliases_.add(name);
    }

    /// Aliases may come before the propositions, so until now these were only noted.
    SEMPER_COLD void set_propositions(u32 count) {
        count_ = count;
        std::vector<u32> inputs;
        inputs.reserve(early_.size());
        for (const mention& each : early_) inputs.push_back(proposition(each));
        const std::vector<u32> copies = gates_.substitute(draft_, inputs);
        for (u32& each : meanings_) each = circuit::image(copies, each);
    }

    /// A label in square brackets, or `none` if there is none here.
    u32 label() {
        if (!in_.take("[")) return none;
        const u32 made = expression(0);
        in_.require("]");
        return made;
    }

    /// The label of a state's edge number `index`, in which bit i is the value of proposition i.
    u32 implicit(std::size_t index) {
        while (implicit_.size() <= index) {
            u32 made = circuit::top;
            for (u32 p = count_; p-- > 0;)
                made = gates_.both(gates_.input(p) ^ static_cast<u32>(~implicit_.size() >> p & 1), made);
            implicit_.push_back(made);
        }
        return implicit_[index];
    }

private:
    struct mention {
        u32 number;
        std::size_t position;
    };

    circuit& gates() { return count_ == none ? draft_ : gates_; }

    SEMPER_SHARED u32 expression(u32 depth) {
        u32 sum = circuit::bottom;
        do {
            u32 term = factor(depth);
            while (in_.take("&")) term = gates().both(term, factor(depth));
            sum = gates().either(sum, term);
        } while (in_.take("|"));
        return sum;
    }

    u32 factor(u32 depth) {
        u32 flip = 0;
        while (in_.take("!")) flip ^= 1;
        if (in_.take("t")) return circuit::top ^ flip;
        if (in_.take("f")) return circuit::bottom ^ flip;
        if (in_.take("(")) {
            if (depth == max_formula_depth) in_.fail({"brackets are nested more than 1,000 levels deep"});
            const u32 inner = expression(depth + 1);
            in_.require(")");
            return inner ^ flip;
        }
        if (in_.is(hoa_tokens::kind::alias)) {
            if (aliases_.find(in_.text()) == none) in_.fail({"the alias ", in_.text(), " is not defined before this"});
            return meanings_[aliases_.find(in_.advance())] ^ flip;
        }
        const std::size_t position = in_.position();
        const mention found{in_.number("a proposition's number, an alias, `t`, `f`, `!` or `(`"), position};
        if (count_ != none) return proposition(found) ^ flip;
        early_.push_back(found);
        return draft_.input(static_cast<u32>(early_.size() - 1)) ^ flip;
    }

    u32 proposition(mention found) {
        if (found.number >= count_)
            in_.fail_at(found.position, {"there is no proposition ", found.number, ", as `AP:` declares ", count_});
        return gates_.input(found.number);
    }

    hoa_tokens& in_;
    circuit& gates_;
    circuit draft_;
    name_table aliases_;
    std::vector<u32> meanings_, implicit_;
    std::vector<mention> early_;
    u32 count_ = none;
};

/// An acceptance condition that is a conjunction of `Inf`, `t` and `f`.
class hoa_acceptance {
public:
    explicit hoa_acceptance(hoa_tokens& in) : in_(in) {}

    std::string name;                            ///< From `acc-name:`.
    std::size_t refused_at = std::string::npos;  ///< Where it turned out to be of another kind.

    SEMPER_COLD void read() {
        declared_ = in_.number("the number of acceptance sets");
        std::size_t depth = 0;
        do {
            while (in_.take("(")) ++depth;
            term();
            while (depth > 0 && in_.take(")")) --depth;
            if (in_.is("|")) refuse();
        } while (in_.take("&") || in_.take("|"));
        if (depth > 0) in_.expected("`)`");
    }

    [[nodiscard]] u32 sets() const { return static_cast<u32>(needed_.size()); }

    /// Reads the sets in braces, if there are any. Gives the terms that name one of them.
    SEMPER_SHARED u64 signature() {
        u64 named = 0;
        if (!in_.take("{")) return named;
        while (!in_.take("}")) {
            const u32 set = number("an acceptance set or `}`");
            for (u32 i = 0; i < sets(); ++i) named |= needed_[i] / 2 == set ? u64{1} << i : 0;
        }
        return named;
    }

    /// The terms that an edge meets, if it and its state have these signatures.
    [[nodiscard]] u64 marks(u64 named) const { return named ^ negated_; }

private:
    void refuse() { refused_at = std::min(refused_at, in_.position()); }

    u32 number(const char* what) {
        const std::size_t position = in_.position();
        const u32 set = in_.number(what);
        if (set >= declared_)
            in_.fail_at(position, {"there is no acceptance set ", set, ", as `Acceptance:` declares ", declared_});
        return set;
    }

    void term() {
        if (in_.take("t")) return;
        if (in_.take("f")) return need(none - 1);  // a set that nothing can name
        if (in_.is("Fin")) refuse();
        if (!in_.take("Inf") && !in_.take("Fin")) in_.expected("`Inf`, `Fin`, `t`, `f` or `(`");
        in_.require("(");
        const u32 flip = in_.take("!") ? 1 : 0;
        need(2 * number("an acceptance set") + flip);
        in_.require(")");
    }

    void need(u32 term) {
        if (refused_at != std::string::npos || std::find(needed_.begin(), needed_.end(), term) != needed_.end()) return;
        if (sets() == max_acceptance_sets) in_.fail({"the condition has more than 64 acceptance sets"});
        negated_ |= u64{term % 2} << sets();
        needed_.push_back(term);
    }

    hoa_tokens& in_;
    u32 declared_ = 0;
    std::vector<u32> needed_;  // twice a set, plus one for its complement
    u64 negated_ = 0;
};

}  // namespace semper::detail
