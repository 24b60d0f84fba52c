// The layers that someone built at a wall, which adapting leaves as they are.
//
// A solver needs their heights and their right angles, and a metric sees neither: in it, a thin cell that is sheared
// flat is as good as an upright one.
#pragma once

#include "smoothing/adapt/recovery.hpp"
#include "smoothing/workspace.hpp"
#include "smoothing/zones.hpp"

namespace planish::detail {

/// Cells that are this many times longer than high are a layer's: anywhere, and lying on a wall. Adapting makes
/// neither.
inline constexpr double layer_stretch = 50;
inline constexpr double wall_layer_stretch = 15;
/// From those, a layer reaches up its columns to cells of this stretch, within rows enough for a growth of 1.1.
inline constexpr double layer_rim_stretch = 3;
inline constexpr int layer_rows = 30;

PLANISH_INLINE std::uint8_t layer_mark(const WorkingView& mesh, Index node) {
  bool sure = false;
  bool likely = false;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(mesh.points, node, corner);
    const double area = cross(cell.next, cell.previous);
    if (!(area > 0)) return;
    const double longest2 = greater(dot(cell.next, cell.next), dot(cell.previous, cell.previous));
    const bool on_wall = mesh.roles[node] != Role::free && mesh.roles[corner.next] != Role::free;
    sure =
        sure || longest2 > layer_stretch * area || (on_wall && dot(cell.next, cell.next) > wall_layer_stretch * area);
    likely = likely || longest2 > layer_rim_stretch * area;
  });
  return zone::mark(sure, likely);
}

/// A column runs along the short edges. So a front that ends on a layer is not taken for more of it.
struct InColumn {
  const Point* points;
  const NodeExtent* extents;

  PLANISH_INLINE bool operator()(Index node, Index other) const {
    const Point edge = points[other] - points[node];
    return 4 * dot(edge, edge) < trace(extents[node].spread);
  }
};

/// Holds the nodes of layers.
template <class Exec>
void hold_layers(Workspace<Exec>& workspace, const NodeExtent* extents) {
  Exec& exec = workspace.exec;
  const WorkingView mesh = workspace.mesh.view();
  const Index nodes = workspace.mesh.topology->node_count;
  workspace.mesh.held = exec.template allocate<std::uint8_t>(nodes);
  std::uint8_t* marks = workspace.mesh.held.data();
  const Index seed = first_where(exec, "seed layers", nodes, [=] PLANISH_HD(Index node) {
    marks[node] = layer_mark(mesh, node);
    return marks[node] == zone::seed;
  });
  if (seed != none) grow_zone(exec, mesh, nodes, marks, layer_rows, InColumn{mesh.points, extents});
  exec.for_each("hold layers", nodes,
                [=] PLANISH_HD(Index node) { marks[node] = zone::has(marks[node]) ? held_by_target : 0; });
}

/// Flags the cells that have a held node and no other that can move, if there are any.
template <class Exec>
void keep_held_cells(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  auto flags = workspace.exec.template allocate<std::uint8_t>(mesh.cells.count);
  std::uint8_t* kept = flags.data();
  const Index first = first_where(workspace.exec, "keep layers", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    bool held = false;
    bool still = true;
    for (int k = 0; k < mesh.cells.size(cell); ++k) {
      const Index node = mesh.cells[cell][k];
      held = held || mesh.held[node] != 0;
      still = still && (mesh.held[node] != 0 || mesh.roles[node] == Role::fixed);
    }
    kept[cell] = held && still ? 1 : 0;
    return held && still;
  });
  if (first != none) workspace.target.kept_cells = workspace.arena.keep(std::move(flags));
}

}  // namespace planish::detail
