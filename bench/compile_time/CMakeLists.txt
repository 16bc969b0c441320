rill_add_benchmark(compile_time compile_time.cpp)
target_include_directories(bench_compile_time PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

file(GENERATE OUTPUT compile_time_settings.hpp CONTENT "#pragma once
#include <string>
#include <vector>
namespace bench::settings {
inline const char* const compiler = \"${CMAKE_CXX_COMPILER}\";
inline const char* const programs = \"${CMAKE_CURRENT_SOURCE_DIR}/programs\";
inline const std::vector<std::string> include_flags{
    \"-I${PROJECT_SOURCE_DIR}/include\", \"-I${RILL_BOOST_DIR}\", \"-I${RILL_OPENCL_HPP_DIR}\"};
inline const std::vector<std::string> libraries{\"$<TARGET_FILE:rill_compiled>\", \"${OpenCL_LIBRARY}\"};
}
")
