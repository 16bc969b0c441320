cmake_minimum_required(VERSION 3.25...4.0)

file(READ include/rill/core/version.hpp version_header)
string(REGEX MATCH "MAJOR ([0-9]+).*MINOR ([0-9]+).*PATCH ([0-9]+)" _ "${version_header}")
project(rill
  VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3}
  DESCRIPTION "Safe and fast stream kernels for C++20, on OpenCL"
  LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/rill/core/version.hpp)

option(RILL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RILL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(RILL_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(RILL_INSTALL "Install the headers and the package files" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/RillDependencies.cmake)
include(cmake/RillCompiled.cmake)
if(rill_missing)
  message(FATAL_ERROR "${rill_missing}")
endif()

add_library(rill INTERFACE)
add_library(rill::rill ALIAS rill)
target_compile_features(rill INTERFACE cxx_std_20)
target_include_directories(rill INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rill INTERFACE rill::dependencies)

rill_add_compiled_library("${PROJECT_SOURCE_DIR}/include")

if(RILL_INSTALL)
  include(cmake/RillInstall.cmake)
endif()

if(RILL_BUILD_TESTS OR RILL_BUILD_EXAMPLES OR RILL_BUILD_BENCHMARKS)
  enable_testing()
  include(cmake/RillPrograms.cmake)
endif()
if(RILL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(RILL_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(RILL_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
