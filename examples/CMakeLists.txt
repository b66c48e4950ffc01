# Each NAME.cpp is a program and a test. It must print NAME.out, if there is one, and exit with 0.
# NAME_test.cpp is a doctest file. NAME_failing.cpp and NAME_failing_test.cpp show a failure, and must exit with 1.
# So must coffee_tool.cpp, whose command line reports a violated property.
semper_find_sources(examples GLOB *.cpp)
list(REMOVE_ITEM examples distributed)  # needs MPI, so tests/mpi builds it
add_custom_target(all_examples)
foreach(name IN LISTS examples)
    semper_add_program(example_${name} ${name}.cpp nlohmann_json::nlohmann_json)
    add_dependencies(all_examples example_${name})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    # Users copy examples, so none may see a header that it does not include. The demo is built alone, and
    # is ready sooner as it is.
    semper_includes_main_header(is_included "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
    if(is_included AND NOT name STREQUAL "lost_update")
        semper_use_precompiled(example_${name})
    endif()
    if(name MATCHES "_test$")
        target_link_libraries(example_${name} PRIVATE test_main)
    endif()
    set(status 0)
    if(name MATCHES "_failing(_test)?$|^coffee_tool$")
        set(status 1)
    endif()
    add_test(NAME examples/${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND "${CMAKE_COMMAND}"
        "-Dprogram=$<TARGET_FILE:example_${name}>"
        "-Dexpected_status=${status}"
        "-Dexpected_file=${CMAKE_CURRENT_SOURCE_DIR}/${name}.out"
        -P "${PROJECT_SOURCE_DIR}/tests/check_example.cmake")
endforeach()
