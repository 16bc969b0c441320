#pragma once

#include <rill/core/error.hpp>
#include <rill/distributed/domain_check.hpp>
#include <rill/distributed/spread.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace rill::distributed {

namespace detail {

/// Gives the first Partitioned, whose rows all the others have.
inline const Parts& check_operands(std::span<const Operand> operands, const core::Extents& given) {
  const Operand& first =
      *std::ranges::find_if(operands, [](const Operand& each) { return each.parts != nullptr; });
  DomainCheck check(given);
  for (const Operand& operand : operands) {
    if (operand.cluster != nullptr && *operand.cluster != *first.cluster)
      throw DeviceError("parameters " + std::to_string(first.parameter + 1) + " and " +
                        std::to_string(operand.parameter + 1) +
                        " are on different clusters; make every buffer of a launch from one Cluster");
    if (operand.parts != nullptr && operand.access != ir::Access::Gather)
      check.add(operand.parameter, operand.access, operand.parts->extents());
  }
  const std::int64_t rows = check.domain().of[0];
  for (const Operand& operand : operands)
    if (operand.parts != nullptr && operand.parts->extents().of[0] != rows)
      throw ShapeError("parameter " + std::to_string(operand.parameter + 1) + " has the shape " +
                       core::to_string(operand.parts->extents()) + ", but the domain has " +
                       std::to_string(rows) +
                       " rows; a partitioned Gather needs the domain's rows, so use a Replicated for others");
  return *first.parts;
}

/// The halos that one launch reads.
struct Halos {
  struct Exchange {
    Parts* parts;
    bool is_periodic;
  };

  explicit Halos(std::span<const Operand> operands) : widths(operands.back().parameter + 1, -1) {
    for (const Operand& operand : operands) {
      if (operand.parts == nullptr || operand.access != ir::Access::Gather) continue;
      widths[operand.parameter] = operand.parts->halo();
      if (operand.parts->halo() == 0) continue;
      const bool wraps = operand.edge == ir::Edge::Wrap;
      const std::vector<Exchange>::iterator same =
          std::ranges::find(exchanges, operand.parts, &Exchange::parts);
      (same != exchanges.end() ? *same : exchanges.emplace_back(Exchange{operand.parts, false}))
          .is_periodic |= wraps;
      reach = std::max<std::int64_t>(reach, operand.parts->halo());
      is_periodic = is_periodic || wraps;
      is_written = is_written || std::ranges::any_of(operands, [&](const Operand& other) {
                     return other.parts == operand.parts && !ir::Memory{other.access}.is_read_only();
                   });
    }
  }

  /// The rows of a part that can run before the halos arrive.
  [[nodiscard]] Interval interior(Interval own, std::int64_t rows) const {
    const Interval inner{own.begin + (own.begin > 0 || is_periodic ? reach : 0),
                         own.end - (own.end < rows || is_periodic ? reach : 0)};
    // Reads must see the state before the launch, so one that writes what it gathers runs in one piece.
    return is_written || inner.size() <= 0 ? Interval(own.begin, own.begin) : inner;
  }

  /// By parameter.
  std::vector<std::int32_t> widths;
  std::vector<Exchange> exchanges;
  std::int64_t reach = 0;
  bool is_periodic = false;
  bool is_written = false;
};

} // namespace detail

RILL_DECL const Cluster& spread(std::span<const Operand> operands, const core::Extents& domain,
                                const LaunchRows& launch) {
  const Parts& first = detail::check_operands(operands, domain);
  const detail::Halos halos(operands);
  const std::size_t devices = first.cluster().devices().size();
  const std::int64_t rows = first.extents().of[0];
  const auto run = [&](std::size_t local, Interval some) {
    if (some.size() > 0) launch(local, some, {some.begin, rows, halos.widths});
  };

  Attempt attempt;
  for (const auto& [parts, is_periodic] : halos.exchanges) parts->start_exchange(is_periodic, attempt);
  attempt([&] {
    for (std::size_t local = 0; local < devices; ++local) run(local, halos.interior(first.rows(local), rows));
  });
  for (const auto& [parts, is_periodic] : halos.exchanges) parts->finish_exchange(is_periodic, attempt);
  attempt([&] {
    for (std::size_t local = 0; local < devices; ++local) {
      const Interval own = first.rows(local);
      const Interval done = halos.interior(own, rows);
      run(local, {own.begin, done.begin});
      run(local, {done.end, own.end});
    }
  });
  first.cluster().agree(attempt);
  return first.cluster();
}

} // namespace rill::distributed
