// What a solver feels and cell quality does not show: the shortest edge, and how cells sit beside each other.
#pragma once

#include "mesh/open_sides.hpp"
#include "mesh/statistics.hpp"
#include "smoothing/fan_walk.hpp"

namespace planish::detail {

/// A cell as one of its nodes sees it.
struct CellMass {
  double area;     ///< twice over
  Point centroid;  ///< three times over

  explicit PLANISH_INLINE CellMass(const Spokes& cell)
      : area(cross(cell.next, cell.opposite)), centroid(cell.next + cell.opposite) {
    if (cell.is_triangle) return;
    const double second = cross(cell.opposite, cell.previous);
    area += second;
    centroid = centroid + (area != 0 ? second / area : 0.5) * (cell.previous - cell.next);
  }
};

struct SolverMeasures {
  double min_edge2 = infinity;  ///< squared
  double max_area_ratio = 1;
  double max_skew = 0;  ///< the non-orthogonality, as an `angle_key`
  int max_valence = 0;

  /// Two cells with an edge between them, the second on its left. A flat cell has no ratio of areas.
  PLANISH_INLINE void add(const CellMass& right, const Point& edge, const CellMass& left) {
    // Few pairs come near the greatest so far, and only those are worth a division.
    constexpr double near = 0.999;
    const double small = lesser(magnitude(right.area), magnitude(left.area));
    const double large = greater(magnitude(right.area), magnitude(left.area));
    if (large > near * max_area_ratio * small && small > 0) max_area_ratio = greater(max_area_ratio, large / small);
    const Point link = left.centroid - right.centroid;
    const double sine = magnitude(dot(edge, link));
    const double cosine = cross(edge, link);
    if (cosine < 0 || sine > near * max_skew * (sine + cosine)) max_skew = greater(max_skew, angle_key(sine, cosine));
  }
  PLANISH_INLINE void merge(const SolverMeasures& other) {
    min_edge2 = lesser(min_edge2, other.min_edge2);
    max_area_ratio = greater(max_area_ratio, other.max_area_ratio);
    max_skew = greater(max_skew, other.max_skew);
    max_valence = greater(max_valence, other.max_valence);
  }
};

/// Edges are measured among `plane_points`, and angles and areas among their projections, `points`.
template <class Exec>
SolverMeasures solver_measures(Exec& exec, const Topology<Exec>& topology, const Point* points,
                               const Point* plane_points) {
  const WorkingView mesh{.cells = topology.cells(), .fans = topology.fans(), .roles = topology.roles.data()};
  return exec.reduce(
      "solver measures", topology.node_count, SolverMeasures{}, [=] PLANISH_HD(Index node, SolverMeasures & found) {
        const auto mass_of = [&](const Corner& corner) { return CellMass(spokes_of(points, node, corner)); };
        const auto add_edge = [&](Index end) {
          const Point edge = plane_points[end] - plane_points[node];
          found.min_edge2 = lesser(found.min_edge2, dot(edge, edge));
        };
        if (mesh.roles[node] == Role::free) {
          found.max_valence = greater(found.max_valence, mesh.fans.size(node));
          CellMass last = mass_of(corner_in_slot(mesh, node, mesh.fans.begin[node + 1] - 1));
          return for_each_cell_at(mesh, node, [&](const Corner& corner) {
            const CellMass mass = mass_of(corner);
            add_edge(corner.next);
            found.add(last, points[corner.next] - points[node], mass);
            last = mass;
          });
        }
        found.max_valence = greater(found.max_valence, mesh.fans.valence(node));
        for_each_cell_at(mesh, node, [&](const Corner& corner) {
          add_edge(corner.next);
          if (mesh.roles[corner.next] == Role::free) return;  // which sees to this edge
          const Index before = corner_after(mesh.cells, mesh.fans, corner.next, node);
          if (before != none)
            found.add(mass_of(corner_of(mesh.cells, before)), points[corner.next] - points[node], mass_of(corner));
        });
      });
}

}  // namespace planish::detail
