// Finds a point in the input mesh by walking from cell to cell.
//
// Cells are cut into triangles from their first corner. A cell's triangle t has its stored corners 0, t + 1 and t + 2,
// and the number of its corner t.
#pragma once

#include "mesh/topology.hpp"

namespace planish::detail {

/// A point's coordinates in one triangle.
struct Barycentric {
  Index triangle;
  Index node[3];
  Point corner[3];   ///< relative to the point
  double weight[3];  ///< not yet normalised: negative where the point lies beyond the opposite side

  [[nodiscard]] PLANISH_INLINE double total() const { return weight[0] + weight[1] + weight[2]; }
  /// Whether the point is in the triangle, give or take a fraction of its height.
  [[nodiscard]] PLANISH_INLINE bool within(double slack) const {
    return total() > 0 && lesser(weight[0], lesser(weight[1], weight[2])) >= -slack * total();
  }
  /// Linear interpolation that never extrapolates, and gives a constant back exactly.
  template <class Value>
  [[nodiscard]] PLANISH_INLINE Value blend(const Value& a, const Value& b, const Value& c) const {
    const double to_b = greater(weight[1], 0.0);
    const double to_c = greater(weight[2], 0.0);
    const double sum = greater(weight[0], 0.0) + to_b + to_c;
    const double share = sum > 0 ? 1 / sum : 0.0;
    return a + ((to_b * share) * (b - a) + (to_c * share) * (c - a));
  }
  [[nodiscard]] PLANISH_INLINE Tensor sample(const Tensor* field) const {
    return blend(field[node[0]], field[node[1]], field[node[2]]);
  }
};

/// The input mesh as a loop body sees it. Node numbers are its own.
struct InputView {
  static constexpr double inner_slack = 1e-12;  ///< rounding of the weights
  static constexpr double edge_slack = 1e-3;    ///< rounding of a node on the boundary, in single precision too
  static constexpr int longest_walk = 64;       ///< nodes move a few cells at a time, so a longer walk is circling

  CellTable cells;
  Fans fans;
  const Point* points = nullptr;
  const Index* twins = nullptr;

  /// A triangle that has the node, which must be in a cell.
  [[nodiscard]] PLANISH_INLINE Index triangle_at(Index node) const {
    const Index corner = fans.corners[fans.begin[node]];
    return corner - lesser(cells.place_of(corner), 2);
  }

  [[nodiscard]] PLANISH_INLINE Barycentric in_triangle(Index triangle, const Point& p) const {
    const Index* at = cells[cells.cell_of(triangle)];
    const int t = cells.place_of(triangle);
    return among(triangle, at[0], at[t + 1], at[t + 2], p);
  }

  /// The triangle across the side opposite corner k, or `none`.
  [[nodiscard]] PLANISH_INLINE Index across(Index triangle, int k) const {
    const int t = cells.place_of(triangle);
    if (k == 1 && t + 3 < cells.size(cells.cell_of(triangle))) return triangle + 1;
    if (k == 2 && t > 0) return triangle - 1;
    const Index twin = twins[k == 2 ? triangle : triangle + 1 + k];
    if (twin == none) return none;
    const Index cell = cells.cell_of(twin);
    return cells.corner(cell, lesser(greater(cells.place_of(twin) - 1, 0), cells.size(cell) - 3));
  }

  /// Keeps crossing the side that the point lies furthest beyond. Quick, but a hole or a fold can stop it.
  [[nodiscard]] PLANISH_INLINE Barycentric walk(Index triangle, const Point& p) const {
    for (int step = 0;; ++step) {
      const Barycentric here = in_triangle(triangle, p);
      double furthest = -inner_slack * here.total();
      Index next = none;
      PLANISH_UNROLL
      for (int k = 0; k < 3; ++k) {
        const Index beyond = here.weight[k] < furthest ? across(triangle, k) : none;
        if (beyond == none) continue;
        furthest = here.weight[k];
        next = beyond;
      }
      if (next == none || step == longest_walk) return here;
      triangle = next;
    }
  }

  /// For a point near a node, in a mesh of triangles with one link a slot: tries the node's closed fan first, where
  /// the point nearly always is, since that needs neither the cell table nor the twins. The result then keeps
  /// `triangle`, as a place to start later walks from.
  [[nodiscard]] PLANISH_INLINE Barycentric walk_from_fan(Index node, Index triangle, const Point& p) const {
    const Index* ring = fans.links + fans.begin[node];
    const int size = fans.size(node);
    const Point centre = points[node];
    const Point heading = p - centre;
    int last = size - 1;
    double last_side = cross(points[ring[last]] - centre, heading);
    int from = last;
    int to = 0;
    for (int k = 0; k < size; last = k++) {
      const double side = cross(points[ring[k]] - centre, heading);
      from = last_side >= 0 && side < 0 ? last : from;
      to = last_side >= 0 && side < 0 ? k : to;
      last_side = side;
    }
    const Barycentric found = among(triangle, node, ring[from], ring[to], p);
    return found.within(inner_slack) ? found : walk(triangle, p);
  }

  /// Walks, and if that fails, follows a straight line both ways.
  [[nodiscard]] PLANISH_INLINE Barycentric search(Index triangle, const Point& p) const {
    const Barycentric near = walk(triangle, p);
    for (int way = 0; way < 2 && !near.within(edge_slack); ++way) {
      const Barycentric far = follow_line(near.triangle, p, way);
      if (far.within(edge_slack)) return far;
    }
    return near;
  }

 private:
  [[nodiscard]] PLANISH_INLINE Barycentric among(Index triangle, Index a, Index b, Index c, const Point& p) const {
    Barycentric found{triangle, {a, b, c}, {}, {}};
    PLANISH_UNROLL
    for (int k = 0; k < 3; ++k) found.corner[k] = points[found.node[k]] - p;
    PLANISH_UNROLL
    for (int k = 0; k < 3; ++k) found.weight[k] = cross(found.corner[(k + 1) % 3], found.corner[(k + 2) % 3]);
    const double sign = found.total() < 0 ? -1 : 1;
    PLANISH_UNROLL
    for (double& weight : found.weight) weight *= sign;
    return found;
  }

  /// Follows the straight line through the triangle's centre and the point, which leads through folds too.
  /// `way` is 0 or 1: either of the line's two directions. Ends at the point or at the boundary.
  [[nodiscard]] PLANISH_INLINE Barycentric follow_line(Index triangle, const Point& p, int way) const {
    Barycentric here = in_triangle(triangle, p);
    const Point line = here.corner[0] + here.corner[1] + here.corner[2];
    const Index most_triangles = (cells.width - 2) * cells.count;
    Index ends[2] = {none, none};  // of the side that we came in by
    for (Index step = 0; step < most_triangles && !here.within(inner_slack); ++step) {
      int exit = none;
      for (int k = 0; k < 3 && (exit == none || way == 1); ++k) {
        const int a = (k + 1) % 3;
        const int b = (k + 2) % 3;
        const bool crossed = (cross(line, here.corner[a]) < 0) != (cross(line, here.corner[b]) < 0);
        if (crossed && (step == 0 || here.node[k] == ends[0] || here.node[k] == ends[1])) exit = k;
      }
      const Index next = exit == none ? none : across(here.triangle, exit);
      if (next == none || next == triangle) break;
      ends[0] = here.node[(exit + 1) % 3];
      ends[1] = here.node[(exit + 2) % 3];
      here = in_triangle(next, p);
    }
    return here;
  }
};

}  // namespace planish::detail
