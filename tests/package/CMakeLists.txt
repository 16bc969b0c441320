# Uses Rill as other projects do. Each case is a function of check.sh.

if(NOT RILL_INSTALL OR NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

function(add_package_test name)
  rill_add_ctest(package/${name} package "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${ARGN})
  set(environment
    "CXX=${CMAKE_CXX_COMPILER}" "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}" "CTEST=${CMAKE_CTEST_COMMAND}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}"
    "VERSION=${PROJECT_VERSION}")
  set_tests_properties(package/${name} PROPERTIES ENVIRONMENT "${environment}")
  if(name STREQUAL archive)
    set_tests_properties(package/${name} PROPERTIES FIXTURES_SETUP installed COST 100)
  else()
    set_tests_properties(package/${name} PROPERTIES FIXTURES_REQUIRED installed COST 100)
  endif()
endfunction()

add_package_test(archive archive)
add_package_test(header_only installed header_only)
add_package_test(compiled installed compiled)
add_package_test(fetch_content fetch_content)
add_package_test(pkg_config pkg_config)

file(GLOB lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*/CMakeLists.txt")
foreach(list IN LISTS lists)
  file(STRINGS "${list}" stands_alone REGEX "^project\\(")
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  if(stands_alone)
    add_package_test(example_${name} example "${folder}")
  endif()
endforeach()
