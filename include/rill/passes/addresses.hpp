#pragma once

// Turns references into indices, and what the host knows into parameters. Afterwards memory is touched only
// by Read, Write and Atomic, and every position has the form's index type.

#include <rill/ir/blocks.hpp>
#include <rill/passes/emitter.hpp>
#include <rill/passes/form.hpp>

#include <cstdint>
#include <vector>

namespace rill::passes {

namespace detail {

class Addresses {
public:
  Addresses(const Kernel& kernel, const Form& form, Folder folder)
      : out_(kernel, folder), form_(form), places_(kernel.size()) {}

  Kernel run() {
    for (Id id = 1; id < out_.source.size(); ++id) {
      const Node node = out_.translated(id);
      depth_ += ir::opens_block(node.op) ? 1 : node.op == Op::End ? -1 : 0;
      if (ir::is_reference(node.op))
        places_[id] = place_of(node, places_[out_.source[id].in[0]]);
      else if (node.op >= Op::Load && node.op <= Op::Update)
        out_.map[id] = access(node, places_[out_.source[id].in[0]]);
      else
        out_.map[id] = value_of(node);
    }
    return out_.finish();
  }

private:
  struct Place {
    std::uint32_t memory = 0;
    /// Units to the element, and bytes from there to an item of an array inside it.
    Id units = none;
    std::vector<std::pair<Id, std::int64_t>> members{};
    bool is_trusted = false;
    bool is_own = false;
  };

  Id value_of(const Node& node) {
    switch (node.op) {
    case Op::Argument: return out_.parameter(ParameterKind::Argument, node.type, 0, node.slot);
    case Op::Extent:
      return out_.parameter(ParameterKind::Extent, node.type, static_cast<std::size_t>(node.bits), node.slot);
    case Op::DomainExtent: return out_.parameter(ParameterKind::Domain, node.type, node.slot);
    case Op::Position:
    case Op::GroupPosition:
      return out_.convert(node.type, out_.add({.op = node.op, .type = form_.index, .slot = node.slot}),
                          flag::exact);
    default: return out_.add(node);
    }
  }

  [[nodiscard]] std::int64_t unit_of(std::uint32_t slot) const {
    const ir::Memory& memory = out_.source.memories[slot];
    return memory.is_buffer() ? form_.buffers[slot].unit : memory.size;
  }

  Id advance(const Place& place, std::size_t dimension, Id subscript) {
    const ir::Memory& memory = out_.source.memories[place.memory];
    const Type type = out_.type(place.units);
    const Id index = out_.convert(type, subscript, core::is_signed(out_.type(subscript)) ? flag::exact : 0);
    Id distance = none;
    if (!memory.is_buffer()) {
      std::int64_t stride = 1;
      for (std::size_t d = dimension + 1; d < memory.rank; ++d) stride *= memory.extents[d];
      distance = out_.times(index, stride);
    } else if (const BufferForm& form = form_.buffers[place.memory];
               form.fixed_stride != 0 && form.fixed_dimension == dimension) {
      distance = out_.times(index, form.fixed_stride / form.unit);
    } else {
      distance =
          out_.exact(Op::Mul, index, out_.parameter(ParameterKind::Stride, type, dimension, place.memory));
    }
    return out_.exact(Op::Add, place.units, distance);
  }

  Place place_of(const Node& node, Place place) {
    if (node.op == Op::Member) {
      place.members.emplace_back(node.in[1], node.bits);
    } else if (node.op == Op::Subscript) {
      place.units = advance(place, static_cast<std::size_t>(node.bits), node.in[1]);
      place.is_trusted = place.is_trusted || node.has(flag::unchecked);
    } else {
      place = {node.slot, out_.source.memories[node.slot].is_buffer()
                              ? out_.parameter(ParameterKind::Offset, form_.index, 0, node.slot)
                              : out_.constant(Type::I32, 0)};
      for (std::uint32_t d = 0; node.op == Op::Own && d < form_.rank; ++d)
        place.units = advance(place, d, out_.add({.op = Op::Position, .type = form_.index, .slot = d}));
    }
    place.is_own = node.op == Op::Own;
    return place;
  }

  Id access(const Node& node, const Place& place) {
    const Type type = node.op == Op::Store ? out_.type(node.in[1]) : node.type;
    const std::int64_t size = core::size_of(type);
    Id index = out_.times(place.units, unit_of(place.memory) / size);
    for (const auto& [item, stride] : place.members)
      index = out_.exact(Op::Add, index, out_.times(out_.convert(out_.type(index), item), stride / size));
    Node result{.type = type,
                .slot = place.memory,
                .in = {out_.plus(index, node.bits / size), node.in[3], node.in[1], node.in[2]}};
    result.op = node.op == Op::Load ? Op::Read : node.op == Op::Store ? Op::Write : Op::Atomic;
    if (node.op == Op::Update) result.bits = node.slot;
    // The library guards a trusted subscript by its own branches.
    if (node.op == Op::Load && !place.is_trusted) result.flags = flag::speculable;
    // Only the stores that own_elements.hpp puts after the instance's block are sure not to overlap.
    if (node.op == Op::Store && place.is_own && depth_ == 0) result.flags = flag::own;
    return out_.add(result);
  }

  Rewriter out_;
  const Form& form_;
  std::vector<Place> places_;
  int depth_ = 0;
};

} // namespace detail

inline Kernel lower_addresses(const Kernel& kernel, const Form& form, Folder folder) {
  return detail::Addresses(kernel, form, folder).run();
}

} // namespace rill::passes
