# Adds the peers to rill_bench_harness. OpenMP, ISPC and CUDA are each left out if their compiler is missing.

set(RILL_BENCH_ISPC_TARGET host CACHE STRING "The processor for the ISPC peers, as --target names it")

set(generated "${CMAKE_CURRENT_BINARY_DIR}")
file(GLOB portable CONFIGURE_DEPENDS kernels/*.inc)
file(GLOB opencl_only CONFIGURE_DEPENDS kernels/*.cl)

set(names "#pragma once\n")
foreach(kind portable opencl_only)
  string(TOUPPER ${kind} macro)
  string(APPEND names "\n#define RILL_BENCH_${macro}_KERNELS(X)")
  set(includes "")
  foreach(file IN LISTS ${kind})
    cmake_path(GET file STEM name)
    string(APPEND names " X(${name})")
    string(APPEND includes "#include \"${file}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${kind}_kernels.inc CONTENT "${includes}" @ONLY)
endforeach()
file(CONFIGURE OUTPUT kernel_names.inc CONTENT "${names}\n" @ONLY)

set(texts "")
foreach(file IN LISTS portable opencl_only ITEMS "${CMAKE_CURRENT_SOURCE_DIR}/dialects/opencl.cl")
  cmake_path(GET file STEM name)
  file(READ "${file}" text)
  string(APPEND texts "{\"${name}\", R\"text(${text})text\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endforeach()
file(CONFIGURE OUTPUT opencl_texts.inc CONTENT "${texts}" @ONLY)

target_sources(rill_bench_harness PRIVATE opencl.cpp peers.cpp)
target_include_directories(rill_bench_harness PRIVATE "${generated}")

function(add_host_kernels form)
  add_library(rill_bench_${form} OBJECT host_kernels.cpp)
  target_include_directories(rill_bench_${form} PRIVATE .. "${generated}")
  target_compile_definitions(rill_bench_${form} PRIVATE RILL_BENCH_FORM=${form}_kernels)
  target_compile_options(rill_bench_${form} PRIVATE ${ARGN})
  target_link_libraries(rill_bench_${form} PRIVATE rill::rill)
  target_sources(rill_bench_harness PRIVATE $<TARGET_OBJECTS:rill_bench_${form}>)
endfunction()

add_host_kernels(reference -DRILL_BENCH_REFERENCE -O2 -ffp-contract=off)

if(OpenMP_CXX_FOUND)
  add_host_kernels(loop ${rill_native_flags})
  add_host_kernels(simd ${rill_native_flags} -fopenmp-simd -DRILL_BENCH_SIMD)
  target_sources(rill_bench_harness PRIVATE host.cpp)
  target_compile_definitions(rill_bench_harness PUBLIC RILL_BENCH_OPENMP)
  target_link_libraries(rill_bench_harness PUBLIC OpenMP::OpenMP_CXX)
endif()

if(has_cuda)
  target_sources(rill_bench_harness PRIVATE cuda.cu)
  target_compile_definitions(rill_bench_harness PUBLIC RILL_BENCH_CUDA)
endif()

find_program(RILL_BENCH_ISPC ispc DOC "The ISPC compiler, or OFF")
if(OpenMP_CXX_FOUND AND RILL_BENCH_ISPC)
  add_custom_command(OUTPUT ispc_kernels.o ispc_kernels.h
    COMMAND "${RILL_BENCH_ISPC}" "${CMAKE_CURRENT_SOURCE_DIR}/kernels.ispc" -o ispc_kernels.o -h ispc_kernels.h
            -I "${generated}" -O3 --opt=fast-math --pic --wno-perf --target=${RILL_BENCH_ISPC_TARGET}
    DEPENDS kernels.ispc "${generated}/portable_kernels.inc" ${portable} VERBATIM)
  add_library(rill_bench_ispc STATIC ispc_kernels.cpp "${generated}/ispc_kernels.o" "${generated}/ispc_kernels.h")
  target_include_directories(rill_bench_ispc PRIVATE .. "${generated}")
  target_compile_definitions(rill_bench_harness PUBLIC RILL_BENCH_ISPC)
  target_link_libraries(rill_bench_harness PUBLIC rill_bench_ispc)
endif()
