// How long a cell is, and which way.
#pragma once

#include "mesh/cells.hpp"

namespace planish::detail {

/// The sum of the edges' outer products: a multiple of the identity for an ideal cell.
PLANISH_INLINE Tensor spread_of(const Outline& cell) {
  const Tensor three = outer(cell.edge[0]) + outer(cell.edge[1]) + outer(cell.edge[2]);
  return cell.size == 3 ? three : three + outer(cell.edge[3]);
}

/// 1 for a multiple of the identity; (r + 1 / r) / 2 where the axes' lengths have the ratio r.
PLANISH_INLINE double elongation(const Tensor& spread) {
  return determinant(spread) > 0 ? trace(spread) / (2 * root(determinant(spread))) : infinity;
}

PLANISH_INLINE constexpr double elongation_at(double ratio) { return (ratio + 1 / ratio) / 2; }

/// From this many times as long as wide, a cell is long: meshers that aim at regular cells stay below it.
inline constexpr double long_ratio = 3;

/// The cells of a mesh, each with its like neighbours.
struct CellGraph {
  CellTable cells;
  const Point* points;
  const Index* twins;

  /// The twin of a side, if it is in a cell with as many sides.
  [[nodiscard]] PLANISH_INLINE Index neighbour(Index cell, int side) const {
    const Index twin = twins[cells.corner(cell, side)];
    return twin != none && cells.size(cells.cell_of(twin)) == cells.size(cell) ? twin : none;
  }
};

}  // namespace planish::detail
