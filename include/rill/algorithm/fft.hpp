#pragma once

// Fourier transforms and convolution, with NumPy's conventions. Each works along the last dimension, or the
// last two, and repeats over the others. Results are the same bit for bit from run to run on one device.

#include <rill/algorithm/fft/operations.hpp>
#include <rill/launch/lazy.hpp>

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace rill {

namespace fourier {

template <class T>
struct Precision {
  static_assert(std::same_as<T, float> || std::same_as<T, double>,
                "rill: a transform takes float, double or their std::complex; convert other elements with "
                "map([](auto x) { return cast<float>(x); }, s)");
  using Type = T;
};
template <class T>
struct Precision<std::complex<T>> : Precision<T> {};

template <class S>
using RealOf = typename Precision<ElementOf<S>>::Type;
template <class S>
inline constexpr bool is_real = std::same_as<ElementOf<S>, RealOf<S>>;
template <class S>
using Spectrum = Buffer<std::complex<RealOf<S>>, S::rank>;

template <class S>
Spectrum<S> transform_matrices_of(const S& stream, bool is_inverse) {
  static_assert(S::rank >= 2, "rill: fft2 and ifft2 need two dimensions or more; use fft for a single row");
  return Spectrum<S>(transform_matrices(launch::source_of(stream), is_inverse));
}

} // namespace fourier

/// y[k] = the sum over j of x[j] exp(-2 pi i j k / n), for real or complex x of any length but 0.
template <any_stream S>
[[nodiscard]] fourier::Spectrum<S> fft(const S& stream) {
  return fourier::Spectrum<S>(fourier::transform(launch::source_of(stream), false));
}

/// The inverse of `fft`, which includes the factor 1 / n.
template <any_stream S>
[[nodiscard]] fourier::Spectrum<S> ifft(const S& stream) {
  return fourier::Spectrum<S>(fourier::transform(launch::source_of(stream), true));
}

/// The first n / 2 + 1 outputs of `fft`, which for real input decide the rest.
template <any_stream S>
[[nodiscard]] fourier::Spectrum<S> rfft(const S& stream) {
  static_assert(fourier::is_real<S>, "rill: rfft takes real elements; use fft for complex ones");
  return fourier::Spectrum<S>(fourier::to_half_spectrum(launch::source_of(stream)));
}

/// The real rows of `length` whose `rfft` is `spectrum`. Throws ShapeError unless the spectrum's rows have
/// length / 2 + 1 elements.
template <any_stream S, std::integral Length>
[[nodiscard]] Buffer<fourier::RealOf<S>, S::rank> irfft(const S& spectrum, Length length) {
  return Buffer<fourier::RealOf<S>, S::rank>(
      fourier::from_half_spectrum(launch::source_of(spectrum), static_cast<std::int64_t>(length)));
}

/// With the even length that fits the spectrum.
template <any_stream S>
[[nodiscard]] Buffer<fourier::RealOf<S>, S::rank> irfft(const S& spectrum) {
  return rill::irfft(spectrum, 2 * (spectrum.extent(S::rank - 1) - 1));
}

/// `fft` along each of the last two dimensions.
template <any_stream S>
[[nodiscard]] fourier::Spectrum<S> fft2(const S& stream) {
  return fourier::transform_matrices_of(stream, false);
}

template <any_stream S>
[[nodiscard]] fourier::Spectrum<S> ifft2(const S& stream) {
  return fourier::transform_matrices_of(stream, true);
}

/// The full convolution of each row with the taps: n + m - 1 elements, which are complex if either input's
/// are. The taps are one row for all, or one for each row of the signal.
template <any_stream S, any_stream Taps>
[[nodiscard]] auto convolve(const S& signal, const Taps& taps) {
  static_assert(std::same_as<fourier::RealOf<S>, fourier::RealOf<Taps>>,
                "rill: convolve needs a signal and taps of one precision; convert one with map and cast");
  static_assert(Taps::rank == 1 || Taps::rank == S::rank,
                "rill: the taps of convolve have rank 1, or the signal's rank; pass a slice(...) of them");
  using T = std::conditional_t<fourier::is_real<S>, ElementOf<Taps>, ElementOf<S>>;
  return Buffer<T, S::rank>(fourier::convolution(launch::source_of(signal), launch::source_of(taps)));
}

} // namespace rill
