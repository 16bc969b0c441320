#pragma once

#include <rill/algorithm/filter.hpp>
#include <rill/algorithm/ordering/compact.hpp>

namespace rill::ordering {

/// Whether the element at an index starts a run of equal ones.
inline Word starts_run(const Input& input, const types::Description& type, Word index, const Item& item) {
  const Holder previous(item);
  when(index > 0, [&] { previous.set(input[index - 1]); });
  const Item before = *previous;
  Word differs = index == 0;
  for (std::size_t i = 0; i < item.size(); ++i) {
    const types::Leaf leaf = type.leaves[i];
    const types::Leaf compared = leaf.is_half ? types::Leaf{Type::F32} : leaf;
    differs = differs | (Word{dsl::emit::convert_leaf(item[i], leaf, compared)} !=
                         Word{dsl::emit::convert_leaf(before[i], leaf, compared)});
  }
  return differs;
}

class Filter final : public Selection {
public:
  Filter(const Source::Pointer& source, const dsl::Routine* predicate)
      : source_(source), predicate_(predicate) {}

  void declare(Step& step) override { input_ = step.read(source_); }
  [[nodiscard]] Item read(Word index) const override {
    const Item item = input_[index];
    const Word is_kept =
        predicate_ != nullptr ? holds(*predicate_, item) : starts_run(input_, *source_->type, index, item);
    return joined({is_kept.ref}, item);
  }

private:
  const Source::Pointer& source_;
  const dsl::Routine* predicate_;
  Input input_;
};

/// An operand is the number of runs that start in a stretch, and the fold of its values since the last start.
class RunFolding final : public PackingJob {
public:
  RunFolding(const Task& task, const Source::Pointer& keys, const Source::Pointer& values,
             const untyped::Operator& op)
      : keys_(keys), values_(values), op_(op), width_(values->type->leaves.size()) {
    operand_types = joined({task.index}, types_of(*values->type));
    item_types = joined(operand_types, types_of(*keys->type));
  }

  void declare(Step& step) override {
    key_input_ = step.read(keys_);
    value_input_ = step.read(values_);
    declare_results(step);
  }
  [[nodiscard]] Item read(Word index) const override {
    const Item key = key_input_[index];
    const Word starts = starts_run(key_input_, *keys_->type, index, key).as(operand_types[0]);
    return joined(joined({starts.ref}, value_input_[index]), key);
  }
  [[nodiscard]] Item combine(const Item& a, const Item& b) const override {
    const Holder fold(part(b, 1, width_));
    when(Word{b[0]} == 0, [&] { fold.set(op_(part(a, 1, width_), *fold)); });
    return joined({(Word{a[0]} + Word{b[0]}).ref}, *fold);
  }
  [[nodiscard]] Item finish(const Item& item, const Item& before, const Item& through) const override {
    return joined(joined(before, through), part(item, width_ + 1, keys_->type->leaves.size()));
  }
  /// The start of a run writes its own key and the fold of the run before.
  void write(Word index, const Item& result) const override {
    const Word earlier_runs{result[0]};
    const Word runs{result[width_ + 1]};
    when(runs != earlier_runs, [&] {
      put(0, constant(Type::Bool, 1), earlier_runs, part(result, 2 * width_ + 2, keys_->type->leaves.size()));
      put(1, index > 0, earlier_runs - 1, part(result, 1, width_));
    });
    put(1, is_last(index), runs - 1, part(result, width_ + 2, width_));
    note_count(index, runs);
  }

private:
  const Source::Pointer& keys_;
  const Source::Pointer& values_;
  const untyped::Operator& op_;
  /// The leaves of a value.
  std::size_t width_;
  Input key_input_;
  Input value_input_;
};

RILL_DECL Elements keep_some(const Source::Pointer& source, const dsl::Routine* predicate,
                             const std::source_location& where) {
  Filter selection(source, predicate);
  return compact({source->device(), source->extents.count(), where}, selection, *source->type);
}

RILL_DECL std::pair<Elements, Elements> fold_runs(const Source::Pointer& keys, const Source::Pointer& values,
                                                  const untyped::Operator& op,
                                                  const std::source_location& where) {
  require_one_shape("reduce_by_key", keys->extents, values->extents);
  const Task task((keys->storage != nullptr ? keys : values)->device(), keys->extents.count(), where);
  if (task.length == 0) return {scratch(task.device, 0, *keys->type), scratch(task.device, 0, *values->type)};
  const std::vector<Elements> results =
      RunFolding(task, keys, values, op).pack(task, task.length, {keys->type, values->type});
  return {results[0], results[1]};
}

} // namespace rill::ordering
