// Modelling, checking, and tests on random runs.
#pragma once

#include <semper/run/random.hpp>
#include <semper/run/random_inputs.hpp>
#include <semper/run/random_result.hpp>
#include <semper/run/random_test.hpp>
#include <semper/semper.hpp>
