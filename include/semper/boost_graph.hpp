// Boost.Graph, both ways: an `explored_graph` is a Boost graph, and `as_model` makes a model of any Boost graph.
#pragma once

#include <semper/io/boost_model.hpp>
#include <semper/io/boost_view.hpp>
#include <semper/semper.hpp>
