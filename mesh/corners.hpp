// The corners of any cell, each laid flat, so that the formulas of the plane measure them.
#pragma once

#include "mesh/cells.hpp"

namespace planish::detail {

/// From a corner to its next and its previous neighbour.
template <class T>
struct EdgePair {
  T next, previous;
};

/// With the same lengths and the same angle, which turns anticlockwise if `sign` is 1.
PLANISH_INLINE EdgePair<Point> laid_flat(const Vector3& next, const Vector3& previous, double sign = 1) {
  const double size = length(next);
  if (!(size > 0)) return {{0, 0}, {length(previous), 0}};
  return {{size, 0}, (1 / size) * Point{dot(next, previous), sign * length(cross(next, previous))}};
}

/// On a surface, this cannot tell a reflex corner, so it is for triangles.
PLANISH_INLINE EdgePair<Point> edges_at(const Positions& positions, Index node, const Wedge& wedge) {
  if (positions.curved()) return laid_flat(positions.way(node, wedge.next), positions.way(node, wedge.previous));
  const Point* points = positions.points;
  return {points[wedge.next] - points[node], points[wedge.previous] - points[node]};
}

/// What a cell of a curved surface remembers.
struct alignas(16) Facing {
  float x, y, z;  ///< its unit normal in the input
  float slack;    ///< how far it is known to be able to move, and still be near enough to the input

  [[nodiscard]] PLANISH_INLINE Vector3 up() const { return {x, y, z}; }
};

/// On a surface, a corner is inverted if it faces away from its cell, as that is or as it was.
class CellCorners {
 public:
  /// `facings` is null for the input.
  PLANISH_INLINE CellCorners(const CellTable& cells, const Positions& positions, const Facing* facings, Index cell)
      : cells_(cells), positions_(positions), cell_(cell) {
    if (!positions.curved()) return;
    normal_ = cells.normal(cell, positions);
    up_ = facings != nullptr ? facings[cell].up() : normal_;
  }

  [[nodiscard]] PLANISH_INLINE double sign_of(const Vector3& next, const Vector3& previous) const {
    const Vector3 turn = cross(next, previous);
    return dot(turn, normal_) > 0 && dot(turn, up_) >= 0 ? 1 : -1;
  }

  PLANISH_INLINE EdgePair<Point> operator[](int place) const {
    const Index node = cells_[cell_][place];
    const Wedge wedge = cells_.wedge(cells_.corner(cell_, place));
    if (!positions_.curved()) return edges_at(positions_, node, wedge);
    const Vector3 next = positions_.way(node, wedge.next), previous = positions_.way(node, wedge.previous);
    return laid_flat(next, previous, sign_of(next, previous));
  }

 private:
  const CellTable& cells_;
  Positions positions_;
  Index cell_;
  Vector3 normal_{}, up_{};
};

/// The worst corner against that of the regular polygon.
PLANISH_OUTLINED double quality_of_corners(const CellTable& cells, const Positions& positions, const Facing* facings,
                                           Index cell) {
  const CellCorners corners(cells, positions, facings, cell);
  const int sides = cells.size(cell);
  const Point regular = regular_corner(sides);
  double least = infinity;
  for (int k = 0; k < (sides == 3 ? 1 : sides); ++k) {  // one corner tells all of a triangle
    const EdgePair<Point> edges = corners[k];
    least = lesser(least, value(polygon_mean_ratio(regular, edges.next, edges.previous).ratio()));
  }
  return least;
}

}  // namespace planish::detail
