// Carries the free nodes from their places at rest along with the walls.
#pragma once

#include "smoothing/motion/guides.hpp"
#include "smoothing/motion/wall_tree.hpp"

namespace planish::detail {

/// The size of the cells that cover most of the mesh. Finer ones are at a wall for a reason, so walls carry the mesh
/// rigidly to about this depth.
template <class Exec>
double coarse_cell_size(Exec& exec, const CellTable& cells, const Point* points) {
  const double area = ordered_sum(exec, "area", cells.count,
                                  [=] PLANISH_HD(Index cell) { return magnitude(cells.outline(cell, points).area()); });
  return ordered_sum(exec, "cell sizes", cells.count, [=] PLANISH_HD(Index cell) {
    const double own = magnitude(cells.outline(cell, points).area());
    return own / area * root(own);
  });
}

template <class Exec>
void predict_motion(Workspace<Exec>& workspace) {
  Exec& exec = workspace.exec;
  const Point* rest = workspace.target.rest;
  const double depth = coarse_cell_size(exec, workspace.mesh.topology->cells(), rest);
  place_sliding_nodes(workspace, depth);
  const WorkingView mesh = workspace.mesh.view();
  Arena arena;
  const WallTree tree = build_wall_tree(exec, arena, {mesh, rest}, depth);
  const Carrier carrier(workspace);
  exec.for_each("follow walls", workspace.mesh.topology->free_nodes(), [=] PLANISH_HD(Index node) {
    if (mesh.roles[node] == Role::free) carrier.carry(node, tree.shift_at(rest[node]));
  });
}

}  // namespace planish::detail
