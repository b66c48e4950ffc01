# Writes build/tidy/units, the list of sources through which clang-tidy sees every program. Run it from the root.
cmake_minimum_required(VERSION 4.4)
include(cmake/bundles.cmake)

file(GLOB_RECURSE files benchmarks/*.cpp examples/*.cpp tests/*.cpp)
list(FILTER files EXCLUDE REGEX "/tests/misuse/|/node_modules/")
file(REMOVE_RECURSE build/tidy)
semper_bundle(units "${CMAKE_CURRENT_SOURCE_DIR}/build/tidy" 16 ${files})
list(REVERSE units)  # the bundles take longest, so they start first
list(JOIN units "\n" units)
file(WRITE build/tidy/units "${units}\n")
