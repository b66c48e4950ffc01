// The monitor of a regular expression: the subset construction of Rabin and Scott (1959), with the states from which
// only one verdict can be reached put together. The table can be exponential in the expression.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/interner.hpp>
#include <semper/logic/ltl_table.hpp>
#include <semper/logic/regex_nfa.hpp>
#include <semper/run/monitor_letters.hpp>
#include <semper/run/monitor_table.hpp>
#include <semper/search/digraph.hpp>
#include <semper/search/fixed_point.hpp>

#include <vector>

namespace semper::detail {

enum class matching : u8 {
    whole_run,   ///< The run's events must match.
    bad_prefix,  ///< No prefix of the run may match.
};

class regex_monitor_builder {
public:
    /// Throws `limit_reached` past `most` cells.
    SEMPER_COLD regex_monitor_builder(const regex_nfa& nfa, matching how, atom_facts& facts, std::size_t most,
                                      budget& payer)
        : nfa_(nfa), is_bad_(how == matching::bad_prefix), repeats_(is_bad_ && facts.how() == reading::steps),
          guards_(payer), letters_(list_guards(), facts, most / 4), most_(most), sets_(payer), scratch_(payer),
          marks_(payer, nfa.states.size(), 0), graph_(payer) {}

    SEMPER_COLD monitor_table build() {
        scratch_.push(0);
        sets_.intern(scratch_);
        buffer<u32> endings(guards_.payer());
        for (u32 set = 0; set < sets_.size(); ++set) {
            limit_cells(sets_.size(), letters_, most_);
            const bool is_final = is_bad_ && accepts(sets_[set]);
            for (u32 letter = 0; letter < letters_.live; ++letter)
                graph_.targets.push_back(is_final ? set : successor(set, letter));
            graph_.out.push_back({set * letters_.live, graph_.targets.count()});
            for (u32 letter = letters_.live; letter < letters_.size(); ++letter)
                endings.push_back(matches_at_end(set, letter) != is_bad_ ? monitor_table::satisfied
                                                                         : monitor_table::violated);
        }

        const u32 end_count = letters_.size() - letters_.live;
        const buffer<u32> rows = number_rows(endings, end_count);
        monitor_table table(letters_);
        table.start = rows[0] * table.width;
        for (u32 set = 0; set < sets_.size(); ++set) {
            if (rows[set] < monitor_table::first_open) continue;
            for (u32 edge = graph_.out[set].first; edge < graph_.out[set].last; ++edge)
                table.add(rows[graph_.targets[edge]]);
            for (u32 i = 0; i < end_count; ++i) table.add(endings[set * end_count + i]);
        }
        return table;
    }

private:
    std::vector<node_ptr> list_guards() {
        interner<u64> seen(guards_.payer());
        std::vector<node_ptr> conditions;
        for (const regex_nfa::state& each : nfa_.states) {
            guards_.push_back(each.guard ? 1 + number_of(seen, each.guard.get()) : 0);
            if (guards_.back() > conditions.size()) push(conditions, each.guard);
        }
        return conditions;
    }

    [[nodiscard]] bool accepts(std::span<const u32> states) const {
        bool found = false;
        for (const u32 state : states) found = found || nfa_.states[state].accepts;
        return found;
    }

    /// Adds to `scratch_` the unmarked successors of `state`, and marks them.
    void follow(u32 state, u32 letter) {
        const truth* values = letters_[letter].data();
        for (const u32 target : nfa_.states[state].targets) {
            if (marks_[target] == stamp_ || values[guards_[target]] == truth::no) continue;
            marks_[target] = stamp_;
            scratch_.push(target);
        }
    }

    SEMPER_SHARED void follow_set(u32 set, u32 letter) {
        scratch_.clear();
        ++stamp_;
        for (const u32 state : sets_[set]) follow(state, letter);
    }

    u32 successor(u32 set, u32 letter) {
        follow_set(set, letter);
        scratch_.make_set(0);
        return sets_.intern(scratch_);
    }

    /// A bad prefix of a model's run may reach into the repetitions of its last state.
    bool matches_at_end(u32 set, u32 letter) {
        if (accepts(sets_[set])) return true;
        if (!repeats_) return false;
        follow_set(set, letter);
        for (std::size_t done = 0; done < scratch_.size();) follow(scratch_[done++], letter);
        return accepts(scratch_);
    }

    SEMPER_COLD buffer<u32> number_rows(const buffer<u32>& endings, u32 end_count) {
        node_set reaches[2] = {graph_.no_nodes(), graph_.no_nodes()};  // by verdict
        for (u32 i = 0; i < endings.size(); ++i) add(reaches[endings[i]], i / end_count);
        // Where every end makes a bad prefix, a run may still avoid one by never ending.
        node_set all = graph_.no_nodes();
        complement(all, graph_.size());
        if (repeats_) {
            node_set doomed = graph_.no_nodes();
            for (u32 set = 0; set < sets_.size(); ++set)
                if (accepts(sets_[set])) add(doomed, set);
            spread(graph_, doomed, copy_of(all), successors::all);
            complement(doomed, graph_.size());
            unite(reaches[monitor_table::satisfied], doomed);
        }
        for (node_set& each : reaches) spread(graph_, each, copy_of(all), successors::some);

        buffer<u32> rows(guards_.payer());
        for (u32 set = 0, open = monitor_table::first_open; set < sets_.size(); ++set)
            rows.push_back(!has(reaches[monitor_table::satisfied], set)  ? monitor_table::violated
                           : !has(reaches[monitor_table::violated], set) ? monitor_table::satisfied
                                                                         : open++);
        return rows;
    }

    const regex_nfa& nfa_;
    bool is_bad_, repeats_;
    buffer<u32> guards_;  // by state, the place of its guard in a letter
    monitor_letters letters_;
    std::size_t most_;
    interner<u32> sets_;
    number_stack scratch_;
    buffer<u32> marks_;
    u32 stamp_ = 0;
    digraph graph_;
};

}  // namespace semper::detail
