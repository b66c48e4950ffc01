// Tells a user which limit ended a search, and what to do about it.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/text.hpp>
#include <semper/search/expander.hpp>

#include <algorithm>
#include <new>
#include <string>

namespace semper::detail {

/// The limit that the exception in flight stands for. Throws on any other.
SEMPER_COLD inline limit current_limit(const budget& payer) {
    try {
        throw;
    } catch (const limit_reached& reached) {
        return reached.which;
    } catch (const std::bad_alloc&) {
        if (payer.is_reporting()) throw;
        return limit::system_memory;
    }
}

/// The option that sets a limit, or null if none does.
inline const char* option_for(limit which) {
    switch (which) {
    case limit::states: return "options::max_states";
    case limit::depth: return "options::max_depth";
    case limit::memory: return "options::max_memory";
    case limit::time: return "options::timeout";
    case limit::stop: return "options::stop";
    default: return nullptr;
    }
}

/// The reason for work that is no search. `what_was` is the start of the sentence, such as "The tests were".
SEMPER_COLD inline std::string cut_short(const char* what_was, limit which) {
    const char* const option = option_for(which);
    return concat({what_was, " cut short by ", option != nullptr ? option : "a lack of memory", "."});
}

SEMPER_COLD inline std::string reason_for(limit which, expander& with) {
    budget& payer = with.model.payer();
    const options& limits = payer.limits();
    const grace for_text(payer);
    std::string text;
    switch (which) {
    case limit::stop: return "The search was cancelled through options::stop before it had an answer.";
    case limit::hidden_state:
        return "The object has members that its identity leaves out, and they take more values than the audit could "
               "try. Observe them and bound the calls with at_most(), or, if they never bear on a call, say "
               "ignore_hidden_state().";
    case limit::bitstate:
        return concat({"A bitstate search found no violation, but it may have missed states. It had ",
                       with_commas(8 * limits.bitstate / std::max<std::size_t>(payer.stats.states, 1)),
                       " bits for each; with fewer than 30, a larger options::bitstate will find more. Only a search "
                       "without it can prove anything."});
    case limit::states: text = counted(limits.max_states, "state"); break;
    case limit::depth: text = concat({"depth ", with_commas(limits.max_depth)}); break;
    case limit::memory: text = concat({size_text(payer.memory_limit()), " of memory"}); break;
    case limit::time: text = "time"; break;
    case limit::numbers: text = "2 billion states or transitions in one graph"; break;
    default: text = "memory: the system would give no more";
    }
    const std::string growing =
        with.automaton_size > 1000
            ? concat({"The property needs an automaton of ", with_commas(with.automaton_size),
                      " states or more. Check its parts one by one, give fairness as a semper::fairness"})
            : with.samples.describe(with.model, with.on);
    const char* const option = option_for(which);
    return concat({"The search reached its limit of ", text, ". ", growing.empty() ? "Make the model smaller" : growing,
                   option != nullptr ? ", or raise " : "", option != nullptr ? option : "", "."});
}

}  // namespace semper::detail
