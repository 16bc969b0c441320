#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rill::core {

/// The types that the IR computes with. Vectors, complex numbers and structs are lists of these, a `half`
/// is its 16 bits, and `Bool` is never stored in memory.
enum class Type : std::uint8_t { Void, Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

constexpr bool is_float(Type type) { return type >= Type::F32; }
constexpr bool is_integer(Type type) { return type >= Type::I8 && type <= Type::U64; }
constexpr bool is_signed(Type type) {
  return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

/// Inside the function, this would be copied at each call.
inline constexpr std::array<std::uint8_t, 12> type_sizes{0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
constexpr int size_of(Type type) { return type_sizes[static_cast<std::size_t>(type)]; }
constexpr int bits_of(Type type) { return 8 * size_of(type); }

constexpr Type integer_type(int bytes, bool with_sign) {
  switch (bytes) {
  case 1: return with_sign ? Type::I8 : Type::U8;
  case 2: return with_sign ? Type::I16 : Type::U16;
  case 4: return with_sign ? Type::I32 : Type::U32;
  default: return with_sign ? Type::I64 : Type::U64;
  }
}
constexpr Type unsigned_type(Type type) { return integer_type(size_of(type), false); }
constexpr Type signed_type(Type type) { return integer_type(size_of(type), true); }

constexpr std::string_view name_of(Type type) {
  constexpr std::array<std::string_view, 12> names{"void", "bool", "i8",  "u8",  "i16", "u16",
                                                   "i32",  "u32",  "i64", "u64", "f32", "f64"};
  return names[static_cast<std::size_t>(type)];
}

/// The one spelling of a value as 64 bits: sign-extended for signed integers, zero-extended for the rest.
constexpr std::int64_t canonical(Type type, std::int64_t bits) {
  if (type == Type::Bool) return bits != 0 ? 1 : 0;
  const int unused = 64 - bits_of(type);
  const std::uint64_t high = static_cast<std::uint64_t>(bits) << unused;
  return is_signed(type) ? static_cast<std::int64_t>(high) >> unused
                         : static_cast<std::int64_t>(high >> unused);
}

/// The least and greatest values of an integer type, as canonical bits.
constexpr std::int64_t lowest_of(Type type) {
  return is_signed(type) ? canonical(type, static_cast<std::int64_t>(1ULL << (bits_of(type) - 1))) : 0;
}
constexpr std::int64_t highest_of(Type type) { return canonical(type, ~lowest_of(type)); }

} // namespace rill::core
