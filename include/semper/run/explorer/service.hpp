// What the explorer's server offers: the page at /, and JSON in answer to a POST to /api/NAME.
#pragma once

#include <semper/core/options.hpp>
#include <semper/io/json_text.hpp>
#include <semper/io/page/document.hpp>
#include <semper/run/explorer/check_board.hpp>
#include <semper/run/explorer/http_server.hpp>
#include <semper/run/explorer/tour.hpp>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail::page {

/// A model's properties, free of its types.
struct agenda {
    /// One that a typed property can be checked under.
    struct assumption {
        std::string name;  ///< Empty for no fairness.
        std::function<finding(const std::string& text, const options&)> check;
    };

    std::vector<checkable> listed;
    std::vector<assumption> assumptions;
};

class service {
public:
    static constexpr std::size_t max_formula_bytes = 100'000;

    service(space& model, agenda properties, const std::string& title, const options& limits)
        : board(limits), tour_(model), assumptions_(std::move(properties.assumptions)) {
        for (checkable& each : properties.listed) board.add(std::move(each), false);
        json names = json::array();
        for (const agenda::assumption& each : assumptions_) names.add(each.name);
        page_ = document(json::object({{"title", title}, {"model", tour_.overview()}, {"assumptions", names}}));
    }

    check_board board;

    /// For the server's thread.
    void handle(http_request request, responder reply) {
        const std::string target(request.target());
        if (request.method() == http::verb::get && target.substr(0, target.find('?')) == "/")
            return reply({http::status::ok, page_, "text/html; charset=utf-8"});
        if (request.method() != http::verb::post || !target.starts_with("/api/"))
            return reply({http::status::not_found, "there is no such page"});
        const std::string name = target.substr(5);
        const bool needs_model = !name.starts_with("checks");
        auto work = [this, name, needs_model, body = std::move(request.body()), send = std::move(reply)] {
            try {
                const json made = needs_model ? about_model(name, body) : about_checks(name, json_message::parse(body));
                send({http::status::ok, made.text(), "application/json"});
            } catch (...) {
                send({http::status::bad_request, as_utf8(message_for_page())});
            }
        };
        if (needs_model) board.post(std::move(work));
        else work();
    }

private:
    json about_checks(const std::string& name, const json_message& given) {
        if (name == "checks/finding") {
            const auto known = board.answer_to(given.number("id"));
            return known ? finding_json(known->made, known->atoms) : json();
        }
        if (name == "checks/stop") board.stop(given.number("id"));
        else if (name == "checks/restart") board.restart(given.number("id"));
        else if (name == "checks/remove") board.remove(given.number("id"));
        else if (name != "checks") refuse_argument({"there is no such request"});
        return board.list();
    }

    json about_model(const std::string& name, const std::string& body) {
        if (name == "load") return tour_.load(body);
        const json_message given = json_message::parse(body);
        if (name == "add") return add(given.text("text"), given.number("assumption"));
        if (name == "save") return tour_.save(given.text("path"));
        if (name == "place") return tour_.place(given.text("path"), given.number("step"), given.text("filter"));
        if (name == "wander") return tour_.wander(given.text("path"), given.number("count"), given.number("seed"));
        if (name != "steps") refuse_argument({"there is no such request"});
        const auto known = given.has("check") ? board.answer_to(given.number("check")) : nullptr;
        return tour_.steps(given.text("path"), given.number("block"), known ? known->atoms : no_atoms_);
    }

    json add(const std::string& text, std::size_t assumption) {
        if (text.size() > max_formula_bytes)
            refuse_argument({"a typed property may have at most ", with_commas(max_formula_bytes), " bytes"});
        if (assumption >= assumptions_.size()) refuse_argument({"there is no fairness number ", assumption});
        const agenda::assumption& under = assumptions_[assumption];
        // A check that is stopped before it starts still reads its property. So a slip shows at once, and not when
        // the checks before it have ended.
        std::stop_source stopped;
        stopped.request_stop();
        under.check(text, {.stop = stopped.get_token()});
        return board.add({text, text, under.name, std::bind_front(under.check, text)}, true);
    }

    tour tour_;
    std::vector<agenda::assumption> assumptions_;
    const atom_values no_atoms_{nullptr};
    std::string page_;
};

}  // namespace semper::detail::page
