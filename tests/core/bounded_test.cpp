#include <semper/core/bounded.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <limits>

using semper::bounded;

TEST_CASE("a bounded integer takes the smallest type, and starts nearest to zero") {
    CHECK(sizeof(bounded<0, 255>) == 1);
    CHECK(sizeof(bounded<-128, 127>) == 1);
    CHECK(sizeof(bounded<-1, 128>) == 2);
    CHECK(sizeof(bounded<0, 0xFFFF'FFFF>) == 4);
    CHECK(sizeof(bounded<-1, 0xFFFF'FFFF>) == 8);
    CHECK(bounded<-3, 3>() == 0);
    CHECK(bounded<2, 3>() == 2);
    CHECK(bounded<-3, -2>() == -2);
}

TEST_CASE("a bounded integer works as an integer") {
    bounded<0, 255> level = 250;
    const bounded<1, 4> step = 2;
    level = level + 1;
    CHECK(level++ == 251);
    CHECK(--level == 251);
    CHECK((level -= step) == 249);
    CHECK((level /= 2U) == 124);
    CHECK((level *= step) == 248);
    CHECK((level %= 10L) == 8);
    CHECK((level |= 3) == 11);
    level = step;
    CHECK(level == step);
    CHECK(level - 3 < 0);
    const std::size_t size = 2;
    const int table[] = {5, 6, 7};
    CHECK(table[level] == 7);
    CHECK((level = size) == 2);
}

TEST_CASE("leaving the range throws, never wraps, and changes nothing") {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    bounded<0, 255> level = 255;
    CHECK_THROWS_WITH_AS(++level, "256 is outside bounded<0, 255>", std::out_of_range);
    CHECK_THROWS_WITH(level = -1, "-1 is outside bounded<0, 255>");
    CHECK_THROWS_AS(level = 1LL << 32, std::out_of_range);
    CHECK_THROWS_AS(level *= most, std::out_of_range);
    CHECK_THROWS_AS(level /= 0, std::domain_error);
    CHECK(level == 255);
    bounded<-1, most> large = most;
    CHECK_THROWS_AS(++large, std::out_of_range);
    CHECK_THROWS_WITH(large = ~0ULL, doctest::Contains("18446744073709551615 is outside"));
    const bounded<0, std::numeric_limits<int>::max()> top = std::numeric_limits<int>::max();
    CHECK(top + 1 == 1LL << 31);
}
