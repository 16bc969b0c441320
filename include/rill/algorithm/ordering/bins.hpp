#pragma once

// Finds the bin of a sample among equal bins. Most integer ranges take one exact product. Otherwise a float
// estimate decides, unless it lies so near an edge that its rounding could matter.

#include <rill/algorithm/ordering/bound.hpp>
#include <rill/algorithm/ordering/tally.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace rill::ordering {

class EqualBins final : public Binning {
public:
  EqualBins(const Task& task, types::Leaf sample, std::int64_t bins, const Bound& low, const Bound& high)
      : sample_(sample), bins_(bins), low_(low), high_(high), has_double_(task.target->has_double),
        is_integer_(core::is_integer(sample.type) && !sample.is_half) {
    if (!is_integer_) return;
    const bool is_signed = core::is_signed(sample.type);
    const Wide top = Wide{1} << (core::bits_of(sample.type) - (is_signed ? 1 : 0));
    first_ = std::max(low.ceiling(), is_signed ? -top : 0);
    span_ = std::min(high.ceiling(), top) - first_;
    if (span_ > 0 && low.whole && high.whole && !find_product()) find_edges(task.device);
  }

  [[nodiscard]] bool takes_nothing() const { return is_integer_ && span_ <= 0; }

  void declare(Step& step) override {
    const auto real = [&](Type type, double value) {
      return step.argument(type, type == Type::F64 ? std::bit_cast<std::int64_t>(value)
                                                   : std::bit_cast<std::int32_t>(to_float(value)));
    };
    outside_ = step.argument(Type::I32, bins_);
    if (is_integer_) {
      const Type type = core::size_of(sample_.type) == 8 ? Type::U64 : Type::U32;
      lowest_ = step.argument(type, static_cast<std::int64_t>(first_));
      limit_ = step.argument(type, static_cast<std::int64_t>(span_ - 1));
    } else {
      const bool is_double = sample_.type == Type::F64;
      lowest_ = is_double ? real(Type::F64, low_.real) : real(Type::F32, float_not_below(low_.real));
      limit_ = is_double ? real(Type::F64, high_.real) : real(Type::F32, float_not_below(high_.real));
    }
    if (product_) {
      scale_ = step.argument(Type::U64, static_cast<std::int64_t>(product_->factor));
      origin_ = step.argument(Type::U64, static_cast<std::int64_t>(product_->addend));
      shift_ = step.argument(Type::U64, product_->shift);
      return;
    }

    // Shrinking a huge range keeps its width, times the number of bins, finite.
    const double magnitude = std::max(std::abs(low_.real), std::abs(high_.real));
    const double shrink = magnitude > 0x1p900 ? 0x1p-64 : 1;
    const double width = high_.real * shrink - low_.real * shrink;
    const double scale = static_cast<double>(bins_) * shrink / width;
    int exponent = 0;
    const bool is_ordinary = scale > 0x1p-100 && scale < 0x1p100 && magnitude < 0x1p100;
    const bool is_exact = is_ordinary && low_.real == 0 && std::frexp(scale, &exponent) == 0.5 &&
                          (sample_.is_half || sample_.type == Type::F32);
    origin_ = real(Type::F32, low_.real);
    scale_ = real(Type::F32, scale);
    certain_ = real(Type::F32, is_exact ? 1 : is_ordinary ? 0.5 - (magnitude * scale + 1) * 0x1p-20 : -1);
    if (edges_) {
      edge_memory_ = step.read(*edges_, types::description<std::uint64_t>);
    } else if (has_double_) {
      shrink_ = real(Type::F64, shrink);
      precise_origin_ = real(Type::F64, low_.real * shrink);
      width_ = real(Type::F64, width);
    }
  }

  [[nodiscard]] Item bins_of(const Item& item) const override {
    const Word sample{sample_.is_half ? dsl::emit::convert_leaf(item[0], sample_, {Type::F32}) : item[0]};
    const Word distance = is_integer_ ? sample.as(lowest_.type()) - lowest_ : Word{};
    const Word is_inside = is_integer_ ? distance <= limit_ : (sample >= lowest_) & (sample < limit_);
    if (product_)
      return {
          choose(is_inside, ((distance.as(Type::U64) * scale_ + origin_) >> shift_).as(Type::I32), outside_)
              .ref};

    const Word estimate = (sample.as(Type::F32) - origin_) * scale_;
    const Word floor = estimate.call(ir::Builtin::floor);
    const Word half = estimate.like(std::bit_cast<std::int32_t>(0.5F));
    const Word is_certain = (estimate - floor - half).apply(Op::Abs) < certain_;
    const Counter bin(choose(is_inside & is_certain, floor, floor.like(0)).fitted(Type::I32));
    when(is_inside & !is_certain, [&] {
      const Word near = edges_        ? search_edges(distance.as(Type::U64))
                        : has_double_ ? divide(sample.as(Type::F64))
                                      : floor.as(Type::I32);
      bin.set(greatest(least(near, outside_ - 1), number(0)));
    });
    return {choose(is_inside, *bin, outside_).ref};
  }

private:
  /// The bin is `(distance * factor + addend) >> shift`, where the distance is from the first sample in
  /// range.
  struct Product {
    std::uint64_t factor;
    std::uint64_t addend;
    int shift;
  };

  static Wide ceiling_of(Wide a, Wide b) { return (a + b - 1) / b; }
  static float to_float(double value) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (std::abs(value) > std::numeric_limits<float>::max()) return value < 0 ? -infinity : infinity;
    return static_cast<float>(value);
  }
  static float float_not_below(double value) {
    const float near = to_float(value);
    return near >= value ? near : std::nextafter(near, std::numeric_limits<float>::infinity());
  }

  /// Rounding the factor and the addend up errs by less than `span` in all, which must stay under the least
  /// distance between a sample and the next edge.
  bool find_product() {
    const Wide range = *high_.whole - *low_.whole;
    const std::int64_t common = std::gcd(static_cast<std::int64_t>(range % bins_), bins_);
    const Wide width = range / common;
    if (width >= Wide{1} << 62) return false;
    const Wide needed = (width & (width - 1)) == 0 ? width : width * span_;
    int shift = 0;
    while (shift < 64 && Wide{1} << shift < needed) ++shift;
    if (shift == 64 || Wide{bins_} << shift > Wide{1} << 64) return false;
    const Wide skipped = (first_ - *low_.whole) * (bins_ / common);
    product_ = {
        static_cast<std::uint64_t>(ceiling_of(Wide{bins_ / common} << shift, width)),
        static_cast<std::uint64_t>((skipped / width << shift) + ceiling_of(skipped % width << shift, width)),
        shift};
    return true;
  }

  /// For each bin that a sample can reach, the least distance that does.
  void find_edges(const Device& device) {
    const Wide range = *high_.whole - *low_.whole;
    std::vector<std::uint64_t> edges;
    for (std::int64_t bin = 0; bin < bins_; ++bin) {
      const Wide distance = *low_.whole + ceiling_of(range * bin, bins_) - first_;
      if (distance < span_) edges.push_back(static_cast<std::uint64_t>(std::max(distance, Wide{0})));
    }
    edges_ = scratch(device, static_cast<std::int64_t>(edges.size()), types::description<std::uint64_t>);
    edges_->upload(edges.data(), edges.size());
  }

  [[nodiscard]] Word search_edges(Word distance) const {
    const Counter bin(number(0));
    const Counter count(Word{builder().extent(edge_memory_.slot, 0, Type::I32)});
    forever([&] {
      leave_if(*count <= 1);
      const Word half = *count >> 1;
      bin.set(choose(edge_memory_[*bin + half] <= distance, *bin + half, *bin));
      count.set(*count - half);
    });
    return *bin;
  }

  [[nodiscard]] Word divide(Word sample) const {
    return ((sample * shrink_ - precise_origin_) * outside_.as(Type::F64))
        .apply(Op::Div, width_)
        .as(Type::I32);
  }

  types::Leaf sample_;
  std::int64_t bins_;
  Bound low_;
  Bound high_;
  bool has_double_;
  bool is_integer_;
  /// The integer samples that are in range.
  Wide first_ = 0;
  Wide span_ = 0;
  std::optional<Product> product_;
  std::optional<Elements> edges_;

  Word outside_;
  Word lowest_;
  Word limit_;
  Word origin_;
  Word scale_;
  Word shift_;
  /// How far from the middle of its bin an estimate may be.
  Word certain_;
  Word shrink_;
  Word precise_origin_;
  Word width_;
  Memory edge_memory_;
};

} // namespace rill::ordering
