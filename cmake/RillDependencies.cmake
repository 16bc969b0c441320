# Defines rill::dependencies, or sets rill_missing to a message. Shared by the source tree and the package.

set(rill_missing "")
if(TARGET rill::dependencies)
  return()
endif()

find_package(Threads QUIET)
find_package(OpenCL QUIET)
find_path(RILL_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} DOC "The folder that holds CL/opencl.hpp")
find_path(RILL_BOOST_DIR boost/hana.hpp
  HINTS ${Boost_INCLUDE_DIRS} ${Boost_ROOT} ${BOOST_ROOT} ENV BOOST_ROOT
  PATH_SUFFIXES include DOC "The folder that holds boost/hana.hpp")

if(NOT Threads_FOUND)
  string(APPEND rill_missing "Rill needs a thread library.\n")
endif()
if(NOT OpenCL_FOUND)
  string(APPEND rill_missing "Rill needs the OpenCL loader and headers (Debian and Ubuntu: ocl-icd-opencl-dev).\n")
endif()
if(NOT RILL_OPENCL_HPP_DIR)
  string(APPEND rill_missing
    "Rill needs CL/opencl.hpp (Debian and Ubuntu: opencl-clhpp-headers), or set RILL_OPENCL_HPP_DIR.\n")
endif()
if(NOT RILL_BOOST_DIR)
  string(APPEND rill_missing "Rill needs Boost's headers (Debian and Ubuntu: libboost-dev), or set RILL_BOOST_DIR.\n")
endif()
if(rill_missing)
  return()
endif()

add_library(rill::dependencies INTERFACE IMPORTED GLOBAL)
target_include_directories(rill::dependencies INTERFACE "${RILL_BOOST_DIR}" "${RILL_OPENCL_HPP_DIR}")
target_link_libraries(rill::dependencies INTERFACE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
