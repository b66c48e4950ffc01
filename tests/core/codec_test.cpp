// Values that are rebuilt from their parts.
#include "support/images.hpp"

#include <semper/core/bounded.hpp>

#include <array>
#include <bitset>
#include <chrono>
#include <cmath>
#include <cstring>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>

using semper::detail::codec;
using support::distinct;

namespace {

struct padded {
    char tag;
    long value;
    bool operator==(const padded&) const = default;
};

struct tree {
    short value;
    std::vector<tree> children;
    bool operator==(const tree&) const = default;
};

struct nested {
    std::vector<bool> bits;
    std::optional<std::string> name;
    std::variant<std::monostate, padded, std::vector<short>> choice;
    std::map<char, std::deque<padded>> queues;
    std::unordered_map<std::string, std::unordered_multiset<int>> bags;
    std::array<std::pair<char, std::list<int>>, 2> lists;
    tree root;
    bool operator==(const nested&) const = default;
};

/// Small values, so that equal ones are common and unequal ones are close.
class generator {
public:
    void vary(nested& x) {
        switch (below(8)) {
        case 0: x.bits.assign(below(3) * 63 + below(3), below(2) == 0); break;
        case 1: x.name = below(3) == 0 ? std::nullopt : std::optional(text()); break;
        case 2: vary(x.choice); break;
        case 3: x.queues[number<char>()].resize(below(3), {number<char>(), number<long>()}); break;
        case 4: x.bags[text()].insert(number<int>()); break;
        case 5: x.lists.at(below(2)) = {number<char>(), std::list<int>(below(3), number<int>())}; break;
        case 6: x.root = grow(2); break;
        default: x = {};
        }
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    template <class T>
    T number() {
        return static_cast<T>(static_cast<int>(below(3)) - 1);
    }
    std::string text() {
        std::string word(below(2) == 0 ? below(2) : below(40), below(2) == 0 ? '\0' : 'a');
        if (!word.empty() && below(2) == 0) word[below(word.size())] = 'b';
        return word;
    }
    void vary(decltype(nested::choice)& choice) {
        if (below(3) == 0) choice = std::monostate{};
        else if (below(2) == 0) choice = padded{number<char>(), number<long>()};
        else choice = std::vector<short>(below(6), number<short>());
    }
    tree grow(int depth) {
        tree top{number<short>(), {}};
        for (std::size_t i = depth == 0 ? 0 : below(3); i > 0; --i) top.children.push_back(grow(depth - 1));
        return top;
    }

    std::mt19937 random_{7};
};

/// A value whose padding is not zero.
template <class T>
void soil(T& value) {
    std::memset(static_cast<void*>(&value), 0xAB, sizeof value);
}

}  // namespace

TEST_CASE("images are equal just when random nested values are, and decode to them") {
    generator random;
    support::imager<nested> codec;
    std::vector<nested> values;
    std::vector<support::image> images;
    nested value{}, decoded{};
    int equal = 0, wrong = 0;
    for (int i = 0; i < 600; ++i) {
        random.vary(value);
        const support::image words = codec.encode(value);
        codec.decode(words, decoded);
        REQUIRE(decoded == value);
        for (std::size_t j = 0; j < values.size(); ++j) {
            const bool expected = values[j] == value;
            equal += expected ? 1 : 0;
            wrong += support::equal_when_padded(images[j], words) != expected ? 1 : 0;
            if (j + 20 > values.size()) wrong += semper::detail::same(values[j], value) != expected ? 1 : 0;
        }
        values.push_back(value);
        images.push_back(words);
    }
    CHECK(wrong == 0);
    CHECK(equal > 1000);
}

TEST_CASE("what has a fixed size has a fixed, short image") {
    struct compact {
        std::array<std::array<char, 3>, 5> cells;
        semper::bounded<0, 9> level;
    };
    struct nothing {};
    CHECK(codec<compact>::fixed_words == 2);
    CHECK(codec<nothing>::fixed_words == 1);
    CHECK(codec<std::optional<int>>::fixed_words == 1);
    CHECK(codec<std::variant<padded, int, nothing>>::fixed_words == 3);
    CHECK(codec<std::array<int, 100'000>>::fixed_words == 50'000);
    CHECK(codec<tree>::fixed_words == 0);
    CHECK(codec<tree>::is_exact);
    CHECK_FALSE(codec<nested>::is_exact);
    CHECK_FALSE(codec<nested>::has_pools);
    CHECK_FALSE(codec<nested>::has_own_identity);
}

TEST_CASE("fixed parts stay where they are when a container grows") {
    struct mixed {
        std::vector<int> items;
        int after;
    };
    CHECK(support::imager<mixed>().encode({{}, 5}) == support::image{5ULL << 32});
    CHECK(support::imager<mixed>().encode({{1, 2, 3}, 5}) == support::image{3 + (5ULL << 32), 1 + (2ULL << 32), 3});
}

TEST_CASE("padding does not count") {
    struct nothing {};
    struct gaps {
        padded inner;
        nothing empty;
        long double real;
        std::optional<long> absent;
        std::array<int, 0> no_elements;
    };
    std::vector<gaps> values(2);
    soil(values[1].inner), soil(values[1].empty), soil(values[1].real), soil(values[1].no_elements);
    values[1].absent = -1;
    for (gaps& each : values) each.inner.tag = 'x', each.inner.value = 7, each.real = 0.5L, each.absent.reset();
    CHECK(distinct(values) == 1);
}

TEST_CASE("scalars go by their bits") {
    using namespace std::chrono;
    CHECK(distinct<double>({0.0, -0.0, NAN, NAN, 1.0}) == 4);
    CHECK(distinct<long double>({0.0L, -0.0L, NAN, NAN, 1.0L, 1.0L + 0x1p-60L}) == 5);
    using all = std::tuple<std::byte, std::bitset<70>, seconds, sys_days, weekday>;
    std::vector<all> values(7);
    get<0>(values[1]) = std::byte{1};
    get<1>(values[2]).set(69);
    get<2>(values[3]) = 1s;
    get<3>(values[4]) += days{1};
    get<4>(values[5]) = Friday;
    get<1>(values[6]).flip().flip();
    CHECK(distinct(values) == 6);
}

TEST_CASE("an aggregate goes by its parts even if it has ==") {
    struct by_id {
        int id, balance;
        bool operator==(const by_id& other) const { return id == other.id; }
    };
    CHECK(distinct<by_id>({{1, 2}, {1, 3}}) == 2);
    CHECK(by_id{1, 2} == by_id{1, 3});
}

TEST_CASE("bits that a vector has dropped do not count") {
    std::vector<bool> shrunk(70, true);
    shrunk.resize(3);
    CHECK(distinct<std::vector<bool>>({shrunk, {true, true, true}, {true, true, true, false}, {}}) == 3);
}

TEST_CASE("stacks, queues and lists") {
    struct all {
        std::stack<int> stack;
        std::queue<std::string> queue;
        std::forward_list<int> list;
        std::multimap<int, int> ranked;
    };
    std::vector<all> values(8);
    values[1].stack.push(0);
    values[2].queue.emplace();
    values[3].queue.emplace("gone");
    values[3].queue.pop();
    values[4].list = {1, 2};
    values[5].list = {2, 1};
    values[6].ranked = {{0, 1}, {0, 2}};
    values[7].ranked = {{0, 2}, {0, 1}};
    CHECK(distinct(values) == 7);
}

TEST_CASE("the arrangement of a heap counts only where ties can show it") {
    std::vector<std::priority_queue<int>> plain(3);
    for (const int i : {1, 2, 3}) plain[0].push(i), plain[1].push(4 - i), plain[2].push(1);
    CHECK(distinct(plain) == 2);

    struct job {
        int rank, id;
        bool operator<(const job& other) const { return rank < other.rank; }
    };
    std::vector<std::priority_queue<job>> tied(2);
    for (const int id : {1, 2}) tied[0].push({0, id}), tied[1].push({0, 3 - id});
    REQUIRE(tied[0].top().id != tied[1].top().id);
    CHECK(distinct(tied) == 2);
}

TEST_CASE("an unordered container decodes to one order, whatever was there") {
    using bag = std::unordered_set<int>;
    bag up, down(1000), first, second(5000);
    for (int i = 0; i < 100; ++i) up.insert(i * 17), down.insert((99 - i) * 17);
    support::imager<bag> codec;
    REQUIRE(codec.encode(up) == codec.encode(down));
    codec.decode(codec.encode(up), first);
    codec.decode(codec.encode(up), second);
    CHECK(first == up);
    CHECK(std::equal(first.begin(), first.end(), second.begin(), second.end()));
}

TEST_CASE("a valueless variant is refused") {
    struct fails {
        operator tree() const { throw std::runtime_error("no"); }
    };
    std::variant<int, tree> value;
    CHECK_THROWS(value.emplace<1>(fails{}));
    REQUIRE(value.valueless_by_exception());
    CHECK_THROWS_WITH(support::imager<decltype(value)>().encode(value), doctest::Contains("valueless"));
}
