#pragma once

#include <rill/core/scalar_type.hpp>

#include <array>
#include <cstdint>

namespace rill::ir {

using core::Type;

/// A node's place in its kernel. Node 0 is a placeholder, so `none` marks an absent operand.
using Id = std::uint32_t;
inline constexpr Id none = 0;

/// Operands are written a, b, c, d. Arithmetic has Rill's meaning, not OpenCL's: integers wrap, shift counts
/// are taken modulo the width, Min and Max skip a NaN and order -0 before +0, and Convert saturates floats.
enum class Op : std::uint8_t {
  Nop,

  // Values that are fixed for an instance.
  Constant,     ///< `bits`, part of the kernel's structure
  Literal,      ///< `bits`, a host number that may differ at the next launch
  Argument,     ///< the launch's host scalar number `slot`
  Extent,       ///< dimension `bits` of memory `slot`
  DomainExtent, ///< dimension `slot` of the domain
  Position,     ///< the instance's position in dimension `slot`
  GroupPosition,
  LocalPosition,

  // Pure operations. Operands share one type; so does the result, except for tests and conversions.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Fma,
  Neg,
  Abs,
  Min,
  Max,
  And, ///< And, Or, Xor and Not take Bool too, and use both operands: `a && b` is Select(a, b, false)
  Or,
  Xor,
  Not,
  Shl,
  Shr,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  InRange, ///< 0 <= a < b, where b is not negative
  Select,  ///< a ? b : c
  Convert,
  Bitcast,
  Call, ///< Builtin `slot`

  // Variables.
  Variable, ///< starts as a
  Get,
  Set, ///< variable a takes b

  // Blocks. End closes the innermost one, and Else splits an If.
  If,
  Else,
  For, ///< counts from a up to b, and is itself the counter
  Loop,
  Scope,
  End,
  Leave, ///< jumps past the end of block a, which is a For, Loop or Scope

  // Memory as the DSL sees it. The first four build a reference to an element. The guards pass gives Load,
  // Store and Update a Bool guard d.
  Whole,     ///< memory `slot`, before any subscript
  Own,       ///< the instance's own element or row of memory `slot`
  Subscript, ///< a[b] in dimension `bits`, under the memory's edge policy. With a halo: of c rows, from row d
  Member,    ///< item b of an array inside element a: `slot` items, `bits` bytes apart
  Load,      ///< the scalar `bits` bytes into a
  Store,     ///< b to the scalar `bits` bytes into a
  Update,  ///< AtomicOp `slot` with b on the scalar `bits` bytes into a, if it equals c; gives the old value
  Declare, ///< the Array or Shared memory `slot` starts here, at zero
  Check,   ///< faults unless a holds: with text `slot`, or as the race b on memory `slot`

  // Groups and sub-groups.
  Barrier,
  WarpSync,    ///< a barrier for one sub-group
  WarpShuffle, ///< a as lane b holds it; 32-bit types
  WarpBallot,  ///< a U32 of the lanes where a holds

  // Made by passes. Index a counts scalars of the accessed type in memory `slot`; b is a Bool guard.
  Parameter, ///< a value that the host supplies; see parameter.hpp
  GroupIndex,
  ItemIndex,
  Read, ///< zero where b fails. A scalar index with several lanes reads neighbours, a vector one gathers.
  ///< If `bits` is not 0, what lies that many bytes further on will be read soon.
  Write,    ///< writes c, past the cache if it has a Bool d that holds
  Atomic,   ///< AtomicOp `bits` with c, if the scalar equals d
  Report,   ///< records fault site a - 1, unless a is 0, in slot b with subscript c and instance d
  Prefetch, ///< says that the scalars a of memory `slot` will be used soon. They need not exist
  Any,      ///< whether a holds for any instance of the work-item's tile
  Ramp,     ///< each lane's number
  Splat,
  Join,    ///< the lanes of two or four operands, in order
  Shuffle, ///< lanes of a and b picked by the kernel's pattern `slot`
};

enum class AtomicOp : std::uint8_t { Load, Exchange, CompareExchange, Add, Min, Max, And, Or, Xor };

namespace flag {
/// Subscript, Div, Rem: the library has made sure that this cannot fault. Bitcast: using the result is
/// no fault, whatever it came from.
inline constexpr std::uint8_t unchecked = 1;
/// Integer arithmetic or a Convert whose result fits its type wherever that result matters.
inline constexpr std::uint8_t exact = 2;
/// Read, Write: the address is a multiple of the whole vector's size.
inline constexpr std::uint8_t aligned = 4;
/// For: has constant bounds, and is unrolled whatever its size.
inline constexpr std::uint8_t unrolled = 4;
/// Read: stays inside its memory under its own guard, whichever branches the instance took.
inline constexpr std::uint8_t speculable = 8;
/// Atomic: the lanes' indices come from data, and go through memory. On AMD's processors, an address taken
/// straight from a vector makes each update wait for the one before.
inline constexpr std::uint8_t scattered = 8;
/// Variable: is read only in the Loop that follows it, so instances that have left may go on changing it.
inline constexpr std::uint8_t counter = 16;
/// Declare: the library writes every element before it reads it, so no zeros are needed.
inline constexpr std::uint8_t uninitialised = 16;
/// If, For: seldom runs, so is not worth optimising.
inline constexpr std::uint8_t unlikely = 32;
/// Write: to a fixed place in the instance's own element, which no other such Write reaches.
inline constexpr std::uint8_t own = 64;
/// Variable: outlives its instance. Each lane of a work-item has one, which starts as the constant a and is
/// written, after the last instance, `bits` bytes into that lane's element of memory `slot`. Those elements
/// are the launch's slots.
inline constexpr std::uint8_t carried = 128;
/// A carried Variable that starts as the number of its slot, and is not written.
inline constexpr std::uint8_t numbered = 64;
/// A carried Variable whose slots take the instances in row-major order, or else group by group.
inline constexpr std::uint8_t ordered = 32;
} // namespace flag

/// A memory has room for at least this many slots; one that is used only with numbered Variables, for the
/// second.
inline constexpr std::int64_t least_slots = 8192;
inline constexpr std::int64_t least_numbered_slots = 1024;

struct Node {
  Op op = Op::Nop;
  Type type = Type::Void;
  std::uint8_t lanes = 1;
  std::uint8_t flags = 0;
  std::uint32_t slot = 0;
  std::array<Id, 4> in{};
  std::int64_t bits = 0;

  [[nodiscard]] constexpr bool has(std::uint8_t wanted) const { return (flags & wanted) != 0; }
  friend bool operator==(const Node&, const Node&) = default;
};

constexpr bool is_arithmetic(Op op) { return op >= Op::Add && op <= Op::Call; }
constexpr bool is_comparison(Op op) { return op >= Op::Equal && op <= Op::InRange; }
constexpr bool is_loop(Op op) { return op == Op::For || op == Op::Loop; }
constexpr bool opens_block(Op op) { return op == Op::If || op == Op::Scope || is_loop(op); }
constexpr bool is_reference(Op op) { return op >= Op::Whole && op <= Op::Member; }
constexpr bool is_access(Op op) { return op >= Op::Read && op <= Op::Atomic; }
constexpr bool is_warp(Op op) { return op >= Op::WarpSync && op <= Op::WarpBallot; }

constexpr bool is_carried(const Node& node) { return node.op == Op::Variable && node.has(flag::carried); }

/// Visible from every later node, whatever block it stands in.
constexpr bool is_everywhere(Op op) { return op == Op::Constant || op == Op::Parameter; }

/// The result depends on the operands alone, and computing it has no effect.
constexpr bool is_pure(Op op) {
  return (op >= Op::Constant && op <= Op::Call) || is_reference(op) ||
         (op >= Op::Parameter && op <= Op::ItemIndex) || op >= Op::Any;
}

} // namespace rill::ir
