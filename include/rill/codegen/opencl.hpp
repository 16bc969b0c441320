#pragma once

// Prints a scheduled kernel as OpenCL C 1.2.

#include <rill/codegen/atomics.hpp>
#include <rill/codegen/loops.hpp>
#include <rill/codegen/memory.hpp>
#include <rill/codegen/negation.hpp>
#include <rill/codegen/signature.hpp>
#include <rill/ir/blocks.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rill::codegen {

struct Options {
  std::string entry_point;
  std::size_t group_size = 1;
  /// Two buffers, of which one is written, may be the same allocation.
  bool may_alias = false;
};

struct Printed {
  std::string source;
  Signature signature;
};

namespace detail {

class Printer {
public:
  Printer(const ir::Kernel& kernel, const core::Target& target, const Options& options)
      : kernel_(kernel), target_(target), options_(options), blocks_(kernel), pointers_(kernel),
        signature_(kernel, pointers_, target), texts_(kernel.size()), uses_(kernel.size()),
        user_(kernel.size()), feeds_extremum_(kernel.size()), is_jumped_to_(kernel.size()),
        is_declared_(kernel.memories.size()) {
    for (Id id = 1; id < kernel.size(); ++id)
      for (const Id operand : kernel[id].in) {
        // A shuffle repeats its operands' text for each lane.
        uses_[operand] += kernel[id].op == Op::Shuffle ? 2U : 1U;
        user_[operand] = id;
        if (kernel[id].op == Op::Min || kernel[id].op == Op::Max) feeds_extremum_[operand] = true;
      }
  }

  Printed run() {
    prelude_.define("contract",
                    kernel_.fast_math ? "#pragma OPENCL FP_CONTRACT ON" : "#pragma OPENCL FP_CONTRACT OFF");
    if (std::ranges::any_of(kernel_.nodes, [](const Node& node) { return node.type == Type::F64; }))
      prelude_.define("double", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    keeps_loads_ = target_.repeats_loads && options_.group_size > 1 && kernel_.group.rank != 0;
    // PoCL 7 puts barriers into loops that every work-item is sure to enter, and may then run a group of one
    // twice.
    if (target_.is_cpu && options_.group_size == 1) line("if (get_local_id(0) != 0) return;");
    for (Id id = 1; id < kernel_.size(); ++id) statement(id);
    // Streaming stores are not ordered with the driver's signal that the work is done.
    if (prelude_.text().find("STREAMS") != std::string::npos)
      body_ += "#ifdef STREAMS\n  __builtin_ia32_sfence();\n#endif\n";
    const std::string start = head(signature_, kernel_, pointers_, options_.entry_point, options_.group_size,
                                   options_.may_alias, target_);
    return {prelude_.text() + start + arrays_ + body_ + "}\n", signature_};
  }

private:
  /// Compilers limit the nesting of braces, so deeper branches are printed as jumps.
  static constexpr std::size_t deepest_braces = 64;
  static constexpr std::size_t longest_operand = 48;

  void line(const std::string& text) {
    body_.append(2 * std::min(depth_, deepest_braces), ' ').append(text).append("\n");
  }
  void open(const std::string& text) {
    line(text);
    ++depth_;
  }

  /// A short expression with one use nearby is printed there.
  void bind(Id id, const std::string& text) {
    const Node& node = kernel_[id];
    const bool is_near =
        uses_[id] == 1 && blocks_.parent[user_[id]] == blocks_.parent[id] && text.size() <= longest_operand;
    if (ir::is_everywhere(node.op) || (ir::is_pure(node.op) && is_near)) {
      texts_[id] = text;
      return;
    }
    texts_[id] = (node.op == Op::Variable ? "var" : "v") + std::to_string(id);
    line((node.op == Op::Variable ? "" : "const ") + type_name(node.type, node.lanes) + " " + texts_[id] +
         " = " + bare(text) + ";");
  }

  /// PoCL saves a variable that is stored twice for each work-item, and so cannot repeat the load behind it.
  std::string kept(Id id, const std::string& value) {
    std::string name = "kept" + std::to_string(id);
    line("volatile " + type_name(kernel_[id].type, kernel_[id].lanes) + " " + name + " = 0;");
    line(name + " = " + bare(value) + ";");
    return name;
  }

  void statement(Id id) {
    const Node& node = kernel_[id];
    Operands in;
    for (std::size_t k = 0; k < in.size(); ++k) in[k] = texts_[node.in[k]];
    if (node.op >= Op::If && node.op <= Op::Leave) {
      control(id, in);
      return;
    }
    switch (node.op) {
    case Op::Parameter: {
      const std::string field =
          (signature_.scalars_in_buffer ? "given->" : "given.") + field_name(ir::Parameter::of(node));
      bind(id, node.type == Type::Bool ? "(" + field + " != 0)" : field);
      break;
    }
    case Op::Variable:
    case Op::Get: bind(id, in[0]); break;
    case Op::Set: line(in[0] + " = " + bare(in[1]) + ";"); break;
    case Op::Declare: declare(node); break;
    case Op::Read: {
      MemoryAccess access(prelude_, pointers_, kernel_, node);
      if (node.bits != 0) line(access.prefetch(in, target_.has_ptx));
      bind(id, keeps_loads_ && (options_.may_alias || !kernel_.memories[node.slot].is_read_only())
                   ? kept(id, access.read(in))
                   : access.read(in));
      break;
    }
    case Op::Prefetch: line(MemoryAccess(prelude_, pointers_, kernel_, node).prefetch_each(in)); break;
    case Op::Write: line(MemoryAccess(prelude_, pointers_, kernel_, node).write(in)); break;
    case Op::Atomic: {
      // A driver that takes work-items in turn may still vectorise across them, but not code that has
      // vectors.
      const bool is_alone = options_.group_size == 1 || (target_.runs_items_in_turn && node.lanes > 1);
      const std::string update = atomic(prelude_, pointers_, kernel_, node, in,
                                        {target_.has_ptx, is_alone, target_.is_cpu, uses_[id] != 0});
      if (uses_[id] != 0)
        bind(id, update);
      else
        line(bare(update) + ";");
      break;
    }
    case Op::Report: line(report(prelude_, node, in)); break;
    case Op::Barrier: barrier(); break;
    case Op::WarpSync: line(R"(asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");)"); break;
    default:
      bind(id, target_.has_ptx && may_negate(kernel_, id, feeds_extremum_[id])
                   ? guarded_negation(prelude_, kernel_, node, in)
                   : expression(prelude_, kernel_, id, in));
    }
  }

  void barrier() {
    if (options_.group_size > 1) line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
  }

  void control(Id id, const Operands& in) {
    const Node& node = kernel_[id];
    const std::string block = std::to_string(blocks_.parent[id]);
    if (ir::is_loop(node.op))
      if (const std::string hint = loop_hint(prelude_, kernel_, id, blocks_.end[id], target_); !hint.empty())
        line(hint);
    switch (node.op) {
    case Op::If:
      if (depth_ > deepest_braces)
        open("if (!" + in[0] + ") goto else" + std::to_string(id) + ";");
      else
        open("if (" + (node.has(ir::flag::unlikely) ? call(prelude_.unlikely(), in) : bare(in[0])) + ") {");
      break;
    case Op::Else:
      if (--depth_ > deepest_braces)
        open("goto end" + block + "; else" + block + ":;");
      else
        open("} else {");
      break;
    case Op::For: {
      const std::string counter = texts_[id] = "i" + std::to_string(id);
      loops_.push_back(id);
      open("for (" + type_name(node.type) + " " + counter + " = " + bare(in[0]) + "; " + counter + " < " +
           in[1] + "; ++" + counter + ") {");
      break;
    }
    case Op::Loop:
      loops_.push_back(id);
      open("while (true) {");
      break;
    case Op::Scope: open(depth_ > deepest_braces ? "" : "{"); break;
    case Op::Leave:
      if (!loops_.empty() && loops_.back() == node.in[0]) {
        line("break;");
        break;
      }
      is_jumped_to_[node.in[0]] = true;
      line("goto end" + std::to_string(node.in[0]) + ";");
      break;
    default: end(blocks_.parent[id]);
    }
  }

  void end(Id block) {
    const Op op = kernel_[block].op;
    const bool is_flat = --depth_ > deepest_braces && !ir::is_loop(op);
    if (ir::is_loop(op)) loops_.pop_back();
    if (!is_flat) line("}");
    if (is_flat && op == Op::If)
      line((blocks_.otherwise[block] != ir::none ? "end" : "else") + std::to_string(block) + ":;");
    if (is_jumped_to_[block]) line("end" + std::to_string(block) + ":;");
  }

  /// Arrays stand at the top, where OpenCL wants local ones; the Declare itself clears them.
  void declare(const Node& node) {
    const ir::Memory& memory = kernel_.memories[node.slot];
    const Type type = pointers_.type(node.slot);
    const std::string name = pointers_.name(node.slot);
    const std::string count = std::to_string(memory.bytes() / core::size_of(type));
    const std::string declaration =
        pointers_.space(node.slot) + " " + type_name(type) + " " + name + "[" + count + "]";
    if (memory.access == ir::Access::Table) {
      const std::vector<std::int64_t>& table = kernel_.tables[static_cast<std::size_t>(node.bits)];
      prelude_.define(name, declaration + " = {" + joined(static_cast<int>(table.size()), ",", [&](int k) {
                              return (k % 8 == 0 ? "\n    " : " ") +
                                     literal(type, core::canonical(type, table[static_cast<std::size_t>(k)]));
                            }) + "};");
      return;
    }
    if (!is_declared_[node.slot])
      arrays_ += "  " + declaration + " __attribute__((aligned(" + (target_.is_cpu ? "64" : "16") + ")));\n";
    const bool is_shared = memory.access == ir::Access::Shared;
    // Others may still be reading what an earlier pass left there.
    if (is_shared && (!loops_.empty() || is_declared_[node.slot])) barrier();
    is_declared_[node.slot] = true;
    if (node.has(ir::flag::uninitialised)) return;
    if (!is_shared) {
      line("for (int k = 0; k < " + count + "; ++k) " + name + "[k] = 0;");
      return;
    }
    // Every work-item takes the same number of turns, since PoCL mishandles uneven loops beside barriers.
    const std::string place = "k + (int)get_local_id(0)";
    line("for (int k = 0; k < " + count + "; k += " + std::to_string(options_.group_size) + ") if (" + place +
         " < " + count + ") " + name + "[" + place + "] = 0;");
    barrier();
  }

  const ir::Kernel& kernel_;
  const core::Target& target_;
  const Options& options_;
  ir::Blocks blocks_;
  Pointers pointers_;
  Signature signature_;
  Prelude prelude_;
  std::vector<std::string> texts_;
  std::vector<std::uint32_t> uses_;
  /// The last node that uses each one.
  std::vector<Id> user_;
  std::vector<bool> feeds_extremum_;
  std::vector<bool> is_jumped_to_;
  std::vector<bool> is_declared_;
  std::vector<Id> loops_;
  std::string arrays_;
  std::string body_;
  std::size_t depth_ = 1;
  bool keeps_loads_ = false;
};

} // namespace detail

inline Printed print(const ir::Kernel& kernel, const core::Target& target, const Options& options) {
  return detail::Printer(kernel, target, options).run();
}

} // namespace rill::codegen
