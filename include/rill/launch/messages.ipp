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

namespace detail {

inline std::string describe_race(const ir::FaultSite& site, const ir::Memory& memory,
                                 const ir::FaultRecord& record, const core::Extents& domain,
                                 const core::Extents& shape) {
  const std::uint64_t packed = static_cast<std::uint64_t>(record.subscript);
  const core::Extents self = core::position_of(record.instance, domain);
  core::Extents other =
      core::position_of(static_cast<std::uint32_t>(packed), memory.is_buffer() ? domain : site.group);
  for (std::size_t d = 0; d < domain.rank && !memory.is_buffer(); ++d)
    other.of[d] += self.of[d] / site.group.of[d] * site.group.of[d];
  const std::string both = "a race: instances " + core::position_text(other.of < self.of ? other : self) +
                           " and " + core::position_text(other.of < self.of ? self : other);
  const std::string element =
      "element " + core::position_text(core::position_of(static_cast<std::int64_t>(packed >> 32U), shape)) +
      " of " + memory_name(memory);
  return memory.is_buffer()
             ? both + " both write " + element + "; give each element one writer, or use an Atomic"
             : both + " use " + element + " of shape " + core::to_string(shape) +
                   " with no barrier between them, and one of them writes it; add a barrier()";
}

} // namespace detail

RILL_DECL std::string describe_fault(const Program& program, const ir::FaultRecord& record,
                                     const core::Extents& domain, std::span<const core::Extents> shapes) {
  const std::string instance = "in instance " +
                               core::position_text(core::position_of(record.instance, domain)) + " of " +
                               core::to_string(domain) + ": ";

  if (record.site > program.sites.size()) return instance + "the driver left a record that names no cause";
  const ir::FaultSite& site = program.sites[record.site - 1];
  if (site.kind == ir::FaultSite::Kind::Division) return instance + "integer division by zero";
  if (site.kind == ir::FaultSite::Kind::Check) return instance + "check failed: " + site.text;

  const ir::Memory& memory = program.memories.at(site.memory);
  if (site.kind == ir::FaultSite::Kind::Halo)
    return instance + "row " + std::to_string(record.subscript) + " is past the halo of " +
           memory_name(memory) + ", which is " + std::to_string(memory.halo) +
           "; declare a wider Halo, or gather from a Replicated";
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
  if (site.kind == ir::FaultSite::Kind::Race)
    return instance + detail::describe_race(site, memory, record, domain, shape);
  return subscript + (shape.rank > 1 ? "dimension " + std::to_string(site.detail) + " of " : "") +
         memory_name(memory) + ", whose extent is " +
         std::to_string(shape.of.at(static_cast<std::size_t>(site.detail))) +
         (memory.access == ir::Access::Gather ? "; guard the read, or give the Gather an edge such as Clamp"
                                              : "");
}

} // namespace rill::launch
