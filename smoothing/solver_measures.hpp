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

  PLANISH_INLINE CellMass(double own_area, const Point& own_centroid) : area(own_area), centroid(own_centroid) {}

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

/// Any cell, unfolded about one of its edges: that runs along x from `from`, and the cell lies on its left or its
/// right.
PLANISH_FUNCTION CellMass mass_beside(const CellTable& cells, const Positions& positions, Index cell, Index from,
                                      const Vector3& edge, bool left) {
  const Index* at = cells[cell];
  const Vector3 up = unit(cells.normal(cell, positions));
  double area = 0;
  Vector3 moment{0, 0, 0};
  for (int k = 2; k < cells.size(cell); ++k) {
    const double part = dot(up, cells.fan_normal(cell, k, positions));
    area += part;
    moment = moment + part * (positions.way(from, at[0]) + positions.way(from, at[k - 1]) + positions.way(from, at[k]));
  }
  return {area, laid_flat(edge, area != 0 ? (1 / area) * moment : moment, left ? 1 : -1).previous};
}

/// For polygons and curved surfaces.
template <class Exec>
SolverMeasures solver_measures_of_any(Exec& exec, const Topology<Exec>& topology, const Positions& positions,
                                      const Positions& unprojected) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  return exec.reduce(
      "solver measures of any", topology.node_count, SolverMeasures{},
      [=] PLANISH_HD(Index node, SolverMeasures & found) {
        found.max_valence = greater(found.max_valence, fans.valence(node));
        fans.for_each_corner(node, [&](Index side) {
          const Index end = cells.stored_wedge(side).next;
          found.min_edge2 = lesser(found.min_edge2, dot(unprojected.way(node, end), unprojected.way(node, end)));
          const Twins twins = twins_of(cells, fans, side);
          if (twins.count != 1 || twins.last > side) return;
          const Vector3 edge = positions.way(node, end);
          found.add(mass_beside(cells, positions, cells.cell_of(side), node, edge, false), {length(edge), 0},
                    mass_beside(cells, positions, cells.cell_of(twins.last), node, edge, true));
        });
      });
}

/// Edges are measured among `plane_points`, and angles and areas among their projections. Cells of second order count
/// as straight.
template <class Exec>
SolverMeasures solver_measures(Exec& exec, const Topology<Exec>& topology, const Positions& positions,
                               const Point* plane_points) {
  if (positions.curved() || topology.has_polygons())
    return solver_measures_of_any(exec, topology, positions, {plane_points, positions.heights});
  const Point* points = positions.points;
  const OwnNodes own = topology.own();
  const WorkingView mesh{.cells = topology.cells(), .fans = topology.fans(), .roles = topology.roles.data()};
  return exec.reduce(
      "solver measures", topology.node_count, SolverMeasures{}, [=] PLANISH_HD(Index node, SolverMeasures & found) {
        if (!own(node)) return;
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
