// How a node or a cell sees its surroundings when the input is judged: in the mesh's plane, or in one that touches a
// curved surface there. A stretch is a direction of twice the angle, in the axes of whoever sees it.
#pragma once

#include "smoothing/working_view.hpp"

namespace planish::detail {

struct InPlane {
  const Point* points;

  [[nodiscard]] PLANISH_INLINE const Point* of_node(Index /*node*/) const { return points; }
  [[nodiscard]] PLANISH_INLINE const Point* of_cell(Index /*cell*/) const { return points; }

  /// A cell's stretch, or another node's, as a node sees it.
  template <class Stretch>
  static PLANISH_INLINE Stretch from_cell(const Stretch& stretch, Index /*cell*/, Index /*node*/) {
    return stretch;
  }
  template <class Stretch>
  static PLANISH_INLINE Stretch from_node(const Stretch& stretch, Index /*other*/, Index /*node*/) {
    return stretch;
  }
};

struct OnSurface {
  CellTable cells;
  Positions positions;
  const Vector3* cell_normals;
  const Vector3* node_normals;

  [[nodiscard]] PLANISH_INLINE Shadows of_node(Index node) const {
    return {positions, positions[node], Axes::round(node_normals[node])};
  }
  [[nodiscard]] PLANISH_INLINE Shadows of_cell(Index cell) const {
    return {positions, positions[cells[cell][0]], Axes::round(cell_normals[cell])};
  }

  template <class Stretch>
  [[nodiscard]] PLANISH_INLINE Stretch from_cell(const Stretch& stretch, Index cell, Index node) const {
    return carried(stretch, cell_normals[cell], node_normals[node]);
  }
  template <class Stretch>
  [[nodiscard]] PLANISH_INLINE Stretch from_node(const Stretch& stretch, Index other, Index node) const {
    return carried(stretch, node_normals[other], node_normals[node]);
  }

 private:
  /// By the least rotation from one normal to another.
  template <class Stretch>
  static PLANISH_INLINE Stretch carried(Stretch stretch, const Vector3& from, const Vector3& to) {
    const Axes theirs = Axes::round(from), own = Axes::round(to);
    const Point turn = own.flat(theirs.first) - turned(own.flat(theirs.second));
    const double size2 = dot(turn, turn);
    const Point twice =
        size2 > 0 ? (1 / size2) * Point{turn.x * turn.x - turn.y * turn.y, 2 * turn.x * turn.y} : Point{0, 0};
    const Point seen = double{stretch.stretch_x} * twice + double{stretch.stretch_y} * turned(twice);
    stretch.stretch_x = static_cast<float>(seen.x);
    stretch.stretch_y = static_cast<float>(seen.y);
    return stretch;
  }
};

/// `arena` keeps the normals.
template <class Exec>
OnSurface look_at_surface(Exec& exec, const WorkingView& mesh, Index nodes, Arena& arena) {
  Vector3* of_cells = arena.keep(exec.template allocate<Vector3>(mesh.cells.count));
  Vector3* of_nodes = arena.keep(exec.template allocate<Vector3>(nodes));
  exec.for_each("normals of cells", mesh.cells.count,
                [=] PLANISH_HD(Index cell) { of_cells[cell] = unit(mesh.cells.normal(cell, mesh.positions())); });
  exec.for_each("normals of nodes", nodes, [=] PLANISH_HD(Index node) {
    Vector3 sum{0, 0, 0};
    mesh.fans.for_each_corner(node, [&](Index corner) { sum = sum + of_cells[mesh.cells.cell_of(corner)]; });
    of_nodes[node] = unit(sum);
  });
  return {mesh.cells, mesh.positions(), of_cells, of_nodes};
}

}  // namespace planish::detail
