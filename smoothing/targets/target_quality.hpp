// Cell quality against each cell's own target.
#pragma once

#include "mesh/statistics.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// The reported measure, but that a cell with a target of its own is seen from that target.
struct TargetQuality {
  CellQuality reported;
  TargetData target{};

  /// See CellQuality::of_plain.
  [[nodiscard]] PLANISH_INLINE double of_plain(Index cell) const {
    if (target.rest == nullptr && (target.corners == nullptr || !is_kept(cell))) {
      const double q = reported.of_plain(cell);
      return target.metric != nullptr && is_kept(cell) && q > 0 ? 1 : q;  // it cannot move, and needs no metric
    }
    const CellTable& cells = reported.cells;
    double least = infinity;
    for (int k = 0; k < (cells.is_triangle(cell) ? 1 : 4); ++k) {  // one corner tells all of a triangle
      const Index node = cells[cell][k];
      const Wedge wedge = cells.wedge(cells.corner(cell, k));
      const EdgePair<Point> edges = edges_at({reported.points}, node, wedge);
      if (target.rest != nullptr) {
        const EdgePair<Point> rest = edges_at({target.rest}, node, wedge);
        const RestingCorner<double> corner(rest.next, rest.previous);
        if (!(corner.area > 0)) return reported.of_plain(cell);  // which has no free node
        least = lesser(least, value(corner.likeness(edges.next, edges.previous).ratio()));
      } else {
        least = lesser(least, in_target(cell, k, edges));
      }
    }
    return least;
  }

  PLANISH_OUTLINED double operator()(Index cell) const {
    const CellTable& cells = reported.cells;
    if (reported.is_plain(cell) && !cells.is_left_out(cell)) return of_plain(cell);
    const double q = reported(cell);
    if (!(q > 0) || target.corners == nullptr || !is_kept(cell)) return q;
    double least = infinity;
    if (reported.bows.is_curved(cell)) {
      const CurvedCell curved = reported.bows.cell(cells, reported.points, cell);
      for_each_sample(curved.sides, CurvedCell::steering_steps, [&](const Point& p, int place) {
        least = lesser(least, in_target(cell, place, curved.edges(p, place)));
      });
      return least;
    }
    const CellCorners corners = reported.corners(cell);
    for (int k = 0; k < cells.size(cell); ++k) least = lesser(least, in_target(cell, k, corners[k]));
    return least;
  }

  [[nodiscard]] PLANISH_INLINE double in_target(Index cell, int place, const EdgePair<Point>& edges) const {
    return value(target.corner(reported.cells, cell, place).mean_ratio(edges.next, edges.previous).ratio());
  }

  /// Whether the cell is kept as it was built.
  [[nodiscard]] PLANISH_INLINE bool is_kept(Index cell) const {
    return target.kept_cells != nullptr && target.kept_cells[cell] != 0;
  }
};

}  // namespace planish::detail
