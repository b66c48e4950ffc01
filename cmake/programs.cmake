# How the project's own tests, examples and benchmarks are compiled.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wpedantic)
# A failed assertion names its file from the project's root, so that its output is the same in every checkout.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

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
    set(${result} "${names}" PARENT_SCOPE)
endfunction()
