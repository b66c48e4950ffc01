// Reads the Aldebaran format: a line `des (initial, transitions, states)`, then a line `(from, label, to)` for each
// transition. A label is all between the line's first and last comma, less its quotes, so it may hold commas and
// quotes.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/counting_sort.hpp>
#include <semper/core/scanning.hpp>
#include <semper/core/text.hpp>
#include <semper/io/text_file.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/model/lts.hpp>

#include <algorithm>
#include <charconv>
#include <memory>
#include <string_view>
#include <vector>

namespace semper::detail {

/// CADP calls the silent action `i`, and mCRL2 calls it `tau`.
inline bool is_silent_in_aut(std::string_view label) { return label == "i" || label == "tau"; }

class aut_reader {
public:
    explicit aut_reader(std::string_view text) : text_(text), next_(content_start(title, text)) {}

    SEMPER_COLD lts read() {
        if (!next_line() || !rest_.starts_with("des"))
            fail({"expected the header, des (initial, transitions, states)"});
        rest_.remove_prefix(3);
        expect('(');
        const u32 initial = number("the initial state");
        expect(',');
        const u32 promised = number("the number of transitions");
        expect(',');
        states_ = number("the number of states");
        close();
        table_->initial.push_back(checked(initial));

        while (next_line()) {
            if (sources_.size() == promised)
                fail({"the header has ", counted(promised, "transition"), ", but more follow"});
            read_transition();
        }
        if (sources_.size() < promised)
            fail({"the header has ", counted(promised, "transition"), ", but the text ends after ", sources_.size()});
        if (states_ > text_.size() + 65536) renumber();
        group_by_source();
        return lts(table_);
    }

private:
    static constexpr std::string_view title = "the Aldebaran text";

    [[noreturn]] SEMPER_COLD void fail(std::initializer_list<piece> cause) const {
        refuse_text(title, std::max<std::size_t>(line_, 1), static_cast<std::size_t>(rest_.data() - text_.data()),
                    cause);
    }

    /// Goes to the next line that is not blank.
    bool next_line() {
        while (next_ < text_.size()) {
            rest_ = trimmed(take_line(text_, next_));
            ++line_;
            if (!rest_.empty()) return true;
        }
        return false;
    }

    void expect(char wanted) {
        rest_ = trimmed(rest_);
        if (!rest_.starts_with(wanted))
            fail({"expected `", std::string_view(&wanted, 1), "`",
                  rest_.find('/') < rest_.find('"') ? "; probabilities are not supported" : ""});
        rest_ = trimmed(rest_.substr(1));
    }

    void close() {
        expect(')');
        if (!rest_.empty()) fail({"expected the end of the line after `)`"});
    }

    u32 number(const char* what) {
        u32 value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error == std::errc::result_out_of_range) fail({what, " is above 4,294,967,295"});
        if (error != std::errc{}) fail({"expected ", what, ", in digits"});
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return value;
    }

    [[nodiscard]] u32 checked(u32 state) const {
        if (state >= states_)
            fail({"there is no state ", state, ": the header has ", counted(states_, "state"), ", counted from 0"});
        return state;
    }

    void read_transition() {
        expect('(');
        sources_.push_back(checked(number("the source state")));
        expect(',');
        const std::size_t comma = rest_.rfind(',');
        if (comma == std::string_view::npos) fail({"expected a label, a comma and the target state"});
        std::string_view label = trimmed(rest_.substr(0, comma));
        if (label.starts_with('"') != label.ends_with('"') || label == "\"")
            fail({"the label has only one of its quotes"});
        if (label.starts_with('"')) label = label.substr(1, label.size() - 2);
        if (label.empty()) fail({"the label is empty"});
        rest_ = trimmed(rest_.substr(comma + 1));
        table_->arrows.push_back({action_for(label), checked(number("the target state"))});
        close();
    }

    u32 action_for(std::string_view label) {
        if (is_silent_in_aut(label)) return 0;
        const u32 name = names_.add(label);
        if (name == table_->action_names.size()) table_->action_names.emplace_back(label);
        return 2 * (name + 1);
    }

    /// Keeps only the states that are mentioned, in their order, so that memory follows the text and not its header.
    void renumber() {
        std::vector<u32> used = sources_;
        used.push_back(table_->initial[0]);
        for (const lts_table::arrow each : table_->arrows) used.push_back(each.target);
        std::sort(used.begin(), used.end());
        used.erase(std::unique(used.begin(), used.end()), used.end());
        const auto shift = [&](u32& state) {
            state = static_cast<u32>(std::lower_bound(used.begin(), used.end(), state) - used.begin());
        };
        shift(table_->initial[0]);
        for (u32& source : sources_) shift(source);
        for (lts_table::arrow& each : table_->arrows) shift(each.target);
        states_ = static_cast<u32>(used.size());
    }

    void group_by_source() {
        std::vector<lts_table::arrow> grouped(sources_.size());
        table_->starts = sort_by_key(states_, sources_, [&](u32 from, u32 to) { grouped[to] = table_->arrows[from]; });
        table_->arrows.swap(grouped);
    }

    std::string_view text_, rest_ = text_.substr(0, 0);  // what is left of the line
    std::size_t next_, line_ = 0;
    u32 states_ = 0;
    std::shared_ptr<lts_table> table_ = std::make_shared<lts_table>();
    std::vector<u32> sources_;
    name_table names_;
};

}  // namespace semper::detail
