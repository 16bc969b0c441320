#pragma once

#include "harness/problem.hpp"

#include <memory>

// The same work through other libraries. A saxpy's arguments are a, x, y and z, with `width` floats an
// element.

namespace bench {

std::unique_ptr<Trial> boost_saxpy(const Problem& problem, int width);
std::unique_ptr<Trial> thrust_saxpy(const Problem& problem, int width);
std::unique_ptr<Trial> thrust_math_chain(const Problem& problem);

} // namespace bench
