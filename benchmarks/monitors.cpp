// Monitors against a hand-written switch and against std::regex, on logs in memory.
#include "timing.hpp"

#include <semper/monitor.hpp>

#include <cstddef>
#include <exception>
#include <random>
#include <regex>
#include <string>
#include <variant>
#include <vector>

namespace {

enum class call { open, read, write, close, idle };

struct request {
    call kind;
    int size;
};

struct opened {};
struct was_read {};
struct written {};
struct closed {};
struct idled {};
using message = std::variant<opened, was_read, written, closed, idled>;

/// Short enough for the stack of std::regex, and too long for a processor to learn all the logs by heart.
constexpr std::size_t log_length = 2000, log_count = 200;
constexpr double events = log_length * log_count;

/// Sessions, in which `is_regular` calls come in turn, or else at random.
std::vector<call> make_log(bool is_regular, std::mt19937& random) {
    std::vector<call> log;
    for (bool is_open = false; log.size() + 1 < log_length;) {
        const std::size_t choice = is_regular ? log.size() % 4 : random() % 4;
        log.push_back(is_open ? static_cast<call>(choice + 1) : choice == 3 ? call::idle : call::open);
        is_open = log.back() == call::open || (is_open && log.back() != call::close);
        if (log.size() + 1 == log_length) log.push_back(is_open ? call::close : call::idle);
    }
    return log;
}

call kind_of(call event) { return event; }
call kind_of(const request& event) { return event.kind; }
call kind_of(const message& event) { return static_cast<call>(event.index()); }

/// With `Sized`, a write must also have a size.
template <bool Sized, class Event>
[[gnu::noinline]] bool by_hand(const std::vector<Event>& log) {
    bool is_open = false;
    for (const Event& event : log) {
        switch (kind_of(event)) {
        case call::open:
            if (is_open) return false;
            is_open = true;
            break;
        case call::close:
            if (!is_open) return false;
            is_open = false;
            break;
        case call::write:
            if constexpr (Sized)
                if (event.size <= 0) return false;
            [[fallthrough]];
        case call::read:
            if (!is_open) return false;
            break;
        case call::idle: break;
        }
    }
    return !is_open;
}

template <class Event>
[[gnu::noinline]] bool one_by_one(semper::monitor<Event>& m, const std::vector<Event>& log) {
    m.reset();
    for (const Event& event : log)
        if (m.step(event) == semper::monitor_verdict::violated) return false;
    return m.finish() == semper::monitor_verdict::satisfied;
}

template <class Log, class Judge>
void time_row(table& out, const std::string& name, const std::vector<Log>& logs, const Judge& judge) {
    out.row(name.c_str(), [&] {
        bool all = true;
        for (const Log& each : logs) all = judge(each) && all;
        return all;
    });
}

template <class Event, class Property>
void time_monitor(table& out, const std::string& name, const std::vector<std::vector<Event>>& logs,
                  const Property& property) {
    semper::monitor<Event> m(property);
    time_row(out, name + ", event by event", logs, [&](const auto& log) { return one_by_one(m, log); });
    time_row(out, name + ", a range", logs, [&](const auto& log) {
        m.reset();
        m.read(log);
        return m.finish() == semper::monitor_verdict::satisfied;
    });
}

void compare(bool is_regular) {
    using namespace semper;
    std::mt19937 random(1);
    std::vector<std::vector<call>> calls;
    std::vector<std::vector<request>> requests(log_count);
    std::vector<std::vector<message>> messages(log_count);
    std::vector<std::string> texts(log_count);
    const message alternatives[] = {opened{}, was_read{}, written{}, closed{}, idled{}};
    for (std::size_t i = 0; i < log_count; ++i)
        for (const call each : calls.emplace_back(make_log(is_regular, random))) {
            requests[i].push_back({each, 1});
            messages[i].push_back(alternatives[static_cast<int>(each)]);
            texts[i] += "orwci"[static_cast<int>(each)];
        }
    const std::string order = is_regular ? " in turn" : " at random";

    table enums(("Enumerators" + order).c_str(), "ps an event", 1e12 / events);
    time_row(enums, "switch", calls, by_hand<false, call>);
    time_monitor(enums, "regex", calls, regex("(idle | open [read || write || idle]* close)*"));
    time_monitor(enums, "LTL", calls,
                 "G (open -> X (!open U close)) && G (read || write || close -> previously (!close since open))");
    const std::regex pattern("(?:i|o[rwi]*c)*", std::regex::optimize);
    time_row(enums, "std::regex", texts, [&](const std::string& text) { return std::regex_match(text, pattern); });

    table variants(("Variants" + order).c_str(), "ps an event", 1e12 / events);
    time_row(variants, "switch", messages, by_hand<false, message>);
    time_monitor(variants, "regex", messages, regex("(idled | opened [was_read || written || idled]* closed)*"));

    table structs(("Structs" + order).c_str(), "ps an event", 1e12 / events);
    time_row(structs, "switch", requests, by_hand<true, request>);
    time_monitor(structs, "text on two fields", requests,
                 regex("([kind == idle] | [kind == open] [kind == read || kind == write && size > 0 || kind == idle]* "
                       "[kind == close])*"));
    const auto opens = prop([](const request& r) { return r.kind == call::open; });
    const auto closes = prop([](const request& r) { return r.kind == call::close; });
    const auto idles = prop([](const request& r) { return r.kind == call::idle; });
    const auto is_sized = prop([](const request& r) { return r.kind != call::write || r.size > 0; });
    time_monitor(structs, "predicates", requests,
                 always(is_sized && implies(opens, next(until(!opens, closes))) &&
                        implies(!opens && !idles, previously(since(!closes, opens)))));
}

}  // namespace

int main() try {
    compare(false);
    compare(true);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
