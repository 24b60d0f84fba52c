// A field's derivatives at a node, as the mean over its cells, by area. A value that is not finite is missing.
#pragma once

#include "smoothing/fan_walk.hpp"

namespace planish::detail {

/// Twice the area of a cell, from its diagonals; a triangle's last node counts twice.
PLANISH_INLINE double doubled_area(const Spokes& cell) { return cross(cell.opposite, cell.previous - cell.next); }

/// The gradient of the values, value(node), over those of the node's cells that are valid and have them all.
template <class Value>
PLANISH_INLINE Point recovered_gradient(const WorkingView& mesh, Index node, const Value& value) {
  Point sum{0, 0};
  double area = 0;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(mesh.points, node, corner);
    const double first = value(cell.is_triangle ? corner.previous : corner.opposite) - value(node);
    const double second = value(corner.previous) - value(corner.next);
    if (!(doubled_area(cell) > 0 && finite(first + second))) return;
    sum = sum + (second * turned(cell.opposite) - first * turned(cell.previous - cell.next));
    area += doubled_area(cell);
  });
  return area > 0 ? (1 / area) * sum : Point{not_a_number, not_a_number};
}

/// Zero where the gradients are missing.
PLANISH_INLINE Tensor recovered_hessian(const WorkingView& mesh, Index node, const Point* gradients) {
  const Point of_x = recovered_gradient(mesh, node, [&](Index other) { return gradients[other].x; });
  const Point of_y = recovered_gradient(mesh, node, [&](Index other) { return gradients[other].y; });
  return finite(of_x.x) ? Tensor{of_x.x, (of_x.y + of_y.x) / 2, of_y.y} : Tensor{0, 0, 0};
}

/// By how much the change along the node's first edge differs from what the gradients foretell. For a smooth field that
/// is of third order, and for noise it is the noise.
PLANISH_INLINE double roughness(const WorkingView& mesh, Index node, const double* values, const Point* gradients) {
  if (mesh.fans.valence(node) == 0) return not_a_number;
  const Index other = mesh.cells.wedge(mesh.fans.corners[mesh.fans.begin[node]]).next;
  return magnitude(values[other] - values[node] -
                   dot(gradients[node] + gradients[other], mesh.points[other] - mesh.points[node]) / 2);
}

/// What a node's cells are like now.
struct NodeExtent {
  Tensor spread;  ///< twice the mean outer product of its edges
  double area;    ///< its share of the mesh's

  /// In which the edges have the length 1, on average.
  [[nodiscard]] PLANISH_INLINE Tensor metric() const { return (1 / determinant(spread)) * adjugate(spread); }
  /// How many nodes another metric asks for in this one's place.
  [[nodiscard]] PLANISH_INLINE double demand(const Tensor& wanted) const {
    return root(determinant(wanted) * determinant(spread));
  }
};

PLANISH_INLINE NodeExtent extent_of(const WorkingView& mesh, Index node) {
  constexpr double least_share = 1e-12;  // of the trace, so that flat cells give a tensor that has an inverse
  NodeExtent found{{0, 0, 0}, 0};
  int cells = 0;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(mesh.points, node, corner);
    found.spread = found.spread + (outer(cell.next) + outer(cell.previous));
    found.area += magnitude(doubled_area(cell)) / (cell.is_triangle ? 6 : 8);
    ++cells;
  });
  const double least = trace(found.spread) > 0 ? least_share * trace(found.spread) : 1;
  found.spread = (1.0 / greater(cells, 1)) * (found.spread + Tensor{least, 0, least});
  return found;
}

}  // namespace planish::detail
