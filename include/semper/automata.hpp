// Automata as properties, the translation of LTL, and questions about formulas. It includes <semper/semper.hpp>.
#pragma once

#include <semper/check/answer.hpp>
#include <semper/check/automaton_property.hpp>
#include <semper/check/questions.hpp>
#include <semper/logic/automata.hpp>
#include <semper/logic/regex.hpp>
#include <semper/model/automaton_product.hpp>
#include <semper/semper.hpp>
