# Each .cpp file here or one folder down is a program, example_<file>, that CTest runs with no arguments.
# A folder with a CMakeLists.txt describes itself. If that calls project(), it stands alone, and
# tests/package builds it against the installed package.

# The examples use the library's templates as a user would, so they also show its conversions to be clean.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wconversion>)
rill_add_precompiled(rill_example_precompiled "${CMAKE_CURRENT_SOURCE_DIR}/support/precompiled.hpp" rill::compiled)

# rill_add_example(<name> <source>...)
function(rill_add_example name)
  rill_add_program(example_${name} SOURCES ${ARGN} LIBRARIES rill::compiled PRECOMPILED rill_example_precompiled)
  if(TARGET example_${name})
    target_include_directories(example_${name} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
    rill_add_ctest(examples/${name} examples $<TARGET_FILE:example_${name}>)
  endif()
endfunction()

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
rill_list_folders(folders kernels support)
foreach(folder IN LISTS folders)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    file(STRINGS ${folder}/CMakeLists.txt stands_alone REGEX "^project\\(")
    if(NOT stands_alone)
      add_subdirectory(${folder})
    endif()
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(APPEND programs ${sources})
  endif()
endforeach()

foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  rill_add_example(${name} "${source}")
endforeach()
