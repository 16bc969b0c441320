#pragma once

// Wraps a kernel's versions in the code that tells each work-item which instances are its own. Every launch
// is a one-dimensional range; geometry.hpp computes the parameters that this code reads.

#include <rill/passes/emitter.hpp>
#include <rill/passes/form.hpp>
#include <rill/passes/tile.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace rill::passes {

namespace detail {

class Scheduler {
public:
  /// `inner` was made from `edge`, so its memories include the other's.
  Scheduler(const Kernel& inner, const Kernel& edge, const Kernel* epilogue, const Tile& tile,
            const Form& form, Folder folder)
      : out_(inner, folder), inner_(inner), edge_(edge), epilogue_(epilogue), tile_(tile), type_(form.index),
        rank_(form.rank), x_(form.rank - 1), group_(out_.add({.op = Op::GroupIndex, .type = type_})),
        item_(out_.add({.op = Op::ItemIndex, .type = type_})) {}

  Kernel run() {
    switch (tile_.schedule) {
    case Schedule::Plain: plain(); break;
    case Schedule::Blocks: blocks(); break;
    case Schedule::Grid: grid(); break;
    case Schedule::Groups: groups(); break;
    }
    return out_.finish();
  }

private:
  using Point = std::array<Id, core::max_rank>;
  using Kind = ParameterKind;

  Id given(Kind kind, std::size_t dimension = 0) { return out_.parameter(kind, type_, dimension); }
  Point all(Kind kind) {
    Point point{};
    for (std::size_t d = 0; d < rank_; ++d) point[d] = given(kind, d);
    return point;
  }
  Id number(std::int64_t value) { return out_.constant(type_, value); }
  Id add(Id a, Id b) { return out_.exact(Op::Add, a, b); }
  Id subtract(Id a, Id b) { return out_.exact(Op::Sub, a, b); }
  Id multiply(Id a, Id b) { return out_.exact(Op::Mul, a, b); }
  Id less(Id a, Id b) { return out_.apply(Op::Less, a, b); }
  Id least(Id a, Id b) { return out_.apply(Op::Min, a, b); }
  Id greatest(Id a, Id b) { return out_.apply(Op::Max, a, b); }
  /// Neither is negative, and unsigned division is cheaper.
  Id divide(Id a, Id b) {
    const Type natural = core::unsigned_type(type_);
    return out_.convert(type_, out_.apply(Op::Div, out_.convert(natural, a), out_.convert(natural, b)));
  }
  Id work_item() { return add(out_.times(group_, static_cast<std::int64_t>(tile_.group_size)), item_); }

  /// The digits of a row-major index.
  Point decode(Id index, const Point& extents, std::size_t rank) {
    Point point{};
    for (std::size_t d = rank; d-- > 1;) {
      const Id rest = divide(index, extents[d]);
      point[d] = subtract(index, multiply(rest, extents[d]));
      index = rest;
    }
    point[0] = index;
    return point;
  }

  void splice(const Kernel& body, const Point& position, const Point& group = {}, const Point& local = {}) {
    std::vector<Id> map(body.size());
    for (Id id = 1; id < body.size(); ++id) {
      Node node = body[id];
      for (Id& operand : node.in) operand = map[operand];
      if (node.op == Op::Write && node.in[3] != none) node.in[3] = streams_;
      map[id] = node.op == Op::Position        ? position[node.slot]
                : node.op == Op::GroupPosition ? group[node.slot]
                : node.op == Op::LocalPosition ? out_.convert(node.type, local[node.slot])
                                               : out_.add(node);
    }
  }

  void plain() {
    out_.begin_if(less(work_item(), given(Kind::EdgeInstances)));
    splice(inner_, decode(work_item(), all(Kind::Domain), rank_));
    out_.end();
  }

  void groups() {
    Point counts{};
    Point items{};
    for (std::size_t d = 0; d < rank_; ++d) {
      counts[d] = divide(given(Kind::Domain, d), number(inner_.group.of[d]));
      items[d] = number(inner_.group.of[d] / (d == x_ ? tile_.lanes : 1));
    }
    const Point group = decode(group_, counts, rank_);
    Point local = decode(item_, items, rank_);
    local[x_] = out_.times(local[x_], tile_.lanes);
    Point position{};
    for (std::size_t d = 0; d < rank_; ++d)
      position[d] = add(out_.times(group[d], inner_.group.of[d]), local[d]);
    streams_ = out_.parameter(Kind::Streaming, Type::Bool);
    splice(inner_, position, group, local);
  }

  void grid() {
    Id group = group_;
    if (tile_.has_edges) {
      // The edges go first, so that they do not keep the device waiting at the end.
      out_.begin_if(less(group_, given(Kind::EdgeGroups)));
      out_.begin_if(less(work_item(), given(Kind::EdgeInstances)));
      splice(edge_, edge_position(work_item()));
      out_.end();
      out_.add({.op = Op::Else});
      group = subtract(group_, given(Kind::EdgeGroups));
    }
    Point position = decode(group, all(Kind::Blocks), rank_);
    const Id size = number(static_cast<std::int64_t>(tile_.group_size));
    const Id shift = given(Kind::RowShift);
    const Id width = x_ == 0 ? size : out_.apply(Op::Shl, number(1), shift);
    position[x_] = add(multiply(position[x_], width),
                       x_ == 0 ? item_ : out_.apply(Op::And, item_, out_.plus(width, -1)));
    Id inside = less(position[x_], given(Kind::Tiles, x_));
    position[x_] = out_.times(position[x_], tile_.is_spread ? 1 : tile_.columns);
    if (x_ > 0) {
      const Id row = add(multiply(position[x_ - 1], out_.apply(Op::Shr, size, shift)),
                         out_.apply(Op::Shr, item_, shift));
      inside = out_.both(inside, less(row, given(Kind::Tiles, x_ - 1)));
      position[x_ - 1] = out_.times(row, tile_.rows);
    }
    for (std::size_t d = 0; d < rank_ && tile_.has_edges; ++d)
      position[d] = add(given(Kind::Low, d), position[d]);
    out_.begin_if(inside);
    splice(inner_, position);
    out_.end();
    if (epilogue_ != nullptr) splice(*epilogue_, position);
    if (tile_.has_edges) out_.end();
  }

  /// The edges are one slab for each dimension: inside the interior before it, outside in it, whole after it.
  Point edge_position(Id index) {
    Point inside{};
    Point extents = all(Kind::Domain);
    Point reached{};
    Point is_past{};
    Id reaches = out_.constant(Type::Bool, 1);
    for (std::size_t d = 0; d < rank_; ++d) {
      inside[d] = subtract(given(Kind::High, d), given(Kind::Low, d));
      const Id outside = subtract(given(Kind::Domain, d), inside[d]);
      Id count = outside;
      for (std::size_t other = 0; other < rank_; ++other)
        if (other != d) count = multiply(count, other < d ? inside[other] : given(Kind::Domain, other));
      reached[d] = reaches;
      reaches = is_past[d] = d == x_ ? out_.constant(Type::Bool, 0)
                                     : out_.both(reaches, out_.apply(Op::LessEqual, count, index));
      index = out_.select(reaches, subtract(index, count), index);
      extents[d] = out_.select(reaches, inside[d], out_.select(reached[d], outside, extents[d]));
    }
    Point position = decode(index, extents, rank_);
    for (std::size_t d = 0; d < rank_; ++d) {
      const Id skips = out_.both(reached[d], out_.apply(Op::LessEqual, given(Kind::Low, d), position[d]));
      position[d] = add(position[d], out_.select(is_past[d], given(Kind::Low, d),
                                                 out_.select(skips, inside[d], number(0))));
    }
    return position;
  }

  /// A run of whole tiles along one dimension, and the positions in it that lie in the domain and the
  /// interior.
  struct Stretch {
    Id origin;
    Id first;
    Id limit;
    Id inner_first;
    Id inner_limit;
  };

  Stretch stretch(std::size_t d, std::int64_t size, Id first_tile, Id tile_limit) {
    Stretch run{};
    run.origin = add(given(Kind::Origin, d), out_.times(first_tile, size));
    run.first = greatest(run.origin, number(0));
    run.limit = least(add(given(Kind::Origin, d), out_.times(tile_limit, size)), given(Kind::Domain, d));
    run.inner_first = tile_.has_edges ? out_.clamp(given(Kind::Low, d), run.first, run.limit) : run.first;
    run.inner_limit =
        tile_.has_edges ? out_.clamp(given(Kind::High, d), run.inner_first, run.limit) : run.limit;
    return run;
  }

  Id placed(std::size_t d, std::int64_t size, Id start) {
    if (!tile_.may_overlap || size == 1) return start;
    return out_.clamp(start, given(Kind::Low, d), out_.plus(given(Kind::High, d), -size));
  }

  /// The items of block `block` along one of the two axes of blocks.
  std::array<Id, 2> share(Id block, std::size_t axis, Id total) {
    const Id first = multiply(block, given(Kind::BlockSize, axis));
    return {first, add(first, least(given(Kind::BlockSize, axis), subtract(total, first)))};
  }

  void blocks() {
    const Point block = x_ == 0 ? Point{none, group_} : decode(group_, {none, given(Kind::Blocks, 1)}, 2);
    const auto [first_tile, tile_limit] = share(block[1], 1, given(Kind::Tiles, x_));
    const Stretch columns = stretch(x_, tile_.width(), first_tile, tile_limit);
    Id has_tiles = less(columns.inner_first, columns.inner_limit);
    if (x_ == 0) {
      band({}, columns, {}, has_tiles);
      return;
    }
    Point extents = all(Kind::Domain);
    Id bands = extents[x_ - 1] = given(Kind::Tiles, x_ - 1);
    for (std::size_t d = 0; d + 1 < x_; ++d) bands = multiply(bands, extents[d]);
    const auto [first_band, band_limit] = share(block[0], 0, bands);
    const Point position = decode(out_.begin_for(first_band, band_limit), extents, x_);
    const Stretch rows = stretch(x_ - 1, tile_.rows, position[x_ - 1], out_.plus(position[x_ - 1], 1));
    has_tiles = out_.both(has_tiles, less(rows.inner_first, rows.inner_limit));
    for (std::size_t d = 0; d + 1 < x_ && tile_.has_edges; ++d)
      has_tiles = out_.both(has_tiles, out_.both(out_.apply(Op::LessEqual, given(Kind::Low, d), position[d]),
                                                 less(position[d], given(Kind::High, d))));
    band(position, columns, rows, has_tiles);
    out_.end();
  }

  /// One row of tiles, then the instances beside it that no tile covers.
  void band(Point position, const Stretch& columns, const Stretch& rows, Id has_tiles) {
    const Id width = number(tile_.width());
    out_.begin_if(has_tiles);
    if (x_ > 0) position[x_ - 1] = placed(x_ - 1, tile_.rows, rows.origin);
    const Id tile = out_.begin_for(
        divide(subtract(columns.inner_first, columns.origin), width),
        divide(out_.plus(subtract(columns.inner_limit, columns.origin), tile_.width() - 1), width));
    position[x_] = placed(x_, tile_.width(), add(columns.origin, multiply(tile, width)));
    // A cache line that is written both past the cache and through it costs more than either way alone.
    streams_ = out_.parameter(Kind::Streaming, Type::Bool);
    if (tile_.may_overlap)
      streams_ = out_.both(
          streams_,
          out_.both(out_.apply(Op::LessEqual, out_.plus(given(Kind::Low, x_), tile_.width()), position[x_]),
                    out_.apply(Op::LessEqual, position[x_],
                               out_.plus(given(Kind::High, x_), -2LL * tile_.width()))));
    splice(inner_, position);
    out_.end();
    out_.end();
    if (!tile_.has_edges) return;

    const auto begin_edge = [&](Id first, Id limit) {
      return out_.add({.op = Op::For, .type = type_, .flags = flag::unlikely, .in = {first, limit}});
    };
    if (x_ > 0) {
      const Id row = position[x_ - 1] = begin_edge(rows.first, rows.limit);
      has_tiles = out_.both(has_tiles, out_.both(out_.apply(Op::LessEqual, rows.inner_first, row),
                                                 less(row, rows.inner_limit)));
    }
    const Id covered = out_.select(has_tiles, subtract(columns.inner_limit, columns.inner_first), number(0));
    const Id column = begin_edge(columns.first, subtract(columns.limit, covered));
    position[x_] = out_.select(less(column, columns.inner_first), column, add(column, covered));
    splice(edge_, position);
    out_.end();
    if (x_ > 0) out_.end();
  }

  Emitter out_;
  const Kernel& inner_;
  const Kernel& edge_;
  const Kernel* epilogue_;
  const Tile& tile_;
  Type type_;
  std::size_t rank_;
  std::size_t x_;
  Id group_;
  Id item_;
  Id streams_ = none;
};

} // namespace detail

/// In a Grid, all the work-items of an interior group run the epilogue, if there is one.
inline Kernel schedule(const Kernel& inner, const Kernel& edge, const Kernel* epilogue, const Tile& tile,
                       const Form& form, Folder folder) {
  return detail::Scheduler(inner, edge, epilogue, tile, form, folder).run();
}

} // namespace rill::passes
