#pragma once

#include <rill/algorithm/untyped/operator.hpp>
#include <rill/core/config.hpp>
#include <rill/dsl/indexer.hpp>
#include <rill/launch/binding.hpp>
#include <rill/launch/source.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace rill::algorithm {

/// What a Reduce parameter folds, and how.
struct Monoid {
  const types::Description* type;
  untyped::Operator op;
  /// A constant.
  launch::Source::Pointer identity;
  /// The atomic operation that does the same to each leaf, if there is one.
  std::optional<ir::AtomicOp> atomic;
};

/// The argument of a Reduce parameter. The kernel leaves partial results, which another launch folds.
class Partials : public launch::Binding {
public:
  /// For a single result.
  explicit Partials(Monoid monoid) : monoid_(std::move(monoid)) {}
  /// For one result in each element of `target`.
  Partials(Monoid monoid, const launch::Elements& target) : monoid_(std::move(monoid)), target_(target) {}
  Partials(const Partials&) = delete;
  Partials& operator=(const Partials&) = delete;
  virtual ~Partials() = default;

  RILL_DECL void survey(launch::Call& call) override;
  RILL_DECL void supply(launch::Call& call) override;
  RILL_DECL void finish(const launch::Call& call) override;

protected:
  /// Declares the variables of a single result, one for each leaf.
  RILL_DECL void declare_single(std::int32_t parameter, dsl::Slot* variables) const;
  /// Declares the elements that an instance updates.
  [[nodiscard]] RILL_DECL dsl::Cursor declare_array(std::int32_t parameter) const;
  [[nodiscard]] RILL_DECL launch::Source::Pointer single_result(const launch::Call& call) const;

private:
  [[nodiscard]] RILL_DECL std::uint32_t add_memory(std::int32_t parameter, std::size_t rank) const;
  [[nodiscard]] std::uint8_t order() const { return monoid_.op.commutes() ? 0 : ir::flag::ordered; }

  Monoid monoid_;
  std::optional<launch::Elements> target_;
  std::optional<launch::Elements> partials_;
};

} // namespace rill::algorithm

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/partials.ipp>
#endif
