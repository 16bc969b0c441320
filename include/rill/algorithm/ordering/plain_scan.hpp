#pragma once

#include <rill/algorithm/ordering/tile_scan.hpp>

#include <optional>

namespace rill::ordering {

/// Writes one result for each element: the fold before it if there is an initial value, else through it.
class PlainScan final : public ScanJob {
public:
  /// Without an operator the elements are counts, which are added. Gives elements of the source's shape.
  static Elements run(const Task& task, const Source::Pointer& source, const untyped::Operator* op,
                      const Source::Pointer& initial) {
    PlainScan job(task, source, op, initial);
    if (task.length != 0) TileScan::run(task, job);
    return job.result_.reshaped(source->extents);
  }

  void declare(Step& step) override {
    input_ = step.read(source_);
    if (initial_source_) initial_ = step.read(initial_source_)[number(0)];
    output_ = step.stream_to(result_, *source_->type);
  }
  [[nodiscard]] Item read(Word index) const override { return input_[index]; }
  [[nodiscard]] Item combine(const Item& a, const Item& b) const override {
    return op_ != nullptr ? (*op_)(a, b) : ScanJob::combine(a, b);
  }
  [[nodiscard]] std::optional<Item> initial() const override { return initial_; }
  [[nodiscard]] Item finish(const Item& /*item*/, const Item& before, const Item& through) const override {
    return initial_ ? before : through;
  }
  void write(Word index, const Item& result) const override { output_.store(index, result); }

private:
  PlainScan(const Task& task, const Source::Pointer& source, const untyped::Operator* op,
            const Source::Pointer& initial)
      : source_(source), op_(op), initial_source_(initial),
        result_(scratch(task.device, task.length, *source->type)) {
    item_types = operand_types = types_of(*source->type);
  }

  const Source::Pointer& source_;
  const untyped::Operator* op_;
  const Source::Pointer& initial_source_;
  Elements result_;
  Input input_;
  std::optional<Item> initial_;
  Memory output_;
};

} // namespace rill::ordering
