// Interactive simulation as a dialogue of lines, which needs nothing of the terminal and so works through a pipe too.
#pragma once

#include <semper/core/print.hpp>
#include <semper/core/scanning.hpp>
#include <semper/model/relay.hpp>
#include <semper/run/simulate.hpp>

#include <charconv>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace semper {
namespace detail {

struct dialogue {
    struct entry {
        std::string name, note;
    };

    std::istream& in;
    std::ostream& out;
    random_source random;

    /// Lists the entries, and reads lines until one makes sense. The end of the input stops.
    SEMPER_COLD decision ask(const std::vector<entry>& menu, bool can_undo) {
        std::size_t width = 0;
        for (const entry& each : menu) width = std::max(width, each.name.size() <= 32 ? each.name.size() : 0);
        for (std::size_t i = 0; i < menu.size(); ++i) {
            const std::size_t gap = menu[i].note.empty() ? 0 : 2 + width - std::min(width, menu[i].name.size());
            out << "  [" << i << "] " << menu[i].name << std::string(gap, ' ') << menu[i].note << '\n';
        }
        const std::string prompt =
            concat({menu.empty() ? "" : "a number or a name, r(andom), ", can_undo ? "u(ndo), " : "", "q(uit)> "});
        for (std::string line; std::getline((out << prompt << std::flush, in), line);) {
            line = std::string(trimmed(line));
            if (const std::optional<decision> made = understand(line, menu, can_undo)) return *made;
        }
        out << '\n';
        return decision::stop;
    }

private:
    /// A number comes first, then a command's letter, then an entry's name, and then a command's whole word.
    std::optional<decision> understand(const std::string& line, const std::vector<entry>& menu, bool can_undo) {
        std::size_t number = 0, matches = 0;
        const char* const last = line.data() + line.size();
        if (const auto [end, error] = std::from_chars(line.data(), last, number); end == last && error == std::errc{}) {
            if (number < menu.size()) return number;
        } else if (line != "q" && line != "u" && line != "r") {
            for (std::size_t i = 0; i < menu.size(); ++i)
                if (menu[i].name == line && matches++ == 0) number = i;
        }
        if (matches == 1) return number;
        if (matches > 1) out << "Several choices have that name; give the number.\n";
        else if (line == "q" || line == "quit") return decision::stop;
        else if ((line == "u" || line == "undo") && can_undo) return decision::undo;
        else if ((line == "r" || line == "random") && !menu.empty()) return random.below(menu.size());
        else if (!line.empty()) out << "That is no choice here.\n";
        return std::nullopt;
    }
};

}  // namespace detail

/// A run whose steps a person chooses. At its end they may still undo. So they may where the model throws.
template <class Model>
simulation<Model> simulate(const Model& system, std::istream& in, std::ostream& out,
                           const simulation_options& how = {}) {
    const detail::model_schemas types = detail::schemas_of(system);
    const auto view = [&](const typename Model::state& s) { return detail::value_ref{types.state, std::addressof(s)}; };
    detail::dialogue user{in, out, random_source(how.seed)};
    std::vector<detail::dialogue::entry> menu;
    simulator<Model> player(system, how.initial.value_or(0));
    decision next = 0;
    if (!how.initial && player.initial_count() > 1) {
        out << "Initial states:\n";
        for (const auto& [each] : detail::initial_list(system)) menu.push_back({detail::to_text(view(each)), {}});
        next = user.ask(menu, false);
        player.restart(next.choice);
    }
    while (next.what != decision::stop) {
        out << "Step " << player.steps() << ": " << detail::to_text(view(player.state())) << '\n';
        if (player.steps() >= how.steps.value_or(unlimited)) break;
        menu.clear();
        for (const auto& each : player.choices()) {
            const std::string change = detail::changes(view(player.state()), view(each.next));
            menu.push_back({detail::to_text({types.action, std::addressof(each.action)}),
                            change.empty() ? "(no change)" : change});
        }
        if (player.end() == ending::deadlock) menu.clear();
        if (menu.empty()) out << detail::sentence_for(player.end());
        if (menu.empty() && player.steps() == 0) break;
        next = user.ask(menu, player.steps() > 0);
        if (next.what == decision::undo) player.undo();
        try {
            if (next.what == decision::command::take) player.take(next.choice);
        } catch (const model_error& error) {
            out << error.what() << '\n';
            if (user.ask({}, true).what == decision::stop) throw;
            player.undo();
        }
    }
    return {player.trace(), player.end()};
}

}  // namespace semper
