// A path through a model as the choices that make it, from which the states and actions can be had again.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/model.hpp>
#include <semper/core/text.hpp>
#include <semper/search/image_batch.hpp>
#include <semper/search/space.hpp>

#include <algorithm>
#include <exception>
#include <new>
#include <string>
#include <utility>

namespace semper::detail {

struct route {
    explicit route(budget& payer) : choices(payer), repeats(payer), states(payer), expected(payer) {}

    /// The position of the first state among the initial states, then that of each among its parent's successors.
    buffer<u32> choices;
    /// How many times in a row each choice is made, if the route comes from a replay code.
    buffer<u32> repeats;
    /// The numbers of all its states, if it comes from a state graph.
    buffer<u32> states;
    /// The images that the search saw for the last states of the path, or for all.
    image_batch expected;
    /// For a lasso: the last state is the one after this many steps, again.
    std::size_t loop = unlimited;
    /// Whether the choices were made in the user's own objects. A search makes them in states rebuilt from images.
    bool is_literal = false;
    /// Whether the search has asked for the last state's successors. If not, that may not be safe: a state that
    /// breaks an invariant can be one in which the model reads past the end of an array.
    bool ends_expanded = false;

    [[nodiscard]] u32 times(std::size_t i) const { return repeats.empty() ? 1 : repeats[i]; }

    /// Writes the repetitions out, as far as `most` choices.
    SEMPER_COLD void spell_out(std::size_t most) {
        buffer<u32> all(choices.payer());
        for (std::size_t i = 0; i < choices.size(); ++i) all.resize(std::min(most, all.size() + times(i)), choices[i]);
        choices = std::move(all);
        repeats.clear();
    }

    void reverse() { std::reverse(choices.begin(), choices.end()); }
};

/// The model is broken. The search that catches this adds the way to the place, and throws it on.
struct fault {
    std::string cause;
    std::size_t source;  ///< In the batch.
    route way;           ///< Empty if the fault lies before the first state.
    bool is_assertion = false;
};

SEMPER_COLD inline bool is_failed_assertion() {
    try {
        throw;
    } catch (const failed_assertion&) {
        return true;
    } catch (...) {
        return false;
    }
}

/// Says what the exception in flight is, as a fault's cause. Throws on what is not the model's fault.
SEMPER_ENTRY(COLD) std::string current_cause(const budget& payer) {
    if (payer.is_reporting()) throw;
    try {
        throw;
    } catch (const limit_reached&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw memory_refused();
    } catch (const broken_model& error) {
        return error.cause();
    } catch (const failed_assertion& error) {
        return error.what();
    } catch (...) {
        return concat({"it threw ", current_message("an exception: ")});
    }
}

}  // namespace semper::detail
