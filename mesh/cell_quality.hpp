// The reported measure, of a cell of any kind.
#pragma once

#include "mesh/bows.hpp"

namespace planish::detail {

struct CellQuality {
  CellTable cells;
  const Point* points = nullptr;
  const Tensor* metric = nullptr;  ///< null for the shape measure
  const double* heights = nullptr;
  const Facing* facings = nullptr;
  Bows bows{};

  [[nodiscard]] PLANISH_INLINE Positions positions() const { return {points, heights}; }
  [[nodiscard]] PLANISH_INLINE CellCorners corners(Index cell) const { return {cells, positions(), facings, cell}; }

  /// Whether the mesh has only straight triangles and quads in a plane.
  [[nodiscard]] PLANISH_INLINE bool all_plain() const {
    return heights == nullptr && cells.width <= 4 && bows.curved == nullptr;
  }
  [[nodiscard]] PLANISH_INLINE bool is_plain(Index cell) const {
    return heights == nullptr && !cells.is_polygon(cell) && !bows.is_curved(cell);
  }

  /// For the loops that speed depends on, whose GPU kernels would otherwise need the registers of every kind of cell.
  [[nodiscard]] PLANISH_INLINE double of_plain(Index cell) const {
    const Outline outline = cells.outline(cell, points);
    return metric == nullptr ? quality_of(outline) : quality_of(outline, cells.mean_tensor(cell, metric));
  }

  /// NaN for a cell that is left out.
  PLANISH_OUTLINED double operator()(Index cell) const {
    if (cells.is_left_out(cell)) return not_a_number;
    if (is_plain(cell)) return of_plain(cell);
    if (bows.is_curved(cell)) return bows.cell(cells, points, cell).quality();
    if (metric == nullptr) return quality_of_corners(cells, positions(), facings, cell);
    const Tensor size = cells.mean_tensor(cell, metric);  // on a surface, it has no direction
    if (cells.is_triangle(cell)) {
      const auto [next, previous] = corners(cell)[0];
      return quality_of({{next, previous - next, -1.0 * previous, -1.0 * previous}, 3}, size);
    }
    double perimeter = 0;
    for (int k = 0; k < 4; ++k) perimeter += positions().distance(cells[cell][k], cells[cell][(k + 1) % 4]);
    return quality_of_corners(cells, positions(), facings, cell) * size_factor(root(size.xx) * perimeter / 4);
  }
};

}  // namespace planish::detail
