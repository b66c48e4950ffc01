// The three things that real code is run beside: a model, a reference implementation, and one trace.
//
// A judge has `start()`, `offers(input)`, `pick(random)` for an input that it offers, and `allowed(input)` for the
// outputs that may follow. `accept(input, output)` moves on if that is one. A null input stands for the start.
#pragma once

#include <semper/check/possible_states.hpp>
#include <semper/check/result.hpp>
#include <semper/model/moves_from.hpp>
#include <semper/model/relay.hpp>
#include <semper/model/value_table.hpp>
#include <semper/run/implementation.hpp>
#include <semper/run/random.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace semper::detail {

/// It offers an input only if each state that the model may rest in takes it, as in uioco (van der Bijl, Rensink and
/// Tretmans, "Compositional testing with ioco", 2003): the implementation may be in any one of them.
template <class Model>
class model_judge {
    using sides = ports<Model>;

public:
    using input = input_type<Model>;
    using output = output_type<Model>;
    static constexpr bool sees_start = sides::shows_states;

    model_judge(const Model& system, budget& payer) : system_(system), now_(system, payer) {}

    void start() {
        if (!now_.start([](const auto&) { return true; })) throw broken_model("it has no initial state");
    }

    [[nodiscard]] bool offers(const input& x) const {
        const auto is_it = [&](const auto& action) { return detail::same(sides::input_of(action), x); };
        bool by_any = false;
        for (const moves_from<Model>& from : now_.moves) {
            bool takes = false, moves_on = false;
            for (const auto& each : from.with_cuts) {
                if (each.is_cut && is_it(each.action)) return false;
                if (each.is_cut) continue;
                if (now_.is_silent(each.action)) moves_on = moves_on || !detail::is_optional_in(system_, each.action);
                else takes = takes || is_it(each.action);
            }
            if (!takes && !moves_on) return false;
            by_any = by_any || takes;
        }
        return by_any;
    }

    std::optional<input> pick(random_source& random) const {
        value_table<input> inputs;
        for_each_visible([&](const auto& move) { inputs.add(sides::input_of(move.action)); });
        std::vector<u32> untried(inputs.size());
        for (u32 i = 0; i < inputs.size(); ++i) untried[i] = i;
        for (; !untried.empty(); untried.pop_back()) {
            std::swap(untried[random.below(untried.size())], untried.back());
            if (offers(inputs[untried.back()])) return inputs[untried.back()];
        }
        return std::nullopt;
    }

    bool accept(const input* x, const output& given) {
        if constexpr (sees_start)
            if (x == nullptr)
                return now_.start([&](const auto& s) { return detail::same(sides::shown(system_, s), given); });
        return now_.advance([&](const auto& move) { return takes(move, *x) && detail::same(output_of(move), given); });
    }

    [[nodiscard]] std::vector<output> allowed(const input* x) const {
        value_table<output> all;
        if (x != nullptr)
            for_each_visible([&](const auto& move) {
                if (takes(move, *x)) all.add(output_of(move));
            });
        else if constexpr (sees_start)
            for (const auto& [s] : detail::initial_list(system_)) all.add(sides::shown(system_, s));
        return all.values();
    }

private:
    static bool takes(const auto& move, const input& x) { return detail::same(sides::input_of(move.action), x); }
    [[nodiscard]] output output_of(const auto& move) const {
        return sides::output_of(system_, move.action, move.target);
    }

    void for_each_visible(const auto& visit) const {
        for (const moves_from<Model>& from : now_.moves)
            for (const auto& each : from)
                if (!now_.is_silent(each.action)) visit(each);
    }

    const Model& system_;
    possible_states<Model> now_;
};

template <class Oracle, class Input>
class oracle_judge {
public:
    using input = Input;
    using output = decltype(std::declval<const Oracle&>().feed(std::declval<typename Oracle::object&>(),
                                                               std::declval<const Input&>()));
    static constexpr bool sees_start = Oracle::is_observed;

    oracle_judge(const Oracle& oracle, const std::vector<Input>& alphabet) : oracle_(oracle), alphabet_(alphabet) {}

    void start() {
        held_.reset();
        held_ = std::make_unique<holder>(oracle_);
    }
    [[nodiscard]] bool offers(const input& /*x*/) const { return true; }
    std::optional<input> pick(random_source& random) const {
        if (alphabet_.empty()) return std::nullopt;
        return alphabet_[random.below(alphabet_.size())];
    }

    bool accept(const input* x, const output& given) {
        std::vector<output> one = allowed(x);
        if (detail::same<output>(one[0], given)) return true;
        held_->refuted.swap(one);
        return false;
    }

    std::vector<output> allowed(const input* x) {
        std::vector<output> one = held_->refuted;
        if (!one.empty()) return one;
        if (x != nullptr) one.push_back(oracle_.feed(held_->object, *x));
        else if constexpr (sees_start) one.push_back(oracle_.output(held_->object));
        return one;
    }

private:
    struct holder {
        explicit holder(const Oracle& oracle) : object(oracle.start()) {}
        typename Oracle::object object;
        std::vector<output> refuted;  ///< The output that ended the run, which cannot be asked for again.
    };

    const Oracle& oracle_;
    const std::vector<Input>& alphabet_;
    std::unique_ptr<holder> held_;
};

/// It allows the outputs of one run, whose inputs are `word`.
template <class Model>
class trace_judge {
    using sides = ports<Model>;

public:
    using input = input_type<Model>;
    using output = output_type<Model>;
    static constexpr bool sees_start = sides::shows_states;

    trace_judge(const Model& system, const trace<Model>& run, std::size_t laps) {
        if constexpr (sees_start) first_.push_back(sides::shown(system, run.states[0]));
        const silence is_silent(system);
        for (std::size_t lap = 0; lap < (run.loop ? laps : 1); ++lap)
            for (std::size_t i = lap == 0 ? 0 : *run.loop; i < run.actions.size(); ++i) {
                const typename Model::action& taken = run.actions[i];
                if (is_silent(taken)) continue;
                word.push_back(sides::input_of(taken));
                outputs_.push_back(sides::output_of(system, taken, run.states[i + 1]));
            }
    }

    void start() { done_ = 0; }
    [[nodiscard]] bool offers(const input& /*x*/) const { return true; }

    bool accept(const input* x, const output& given) {
        if (!detail::same<output>(allowed(x)[0], given)) return false;
        done_ += x != nullptr ? 1 : 0;
        return true;
    }
    [[nodiscard]] std::vector<output> allowed(const input* x) const {
        return x == nullptr ? first_ : std::vector<output>(1, outputs_[done_]);
    }

    std::vector<input> word;

private:
    std::vector<output> first_, outputs_;
    std::size_t done_ = 0;
};

}  // namespace semper::detail
