#pragma once

#include <rill/rill.hpp>

void twice(rill::Buffer<int, 1>& numbers);
