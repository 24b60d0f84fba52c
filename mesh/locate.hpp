// Finds a point in the input mesh by walking from cell to cell.
//
// Triangle 2c is cell c's stored corners 0, 1, 2, and triangle 2c + 1 is a quad's corners 0, 2, 3.
#pragma once

#include "mesh/cells.hpp"

namespace planish::detail {

struct Spot {
  Index triangle;
  Index node[3];
  Point corner[3];   ///< relative to the point
  double weight[3];  ///< barycentric, not yet normalised: negative where the point lies beyond the opposite side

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

struct Background {
  static constexpr double inner_slack = 1e-12;  ///< rounding of the weights
  static constexpr double edge_slack = 1e-3;    ///< rounding of a node on the boundary, in single precision too

  CellTable cells;
  const Point* points = nullptr;
  const Index* twins = nullptr;

  /// A triangle that has the given corner.
  static PLANISH_INLINE Index triangle_at(Index corner) {
    return 2 * cell_of(corner) + (place_of(corner) == 3 ? 1 : 0);
  }

  [[nodiscard]] PLANISH_INLINE Spot spot_in(Index triangle, const Point& p) const {
    const Index* at = cells[triangle / 2];
    return spot_among(triangle, at[0], at[1 + triangle % 2], at[2 + triangle % 2], p);
  }

  [[nodiscard]] PLANISH_INLINE Spot spot_among(Index triangle, Index a, Index b, Index c, const Point& p) const {
    Spot spot{triangle, {a, b, c}, {}, {}};
    PLANISH_UNROLL
    for (int k = 0; k < 3; ++k) spot.corner[k] = points[spot.node[k]] - p;
    PLANISH_UNROLL
    for (int k = 0; k < 3; ++k) spot.weight[k] = cross(spot.corner[(k + 1) % 3], spot.corner[(k + 2) % 3]);
    const double sign = spot.total() < 0 ? -1 : 1;
    PLANISH_UNROLL
    for (double& weight : spot.weight) weight *= sign;
    return spot;
  }

  /// The triangle across the side opposite corner k, or `none`.
  [[nodiscard]] PLANISH_INLINE Index across(Index triangle, int k) const {
    const Index cell = triangle / 2;
    const bool second = triangle % 2 == 1;
    if (cells.size(cell) == 4 && k == (second ? 2 : 1)) return triangle ^ 1;
    const Index twin = twins[4 * cell + (second ? 2 + k : (k + 1) % 3)];
    if (twin == none) return none;
    return 2 * cell_of(twin) + (cells.size(cell_of(twin)) == 4 && place_of(twin) >= 2 ? 1 : 0);
  }

  /// Keeps crossing the side that the point lies furthest beyond. Quick, but a hole or a fold can stop it.
  [[nodiscard]] PLANISH_INLINE Spot walk(Index triangle, const Point& p) const {
    for (int step = 0;; ++step) {
      const Spot spot = spot_in(triangle, p);
      double furthest = -inner_slack * spot.total();
      Index next = none;
      PLANISH_UNROLL
      for (int k = 0; k < 3; ++k) {
        const Index beyond = spot.weight[k] < furthest ? across(triangle, k) : none;
        if (beyond == none) continue;
        furthest = spot.weight[k];
        next = beyond;
      }
      if (next == none || step == 64) return spot;
      triangle = next;
    }
  }

  /// For a node with a closed ring of triangles: tries those first, where it nearly always is, since that needs
  /// neither the cell table nor the twins. The spot then keeps `triangle`, as a place to start later walks from.
  [[nodiscard]] PLANISH_INLINE Spot walk_from_ring(Index node, const Index* ring, int size, Index triangle,
                                                   const Point& p) const {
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
    const Spot spot = spot_among(triangle, node, ring[from], ring[to], p);
    return spot.within(inner_slack) ? spot : walk(triangle, p);
  }

  /// Follows the straight line through the triangle's centre and the point, which leads through folds too.
  /// `way` is 0 or 1: either of the line's two directions. Ends at the point or at the boundary.
  [[nodiscard]] PLANISH_INLINE Spot follow_line(Index triangle, const Point& p, int way) const {
    Spot spot = spot_in(triangle, p);
    const Point line = spot.corner[0] + spot.corner[1] + spot.corner[2];
    Index ends[2] = {none, none};  // of the side that we came in by
    for (Index step = 0; step < 2 * cells.count && !spot.within(inner_slack); ++step) {
      int exit = none;
      for (int k = 0; k < 3 && (exit == none || way == 1); ++k) {
        const int a = (k + 1) % 3;
        const int b = (k + 2) % 3;
        const bool crossed = (cross(line, spot.corner[a]) < 0) != (cross(line, spot.corner[b]) < 0);
        if (crossed && (step == 0 || spot.node[k] == ends[0] || spot.node[k] == ends[1])) exit = k;
      }
      const Index next = exit == none ? none : across(spot.triangle, exit);
      if (next == none || next == triangle) break;
      ends[0] = spot.node[(exit + 1) % 3];
      ends[1] = spot.node[(exit + 2) % 3];
      spot = spot_in(next, p);
    }
    return spot;
  }

  [[nodiscard]] PLANISH_INLINE Spot search(Index triangle, const Point& p) const {
    const Spot near = walk(triangle, p);
    for (int way = 0; way < 2 && !near.within(edge_slack); ++way) {
      const Spot far = follow_line(near.triangle, p, way);
      if (far.within(edge_slack)) return far;
    }
    return near;
  }
};

}  // namespace planish::detail
