// Finds the run of a model that prints as a trail does.
//
// Each step tries the recorded choice first, so an unchanged model gives the very same run, in linear time. Several
// transitions may print alike and yet lead to different states. So this is a depth-first search, which remembers the
// states from which the rest of the trail could not be followed.
#pragma once

#include <semper/core/interner.hpp>
#include <semper/io/trail.hpp>
#include <semper/run/walk.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace semper::detail {

class guide {
public:
    /// Follows the first `steps` steps of `way`, or all.
    guide(walk& on, const trail& way, std::size_t steps)
        : walk_(on), way_(way), goal_(std::min(steps, way.records.size() - 1) + 1), known_(on.model.payer()),
          spare_effort_(max_detours + 8 * goal_) {}

    std::optional<std::size_t> departure;  ///< The first step that no run of the model can follow.
    std::string reason;

    /// Leaves the walk at the end of the trail, or of the longest part of it that the model has.
    void follow() {
        while (!advance())
            if (!go_back()) return return_to_furthest();
        departure.reset();
        reason.clear();
        if (goal_ == way_.records.size()) walk_.run.loop = way_.loop.value_or(unlimited);
    }

    /// What could not be compared, if anything.
    [[nodiscard]] std::string note() const {
        if (unseen_.empty()) return {};
        return concat({"What a ", unseen_, " holds was not compared, as it cannot be seen. Give it an operator<< or a ",
                       "semper::identity, and save the trail again."});
    }

private:
    static constexpr std::size_t max_detours = 1'000'000;

    [[nodiscard]] std::string action_at(u32 position) const {
        return whole_text({&walk_.model.action_schema(), walk_.offered().actions[position]}, &unseen_);
    }
    [[nodiscard]] std::string state_at(u32 position) const {
        return whole_text({&walk_.model.state_schema(), walk_.offered().found[position]}, &unseen_);
    }

    /// Steps on while it can. True only if it has reached the goal and the run ends as it should.
    bool advance() {
        while (walk_.size() < goal_) {
            walk_.offer();
            if (take_match(0)) continue;
            if (is_furthest()) depart(walk_.size(), difference());
            return false;
        }
        return ends_alike();
    }

    /// Where in `open` the search of this step starts.
    [[nodiscard]] std::size_t first_tried() const { return index_of(way_.records[walk_.size()].choice); }

    [[nodiscard]] std::size_t index_of(std::size_t position) const {
        return static_cast<std::size_t>(std::lower_bound(walk_.open.begin(), walk_.open.end(), position) -
                                        walk_.open.begin());
    }

    /// Takes the first choice that prints as the record does, leaving out the first `tried`.
    bool take_match(std::size_t tried) {
        const std::size_t step = walk_.size(), first = first_tried();
        const trail::record& wanted = way_.records[step];
        for (bool is_encoded = false; tried < walk_.open.size(); ++tried) {
            const u32 position = walk_.open[(first + tried) % walk_.open.size()];
            if ((step > 0 && action_at(position) != wanted.action) || state_at(position) != wanted.state) continue;
            const bool is_in_loop = way_.loop && (step == *way_.loop || step == way_.records.size() - 1);
            if ((has_failed_ || is_in_loop) && !std::exchange(is_encoded, true)) walk_.model.encode(walk_.offered());
            if (has_failed_ && !is_first_visit(position)) continue;
            if (is_in_loop) (step == *way_.loop ? loop_start_ : loop_end_) = number_of({0, 0}, position);
            walk_.take(position);
            return true;
        }
        return false;
    }

    /// Numbers an encoded choice together with two words.
    u32 number_of(std::vector<u64> key, u32 position) {
        const std::span<const u64> image = without_end_zeros(walk_.offered().images[position]);
        key.insert(key.end(), image.begin(), image.end());
        return known_.intern(key);
    }

    /// Within a loop, what can follow a state depends on where the loop began.
    bool is_first_visit(u32 position) {
        const std::size_t step = walk_.size(), before = known_.size();
        return number_of({step + 1, way_.loop && step > *way_.loop ? loop_start_ : none}, position) == before;
    }

    bool ends_alike() {
        if (goal_ < way_.records.size()) return true;
        if (way_.end != ending::cut_short) walk_.offer();
        if (walk_.end == way_.end && loop_start_ == loop_end_) return true;
        if (!is_furthest()) return false;
        depart(goal_ - 1, way_.loop ? concat({"the run does not come back to the state of step ", *way_.loop})
                          : way_.end == ending::deadlock ? "the trail ends in a deadlock, and the model has none there"
                                                         : "the trail ends in a final state, and the model does not");
        return false;
    }

    /// Takes the last choice that has an untried twin.
    bool go_back() {
        has_failed_ = true;
        while (walk_.size() > 0) {
            if (spare_effort_-- == 0) {
                reason += "\nSo many states print alike that not all of them were tried.";
                return false;
            }
            const u32 taken = walk_.run.choices()[walk_.size() - 1];
            walk_.run.truncate(walk_.size() - 1);
            shared_ = std::min(shared_, walk_.size());
            walk_.offer();
            const std::size_t count = walk_.open.size();
            if (count > 0 && take_match((index_of(taken) + count - first_tried()) % count + 1)) return true;
        }
        return false;
    }

    [[nodiscard]] bool is_furthest() const { return !departure || walk_.size() > furthest_.size(); }

    void depart(std::size_t step, const std::string& cause) {
        departure = step;
        reason =
            concat({"The model departs from the trail at step ", step, ": ", cause, cause.ends_with('\n') ? "" : "."});
        if (reason.ends_with('\n')) reason.pop_back();
        furthest_.resize(shared_);
        furthest_.insert(furthest_.end(), walk_.run.choices().begin() + shared_, walk_.run.choices().end());
        shared_ = walk_.size();
    }

    void return_to_furthest() {
        walk_.run.truncate(shared_);
        while (walk_.size() < furthest_.size()) {
            walk_.offer();
            if (furthest_[walk_.size()] >= walk_.offered().found_count)
                throw broken_model("it is not deterministic: it gave another answer when a trail was followed");
            walk_.take(furthest_[walk_.size()]);
        }
        walk_.end = ending::cut_short;
    }

    /// A line's worth of `text`, around the place where it first differs from `other`.
    static std::string excerpt(std::string_view text, std::string_view other = {}) {
        constexpr std::size_t most = 400;
        const auto same = static_cast<std::size_t>(
            std::mismatch(text.begin(), text.end(), other.begin(), other.end()).first - text.begin());
        const std::size_t start = same < most ? 0 : same - most / 4;
        std::string out = start > 0 ? "..." : "";
        append_trail_text(out, text.substr(start, most));
        return text.size() > start + most ? out + "..." : out;
    }

    /// Why no choice matches the next record.
    [[nodiscard]] SEMPER_COLD std::string difference() const {
        constexpr std::size_t max_listed = 8;
        const bool is_start = walk_.size() == 0;
        const trail::record& wanted = way_.records[walk_.size()];
        std::vector<std::string> states;
        std::string actions;
        for (std::size_t i = 0; i < walk_.open.size() && states.size() < max_listed; ++i) {
            const std::string action = is_start ? "" : action_at(walk_.open[i]);
            if (action == wanted.action) states.push_back(state_at(walk_.open[i]));
            if (i <= max_listed) append(actions, {i > 0 ? ", " : "", i < max_listed ? excerpt(action) : "..."});
        }
        if (states.empty())
            return concat(
                {excerpt(wanted.action), " is not enabled; the model offers ", actions.empty() ? "nothing" : actions});
        std::string out = concat({is_start ? "it starts in" : excerpt(wanted.action) + " leads to",
                                  " another state.\n  trail: ", excerpt(wanted.state, states[0]), "\n"});
        for (const std::string& each : states) append(out, {"  model: ", excerpt(each, wanted.state), "\n"});
        return out;
    }

    walk& walk_;
    const trail& way_;
    std::size_t goal_;  // in states
    interner<u64> known_;
    std::size_t spare_effort_;
    mutable std::string unseen_;
    bool has_failed_ = false;
    u32 loop_start_ = none, loop_end_ = none;
    std::vector<u32> furthest_;
    std::size_t shared_ = 0;  // how many choices the walk has in common with `furthest_`
};

}  // namespace semper::detail
