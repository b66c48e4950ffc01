#include "support/dice.hpp"
#include "support/printed.hpp"

#include <semper/doctest.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

using doctest::Contains;
using semper::verdict;
using support::printed;

enum class item { apple, pear };

/// It has neither `==` nor a hash.
class basket {
public:
    std::size_t size() const { return items_.size(); }
    std::size_t pears() const { return static_cast<std::size_t>(std::count(items_.begin(), items_.end(), item::pear)); }
    const std::vector<item>& items() const { return items_; }
    bool closed() const { return closed_; }

    basket& put(item what) {
        if (closed_) throw std::logic_error("closed");
        items_.push_back(what);
        return *this;
    }
    item take() {
        const item last = items_.at(items_.size() - 1);
        items_.pop_back();
        return last;
    }
    void close() { closed_ = true; }

private:
    std::vector<item> items_;
    bool closed_ = false;
};

auto baskets() {
    return semper::object(basket{})
        .observe("closed", &basket::closed)
        .call("put", &basket::put, semper::values(item::apple, item::pear))
        .at_most(2)
        .call("take", &basket::take)
        .call("close", &basket::close);
}

auto open_baskets() { return baskets().observe("items", &basket::items).rejects<std::logic_error>(); }

}  // namespace

TEST_CASE("an object's calls, arguments, results and observers are atoms") {
    const auto model = open_baskets();
    // After 0, 1 and 2 puts there are 1, 3 and 7 contents, open or closed.
    CHECK(semper::explore(model).states == 22);
    CHECK_HOLDS(model, "G (close -> G !put)");
    CHECK_HOLDS(model, "G (does(put.arg0 == pear) -> X (take -> does(take.result == pear)))");
    CHECK_HOLDS(model, "G (enabled(take) <-> items.size > 0)");
    CHECK_VIOLATED(model, "G !does(take.result == apple)");

    const auto puts_pear = model.called("put", [](const auto& c) { return c.template argument<item>() == item::pear; });
    const auto takes_pear = semper::does(model.returns("take", item::pear));
    CHECK_HOLDS(model, weak_until(!takes_pear, semper::does(puts_pear)));
    CHECK_VIOLATED(model, always(!takes_pear));
    CHECK_HOLDS(model, semper::always([](const basket& b) { return b.pears() <= 2; }));
    CHECK_VIOLATED(model, always(!semper::prop(&basket::closed)));
}

TEST_CASE("a failure prints as C++, and a proof says what it assumes") {
    const auto model = open_baskets();
    const auto failure = semper::check(model, "G !does(take.result == pear)");
    CHECK_MENTIONS(printed(failure), "take() -> pear");
    CHECK_MENTIONS(printed(failure), "    basket.put(item::pear);\n    basket.take();  // returns item::pear\n");
    CHECK(semper::replay(model, failure.trace->code).actions.back().result<item>() == item::pear);

    const std::string proof = printed(semper::check(model, "G items.size <= 2"));
    CHECK_MENTIONS(proof, "within the bound of 2 calls of put");
    CHECK_MENTIONS(proof, "Objects count as equal if they agree in closed, items. That was audited.");
}

TEST_CASE("nobody is obliged to call anything") {
    auto model = open_baskets();
    const auto lazy = semper::check(model, "F closed");
    CHECK_VIOLATED(lazy);
    CHECK_MENTIONS(printed(lazy), "no call, ever");

    semper::fairness<decltype(model)> closes, takes, acts;
    CHECK_HOLDS(model, "F closed", closes.weak(model.called("close")));
    CHECK_VIOLATED(model, "F closed", takes.strong(model.called("take")));
    CHECK_HOLDS(model, "F closed", acts.weak([](const semper::object_call&) { return true; }));

    CHECK_HOLDS(model, semper::observed("G (put | take | close | G !(put | take | close))"));

    model.at_most(1);
    CHECK_HOLDS(model, "G (close -> X closed)");  // runs that end raise no warning
    CHECK_VIOLATED(model, "AG EX true");
}

TEST_CASE("exceptions that are not clean refusals are errors, with the calls that lead there") {
    auto undeclared = baskets().observe("items", &basket::items).rejects<std::out_of_range>();
    const auto run = [](const auto& model) { return semper::check(model, "G items.size <= 3").verdict; };
    CHECK_THROWS_WITH_AS(run(undeclared), Contains("basket.put(item::apple); threw an exception: closed"),
                         semper::model_error);
    CHECK_THROWS_WITH(run(undeclared), Contains("In C++:\n    basket.close();\n"));
    CHECK(run(undeclared.rejects<std::exception>()) == verdict::holds);

    auto careless = open_baskets().call("spoil", [](basket& b) { b.close(), b.put(item::apple); });
    CHECK_THROWS_WITH_AS(run(careless), Contains("spoil(); was refused by an exception, but it changed closed"),
                         semper::model_error);
    CHECK(run(careless.when(&basket::closed)) == verdict::holds);
}

TEST_CASE("mistakes in the declarations are named") {
    auto model = open_baskets();
    CHECK_THROWS_WITH(model.call("put", &basket::close), Contains("declared twice"));
    CHECK_THROWS_WITH(model.observe("a b", &basket::size), Contains("letters, digits"));
    CHECK_THROWS_WITH(model.call("add", &basket::put, std::vector<item>{}), Contains("is empty"));
    CHECK_THROWS_WITH((void)model.called("putt"), Contains("no call named `putt`"));
    CHECK_THROWS_WITH((void)model.returns("take", 1), Contains("has the type item, not int"));
    CHECK_THROWS_WITH((void)model.input("put"), Contains("takes 1 argument"));
    CHECK_THROWS_WITH(semper::object(basket{}).at_most(1), Contains("must follow"));
    CHECK_THROWS_WITH((void)semper::explore(semper::object(basket{})), Contains("has no calls"));
    CHECK_THROWS_WITH((void)semper::check(model, "G !tkae"), Contains("did you mean `take`"));
}

namespace {

/// Opens by itself after enough wrong codes. The count lies in the object, or behind a pointer.
template <class Count>
class door {
public:
    door(int patience, bool throws) : patience_(patience), throws_(throws) {}

    bool is_open() const { return open_; }
    void guess() {
        count_.push_back(0);
        if (throws_) throw std::logic_error("wrong code");
    }
    void push() { open_ = open_ || static_cast<int>(count_.size()) >= patience_; }
    void reset() { count_.clear(); }

private:
    Count count_;
    int patience_;
    bool throws_, open_ = false;
};

struct plain_count {
    std::size_t value = 0;
    void push_back(int) { ++value; }
    std::size_t size() const { return value; }
    void clear() { value = 0; }
};

template <template <class...> class Pointer>
struct remote_count {
    Pointer<std::size_t> value{new std::size_t()};
    void push_back(int) const { ++*value; }
    std::size_t size() const { return *value; }
    void clear() const { *value = 0; }
};

/// Its copies start from nothing.
struct forgetful_count : plain_count {
    forgetful_count() = default;
    forgetful_count(const forgetful_count& /*other*/) : plain_count() {}  // NOLINT(bugprone-copy-constructor-init)
};

template <class Count, class Source>
auto doors(const Source& source) {
    using type = door<Count>;
    return semper::object(source)
        .observe("open", &type::is_open)
        .call("guess", &type::guess)
        .call("push", &type::push)
        .call("reset", &type::reset)
        .template rejects<std::logic_error>();
}

verdict stays_shut(const auto& model) { return semper::check(model, "G !open").verdict; }

}  // namespace

TEST_CASE("hidden state that matters never gives holds") {
    using remote = remote_count<std::unique_ptr>;
    for (const bool throws : {false, true}) {
        CAPTURE(throws);
        CHECK_THROWS_WITH_AS(stays_shut(doors<plain_count>(door<plain_count>(1500, throws))),
                             Contains("for (int i = 0; i < 1500; ++i)"), semper::model_error);
        CHECK_THROWS_AS(stays_shut(doors<std::vector<int>>(door<std::vector<int>>(400, throws))), semper::model_error);
        CHECK_THROWS_WITH(stays_shut(doors<remote>([=] { return door<remote>(1000, throws); })),
                          Contains("observe what tells them apart"));
    }
    const auto rebuilt = doors<std::vector<int>>([] { return door<std::vector<int>>(1'000'000, false); });
    CHECK(stays_shut(rebuilt) == verdict::inconclusive);
    CHECK_THROWS_AS(stays_shut(doors<std::deque<int>>(door<std::deque<int>>(1500, false))), semper::model_error);
    CHECK_THROWS_WITH((void)semper::interleave(rebuilt, rebuilt), Contains("cannot be audited in a composition"));

    const auto endless = doors<plain_count>(door<plain_count>(5, false)).at_most(1'000'000);
    CHECK_THROWS_AS((void)semper::check(endless, "E (G (!open & !reset) & G F guess & G F push)"), semper::model_error);

    auto patient = doors<plain_count>(door<plain_count>(2'000'000'000, false));
    const auto unsure = semper::check(patient, "G !open");
    CHECK(unsure.verdict == verdict::inconclusive);
    CHECK_MENTIONS(unsure.reason, "ignore_hidden_state");
    CHECK_MENTIONS(printed(semper::check(patient.ignore_hidden_state(), "G !open")), "with hidden state ignored");

    const auto bounded = semper::constrain(doors<plain_count>(door<plain_count>(1500, true)), "true");
    CHECK_THROWS_AS(stays_shut(bounded), semper::model_error);
    CHECK_HOLDS(semper::constrain(doors<plain_count>(door<plain_count>(0, false)).ignore_hidden_state(), "!open"),
                "G !open");

    const auto coarse = baskets().observe("size", &basket::size).rejects<std::logic_error>();
    CHECK_THROWS_WITH((void)semper::check(coarse, "G size <= 2"), Contains("only one enables take() ->"));
}

TEST_CASE("copies that share or lose their state are refused") {
    using shared = remote_count<std::shared_ptr>;
    const auto counts = [](const auto& source) {
        return semper::object(source)
            .observe("size", &shared::size)
            .call("add", &shared::push_back, std::array{0})
            .at_most(3);
    };
    CHECK_THROWS_WITH((void)semper::check(counts(shared{}), "G size < 9"), Contains("share their state"));
    CHECK(semper::explore(counts([] { return shared{}; })).states == 4);

    CHECK_THROWS_WITH(stays_shut(doors<shared>(door<shared>(3, false))), Contains("share or lose"));
    CHECK_THROWS_WITH(stays_shut(doors<forgetful_count>(door<forgetful_count>(1, false))), Contains("share or lose"));
}

namespace {

/// Any machine of a few states, of which `shown` tells only some apart. An entry below 0 refuses.
struct table {
    std::vector<std::array<int, 3>> next;
    int shown = 1;

    using state = int;
    using action = int;
    int initial() const { return 0; }
    void successors(int s, auto&& step) const {
        for (std::size_t input = 0; input < 3; ++input)
            if (const int to = next[static_cast<std::size_t>(s)][input]; to >= 0) step(static_cast<int>(input), to);
    }
};

/// It cannot be copied or moved.
class machine {
public:
    explicit machine(const table& rules) : rules_(&rules) {}
    int shown() const { return at_ % rules_->shown; }
    void feed(std::size_t input) {
        const std::scoped_lock held(mutex_);
        const int to = rules_->next[static_cast<std::size_t>(at_)][input];
        if (to < 0) throw std::domain_error("refused");
        at_ = to;
    }

private:
    std::mutex mutex_;
    const table* rules_;
    int at_ = 0;
};

/// Its `==` sees all, and it has no hash.
class comparable {
public:
    void turn() { turns_ = (turns_ + 1) % 5; }
    bool is_home() const { return turns_ == 0; }
    bool operator==(const comparable&) const = default;

private:
    int turns_ = 0;
};

}  // namespace

TEST_CASE("a class's own identity counts beside its observers") {
    auto dial = semper::object(comparable{}).observe("home", &comparable::is_home).call("turn", &comparable::turn);
    CHECK(semper::explore(dial).states == 5);
    CHECK_HOLDS(dial, "AG EF home");

    auto plain = semper::object(plain_count{}).call("add", &plain_count::push_back, semper::values(0)).at_most(4);
    const auto found = semper::check(plain, "G object.value <= 4");
    CHECK_HOLDS(found);
    CHECK(printed(found).find("audited") == std::string::npos);
}

TEST_CASE("arguments of any type are combined, and print as literals") {
    struct line {
        item what;
        std::optional<int> count;
    };
    const auto fill = [](plain_count& c, std::string_view word, const line& l, const basket& b) {
        c.value = word.size() + static_cast<std::size_t>(l.count.value_or(0)) + b.size();
    };
    const auto model = semper::object(plain_count{})
                           .call("fill", fill, semper::values("a", "b\"c"),
                                 semper::values(line{item::apple, 10}, line{item::pear, {}}),
                                 semper::values(basket{}, basket{}.put(item::pear)));
    CHECK(semper::explore(model).states == 9);
    CHECK_MENTIONS(printed(semper::check(model, "G object.value != 4")),
                   R"(fill("b\"c", line{item::pear, std::nullopt}, <basket>);)");
}

TEST_CASE("a rebuilt object agrees with its table, or is found to hide something") {
    unsigned errors = 0, proofs = 0;
    for (unsigned seed = 0; seed < support::rounds(24); ++seed) {
        CAPTURE(seed);
        support::dice dice(seed);
        const int size = 2 + dice.below(12);
        table rules{{}, dice.one_in(3) ? size : 2 + dice.below(size - 1)};
        for (int s = 0; s < size; ++s)
            for (int& to : rules.next.emplace_back()) to = dice.one_in(2) ? -1 : dice.below(size);
        const int bad = rules.shown - 1;
        const auto expected = semper::check(rules, semper::always([&](int s) { return s % rules.shown != bad; }));
        const auto model = semper::object([&] { return machine(rules); })
                               .observe("shown", &machine::shown)
                               .call("feed", &machine::feed, std::array<std::size_t, 3>{0, 1, 2})
                               .rejects<std::domain_error>();
        try {
            const auto found = semper::check(model, "G shown != " + std::to_string(bad));
            CHECK(found.verdict == expected.verdict);
            if (found.trace) CHECK(found.trace->actions.size() == expected.trace->actions.size());
            proofs += found ? 1U : 0U;
        } catch (const semper::model_error&) {
            CHECK(rules.shown < size);
            ++errors;
        }
    }
    CHECK(errors > 0);
    CHECK(proofs > 0);
}
