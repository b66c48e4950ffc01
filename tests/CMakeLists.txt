# Each *_test.cpp is a test, each file in misuse/ must fail to compile, and the docs must be current.
# The tests in later/ are C++26.
include(../cmake/bundles.cmake)
set(SEMPER_TESTS_PER_PROGRAM 8 CACHE STRING "How many test files are compiled as one; 1 is best while you edit a test")
find_program(python python3 REQUIRED)

semper_find_sources(tests GLOB_RECURSE *_test.cpp)
list(FILTER tests EXCLUDE REGEX "^(explorer|mpi)/")
if(NOT LINUX)
    list(REMOVE_ITEM tests check/no_memory_test)
endif()
list(TRANSFORM tests REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tests})
semper_bundle(sources "${CMAKE_CURRENT_BINARY_DIR}" ${SEMPER_TESTS_PER_PROGRAM} ${tests})

add_custom_target(all_tests)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM target)
    list(FIND sources "${source}" number)
    if(TARGET ${target})
        string(APPEND target _${number})
    endif()
    semper_add_program(${target} "${source}" test_main nlohmann_json::nlohmann_json)
    add_dependencies(all_tests ${target})
    if(source MATCHES "/tests/later/[^/]*$")
        set_target_properties(${target} PROPERTIES CXX_STANDARD 26)
        # Clang warns of what libstdc++ itself uses in <inplace_vector>.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
        target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:semper_engine>)
    else()
        semper_use_precompiled(${target})
    endif()
    target_include_directories(${target} PRIVATE .)
    foreach(file IN LISTS sources_${number})
        cmake_path(RELATIVE_PATH file)
        string(REGEX REPLACE "\\.cpp$" "" name "${file}")
        add_test(NAME ${name} COMMAND ${target} "--source-file=*tests/${file}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[doctest\\] assertions: +0 ")
    endforeach()
endforeach()

if(TARGET no_memory_test)
    target_link_options(no_memory_test PRIVATE LINKER:--wrap=realloc,--wrap=mmap,--wrap=mremap,--wrap=munmap)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
semper_find_sources(misuses GLOB misuse/*.cpp)
foreach(name IN LISTS misuses)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}"
        "-Dcompiler=${CMAKE_CXX_COMPILER}"
        "-Dstandard=${CMAKE_CXX_STANDARD}"
        "-Dflags=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}"
        "-Ddefinitions=$<TARGET_PROPERTY:precompiled,COMPILE_DEFINITIONS>"
        "-Dincludes=${CMAKE_CURRENT_SOURCE_DIR};$<TARGET_PROPERTY:precompiled,INCLUDE_DIRECTORIES>"
        "-Dprecompiled=${semper_precompiled_header}"
        "-Dsource=${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/check_misuse.cmake")
endforeach()

add_test(NAME docs COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_docs.cmake"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

if(TARGET example_coffee_tool)
    add_test(NAME examples/command_line WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
             COMMAND "${python}" tests/run/command_line.py $<TARGET_FILE:example_coffee_tool>)
endif()

# The comparison with Spot needs Spot's tools, so it is built on demand and is no CTest test.
semper_add_program(spot_translate spot/translate.cpp)
target_include_directories(spot_translate PRIVATE .)
target_compile_options(spot_translate PRIVATE -O1)
set_target_properties(spot_translate PROPERTIES EXCLUDE_FROM_ALL ON)
