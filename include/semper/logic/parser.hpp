// Reads the operators of a formula's text, by Dijkstra's shunting-yard algorithm (1961): in linear time, and with no
// recursion. Where other tools disagree about an order of operators, it asks for brackets.
#pragma once

#include <semper/core/engine.hpp>
#include <semper/logic/atom_reader.hpp>
#include <semper/logic/syntax.hpp>
#include <semper/logic/tokens.hpp>
#include <semper/logic/vocabulary.hpp>

#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

class formula_parser {
public:
    SEMPER_COLD formula_parser(std::string_view text, const vocabulary& words, std::string_view more_symbols = {})
        : tokens_(text, more_symbols), atoms_(tokens_, words) {}

    token_list& tokens() { return tokens_; }

    /// The formula from token `first` to the next `symbol::end`.
    SEMPER_COLD node_ptr parse(u32 first = 0) {
        for (at_ = first;;) {
            while (read_prefix()) {
            }
            push(operands_, atoms_.read(at_));
            for (; tokens_.is_one_of(at_, ")]"); ++at_) close_bracket();
            if (tokens_.kind(at_) == symbol::end) break;
            read_infix();
        }
        reduce_above(level::bracket);
        return operands_.back();
    }

private:
    /// From the loosest to the tightest. A query, such as `A[]`, is a prefix that takes all the rest.
    enum class level : u8 { bracket, query, leads_to, arrow, disjunction, conjunction, until, prefix };

    /// An operator or a bracket whose last operand is still being read.
    struct pending {
        level binding;
        op what, quantifier;
        u32 token, operands;
    };

    SEMPER_SHARED void hold(level binding, op what, op quantifier = op::top, u32 operands = 1) {
        waiting_.push_back({binding, what, quantifier, at_, operands});
    }

    // Before an operand

    /// Whether the word or the bracket at `at` begins a comparison or a path, where no word is an operator.
    SEMPER_COLD bool begins_value(u32 at) {
        if (tokens_.kind(at) == '(') return tokens_.is_one_of(tokens_[at].partner + 1, "=+-");
        if (tokens_.kind(at) != symbol::word) return tokens_.is_one_of(at, "0\"+-");
        // `next - 1 == x` has a field, and `next -1 == x` an operator.
        if (tokens_.kind(at + 1) == '-') {
            const keyword* known = find_keyword(tokens_.text(at));
            return !tokens_.is_spaced(at) || tokens_.is_spaced(at + 1) || (known != nullptr && !known->is_prefix());
        }
        // `A[0]` is an element, and `A[p U q]` is not.
        if (tokens_.kind(at + 1) == '[')
            return tokens_[at + 1].partner <= at + (tokens_.kind(at + 2) == '-' ? 4 : 3) ||
                   tokens_.is_one_of(tokens_[at + 1].partner + 1, "=+-.[") ||
                   (tokens_.kind(at + 3) == symbol::scope && name_end(tokens_, at + 2) == tokens_[at + 1].partner);
        return tokens_.is_one_of(at + 1, "=+.:");
    }

    SEMPER_COLD bool begins_operand(u32 at) {
        if (tokens_.kind(at) != symbol::word) return tokens_.is_one_of(at, "(!GF0\"+-");
        const keyword* known = find_keyword(tokens_.text(at));
        return known == nullptr || !known->is_infix() || begins_value(at);
    }

    /// Takes a prefix operator or an opening bracket, or else finds the start of an atom and gives false.
    SEMPER_COLD bool read_prefix() {
        const char kind = tokens_.kind(at_);
        if (begins_value(at_)) {
            refuse_negated_comparison();
            return false;
        }
        if (kind == symbol::word) return read_prefix_word();
        if (kind == '(') hold(level::bracket, op::top);
        else if (kind == '!') hold(level::prefix, op::negation);
        else if (kind == symbol::box) hold(level::prefix, op::always);
        else if (kind == symbol::diamond) hold(level::prefix, op::eventually);
        else tokens_.expected(at_, "a formula");
        ++at_;
        return true;
    }

    SEMPER_COLD void refuse_negated_comparison() {
        if (waiting_.empty() || waiting_.back().what != op::negation) return;
        u32 after = at_;
        while (tokens_.is_one_of(after, "w0\"+-.:([") &&
               (after == at_ || tokens_.kind(after) != symbol::word || tokens_.is_one_of(after - 1, "+-.:")))
            after = tokens_.is_one_of(after, "([") ? tokens_[after].partner + 1 : after + 1;
        if (tokens_.kind(after) == symbol::relation)
            tokens_.fail(at_ - 1, {"tools disagree on whether this negates the comparison or its left side; put "
                                   "brackets around the comparison, as in `!(x == 1)`"});
    }

    SEMPER_COLD bool read_prefix_word() {
        const std::string_view word = tokens_.text(at_);
        const keyword* known = find_keyword(word);
        if (known != nullptr && known->is_constant()) return false;
        if (known == nullptr) return read_run(word);
        accept_operator(known);
        if (known->is_infix()) tokens_.expected(at_, "a formula");
        if (known->is_prefix()) hold(level::prefix, known->what, known->quantifier);
        else read_quantifier(known->what);
        ++at_;
        return true;
    }

    /// Takes the operators that are written as one word, as in `GF p`, or at the start of one, as in `GFp`.
    SEMPER_COLD bool read_run(std::string_view word) {
        std::size_t run = 0;
        while (const keyword* each = operator_in(word, run)) run += each->word.size();
        const bool is_whole = run == word.size() && begins_operand(at_ + 1);
        if (is_whole) accept_operator(nullptr);
        else if (tokens_.is_one_of(at_ + 1, "([-")) run = 0;
        else run = atoms_.operators_before_atom(at_);
        if (run == 0) refuse_negated_comparison();
        for (std::size_t i = 0; i < run; i += operator_in(word, i)->word.size())
            hold(level::prefix, operator_in(word, i)->what, operator_in(word, i)->quantifier);
        if (is_whole) ++at_;
        else tokens_.drop_letters(at_, static_cast<u32>(run));
        return is_whole;
    }

    void read_quantifier(op quantifier) {
        const char kind = tokens_.kind(++at_);
        if (kind == '(' || kind == '[') hold(level::bracket, op::top, quantifier);
        else if (kind == symbol::box) hold(level::query, op::always, quantifier);
        else if (kind == symbol::diamond) hold(level::query, op::eventually, quantifier);
        else tokens_.expected(at_, "`(`, `[`, `[]` or `<>` after the path quantifier");
    }

    SEMPER_COLD void accept_operator(const keyword* known) {
        const u64 bit = known == nullptr ? 0 : u64{1} << (known - keywords);
        if ((accepted_ & bit) == 0 || tokens_.kind(at_ + 1) == '-') atoms_.require_no_other_meaning(at_);
        accepted_ |= bit;
    }

    // After an operand

    SEMPER_COLD op infix_operator() {
        const char kind = tokens_.kind(at_);
        if (kind == symbol::conjunction) return op::conjunction;
        if (kind == symbol::disjunction) return op::disjunction;
        if (kind == symbol::implication || kind == symbol::leads_to) return op::implication;
        if (kind == symbol::equivalence) return op::equivalence;
        const keyword* known = kind == symbol::word ? find_keyword(tokens_.text(at_)) : nullptr;
        if (kind == '(')
            tokens_.fail(at_,
                         {"expected an operator, but found `(`; a name takes no arguments, and those of a call are "
                          "tested as in `does(add.arg0 == 1)`"});
        if (known == nullptr || !known->is_infix()) tokens_.expected(at_, "an operator");
        accept_operator(known);
        return known->what;
    }

    SEMPER_COLD void read_infix() {
        const op what = infix_operator();
        level binding = is_until(what) ? level::until : level::arrow;
        if (is_chain(what)) binding = what == op::conjunction ? level::conjunction : level::disjunction;
        if (tokens_.kind(at_) == symbol::leads_to) binding = level::leads_to;
        reduce_above(binding);
        const bool repeats = !waiting_.empty() && waiting_.back().binding == binding;
        if (repeats && is_chain(what)) {
            ++waiting_.back().operands;
        } else {
            // Equivalence is associative, so a row of them has one meaning.
            if (repeats && (what != op::equivalence || waiting_.back().what != what))
                tokens_.fail(at_, {"tools disagree on whether this ", tokens_.quoted(at_), " or the ",
                                   tokens_.quoted(waiting_.back().token), " before it binds first; add brackets"});
            if (repeats) reduce();
            hold(binding, what, op::top, 2);
        }
        ++at_;
    }

    SEMPER_COLD void close_bracket() {
        reduce_above(level::bracket);
        const pending bracket = waiting_.back();
        waiting_.pop_back();
        if (bracket.quantifier == op::top) return;
        node_ptr& inside = operands_.back();
        const bool is_ctl = tokens_.kind(at_) == ']';
        if (is_ctl && !is_until(inside->what))
            tokens_.fail(bracket.token, {"square brackets take one `U`, `W` or `R`; put brackets around each of its "
                                         "sides, as in `A[(p || q) U r]`, or write `A(...)` for any path formula"});
        inside = make_node(bracket.quantifier, inside, is_ctl);
        check_limits(bracket.token);
    }

    SEMPER_COLD void reduce_above(level binding) {
        while (!waiting_.empty() && waiting_.back().binding > binding) reduce();
    }

    /// Applies the last operator that waits.
    SEMPER_COLD void reduce() {
        const pending last = waiting_.back();
        waiting_.pop_back();
        node_ptr* const first = &operands_.back() - (last.operands - 1);
        if (is_chain(last.what)) {
            std::vector<node_ptr> chained;
            for (u32 i = 0; i < last.operands; ++i) extend_chain(last.what, chained, first[i]);
            *first = make_chain(last.what, std::move(chained));
        } else if (last.operands == 1) {
            *first = make_node(last.what, *first);
            if (last.quantifier != op::top) *first = make_node(last.quantifier, *first, true);
        } else {
            if (last.binding == level::leads_to) first[1] = make_node(op::eventually, first[1]);
            *first = make_node(last.what, first[0], first[1]);
            if (last.binding == level::leads_to) *first = make_node(op::always, *first);
        }
        while (&operands_.back() != first) operands_.pop_back();
        check_limits(last.token);
    }

    SEMPER_SHARED void check_limits(u32 at) const {
        if (const char* cause = broken_limit(*operands_.back())) tokens_.fail(at, {cause});
    }

    token_list tokens_;
    atom_reader atoms_;
    u32 at_ = 0;
    u64 accepted_ = 0;  // the keywords that are known to have no other meaning
    std::vector<pending> waiting_;
    std::vector<node_ptr> operands_;
};

SEMPER_ENTRY(COLD) node_ptr parse_tree(std::string_view text, const vocabulary& words) {
    return formula_parser(text, words).parse();
}

}  // namespace semper::detail
