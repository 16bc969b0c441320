#pragma once

// A domain whose rows are too short for a tile loses its last dimension: one instance loops over a whole
// row. Tiles then run down the rows, and the row's elements look like the fields of a record.

#include <rill/passes/fold.hpp>
#include <rill/passes/form.hpp>

#include <cstddef>

namespace rill::passes {

/// Builds the form's short lengths and strides into a kernel whose addresses are lowered.
inline Kernel fix_short_rows(const Kernel& kernel, const Form& form) {
  Rewriter out(kernel, fold);
  const bool loops = form.absorbed_length != 0;
  const Id column =
      loops ? out.begin_for(out.constant(form.index, 0), out.constant(form.index, form.absorbed_length))
            : none;
  const auto known = [&](const ir::Parameter& parameter) -> std::int64_t {
    if (parameter.kind == ParameterKind::Domain)
      return parameter.dimension == form.rank ? form.absorbed_length : 0;
    if (parameter.kind != ParameterKind::Extent && parameter.kind != ParameterKind::Stride) return 0;
    const ir::Memory& memory = kernel.memories[parameter.index];
    const BufferForm& buffer = form.buffers[parameter.index];
    const std::size_t from_end = memory.rank - parameter.dimension;
    if (parameter.kind == ParameterKind::Extent) return from_end == 1 ? buffer.row_length : 0;
    return from_end == 2 ? buffer.row_length * memory.size / buffer.unit : 0;
  };
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    const std::int64_t value = node.op == Op::Parameter ? known(ir::Parameter::of(node)) : 0;
    if (value != 0)
      out.map[id] = out.constant(node.type, value);
    else if (node.op == Op::Position && node.slot == form.rank)
      out.map[id] = column;
    else
      out.copy(id);
  }
  if (loops) out.end();
  return out.finish();
}

} // namespace rill::passes
