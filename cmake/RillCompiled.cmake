# Defines rill::compiled: the non-template code, built once from the .ipp files under `include_dir`, one
# translation unit for each layer. It is built by the project that links it, with that project's flags, so an
# installed Rill holds no binary.
function(rill_add_compiled_library include_dir)
  if(TARGET rill::compiled)
    return()
  endif()

  file(GLOB_RECURSE definitions CONFIGURE_DEPENDS RELATIVE "${include_dir}" "${include_dir}/rill/*.ipp")
  set(layers "")
  foreach(path IN LISTS definitions)
    string(REGEX REPLACE "^rill/([^/]+).*" "\\1" layer "${path}")
    list(APPEND layers ${layer})
    string(APPEND includes_of_${layer} "#include <${path}>\n")
  endforeach()
  list(REMOVE_DUPLICATES layers)

  add_library(rill_compiled STATIC EXCLUDE_FROM_ALL)
  foreach(layer IN LISTS layers)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/rill_compiled/${layer}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "${includes_of_${layer}}" @ONLY)
    target_sources(rill_compiled PRIVATE "${source}")
  endforeach()
  target_compile_definitions(rill_compiled PUBLIC RILL_SEPARATE_COMPILATION)
  target_link_libraries(rill_compiled PUBLIC rill::rill)
  # Or else g++ inlines none of these functions into another, since the code is position-independent.
  target_compile_options(rill_compiled PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  set_target_properties(rill_compiled PROPERTIES
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF CXX_SCAN_FOR_MODULES OFF)

  # Not an alias, so that a library which links it can still be exported.
  add_library(rill::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(rill::compiled INTERFACE rill_compiled)
endfunction()
