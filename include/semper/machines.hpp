// Transition systems and machines, with all of <semper/semper.hpp>.
#pragma once

#include <semper/model/state_machine.hpp>
#include <semper/model/transition_system.hpp>
#include <semper/semper.hpp>
