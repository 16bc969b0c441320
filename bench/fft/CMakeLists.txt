# clFFT, VkFFT and cuFFT are each left out if they are missing.

rill_add_benchmark(fft fft.cpp job.cpp openmp_fftw.cpp)
if(NOT TARGET bench_fft)
  return()
endif()

function(add_peer name source)
  target_sources(bench_fft PRIVATE ${source})
  target_compile_definitions(bench_fft PRIVATE RILL_BENCH_${name})
  target_link_libraries(bench_fft PRIVATE ${ARGN})
endfunction()

find_library(RILL_BENCH_CLFFT clFFT DOC "clFFT (libclfft-dev), or OFF")
if(RILL_BENCH_CLFFT)
  add_peer(CLFFT clfft.cpp "${RILL_BENCH_CLFFT}")
endif()

find_path(RILL_BENCH_VKFFT vkFFT.h DOC "The folder of vkFFT.h (libvkfft-dev), or OFF")
if(RILL_BENCH_VKFFT)
  add_peer(VKFFT vkfft.cpp)
  target_include_directories(bench_fft SYSTEM PRIVATE "${RILL_BENCH_VKFFT}")
  # Its header is one long generator of kernels, which is slow to optimise and is not timed.
  set_source_files_properties(vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

if(has_cuda)
  find_library(RILL_BENCH_CUFFT cufft HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} DOC "cuFFT, or OFF")
  if(RILL_BENCH_CUFFT)
    add_peer(CUFFT cufft.cu "${RILL_BENCH_CUFFT}")
  endif()
endif()
