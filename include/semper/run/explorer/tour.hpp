// Answers the page's questions about paths of a model.
//
// The page owns its path, and sends it with each question as a replay code. So any number of tabs can share a server.
// The last path is kept, and a question costs only the steps in which its path differs.
#pragma once

#include <semper/check/replay.hpp>
#include <semper/io/page/finding.hpp>
#include <semper/run/explorer/neighbourhood.hpp>
#include <semper/run/explorer/state_sample.hpp>
#include <semper/run/guide.hpp>
#include <semper/run/trails.hpp>
#include <semper/run/walk.hpp>

#include <algorithm>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace semper::detail::page {

class tour {
public:
    static constexpr std::size_t max_steps = 10'000'000, max_choices = 200;

    /// Throws `model_error` if the model has no initial state.
    explicit tour(space& model)
        : model_(model), walk_(model), about_(model.schemas().more), starts_(model.make_bench()),
          next_(model.make_bench()) {
        guarded([&] {
            model.start(starts_);
            view_.emplace(about_.get(), state_at(starts_.found, 0));
            if (view_->learns()) teach();
        });
    }

    [[nodiscard]] json overview() const { return view_->overview(); }

    /// One block of steps.
    json steps(std::string_view code, std::size_t block, const atom_values& atoms) {
        const std::size_t first = std::min(block, max_steps) * block_steps;
        const path_view run = follow(code, first, first + block_steps);
        json all = json::array();
        for (std::size_t step = first; step < first + block_steps && step <= run.steps; ++step) {
            moment now{run.state(step).address, action_after(run, step), nullptr, ending::cut_short};
            if ((atoms.need_successors() || step == run.steps) && expand(step).empty()) {
                now.offered = &next_;
                now.end = ending_of(next_);
            }
            all.add(step_json(*view_, run, step, atoms.at(now)));
        }
        return all;
    }

    /// The state at one step, and what can happen there. Only the choices with `filter` in their text are listed.
    json place(std::string_view code, std::size_t step, const std::string& filter) {
        const path_view run = follow(code, step, step);
        value_trees trees;
        json made = json::object({{"state", view_->state(run.state(step), trees)},
                                  {"before", step > 0 ? view_->state(run.state(step - 1), trees) : json()}});
        made.set("trees", trees.table());
        if (step == 0 && starts_.found_count > 1)
            made.set("starts",
                     list(starts_, filter, [&](u32 i) { return model_view::start(state_at(starts_.found, i)); }));
        made.set("near", neighbourhood(model_, walk_.run, step));
        if (const std::string problem = expand(step); !problem.empty()) return made.set("problem", problem);
        const auto describe = [&](u32 i) {
            const value_ref action{&model_.action_schema(), next_.actions[i]};
            if (next_.is_cut(i)) return json::object({{"action", action_text(action)}, {"changes", ""}, {"cut", true}});
            return view_->transition(run.state(step), action, state_at(next_.found, i))
                .set("optional", model_.optional(action.address, 1) != 0);
        };
        made.set("choices", list(next_, filter, describe)).set("end", ending_name(ending_of(next_)));
        if (ending_of(next_) == ending::deadlock && about_)
            made.set("waiting", about_->waiting(run.state(step).address));
        return made;
    }

    /// Random choices that go on from the end of the path: `count` of them, unless the run ends or the model is slow.
    json wander(std::string_view code, std::size_t count, u64 seed) {
        const std::size_t size = follow(code, 0, unlimited).steps + 1;
        walk_.run.truncate(size);
        random_source random(seed);
        json choices = json::array();
        const auto deadline = clock::now() + patience;
        bool is_over = false;
        try {
            walk_.offer();
            while (!walk_.is_over() && walk_.size() - size < count && (walk_.size() == size || clock::now() < deadline))
                walk_.wander(random, 1);
            is_over = walk_.is_over();
        } catch (...) {  // `place` tells the cause
            walk_.run.truncate(walk_.size());
            current_cause(model_.payer());
            is_over = true;
        }
        for (std::size_t step = size; step < walk_.size(); ++step) choices.add(walk_.run.choices()[step]);
        return json::object({{"choices", choices}, {"isOver", is_over}});
    }

    /// The text of a trail file.
    json save(std::string_view code) {
        const path_view run = follow(code, 0, unlimited);
        return to_string(trail_of(run, code, expand(run.steps).empty() ? ending_of(next_) : ending::cut_short));
    }

    /// As much of a trail as the model has.
    json load(std::string_view text) {
        const trail way = parse_trail(text);
        walk fresh(model_);
        guide leader(fresh, way, unlimited);
        if (fresh.guarded([&] { leader.follow(); }) != limit::no_limit) throw std::bad_alloc();
        return json::object(
            {{"code", fresh.run.code()}, {"departure", leader.reason.empty() ? leader.note() : leader.reason}});
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds patience{100};

    /// It may be asked only for the steps that `follow` was.
    struct path_view final : trace_view {
        path_view(const tour& of, std::size_t count, std::size_t loop_start) : trace_view(count, loop_start), on(of) {}
        [[nodiscard]] value_ref state(std::size_t i) const override { return on.state_at(on.walk_.run.states, i); }
        [[nodiscard]] value_ref action(std::size_t i) const override {
            return {&on.model_.action_schema(), on.walk_.run.actions[i]};
        }
        const tour& on;
    };

    [[nodiscard]] value_ref state_at(const objects& states, std::size_t i) const {
        return {&model_.state_schema(), states[i]};
    }

    template <class Work>
    void guarded(const Work& work) {
        if (walk_.guarded(work) != limit::no_limit) throw std::bad_alloc();
    }

    static route read(std::string_view code, budget& payer) {
        try {
            route way = read_route(code, payer);
            way.spell_out(max_steps + 2);
            if (way.choices.size() <= max_steps + 1) return way;
        } catch (const limit_reached&) {  // NOLINT(bugprone-empty-catch): the same refusal follows
        }
        refuse_argument({"the explorer takes a path of at most ", with_commas(max_steps), " steps"});
    }

    /// Makes the walk agree with the path, which must have step `needed`, as far as step `wanted`.
    path_view follow(std::string_view code, std::size_t needed, std::size_t wanted) {
        const options limits{.max_memory = 16 * max_steps, .progress = [](const statistics& /*now*/) {}};
        budget payer(limits);
        const route way = read(code, payer);
        const std::size_t steps = way.choices.size() - 1, size = std::min(steps, wanted) + 1;
        if (needed > steps) refuse_argument({"the path has no step ", needed});
        const u32 *first = way.choices.begin(), *known = walk_.run.choices().begin();
        const auto same =
            static_cast<std::size_t>(std::mismatch(first, first + size, known, known + walk_.size()).first - first);
        if (same < size) walk_.run.truncate(same);
        for (std::size_t step = same; step < size; ++step) {
            guarded([&] { walk_.offer(); });
            if (!std::binary_search(walk_.open.begin(), walk_.open.end(), first[step]))
                refuse_argument({"the model has no choice ", first[step], " at step ", step, " of this path"});
            guarded([&] { walk_.take(first[step]); });
        }
        if (way.loop != unlimited && size > steps) {
            state_sample ends(model_);
            ends.add(walk_.run.states[way.loop]);
            if (ends.add(walk_.run.states[steps]) != 0)
                refuse_argument({"the loop does not come back to the state of step ", way.loop});
        }
        return {*this, steps, way.loop};
    }

    /// Puts the successors at a step on `next_`. Returns what went wrong, if anything did.
    std::string expand(std::size_t step) {
        try {
            expand_one(model_, walk_.run.states, step, next_);
            return {};
        } catch (...) {
            const bool is_assertion = is_failed_assertion();
            return concat({is_assertion ? "Next, " : "The model is broken here: ", current_cause(model_.payer()), "."});
        }
    }

    /// An action is filtered by its own text, and an initial state by its.
    template <class Describe>
    json list(const bench& offered, const std::string& filter, const Describe& describe) const {
        json listed = json::array();
        std::size_t count = 0;
        for (u32 i = 0; i < offered.found_count && count < max_choices; ++i) {
            const value_ref shown = offered.keeps_actions ? value_ref{&model_.action_schema(), offered.actions[i]}
                                                          : state_at(offered.found, i);
            if (!filter.empty() && action_text(shown).find(filter) == std::string::npos) continue;
            listed.add(describe(i).set("choice", i));
            ++count;
        }
        return json::object({{"listed", listed}, {"total", offered.found_count}});
    }

    /// Shows the view the transitions near the first initial state.
    void teach() {
        constexpr std::size_t max_arrows = 20'000;
        state_sample sample(model_);
        sample.add(starts_.found[0]);
        const auto deadline = clock::now() + 3 * patience;
        for (u32 from = 0; from < sample.size() && sample.arrows.size() < max_arrows && clock::now() < deadline;
             ++from) {
            const std::size_t first = sample.arrows.size();
            sample.expand(from, max_choices, true);
            for (std::size_t i = first; i < sample.arrows.size(); ++i)
                view_->learn(sample[from], sample.arrows[i].action, sample[sample.arrows[i].to]);
        }
    }

    space& model_;
    walk walk_;
    std::shared_ptr<const description> about_;
    bench starts_, next_;
    std::optional<model_view> view_;
};

}  // namespace semper::detail::page
