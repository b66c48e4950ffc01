// Tells a user which options had no effect.
#pragma once

#include <semper/check/result.hpp>
#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/options.hpp>
#include <semper/core/text.hpp>

#include <string_view>

namespace semper::detail {

SEMPER_COLD inline void note_no_reduction(outcome& out, std::string_view why) {
    out.notes.push_back(concat({"Partial-order reduction is off: ", why, "."}));
}

/// Notes the options that this kind of model cannot honour. `why_one_thread` may be null.
SEMPER_ENTRY(COLD)
void note_options(outcome& out, const options& limits, const char* why_one_thread, bool is_composed) {
    if (limits.threads > 1 && why_one_thread != nullptr)
        out.notes.push_back(concat({"The search ran on one thread: ", why_one_thread, "."}));
    if (limits.partial_order == true && !is_composed)
        note_no_reduction(out, "the model is not made by compose, interleave or handshake");
}

}  // namespace semper::detail
