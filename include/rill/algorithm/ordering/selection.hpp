#pragma once

#include <rill/algorithm/ordering/step.hpp>

namespace rill::ordering {

/// Says which elements to keep.
class Selection {
public:
  virtual void declare(Step& step) = 0;
  /// A Bool, followed by the element.
  [[nodiscard]] virtual Item read(Word index) const = 0;

protected:
  ~Selection() = default;
};

} // namespace rill::ordering
