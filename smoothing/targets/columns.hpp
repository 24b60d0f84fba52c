// The columns of a layer: lines of nodes that run across its rows.
//
// However a mesher spaces the rows, and whatever corners they turn, a node divides the way between its two neighbours
// in its column as the nodes beside it do in theirs. Noise breaks that.
#pragma once

#include "smoothing/fan_walk.hpp"

namespace planish::detail {

struct Column {
  Index below = none, middle = none, above = none;
};

/// Sums what the columns beside a node say of its place.
class ColumnFit {
 public:
  PLANISH_INLINE ColumnFit(const Point* points, const Column& own)
      : points_(points), own_(own), span_(points[own.above] - points[own.below]) {}

  PLANISH_INLINE void add(const Column& other) {
    const Point way = points_[other.middle] - points_[own_.middle];
    const Point span = points_[other.above] - points_[other.below];
    const Point offset = offset_of(other);
    const double area = cross(way, span);
    if (area == 0) return;
    // The offset as so much of the way and so much of the span, laid off again in the node's own column.
    const double along_span = cross(way, offset) / area;
    const double along_way = cross(offset, span) / area;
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

  const Point* points_;
  Column own_;
  Point span_;
  Point sum_{0, 0};
  int count_ = 0;
};

PLANISH_INLINE double distance2(const Point* points, Index a, Index b) {
  return dot(points[a] - points[b], points[a] - points[b]);
}

/// For a node with four quads, whose column is the shorter of the two lines through it in `mesh`.
PLANISH_INLINE ColumnFit fit_among_quads(const WorkingView& mesh, const Point* points, Index node) {
  const auto spoke = [&](int k) { return mesh.fans.link(mesh.fans.begin[node] + k % 4)[0]; };
  const auto corner = [&](int k) { return mesh.fans.link(mesh.fans.begin[node] + k % 4)[1]; };
  const int up = distance2(mesh.points, spoke(0), spoke(2)) < distance2(mesh.points, spoke(1), spoke(3)) ? 0 : 1;
  ColumnFit fit(points, {spoke(up + 2), node, spoke(up)});
  fit.add({corner(up + 1), spoke(up + 1), corner(up)});
  fit.add({corner(up + 2), spoke(up + 3), corner(up + 3)});
  return fit;
}

/// Among triangles, a column runs along a node's two shortest edges, unless they are of one cell.
PLANISH_INLINE Column column_among_triangles(const WorkingView& mesh, Index node) {
  if (mesh.roles[node] != Role::free) return {};
  Column column{none, node, none};
  double shortest = infinity;
  double second = infinity;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const double size = distance2(mesh.points, node, corner.next);
    if (size < shortest) {
      column = {corner.next, node, column.below};
      second = shortest;
      shortest = size;
    } else if (size < second) {
      column.above = corner.next;
      second = size;
    }
  });
  bool apart = column.above != none;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const auto in_column = [&](Index other) { return other == column.below || other == column.above; };
    apart = apart && corner.opposite == none && !(in_column(corner.next) && in_column(corner.previous));
  });
  return apart ? column : Column{};
}

PLANISH_INLINE ColumnFit fit_among_triangles(const WorkingView& mesh, const Point* points, const Column& own) {
  ColumnFit fit(points, own);
  for_each_cell_at(mesh, own.middle, [&](const Corner& corner) {
    if (corner.next == own.below || corner.next == own.above) return;
    const Column other = column_among_triangles(mesh, corner.next);
    if (other.middle != none) fit.add(other);
  });
  return fit;
}

}  // namespace planish::detail
