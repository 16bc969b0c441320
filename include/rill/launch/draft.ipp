#pragma once

#include <rill/launch/draft.hpp>

#include <rill/runtime/storage.hpp>

namespace rill::launch {

RILL_DECL Draft::Draft(const runtime::Storage* storage)
    : call_{.placement = place(storage)}, builder_(*call_.placement.target) {}

RILL_DECL Elements Draft::scratch(const Device& device, const core::Extents& extents,
                                  const types::Description& type) {
  Elements elements(device, extents, {type.size, type.alignment});
  elements.storage()->written(device.queue()->lock(), elements.storage()->whole(), true, {});
  return elements;
}

RILL_DECL std::uint32_t Draft::add(const Elements& elements, const types::Description& type,
                                   ir::Access access) {
  ir::Memory memory = dsl::emit::memory_of(type, access, elements.layout().extents.rank);
  memory.edge = ir::Edge::Unchecked;
  call_.buffers.push_back(elements.region());
  return builder_.add_memory(memory);
}

RILL_DECL void Draft::add(Reader& reader) {
  reader.supply(call_);
  reader.declare(-1);
}

RILL_DECL ir::Ref Draft::argument(core::Type type, std::int64_t bits) {
  call_.arguments.push_back(bits);
  return builder_.argument(type);
}

RILL_DECL void Draft::run(KernelState& state, const core::Extents& domain) {
  state.execute({call_.placement, &builder_.finish(), call_.buffers, call_.arguments, domain});
}

} // namespace rill::launch
