#pragma once

#include "catch.hpp"

#if __has_include(<rill/rill.hpp>)
#include <rill/rill.hpp>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>
