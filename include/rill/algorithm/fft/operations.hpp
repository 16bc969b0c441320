#pragma once

// The transforms without their element types. Each gives new contiguous elements of its input's rank.

#include <rill/algorithm/fft/input.hpp>
#include <rill/core/config.hpp>

#include <cstdint>

namespace rill::fourier {

RILL_DECL launch::Elements transform(const Input& input, bool is_inverse);
RILL_DECL launch::Elements transform_matrices(const Input& input, bool is_inverse);
RILL_DECL launch::Elements to_half_spectrum(const Input& input);
RILL_DECL launch::Elements from_half_spectrum(const Input& input, std::int64_t length);
RILL_DECL launch::Elements convolution(const Input& signal, const Input& taps);

} // namespace rill::fourier

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/fft/operations.ipp>
#endif
