// Tells stretching that was built on purpose from noise.
#pragma once

#include "mesh/survey.hpp"
#include "mesh/topology.hpp"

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

/// A cell counts if it is long, no cell around it is inverted, and together they are long in one direction. The
/// slivers that noise makes point every way, and cancel.
template <class Exec>
Stretching count_stretched_cells(Exec& exec, const CellTable& cells, const Fans& fans, const Point* points) {
  return exec.reduce("stretched cells", cells.count, Stretching{}, [=] PLANISH_HD(Index cell, Stretching & found) {
    constexpr double least = elongation_at(3);
    const Tensor own = spread_of(cells.outline(cell, points));
    if (trace(own) * trace(own) < 4 * least * least * determinant(own)) return;
    double common = elongation(own);
    for (int k = 0; k < cells.size(cell); ++k) {
      Tensor sum{0, 0, 0};
      bool valid = true;
      fans.for_each_corner(cells[cell][k], [&](Index corner) {
        const Outline outline = cells.outline(cell_of(corner), points);
        const Tensor spread = spread_of(outline);
        valid = valid && outline.area() > 0;
        sum = sum + (1 / trace(spread)) * spread;
      });
      common = lesser(common, elongation(sum));
      if (!valid || common < least) return;
    }
    ++found.cells;
    const bool movable = (cells.flags[cell] & CellTable::movable) != 0;
    found.in_layers += movable && (cells.size(cell) == 4 || common > elongation_at(5)) ? 1 : 0;
  });
}

}  // namespace planish::detail
