// Cell quality against each cell's own target.
#pragma once

#include "mesh/statistics.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// The reported measure, but that a cell with a target of its own is seen from that target.
struct TargetQuality {
  CellQuality reported;
  TargetData target{};

  PLANISH_INLINE double operator()(Index cell) const {
    if (target.corners == nullptr || !is_kept(cell)) return reported(cell);
    const CellTable& cells = reported.cells;
    const Point* points = reported.points;
    double least = infinity;
    for (int k = 0; k < (cells.is_triangle(cell) ? 1 : 4); ++k) {  // one corner tells all of a triangle
      const Wedge wedge = cells.wedge(cells.corner(cell, k));
      const Point at = points[cells[cell][k]];
      const CornerTarget<double>& wanted = target.corner(cells, cell, k);
      least = lesser(least, value(wanted.mean_ratio(points[wedge.next] - at, points[wedge.previous] - at).ratio()));
    }
    return least;
  }
  /// Whether the cell is kept as it was built.
  [[nodiscard]] PLANISH_INLINE bool is_kept(Index cell) const {
    return target.kept_cells != nullptr && target.kept_cells[cell] != 0;
  }
};

}  // namespace planish::detail
