#pragma once

#include <rill/launch/draft.hpp>

#include <rill/core/error.hpp>
#include <rill/runtime/storage.hpp>

#include <memory>
#include <utility>

namespace rill::launch {

RILL_DECL Draft::Draft(const runtime::Storage* storage)
    : builder_(*(call_.placement = place(storage)).target) {}

RILL_DECL Elements Draft::scratch(const Device& device, const core::Extents& extents,
                                  const types::Description& type) {
  Elements elements(device, extents, {type.size, type.alignment});
  elements.storage()->written(device.queue()->lock(), elements.storage()->whole(), true, {});
  return elements;
}

RILL_DECL std::uint32_t Draft::add(const Elements& elements, const types::Description& type,
                                   ir::Access access) {
  call_.buffers.push_back(elements.region());
  call_.types.push_back(&type);
  return builder_.add_memory(
      dsl::emit::memory_of(type, access, elements.layout().extents.rank, ir::Edge::Unchecked));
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

RILL_DECL void Draft::note(std::initializer_list<std::int64_t> numbers) {
  for (const std::int64_t number : numbers) builder_.constant(core::Type::I64, number);
}

RILL_DECL void Draft::note(std::span<const ir::Ref> values) {
  note({std::ssize(values)});
  for (const ir::Ref value : values) builder_.variable(value);
}

RILL_DECL void Draft::run(KernelState& state, const core::Extents& domain, Memo& memo,
                          const std::function<void()>& probe, const std::function<void()>& body) {
  const ir::Builder::Progress start = builder_.progress();
  for (const types::Description* type : call_.types) note({reinterpret_cast<std::intptr_t>(type)});
  probe();
  const ir::Kernel& key = builder_.so_far();
  const std::shared_ptr<const ir::Kernel> known = memo.find(builder_.target(), key);
  const auto traced = [&]() -> const ir::Kernel& {
    const std::size_t supplied = call_.buffers.size() + call_.arguments.size();
    builder_.rewind(start);
    body();
    if (call_.buffers.size() + call_.arguments.size() != supplied)
      throw InternalError("the body of a kernel that is remembered added an argument");
    return builder_.finish();
  };
  const ir::Kernel* trace = known.get();
  if (trace == nullptr) {
    ir::Kernel kept = key;
    trace = &traced();
    memo.keep(builder_.target(), std::move(kept), *trace);
  }
#ifndef __OPTIMIZE__
  // A build that is slow anyway proves the key.
  if (known && !Memo::are_same(*known, traced()))
    throw InternalError("a kernel depends on more than its key");
#endif
  state.execute({call_.placement, trace, call_.buffers, call_.arguments, domain});
}

} // namespace rill::launch
