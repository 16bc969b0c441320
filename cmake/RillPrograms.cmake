# What the project's own tests, examples and benchmarks share.

include(${CMAKE_CURRENT_LIST_DIR}/RillOptional.cmake)

option(RILL_WERROR "Make warnings errors" OFF)
option(RILL_PRECOMPILE "Use precompiled headers for the tests and examples" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(RILL_BUILD_BENCHMARKS AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(rill_warnings -Wall -Wextra $<$<BOOL:${RILL_WERROR}>:-Werror>)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${rill_warnings}>")
  target_compile_options(rill_compiled PRIVATE ${rill_warnings} -Wconversion)
endif()
set_target_properties(rill_compiled PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)

# A target that holds only a precompiled `header`, for the PRECOMPILED argument of rill_add_program.
function(rill_add_precompiled target header)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  if(RILL_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE "${header}")
  endif()
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

# rill_add_program(<target> SOURCES <file>... [LIBRARIES <target>...] [PRECOMPILED <target>])
# Defines no target if a source includes an optional library that is missing.
function(rill_add_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRECOMPILED" "SOURCES;LIBRARIES")
  rill_find_optional(optional missing ${arg_SOURCES})
  if(missing)
    # scripts/common.sh reads this line, and installs the packages.
    list(JOIN missing " " missing)
    message(STATUS "Leaving out ${target}, which needs ${missing}")
    return()
  endif()

  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} ${optional})
  if(arg_PRECOMPILED AND RILL_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM ${arg_PRECOMPILED})
  endif()
endfunction()

# rill_add_ctest(<name> <label> <command>...)
# Runs the command on the CPU device, unless RILL_DEVICE names another when the test runs.
function(rill_add_ctest name label)
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/support/on_test_device" ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" TIMEOUT 900)
endfunction()

# Sets `out` to the names of the folders in the current source folder, other than those given after it.
function(rill_list_folders out)
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*)
  list(TRANSFORM entries REPLACE "/.*" "")
  list(REMOVE_DUPLICATES entries)
  list(REMOVE_ITEM entries ${ARGN})
  set(${out} ${entries} PARENT_SCOPE)
endfunction()

# rill_add_mpi_test(<name> <ranks> <command>...)
# Runs the command on ranks of this machine, with the label distributed. The settings let Open MPI run as root,
# on fewer cores than ranks, with no network, and without hiding OpenCL drivers from the ranks.
function(rill_add_mpi_test name ranks)
  rill_add_ctest(${name} distributed ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${ARGN})
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    HWLOC_COMPONENTS=-opencl)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300 PROCESSORS ${ranks})
endfunction()
