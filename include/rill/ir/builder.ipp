#pragma once

#include <rill/core/error.hpp>
#include <rill/ir/builder.hpp>

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

namespace rill::ir {

namespace detail {

/// Odd, so that it is never 0. A thread takes many at a time, since a shared counter is slow.
inline std::uint32_t next_trace_number() {
  constexpr std::uint32_t batch = 256;
  static std::atomic<std::uint32_t> taken{0};
  thread_local std::uint32_t next = 0;
  if (next % batch == 0) next = taken.fetch_add(batch, std::memory_order_relaxed);
  return next++ * 2 + 1;
}

} // namespace detail

RILL_DECL bool Builder::Workspace::clear() {
  constexpr std::size_t most_kept = 1 << 15;
  kernel.memories.clear();
  kernel.texts.clear();
  kernel.group = {};
  kernel.printing = {};
  blocks.clear();
  return sides.size() <= most_kept;
}

RILL_DECL void Builder::grow() {
  if (size_ >= max_nodes)
    throw TraceError("the kernel has more than " + std::to_string(max_nodes) +
                     " operations; a plain C++ loop unrolls, so use range() for a long one");
  const std::size_t room = std::min(std::max<std::size_t>(2 * std::size_t{room_}, 256), max_nodes);
  workspace_->nodes.resize(room);
  workspace_->sides.resize(room);
  nodes_ = workspace_->nodes.data();
  sides_ = workspace_->sides.data();
  room_ = static_cast<Id>(room);
}

// Inlined, a node is built in its place. A copy from the stack would wait for the stores of its fields.
[[gnu::always_inline]] inline Ref Builder::add(const Node& node) {
  const Id id = size_;
  if (id >= room_) grow();
  size_ = id + 1;
  nodes_[id] = node;
  sides_[id] = side_;
  return {id, trace_};
}

RILL_DECL void Builder::begin_side(Id first) { side_ = sides_[first] = first; }

RILL_DECL void Builder::refuse_depth() {
  throw TraceError("the kernel nests more than " + std::to_string(max_block_depth) + " blocks or " +
                   std::to_string(max_loop_depth) + " loops; a recursive helper needs an end on the host");
}

[[gnu::always_inline]] inline Ref Builder::open(const Node& node, Role role) {
  if (blocks_.size() >= max_block_depth || (role == Role::Loop && loop_depth_ >= max_loop_depth))
    refuse_depth();
  const Ref ref = add(node);
  blocks_.emplace_back() = {ref.id, ref.id, role};
  // A loop's counter lives inside the loop.
  begin_side(ref.id);
  if (role == Role::Loop) ++loop_depth_;
  return ref;
}

RILL_DECL Builder::Builder(const core::Target& target, bool fast_math)
    : target_(target), trace_(detail::next_trace_number()), outer_(innermost) {
  kernel_.fast_math = fast_math;
  open({.op = Op::Scope}, Role::Instance);
  innermost = this;
}

RILL_DECL Builder::~Builder() { innermost = outer_; }

RILL_DECL void Builder::refuse_without_kernel() {
  throw TraceError("a kernel value or statement was used outside a kernel; keep it inside the lambda");
}

RILL_DECL const Kernel& Builder::finish() {
  if (deferred_ != nullptr) throw TraceError(deferred_);
  if (blocks_.size() != 1)
    throw TraceError("a block of the kernel never ended; do not leave if_, while_ or range by an exception");
  end();
  return so_far();
}

RILL_DECL const Kernel& Builder::so_far() {
  kernel_.nodes.assign(nodes_, nodes_ + size_);
  return kernel_;
}

RILL_DECL void Builder::rewind(const Progress& point) {
  size_ = point.nodes;
  kernel_.memories.resize(point.memories);
  kernel_.texts.resize(point.texts);
  kernel_.printing.formats.resize(point.formats);
}

RILL_DECL void Builder::defer_error(const char* message) noexcept {
  if (deferred_ == nullptr) deferred_ = message;
}

RILL_DECL void Builder::refuse_use(Ref ref) const {
  if (ref.trace != trace_)
    throw TraceError(
        "a value was used outside the kernel that made it; pass data between kernels in buffers");
  throw TraceError(deferred_ != nullptr ? deferred_
                                        : "a value was used outside the if_, while_ or range that made it; "
                                          "declare a Var before the block and assign to it");
}

RILL_DECL Ref Builder::constant(Type type, std::int64_t bits) {
  return add({.op = Op::Constant, .type = type, .bits = core::canonical(type, bits)});
}

RILL_DECL Ref Builder::literal(Type type, std::int64_t bits) {
  return add({.op = Op::Literal, .type = type, .bits = core::canonical(type, bits)});
}

RILL_DECL Ref Builder::argument(Type type) {
  return add({.op = Op::Argument, .type = type, .slot = arguments_++});
}

RILL_DECL std::uint32_t Builder::domain_dimension(std::size_t dimension) const {
  if (dimension >= domain_rank_.value_or(core::max_rank))
    throw TraceError("dimension " + std::to_string(static_cast<std::int64_t>(dimension)) +
                     " was asked of a domain of rank " +
                     std::to_string(domain_rank_.value_or(core::max_rank)) +
                     "; dimensions count from 0, and a called kernel shares its caller's domain");
  return static_cast<std::uint32_t>(dimension);
}

RILL_DECL Ref Builder::position(std::size_t dimension, Type type) {
  return add({.op = Op::Position, .type = type, .slot = domain_dimension(dimension)});
}

RILL_DECL Ref Builder::domain_extent(std::size_t dimension, Type type) {
  return add({.op = Op::DomainExtent, .type = type, .slot = domain_dimension(dimension)});
}

RILL_DECL Ref Builder::extent(std::uint32_t memory, std::size_t dimension, Type type) {
  const Memory& described = kernel_.memories.at(memory);
  if (dimension >= described.rank)
    throw TraceError("extent(" + std::to_string(static_cast<std::int64_t>(dimension)) +
                     ") was asked of rank " + std::to_string(described.rank) + "; dimensions count from 0");
  if (!described.is_buffer()) return constant(type, described.extents[dimension]);
  return add({.op = Op::Extent, .type = type, .slot = memory, .bits = static_cast<std::int64_t>(dimension)});
}

RILL_DECL Ref Builder::instance_number() {
  const std::size_t rank = domain_rank_.value_or(1);
  if (rank == 0) return constant(Type::I64, 0);
  Ref number = position(0, Type::I64);
  for (std::size_t d = 1; d < rank; ++d) {
    number = apply(Op::Mul, number, domain_extent(d, Type::I64));
    number = apply(Op::Add, number, position(d, Type::I64));
  }
  return number;
}

RILL_DECL Ref Builder::mark(Ref a, std::uint8_t flags) {
  nodes_[use(a)].flags |= flags;
  return a;
}

RILL_DECL Ref Builder::apply(Op op, Ref a, Ref b, Ref c, std::uint8_t flags) {
  const std::array<Id, 4> in{use(a), use(b), use(c)};
  const Type type = is_comparison(op) ? Type::Bool : nodes_[in[op == Op::Select ? 1 : 0]].type;
  return add({.op = op, .type = type, .flags = flags, .in = in});
}

RILL_DECL Ref Builder::convert(Type type, Ref a) {
  return type_of(a) == type ? a : add({.op = Op::Convert, .type = type, .in = {a.id}});
}

RILL_DECL Ref Builder::bitcast(Type type, Ref a) {
  return type_of(a) == type ? a : add({.op = Op::Bitcast, .type = type, .in = {a.id}});
}

RILL_DECL Ref Builder::call(Builtin builtin, Ref a, Ref b, Ref c) {
  const Type type = builtin == Builtin::ilogb       ? Type::I32
                    : builtin == Builtin::from_half ? Type::F32
                    : builtin == Builtin::to_half   ? Type::U16
                                                    : type_of(a);
  return add({.op = Op::Call,
              .type = type,
              .slot = static_cast<std::uint32_t>(builtin),
              .in = {use(a), use(b), use(c)}});
}

RILL_DECL Ref Builder::variable(Ref initial) {
  return add({.op = Op::Variable, .type = type_of(initial), .in = {initial.id}});
}

RILL_DECL Ref Builder::carried_variable(Type type, std::int64_t bits, std::uint32_t memory,
                                        std::int64_t offset, std::uint8_t flags) {
  return add({.op = Op::Variable,
              .type = type,
              .flags = static_cast<std::uint8_t>(flag::carried | flags),
              .slot = memory,
              .in = {constant(type, bits).id},
              .bits = offset});
}

RILL_DECL Ref Builder::get(Ref variable) {
  return add({.op = Op::Get, .type = type_of(variable), .in = {variable.id}});
}

RILL_DECL void Builder::set(Ref variable, Ref value) {
  add({.op = Op::Set, .in = {use(variable), use(value)}});
}

RILL_DECL void Builder::end() {
  const Role role = blocks_.back().role;
  std::vector<Block>& just_ended = workspace_->just_ended;
  if (role != Role::Branch || nodes_[size_ - 1].op != Op::End) just_ended.clear();
  add({.op = Op::End});
  if (role == Role::Loop) --loop_depth_;
  if (role == Role::Branch) just_ended.push_back(blocks_.back());
  blocks_.pop_back();
  sides_[side_] = none;
  side_ = blocks_.empty() ? none : blocks_.back().side;
}

RILL_DECL Ref Builder::begin_if(Ref condition) {
  return open({.op = Op::If, .in = {use(condition)}}, Role::Branch);
}

RILL_DECL std::size_t Builder::reopen_else(Ref branch) {
  std::vector<Block>& just_ended = workspace_->just_ended;
  if (nodes_[size_ - 1].op != Op::End) just_ended.clear();
  const std::vector<Block>::iterator found = std::ranges::find(just_ended, branch.id, &Block::node);
  const auto is_else = [](const Block& block) { return block.side != block.node; };
  if (branch.trace != trace_ || found == just_ended.end() || is_else(*found) ||
      !std::all_of(found + 1, just_ended.end(), is_else))
    throw TraceError("else_ and else_if must directly follow their if_, with no kernel code between them");
  const std::size_t count = static_cast<std::size_t>(just_ended.end() - found);
  size_ -= static_cast<Id>(count);
  found->side = add({.op = Op::Else}).id;
  for (std::size_t left = count; left > 0; --left) {
    begin_side(blocks_.emplace_back(just_ended.back()).side);
    just_ended.pop_back();
  }
  return count;
}

RILL_DECL Ref Builder::begin_range(Ref first, Ref limit, Ref step) {
  const Type type = type_of(first);
  if (step.id == none) {
    const Ref counter = open({.op = Op::For, .type = type, .in = {first.id, use(limit)}}, Role::Loop);
    open({.op = Op::Scope}, Role::Pass);
    return counter;
  }
  // Counting passes, in unsigned arithmetic, keeps a step from jumping over the end of the type.
  const Type counting = core::unsigned_type(type);
  const Ref zero = constant(type_of(step), 0);
  const Ref one = constant(counting, 1);
  const Ref moves = apply(Op::NotEqual, step, zero);
  check(moves, "the step of a range is zero");
  const Ref down = apply(Op::Less, step, zero);
  const Ref low = apply(Op::Select, down, limit, first);
  const Ref high = apply(Op::Select, down, first, limit);
  const Ref span = apply(Op::Sub, convert(counting, apply(Op::Sub, high, low)), one);
  const Ref stride = apply(Op::Max, convert(counting, apply(Op::Abs, step)), one);
  const Ref whole_steps =
      add({.op = Op::Div, .type = counting, .flags = flag::unchecked, .in = {span.id, stride.id}});
  const Ref passes = apply(Op::Select, apply(Op::And, moves, apply(Op::Less, low, high)),
                           apply(Op::Add, whole_steps, one), constant(counting, 0));
  const Ref pass = begin_range(constant(counting, 0), passes);
  return apply(Op::Add, first, apply(Op::Mul, convert(type, pass), convert(type, step)));
}

RILL_DECL void Builder::begin_loop() {
  open({.op = Op::Loop}, Role::Loop);
  open({.op = Op::Scope}, Role::Pass);
}

RILL_DECL void Builder::end_loop() {
  end();
  end();
}

RILL_DECL void Builder::leave(Role role, const char* name) {
  for (std::size_t depth = blocks_.size(); depth-- > 0;) {
    if (blocks_[depth].role == role) {
      add({.op = Op::Leave, .in = {blocks_[depth].node}});
      return;
    }
    if (blocks_[depth].role == Role::Instance) break;
  }
  throw TraceError(std::string(name) + " is outside a loop; it works only in while_ and range");
}

RILL_DECL void Builder::break_loop() { leave(Role::Loop, "break_()"); }
RILL_DECL void Builder::continue_loop() { leave(Role::Pass, "continue_()"); }
RILL_DECL void Builder::end_instance_early() { leave(Role::Instance, "return_()"); }

RILL_DECL void Builder::begin_call() { open({.op = Op::Scope}, Role::Instance); }

RILL_DECL void Builder::splice(const Kernel& code, std::span<const Ref> arguments,
                               std::span<const Id> results, Ref* spliced) {
  const std::vector<PrintFormat>& formats = code.printing.formats;
  std::vector<std::uint32_t> slots;
  for (const Memory& memory : code.memories) {
    const bool is_printed_to = !formats.empty() && slots.size() == code.printing.memory;
    slots.push_back(is_printed_to ? printing().memory : static_cast<std::uint32_t>(kernel_.memories.size()));
    if (!is_printed_to) kernel_.memories.push_back(memory);
  }
  const std::uint32_t first_text = static_cast<std::uint32_t>(kernel_.texts.size());
  kernel_.texts.insert(kernel_.texts.end(), code.texts.begin(), code.texts.end());
  std::vector<Id>& map = workspace_->spliced;
  map.assign(code.size(), none);
  for (const PrintFormat& format : formats) {
    PrintFormat& own = kernel_.printing.formats.emplace_back(format);
    own.number = map[format.number] = constant(Type::U32, std::ssize(kernel_.printing.formats) - 1).id;
    own.instance = map[format.instance] = instance_number().id;
  }
  // The first and last nodes bracket the whole trace.
  for (Id id = 2; id + 1 < code.size(); ++id) {
    if (map[id] != none) continue;
    if (code[id].op == Op::Argument) {
      map[id] = use(arguments[code[id].slot]);
      continue;
    }
    map[id] = add(code[id]).id;
    Node& node = nodes_[size_ - 1];
    for (Id& operand : node.in) operand = map[operand];
    if (node.op == Op::Declare || node.op == Op::Whole || node.op == Op::Subscript)
      node.slot = slots[node.slot];
    if (node.op == Op::Check) node.slot += first_text;
  }
  // An else_ must not take the blocks that the code ends with for its own.
  workspace_->just_ended.clear();
  for (const Id result : results) *spliced++ = {map[result], trace_};
}

RILL_DECL std::uint32_t Builder::add_memory(const Memory& memory, std::uint8_t flags) {
  const std::uint32_t slot = static_cast<std::uint32_t>(kernel_.memories.size());
  kernel_.memories.push_back(memory);
  if (!memory.is_buffer()) add({.op = Op::Declare, .flags = flags, .slot = slot});
  return slot;
}

RILL_DECL Ref Builder::whole(std::uint32_t memory) { return add({.op = Op::Whole, .slot = memory}); }

RILL_DECL Ref Builder::own(std::uint32_t memory) { return add({.op = Op::Own, .slot = memory}); }

RILL_DECL Ref Builder::subscript(Ref reference, Ref index, std::uint8_t flags) {
  const Node& parent = nodes_[use(reference)];
  const std::int64_t dimension = parent.op == Op::Whole ? 0
                                 : parent.op == Op::Own ? kernel_.memories[parent.slot].rank - 1
                                                        : parent.bits + 1;
  return add({.op = Op::Subscript,
              .flags = flags,
              .slot = parent.slot,
              .in = {reference.id, use(index)},
              .bits = dimension});
}

RILL_DECL Ref Builder::member(Ref element, Ref index, std::uint32_t count, std::int64_t stride) {
  return add({.op = Op::Member, .slot = count, .in = {use(element), use(index)}, .bits = stride});
}

RILL_DECL Ref Builder::load(Ref element, Type type, std::int64_t offset) {
  return add({.op = Op::Load, .type = type, .in = {use(element)}, .bits = offset});
}

RILL_DECL void Builder::store(Ref element, std::int64_t offset, Ref value) {
  add({.op = Op::Store, .in = {use(element), use(value)}, .bits = offset});
}

RILL_DECL Ref Builder::update(AtomicOp op, Ref element, Type type, std::int64_t offset, Ref value,
                              Ref expected) {
  return add({.op = Op::Update,
              .type = type,
              .slot = static_cast<std::uint32_t>(op),
              .in = {use(element), use(value), use(expected)},
              .bits = offset});
}

RILL_DECL void Builder::check(Ref condition, std::string_view text) {
  add({.op = Op::Check, .slot = static_cast<std::uint32_t>(kernel_.texts.size()), .in = {use(condition)}});
  kernel_.texts.emplace_back(text);
}

RILL_DECL Printing& Builder::printing() {
  if (kernel_.printing.formats.empty()) kernel_.printing.memory = add_memory({.access = Access::Atomic});
  return kernel_.printing;
}

RILL_DECL void Builder::set_group(const core::Extents& extents) {
  if (kernel_.group.rank != 0 && kernel_.group != extents)
    throw TraceError("the kernel asks for groups of both " + core::to_string(kernel_.group) + " and " +
                     core::to_string(extents) + "; give every Group the same extents");
  kernel_.group = extents;
}

RILL_DECL Ref Builder::group_position(std::size_t dimension, Type type) {
  return add({.op = Op::GroupPosition, .type = type, .slot = domain_dimension(dimension)});
}

RILL_DECL Ref Builder::local_position(std::size_t dimension) {
  return add({.op = Op::LocalPosition, .type = Type::I32, .slot = domain_dimension(dimension)});
}

RILL_DECL Ref Builder::is_leader() {
  const Ref item = add({.op = Op::ItemIndex, .type = Type::I32});
  return apply(Op::Equal, item, constant(Type::I32, 0));
}

RILL_DECL void Builder::synchronise(Op op) { add({.op = op}); }

RILL_DECL Ref Builder::warp(Op op, Ref a, Ref lane) {
  return add({.op = op, .type = op == Op::WarpShuffle ? type_of(a) : Type::U32, .in = {use(a), use(lane)}});
}

} // namespace rill::ir
