#pragma once

#include <rill/codegen/prelude.hpp>
#include <rill/ir/kernel.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace rill::codegen {

/// The name, address space and declared type of each memory that a kernel touches.
class Pointers {
public:
  explicit Pointers(const ir::Kernel& kernel) : kernel_(kernel), types_(kernel.memories.size()) {
    for (const ir::Node& node : kernel.nodes) {
      if (!ir::is_access(node.op)) continue;
      Type& type = types_[node.slot];
      // Bytes may be read as anything.
      type = type == Type::Void || type == node.type ? node.type : Type::U8;
      // A constant initialiser cannot call as_float.
      if (kernel.memories[node.slot].access == ir::Access::Table) type = core::unsigned_type(node.type);
    }
  }

  /// Void if the kernel never touches it.
  [[nodiscard]] Type type(std::uint32_t slot) const { return types_[slot]; }

  [[nodiscard]] std::string name(std::uint32_t slot) const {
    static constexpr std::array names{"stream", "out", "inout", "gather", "scatter",
                                      "atomic", "row", "array", "shared", "table"};
    return names[static_cast<std::size_t>(kernel_.memories[slot].access)] + std::to_string(slot);
  }

  [[nodiscard]] std::string space(std::uint32_t slot) const {
    switch (kernel_.memories[slot].access) {
    case ir::Access::Array: return "private";
    case ir::Access::Shared: return "local";
    case ir::Access::Table: return "constant";
    default: return "global";
    }
  }

  /// A pointer to the memory's start, of the scalar type that `access` moves.
  std::string typed(Prelude& prelude, const ir::Node& access) const {
    if (types_[access.slot] == access.type) return name(access.slot);
    const std::string scalar = type_name(access.type);
    const std::string alias =
        prelude.define("any_" + scalar, "typedef $T __attribute__((may_alias)) $F;", {{'T', scalar}});
    return "((" + space(access.slot) + " " + alias + "*)" + name(access.slot) + ")";
  }

private:
  const ir::Kernel& kernel_;
  std::vector<Type> types_;
};

} // namespace rill::codegen
