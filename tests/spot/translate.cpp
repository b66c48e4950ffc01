// Lets Spot's tools ask semper. Each line of the input is a formula in Spot's syntax, or two with a tab between them.
// Its propositions are p0, p1 and so on, and it has no `M` or `xor`.
//
//   translate    prints the automaton of each line
//   closure      prints that of its closure
//   satisfiable, valid, safety, liveness, equivalent    print the numbers of the lines of which that is true
//   copy         reads one automaton instead, and prints it again
#include <semper/automata.hpp>
#include <semper/io/hoa.hpp>

#include <iostream>
#include <stdexcept>
#include <string>

namespace {

std::string from_spot(const std::string& line) {
    std::string text;
    bool in_name = false;
    for (const char c : line) {
        in_name = c == 'p' || (in_name && c >= '0' && c <= '9');
        if (!in_name && (c == '0' || c == '1')) text += c == '1' ? "true" : "false";
        else text += c;
        if (c == 'G' || c == 'F' || c == 'X') text += ' ';
    }
    return text;
}

semper::answer ask(const std::string& question, const std::string& line) {
    if (question == "satisfiable") return semper::satisfiable(line);
    if (question == "valid") return semper::valid(line);
    if (question == "safety") return semper::is_safety(line);
    if (question == "liveness") return semper::is_liveness(line);
    if (question == "equivalent")
        return semper::equivalent(line.substr(0, line.find('\t')), line.substr(line.find('\t') + 1));
    throw std::runtime_error("there is no command " + question);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("give one command, and the formulas on standard input");
    const std::string command = argv[1];
    int number = 1;
    for (std::string line; std::getline(std::cin, line, command == "copy" ? '\0' : '\n'); ++number) {
        if (command == "copy") std::cout << semper::to_hoa(semper::parse_hoa(line));
        else if (command == "translate") std::cout << semper::to_hoa(semper::translate(from_spot(line)));
        else if (command == "closure") std::cout << semper::to_hoa(semper::closure(from_spot(line)));
        else if (const semper::answer found = ask(command, from_spot(line)); found) std::cout << number << '\n';
        else if (!found.word) throw std::runtime_error(found.reason);
    }
} catch (const std::exception& error) {
    std::cerr << "translate: " << error.what() << '\n';
    return 2;
}
