# Precompiles <semper/semper.hpp> for the tests and examples.
set(CMAKE_PCH_PROLOGUE "")  # CMake's own would make system headers of ours, and so hide their warnings
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(precompiled PUBLIC semper::semper)
target_precompile_headers(precompiled PRIVATE <semper/semper.hpp>)
set(semper_precompiled_header "${PROJECT_BINARY_DIR}/CMakeFiles/precompiled.dir/cmake_pch.hxx")

# Clang can also generate all the header's inline functions once, into this library's object file. So it tests the
# library as header-only, and GCC with the engine compiled once.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(precompiled PRIVATE -fpch-codegen)
    set_source_files_properties("${PROJECT_BINARY_DIR}/precompiled.cpp" PROPERTIES
                                COMPILE_OPTIONS "-Xclang;-building-pch-with-obj")
else()
    semper_compile_once(precompiled)
    target_link_libraries(precompiled INTERFACE semper_engine)
endif()

function(semper_use_precompiled target)
    target_precompile_headers(${target} REUSE_FROM precompiled)
    target_link_libraries(${target} PRIVATE precompiled)
endfunction()

# Sets `result` to whether `file` includes <semper/semper.hpp>, itself or through one of the public headers.
function(semper_includes_main_header result file)
    set(${result} OFF PARENT_SCOPE)
    file(STRINGS "${file}" headers REGEX "^#include <semper/[a-z_]+\\.hpp>")
    list(TRANSFORM headers REPLACE ".*<(.*)>.*" "\\1")
    foreach(header IN LISTS headers)
        semper_includes_main_header(through "${PROJECT_SOURCE_DIR}/include/${header}")
        if(through OR header STREQUAL "semper/semper.hpp")
            set(${result} ON PARENT_SCOPE)
        endif()
    endforeach()
endfunction()
