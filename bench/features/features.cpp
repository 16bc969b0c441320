// Each feature of the kernel language, small and large, against hand-written OpenCL.

#include "features.hpp"

void bench::describe(Suite& suite) {
  add_language_features(suite);
  add_memory_features(suite);
}
