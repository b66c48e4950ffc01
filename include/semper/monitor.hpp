// Monitors for running code and recorded logs, and a tracer that records threads for them.
#pragma once

#include <semper/logic/operators.hpp>
#include <semper/logic/parse.hpp>
#include <semper/logic/regex.hpp>
#include <semper/run/keyed_monitor.hpp>
#include <semper/run/monitor.hpp>
#include <semper/run/tracer.hpp>
