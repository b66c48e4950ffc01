// Büchi automata in the Hanoi Omega-Automata format.
#pragma once

#include <semper/io/hoa_reader.hpp>
#include <semper/io/hoa_writer.hpp>
#include <semper/logic/automata.hpp>
#include <semper/logic/parse.hpp>

#include <string>
#include <string_view>

namespace semper {

/// The one automaton in `text`. Throws `parse_error` if it is broken, or is no Büchi or generalised Büchi automaton.
/// Its propositions are text, whose names are looked up when it meets a model.
[[nodiscard]] inline buchi<> parse_hoa(std::string_view text) {
    return buchi<>(detail::hoa_reader(text, nullptr).read());
}

/// The same, and the propositions may use the names that `names` has now.
template <class Model>
[[nodiscard]] buchi<Model> parse_hoa(std::string_view text, const propositions<Model>& names) {
    const detail::node_ptr probe = semper::parse("true", names).template build<Model>();
    return buchi<Model>(
        detail::hoa_reader(text, static_cast<const detail::unbound_text&>(*probe->text).names()).read());
}

template <class Model>
[[nodiscard]] std::string to_hoa(const buchi<Model>& automaton) {
    return detail::hoa_writer(automaton.table()).write();
}

}  // namespace semper
