#pragma once

// Spells Atomic and Report.

#include <rill/codegen/expressions.hpp>
#include <rill/codegen/pointers.hpp>
#include <rill/ir/fault.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace rill::codegen {

struct AtomicContext {
  bool has_ptx = false;
  /// No other work-item of the group runs meanwhile, so its own memory needs no atomic instructions.
  bool is_alone = false;
  bool is_cpu = false;
  bool is_result_used = true;
};

namespace detail {

/// The new value, given `old` and `value`.
inline std::string updated(ir::AtomicOp op, Type type) {
  const std::string name = type_name(type);
  const std::string bits = "as_" + type_name(core::unsigned_type(type));
  const std::string better = op == ir::AtomicOp::Min ? "<" : ">";
  switch (op) {
  case ir::AtomicOp::Load: return "old";
  case ir::AtomicOp::Exchange: return "value";
  case ir::AtomicOp::CompareExchange: return bits + "(old) == " + bits + "(expected) ? value : old";
  case ir::AtomicOp::Add:
    return core::is_float(type) ? "old + value" : "as_" + name + "(" + bits + "(old) + " + bits + "(value))";
  case ir::AtomicOp::And: return "old & value";
  case ir::AtomicOp::Or: return "old | value";
  case ir::AtomicOp::Xor: return "old ^ value";
  default: break;
  }
  if (!core::is_float(type)) return "value " + better + " old ? value : old";
  return "value " + better + " old || old != old || (value == old && signbit(old) " + better +
         " signbit(value)) ? value : old";
}

inline std::string atomic_body(const Node& node, const std::string& space, const AtomicContext& context) {
  const ir::AtomicOp op = static_cast<ir::AtomicOp>(node.bits);
  const bool is_wide = core::size_of(node.type) == 8;
  const std::string prefix = is_wide ? "atom_" : "atomic_";
  if (context.is_alone && space == "local")
    return "  const $T old = *p;\n  *p = " + updated(op, node.type) + ";\n  return old;";
  switch (op) {
  case ir::AtomicOp::Load: return "  return *(volatile $S $T*)p;";
  case ir::AtomicOp::Exchange:
    if (!context.is_result_used) return "  *(volatile $S $T*)p = value;\n  return value;";
    return "  return as_$T(" + prefix + "xchg(($S $U*)p, as_$U(value)));";
  case ir::AtomicOp::CompareExchange:
    return "  return as_$T(" + prefix + "cmpxchg(($S $U*)p, as_$U(expected), as_$U(value)));";
  default: break;
  }
  static constexpr std::array names{"", "", "", "add", "min", "max", "and", "or", "xor"};
  // An extremum seldom changes, and looking first spares the lock. A simulator would report it as a race.
  const std::string look = context.is_cpu && (op == ir::AtomicOp::Min || op == ir::AtomicOp::Max)
                               ? "#ifndef __SPIR__\n  const $T old = *(volatile $S $T*)p;\n  if ((" +
                                     updated(op, node.type) + ") == old) return old;\n#endif\n"
                               : "";
  if (!core::is_float(node.type))
    return look + "  return " + prefix + names[static_cast<std::size_t>(op)] + "(p, value);";
  if (op == ir::AtomicOp::Add && context.has_ptx && space == "global")
    return is_wide ? R"(  $T old;
  asm volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(p), "d"(value) : "memory");
  return old;)"
                   : R"(  $T old;
  asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(value) : "memory");
  return old;)";
  return R"(  $U seen = *(volatile $S $U*)p;
  while (true) {
    const $T old = as_$T(seen);
    const $T next = )" +
         updated(op, node.type) + R"(;
    if (as_$U(next) == seen) return old;
    seen = )" +
         prefix + R"(cmpxchg(($S $U*)p, seen, as_$U(next));
    if (seen == as_$U(old)) return old;
  })";
}

} // namespace detail

/// An expression that does the update, one lane after another, and gives the old value.
inline std::string atomic(Prelude& prelude, const Pointers& pointers, const ir::Kernel& kernel,
                          const Node& node, Operands in, const AtomicContext& context) {
  static constexpr std::array verbs{"load", "exchange", "compare_exchange", "add", "min", "max", "and",
                                    "or",   "xor"};
  if (core::size_of(node.type) == 8)
    prelude.define("int64_atomics", "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                                    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable");
  const std::string space = pointers.space(node.slot);
  const std::string verb =
      std::string(context.is_result_used ? "fetch_" : "update_") + verbs[static_cast<std::size_t>(node.bits)];
  const std::string name =
      verb + (context.is_alone && space == "local" ? "_own_" : "_" + space + "_") + type_name(node.type);
  const Type index = kernel[node.in[0]].type;
  const Prelude::Blanks blanks{{'S', space},
                               {'T', type_name(node.type)},
                               {'U', type_name(core::unsigned_type(node.type))},
                               {'V', type_name(node.type, node.lanes)},
                               {'I', type_name(index, node.lanes)},
                               {'J', type_name(index)},
                               {'M', type_name(Type::Bool, node.lanes)}};
  prelude.function(
      name, "$T $F($S $T* p, $T value, $T expected) {\n" + detail::atomic_body(node, space, context) + "\n}",
      blanks);
  const std::string zero = literal(node.type, 0, node.lanes);
  for (std::size_t k = 2; k < in.size(); ++k)
    if (in[k].empty()) in[k] = zero;
  const std::string pointer = pointers.typed(prelude, node);
  if (node.lanes == 1) {
    const std::string update = detail::call(name, {pointer + " + " + in[0], in[2], in[3]});
    return in[1].empty() ? update : "(" + in[1] + " ? " + update + " : " + zero + ")";
  }
  const bool spills = node.has(ir::flag::scattered);
  const std::string each = joined(node.lanes, "\n", [&](int k) {
    const std::string lane = lane_name(k);
    return "  if (mask" + lane + ") old" + lane + " = " + name + "(p + " +
           (spills ? "((volatile $J*)&spilled)[" + std::to_string(k) + "]" : "index" + lane) + ", value" +
           lane + ", expected" + lane + ");";
  });
  const std::string wide = prelude.function(
      name + std::to_string(node.lanes) + (spills ? "_scattered_" : "_at_") + type_name(index),
      "$V $F($S $T* p, $I index, $M mask, $V value, $V expected) {\n  $V old = 0;\n" +
          std::string(spills ? "  volatile $I spilled = index;\n" : "") + each + "\n  return old;\n}",
      blanks);
  return detail::call(wide, {pointer + ", " + in[0],
                             in[1].empty() ? literal(Type::Bool, 1, node.lanes) : in[1], in[2], in[3]});
}

/// The first instance to claim the launch's record fills it in.
inline std::string report(Prelude& prelude, const Node& node, const Operands& in) {
  static_assert(sizeof(ir::FaultRecord) == 24 && offsetof(ir::FaultRecord, subscript) == 8);
  prelude.define(
      "Fault",
      "typedef struct {\n  uint site;\n  uint unused;\n  long subscript;\n  long instance;\n} Fault;");
  std::string name =
      prelude.function("report", R"(void $F(global Fault* fault, int site, long subscript, long instance) {
#ifndef __SPIR__
  // Spares the atomic when many fault. A simulator would report it as a race.
  if (site != 0 && *(volatile global uint*)&fault->site != 0) return;
#endif
  if (site == 0 || atomic_cmpxchg(&fault->site, 0u, (uint)site) != 0) return;
  fault->subscript = subscript;
  fault->instance = instance;
})");
  if (node.lanes > 1)
    name = prelude.define(
        "report" + std::to_string(node.lanes),
        R"(static __attribute__((noinline)) void $F(global Fault* fault, int$N site, long$N subscript, long$N instance) {
  int lane = 0;
  while (lane < $N - 1 && ((int*)&site)[lane] == 0) ++lane;
  report(fault, ((int*)&site)[lane], ((long*)&subscript)[lane], ((long*)&instance)[lane]);
})",
        {{'N', std::to_string(node.lanes)}});
  return detail::call(name, {"faults + " + in[1], in[0], in[2], in[3]}) + ";";
}

} // namespace rill::codegen
