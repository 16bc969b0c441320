#pragma once

#include <rill/core/error.hpp>
#include <rill/dsl/print.hpp>

#include <optional>
#include <utility>

namespace rill::dsl {

RILL_DECL void PrintedLine::refuse(const char* problem) const {
  throw TraceError("print's format \"" + std::string(format_) + "\" " + problem);
}

RILL_DECL bool PrintedLine::copy_to_placeholder() {
  for (; !rest_.empty(); rest_.remove_prefix(1)) {
    if (rest_.starts_with("{{") || rest_.starts_with("}}"))
      rest_.remove_prefix(1);
    else if (rest_[0] == '{')
      return true;
    else if (rest_[0] == '}')
      refuse("has a lone }; write }} for a brace");
    line_.pieces.back() += rest_[0];
  }
  return false;
}

RILL_DECL core::NumberStyle PrintedLine::take_placeholder() {
  if (!copy_to_placeholder()) refuse("has fewer placeholders than arguments; write one {} for each");
  const std::size_t end = rest_.find('}');
  std::optional<core::NumberStyle> style;
  if (end == 1) style.emplace();
  if (end != std::string_view::npos && rest_[1] == ':')
    style = core::NumberStyle::parse(rest_.substr(2, end - 2));
  if (!style)
    refuse("has a placeholder that print does not know; write {}, one like {:8.3f} or {:08x} with numbers up "
           "to 99, or {{ for a brace");
  rest_.remove_prefix(end + 1);
  return *style;
}

RILL_DECL void PrintedLine::add_text(std::string_view text) {
  const core::NumberStyle style = take_placeholder();
  if (style.width != 0 || style.precision >= 0 || style.letter != 0)
    refuse("gives a string the style of a number; write {} for it");
  line_.pieces.back() += text;
}

RILL_DECL void PrintedLine::add_value(const std::vector<std::string>& pieces, std::span<const Leaf> leaves,
                                      const Ref* value, const void* host) {
  using core::Type;
  const core::NumberStyle style = take_placeholder();
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Leaf leaf = leaves[i];
    const Type type = leaf.is_half ? Type::F32 : leaf.type;
    if (!style.suits(type))
      refuse("has a style that does not suit its argument; d, x and b are for integers, and f, e, g and a "
             "precision for floats");
    line_.pieces.back() += pieces[i];
    if (value == nullptr) {
      line_.pieces.back() += types::leaf_text(leaf, emit::host_bits(leaf, host), style);
      continue;
    }
    line_.fields.push_back({type, style});
    line_.pieces.emplace_back();
    line_.words += core::size_of(type) == 8 ? 2 : 1;
    const Type stored = core::size_of(type) < 4 ? Type::U32 : type;
    values_.push_back(emit::convert_leaf(value[i], leaf, {stored}));
  }
  line_.pieces.back() += pieces.back();
}

RILL_DECL void PrintedLine::finish() {
  using core::Type;
  using ir::Op;
  using ir::Printing;
  if (copy_to_placeholder()) refuse("has more placeholders than arguments; write {{ for a brace");
  if (!format_.ends_with('\n')) line_.pieces.back() += '\n';

  ir::Builder& builder = ir::Builder::current();
  Printing& printing = builder.printing();
  const auto number = [&](std::int64_t bits) { return builder.constant(Type::U32, bits); };
  const auto word = [&](Ref index) {
    return builder.subscript(builder.whole(printing.memory), index, ir::flag::unchecked);
  };
  const auto count = [&](Printing::Counter counter, Ref step) {
    return builder.update(ir::AtomicOp::Add, word(number(counter)), Type::U32, 0, step);
  };

  // A full buffer's count stands still, so that it never wraps.
  const Ref capacity = number(Printing::capacity);
  const Ref start =
      builder.variable(builder.update(ir::AtomicOp::Load, word(number(Printing::UsedWords)), Type::U32, 0));
  builder.begin_if(builder.apply(Op::Less, builder.get(start), capacity));
  builder.set(start, count(Printing::UsedWords, number(line_.words)));
  builder.end();

  const Ref first = builder.get(start);
  const Ref fits = builder.begin_if(builder.apply(Op::Less, first, capacity));
  values_.insert(values_.begin(),
                 {number(static_cast<std::int64_t>(printing.formats.size())), builder.instance_number()});
  line_.number = values_[0].id;
  line_.instance = values_[1].id;
  std::int64_t offset = Printing::Counters;
  for (const Ref value : values_) {
    const Type type = core::unsigned_type(builder.type_of(value));
    const Ref bits = builder.bitcast(type, value);
    for (int shift = 0; shift < core::bits_of(type); shift += 32)
      builder.store(word(builder.apply(Op::Add, first, number(offset++))), 0,
                    builder.convert(Type::U32, builder.apply(Op::Shr, bits, builder.constant(type, shift))));
  }
  builder.end();
  builder.reopen_else(fits);
  builder.begin_if(builder.apply(Op::Equal, count(Printing::DroppedLow, number(1)), number(-1)));
  count(Printing::DroppedHigh, number(1));
  builder.end();
  builder.end();
  printing.formats.push_back(std::move(line_));
}

} // namespace rill::dsl
