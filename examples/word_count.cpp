// A Mealy machine says what counting words means, and the suite made from it tests two functions.
#include <semper/conformance.hpp>

#include <iostream>
#include <string>

static int count_words(const char* text) {
    int words = 0;
    for (char before = ' '; *text != '\0'; before = *text++)
        if (*text != ' ' && before == ' ') ++words;
    return words;
}

static int count_by_spaces(const char* text) {
    int words = *text != '\0' ? 1 : 0;
    for (; *text != '\0'; ++text)
        if (*text == ' ') ++words;
    return words;
}

enum class at { gap, word, finished };
enum class symbol { character, space, end };
enum class answer { nothing, count };

/// Each input lengthens a C string, and the answer is whether the function now counts more.
static auto typing_into(int (*function)(const char*)) {
    const auto type = [=](std::string& text, symbol next) {
        const int before = function(text.c_str());
        text += next == symbol::character ? 'x' : next == symbol::space ? ' ' : '\0';
        return function(text.c_str()) > before ? answer::count : answer::nothing;
    };
    return semper::implementation([] { return std::string(); }, type);
}

int main() {
    semper::mealy<at, symbol, answer> counter(at::gap);
    counter.edge(at::gap, symbol::character, answer::count, at::word);
    counter.edge(at::word, symbol::space, answer::nothing, at::gap);
    counter.edge(at::gap, symbol::end, answer::nothing, at::finished);
    counter.edge(at::word, symbol::end, answer::nothing, at::finished);
    counter.otherwise(answer::nothing);

    const auto as_mealy = semper::explore(counter), as_moore = semper::explore(to_moore(counter, answer::nothing));
    std::cout << "Mealy: " << as_mealy << "\nMoore: " << as_moore << '\n';

    const auto suite = semper::wp_suite(counter, 1);
    const auto right = semper::run_suite(counter, typing_into(count_words), suite);
    const auto wrong = semper::run_suite(counter, typing_into(count_by_spaces), suite);
    std::cout << "count_words " << right << "count_by_spaces " << wrong;
    return as_mealy.states == 3 && as_moore.states == 4 && right && wrong.failure ? 0 : 1;
}
