# Passes if `compiler` refuses `source` with the message that the file's first line gives after "// error: ".
cmake_minimum_required(VERSION 4.4)

file(READ "${source}" text)
if(NOT text MATCHES "^// error: ([^\r\n]*[^ \r\n])")
    message(FATAL_ERROR "${source} must start with a line \"// error: TEXT\".")
endif()
set(expected "${CMAKE_MATCH_1}")

separate_arguments(flags NATIVE_COMMAND "${flags}")
list(TRANSFORM definitions PREPEND -D)
list(TRANSFORM includes PREPEND -I)
if(EXISTS "${precompiled}")
    list(APPEND flags -include "${precompiled}")
endif()
execute_process(COMMAND "${compiler}" -std=c++${standard} -fsyntax-only ${flags} ${definitions} ${includes} "${source}"
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(status EQUAL 0)
    message(FATAL_ERROR "${source} compiles, but must be refused with: ${expected}")
endif()

# Compilers quote the source beside a margin ("  12 | "), and a message that is merely quoted was not given.
string(REGEX REPLACE "\n *[0-9]* \\| [^\n]*" "" messages "${output}")
string(FIND "${messages}" "${expected}" found)
if(found EQUAL -1)
    message(NOTICE "${output}")
    message(FATAL_ERROR "${source} is refused, but not with: ${expected}")
endif()
