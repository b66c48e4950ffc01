# Results print in other test frameworks than doctest.
find_package(GTest CONFIG REQUIRED)
find_package(Catch2 2 CONFIG REQUIRED)

semper_add_program(with_gtest gtest.cpp GTest::gtest_main)
semper_add_program(with_catch2 catch2.cpp Catch2::Catch2)
foreach(framework gtest catch2)
    target_include_directories(with_${framework} PRIVATE ..)
    add_test(NAME frameworks/${framework} COMMAND with_${framework})
endforeach()
