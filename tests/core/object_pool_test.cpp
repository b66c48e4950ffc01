// Values that cannot be rebuilt from their parts, and are kept in pools.
#include "support/images.hpp"

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>

using semper::detail::codec;
using support::distinct;

namespace {

/// Its `<` sees less than its `==`.
class ranked {
public:
    ranked(int rank, double detail) : rank_(rank), detail_(detail) {}
    bool operator==(const ranked&) const = default;
    bool operator<(const ranked& other) const { return rank_ < other.rank_; }

private:
    int rank_;
    double detail_;
};

/// Looks like a container, but has more to it. Its hash tells little apart.
class window {
public:
    explicit window(int limit) : limit_(limit) {}
    using value_type = int;
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    bool operator==(const window&) const = default;
    friend std::size_t hash_value(const window& x) { return static_cast<std::size_t>(x.limit_ % 2); }

private:
    std::vector<int> items_;
    int limit_;
};

struct journal : std::vector<int> {
    int cursor;
    bool operator==(const journal&) const = default;
};

struct cell {
    int value;
    std::shared_ptr<const cell> rest;
};

struct counted {
    int value, visits;
    int* log;
};

struct cleared {
    int value, visits;
};

struct shape {
    virtual ~shape() = default;
    virtual int corners() const = 0;
};

struct polygon : shape {
    explicit polygon(int corners) : count(corners) {}
    int corners() const override { return count; }
    int count;
};

}  // namespace

template <>
struct semper::identity<counted> {
    auto operator()(const counted& x) const { return std::tie(x.value); }
};

template <>
struct semper::identity<cleared> {
    cleared operator()(const cleared& x) const { return {x.value, 0}; }
};

template <>
struct semper::identity<shape> {
    int operator()(const shape& x) const { return x.corners(); }
};

TEST_CASE("== alone decides, however a class is found") {
    std::mt19937 random(3);
    std::vector<ranked> by_order;
    std::vector<window> by_hash;
    std::set<int> numbers;
    for (int i = 0; i < 120; ++i) {
        const auto number = static_cast<int>(random() % 100);
        numbers.insert(number);
        by_order.emplace_back(number / 3, number % 3);
        by_hash.emplace_back(number);
    }
    CHECK(distinct(by_order) == numbers.size());
    CHECK(distinct(by_hash) == numbers.size());
    CHECK(codec<std::vector<window>>::has_own_identity);
    CHECK(distinct<std::vector<window>>({{}, {window(1)}, {window(3)}, {window(1)}}) == 3);
    CHECK(distinct<journal>({{{1, 2}, 0}, {{1, 2}, 1}, {{1, 2}, 0}}) == 2);
}

TEST_CASE("objects that come in order keep their numbers") {
    support::imager<ranked> codec;
    int wrong = 0;
    for (int round = 0; round < 2; ++round)
        for (unsigned i = 0; i < 20'000; ++i) wrong += codec.encode({static_cast<int>(i), 0})[0] != i ? 1 : 0;
    CHECK(wrong == 0);
}

TEST_CASE("a value that is not equal to itself is refused") {
    const ranked odd(1, NAN);
    CHECK_THROWS_WITH(support::imager<ranked>().encode(odd), doctest::Contains("not == to a copy of itself"));
    CHECK_THROWS_AS(semper::detail::same(odd, odd), std::domain_error);
}

TEST_CASE("pools are charged to the budget, and pay it back") {
    const semper::options limits{.max_memory = 100'000};
    semper::detail::budget payer(limits);
    const auto fill = [&] {
        codec<ranked> pool(payer);
        semper::detail::u64 word = 0;
        for (int i = 0; i < 10'000; ++i) pool.encode({i, 0}, &word, 1);
    };
    CHECK_THROWS_AS(fill(), semper::detail::limit_reached);
    CHECK(payer.can_afford(100'000));
}

TEST_CASE("pointers and views to const data go by the data") {
    const int one = 1, another = 1, zero = 0;
    CHECK(distinct<const int*>({&one, &another, &zero, nullptr}) == 3);
    const std::string text = "ab", copy = "ab";
    CHECK(distinct<const char*>({text.c_str(), copy.c_str(), "ac", "", nullptr}) == 4);
    CHECK(distinct<std::string_view>({text, copy, "a", ""}) == 3);
    CHECK(distinct<std::span<const int>>({{&one, 1}, {&another, 1}, {&zero, 1}, {}}) == 3);
    CHECK(distinct<std::reference_wrapper<const int>>({one, another, zero}) == 2);
    CHECK_FALSE(codec<cell>::has_own_identity);
    CHECK(codec<const ranked*>::has_own_identity);
}

TEST_CASE("a list works to the stated depth, and a cycle is refused") {
    const auto list = [](int last) {
        cell head{last, nullptr};
        for (unsigned i = 1; i < semper::detail::max_value_depth; ++i) head = {0, std::make_shared<cell>(head)};
        return head;
    };
    CHECK(distinct<cell>({list(1), list(2), list(1)}) == 2);
    const auto ring = std::make_shared<cell>();
    ring->rest = ring;
    CHECK_THROWS_WITH(support::imager<cell>().encode(*ring), doctest::Contains("contains itself"));
    ring->rest = nullptr;
}

TEST_CASE("a specialisation of identity overrides all else") {
    int log = 0;
    CHECK(distinct<counted>({{1, 1, &log}, {1, 2, nullptr}, {2, 1, &log}}) == 2);
    CHECK(distinct<std::vector<cleared>>({{{1, 1}}, {{1, 2}}, {{2, 1}}}) == 2);
    CHECK(codec<std::optional<cleared>>::has_own_identity);
    const auto make = [](int corners) { return std::make_shared<polygon>(corners); };
    CHECK(distinct<std::shared_ptr<const shape>>({make(3), make(4), make(3)}) == 2);
}

TEST_CASE("a comparator's state counts") {
    struct direction {
        bool up;
        bool operator()(int a, int b) const { return up ? a < b : b < a; }
    };
    using set = std::set<int, direction>;
    CHECK(distinct<set>({set({1}, direction{true}), set({1}, direction{false}), set({1}, direction{true})}) == 2);
}

TEST_CASE("const members") {
    struct entry {
        const std::string key;
        int value;
    };
    struct table {
        std::vector<entry> entries;
        std::optional<entry> spare;
    };
    const std::string long_key(40, 'k');
    CHECK(distinct<table>({{{{"a", 1}}, {}}, {{{long_key, 1}}, {}}, {{}, entry{"a", 1}}, {{{"a", 1}}, {}}}) == 3);
    entry into{long_key, 1};
    semper::detail::overwrite(into, {"b", 2});
    semper::detail::overwrite(into, into);
    CHECK(into.key == "b");
}

TEST_CASE("an interner numbers sequences as a map does, one by one and in batches") {
    using semper::detail::u32;
    const semper::options limits;
    semper::detail::budget payer(limits);
    std::mt19937 random(7);
    for (const std::size_t first_length : {0U, 1U, 3U}) {
        semper::detail::interner<u32> alone(payer), together(payer);
        std::map<std::vector<u32>, u32> known;
        for (int round = 0; round < 100; ++round) {
            std::vector<u32> words, expected, one_by_one, batch(1 + random() % semper::detail::lookups_at_once);
            std::vector<std::size_t> starts{0};
            while (expected.size() < batch.size()) {
                std::vector<u32> each(round < 25 ? first_length : random() % 4);
                std::ranges::generate(each, [&] { return static_cast<u32>(random() % 16); });
                REQUIRE((alone.find(each) != semper::detail::none) == known.contains(each));
                expected.push_back(known.emplace(each, static_cast<u32>(known.size())).first->second);
                one_by_one.push_back(alone.intern(each));
                words.insert(words.end(), each.begin(), each.end());
                starts.push_back(words.size());
            }
            together.intern_all(words.data(), starts.data(), batch.size(), batch.data());
            REQUIRE(one_by_one == expected);
            REQUIRE(batch == expected);
        }
        CHECK(std::ranges::all_of(
            known, [&](const auto& each) { return std::ranges::equal(together[each.second], each.first); }));
    }
}

TEST_CASE("pooled values get the same images in a batch as one by one") {
    const auto compare = [](const auto& make) {
        std::mt19937 random(5);
        std::vector<decltype(make(0))> values;
        while (values.size() < 300) values.push_back(make(static_cast<int>(random() % 100)));
        support::imager<decltype(make(0))> together, apart;
        const std::vector<support::image> images = together.encode_all(values);
        auto decoded = values[0];
        std::size_t faults = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            together.decode(images[i], decoded);
            faults += images[i] == apart.encode(values[i]) && semper::detail::same(decoded, values[i]) ? 0U : 1U;
        }
        CHECK(faults == 0);
    };
    compare([](int n) { return ranked(n / 4, n % 4); });
    compare([](int n) { return window(n); });
    compare([](int n) { return std::make_shared<const std::vector<int>>(static_cast<std::size_t>(10 * n), n); });
}

TEST_CASE("a copy that fails leaves the old value") {
    struct fragile {
        explicit fragile(bool breaks) : is_broken(breaks) {}
        fragile(const fragile& other) : is_broken(other.is_broken) {
            if (is_broken) throw std::runtime_error("no");
        }
        bool is_broken;
    };
    struct holder {
        const std::string name;
        const fragile part;
    };
    holder into{"old", fragile(false)};
    CHECK_THROWS(semper::detail::overwrite(into, {std::string(40, 'n'), fragile(true)}));
    CHECK(into.name == "old");
}

TEST_CASE("Boost's containers go by their parts") {
    struct all {
        boost::container::small_vector<int, 2> small;
        boost::container::static_vector<bool, 3> fixed;
        boost::container::flat_map<int, char> flat;
    };
    CHECK(codec<all>::is_exact);
    CHECK(distinct<all>({{}, {{1, 2, 3}, {}, {}}, {{}, {false}, {}}, {{}, {}, {{1, 'a'}}}, {{}, {}, {{1, 'b'}}}, {}}) ==
          5);
}
