# Passes if `program` exits with `expected_status` and prints what `expected_file` holds, if that file exists.
cmake_minimum_required(VERSION 4.4)

# Hides what differs from run to run or from machine to machine.
function(mask result text)
    string(REGEX REPLACE "[0-9][0-9.,]* (us|ms|s)([,.;)\n])" "TIME\\2" text "${text}")
    string(REGEX REPLACE "[0-9][0-9.,]* (B|KiB|MiB|GiB)([ ,.;)\n])" "MEMORY\\2" text "${text}")
    string(REGEX REPLACE "doctest version is [^\n]*" "VERSION" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

execute_process(COMMAND ${program} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
message(NOTICE "${output}${errors}")
# A sanitizer exits with 1, like an example that fails on purpose.
if(errors MATCHES "Sanitizer|runtime error:")
    message(FATAL_ERROR "A sanitizer found a fault.")
elseif(NOT status STREQUAL expected_status)
    message(FATAL_ERROR "The exit status is ${status}, and should be ${expected_status}.")
endif()

if(EXISTS "${expected_file}")
    file(READ "${expected_file}" expected)
    mask(expected "${expected}")
    mask(actual "${output}")
    if(NOT actual STREQUAL expected)
        message(FATAL_ERROR "The output differs from ${expected_file}. If it is right, keep it with:\n"
                            "  ${program} > ${expected_file}")
    endif()
elseif(NOT status EQUAL 0)
    message(FATAL_ERROR "An example that fails on purpose needs ${expected_file}, to show that it fails as meant.")
endif()
