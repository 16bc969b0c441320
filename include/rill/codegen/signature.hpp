#pragma once

// The parameters of a generated kernel. All scalars travel in one struct, since each argument costs a call.

#include <rill/codegen/pointers.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/parameter.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rill::codegen {

struct Signature {
  /// Memories, in the order of their pointers.
  std::vector<std::uint32_t> buffers;
  bool has_faults = false;
  /// The struct's fields. Larger ones come first, so there is no padding between them.
  std::vector<ir::Parameter> scalars;
  std::size_t scalar_bytes = 0;
  bool scalars_in_buffer = false;

  Signature(const ir::Kernel& kernel, const Pointers& pointers, const core::Target& target) {
    for (std::uint32_t slot = 0; slot < kernel.memories.size(); ++slot)
      if (kernel.memories[slot].is_buffer() && pointers.type(slot) != Type::Void) buffers.push_back(slot);
    for (const int size : {8, 4, 2, 1})
      for (const ir::Node& node : kernel.nodes) {
        has_faults = has_faults || node.op == ir::Op::Report;
        if (node.op != ir::Op::Parameter || core::size_of(node.type) != size) continue;
        scalars.push_back(ir::Parameter::of(node));
        scalar_bytes += static_cast<std::size_t>(size);
      }
    scalar_bytes = (scalar_bytes + 7) / 8 * 8;
    // NVIDIA's compiler refuses more than 4 KiB, whatever the device reports.
    scalars_in_buffer = static_cast<std::int64_t>(8 * (buffers.size() + 2) + scalar_bytes) >
                        std::min<std::int64_t>(target.argument_bytes, 4096);
  }
};

inline std::string field_name(const ir::Parameter& parameter) {
  using Kind = ir::Parameter::Kind;
  static constexpr std::array names{"uniform",     "literal",    "offset",   "stride",     "span",
                                    "extent",      "fault_slot", "domain",   "low",        "high",
                                    "origin",      "tiles",      "blocks",   "block_size", "edge_instances",
                                    "edge_groups", "groups",     "launched", "row_shift",  "streaming"};
  static_assert(names.size() == static_cast<std::size_t>(Kind::Count));
  std::string name = names[static_cast<std::size_t>(parameter.kind)];
  if (parameter.kind <= Kind::Extent) name += std::to_string(parameter.index);
  const bool has_dimension = parameter.kind == Kind::Stride || parameter.kind == Kind::Extent ||
                             (parameter.kind >= Kind::Domain && parameter.kind <= Kind::BlockSize);
  if (has_dimension) name += "_" + std::to_string(parameter.dimension);
  // One extent may be wanted at both widths.
  return parameter.kind > Kind::Literal && parameter.type == Type::I64 ? name + "_long" : name;
}

/// The struct of scalars and the kernel's head, up to its opening brace.
inline std::string head(const Signature& signature, const ir::Kernel& kernel, const Pointers& pointers,
                        const std::string& name, std::size_t group_size, bool may_alias,
                        const core::Target& target) {
  std::string text;
  std::vector<std::string> parameters;
  for (const std::uint32_t slot : signature.buffers) {
    const ir::Memory& memory = kernel.memories[slot];
    const bool is_sole = !may_alias && memory.access != ir::Access::Atomic;
    parameters.push_back(std::string("global ") + (memory.is_read_only() ? "const " : "") +
                         type_name(pointers.type(slot)) + (is_sole ? "* restrict " : "* ") +
                         pointers.name(slot));
  }
  if (signature.has_faults) parameters.emplace_back("global Fault* faults");
  if (!signature.scalars.empty()) {
    text += "typedef struct __attribute__((aligned(8))) {\n";
    for (const ir::Parameter& scalar : signature.scalars)
      text += "  " + type_name(scalar.type == Type::Bool ? Type::U8 : scalar.type) + " " +
              field_name(scalar) + ";\n";
    text += "} Scalars;\n\n";
    parameters.emplace_back(signature.scalars_in_buffer ? "global const Scalars* restrict given"
                                                        : "const Scalars given");
  }
  // The hint turns off the driver's own vectoriser, which has nothing to add and can crash.
  if (target.vectorises_itself) text += "__attribute__((vec_type_hint(float16)))\n";
  // Its optimiser miscomputes complex products across a barrier. A CPU runs the GPU plan only to test it.
  if (target.vectorises_itself && target.plan == Plan::Gpu && kernel.group.rank != 0)
    text += "__attribute__((optnone))\n";
  text += "kernel __attribute__((reqd_work_group_size(" + std::to_string(group_size) + ", 1, 1)))\nvoid " +
          name + "(";
  return text +
         joined(static_cast<int>(parameters.size()), ",",
                [&](int k) { return "\n    " + parameters[static_cast<std::size_t>(k)]; }) +
         ") {\n";
}

} // namespace rill::codegen
