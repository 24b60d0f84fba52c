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
    if (target.rest == nullptr && (target.corners == nullptr || !is_kept(cell))) {
      const double q = reported(cell);
      return target.metric != nullptr && is_kept(cell) && q > 0 ? 1 : q;  // it cannot move, and needs no metric
    }
    const CellTable& cells = reported.cells;
    const Point* points = reported.points;
    double least = infinity;
    for (int k = 0; k < (cells.is_triangle(cell) ? 1 : 4); ++k) {  // one corner tells all of a triangle
      const Index node = cells[cell][k];
      const Wedge wedge = cells.wedge(cells.corner(cell, k));
      const Point a = points[wedge.next] - points[node];
      const Point b = points[wedge.previous] - points[node];
      if (const Point* rest = target.rest; rest != nullptr) {
        const RestingCorner<double> corner(rest[wedge.next] - rest[node], rest[wedge.previous] - rest[node]);
        if (!(corner.area > 0)) return reported(cell);  // which has no free node
        least = lesser(least, value(corner.likeness(a, b).ratio()));
      } else {
        least = lesser(least, value(target.corner(cells, cell, k).mean_ratio(a, b).ratio()));
      }
    }
    return least;
  }
  /// Whether the cell is kept as it was built.
  [[nodiscard]] PLANISH_INLINE bool is_kept(Index cell) const {
    return target.kept_cells != nullptr && target.kept_cells[cell] != 0;
  }
};

}  // namespace planish::detail
