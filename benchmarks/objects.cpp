// An order workflow as a real class, against the same model as a plain struct.
#include "timing.hpp"

#include <semper/semper.hpp>

#include <cstddef>
#include <stdexcept>
#include <vector>

namespace {

enum class item { apple, pear, plum, fig };
enum class stage { open, paid, shipped, refunded };
constexpr std::size_t most_lines = 7, state_count = 87'377;

class order {
public:
    stage status() const { return status_; }
    const std::vector<item>& lines() const { return lines_; }
    bool is_open() const { return status_ == stage::open; }
    bool is_payable() const { return is_open() && !lines_.empty(); }
    bool is_paid() const { return status_ == stage::paid; }

    void add(item what) {
        move(is_open(), stage::open);
        lines_.push_back(what);
    }
    void pay() { move(is_payable(), stage::paid); }
    void ship() { move(is_paid(), stage::shipped); }
    void refund() { move(is_paid(), stage::refunded); }

private:
    void move(bool may, stage to) {
        if (!may) throw std::logic_error("not at this stage");
        status_ = to;
    }

    stage status_ = stage::open;
    std::vector<item> lines_;
};

struct plain_order {
    struct state {
        stage status = stage::open;
        std::vector<item> lines;
    };
    enum class action { add, pay, ship, refund };

    state initial() const { return {}; }
    void successors(const state& s, auto&& step) const {
        if (s.status == stage::open && s.lines.size() < most_lines)
            for (const item what : {item::apple, item::pear, item::plum, item::fig})
                step(action::add, [&](state& t) { t.lines.push_back(what); });
        if (s.status == stage::open && !s.lines.empty()) step(action::pay, [](state& t) { t.status = stage::paid; });
        if (s.status != stage::paid) return;
        step(action::ship, [](state& t) { t.status = stage::shipped; });
        step(action::refund, [](state& t) { t.status = stage::refunded; });
    }
};

template <class Source>
auto orders(const Source& source, bool has_preconditions) {
    auto model = semper::object(source).observe("status", &order::status).observe("lines", &order::lines);
    const auto when = [&](bool (order::*test)() const) { return has_preconditions ? model.when(test) : model; };
    model.call("add", &order::add, semper::values(item::apple, item::pear, item::plum, item::fig)).at_most(most_lines);
    when(&order::is_open);
    model.call("pay", &order::pay);
    when(&order::is_payable);
    model.call("ship", &order::ship);
    when(&order::is_paid);
    model.call("refund", &order::refund);
    return when(&order::is_paid).template rejects<std::logic_error>();
}

}  // namespace

int main() {
    table times("An order, G (refund -> G !ship)", "ns a state", 1e9 / state_count);
    const auto row = [&](const char* name, const auto& model) {
        times.row(name, [&] {
            const auto found = semper::check(model, "G (refund -> G !ship)");
            return found && found.stats.states == state_count;
        });
    };
    row("plain struct", plain_order{});
    row("class, refusing by exceptions", orders(order{}, false));
    row("class, with preconditions", orders(order{}, true));
    row("class, with preconditions, rebuilt", orders([] { return order{}; }, true));
}
