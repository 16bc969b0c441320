#pragma once

// The memories that the library's kernels work on. Every subscript is trusted.

#include <rill/algorithm/untyped/words.hpp>
#include <rill/launch/draft.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::untyped {

using launch::Elements;

/// Describes one integer or float of a type.
inline const types::Description& description_of(Type type) {
  using types::description;
  switch (type) {
  case Type::Bool: return description<bool>;
  case Type::I8: return description<std::int8_t>;
  case Type::U8: return description<std::uint8_t>;
  case Type::I16: return description<std::int16_t>;
  case Type::U16: return description<std::uint16_t>;
  case Type::I32: return description<std::int32_t>;
  case Type::U32: return description<std::uint32_t>;
  case Type::I64: return description<std::int64_t>;
  case Type::U64: return description<std::uint64_t>;
  case Type::F32: return description<float>;
  default: return description<double>;
  }
}

/// New elements with any contents, for a kernel that writes each before it is read.
inline Elements scratch(const Device& device, std::int64_t count, const types::Description& type) {
  return launch::Draft::scratch(device, {1, {count}}, type);
}
inline Elements cleared(const Device& device, std::int64_t count, const types::Description& type) {
  return {device, {1, {count}}, {type.size, type.alignment}};
}

inline void store(const types::Description& type, Ref element, const Item& item) {
  std::vector<dsl::Slot> slots(item.size());
  dsl::emit::locate(type, {element, 0}, slots.data());
  dsl::emit::store(type, slots.data(), item.data());
}

/// A memory of rank 1 in the kernel that is being traced.
struct Memory {
  std::uint32_t slot = 0;
  const types::Description* type = nullptr;

  [[nodiscard]] Ref at(Word index) const {
    return builder().subscript(builder().whole(slot), index.ref, ir::flag::unchecked);
  }
  [[nodiscard]] Item load(Word index) const {
    Item item(type->leaves.size());
    dsl::emit::load(*type, dsl::Slot{at(index), 0}, item.data());
    return item;
  }
  void store(Word index, const Item& item) const { untyped::store(*type, at(index), item); }

  /// These are for elements of one scalar.
  Word operator[](Word index) const {
    Word word;
    dsl::emit::load(*type, dsl::Slot{at(index), 0}, &word.ref);
    return word;
  }
  void set(Word index, Word value) const {
    const dsl::Slot place{at(index), 0};
    dsl::emit::store(*type, &place, &value.ref);
  }
  void add(Word index, std::int64_t amount) const { set(index, (*this)[index] + amount); }
  Word atomic(ir::AtomicOp op, Word index, Word value = {}) const {
    return {builder().update(op, at(index), type->leaves[0].type, 0, value.ref)};
  }
};

/// An Array or a Shared, with any contents.
inline Memory local(ir::Access access, Type type, std::int64_t count) {
  const types::Description& described = description_of(type);
  return {dsl::emit::declare_array(described, access, {1, {count}}, ir::flag::uninitialised), &described};
}

/// A Shared that lanes fill with places to update one by one.
inline Memory shared_indices(Type type, std::int64_t count) {
  const Memory memory = local(ir::Access::Shared, type, count);
  builder().memories()[memory.slot].holds_indices = true;
  return memory;
}

/// An Array or a Shared of items, kept leaf by leaf.
class Cells {
public:
  Cells(ir::Access access, const Types& types, std::int64_t count) {
    for (const Type type : types) leaves_.push_back(local(access, type, count));
  }

  Item operator[](Word index) const {
    Item item;
    for (const Memory& leaf : leaves_) item.push_back(leaf[index].ref);
    return item;
  }
  void set(Word index, const Item& item) const {
    for (std::size_t i = 0; i < item.size(); ++i) leaves_[i].set(index, {item[i]});
  }

private:
  std::vector<Memory> leaves_;
};

} // namespace rill::untyped
