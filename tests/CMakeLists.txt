# Each folder here is one Catch2 program, test_<folder>, unless it has a CMakeLists.txt of its own.

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND OR Catch2_VERSION VERSION_LESS 2.13)
  message(FATAL_ERROR "The tests need Catch2 2.13 or 3 (Debian and Ubuntu: catch2). "
                      "To install Rill without them, pass -DRILL_BUILD_TESTS=OFF.")
endif()

set(RILL_TEST_TAG "" CACHE STRING "Build and run only the tests with this Catch2 tag, given without brackets")

add_library(rill_catch INTERFACE)
target_include_directories(rill_catch INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(rill_catch INTERFACE Catch2::Catch2)

add_library(rill_test_main OBJECT support/main.cpp)
target_link_libraries(rill_test_main PUBLIC rill_catch)

rill_add_precompiled(rill_test_precompiled "${CMAKE_CURRENT_SOURCE_DIR}/support/precompiled.hpp"
  rill_catch rill::compiled)

add_custom_target(catch_tests)

# rill_add_tests(<name> <source>...)
# The program test_<name>, and a CTest entry <name>/<file> for each source that has tests, with the labels
# <name> and catch.
function(rill_add_tests name)
  set(sources ${ARGN})
  set(with_cases "")
  foreach(source IN LISTS ARGN)
    file(READ "${source}" text)
    if(NOT text MATCHES "TEST_CASE|SCENARIO")
      continue()
    elseif(RILL_TEST_TAG AND NOT text MATCHES "\\[${RILL_TEST_TAG}\\]")
      list(REMOVE_ITEM sources "${source}")
    else()
      list(APPEND with_cases "${source}")
    endif()
  endforeach()
  if(NOT with_cases)
    # The caller may go on to set up the target, so it exists but is not built.
    rill_add_program(test_${name} SOURCES ${ARGN} LIBRARIES rill_test_main rill::compiled)
    if(TARGET test_${name})
      set_target_properties(test_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    return()
  endif()

  rill_add_program(test_${name} SOURCES ${sources}
    LIBRARIES rill_test_main rill::compiled PRECOMPILED rill_test_precompiled)
  if(NOT TARGET test_${name})
    return()
  endif()
  add_dependencies(catch_tests test_${name})
  foreach(source IN LISTS with_cases)
    cmake_path(GET source STEM stem)
    rill_add_ctest(${name}/${stem} "${name};catch" $<TARGET_FILE:test_${name}>
      --filenames-as-tags "[#${stem}]$<$<BOOL:${RILL_TEST_TAG}>:[${RILL_TEST_TAG}]>~[.]")
  endforeach()
endfunction()

rill_list_folders(folders support)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  elseif(sources)
    rill_add_tests(${folder} ${sources})
  endif()
endforeach()
