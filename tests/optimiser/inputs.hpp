#pragma once

// Random launches of a subject: shapes, views, shared memory, uniforms, literals and contents.

#include "interpreter.hpp"
#include "random.hpp"
#include "subject.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace fuzz {

/// Calls `visit` with the byte offset of each element.
template <class Visit>
void for_each_element(const core::Layout& layout, Visit visit) {
  const std::int64_t count = layout.extents.count();
  for (std::int64_t number = 0; number < count; ++number)
    visit(offset_of(position_of(number, layout.extents).of, layout));
}

class Inputs {
public:
  Inputs(const Subject& subject, std::uint64_t seed)
      : subject_(subject), random_(~seed), views_seed_(random_.next()) {}

  /// Most launches keep the kinds of view and the literals of the last, so that they reuse its program.
  Input next() {
    if (random_.percent(4)) views_seed_ = random_.next();
    input_ = {subject_.trace, domain(), {}, {}, {}, {}};
    for (const Type type : subject_.arguments) input_.arguments.push_back(random_.bits(type));
    input_.arguments[0] = random_.pick({1, 2, 5, 16, 19, 32, 37, 40});
    for (ir::Node& node : input_.trace.nodes)
      if (node.op == Op::Literal && varies_literals_ && random_.percent(40)) node.bits = varied(node);
    Random views(views_seed_);
    for (const Operand& buffer : subject_.buffers) {
      Random view(views.next());
      add(buffer, view);
    }
    if (subject_.has_wide_indices) input_.layouts.back() = {{2, {0, 1LL << 32}}};
    return std::move(input_);
  }

private:
  std::int64_t varied(const ir::Node& node) {
    if (!core::is_integer(node.type) || node.bits < -2 || node.bits > 40) return random_.bits(node.type);
    return core::canonical(node.type, node.bits + random_.between(1, 2));
  }

  core::Extents domain() {
    core::Extents extents{subject_.rank};
    const bool is_tiny = random_.percent(20);
    std::int64_t room = std::clamp<std::int64_t>(1'500'000 / (subject_.effort + 1), 100, 6000);
    for (std::size_t d = extents.rank; d-- > 0;) {
      const std::int64_t wanted = is_tiny                 ? random_.between(1, 5)
                                  : extents.rank == 1     ? random_.pick({17, 64, 131, 1024, 4099, 5000})
                                  : d + 1 == extents.rank ? random_.pick({3, 16, 37, 64, 67, 128, 150, 530})
                                                          : random_.pick({1, 4, 18, 32, 35, 67});
      const std::int64_t unit = std::max<std::int64_t>(subject_.trace.group.of[d], 1);
      extents.of[d] = (std::min(wanted, room) + unit - 1) / unit * unit;
      room = std::max<std::int64_t>(room / extents.of[d], 1);
    }
    return extents;
  }

  core::Extents shape_of(const Operand& buffer) {
    core::Extents extents{buffer.memory.rank};
    const bool is_odd = random_.percent(6);
    for (std::size_t d = 0; d < extents.rank; ++d) {
      const Axis& axis = buffer.axes[d];
      const std::int64_t natural =
          axis.follows < 0 ? input_.arguments[0]
                           : input_.domain.of[static_cast<std::size_t>(axis.follows)] * axis.scale;
      extents.of[d] = buffer.memory.follows_domain() && d < subject_.rank ? input_.domain.of[d]
                      : is_odd ? random_.pick<std::int64_t>({0, 1, natural / 2, natural - 1, natural - 1})
                               : natural + random_.pick({0, 0, 0, 1, 4});
    }
    // Dimensions that follow no axis could make it huge.
    for (std::size_t d = 0; !buffer.memory.follows_domain() && d < extents.rank; ++d)
      if (extents.count() > 30000 && buffer.axes[d].follows < 0) extents.of[d] = 2;
    return extents;
  }

  /// Whole, or a window, a transposition, a slice or a field of something larger.
  core::Layout layout_of(const Operand& buffer, Random& view) {
    core::Layout layout{shape_of(buffer)};
    const std::size_t rank = layout.extents.rank;
    const bool is_whole = view.percent(55);
    std::vector<std::size_t> order(rank);
    std::iota(order.begin(), order.end(), 0);
    if (!is_whole && view.percent(30)) std::swap(order[rank - 1], order[view.below(rank)]);
    std::int64_t stride = buffer.memory.size;
    if (!is_whole && view.percent(25))
      stride += view.percent(50) ? stride : view.between(1, 5) * buffer.memory.alignment;
    Random& margins = stride % 4 == 0 ? random_ : view;
    if (!is_whole) layout.offset = margins.between(0, 5) * stride;
    for (std::size_t k = rank; k-- > 0;) {
      layout.strides[order[k]] = stride;
      stride *=
          std::max<std::int64_t>(layout.extents.of[order[k]], 1) + (is_whole ? 0 : view.pick({0, 1, 4}));
    }
    return layout;
  }

  void add(const Operand& buffer, Random& view) {
    core::Layout layout = layout_of(buffer, view);
    std::size_t storage = input_.storages.size();
    const bool is_in_place = buffer.twin >= 0 && buffer.memory.rank == subject_.rank && view.percent(70);
    if (is_in_place) {
      storage = input_.storage_of[static_cast<std::size_t>(buffer.twin)];
      layout = input_.layouts[static_cast<std::size_t>(buffer.twin)];
      if (view.percent(20)) layout.offset += layout.strides[0];
    } else if (storage > 0 && view.percent(6)) {
      layout.offset += static_cast<std::int64_t>(input_.storages[--storage].size() + 7) / 8 * 8;
    } else {
      input_.storages.emplace_back();
    }
    Bytes& bytes = input_.storages[storage];
    const std::int64_t end =
        std::max(core::end_offset(layout, buffer.memory.size), layout.offset + buffer.memory.size);
    const std::size_t size = static_cast<std::size_t>(end + (layout.offset != 0 ? 64 : 0));
    bytes.resize(std::max(bytes.size(), size), std::byte{0xa5});
    // Drawing each scalar afresh would take longer than running the kernel.
    const bool is_summed = buffer.memory.access == Access::Atomic;
    for (const Leaf& leaf : buffer.element.leaves) {
      std::vector<std::int64_t> pool(257);
      for (std::int64_t& bits : pool)
        bits = is_summed && core::is_float(leaf.type)
                   ? bits_of_number(leaf.type, static_cast<double>(random_.between(-2, 2)))
                   : random_.bits(leaf.type);
      for_each_element(layout, [&](std::int64_t offset) {
        write_bits(leaf.type, bytes.data() + offset + leaf.offset, random_.pick(pool));
      });
    }
    input_.storage_of.push_back(storage);
    input_.layouts.push_back(layout);
  }

  const Subject& subject_;
  Random random_;
  std::uint64_t views_seed_;
  const bool varies_literals_ = random_.percent(15);
  Input input_;
};

} // namespace fuzz
