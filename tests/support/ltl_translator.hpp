// All that a translation needs, in one object.
#pragma once

#include <semper/logic/automaton.hpp>

#include <vector>

struct ltl_translator {
    using move = semper::detail::automaton::move;

    semper::options limits;
    semper::detail::budget payer{limits};
    semper::detail::ltl formulas{payer};
    semper::detail::automaton automaton{formulas, payer};

    std::vector<move> moves(semper::detail::u32 state, const std::vector<semper::detail::truth>& letter) {
        semper::detail::buffer<move> out(payer);
        automaton.moves(state, letter.data(), out);
        return {out.begin(), out.end()};
    }
};
