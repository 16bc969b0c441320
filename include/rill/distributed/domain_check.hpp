#pragma once

#include <rill/core/error.hpp>
#include <rill/core/extents.hpp>
#include <rill/ir/kernel.hpp>

#include <cstddef>
#include <string>

namespace rill::distributed {

/// Finds the domain of a launch that runs in pieces, so that a mismatch is thrown with the whole shapes, and
/// before any piece runs.
class DomainCheck {
public:
  /// `given` is the domain from `over`, or has rank 0.
  explicit DomainCheck(const core::Extents& given) : domain_(given) {}

  /// For a Stream, Out, InOut or Row.
  void add(std::size_t parameter, ir::Access access, const core::Extents& shape) {
    core::Extents implied = shape;
    if (access == ir::Access::Row) implied.of[--implied.rank] = 0;
    if (domain_.rank == 0) domain_ = implied;
    if (implied != domain_)
      throw ShapeError("the domain is " + core::to_string(domain_) + ", but parameter " +
                       std::to_string(parameter + 1) + " has the shape " + core::to_string(shape) +
                       "; give them one shape");
  }

  [[nodiscard]] const core::Extents& domain() const {
    if (domain_.rank == 0)
      throw ShapeError("no argument gives the kernel a domain; launch it with over(Shape{...})");
    return domain_;
  }

private:
  core::Extents domain_;
};

} // namespace rill::distributed
