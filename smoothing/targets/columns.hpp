// The columns of a layer: lines of nodes that run across its rows.
//
// However a mesher spaces the rows, and whatever corners they turn, a node divides the way between its two neighbours
// in its column as the nodes beside it do in theirs. Noise breaks that.
#pragma once

#include "smoothing/fan_walk.hpp"

namespace planish::detail {

/// From one edge of a column to the next: the tangent of the bend, which is less than a diagonal's, and the growth.
inline constexpr double greatest_bend = 0.5;
inline constexpr double greatest_growth = 3;

struct Column {
  Index below = none, middle = none, above = none;
};

/// Sums what the columns beside a node say of its place.
template <class Points>
class ColumnFit {
 public:
  PLANISH_INLINE ColumnFit(const Points& points, const Column& own)
      : points_(points), own_(own), span_(points[own.above] - points[own.below]) {}

  PLANISH_INLINE void add(const Column& other) {
    const Point way = points_[other.middle] - points_[own_.middle];
    const Point span = points_[other.above] - points_[other.below];
    const Point offset = offset_of(other);
    const double area = cross(way, span);
    // The offset as so much of the way and so much of the span, laid off again in the node's own column.
    const double along_span = cross(way, offset) / area;
    const double along_way = cross(offset, span) / area;
    if (!(magnitude(along_span) < 0.5 && magnitude(along_way) < 1)) return;  // it is no column of this layer
    sum_ = sum_ + (area * cross(way, span_) > 0 ? along_span : -along_span) * span_ + along_way * way;
    ++count_;
  }
  /// From the node to where they put it.
  [[nodiscard]] PLANISH_INLINE Point miss() const {
    return count_ > 0 ? (1.0 / count_) * sum_ - offset_of(own_) : Point{0, 0};
  }
  /// Infinite if there is no column to go by.
  [[nodiscard]] PLANISH_INLINE double miss_in_heights() const {
    return count_ > 0 ? 2 * length(miss()) / length(span_) : infinity;
  }

 private:
  [[nodiscard]] PLANISH_INLINE Point offset_of(const Column& column) const {
    const Point at = points_[column.middle];
    return 0.5 * ((at - points_[column.below]) + (at - points_[column.above]));
  }

  Points points_;
  Column own_;
  Point span_;
  Point sum_{0, 0};
  int count_ = 0;
};

/// Meshers make many lengths equal. Rounding depends on the units, so it must not choose between those.
PLANISH_INLINE bool is_shorter(const Point& a, const Point& b) {
  constexpr double alike = 1 - 1e-4;  // allows for coordinates that were saved with few digits
  return dot(a, a) < alike * dot(b, b);
}

/// For a node with four quads, whose column is the shorter of the two lines through it among `first`.
template <class Points>
PLANISH_FUNCTION ColumnFit<Points> fit_among_quads(const WorkingView& mesh, Points first, Points points, Index node) {
  const auto spoke = [&](int k) { return mesh.fans.link(mesh.fans.begin[node] + k % 4)[0]; };
  const auto corner = [&](int k) { return mesh.fans.link(mesh.fans.begin[node] + k % 4)[1]; };
  const auto line = [&](int k) { return first[spoke(k)] - first[spoke(k + 2)]; };
  const int up = is_shorter(line(0), line(1)) ? 0 : 1;
  ColumnFit<Points> fit(points, {spoke(up + 2), node, spoke(up)});
  fit.add({corner(up + 1), spoke(up + 1), corner(up)});
  fit.add({corner(up + 2), spoke(up + 3), corner(up + 3)});
  return fit;
}

/// Among triangles, a column runs along a node's shortest edge and on, nearly straight, along another. Where noise has
/// bent it too far for that, a node with an even number of triangles goes by their order.
template <class Points>
PLANISH_FUNCTION Column column_among_triangles(const WorkingView& mesh, const Points& points, Index node) {
  if (mesh.roles[node] != Role::free || quads_at(mesh, node) > 0) return {};
  const int size = mesh.fans.size(node);
  const auto end = [&](int k) { return *mesh.fans.link(mesh.fans.begin[node] + k % size); };
  const auto way = [&](int k) { return points[end(k)] - points[node]; };
  int shortest = 0;
  for (int k = 1; k < size; ++k) shortest = is_shorter(way(k), way(shortest)) ? k : shortest;
  const Point down = way(shortest);
  const int facing = size % 2 == 0 ? shortest + size / 2 : none;
  for (int k = shortest + 2; k < shortest + size - 1; ++k) {
    const Point up = way(k);
    if (facing != none && is_shorter(way(facing), up)) continue;  // a diagonal, which noise has brought into line
    const bool straight = magnitude(cross(down, up)) < -greatest_bend * dot(down, up);
    if (straight && dot(up, up) < greatest_growth * greatest_growth * dot(down, down))
      return {end(shortest), node, end(k)};
  }
  return facing != none ? Column{end(shortest), node, end(facing)} : Column{};
}

/// Near squares, a neighbour's column may run along the node's row, or through the node, and does not count.
template <class Points>
PLANISH_FUNCTION ColumnFit<Points> fit_among_triangles(const WorkingView& mesh, const Points& points,
                                                       const Column& own) {
  ColumnFit<Points> fit(points, own);
  const Point span = points[own.above] - points[own.below];
  for_each_cell_at(mesh, own.middle, [&](const Corner& corner) {
    if (corner.next == own.below || corner.next == own.above) return;
    const Column other = column_among_triangles(mesh, points, corner.next);
    if (other.middle == none || other.below == own.middle || other.above == own.middle) return;
    const double askew = cross(span, points[other.above] - points[other.below]);
    if (magnitude(askew) < 2 * magnitude(cross(span, points[other.middle] - points[own.middle]))) fit.add(other);
  });
  return fit;
}

}  // namespace planish::detail
