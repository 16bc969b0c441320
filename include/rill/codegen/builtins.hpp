#pragma once

// Stand-ins for the built-ins whose vector forms are slow or wrong on PoCL. Other drivers keep their own.

#include <rill/codegen/prelude.hpp>
#include <rill/ir/builtin.hpp>
#include <rill/ir/node.hpp>

#include <string>

namespace rill::codegen {

namespace detail {

/// PoCL's versions of these give wrong results, or never return, if one lane is extreme.
inline bool fails_on_vectors(ir::Builtin function, Type type) {
  using enum ir::Builtin;
  if (type == Type::F32) return function == sin || function == cos || function == tan;
  return function == pow || function == powr || function == pown || function == rootn || function == fmod ||
         function == remainder;
}

/// Statements on the operands `a` and `b`, and the preprocessor's test for whether they build.
struct NativeForm {
  std::string condition;
  std::string body;
};

inline NativeForm native_form(const ir::Node& node) {
  using enum ir::Builtin;
  const ir::Builtin function = static_cast<ir::Builtin>(node.slot);
  const std::string name(ir::info(function).name);
  const int width = core::bits_of(node.type);
  // Without SSE 4.1, these would become calls to a C library that the kernel lacks.
  const std::string can_round = "defined(__SSE4_1__) || defined(__aarch64__)";
  const auto each_lane = [&](const auto& spell) {
    const std::string natural = "(" + type_name(core::unsigned_type(node.type)) + ")a";
    return "return (" + type_name(node.type, node.lanes) + ")(" +
           joined(node.lanes, ", ", [&](int k) { return spell(natural + lane_name(k)); }) + ");";
  };
  const std::string suffix = width == 64 ? "l(" : "(";
  switch (function) {
  case ceil:
  case floor:
  case trunc: return {can_round, "return __builtin_elementwise_" + name + "(a);"};
  case rint: return {can_round, "return __builtin_elementwise_roundeven(a);"};
  case round:
    // The largest number below one half, so that the sum itself never rounds up to the next whole number.
    return {can_round, "return __builtin_elementwise_trunc(a + copysign(" +
                           literal(node.type, width == 32 ? 0x3effffff : 0x3fdfffffffffffff, node.lanes) +
                           ", a));"};
  case add_sat:
  case sub_sat: return {"__clang_major__ >= 15", "return __builtin_elementwise_" + name + "(a, b);"};
  case popcount:
    return {"1",
            each_lane([&](const std::string& lane) { return "__builtin_popcount" + suffix + lane + ")"; })};
  case clz:
    return {"1", each_lane([&](const std::string& lane) {
              return lane + " ? __builtin_clz" + suffix + lane + ") - " +
                     std::to_string(width < 32 ? 32 - width : 0) + " : " + std::to_string(width);
            })};
  case mul_hi: {
    if (width == 64) return {};
    const std::string wide = type_name(core::integer_type(width / 4, core::is_signed(node.type)), node.lanes);
    return {"1", "return __builtin_convertvector(__builtin_convertvector(a, " + wide +
                     ") * __builtin_convertvector(b, " + wide + ") >> " + std::to_string(width) + ", " +
                     type_name(node.type, node.lanes) + ");"};
  }
  default: break;
  }
  if (!fails_on_vectors(function, node.type)) return {};
  return {"1", "#pragma clang loop vectorize(disable) unroll(disable)\n  for (int k = 0; k < " +
                   std::to_string(node.lanes) + "; ++k) a[k] = " + name +
                   (ir::info(function).operands == 2 ? "(a[k], b[k])" : "(a[k])") + ";\n  return a;"};
}

} // namespace detail

/// The function that an Op::Call calls.
inline std::string builtin_name(Prelude& prelude, const ir::Node& node) {
  const ir::Builtin function = static_cast<ir::Builtin>(node.slot);
  std::string name(ir::info(function).name);
  const detail::NativeForm native = node.lanes > 1 ? detail::native_form(node) : detail::NativeForm{};
  if (native.body.empty()) return name;
  const std::string vector = type_name(node.type, node.lanes);
  const bool is_binary = ir::info(function).operands == 2;
  const bool counts = function == ir::Builtin::pown || function == ir::Builtin::rootn;
  const std::string inlining = detail::fails_on_vectors(function, node.type) ? "noinline" : "always_inline";
  prelude.probe();
  return prelude.define(
      name + "_" + vector, R"(static inline __attribute__(($I)) $V $F($V a$P) {
#if defined(NATIVE) && ($C)
  $B
#else
  return $D;
#endif
})",
      {{'I', inlining},
       {'V', vector},
       {'P', is_binary ? ", " + type_name(counts ? Type::I32 : node.type, node.lanes) + " b" : ""},
       {'C', native.condition},
       {'B', native.body},
       {'D', name + (is_binary ? "(a, b)" : "(a)")}});
}

} // namespace rill::codegen
