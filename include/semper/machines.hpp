// Transition systems, machines and processes, and the listing of a model's runs, with all of <semper/semper.hpp>.
#pragma once

#include <semper/check/executions.hpp>
#include <semper/check/neighbours.hpp>
#include <semper/model/mealy.hpp>
#include <semper/model/process.hpp>
#include <semper/model/state_machine.hpp>
#include <semper/model/transition_system.hpp>
#include <semper/semper.hpp>
