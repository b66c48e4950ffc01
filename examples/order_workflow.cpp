// Checks an existing class, with no model written for it.
#include <semper/semper.hpp>

#include <cstddef>
#include <iostream>
#include <stdexcept>
#include <vector>

enum class item { apple, pear };
enum class stage { open, paid, shipped, refunded };

class order {
public:
    explicit order(int id) : id_(id) {}

    int id() const { return id_; }
    stage status() const { return status_; }
    std::size_t line_count() const { return lines_.size(); }

    void add(item what) {
        require(status_ == stage::open);
        lines_.push_back(what);
    }
    void pay() {
        require(status_ == stage::open && !lines_.empty());
        status_ = stage::paid;
    }
    void ship() {
        require(status_ == stage::paid);
        status_ = stage::shipped;
    }
    /// Returns the amount, in cents.
    int refund() {
        require(status_ == stage::paid || status_ == stage::shipped);
        status_ = stage::refunded;
        return 50 * static_cast<int>(lines_.size());
    }

private:
    static void require(bool condition) {
        if (!condition) throw std::logic_error("not at this stage");
    }

    int id_;
    stage status_ = stage::open;
    std::vector<item> lines_;
};

int main() {
    // clang-format off
    auto orders = semper::object(order{42})
        .observe("status", &order::status)
        .observe("lines", &order::line_count)
        .call("add", &order::add, semper::values(item::apple, item::pear)).at_most(2)
        .call("pay", &order::pay).call("ship", &order::ship).call("refund", &order::refund)
        .rejects<std::logic_error>();
    const auto never_ships = semper::check(orders, "G (refund -> G !ship)");
    const auto never_refunded = semper::check(orders, "G (ship -> G !refund)");
    std::cout << never_ships << '\n' << never_refunded << '\n';
    // clang-format on

    const auto pays_back = semper::check(orders, "G (refund -> does(refund.result > 0))");

    semper::fairness<decltype(orders)> fair;
    fair.weak(orders.called("ship"));
    const auto* const settles = "G (pay -> F (ship | refund))";
    const auto unforced = semper::check(orders, settles), forced = semper::check(orders, settles, fair);

    std::cout << pays_back << '\n' << unforced << '\n' << forced;
    const auto violated = semper::verdict::violated;
    const bool fails = never_refunded.verdict == violated && unforced.verdict == violated;
    return fails && never_ships && pays_back && forced ? 0 : 1;
}
