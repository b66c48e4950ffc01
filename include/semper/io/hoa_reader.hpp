// Reads a generalised Büchi automaton in the format of Babiak et al., "The Hanoi omega-automata format" (2015).
//
// Counts in the header are only compared with what follows, so time and memory go with the length of the text.
#pragma once

#include <semper/core/base.hpp>
#include <semper/io/hoa_conditions.hpp>
#include <semper/io/hoa_tokens.hpp>
#include <semper/logic/automaton_table.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/logic/parse.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semper::detail {

class hoa_reader {
public:
    hoa_reader(std::string_view text, std::shared_ptr<const declared_names> names)
        : in_(text), labels_(in_, table_.labels), acceptance_(in_), names_(std::move(names)) {}

    SEMPER_COLD automaton_table read() {
        in_.require("HOA:");
        if (!in_.take("v1") && !in_.take("v1.1")) in_.expected("the version `v1`");
        headers_.add("HOA:");
        while (in_.is(kind::header)) header();
        if (!in_.is("--BODY--")) in_.expected("a header item or `--BODY--`");
        if (headers_.find("Acceptance:") == none) in_.fail({"the header has no `Acceptance:`"});
        if (acceptance_.refused_at != std::string::npos)
            in_.fail_at(acceptance_.refused_at,
                        {acceptance_.name.empty() ? "this acceptance condition" : acceptance_.name,
                         acceptance_.name.empty() ? ", with `Fin` or `|`," : " acceptance",
                         " is not supported, only Buchi and generalized-Buchi; Spot's `autfilt --gba` converts it"});
        labels_.set_propositions(static_cast<u32>(table_.inputs.size()));
        table_.sets = acceptance_.sets();
        in_.advance();
        while (in_.take("State:")) state();
        if (!in_.is("--END--")) in_.expected("an edge, `State:` or `--END--`");
        count_states();
        in_.advance();
        if (in_.is("HOA:")) in_.fail({"a second automaton starts here; give one at a time"});
        if (!in_.is(kind::end)) in_.expected("nothing after `--END--`");
        return std::move(table_);
    }

private:
    using kind = hoa_tokens::kind;
    struct mention {
        u32 state;
        std::size_t position;
    };

    SEMPER_COLD void header() {
        const std::string_view name = in_.text();
        if (name == "State:") in_.expected("`--BODY--`");
        const bool is_single = name == "HOA:" || name == "States:" || name == "AP:" || name == "Acceptance:";
        if (is_single && headers_.find(name) != none) in_.fail({"the header has `", name, "` twice"});
        if (!is_single && name != "Start:" && name != "Alias:" && name[0] >= 'A' && name[0] <= 'Z')
            in_.fail({"the header item `", name, "` is unknown, and its capital letter says that it matters"});
        headers_.add(in_.advance());
        if (name == "States:") declared_ = in_.number("the number of states");
        else if (name == "Start:") table_.initial.push_back(target());
        else if (name == "AP:") propositions();
        else if (name == "Alias:") labels_.define_alias();
        else if (name == "Acceptance:") acceptance_.read();
        else if (name == "name:") table_.name = in_.string();
        else
            while (in_.is(kind::number) || in_.is(kind::string) || in_.is(kind::identifier) || in_.is("!")) {
                const std::string_view value = in_.advance();
                if (name == "acc-name:" && acceptance_.name.empty()) acceptance_.name = value;
            }
    }

    /// A name is any text. It is read as a formula only when the automaton meets a model.
    SEMPER_COLD void propositions() {
        const std::size_t position = in_.position();
        const u32 count = in_.number("the number of propositions");
        for (name_table seen; in_.is(kind::string);) {
            const std::string name = in_.string();
            if (seen.add(name) != table_.inputs.size())
                in_.fail_at(position, {"the proposition \"", name, "\" is declared twice"});
            const std::shared_ptr<node> test = new_node(
                op::deferred, {make_node(share(new spelled_atom(atom::kind::state, name, atom::form::word, nullptr)))});
            test->text = std::make_shared<unbound_text>(name, names_);
            table_.inputs.push_back({test, true, name});
        }
        if (table_.inputs.size() != count)
            in_.fail_at(position, {"`AP:` declares ", count, ", but has ", counted(table_.inputs.size(), "name"),
                                   " in double quotes"});
    }

    u32 state_number() {
        const std::size_t position = in_.position();
        const u32 number = in_.number("the number of a state");
        if (highest_.state == none || number > highest_.state) highest_ = {number, position};
        return number;
    }

    u32 target() {
        const u32 number = state_number();
        if (in_.is("&")) in_.fail({"alternating automata, with `&` between states, are not supported"});
        return number;
    }

    SEMPER_COLD void state() {
        const std::size_t position = in_.position(), first = table_.edges.size();
        const u32 own_label = labels_.label(), source = state_number();
        listed_.push_back({source, position});
        if (in_.is(kind::string)) in_.advance();
        const u64 own_sets = acceptance_.signature();
        const bool is_explicit = in_.is("[");
        while (in_.is("[") || in_.is(kind::number)) {
            if (in_.is("[") && own_label != none) in_.fail({"this edge has a label, and so has its state"});
            if (in_.is("[") != is_explicit) in_.fail({"some edges of this state have labels, and some have none"});
            const u32 label = is_explicit ? labels_.label() : own_label, to = target();
            table_.edges.push_back({source, label, to, acceptance_.marks(own_sets | acceptance_.signature())});
        }
        const std::size_t count = table_.edges.size() - first, atoms = table_.inputs.size();
        if (is_explicit || own_label != none || count == 0) return;
        if (atoms >= 32 || count != std::size_t{1} << atoms)
            in_.fail_at(position, {"this state has ", counted(count, "edge"),
                                   " with no label, but implicit labels need 2^", atoms});
        for (std::size_t i = 0; i < count; ++i) table_.edges[first + i].label = labels_.implicit(i);
    }

    /// Each state is listed once. So a file that has lost some lines is not taken for a smaller automaton.
    SEMPER_COLD void count_states() {
        if (highest_.state != none && highest_.state >= declared_)
            in_.fail_at(highest_.position,
                        {"there is no state ", highest_.state, ", as `States:` declares ", declared_});
        std::vector<bool> is_listed(listed_.size() + 1);
        for (const mention& each : listed_) {
            if (each.state >= listed_.size()) continue;
            if (is_listed[each.state]) in_.fail_at(each.position, {"state ", each.state, " is listed twice"});
            is_listed[each.state] = true;
        }
        u32 missing = 0;
        while (is_listed[missing]) ++missing;
        const u32 count = declared_ != none ? declared_ : highest_.state + 1;
        if (missing < count) in_.fail({"the body has no `State: ", missing, "`, of ", counted(count, "state")});
        table_.marks.resize(count);
    }

    hoa_tokens in_;
    automaton_table table_;
    hoa_labels labels_;
    hoa_acceptance acceptance_;
    std::shared_ptr<const declared_names> names_;
    name_table headers_;
    std::vector<mention> listed_;
    mention highest_{none, 0};
    u32 declared_ = none;
};

}  // namespace semper::detail
