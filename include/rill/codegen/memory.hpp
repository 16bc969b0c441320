#pragma once

// Spells Read and Write.

#include <rill/codegen/expressions.hpp>
#include <rill/codegen/pointers.hpp>

#include <string>

namespace rill::codegen {

class MemoryAccess {
public:
  MemoryAccess(Prelude& prelude, const Pointers& pointers, const ir::Kernel& kernel, const Node& node)
      : prelude_(prelude), node_(node), index_(kernel[node.in[0]]), is_masked_(kernel[node.in[1]].lanes > 1),
        holds_indices_(kernel.memories[node.slot].holds_indices),
        is_packed_(kernel.memories[node.slot].is_packed), space_(pointers.space(node.slot)),
        pointer_(pointers.typed(prelude, node)), vector_(type_name(node.type, node.lanes)) {}

  std::string read(const Operands& in) {
    std::string value = is_masked_ ? masked_read(in)
                        : index_.lanes > 1
                            ? detail::call(gather(), {pointer_, in[0], literal(Type::Bool, 1, node_.lanes)})
                        : is_direct() ? direct(in[0])
                                      : detail::call(load(), {address(in[0])});
    if (in[1].empty() || is_masked_) return value;
    return "(" + in[1] + " ? " + value + " : " + literal(node_.type, 0, node_.lanes) + ")";
  }

  /// A prefetch past the end of a buffer is ignored.
  std::string prefetch(const Operands& in, bool has_ptx) {
    prelude_.probe();
    const std::string name = prelude_.function("fetch_ahead", has_ptx ? R"c(void $F(size_t address) {
  asm volatile("prefetch.global.L2 [%0];" :: "l"(address));
})c"
                                                                      : R"(void $F(size_t address) {
#ifdef NATIVE
  __builtin_prefetch((void*)address);
#endif
})");
    return name + "((size_t)" + address(in[0]) + " + " + std::to_string(node_.bits) + ");";
  }

  /// Lanes that lie close together are left to the hardware.
  std::string prefetch_each(const Operands& in) {
    const auto fetch = [](const std::string& index) {
      return "  __builtin_prefetch((void*)((size_t)p + (size_t)index" + index + " * sizeof(*p)), 0, 2);";
    };
    const std::string body = node_.lanes == 1
                                 ? fetch("")
                                 : "  if (abs_diff(index.s0, index" + lane_name(node_.lanes - 1) +
                                       ") < 1024) return;\n" +
                                       joined(node_.lanes, "\n", [&](int k) { return fetch(lane_name(k)); });
    return detail::call(helper("fetch_soon_" + type_name(index_.type),
                               "void $F($S const $T* p, $I index) {\n#ifdef NATIVE\n" + body + "\n#endif\n}"),
                        {pointer_, in[0]}) +
           ";";
  }

  std::string write(const Operands& in) {
    const std::string all = literal(Type::Bool, 1, node_.lanes);
    const std::string statement =
        index_.lanes > 1 ? detail::call(scatter(), {pointer_, in[0], in[2], is_masked_ ? in[1] : all})
        : is_masked_     ? detail::call(masked_store(), {address(in[0]), in[2], in[1]})
        : is_direct()    ? direct(in[0]) + " = " + bare(in[2])
        : in[3].empty()  ? detail::call(store(), {address(in[0]), in[2]})
                         : detail::call(stream(), {address(in[0]), in[2], in[3]});
    return (in[1].empty() || is_masked_ ? "" : "if (" + bare(in[1]) + ") ") + statement + ";";
  }

private:
  [[nodiscard]] bool is_direct() const {
    return node_.lanes == 1 || node_.has(ir::flag::aligned) || space_ == "private";
  }
  [[nodiscard]] std::string address(const std::string& index) const {
    return "(" + pointer_ + " + " + index + ")";
  }
  std::string direct(const std::string& index) {
    if (node_.lanes == 1 && holds_indices_)
      return "((volatile " + space_ + " " + vector_ + "*)" + pointer_ + ")[" + bare(index) + "]";
    if (node_.lanes == 1) return pointer_ + "[" + bare(index) + "]";
    if (node_.has(ir::flag::aligned)) return "(*(" + space_ + " " + vector_ + "*)" + address(index) + ")";
    return "(*(" + space_ + " " + loose() + "*)" + address(index) + ")";
  }

  std::string loose() {
    return prelude_.define("loose_" + vector_, "typedef $V __attribute__((aligned($A), may_alias)) $F;",
                           {{'V', vector_}, {'A', std::to_string(core::size_of(node_.type))}});
  }

  /// AVX-512's masked instructions serve vectors of sixteen lanes.
  [[nodiscard]] std::string avx512(bool applies = true) const {
    return applies && node_.lanes == 16 ? "defined(AVX512)" : "0";
  }
  [[nodiscard]] bool has_word_indices() const {
    return index_.type == Type::I32 && core::size_of(node_.type) == 4;
  }

  /// The body of a helper around AVX-512's masked load or store. 64-bit lanes take two.
  [[nodiscard]] std::string masked_move(bool stores) const {
    const int size = core::size_of(node_.type);
    const std::string bits = type_name(core::signed_type(node_.type), node_.lanes);
    const std::string builtin = std::string(stores ? "__builtin_ia32_store" : "__builtin_ia32_load") +
                                (size == 1   ? "dquqi128"
                                 : size == 2 ? "dquhi256"
                                 : size == 4 ? "dqusi512"
                                             : "dqudi512") +
                                "_mask";
    const auto move = [&](const std::string& address, const std::string& part, const std::string& mask) {
      const std::string call = builtin + "((void*)(size_t)" + address + ", data" + part + ", " + mask + ")";
      return stores ? call : "as_" + (size < 8 ? bits : "long8") + "(" + call + ")";
    };
    const std::string moves =
        size < 8 ? move("p", "", "lanes")
                 : move("p", ".lo", "(uchar)lanes") + ", " + move("(p + 8)", ".hi", "(uchar)(lanes >> 8)");
    return "  const ushort lanes = __builtin_ia32_cvtd2mask512(mask);\n  const " + bits + " data = " +
           (stores ? "as_" + bits + "(value);\n  " + moves + ";"
                   : "0;\n  return as_" + vector_ + "((" + bits + ")(" + moves + "));");
  }

  std::string helper(const std::string& verb, const std::string& pattern, const std::string& first = "",
                     const std::string& second = "") {
    prelude_.probe();
    const std::string index = index_.lanes > 1 ? "_at_" + type_name(index_.type) : "";
    return prelude_.function(verb + "_" + space_ + "_" + vector_ + index, pattern,
                             {{'S', space_},
                              {'T', type_name(node_.type)},
                              {'V', vector_},
                              {'N', std::to_string(node_.lanes)},
                              {'M', type_name(Type::Bool, node_.lanes)},
                              {'I', type_name(index_.type, node_.lanes)},
                              {'1', first},
                              {'2', second}});
  }

  std::string load() {
    return helper("load", R"($V $F($S const $T* p) {
#ifdef NATIVE
  return *($S const $1*)p;
#else
  return vload$N(0, p);
#endif
})",
                  loose());
  }

  std::string store() {
    return helper("store", R"(void $F($S $T* p, $V value) {
#ifdef NATIVE
  *($S $1*)p = value;
#else
  vstore$N(value, 0, p);
#endif
})",
                  loose());
  }

  std::string stream() {
    return helper("stream", R"(void $F($S $T* p, $V value, bool is_large) {
#if defined(NATIVE) && defined(__x86_64__)
#define STREAMS
  if (is_large && (size_t)p % sizeof(value) == 0) {
    __builtin_nontemporal_store(value, ($S $V*)p);
    // Keeps the compiler from merging this store with the ordinary one. Inline assembly would crash PoCL 6.
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return;
  }
#endif
  $1(p, value);
})",
                  store());
  }

  std::string masked_read(const Operands& in) {
    return index_.lanes > 1 ? detail::call(gather(), {pointer_, in[0], in[1]})
                            : detail::call(masked_load(), {address(in[0]), in[1]});
  }

  std::string masked_load() {
    const std::string lanes = joined(node_.lanes, ", ", [](int k) {
      return "mask" + lane_name(k) + " ? p[" + std::to_string(k) + "] : 0";
    });
    const std::string portable = "  if (!" + prelude_.any(node_.lanes) + "(~mask)) return " + load() +
                                 "(p);\n  return (" + vector_ + ")(" + lanes + ");";
    return helper("load_some",
                  "$V $F($S const $T* p, $M mask) {\n#if $1\n" + masked_move(false) +
                      "\n#else\n$2\n#endif\n}",
                  avx512(), portable);
  }

  std::string masked_store() {
    const std::string any = prelude_.any(node_.lanes);
    const std::string each = "  if (!" + any + "(~mask)) {\n    " + store() + "(p, value);\n  } else if (" +
                             any + "(mask)) {\n" +
                             joined(node_.lanes, "\n",
                                    [](int k) {
                                      return "    if (mask" + lane_name(k) + ") p[" + std::to_string(k) +
                                             "] = value" + lane_name(k) + ";";
                                    }) +
                             "\n  }";
    return helper("store_some",
                  "void $F($S $T* p, $V value, $M mask) {\n#if $1\n" + masked_move(true) +
                      "\n#else\n$2\n#endif\n}",
                  avx512(), each);
  }

  [[nodiscard]] std::string lane_numbers() const {
    return joined(node_.lanes, ", ", [](int k) { return std::to_string(k); });
  }

  /// Indices that come from a division or a table often turn out to be neighbours.
  std::string try_one_load() {
    const std::string strays = "(index - ($I)(" + lane_numbers() + ") != index.s0)";
    return "  if (!" + prelude_.any(node_.lanes) + "(~mask | " +
           (index_.type == Type::I32 ? strays : prelude_.convert(Type::I32, node_.lanes, strays)) +
           ")) return " + load() + "(p + index.s0);\n";
  }

  /// Those of a resampling lie close together, and are picked from one load.
  std::string try_one_window() {
    const int size = core::size_of(node_.type);
    if (node_.lanes != 16 || index_.type != Type::I32 || size == 8) return "";
    const std::string bits = type_name(core::signed_type(node_.type), node_.lanes);
    const std::string pick = size == 1 ? "pshufb128" : size == 2 ? "permvarhi256" : "permvarsi512";
    return R"(#ifdef AVX512
  const uint16 near = as_uint16(index) - as_uint(index.s0);
  if (near.sf < 16 && !)" +
           prelude_.any(node_.lanes) + R"((~mask | (near > near.sf))) {
    const $V window = )" +
           masked_load() + R"((p + index.s0, (uint16)()" + lane_numbers() + R"() <= near.sf);
    return as_$V(__builtin_ia32_)" +
           pick + "(as_" + bits + "(window), __builtin_convertvector(near, " + bits + R"()));
  }
#endif
)";
  }

  /// A lane that is masked off reads the memory's first scalar, which always exists.
  std::string gather() {
    const std::string lanes = joined(node_.lanes, ", ", [](int k) { return "p[index" + lane_name(k) + "]"; });
    const std::string portable = "  index &= " + prelude_.mask_for(index_.type, node_.lanes, "mask") +
                                 ";\n  return " + prelude_.mask_for(node_.type, node_.lanes, "mask") +
                                 " ? (" + vector_ + ")(" + lanes +
                                 ") : " + literal(node_.type, 0, node_.lanes) + ";";
    return helper("gather",
                  "$V $F($S const $T* p, $I index, $M mask) {\n" +
                      (space_ == "global" ? try_one_load() + try_one_window() : "") + R"(#if $1
  return as_$V(__builtin_ia32_gathersiv16si((int16)(0), (void*)(size_t)p, index, __builtin_ia32_cvtd2mask512(mask), 4));
#else
$2
#endif
})",
                  avx512(has_word_indices()), portable);
  }

  /// Packs in a register, since AMD's processors are slow to do it on the way to memory.
  [[nodiscard]] std::string packed_store() const {
    const bool is_wide = core::size_of(node_.type) == 8;
    const std::string bits = type_name(core::signed_type(node_.type), node_.lanes);
    const auto part = [&](const std::string& data, const std::string& lanes) {
      const std::string kind = is_wide ? "di512_mask(" : "si512_mask(";
      return "\n  __builtin_ia32_storedqu" + kind + "(void*)(size_t)p, __builtin_ia32_compress" + kind +
             data + ", " + data + ", " + lanes + "), (1 << __builtin_popcount(" + lanes +
             ")) - 1);\n  p += __builtin_popcount(" + lanes + ");";
    };
    return "  const ushort lanes = __builtin_ia32_cvtd2mask512(mask);\n  const " + bits + " data = as_" +
           bits + "(value);\n  p += index.s0;" +
           (is_wide ? part("data.lo", "(uchar)lanes") + part("data.hi", "(uchar)(lanes >> 8)")
                    : part("data", "lanes"));
  }

  std::string scatter() {
    const std::string native =
        is_packed_
            ? packed_store()
            : "  __builtin_ia32_scattersiv16si((void*)(size_t)p, __builtin_ia32_cvtd2mask512(mask), index, "
              "as_int16(value), 4);";
    return helper(
        is_packed_ ? "pack" : "scatter",
        "void $F($S $T* p, $I index, $V value, $M mask) {\n#if $1\n" + native + "\n#else\n$2\n#endif\n}",
        avx512(is_packed_ || has_word_indices()), joined(node_.lanes, "\n", [](int k) {
          return "  if (mask" + lane_name(k) + ") p[index" + lane_name(k) + "] = value" + lane_name(k) + ";";
        }));
  }

  Prelude& prelude_;
  const Node& node_;
  const Node& index_;
  bool is_masked_;
  bool holds_indices_;
  bool is_packed_;
  std::string space_;
  std::string pointer_;
  std::string vector_;
};

} // namespace rill::codegen
