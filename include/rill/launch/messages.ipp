#pragma once

#include <rill/launch/messages.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace rill::launch {

RILL_DECL std::string kernel_name(const char* file, std::uint32_t line) {
  return file == nullptr ? "a kernel" : "the kernel at " + std::string(file) + ":" + std::to_string(line);
}

RILL_DECL std::string memory_name(const ir::Memory& memory) {
  constexpr std::array<const char*, 10> modes{"Stream", "Out", "InOut", "Gather", "Scatter",
                                              "Atomic", "Row", "Array", "Shared", "Array"};
  const std::string mode = modes[static_cast<std::size_t>(memory.access)];
  if (memory.parameter < 0) return (mode.find_first_of("AIO") == 0 ? "an " : "a ") + mode;
  return "parameter " + std::to_string(memory.parameter + 1) + " (" + mode + ")";
}

RILL_DECL std::string describe_fault(const Program& program, const ir::FaultRecord& record,
                                     const core::Extents& domain, std::span<const core::Extents> shapes) {
  core::Extents position{.rank = domain.rank};
  std::int64_t number = record.instance;
  for (std::size_t d = domain.rank; d-- > 0; number /= domain.of[d]) position.of[d] = number % domain.of[d];
  const std::string instance =
      "in instance " + (domain.rank == 1 ? std::to_string(position.of[0]) : core::to_string(position)) +
      " of " + core::to_string(domain) + ": ";

  const ir::FaultSite& site = program.sites.at(record.site - 1);
  if (site.kind == ir::FaultSite::Kind::Division) return instance + "integer division by zero";
  if (site.kind == ir::FaultSite::Kind::Check) return instance + "check failed: " + site.text;

  const ir::Memory& memory = program.memories.at(site.memory);
  const std::string subscript =
      instance + "subscript " +
      (site.is_unsigned ? std::to_string(static_cast<std::uint64_t>(record.subscript))
                        : std::to_string(record.subscript)) +
      " is out of range for ";
  if (site.kind == ir::FaultSite::Kind::Member)
    return subscript + "an array of " + std::to_string(site.detail) + " in an element of " +
           memory_name(memory);

  const std::ptrdiff_t buffer =
      std::count_if(program.memories.begin(), program.memories.begin() + site.memory,
                    [](const ir::Memory& other) { return other.is_buffer(); });
  const core::Extents shape = memory.is_buffer() ? shapes[static_cast<std::size_t>(buffer)]
                                                 : core::Extents{memory.rank, memory.extents};
  return subscript + (shape.rank > 1 ? "dimension " + std::to_string(site.detail) + " of " : "") +
         memory_name(memory) + ", whose extent is " +
         std::to_string(shape.of.at(static_cast<std::size_t>(site.detail))) +
         (memory.access == ir::Access::Gather ? "; guard the read, or give the Gather an edge such as Clamp"
                                              : "");
}

} // namespace rill::launch
