# How the project's own tests, examples and benchmarks are compiled.
set(CMAKE_CXX_STANDARD 20 CACHE STRING "The standard of C++ for the tests, examples and benchmarks")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wpedantic)
# Clang warns of Debian's doctest, which includes <ciso646> and uses __COUNTER__.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-cpp;-Wno-c2y-extensions>")
# A failed assertion names its file from the project's root, so that its output is the same in every checkout.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold semper_has_mold)
if(semper_has_mold)
    set(CMAKE_LINKER_TYPE MOLD)
endif()

set(SEMPER_ONLY "." CACHE STRING "A regular expression: only the programs and tests whose names match it are built")

# semper_add_program(TARGET SOURCE [LIBRARY...])
function(semper_add_program target source)
    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE semper::semper ${ARGN})
endfunction()

# Sets `result` to the files that match `pattern` in the current folder, without their extension .cpp.
# `mode` is GLOB, or GLOB_RECURSE to look in its subfolders too.
function(semper_find_sources result mode pattern)
    file(${mode} names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${pattern}")
    list(TRANSFORM names REPLACE "\\.cpp$" "")
    list(FILTER names INCLUDE REGEX "${SEMPER_ONLY}")
    set(${result} "${names}" PARENT_SCOPE)
endfunction()
