#pragma once

#include <rill/ir/parameter.hpp>
#include <rill/passes/emitter.hpp>
#include <rill/passes/form.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace rill::passes {

/// The positions from `low` up to `high` in every dimension.
struct Box {
  core::Coordinates low{};
  core::Coordinates high{};

  [[nodiscard]] std::int64_t count(std::size_t rank) const {
    std::int64_t product = 1;
    for (std::size_t d = 0; d < rank; ++d) product *= high[d] > low[d] ? high[d] - low[d] : 0;
    return product;
  }
  friend bool operator==(const Box&, const Box&) = default;
};

/// The value of every parameter at one launch.
struct Facts {
  const Kernel* trace = nullptr;
  const Form* form = nullptr;
  /// By memory.
  std::span<const core::Layout* const> layouts{};
  std::span<const std::int64_t> arguments{};
  /// By kind and dimension, for the kinds from FaultSlot on.
  std::array<core::Coordinates, static_cast<std::size_t>(ParameterKind::Count)> geometry{};

  core::Coordinates& operator[](ParameterKind kind) { return geometry[static_cast<std::size_t>(kind)]; }
  const core::Coordinates& operator[](ParameterKind kind) const {
    return geometry[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] Box whole() const { return {{}, (*this)[ParameterKind::Domain]}; }
  [[nodiscard]] std::int64_t instances() const { return whole().count(form->rank); }

  [[nodiscard]] std::int64_t value(const ir::Parameter& parameter) const {
    const std::size_t index = parameter.index;
    const auto in_units = [&](std::int64_t bytes) {
      return bytes >> std::countr_zero(static_cast<std::uint64_t>(form->buffers[index].unit));
    };
    switch (parameter.kind) {
    case ParameterKind::Argument: return core::canonical(parameter.type, arguments[index]);
    case ParameterKind::Literal: return trace->nodes[index].bits;
    case ParameterKind::Offset: return in_units(layouts[index]->offset);
    case ParameterKind::Stride: return in_units(layouts[index]->strides[parameter.dimension]);
    case ParameterKind::Span:
      return in_units(core::end_offset(*layouts[index], trace->memories[index].size) -
                      layouts[index]->offset);
    case ParameterKind::Extent: return layouts[index]->extents.of[parameter.dimension];
    default: return (*this)[parameter.kind][parameter.dimension];
    }
  }
};

} // namespace rill::passes
