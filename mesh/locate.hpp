// Finds a point in the input mesh by walking from cell to cell.
//
// Cells are cut into triangles from their first corner. A cell's triangle t has its stored corners 0, t + 1 and t + 2,
// and the number of its corner t.
#pragma once

#include "mesh/topology.hpp"

namespace planish::detail {

/// A point's coordinates in one triangle, in any number type.
template <class T>
struct Weights {
  T weight[3];  ///< not yet normalised: negative where the point lies beyond the opposite side

  /// From the corners, relative to the point.
  PLANISH_INLINE Weights(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c)
      : weight{cross(b, c), cross(c, a), cross(a, b)} {
    const T sign = pick(total() < T(0.0), T(-1.0), T(1.0));
    PLANISH_UNROLL
    for (T& each : weight) each = each * sign;
  }

  [[nodiscard]] PLANISH_INLINE T total() const { return weight[0] + weight[1] + weight[2]; }
  /// Positive if the point is in the triangle, give or take a fraction of its height.
  [[nodiscard]] PLANISH_INLINE T depth(const T& slack) const {
    return lesser(weight[0], lesser(weight[1], weight[2])) + slack * total();
  }
  /// Linear interpolation that never extrapolates, and gives a constant back exactly.
  template <class Value>
  [[nodiscard]] PLANISH_INLINE Value blend(const Value& a, const Value& b, const Value& c) const {
    const T to_b = greater(weight[1], T(0.0));
    const T to_c = greater(weight[2], T(0.0));
    const T sum = greater(weight[0], T(0.0)) + to_b + to_c;
    const T share = pick(T(0.0) < sum, inverse(sum), T(0.0));
    return a + ((to_b * share) * (b - a) + (to_c * share) * (c - a));
  }
};

/// A triangle with its nodes at hand, in any order.
struct alignas(16) InputTriangle {
  Index id;
  Index node[3];
};

struct Barycentric : Weights<double> {
  InputTriangle triangle;

  [[nodiscard]] PLANISH_INLINE bool within(double slack) const { return depth(slack) > 0; }
  /// The value of the corner with the greatest weight.
  [[nodiscard]] PLANISH_INLINE double nearest(double a, double b, double c) const {
    return weight[0] >= greater(weight[1], weight[2]) ? a : weight[1] >= weight[2] ? b : c;
  }
  [[nodiscard]] PLANISH_INLINE Tensor sample(const Tensor* field) const {
    return blend(field[triangle.node[0]], field[triangle.node[1]], field[triangle.node[2]]);
  }
};

/// The input mesh as a loop body sees it. Node numbers are its own.
struct InputView {
  static constexpr double inner_slack = 1e-12;  ///< rounding of the weights
  static constexpr double edge_slack = 1e-3;    ///< rounding of a node on the boundary, in single precision too
  static constexpr int longest_walk = 64;       ///< a sweep moves a node a few cells, so a longer walk is circling

  CellTable cells;
  Fans fans;
  const Point* points = nullptr;
  const Index* twins = nullptr;
  const double* heights = nullptr;
  bool spherical = false;  ///< each cell stands for the part of the sphere that lies over it

  [[nodiscard]] PLANISH_INLINE Positions positions() const { return {points, heights}; }

  /// A triangle that has the node, which must be in a cell.
  [[nodiscard]] PLANISH_INLINE Index triangle_at(Index node) const {
    const Index corner = fans.corners[fans.begin[node]];
    return corner - lesser(cells.place_of(corner), 2);
  }

  /// The triangle that has a side.
  [[nodiscard]] PLANISH_INLINE Index triangle_on(Index side) const {
    const Index cell = cells.cell_of(side);
    return cells.corner(cell, lesser(greater(cells.place_of(side) - 1, 0), cells.size(cell) - 3));
  }

  /// With its nodes in the stored order.
  [[nodiscard]] PLANISH_INLINE InputTriangle whole(Index triangle) const {
    const Index* at = cells[cells.cell_of(triangle)];
    const int t = cells.place_of(triangle);
    return {triangle, {at[0], at[t + 1], at[t + 2]}};
  }

  [[nodiscard]] PLANISH_INLINE Barycentric in_triangle(const InputTriangle& triangle, const Point& p) const {
    return in_triangle(triangle, p, points);
  }

  /// `among` is the input's points, or their Shadows.
  template <class Points>
  static PLANISH_INLINE Barycentric in_triangle(const InputTriangle& triangle, const Point& p, const Points& among) {
    const Index* node = triangle.node;
    return {{among[node[0]] - p, among[node[1]] - p, among[node[2]] - p}, triangle};
  }

  /// As CellTable::normal.
  [[nodiscard]] PLANISH_INLINE Vector3 normal(const InputTriangle& triangle) const {
    return (cells.is_reversed(cells.cell_of(triangle.id)) ? -1.0 : 1.0) *
           cross(positions().way(triangle.node[0], triangle.node[1]),
                 positions().way(triangle.node[0], triangle.node[2]));
  }

  /// As a point of a curved surface sees the nodes, if it is in this triangle or near it.
  [[nodiscard]] PLANISH_INLINE Shadows seen_from(const Vector3& p, const InputTriangle& triangle) const {
    return {positions(), p, Axes::round(unit(spherical ? p : normal(triangle)))};
  }

  [[nodiscard]] PLANISH_INLINE Barycentric in_triangle(const InputTriangle& triangle, const Vector3& p) const {
    return in_triangle(triangle, {0, 0}, seen_from(p, triangle));
  }

  /// The triangle across the side opposite corner k, or `none`.
  [[nodiscard]] PLANISH_INLINE Index across(Index triangle, int k) const {
    const int t = cells.place_of(triangle);
    if (k == 1 && t + 3 < cells.size(cells.cell_of(triangle))) return triangle + 1;
    if (k == 2 && t > 0) return triangle - 1;
    const Index twin = twins[k == 2 ? triangle : triangle + 1 + k];
    return twin != none ? triangle_on(twin) : none;
  }

  /// Keeps crossing the side that the point lies furthest beyond. Quick, but a hole or a fold can stop it.
  [[nodiscard]] PLANISH_INLINE Barycentric walk(Index triangle, const Point& p) const {
    return walk(whole(triangle), p, points);
  }

  template <class Points>
  [[nodiscard]] PLANISH_INLINE Barycentric walk(InputTriangle triangle, const Point& p, const Points& among) const {
    for (int step = 0;; ++step) {
      const Barycentric here = in_triangle(triangle, p, among);
      double furthest = -inner_slack * here.total();
      Index next = none;
      PLANISH_UNROLL
      for (int k = 0; k < 3; ++k) {
        const Index beyond = here.weight[k] < furthest ? across(triangle.id, k) : none;
        if (beyond == none) continue;
        furthest = here.weight[k];
        next = beyond;
      }
      if (next == none || step == longest_walk) return here;
      triangle = whole(next);
    }
  }

  /// As `walk`, for a point that belongs to a node with a closed fan of triangles. While it is near the node, it is
  /// nearly always in that fan, where it can be found with neither the cell table nor the twins.
  [[nodiscard]] PLANISH_INLINE InputTriangle step_from(Index node, const InputTriangle& last, const Point& p) const {
    Index start = last.id;
    if (last.node[0] == node || last.node[1] == node || last.node[2] == node) {
      const InputTriangle found = towards(node, p);
      if (in_triangle(found, p).within(inner_slack)) return found;
      start = found.id;
    }
    return walk(start, p).triangle;
  }

  /// Walks, and if that fails, follows a straight line both ways.
  [[nodiscard]] PLANISH_INLINE Barycentric search(Index triangle, const Point& p) const {
    Barycentric best = walk(triangle, p);
    const Index near = best.triangle.id;
    for (int way = 0; way < 2 && !is_final(best); ++way) {
      const Barycentric far = follow_line(near, p, way);
      if (is_final(far) || (far.within(edge_slack) && !best.within(edge_slack))) best = far;
    }
    return best;
  }

  /// Whether the point is in the triangle, or just beyond it where the mesh ends.
  [[nodiscard]] PLANISH_INLINE bool is_final(const Barycentric& in) const {
    bool found = in.within(edge_slack);
    PLANISH_UNROLL
    for (int k = 0; k < 3; ++k) {
      found = found && !(in.weight[k] < -inner_slack * in.total() && across(in.triangle.id, k) != none);
    }
    return found;
  }

 private:
  /// The triangle of a node's closed fan that the way to a point leads through.
  [[nodiscard]] PLANISH_INLINE InputTriangle towards(Index node, const Point& p) const {
    const Slot begin = fans.begin[node];
    const Slot end = fans.begin[node + 1];
    const Point centre = points[node];
    const Point heading = p - centre;
    Slot last = end - 1;
    double last_side = cross(points[*fans.link(last)] - centre, heading);
    Slot from = last;
    for (Slot slot = begin; slot < end; last = slot++) {
      const double side = cross(points[*fans.link(slot)] - centre, heading);
      from = ((last_side >= 0) & (side < 0)) ? last : from;
      last_side = side;
    }
    const Index triangle = cells.corner(cells.cell_of(fans.corners[from]), 0);
    return {triangle, {node, *fans.link(from), *fans.link(from + 1 < end ? from + 1 : begin)}};
  }

  /// Follows the straight line through the triangle's centre and the point, which leads through folds too.
  /// `way` is 0 or 1: either of the line's two directions. Ends at the point or at the boundary.
  [[nodiscard]] PLANISH_INLINE Barycentric follow_line(Index triangle, const Point& p, int way) const {
    Barycentric here = in_triangle(whole(triangle), p);
    const auto corner = [&](int k) { return points[here.triangle.node[k]] - p; };
    const Point line = corner(0) + corner(1) + corner(2);
    const Index most_triangles = (cells.width - 2) * cells.count;
    Index ends[2] = {none, none};  // of the side that we came in by
    for (Index step = 0; step < most_triangles && !here.within(inner_slack); ++step) {
      int exit = none;
      for (int k = 0; k < 3 && (exit == none || way == 1); ++k) {
        const int a = (k + 1) % 3;
        const int b = (k + 2) % 3;
        const bool crossed = (cross(line, corner(a)) < 0) != (cross(line, corner(b)) < 0);
        if (crossed && (step == 0 || here.triangle.node[k] == ends[0] || here.triangle.node[k] == ends[1])) exit = k;
      }
      const Index next = exit == none ? none : across(here.triangle.id, exit);
      if (next == none || next == triangle) break;
      ends[0] = here.triangle.node[(exit + 1) % 3];
      ends[1] = here.triangle.node[(exit + 2) % 3];
      here = in_triangle(whole(next), p);
    }
    return here;
  }
};

}  // namespace planish::detail
