#pragma once

// All of Rill but its opt-in parts.

#include <rill/algorithm/fft.hpp>
#include <rill/algorithm/filter.hpp>
#include <rill/algorithm/generate.hpp>
#include <rill/algorithm/histogram.hpp>
#include <rill/algorithm/push.hpp>
#include <rill/algorithm/random.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/algorithm/reduce_parameter.hpp>
#include <rill/algorithm/scan.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/core/error.hpp>
#include <rill/core/version.hpp>
#include <rill/launch/buffer.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/launch/elementwise.hpp>
#include <rill/launch/kernel.hpp>
#include <rill/launch/map.hpp>
#include <rill/runtime/device.hpp>
#include <rill/runtime/stats.hpp>
