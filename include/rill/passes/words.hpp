#pragma once

// Moves elements of small or mixed scalars, such as uchar4 or a padded struct, as whole words. Widening
// then needs shifts in place of byte shuffles, and sees one type for each buffer.

#include <rill/passes/fold.hpp>
#include <rill/passes/form.hpp>
#include <rill/passes/prune.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace rill::passes {

/// The scalar that starts `byte` bytes into a word.
inline Id extract_from_word(Emitter& out, Id word, std::int64_t byte, Type type) {
  const Id shifted = out.apply(Op::Shr, word, out.bits_like(word, 8 * byte));
  return out.bitcast(type, out.convert(core::unsigned_type(type), shifted));
}

/// `word` with a scalar put `byte` bytes into it, where it had zeros.
inline Id insert_into_word(Emitter& out, Id word, std::int64_t byte, Id value) {
  const Id bits = out.convert(out.type(word), out.bitcast(core::unsigned_type(out.type(value)), value));
  return out.apply(Op::Or, word, out.apply(Op::Shl, bits, out.bits_like(word, 8 * byte)));
}

namespace detail {

class WordPacker {
public:
  WordPacker(const Kernel& kernel, const Form& form) : out_(kernel, fold), words_(kernel.memories.size()) {
    std::vector<Type> seen(kernel.memories.size());
    for (const Node& node : kernel.nodes) {
      if (node.op != Op::Load && node.op != Op::Store) continue;
      const std::uint32_t slot = ir::root_of(kernel, node.in[0]).slot;
      if (!kernel.memories[slot].is_buffer()) continue;
      const Type type = node.op == Op::Load ? node.type : kernel[node.in[1]].type;
      const int size = static_cast<int>(std::min<std::int64_t>(form.buffers[slot].unit, 4));
      if (core::size_of(type) < size || (seen[slot] != Type::Void && seen[slot] != type)) words_[slot] = size;
      seen[slot] = type;
    }
  }

  Kernel run() {
    const Kernel& kernel = out_.source;
    for (Id id = 1; id < kernel.size(); ++id) {
      const Node node = out_.translated(id);
      const bool moves =
          (node.op == Op::Load || node.op == Op::Store) && kernel[kernel[id].in[0]].op != Op::Member;
      const int size = moves ? words_[ir::root_of(kernel, kernel[id].in[0]).slot] : 0;
      const bool joins = size != 0 && node.op == Op::Store && !stores_.empty() &&
                         node.in[0] == stores_[0].in[0] && node.in[3] == stores_[0].in[3] &&
                         node.bits > stores_.back().bits;
      if (!ir::is_pure(node.op) && node.op != Op::Get && !joins) flush();
      if (size == 0) {
        out_.copy(id);
      } else if (node.op == Op::Load) {
        out_.map[id] = load(node, size);
      } else {
        stores_.push_back(node);
        store_size_ = size;
      }
    }
    flush();
    return out_.finish();
  }

private:
  Id load(Node node, int size) {
    const Type type = std::exchange(node.type, core::integer_type(size, false));
    const std::int64_t byte = node.bits % size;
    node.bits -= byte;
    if (core::size_of(type) <= size) return extract_from_word(out_, out_.add(node), byte, type);
    Id whole = out_.constant(core::unsigned_type(type), 0);
    for (int done = 0; done < core::size_of(type); done += size, node.bits += size)
      whole = insert_into_word(out_, whole, done, out_.add(node));
    return out_.bitcast(type, whole);
  }

  /// Emits the waiting stores to one element. A word that they do not fill is written in its parts.
  void flush() {
    const Type word_type = core::integer_type(store_size_, false);
    std::map<std::int64_t, std::vector<Node>> parts;
    for (const Node& store : std::exchange(stores_, {})) {
      const Type type = out_.type(store.in[1]);
      for (int done = 0; done < core::size_of(type); done += store_size_) {
        Node part = store;
        part.bits += done;
        if (core::size_of(type) > store_size_)
          part.in[1] =
              extract_from_word(out_, out_.bitcast(core::unsigned_type(type), store.in[1]), done, word_type);
        parts[part.bits - part.bits % store_size_].push_back(part);
      }
    }
    for (const auto& [offset, pieces] : parts) {
      int filled = 0;
      Id word = out_.constant(word_type, 0);
      for (const Node& piece : pieces) {
        filled += core::size_of(out_.type(piece.in[1]));
        word = insert_into_word(out_, word, piece.bits - offset, piece.in[1]);
      }
      if (filled == store_size_)
        out_.add({.op = Op::Store, .in = {pieces[0].in[0], word, none, pieces[0].in[3]}, .bits = offset});
      else
        for (const Node& piece : pieces) out_.add(piece);
    }
  }

  Rewriter out_;
  /// By memory, the bytes in a word, or 0 to leave it alone.
  std::vector<int> words_;
  std::vector<Node> stores_;
  int store_size_ = 0;
};

} // namespace detail

inline Kernel pack_words(const Kernel& kernel, const Form& form) {
  return detail::WordPacker(kernel, form).run();
}

} // namespace rill::passes
