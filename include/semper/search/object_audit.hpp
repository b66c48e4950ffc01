// Guards against what a real object hides from its observers, such as a count of failed attempts.
//
// The ordinary audit sees one call beyond each representative. This one goes on from objects that the search dropped:
// through all short sequences of calls; through every object whose bytes differ, if any did; and on random walks that
// favour a few calls, for what lies behind pointers. It follows refused calls too, which should have changed nothing.
// Where the search works on copies, these sequences are also played on one object, which must behave as they did.
// If the objects whose bytes differ do not come to an end, nothing is proved.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/codec.hpp>
#include <semper/core/interner.hpp>
#include <semper/core/statement_list.hpp>
#include <semper/core/text.hpp>
#include <semper/search/audit.hpp>
#include <semper/search/audit_effort.hpp>
#include <semper/search/conditions.hpp>
#include <semper/search/route.hpp>
#include <semper/search/space.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace semper::detail {

/// The model of an object, or one that restricts or renames its calls.
template <class Model>
concept has_real_objects = requires(const typename Model::state& s) { plan_behind(s); };

template <class Model>
class object_audit final : public auditor {
    using state = typename Model::state;
    using plan_type = std::remove_cvref_t<decltype(plan_behind(std::declval<const state&>()))>;

public:
    object_audit(space& erased, conditions& tests)
        : space_(erased), tests_(tests), basic_(erased, tests), one_(erased.make_bench()), other_(erased.make_bench()),
          first_(initial_object()), plan_(plan_behind(first_)),
          reads_bytes_(!plan_.is_seen_whole && !plan_.rules.ignores_hidden_state &&
                       !has_custom_identity<typename plan_type::type>) {
        for (const auto& method : plan_.rules.methods)
            for (const auto& each : method.calls) calls_.push_back(each);
        effort_ = audit_effort(calls_.size());
        if (effort_.is_thinned()) take_methods_in_turn();
    }

    /// Only the objects that the search drops in favour of another need comparing.
    void compare(const bench& on, bool thoroughly) override {
        for (std::size_t i = 0; reads_bytes_ && i < on.source_count; ++i)
            hides_ = hides_ || plan_.refusal_writes(on.sources.as<state>()[i]);
        one_.found.clear();
        for (std::size_t i = 0; i < on.found_count; ++i) {
            space_.load(on.images, i, 1, other_);
            const state &real = on.found.as<state>()[i], &kept = *other_.sources.as<state>();
            if (plan_.is_one_object(real, kept)) continue;
            if (!effort_.is_thinned() || effort_.picks(on, i, thoroughly) || differs_at_a_glance(real, other_)) {
                if (thoroughly && on.keeps_actions && i < on.actions.size()) compare_after(real, on.actions[i]);
                else one_.found.push_back(&real);
                if (effort_.is_thinned()) compare_gathered(true);
            }
            hides_ = hides_ || (reads_bytes_ && plan_.fingerprint(real) != plan_.fingerprint(kept));
        }
        compare_gathered(thoroughly);
    }

    SEMPER_COLD void walk(std::size_t steps) override {
        if (plan_.is_seen_whole) return;
        try {
            if (hides_) spread(true, effort_.share_of(20'000) + 8 * space_.payer().stats.states);
            spread(false, effort_.sample_of(steps / 2));
            wander(2 * steps);
        } catch (...) {
            std::string cause = current_cause(space_.payer());
            append(cause, {"\nThe audit got there by these calls:\n"});
            append_path(cause);
            cause.pop_back();
            throw fault{cause, 0, route(space_.payer())};
        }
    }

private:
    struct visit {
        typename plan_type::outcome made;  // has its object until that has been dealt with
        std::size_t parent, call, depth, times = 1;
        std::size_t classes = 0;  // among the visits up to this one, where those go by bytes
    };

    /// The audit will not get far down the list, and the arguments of one method must not crowd out the others.
    SEMPER_COLD void take_methods_in_turn() {
        auto next = calls_.begin();
        for (const auto& method : plan_.rules.methods)
            if (!method.calls.empty()) *next++ = method.calls[0];
        for (const auto& method : plan_.rules.methods)
            for (std::size_t i = 1; i < method.calls.size(); ++i) *next++ = method.calls[i];
    }

    void compare_gathered(bool thoroughly) {
        one_.found_count = one_.found.size();
        if (one_.found_count == 0) return;
        space_.encode(one_);
        basic_.compare(one_, thoroughly);
        one_.found.clear();
    }

    /// Whether a condition that needs no call tells `real` from the source of `kept`.
    bool differs_at_a_glance(const state& real, const bench& kept) {
        one_.sources.clear();
        one_.sources.push_back(&real);
        for (u32 c = 0; c < tests_.size(); ++c)
            if (!tests_[c].has_successor_atom && tests_.evaluate(c, one_, 1) != tests_.evaluate(c, kept, 1))
                return true;
        return false;
    }

    state initial_object() {
        space_.start(one_);
        return *one_.found.as<state>();
    }

    /// Whether the model has a transition between two objects. One that restricts the calls may not.
    bool is_offered(const state& from, const state& to) {
        if constexpr (requires { typename Model::offers_every_call; }) return true;
        other_.sources.clear();
        other_.sources.push_back(&from);
        other_.source_count = 1;
        space_.expand(other_);
        for (u32 i = 0; i < other_.found_count; ++i)
            if (!other_.is_cut(i) && detail::same(other_.found.as<state>()[i], to)) return true;
        return false;
    }

    /// Puts an object on `one_`, with its image.
    void take_up(std::size_t number) {
        current_ = number;
        one_.found.clear();
        one_.found.push_back(&*visits_[number].made.next);
        one_.found_count = 1;
        space_.encode(one_);
    }

    /// The longer its past, the more it may take to duplicate an object.
    [[nodiscard]] std::size_t cost(const visit& of) const {
        if (plan_.rules.copy == nullptr) return 1 + of.depth / 8;
        return std::is_trivially_copyable_v<typename plan_type::type> ? 1 : 1 + of.depth / 256;
    }

    /// Makes a call on the object `from`, and says whether that gave another.
    bool extend(std::size_t from, std::size_t call, bool keeps_refused) {
        current_ = from;
        auto made = plan_.attempt(*visits_[from].made.next, calls_[call], keeps_refused);
        if (!made.next || (!made.is_refused && !is_offered(*visits_[from].made.next, *made.next))) return false;
        visits_.push_back({made, from, call, visits_[from].depth + 1});
        return true;
    }

    void restart() {
        visits_.clear();
        current_ = 0;
        visits_.push_back({{{}, first_}, 0, 0, 0});
    }

    /// Breadth-first, at the cost of about `allowance` objects. `by_bytes` leaves out those that look like another.
    void spread(bool by_bytes, std::size_t allowance) {
        interner<u64> classes(space_.payer()), objects(space_.payer());
        const auto is_last_new = [&] {
            take_up(visits_.size() - 1);
            const u32 known = objects.size();
            const u64 key[] = {classes.intern(one_.images[0]), plan_.fingerprint(*visits_.back().made.next)};
            visits_.back().classes = classes.size();
            return objects.intern(key) == known;
        };
        // A proof may need only a part of the model, and the rest may well be endless.
        const bool needs_all = by_bytes && space_.payer().stats.complete;
        restart();
        if (by_bytes) is_last_new();
        for (std::size_t at = 0, spent = 0; at < visits_.size(); visits_[at++].made.next.reset()) {
            take_up(at);
            spent += cost(visits_[at]);
            const bool is_hopeless = needs_all && effort_.is_thinned() && visits_.size() > allowance && at >= 16;
            if (spent > allowance || is_hopeless) {
                if (needs_all || (by_bytes && at + 1 > 2 * visits_[at].classes))
                    throw limit_reached{limit::hidden_state};
                return;
            }
            basic_.compare(one_, true);
            if (!by_bytes && visits_[at].depth <= 8) play_on_one_object(at);
            for (std::size_t call = 0; call < calls_.size() && visits_.size() <= allowance; ++call)
                if (extend(at, call, by_bytes) && by_bytes && !is_last_new()) visits_.pop_back();
        }
    }

    /// The trace of an error ends before `call`, so the message names that.
    SEMPER_COLD void compare_after(const state& real, const void* call) {
        one_.found.push_back(&real);
        one_.found_count = 1;
        space_.encode(one_);
        try {
            basic_.compare(one_, true);
        } catch (const broken_model& error) {
            throw broken_model(concat({error.cause(), ". The first is the object after one more call, ",
                                       to_text(value_ref{&space_.action_schema(), call})}));
        }
        one_.found.clear();
    }

    /// Each walk favours up to three calls, so that it can build up what the others would reset.
    void wander(std::size_t steps) {
        u64 seed = 0;
        const auto below = [&](std::size_t count) { return static_cast<std::size_t>(mix(mix(++seed)) % count); };
        const std::size_t max_rounds =
            effort_.is_thinned() ? std::max(effort_.sample_of(steps / 16), plan_.rules.methods.size()) : unlimited;
        for (std::size_t round = 0, spent = 0; spent < steps && round < max_rounds; ++round) {
            const std::size_t favoured[] = {round % calls_.size(), below(calls_.size()), below(calls_.size())};
            const std::size_t lap = round / calls_.size(), kinds = 1 + lap % 3;
            const std::size_t length = std::clamp<std::size_t>(steps / 2 / calls_.size() >> (lap == 0 ? 0 : 2), 16,
                                                               plan_.rules.copy == nullptr ? 48 : unlimited);
            const std::size_t approach = lap == 0 ? 0 : below(8);
            restart();
            for (std::size_t i = 0; i < length; ++i) {
                const std::size_t last = visits_.size() - 1;
                spent += cost(visits_[last]);
                const bool strays = i < approach || (lap > 0 && below(16) == 0);
                if (extend(last, strays ? below(calls_.size()) : favoured[below(kinds)], true)) {
                    take_up(last + 1);
                    if (!effort_.is_thinned()) basic_.compare(one_, true);
                } else if (lap == 0) {
                    break;
                }
            }
            if (effort_.is_thinned()) {
                take_up(visits_.size() - 1);
                basic_.compare(one_, true);
            }
            play_on_one_object(visits_.size() - 1);
            if (lap == 0 && visits_.size() > length) persist();
        }
    }

    /// Goes on with the last call, if that seemed to change nothing, and looks only at the end.
    void persist() {
        const std::size_t last = visits_.size() - 1, call = visits_[last].call;
        if (!detail::same(*visits_[last - 1].made.next, *visits_[last].made.next)) return;
        // To compare a rebuilt object is to replay all this for each call.
        const std::size_t affordable = plan_.rules.copy == nullptr ? 32768 / calls_.size() / calls_.size() : unlimited;
        visits_.push_back({{}, last, call, last + 1, std::min<std::size_t>(1024, affordable)});
        current_ = last + 1;
        visits_.back().made.next = plan_.repeat(*visits_[last].made.next, calls_[call], visits_.back().times);
        take_up(last + 1);
        basic_.compare(one_, true);
    }

    /// Finds copies that share state with each other, or leave some behind.
    void play_on_one_object(std::size_t last) {
        if (plan_.rules.copy == nullptr) return;
        const auto object = plan_.rules.make();
        for (const std::size_t at : path_to(last)) plan_.require_like_copy(object, visits_[current_ = at].made);
    }

    [[nodiscard]] std::vector<std::size_t> path_to(std::size_t last) const {
        std::vector<std::size_t> path;
        for (std::size_t at = last; at != 0; at = visits_[at].parent) path.push_back(at);
        std::reverse(path.begin(), path.end());
        return path;
    }

    void append_path(std::string& out) const {
        statement_list code(out);
        for (const std::size_t at : path_to(current_))
            for (std::size_t i = 0; i < visits_[at].times; ++i) code.add(plan_.code_of(*calls_[visits_[at].call]));
        code.flush();
    }

    space& space_;
    conditions& tests_;
    audit<> basic_;
    audit_effort effort_{0};
    bench one_, other_;
    state first_;
    const plan_type& plan_;
    bool reads_bytes_;
    decltype(plan_.rules.methods[0].calls) calls_;
    std::vector<visit> visits_;
    std::size_t current_ = 0;
    bool hides_ = false;  // two objects that count as equal differ in their bytes
};

}  // namespace semper::detail
