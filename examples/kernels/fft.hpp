#pragma once

#include <rill/rill.hpp>

#include <bit>
#include <complex>
#include <numbers>

namespace kernels {

using namespace rill;
using Complex = std::complex<float>;

/// The low `bits` bits of i, in reverse order.
inline Value<int> reversed(Value<int> i, Value<int> bits) {
  Var result = 0;
  for (auto bit : range(bits)) result = result << 1 | (i >> bit & 1);
  return result;
}

/// A radix-2 transform of a buffer whose length is a power of two: direction -1 is forward, and +1 inverse.
/// Each pass reads and writes the same buffer, since reads see the state before the launch.
inline void fft_by_passes(Buffer<Complex, 1>& data, float direction) {
  auto reorder = kernel([](Uniform<int> bits, Uniform<float> scale, Gather<Complex, 1> in,
                           Out<Complex, 1> out) { out = scale * in[reversed(indexof(out), bits)]; });
  auto butterflies =
      kernel([](Uniform<int> span, Uniform<float> turn, Gather<Complex, 1> in, Out<Complex, 1> out) {
        auto i = indexof(out);
        out = in[i & ~span] + polar(1.0F, turn * (i % (2 * span))) * in[i | span];
      });

  const int length = static_cast<int>(data.size());
  reorder(std::countr_zero(static_cast<unsigned>(length)), direction < 0 ? 1.0 : 1.0 / length, data, data);
  for (int span = 1; span < length; span *= 2)
    butterflies(span, direction * std::numbers::pi / span, data, data);
}

/// The same for each row of a buffer, with one instance for each row.
inline void fft_in_rows(Buffer<Complex, 2>& data, float direction) {
  auto transform = kernel([](Uniform<float> sense, Row<Complex, 2> row) {
    auto length = row.size();
    for (auto i : range(length)) {
      auto j = reversed(i, ctz(length));
      if_(i < j, [&] {
        auto t = row[i];
        row[i] = row[j];
        row[j] = t;
      });
      if_(sense > 0, [&] { row[i] /= length; });
    }
    for (auto pass : range(ctz(length))) {
      auto span = 1 << pass;
      for (auto i : range(length)) {
        if_(i & span, [] { continue_(); });
        auto even = row[i];
        auto odd = row[i + span] * polar(1.0F, sense * std::numbers::pi * (i % span) / span);
        row[i] = even + odd;
        row[i + span] = even - odd;
      }
    }
  });
  transform(direction, data);
}

} // namespace kernels
