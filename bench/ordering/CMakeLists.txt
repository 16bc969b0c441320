rill_add_benchmark(ordering ordering.cpp boost_compute.cpp openmp.cpp cub.cu)

# Highway's vqsort (Debian and Ubuntu: libhwy-dev) is a peer if it is there.
find_path(RILL_HIGHWAY_INCLUDE_DIR hwy/contrib/sort/vqsort.h)
find_library(RILL_HIGHWAY_LIBRARY hwy)
find_library(RILL_HIGHWAY_SORT_LIBRARY hwy_contrib)
if(RILL_HIGHWAY_INCLUDE_DIR AND RILL_HIGHWAY_LIBRARY AND RILL_HIGHWAY_SORT_LIBRARY)
  target_include_directories(bench_ordering SYSTEM PRIVATE "${RILL_HIGHWAY_INCLUDE_DIR}")
  target_link_libraries(bench_ordering PRIVATE "${RILL_HIGHWAY_SORT_LIBRARY}" "${RILL_HIGHWAY_LIBRARY}")
  target_compile_definitions(bench_ordering PRIVATE RILL_BENCH_HIGHWAY)
endif()
