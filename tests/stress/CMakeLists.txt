rill_add_program(stress_scenarios SOURCES scenarios.cpp LIBRARIES rill::compiled)
rill_add_tests(stress processes.cpp)
target_compile_definitions(test_stress PRIVATE RILL_SCENARIOS="$<TARGET_FILE:stress_scenarios>")

add_library(stress_plugin MODULE plugin.cpp)
target_link_libraries(stress_plugin PRIVATE rill::compiled)
# An exported inline variable would by itself keep the loader from unloading the plug-in.
file(CONFIGURE OUTPUT plugin.map CONTENT "{ global: run_plugin; local: *; };\n")
target_link_options(stress_plugin PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/plugin.map")
find_package(Threads REQUIRED)
rill_add_program(stress_plugin_host SOURCES plugin_host.cpp LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
rill_add_ctest(stress/plugin stress $<TARGET_FILE:stress_plugin_host> $<TARGET_FILE:stress_plugin>)

# The linker keeps the first copy of each inline function, so both orders are tried.
foreach(part IN ITEMS before after)
  add_library(stress_opencl_${part} OBJECT opencl_${part}.cpp)
  target_link_libraries(stress_opencl_${part} PRIVATE rill::compiled)
endforeach()
add_executable(stress_before_first $<TARGET_OBJECTS:stress_opencl_before> $<TARGET_OBJECTS:stress_opencl_after>)
add_executable(stress_after_first $<TARGET_OBJECTS:stress_opencl_after> $<TARGET_OBJECTS:stress_opencl_before>)
foreach(order IN ITEMS before_first after_first)
  target_link_libraries(stress_${order} PRIVATE rill::compiled)
  rill_add_ctest(stress/opencl_${order} stress $<TARGET_FILE:stress_${order}>)
endforeach()

# Header-only, so that all of Rill is instrumented. ThreadSanitizer does not combine with other sanitizers.
rill_add_program(stress_threads SOURCES threads.cpp LIBRARIES rill::rill)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_options(stress_threads PRIVATE -fsanitize=thread)
  target_link_options(stress_threads PRIVATE -fsanitize=thread)
endif()
rill_add_ctest(stress/threads stress $<TARGET_FILE:stress_threads>)

add_dependencies(test_stress stress_scenarios)
