#pragma once

#include <rill/rill.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>
