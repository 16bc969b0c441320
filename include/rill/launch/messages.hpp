#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/ir/fault.hpp>
#include <rill/ir/kernel.hpp>
#include <rill/launch/planner.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace rill::launch {

/// "the kernel at blur.cpp:12"
RILL_DECL std::string kernel_name(const char* file, std::uint32_t line);
/// "parameter 2 (Gather)", counting from 1.
RILL_DECL std::string memory_name(const ir::Memory& memory);
/// What went wrong and in which instance. `shapes` holds one for each buffer of the launch.
RILL_DECL std::string describe_fault(const Program& program, const ir::FaultRecord& record,
                                     const core::Extents& domain, std::span<const core::Extents> shapes);

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/messages.ipp>
#endif
