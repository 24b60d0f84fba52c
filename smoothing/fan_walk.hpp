// The cells round a node of the working mesh, for loops that are not the move.
#pragma once

#include "smoothing/working_view.hpp"

namespace planish::detail {

/// A cell's other nodes, anticlockwise from one of them. A triangle's `opposite` is `none`, and a polygon passes for
/// the quad of its nearest nodes.
struct Corner {
  Index next, opposite, previous;
};

PLANISH_INLINE Corner corner_of(const CellTable& cells, Index corner) {
  const Wedge wedge = cells.wedge(corner);
  return {wedge.next, cells.node_ahead(corner, 2), wedge.previous};
}

/// The ways from a node to the others of one of its cells. A triangle's `opposite` repeats its `previous`.
struct Spokes {
  Point next, opposite, previous;
  bool is_triangle;

  /// A quad's mean edges.
  [[nodiscard]] PLANISH_INLINE Point first_axis() const { return 0.5 * (next + (opposite - previous)); }
  [[nodiscard]] PLANISH_INLINE Point second_axis() const { return 0.5 * (previous + (opposite - next)); }
  [[nodiscard]] PLANISH_INLINE bool is_valid() const {
    return cross(next, previous) > 0 && (is_triangle || (cross(next, opposite) > 0 && cross(opposite, previous) > 0 &&
                                                         cross(previous - opposite, next - opposite) > 0));
  }
};

/// Here and below, `points` is an array of them, or their Shadows.
template <class Points>
PLANISH_INLINE Spokes spokes_of(const Points& points, const Point& at, const Corner& corner) {
  const Point previous = points[corner.previous] - at;
  const bool is_triangle = corner.opposite == none;
  return {points[corner.next] - at, is_triangle ? previous : points[corner.opposite] - at, previous, is_triangle};
}
template <class Points>
PLANISH_INLINE Spokes spokes_of(const Points& points, Index node, const Corner& corner) {
  return spokes_of(points, points[node], corner);
}

/// From a cell's first node.
template <class Points>
PLANISH_INLINE Spokes spokes_of(const CellTable& cells, const Points& points, Index cell) {
  return spokes_of(points, cells[cell][0], corner_of(cells, cells.corner(cell, 0)));
}

/// The cell in a slot of a node's fan, or all `none` for a gap. A closed fan's links are quicker to read than its
/// cells.
PLANISH_INLINE Corner corner_in_slot(const WorkingView& mesh, Index node, Slot slot) {
  const Fans& fans = mesh.fans;
  if (mesh.roles[node] != Role::free) {
    return fans.corners[slot] != none ? corner_of(mesh.cells, fans.corners[slot]) : Corner{none, none, none};
  }
  const Index* link = fans.link(slot);
  const Slot after = slot + 1 < fans.begin[node + 1] ? slot + 1 : fans.begin[node];
  return {link[0], fans.links_per_slot > 1 ? link[1] : none, *fans.link(after)};
}

/// Visits a node's cells in the order of its fan.
template <class Visit>
PLANISH_INLINE void for_each_cell_at(const WorkingView& mesh, Index node, Visit visit) {
  const Slot first = mesh.fans.begin[node];
  const Slot end = mesh.fans.begin[node + 1];
  if (mesh.roles[node] != Role::free) {
    return mesh.fans.for_each_corner(node, [&](Index corner) { visit(corner_of(mesh.cells, corner)); });
  }
  const int stride = mesh.fans.links_per_slot;
  const Index* link = mesh.fans.link(first);
  const Index start = *link;
  Index next = start;
  for (Slot slot = first + 1; slot <= end; ++slot, link += stride) {
    const Index previous = slot < end ? link[stride] : start;
    visit(Corner{next, stride > 1 ? link[1] : none, previous});
    next = previous;
  }
}

/// Visits each cell with the one after it, and the last with the first. In an open fan, those two share no edge.
template <class Visit>
PLANISH_INLINE void for_each_pair_at(const WorkingView& mesh, Index node, Visit visit) {
  if (mesh.fans.size(node) == 0) return;
  const Slot end = mesh.fans.begin[node + 1];
  Corner last = corner_in_slot(mesh, node, end - (mesh.slides(node) && mesh.fans.corners[end - 1] == none ? 2 : 1));
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    visit(last, corner);
    last = corner;
  });
}

PLANISH_FUNCTION int quads_at(const WorkingView& mesh, Index node) {
  int quads = 0;
  if (mesh.cells.width > 3)
    for_each_cell_at(mesh, node, [&](const Corner& corner) { quads += corner.opposite != none ? 1 : 0; });
  return quads;
}

PLANISH_INLINE bool has_four_quads(const WorkingView& mesh, Index node) {
  return mesh.cells.width > 3 && mesh.roles[node] == Role::free && mesh.fans.size(node) == 4 &&
         quads_at(mesh, node) == 4;
}

/// The greatest cotangent by which an angle that a node shapes would exceed a right one, with the node at `at`.
template <class Points>
PLANISH_FUNCTION double bluntness(const WorkingView& mesh, const Points& points, Index node, const Point& at) {
  double most = 0;
  const auto turn = [&](const Point& in, const Point& out) {
    most = greater(most, dot(in, out) / magnitude(cross(in, out)));
  };
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, at, corner);
    turn(-1.0 * cell.previous, cell.next);
    turn(cell.next, cell.opposite - cell.next);
    turn(cell.previous - (cell.is_triangle ? cell.next : cell.opposite), -1.0 * cell.previous);
  });
  return most;
}

}  // namespace planish::detail
