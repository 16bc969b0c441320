#pragma once

#include <rill/launch/source.hpp>
#include <rill/types/element.hpp>

#include <complex>
#include <cstdint>
#include <utility>

namespace rill::fourier {

inline const types::Description& description_of(core::Type type, bool is_complex) {
  if (type == core::Type::F32)
    return is_complex ? types::description<std::complex<float>> : types::description<float>;
  return is_complex ? types::description<std::complex<double>> : types::description<double>;
}

/// A stream of real or complex numbers, as rows.
struct Input {
  Input(launch::Source::Pointer stream)
      : source(std::move(stream)), extents(source->extents), type(source->type->leaves[0].type),
        is_complex(source->type->leaves.size() == 2) {}
  Input(const launch::Elements& elements, core::Type of)
      : Input(
            launch::Source::memory(elements, description_of(of, elements.type().size > core::size_of(of)))) {}

  [[nodiscard]] bool is_buffer() const { return source->kind == launch::Source::Kind::Memory; }
  [[nodiscard]] std::int64_t length() const { return extents.of[extents.rank - 1]; }
  [[nodiscard]] std::int64_t rows() const { return core::Extents{extents.rank - 1, extents.of}.count(); }

  launch::Source::Pointer source;
  core::Extents extents;
  core::Type type;
  bool is_complex;
};

} // namespace rill::fourier
