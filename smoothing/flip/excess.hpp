// How many more triangles a node has than equilateral ones would fit into their angles.
#pragma once

#include "mesh/statistics.hpp"
#include "smoothing/flip/barriers.hpp"

namespace planish::detail {

/// The angle at a corner in units of 60 degrees, to a 250th of one. The arctangent is that of Rajan and others (2006).
PLANISH_INLINE double room_at(const WorkingView& mesh, Index corner) {
  const Index node = mesh.cells.node_at(corner);
  const auto [a, b] = edges_at(mesh.positions(), node, mesh.cells.wedge(corner));
  const Tensor metric = mesh.metric != nullptr ? mesh.metric[node] : Tensor{1, 0, 1};
  const double key = angle_key(magnitude(cross(a, b)) * root(determinant(metric)), dot(a, metric * b));
  const double tangent = 2 * (key < 1 ? key : key - 1) - 1;  // of the angle from the middle of its quadrant
  constexpr double bulge = 0.273 / 1.5707963267948966;
  return 1.5 * (key + bulge * tangent * (1 - magnitude(tangent)));
}

/// Counts only the triangles that can change, in the region of this cell.
PLANISH_FUNCTION float excess_beside(const WorkingView& mesh, const Barriers& barriers, Index node, Index cell) {
  double excess = 0;
  mesh.fans.for_each_corner(node, [&](Index corner) {
    const Index other = mesh.cells.cell_of(corner);
    if (barriers.may_change(mesh.cells, other) && barriers.same_region(cell, other))
      excess += 1 - room_at(mesh, corner);
  });
  return static_cast<float>(excess);
}

/// In the place of the excess of a node that has one for each of its regions.
inline constexpr float by_region = std::numeric_limits<float>::infinity();

PLANISH_INLINE float excess_at(const WorkingView& mesh, const Barriers& barriers, Index node) {
  constexpr int regular_valence = 6;
  const int valence = mesh.fans.valence(node);
  if (valence == 0) return 0;
  bool plain = mesh.roles[node] == Role::free;
  if (plain && mesh.cells.width == 3 && barriers.kept_cells == nullptr)
    return static_cast<float>(valence - regular_valence);
  const Index first = mesh.cells.cell_of(mesh.fans.corners[mesh.fans.begin[node]]);
  bool one_region = true;
  mesh.fans.for_each_corner(node, [&](Index corner) {
    plain = plain && barriers.may_change(mesh.cells, mesh.cells.cell_of(corner));
    one_region = one_region && barriers.same_region(first, mesh.cells.cell_of(corner));
  });
  if (plain) return static_cast<float>(valence - regular_valence);
  return one_region ? excess_beside(mesh, barriers, node, first) : by_region;
}

}  // namespace planish::detail
