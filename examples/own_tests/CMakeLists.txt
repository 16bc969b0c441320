# A project of its own, which tests its kernels with Catch2 2.13 or 3 against an installed Rill.
cmake_minimum_required(VERSION 3.25)
project(own_tests CXX)

find_package(rill REQUIRED)
find_package(Catch2 REQUIRED)

add_executable(kernel_tests kernel_tests.cpp)
target_link_libraries(kernel_tests PRIVATE rill::rill)
if(Catch2_VERSION VERSION_LESS 3)
  target_link_libraries(kernel_tests PRIVATE Catch2::Catch2)
  target_compile_definitions(kernel_tests PRIVATE CATCH_CONFIG_MAIN)
else()
  target_link_libraries(kernel_tests PRIVATE Catch2::Catch2WithMain)
endif()

enable_testing()
add_test(NAME kernels COMMAND kernel_tests)
set_tests_properties(kernels PROPERTIES ENVIRONMENT RILL_CHECK=1)
