if(RILL_TEST_TAG)
  return()
endif()

# Never built: it gives clang-tidy a compile command, and the script its include folders.
add_library(refusals OBJECT EXCLUDE_FROM_ALL refusals.cpp)
target_link_libraries(refusals PRIVATE rill::compiled)

add_test(NAME compile_fail/refusals
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" "${CMAKE_CURRENT_BINARY_DIR}/work" "${CMAKE_CXX_COMPILER}"
    "-I$<JOIN:$<TARGET_PROPERTY:refusals,INCLUDE_DIRECTORIES>,;-I>"
  COMMAND_EXPAND_LISTS)
set_tests_properties(compile_fail/refusals PROPERTIES LABELS compile_fail TIMEOUT 900)
