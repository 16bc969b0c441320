#pragma once

// Decides what can fault, before anything is optimised. Afterwards every subscript is in range wherever its
// access's guard holds, no division traps, and an instance reports its first fault when it ends.
//
// A bad read or division does not fault by itself. Its value carries a doubt, which follows the value
// through arithmetic and the chosen side of a Select, and becomes a fault when a statement uses it.

#include <rill/ir/blocks.hpp>
#include <rill/ir/fault.hpp>
#include <rill/passes/emitter.hpp>
#include <rill/passes/form.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace rill::passes {

namespace detail {

inline bool passes_doubt_on(const Node& node) {
  return ir::is_pure(node.op) || ir::is_warp(node.op) || node.op == Op::Load ||
         (node.op == Op::Update && static_cast<ir::AtomicOp>(node.slot) == ir::AtomicOp::Load);
}

inline bool drops_doubt(const Node& node) { return node.op == Op::Bitcast && node.has(flag::unchecked); }

/// The values that a statement is sure to use once they are computed. Their doubts need not be carried.
inline std::vector<bool> find_surely_used(const Kernel& kernel) {
  std::vector<std::uint32_t> stretch(kernel.size());
  for (Id id = 1; id < kernel.size(); ++id) {
    const Op before = kernel[id - 1].op;
    stretch[id] = stretch[id - 1] + (before >= Op::If && before <= Op::Leave ? 1 : 0);
  }
  std::vector<bool> is_used(kernel.size());
  for (Id id = kernel.size(); id-- > 1;) {
    const Node& node = kernel[id];
    if (drops_doubt(node) || (passes_doubt_on(node) && !is_used[id])) continue;
    for (std::size_t k = 0; k < (node.op == Op::Select ? 1 : node.in.size()); ++k)
      if (stretch[node.in[k]] == stretch[id]) is_used[node.in[k]] = true;
  }
  return is_used;
}

class Guards {
public:
  Guards(const Kernel& kernel, const Form& form, Folder folder, std::vector<ir::FaultSite>& sites)
      : out_(kernel, folder), form_(form), sites_(sites), doubts_(kernel.size()), guards_(kernel.size()) {
    for (const Node& node : kernel.nodes)
      if ((node.op == Op::Subscript || node.op == Op::Member || node.op == Op::Check) &&
          !node.has(flag::unchecked) && core::size_of(kernel[node.in[1]].type) == 8)
        subscript_type_ = Type::I64;
  }

  Kernel run() {
    site_ = out_.variable(out_.constant(Type::I32, 0));
    subscript_ = out_.variable(out_.constant(subscript_type_, 0));
    const std::vector<bool> is_used = find_surely_used(out_.source);
    for (Id id = 1; id < out_.source.size(); ++id) {
      visit(id);
      if (is_used[id]) raise(doubts_[id]);
    }
    if (!sites_.empty()) report();
    return out_.finish();
  }

private:
  /// If `bad` holds, using the value is the fault that `site` and `subscript` describe.
  struct Doubt {
    Id bad = none;
    Id site = none;
    Id subscript = none;
  };

  void visit(Id id) {
    const Node& source = out_.source[id];
    Node node = out_.translated(id);
    if (node.op == Op::Select) {
      doubts_[id] =
          first_of(doubts_[source.in[0]], chosen(node.in[0], doubts_[source.in[1]], doubts_[source.in[2]]));
      out_.copy(id);
      return;
    }
    if (drops_doubt(node)) {
      out_.map[id] = out_.bitcast(node.type, node.in[0]);
      return;
    }
    Doubt doubt;
    for (const Id operand : source.in) doubt = first_of(doubt, doubts_[operand]);
    if (passes_doubt_on(node))
      doubts_[id] = doubt;
    else
      raise(doubt);

    if (node.op >= Op::Load && node.op <= Op::Update) node.in[3] = guards_[source.in[0]];
    if (node.op == Op::Subscript || node.op == Op::Member) guards_[id] = guards_[source.in[0]];
    if (node.op == Op::Check && node.in[1] != none) {
      const ir::FaultSite site{
          .kind = ir::FaultSite::Kind::Race, .memory = node.slot, .group = out_.source.group};
      Doubt race = new_doubt(out_.apply(Op::Not, node.in[0]), site, 0);
      race.subscript = node.in[1];
      raise(race);
    } else if (node.op == Op::Check) {
      const ir::FaultSite site{.kind = ir::FaultSite::Kind::Check, .text = out_.source.texts[node.slot]};
      if (out_.constant_of(node.in[0]) != 1)
        raise(new_doubt(out_.apply(Op::Not, node.in[0]), site, node.slot));
    } else if (node.has(flag::unchecked)) {
      out_.map[id] = out_.add(node);
    } else if (node.op == Op::Subscript || node.op == Op::Member) {
      out_.map[id] = guard_subscript(id, node);
    } else {
      const bool divides = (node.op == Op::Div || node.op == Op::Rem) && core::is_integer(node.type);
      out_.map[id] = divides ? guard_division(id, node) : out_.add(node);
    }
  }

  Id guard_subscript(Id id, Node node) {
    const std::uint32_t slot = ir::root_of(out_.source, id).slot;
    const ir::Memory memory = out_.source.memories[slot];
    const std::size_t dimension = static_cast<std::size_t>(node.bits);
    const bool is_member = node.op == Op::Member;
    const bool lacks_elements =
        memory.is_buffer() && form_.buffers[slot].is_empty && memory.edge != ir::Edge::Zero;
    const ir::Edge edge = is_member || lacks_elements ? ir::Edge::Checked : memory.edge;
    if (memory.edge == ir::Edge::Unchecked && !is_member) {
      node.flags = flag::unchecked;
      return out_.add(node);
    }
    const Id index = node.in[1];
    const Type given = out_.type(index);
    const Id all_rows = std::exchange(node.in[2], none);
    const Id own_row = std::exchange(node.in[3], none);
    const Type type = all_rows != none                   ? out_.type(all_rows)
                      : core::size_of(given) == 8        ? Type::I64
                      : memory.is_buffer() && !is_member ? form_.index
                                                         : Type::I32;
    const Id extent = all_rows != none     ? all_rows
                      : is_member          ? out_.constant(type, node.slot)
                      : memory.is_buffer() ? out_.parameter(ParameterKind::Extent, type, dimension, slot)
                                           : out_.constant(type, memory.extents[dimension]);
    const Id inside = out_.apply(Op::InRange, out_.convert(type, index), extent);
    if (edge == ir::Edge::Checked || edge == ir::Edge::Zero) {
      guards_[id] = out_.both(guards_[id], inside);
    } else {
      const Type folding = core::integer_type(core::size_of(type), core::is_signed(given));
      const Id folded = fold_into_range(edge, out_.convert(folding, index), out_.convert(folding, extent));
      node.in[1] = out_.select(inside, out_.convert(type, index, core::is_signed(given) ? flag::exact : 0),
                               out_.convert(type, folded));
    }
    if (edge == ir::Edge::Checked && out_.constant_of(inside) != 1) {
      const ir::FaultSite site{is_member ? ir::FaultSite::Kind::Member : ir::FaultSite::Kind::Subscript, slot,
                               is_member ? node.slot : node.bits, given == Type::U64};
      Doubt doubt =
          new_doubt(out_.apply(Op::Not, inside), site, static_cast<std::uint32_t>(given == Type::U32));
      doubt.subscript = out_.convert(subscript_type_, index);
      if (given == Type::U32 && std::ranges::find(unsigned_sites_, doubt.site) == unsigned_sites_.end())
        unsigned_sites_.push_back(doubt.site);
      doubts_[id] = first_of(doubts_[id], doubt);
    }
    if (own_row != none) {
      // A periodic halo holds the rows that lie past the ends, so those subscripts need no folding.
      const Id row = edge == ir::Edge::Wrap && core::is_signed(given) ? index : node.in[1];
      node.in[1] = guard_halo(id, slot, out_.convert(type, row), own_row);
    }
    return out_.add(node);
  }

  /// Gives the place of `row` among the rows that the launch holds.
  Id guard_halo(Id id, std::uint32_t slot, Id row, Id own_row) {
    const std::int64_t halo = out_.source.memories[slot].halo;
    const Id offset = out_.apply(Op::Add, out_.apply(Op::Sub, row, own_row), out_.bits_like(row, halo));
    const Id is_near = out_.apply(Op::InRange, offset, out_.bits_like(row, 2 * halo + 1));
    if (out_.constant_of(is_near) != 1) {
      Doubt doubt = new_doubt(out_.both(guards_[id], out_.apply(Op::Not, is_near)),
                              {ir::FaultSite::Kind::Halo, slot}, 0);
      doubt.subscript = out_.convert(subscript_type_, row);
      doubts_[id] = first_of(doubts_[id], doubt);
      guards_[id] = out_.both(guards_[id], is_near);
    }
    return out_.apply(Op::Add, out_.add({.op = Op::Position, .type = form_.index}),
                      out_.convert(form_.index, offset));
  }

  /// For an index that is outside [0, extent).
  Id fold_into_range(ir::Edge edge, Id index, Id extent) {
    const Id zero = out_.bits_like(index, 0);
    const Id one = out_.bits_like(index, 1);
    const Id last = out_.apply(Op::Sub, extent, one);
    const Id before = out_.apply(Op::Less, index, zero);
    if (edge == ir::Edge::Clamp) return out_.select(before, zero, last);
    // -1, -2, ... mirror to 0, 1, ...; wrapping is that with every period read backwards.
    const Id distance = out_.select(before, out_.apply(Op::Not, index), index);
    const Id period = out_.apply(Op::Div, distance, extent);
    const Id rest = out_.apply(Op::Sub, distance, out_.apply(Op::Mul, period, extent));
    const Id backwards =
        edge == ir::Edge::Wrap ? before : out_.apply(Op::Equal, out_.apply(Op::And, period, one), one);
    return out_.select(backwards, out_.apply(Op::Sub, last, rest), rest);
  }

  Id guard_division(Id id, const Node& node) {
    const auto [dividend, divisor, unused, also_unused] = node.in;
    const std::int64_t known = out_.constant_of(divisor).value_or(0);
    if (known != 0 && known != -1) return out_.add(node);
    const Id zero = out_.bits_like(divisor, 0);
    const Id by_zero = out_.apply(Op::Equal, divisor, zero);
    // The least value over -1 traps as well. A remainder by 1 is the 0 that both cases need.
    const Id negates = core::is_signed(node.type)
                           ? out_.apply(Op::Equal, divisor, out_.bits_like(divisor, -1))
                           : out_.constant(Type::Bool, 0);
    const Id safe = out_.select(out_.apply(Op::Or, by_zero, negates), out_.bits_like(divisor, 1), divisor);
    const Id result = out_.apply(node.op, dividend, safe);
    doubts_[id] = first_of(doubts_[id], new_doubt(by_zero, {.kind = ir::FaultSite::Kind::Division}, 0));
    if (node.op == Op::Rem) return result;
    return out_.select(by_zero, zero, out_.select(negates, out_.apply(Op::Neg, dividend), result));
  }

  /// Places that would give the same message share a site; `variant` tells apart those that would not.
  Doubt new_doubt(Id bad, const ir::FaultSite& site, std::uint32_t variant) {
    const auto [place, is_new] = site_numbers_.try_emplace(
        {site.kind, site.memory, site.detail, site.is_unsigned, variant}, sites_.size() + 1);
    if (is_new) sites_.push_back(site);
    return {bad, out_.constant(Type::I32, static_cast<std::int64_t>(place->second)),
            out_.constant(subscript_type_, 0)};
  }

  [[nodiscard]] bool is_open(const Doubt& doubt) const {
    const std::unordered_map<Id, Id>::const_iterator raised = raised_.find(doubt.bad);
    return doubt.bad != none && out_.constant_of(doubt.bad) != 0 &&
           (raised == raised_.end() || !out_.is_visible(raised->second));
  }

  Doubt first_of(const Doubt& a, const Doubt& b) {
    if (!is_open(a)) return is_open(b) ? b : Doubt{};
    if (!is_open(b) || a.bad == b.bad) return a;
    return {out_.apply(Op::Or, a.bad, b.bad), out_.select(a.bad, a.site, b.site),
            out_.select(a.bad, a.subscript, b.subscript)};
  }

  Doubt chosen(Id condition, const Doubt& a, const Doubt& b) {
    if (!is_open(a) && !is_open(b)) return {};
    if (!is_open(b)) return {out_.apply(Op::And, condition, a.bad), a.site, a.subscript};
    if (!is_open(a)) return {out_.apply(Op::And, out_.apply(Op::Not, condition), b.bad), b.site, b.subscript};
    return {out_.select(condition, a.bad, b.bad), out_.select(condition, a.site, b.site),
            out_.select(condition, a.subscript, b.subscript)};
  }

  void raise(const Doubt& doubt) {
    if (!is_open(doubt)) return;
    raised_[doubt.bad] = out_.get(site_);
    out_.begin_if(doubt.bad, flag::unlikely);
    const Id site = out_.get(site_);
    const Id is_first = out_.apply(Op::Equal, site, out_.constant(Type::I32, 0));
    out_.set(site_, out_.select(is_first, doubt.site, site));
    out_.set(subscript_, out_.select(is_first, doubt.subscript, out_.get(subscript_)));
    out_.end();
  }

  void report() {
    const Id site = out_.get(site_);
    out_.begin_if(out_.apply(Op::NotEqual, site, out_.constant(Type::I32, 0)), flag::unlikely);
    Id subscript = out_.convert(Type::I64, out_.get(subscript_));
    for (const Id number : unsigned_sites_)
      subscript =
          out_.select(out_.apply(Op::Equal, site, number),
                      out_.apply(Op::And, subscript, out_.constant(Type::I64, 0xffffffff)), subscript);
    Id instance = none;
    for (std::uint32_t d = 0; d < form_.rank; ++d) {
      const Id position = out_.add({.op = Op::Position, .type = form_.index, .slot = d});
      const Id extent = out_.parameter(ParameterKind::Domain, form_.index, d);
      instance = d == 0 ? position : out_.exact(Op::Add, out_.exact(Op::Mul, instance, extent), position);
    }
    const Id slot = out_.parameter(ParameterKind::FaultSlot, Type::I32);
    out_.add({.op = Op::Report, .in = {site, slot, subscript, out_.convert(Type::I64, instance)}});
    out_.end();
  }

  Rewriter out_;
  const Form& form_;
  std::vector<ir::FaultSite>& sites_;
  std::vector<Doubt> doubts_;
  /// For a reference, the condition under which it points at an element.
  std::vector<Id> guards_;
  /// For a doubt's `bad`, a node in the block that has already raised it.
  std::unordered_map<Id, Id> raised_;
  std::map<std::tuple<ir::FaultSite::Kind, std::uint32_t, std::int64_t, bool, std::uint32_t>, std::size_t>
      site_numbers_;
  std::vector<Id> unsigned_sites_;
  Type subscript_type_ = Type::I32;
  Id site_ = none;
  Id subscript_ = none;
};

} // namespace detail

inline Kernel add_guards(const Kernel& kernel, const Form& form, Folder folder,
                         std::vector<ir::FaultSite>& sites) {
  return detail::Guards(kernel, form, folder, sites).run();
}

} // namespace rill::passes
