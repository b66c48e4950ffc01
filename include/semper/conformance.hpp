// Testing real code against a model or an oracle, with all of <semper/machines.hpp>.
#pragma once

#include <semper/machines.hpp>
#include <semper/run/conform.hpp>
#include <semper/run/implementation.hpp>
#include <semper/run/suites.hpp>
