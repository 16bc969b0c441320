#pragma once

#include <rill/ir/builtin.hpp>
#include <rill/ir/kernel.hpp>
#include <rill/ir/parameter.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace rill::passes {

using core::Type;
using ir::Id;
using ir::Kernel;
using ir::Node;
using ir::none;
using ir::Op;
namespace flag = ir::flag;
using ParameterKind = ir::Parameter::Kind;

class Emitter;
/// A simpler node with the same value, or `none`. Defined in fold.hpp.
using Folder = Id (*)(Emitter&, const Node&);

/// Writes the output of a pass. A value that is already visible is not computed again.
class Emitter {
public:
  /// Starts with the memories and tables of `model`, and none of its nodes.
  Emitter(const Kernel& model, Folder folder)
      : kernel_{{Node{}},     model.memories, model.texts,     model.patterns,
                model.tables, model.group,    model.fast_math, model.printing},
        folder_(folder), known_(std::bit_ceil(4 * model.nodes.size())) {}

  Id add(const Node& node) {
    if (!ir::is_pure(node.op) && !(node.op == Op::Read && kernel_.memories[node.slot].is_read_only()))
      return append(node);
    if (folder_ != nullptr)
      if (const Id simpler = folder_(*this, node); simpler != none) return simpler;
    if (2 * kernel_.nodes.size() >= known_.size()) grow();
    Id& entry = find(node);
    if (entry == none || !is_visible(entry)) entry = append(node);
    return entry;
  }

  /// By value, since adding a node moves the others.
  Node operator[](Id id) const { return kernel_[id]; }
  [[nodiscard]] Type type(Id id) const { return kernel_[id].type; }
  [[nodiscard]] bool is_visible(Id id) const { return is_open_[side_of_[id]]; }
  [[nodiscard]] std::optional<std::int64_t> constant_of(Id id) const {
    return kernel_[id].op == Op::Constant ? std::optional(kernel_[id].bits) : std::nullopt;
  }
  Kernel& kernel() { return kernel_; }
  Kernel finish() { return std::move(kernel_); }

  Id constant(Type type, std::int64_t bits, std::uint8_t lanes = 1) {
    return add({.op = Op::Constant, .type = type, .lanes = lanes, .bits = core::canonical(type, bits)});
  }
  /// A constant with the type and lanes of `model`; `bits_like` takes bits and `float_like` a number.
  Id bits_like(Id model, std::int64_t bits) { return constant(type(model), bits, kernel_[model].lanes); }
  Id float_like(Id model, double value) {
    return bits_like(model, type(model) == Type::F32 ? std::bit_cast<std::int32_t>(static_cast<float>(value))
                                                     : std::bit_cast<std::int64_t>(value));
  }
  Id parameter(ParameterKind kind, Type type, std::size_t dimension = 0, std::size_t index = 0) {
    return add(ir::Parameter{kind, index, dimension, type}.node());
  }

  Id apply(Op op, Id a, Id b = none, Id c = none, std::uint8_t flags = 0) {
    const Node& model = kernel_[op == Op::Select ? b : a];
    const Type result = ir::is_comparison(op) ? Type::Bool : model.type;
    return add({.op = op, .type = result, .lanes = model.lanes, .flags = flags, .in = {a, b, c}});
  }
  /// Index arithmetic, which is known to fit.
  Id exact(Op op, Id a, Id b) { return apply(op, a, b, none, flag::exact); }
  Id plus(Id a, std::int64_t b) { return b == 0 ? a : exact(Op::Add, a, bits_like(a, b)); }
  Id times(Id a, std::int64_t b) { return b == 1 ? a : exact(Op::Mul, a, bits_like(a, b)); }
  Id clamp(Id a, Id low, Id high) { return apply(Op::Max, apply(Op::Min, a, high), low); }
  Id select(Id condition, Id a, Id b) { return apply(Op::Select, condition, a, b); }
  /// The conjunction of two guards, where `none` always holds.
  Id both(Id a, Id b) { return a == none ? b : b == none ? a : apply(Op::And, a, b); }
  Id convert(Type to, Id a, std::uint8_t flags = 0) { return retype(Op::Convert, to, a, flags); }
  Id bitcast(Type to, Id a) { return retype(Op::Bitcast, to, a, 0); }
  Id call(ir::Builtin builtin, Id a, Id b = none) {
    const Node model = kernel_[a];
    return add({Op::Call, model.type, model.lanes, 0, static_cast<std::uint32_t>(builtin), {a, b}});
  }
  Id any(Id mask) { return add({.op = Op::Any, .type = Type::Bool, .in = {mask}}); }
  Id join(const std::vector<Id>& parts) {
    if (parts.size() == 1) return parts[0];
    const std::size_t count = parts.size() % 4 == 0 ? 4 : 2;
    const std::ptrdiff_t each = static_cast<std::ptrdiff_t>(parts.size() / count);
    Node node{Op::Join, type(parts[0]), static_cast<std::uint8_t>(kernel_[parts[0]].lanes * parts.size())};
    for (std::size_t k = 0; k < count; ++k) {
      const std::ptrdiff_t first = static_cast<std::ptrdiff_t>(k) * each;
      node.in[k] = join({parts.begin() + first, parts.begin() + first + each});
    }
    return add(node);
  }
  /// Lanes of `a`, followed by those of `b`.
  Id shuffle(Id a, Id b, const std::vector<int>& pattern) {
    std::vector<std::vector<int>>& patterns = kernel_.patterns;
    const std::size_t slot =
        static_cast<std::size_t>(std::ranges::find(patterns, pattern) - patterns.begin());
    if (slot == patterns.size()) patterns.push_back(pattern);
    return add({Op::Shuffle,
                type(a),
                static_cast<std::uint8_t>(pattern.size()),
                0,
                static_cast<std::uint32_t>(slot),
                {a, b}});
  }

  Id variable(Id initial) { return apply(Op::Variable, initial); }
  Id get(Id variable) { return apply(Op::Get, variable); }
  void set(Id variable, Id value) { add({.op = Op::Set, .in = {variable, value}}); }
  Id begin_if(Id condition, std::uint8_t flags = 0) {
    return add({.op = Op::If, .flags = flags, .in = {condition}});
  }
  Id begin_for(Id first, Id limit) { return add({.op = Op::For, .type = type(first), .in = {first, limit}}); }
  void end() { add({.op = Op::End}); }
  std::uint32_t add_memory(const ir::Memory& memory) {
    kernel_.memories.push_back(memory);
    return static_cast<std::uint32_t>(kernel_.memories.size() - 1);
  }

private:
  Id retype(Op op, Type to, Id a, std::uint8_t flags) {
    return type(a) == to ? a
                         : add({.op = op, .type = to, .lanes = kernel_[a].lanes, .flags = flags, .in = {a}});
  }

  Id append(const Node& node) {
    const Id id = kernel_.size();
    kernel_.nodes.push_back(node);
    if (node.op == Op::End || node.op == Op::Else) {
      is_open_[sides_.back()] = false;
      sides_.pop_back();
    }
    const bool opens = ir::opens_block(node.op) || node.op == Op::Else;
    if (opens) sides_.push_back(id);
    is_open_.push_back(opens);
    side_of_.push_back(ir::is_everywhere(node.op) ? none : sides_.back());
    return id;
  }

  Id& find(const Node& node) {
    std::uint64_t hash =
        static_cast<std::uint64_t>(node.op) << 40U | static_cast<std::uint64_t>(node.type) << 32U | node.slot;
    const auto mix = [&hash](std::uint64_t word) {
      hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15ULL;
    };
    for (const Id operand : node.in) mix(operand);
    mix(static_cast<std::uint64_t>(node.bits));
    mix(hash >> 32U);
    for (std::size_t place = hash >> 32U;; ++place) {
      Id& entry = known_[place & (known_.size() - 1)];
      if (entry == none || kernel_[entry] == node) return entry;
    }
  }

  void grow() {
    const std::vector<Id> old =
        std::exchange(known_, std::vector<Id>(std::bit_ceil(4 * kernel_.nodes.size())));
    for (const Id id : old)
      if (id != none) find(kernel_[id]) = id;
  }

  Kernel kernel_;
  Folder folder_;
  /// An open-addressing set of the nodes that may be shared.
  std::vector<Id> known_;
  std::vector<Id> sides_{none};
  std::vector<Id> side_of_{none};
  std::vector<bool> is_open_{true};
};

/// An emitter that also remembers what each node of the pass's input became.
class Rewriter : public Emitter {
public:
  Rewriter(const Kernel& input, Folder folder) : Emitter(input, folder), source(input), map(input.size()) {}

  [[nodiscard]] Node translated(Id id) const {
    Node node = source[id];
    for (Id& operand : node.in) operand = map[operand];
    return node;
  }
  Id copy(Id id) { return map[id] = add(translated(id)); }

  const Kernel& source;
  std::vector<Id> map;
};

} // namespace rill::passes
