// What a solver feels and cell quality does not show: the shortest edge, and how cells sit beside each other.
#pragma once

#include "mesh/sides.hpp"
#include "mesh/statistics.hpp"

namespace planish::detail {

struct SolverMeasures {
  double min_edge = infinity;
  double max_area_ratio = 1;
  double max_skew = 0;  ///< the non-orthogonality, as an `angle_key`

  PLANISH_INLINE void merge(const SolverMeasures& other) {
    min_edge = lesser(min_edge, other.min_edge);
    max_area_ratio = greater(max_area_ratio, other.max_area_ratio);
    max_skew = greater(max_skew, other.max_skew);
  }
};

/// The centre of a cell's area, from its first corner.
PLANISH_INLINE Point centroid_offset(const Outline& cell) {
  const Point diagonal = cell.edge[0] + cell.edge[1];
  const Point first = (1.0 / 3) * (cell.edge[0] + diagonal);
  if (cell.size == 3) return first;
  const Point second = (1.0 / 3) * (diagonal - cell.edge[3]);
  const double area = cell.area();
  return first + (area != 0 ? cross(cell.edge[2], cell.edge[3]) / (2 * area) : 0.5) * (second - first);
}

/// Edges are measured among `plane_points`, and angles and areas among their projections, `points`. A flat cell has
/// no ratio of areas.
template <class Exec>
SolverMeasures solver_measures(Exec& exec, const Topology<Exec>& topology, const Point* points,
                               const Point* plane_points) {
  const CellTable cells = topology.cells();
  const Index* twins = twin_sides(exec, topology);
  return exec.reduce(
      "solver measures", cells.count, SolverMeasures{}, [=] PLANISH_HD(Index cell, SolverMeasures & found) {
        const Outline own = cells.stored_outline(cell, points);
        for (int k = 0; k < own.size; ++k) {
          const Index side = cells.corner(cell, k);
          if (twins[side] > side) continue;
          const Index from = cells[cell][k];
          const Index to = cells.stored_wedge(side).next;
          found.min_edge = lesser(found.min_edge, length(plane_points[to] - plane_points[from]));
          if (twins[side] == none) continue;

          const Index neighbour = cells.cell_of(twins[side]);
          const Outline other = cells.stored_outline(neighbour, points);
          const double small = lesser(magnitude(own.area()), magnitude(other.area()));
          const double large = greater(magnitude(own.area()), magnitude(other.area()));
          if (small > 0) found.max_area_ratio = greater(found.max_area_ratio, large / small);

          const Point edge = cells.is_reversed(cell) ? points[from] - points[to] : points[to] - points[from];
          const Point link =
              (points[cells[cell][0]] - points[cells[neighbour][0]]) + (centroid_offset(own) - centroid_offset(other));
          found.max_skew = greater(found.max_skew, angle_key(magnitude(dot(edge, link)), cross(edge, link)));
        }
      });
}

/// The most cells at a node.
template <class Exec>
int greatest_valence(Exec& exec, const Topology<Exec>& topology) {
  const Fans fans = topology.fans();
  return static_cast<int>(greatest_magnitude(exec, "valences", topology.node_count,
                                             [=] PLANISH_HD(Index node) { return 1.0 * fans.valence(node); }));
}

}  // namespace planish::detail
