# The cases of clusters.cpp run on two devices of one process, and again on 1 to 4 MPI ranks.

rill_add_tests(distributed clusters.cpp chunks.cpp)
if(TEST distributed/clusters)
  # PoCL then offers two devices. With another driver the tests use two queues of one.
  set_tests_properties(distributed/clusters PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
endif()
if(RILL_TEST_TAG)
  return()
endif()

rill_add_program(test_ranks SOURCES ranks.cpp LIBRARIES rill_test_main rill::compiled PRECOMPILED rill_test_precompiled)
if(NOT TARGET test_ranks)
  return()
endif()
# The shared cases are compiled once.
target_sources(test_ranks PRIVATE "$<FILTER:$<TARGET_OBJECTS:test_distributed>,INCLUDE,clusters>")
add_dependencies(test_ranks test_distributed)
foreach(ranks RANGE 1 4)
  rill_add_mpi_test(distributed/ranks_${ranks} ${ranks} $<TARGET_FILE:test_ranks>)
endforeach()
