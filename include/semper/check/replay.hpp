// Makes a trace again from the code that a report prints, for instance to step through it in a debugger.
#pragma once

#include <semper/check/check.hpp>
#include <semper/check/job.hpp>
#include <semper/check/recording.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/search/model_space.hpp>
#include <semper/search/route.hpp>

#include <algorithm>
#include <charconv>
#include <string_view>

namespace semper {
namespace detail {

/// Reads what `recording::code` writes.
SEMPER_ENTRY(COLD) route read_route(std::string_view code, budget& payer) {
    constexpr u32 max_steps = 1'000'000'000;
    route way(payer);
    way.is_literal = true;
    std::size_t at = 0, length = 0;
    const auto fail = [&](const char* cause) {
        throw parse_error(concat({"semper: column ", at + 1, " of the replay code: ", cause}), at);
    };
    const auto number = [&] {
        u32 value = 0;
        const auto [end, error] = std::from_chars(code.data() + at, code.data() + code.size(), value);
        if (error != std::errc{}) fail("expected a number, as in \"0 2 1*5 loop 3\"");
        at = static_cast<std::size_t>(end - code.data());
        return value;
    };
    while ((at = std::min(code.size(), code.find_first_not_of(" \t\r\n", at))) < code.size()) {
        if (code.substr(at, 4) == "loop") {
            if (length == 0 || way.loop != unlimited) fail("loop may stand once, after the first choice");
            way.loop = length - 1;
            at += 4;
            continue;
        }
        const u32 choice = number();
        const u32 count = code.substr(at, 1) == "*" ? (++at, number()) : 1;
        length += count;
        if (length > max_steps) fail("it has more than 1,000,000,000 steps");
        way.choices.push_back(choice);
        way.repeats.push_back(count);
    }
    if (length == 0 || way.loop == length - 1) fail("expected a choice");
    return way;
}

}  // namespace detail

/// The trace of `system` that `code` names. Throws `model_error` if the model no longer has it.
template <class Model>
[[nodiscard]] trace<Model> replay(const Model& system, std::string_view code) {
    static_assert(detail::require_model<Model>());
    const options limits;
    detail::budget payer(limits);
    const detail::grace no_limits(payer);
    try {
        const detail::route way = detail::read_route(code, payer);
        detail::model_space<Model> erased(system, payer);
        detail::recording run(erased);
        detail::follow_or_throw(run, way);
        return run.typed<Model>();
    } catch (const detail::limit_reached&) {
        throw std::bad_alloc();
    }
}

}  // namespace semper
