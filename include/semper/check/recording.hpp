// Runs the model along a route, in the user's own objects. Every trace that a user sees is made here, so every one
// is a run that the model really has.
#pragma once

#include <semper/check/result.hpp>
#include <semper/check/trace_text.hpp>
#include <semper/core/base.hpp>
#include <semper/core/engine.hpp>
#include <semper/core/text.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <string>

namespace semper::detail {

/// Whether a run may end in the one source of a bench that has been expanded, and how.
inline ending ending_of(const bench& on) {
    return on.deadlocked != 0 ? ending::deadlock : on.terminal != 0 ? ending::final_state : ending::cut_short;
}

class recording {
public:
    SEMPER_COLD explicit recording(space& model)
        : real(model.make_bench()), states(real.found.type(), model.payer()),
          actions(real.actions.type(), model.payer()), space_(model), searched_(model.make_bench()),
          choices_(model.payer()), last_(model.payer()), loop_start_(model.payer()) {
        real.keeps_actions = searched_.keeps_actions = true;
    }

    bench real;  ///< Free for others to use once the route has been followed.
    objects states, actions;
    std::size_t loop = unlimited;

    /// If it throws, the recording goes as far as it could.
    SEMPER_COLD void follow(const route& way) {
        for (std::size_t i = 0, step = 0; i < way.choices.size(); ++i)
            for (const std::size_t end = step + way.times(i); step < end; ++step) {
                if (way.is_literal) follow_literally(step, way.choices[i]);
                else follow_search(step, way);
                if (step == way.loop) loop_start_.assign(last_[0]);
            }
        if (way.loop != unlimited && !same_image(loop_start_[0], last_[0]))
            throw broken_model("the loop does not come back to the state where it began");
        loop = way.loop;
    }

    /// Goes on to one of the states that `from` has found. If it throws, `truncate(choices().size())` repairs all.
    void extend(const bench& from, u32 choice) {
        states.push_back(from.found[choice]);
        if (!choices_.empty()) actions.push_back(from.actions[choice]);
        choices_.push_back(choice);
    }

    /// Keeps the first `count` states.
    void truncate(std::size_t count) {
        states.truncate(count);
        actions.truncate(count - (count > 0 ? 1 : 0));
        choices_.resize(count);
    }

    [[nodiscard]] const buffer<u32>& choices() const { return choices_; }

    /// What the model says of the last state.
    SEMPER_COLD ending how_it_ends() {
        if (loop != unlimited) return ending::cut_short;
        space::adopt(states, states.size() - 1, 1, real);
        space_.expand(real);
        return ending_of(real);
    }

    /// The choices, with `3*8` for eight 3s, and `loop` before those that repeat for ever.
    [[nodiscard]] SEMPER_ENTRY(COLD) std::string code() const {
        std::string out;
        for (std::size_t step = 0, count = 1; step < choices_.size(); step += count) {
            for (count = 1; step > 0 && step + count < choices_.size() && step + count - 1 != loop; ++count)
                if (choices_[step + count] != choices_[step]) break;
            if (count < 4) count = 1;
            append(out, {step == 0 ? "" : step - 1 == loop ? " loop " : " ", choices_[step]});
            if (count > 1) append(out, {"*", count});
        }
        return out;
    }

    SEMPER_COLD void append_to(std::string& out) const {
        append_steps(out, view(*this));
        append_calls(out, view(*this), space_.schemas().more.get());
        append_replay(out, code(), "");
    }

    template <class Model>
    [[nodiscard]] SEMPER_COLD trace<Model> typed() const {
        const auto* first = states.as<const typename Model::state>();
        const auto* taken = actions.as<const typename Model::action>();
        trace<Model> run{{}, {}, {}, code()};
        decltype(run.states)(first, first + states.size()).swap(run.states);
        decltype(run.actions)(taken, taken + actions.size()).swap(run.actions);
        if (loop != unlimited) run.loop = loop;
        if constexpr (has_description<Model>) {
            run.description = space_.schemas().more;
            list_messages(run.messages, view(*this), *run.description);
        }
        return run;
    }

private:
    struct view final : trace_view {
        explicit view(const recording& of) : trace_view(of.actions.size(), of.loop), run(of) {}
        [[nodiscard]] value_ref state(std::size_t i) const override {
            return {&run.space_.state_schema(), run.states[i]};
        }
        [[nodiscard]] value_ref action(std::size_t i) const override {
            return {&run.space_.action_schema(), run.actions[i]};
        }
        [[nodiscard]] std::string message(std::size_t i) const override {
            const auto more = run.space_.schemas().more;
            return more ? more->message(run.states[i], run.actions[i]) : std::string();
        }
        const recording& run;
    };

    /// Puts the candidates for state `step` on `real`.
    SEMPER_COLD void offer(std::size_t step) {
        if (step == 0) return space_.start(real);
        space::adopt(states, step - 1, 1, real);
        space_.expand(real);
        space_.encode(real);
    }

    SEMPER_COLD void take(u32 choice) {
        extend(real, choice);
        last_.assign(real.images[choice]);
    }

    void follow_literally(std::size_t step, u32 choice) {
        offer(step);
        if (choice >= real.found_count)
            throw broken_model(concat({"step ", step, " asks for choice ", choice, ", but it offers ",
                                       counted(real.found_count, "choice"), " there, counted from 0"}));
        take(choice);
    }

    /// The search made its choices in states rebuilt from images. Where those are only equivalent to the user's
    /// objects, their successors may come in another order. So the model runs on both, and the two must agree.
    SEMPER_COLD void follow_search(std::size_t step, const route& way) {
        if (step == 0) {
            space_.start(searched_);
        } else {
            space_.load(last_, 0, 1, searched_);
            space_.expand(searched_);
            space_.encode(searched_);
        }
        u32 choice = way.choices[step];
        if (step > 0 && space_.selects) choice = space_.selects->position_of(searched_, choice);
        const std::size_t unseen = way.choices.size() - way.expected.size();
        if (choice < searched_.found_count &&
            (step < unseen || same_image(searched_.images[choice], way.expected[step - unseen]))) {
            offer(step);
            for (std::size_t tried = 0; tried < real.found_count; ++tried) {
                const auto i = static_cast<u32>((choice + tried) % real.found_count);
                if (same_image(real.images[i], searched_.images[choice]) &&
                    (step == 0 || space_.same_action(real.actions[i], searched_.actions[choice])))
                    return take(i);
            }
        }
        throw broken_model(
            concat({"it is not deterministic: ", step == 0 ? "initial()" : "successors()",
                    " gave another answer when a trace was replayed",
                    space_.has_own_identity() ? ", or states that count as equal behave differently" : ""}));
    }

    space& space_;
    bench searched_;
    buffer<u32> choices_;  // as made on `real`
    image_batch last_, loop_start_;
};

}  // namespace semper::detail
