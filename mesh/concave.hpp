// Polygons that come with a flat or a reflex corner. Their solvers take them as they are, and no move could be judged
// by a quality that is not positive.
#pragma once

#include "mesh/corners.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// A corner of this quality is flat but for rounding, as at a node that hangs on a side.
inline constexpr double flat_corner_quality = 1e-9;

/// Whether two segments cross. Those that only touch do not.
PLANISH_INLINE bool segments_cross(const Point& a, const Point& b, const Point& c, const Point& d) {
  const auto parts = [](const Point& from, const Point& to, const Point& p, const Point& q) {
    const double rounding = flat_corner_quality * dot(to - from, to - from);
    const double one = cross(to - from, p - from), other = cross(to - from, q - from);
    return lesser(one, other) < -rounding && greater(one, other) > rounding;
  };
  return parts(a, b, c, d) && parts(c, d, a, b);
}

PLANISH_FUNCTION bool is_simple_and_concave(const CellTable& cells, const Positions& points, Index cell) {
  if (!cells.is_polygon(cell) || quality_of_corners(cells, points, nullptr, cell) > flat_corner_quality) return false;
  const int size = cells.size(cell);
  const Shadows shadows{points, points[cells[cell][0]],
                        points.curved() ? Axes::round(cells.outward(cell, points)) : Axes{}};
  const auto at = [&](int k) { return shadows[cells[cell][k % size]]; };
  for (int i = 2; i < size; ++i) {
    for (int j = 0; j < i - 1; ++j) {
      if (segments_cross(at(i), at(i + 1), at(j), at(j + 1))) return false;
    }
  }
  return (cells.is_reversed(cell) ? -1 : 1) * cells.stored_area(cell, points) > 0;
}

/// Flags them, and fixes their nodes.
template <class Exec>
void leave_out_concave(Exec& exec, Topology<Exec>& topology, const Positions& points) {
  const CellTable cells = topology.cells();
  auto* roles = reinterpret_cast<std::uint8_t*>(topology.roles.data());
  topology.left_out = static_cast<Index>(count_where(exec, "concave polygons", cells.count, [=] PLANISH_HD(Index cell) {
    if (!is_simple_and_concave(cells, points, cell)) return false;
    cells.flags[cell] |= CellTable::left_out;
    for (int k = 0; k < cells.size(cell); ++k) atomic_store(roles + cells[cell][k], Role::fixed);
    return true;
  }));
}

}  // namespace planish::detail
