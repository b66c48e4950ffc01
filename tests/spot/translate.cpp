// Prints the whole automaton of a formula in the Hanoi Omega-Automata format, for Spot's tools to check.
//
// The formula is the one argument, in LBT's prefix syntax with Spot's additions W and M: "G i p0 F p1".
#include "../support/ltl_naive.hpp"
#include "../support/ltl_translator.hpp"

#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

using namespace semper::detail;

namespace {

class translation {
public:
    explicit translation(const std::string& text) : input_(text) {
        t_.automaton.state_of(read());
        if (std::string rest; input_ >> rest) throw std::runtime_error("the formula ends before " + rest);
        const std::vector letter(names_.size(), truth::unknown);
        for (u32 state = 0; state < t_.automaton.size(); ++state) {
            moves_.push_back(t_.moves(state, letter));
            for (const automaton::move& move : moves_.back())
                for (const u32 eventuality : t_.automaton.pending(move.pending)) eventualities_.insert(eventuality);
        }
    }

    void print() const {
        std::cout << "HOA: v1\nStates: " << moves_.size() << "\nStart: 0\nAP: " << names_.size();
        for (const std::string& name : names_) std::cout << " \"" << name << '"';
        std::cout << "\nAcceptance: " << eventualities_.size() << " t";
        for (std::size_t i = 0; i < eventualities_.size(); ++i) std::cout << " & Inf(" << i << ')';
        std::cout << "\n--BODY--\n";
        for (std::size_t state = 0; state < moves_.size(); ++state) {
            std::cout << "State: " << state << '\n';
            for (const automaton::move& move : moves_[state]) print(move);
        }
        std::cout << "--END--\n";
    }

private:
    u32 read() {
        std::string token;
        if (!(input_ >> token)) throw std::runtime_error("an operand is missing");
        if (token == "t") return ltl::top;
        if (token == "f") return ltl::bottom;
        ltl& to = t_.formulas;
        if (token.size() > 1 && token[0] == 'p' && token.find_first_not_of("0123456789", 1) == std::string::npos) {
            const auto number = static_cast<u32>(std::find(names_.begin(), names_.end(), token) - names_.begin());
            if (number == names_.size()) names_.push_back(token);
            return to.literal(number, true);
        }
        if (token.size() > 1 || token.find_first_of("!XFG&|UVWMie^") != 0)
            throw std::runtime_error("unknown token " + token);
        const char op = token[0] == 'V' ? 'R' : token[0];
        const u32 a = read(), b = ltl_naive::arity(op) == 1 ? a : read();
        if (op == 'i') return to.either(ltl::negation(a), b);
        if (op != 'e' && op != '^') return ltl_naive::formula::apply(to, op, a, b);
        const u32 same = op == 'e' ? b : ltl::negation(b), both = to.both(a, same);
        return to.either(both, to.both(ltl::negation(a), ltl::negation(same)));
    }

    /// The format marks the conditions that an edge meets, which are those that are not pending.
    void print(const automaton::move& move) const {
        std::cout << "[t";
        for (const u32 literal : t_.automaton.guard(move.guard))
            std::cout << (t_.formulas.kind(literal) == ltl::op::positive ? "&" : "&!")
                      << t_.formulas.proposition(literal);
        std::cout << "] " << move.target << " {";
        const std::span<const u32> pending = t_.automaton.pending(move.pending);
        for (int condition = 0; const u32 eventuality : eventualities_) {
            if (!std::binary_search(pending.begin(), pending.end(), eventuality)) std::cout << ' ' << condition;
            ++condition;
        }
        std::cout << " }\n";
    }

    std::istringstream input_;
    ltl_translator t_;
    std::vector<std::string> names_;
    std::vector<std::vector<automaton::move>> moves_;
    std::set<u32> eventualities_;
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("give one formula in LBT syntax, such as 'G i p0 F p1'");
    translation(argv[1]).print();
} catch (const std::exception& error) {
    std::cerr << "translate: " << error.what() << '\n';
    return 2;
}
