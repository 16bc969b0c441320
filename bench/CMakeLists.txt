# Each folder here is one program, bench_<folder>, unless it has a CMakeLists.txt of its own.

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "The benchmarks need Google Benchmark (Debian and Ubuntu: libbenchmark-dev).")
endif()

option(RILL_BENCH_CUDA "Build the CUDA peers if there is a CUDA compiler" ON)
set(RILL_BENCH_ARCH native CACHE STRING "The processor for the OpenMP peers, as -march names it")

include(CheckCXXCompilerFlag)
include(CheckLanguage)
find_package(OpenMP QUIET COMPONENTS CXX)
check_cxx_compiler_flag(-mprefer-vector-width=512 RILL_HAS_VECTOR_WIDTH)
set(rill_native_flags -O3 -march=${RILL_BENCH_ARCH} -ffast-math
  $<$<BOOL:${RILL_HAS_VECTOR_WIDTH}>:-mprefer-vector-width=512>)

set(has_cuda OFF)
if(RILL_BENCH_CUDA)
  check_language(CUDA)
endif()
if(RILL_BENCH_CUDA AND CMAKE_CUDA_COMPILER)
  set(has_cuda ON)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs for the CUDA peers")
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # This CMake does not know that nvcc has C++20.
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  else()
    set(CMAKE_CUDA_STANDARD 20)
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
endif()

# The programs lie together and look for libraries beside themselves, so the folder can move to another machine.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_BUILD_RPATH "$ORIGIN")

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(rill_bench_harness STATIC ${sources})
target_include_directories(rill_bench_harness PUBLIC . "${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(rill_bench_harness PUBLIC rill::compiled benchmark::benchmark)
# For Boost.Compute. Rill sets its own.
target_compile_definitions(rill_bench_harness PUBLIC CL_TARGET_OPENCL_VERSION=120)
add_subdirectory(peers)
add_custom_target(benchmarks)

# rill_add_benchmark(<name> <source>...)
# The program bench_<name>. A .cu file is built only with CUDA, which RILL_BENCH_CUDA then tells the others.
# A file openmp*.cpp is built only with OpenMP (RILL_BENCH_OPENMP), and gets the flags of the OpenMP peers.
function(rill_add_benchmark name)
  set(sources ${ARGN})
  if(NOT has_cuda)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  set(openmp_sources ${sources})
  list(FILTER openmp_sources INCLUDE REGEX "(^|/)openmp[^/]*\\.cpp$")
  if(openmp_sources AND OpenMP_CXX_FOUND)
    set_source_files_properties(${openmp_sources} PROPERTIES COMPILE_OPTIONS "${rill_native_flags}")
  elseif(openmp_sources)
    list(REMOVE_ITEM sources ${openmp_sources})
  endif()

  rill_add_program(bench_${name} SOURCES ${sources} LIBRARIES rill_bench_harness)
  if(TARGET bench_${name})
    add_dependencies(benchmarks bench_${name})
  endif()
endfunction()

rill_list_folders(folders harness peers)
foreach(folder IN LISTS folders)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
    rill_add_benchmark(${folder} ${sources})
  endif()
endforeach()
