# Each NAME.cpp is a program. The `bench` preset leaves it in build/bench/benchmarks/NAME.
semper_find_sources(benchmarks GLOB *.cpp)
foreach(name IN LISTS benchmarks)
    semper_add_program(benchmark_${name} ${name}.cpp)
    set_target_properties(benchmark_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
