# Libraries that only some tests, examples and benchmarks need. A program gets the ones whose headers it
# includes, and is left out if one is missing.

option(RILL_REQUIRE_OPTIONAL "Stop if a test or an example must be left out for want of a library" OFF)

# rill_optional_library(<name> INCLUDE <regex> PACKAGE <Debian's> [HEADER <file> [LIBRARIES <name>...]])
# Without HEADER, the caller defines the target rill_optional::<name> if the library is there.
function(rill_optional_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "INCLUDE;PACKAGE;HEADER" "LIBRARIES")
  set_property(GLOBAL APPEND PROPERTY rill_optional_libraries ${name})
  set_property(GLOBAL PROPERTY rill_include_of_${name} "${arg_INCLUDE}")
  set_property(GLOBAL PROPERTY rill_package_of_${name} "${arg_PACKAGE}")
  if(NOT arg_HEADER)
    return()
  endif()

  find_path(RILL_${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  set(libraries "")
  foreach(library IN LISTS arg_LIBRARIES)
    find_library(RILL_${library}_LIBRARY ${library})
    list(APPEND libraries "${RILL_${library}_LIBRARY}")
  endforeach()
  if(RILL_${name}_INCLUDE_DIR AND NOT libraries MATCHES "-NOTFOUND")
    add_library(rill_optional::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(rill_optional::${name} INTERFACE "${RILL_${name}_INCLUDE_DIR}")
    target_link_libraries(rill_optional::${name} INTERFACE ${libraries})
  endif()
endfunction()

# Sets `libraries_out` to the optional libraries that the sources include, and `missing_out` to the packages
# of those that were not found.
function(rill_find_optional libraries_out missing_out)
  set(includes "")
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" lines REGEX "^#include")
    list(APPEND includes ${lines})
  endforeach()

  set(libraries "")
  set(missing "")
  get_property(names GLOBAL PROPERTY rill_optional_libraries)
  foreach(name IN LISTS names)
    get_property(pattern GLOBAL PROPERTY rill_include_of_${name})
    get_property(package GLOBAL PROPERTY rill_package_of_${name})
    if(NOT includes MATCHES "${pattern}")
      continue()
    elseif(TARGET rill_optional::${name})
      list(APPEND libraries rill_optional::${name})
    else()
      list(APPEND missing ${package})
    endif()
  endforeach()
  set(${libraries_out} ${libraries} PARENT_SCOPE)
  set(${missing_out} ${missing} PARENT_SCOPE)
endfunction()

rill_optional_library(stb INCLUDE "stb_image|support/picture\\.hpp" PACKAGE libstb-dev
  HEADER stb_image.h LIBRARIES stb)
rill_optional_library(sndfile INCLUDE "<sndfile\\.h" PACKAGE libsndfile1-dev HEADER sndfile.h LIBRARIES sndfile)
rill_optional_library(fftw INCLUDE "<fftw3\\.h>" PACKAGE libfftw3-dev
  HEADER fftw3.h LIBRARIES fftw3_threads fftw3f_threads fftw3 fftw3f)
rill_optional_library(eigen3 INCLUDE "<Eigen/" PACKAGE libeigen3-dev HEADER Eigen/Core)
rill_optional_library(glm INCLUDE "<glm/" PACKAGE libglm-dev HEADER glm/glm.hpp)
rill_optional_library(clblast INCLUDE "<clblast" PACKAGE libclblast-dev HEADER clblast.h LIBRARIES clblast)

rill_optional_library(mpi INCLUDE "<mpi\\.h>|<rill/distributed/mpi" PACKAGE libopenmpi-dev)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  add_library(rill_optional::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(rill_optional::mpi INTERFACE MPI::MPI_CXX)
endif()
