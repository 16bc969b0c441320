cmake_minimum_required(VERSION 3.25)
project(fetched CXX)

include(FetchContent)
FetchContent_Declare(rill GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(rill)

get_directory_property(folders DIRECTORY "${rill_SOURCE_DIR}" SUBDIRECTORIES)
if(folders OR NOT TARGET rill::compiled)
  message(FATAL_ERROR "A fetched Rill should define its two libraries and no more, but adds: ${folders}")
endif()

add_executable(version version.cpp)
target_link_libraries(version PRIVATE rill::rill)
