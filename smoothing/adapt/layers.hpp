// The layers that someone built at a wall, which adapting leaves as they are.
//
// A solver needs their heights and their right angles, and a metric sees neither: in it, a thin cell that is sheared
// flat is as good as an upright one.
#pragma once

#include <string>

#include "mesh/warn.hpp"
#include "smoothing/adapt/recovery.hpp"
#include "smoothing/workspace.hpp"
#include "smoothing/zones.hpp"

namespace planish::detail {

/// Cells that are this many times longer than high are a layer's: anywhere, and lying on a wall.
inline constexpr double layer_stretch = 50;
inline constexpr double wall_layer_stretch = 15;
/// Their angles are under 110 degrees.
inline constexpr double layer_bluntness = 0.36;
/// From those, a layer reaches up its columns to cells of this stretch, within rows enough for a growth of 1.1.
inline constexpr double layer_rim_stretch = 3;
inline constexpr int layer_rows = 30;

/// Of a node's cells.
struct Stretches {
  double least = infinity;
  double most = 0;
  double along_wall = 0;

  PLANISH_INLINE Stretches(const WorkingView& mesh, Index node) {
    for_each_cell_at(mesh, node, [&](const Corner& corner) {
      const Spokes cell = spokes_of(mesh.points, node, corner);
      const double area = cross(cell.next, cell.previous);
      const double along = area > 0 ? dot(cell.next, cell.next) / area : 0;
      const double stretch = area > 0 ? greater(along, dot(cell.previous, cell.previous) / area) : 0;
      least = lesser(least, stretch);
      most = greater(most, stretch);
      if (mesh.roles[node] != Role::free && mesh.roles[corner.next] != Role::free)
        along_wall = greater(along_wall, along);
    });
  }
};

/// Slivers are no layer, so all of a node's cells must be thin, and upright.
PLANISH_INLINE std::uint8_t layer_mark(const WorkingView& mesh, Index node) {
  const Stretches cells(mesh, node);
  const bool likely = cells.most > layer_rim_stretch;
  const bool thin = cells.least > (cells.along_wall > wall_layer_stretch ? wall_layer_stretch : layer_stretch);
  return zone::mark(likely && thin && bluntness(mesh, mesh.points, node, mesh.points[node]) < layer_bluntness, likely);
}

/// A layer goes on through thin cells, and up its columns, which run along the short edges. So a front that ends on a
/// layer is not taken for more of it.
struct JoinsLayer {
  WorkingView mesh;
  const NodeExtent* extents;

  PLANISH_INLINE bool operator()(Index node, Index other) const {
    const Point edge = mesh.points[other] - mesh.points[node];
    return 4 * dot(edge, edge) < trace(extents[node].spread) || Stretches(mesh, node).most > wall_layer_stretch;
  }
};

template <class Exec>
Buffer<Exec, std::uint8_t> find_layers(Workspace<Exec>& workspace, const NodeExtent* extents) {
  Exec& exec = workspace.exec;
  const WorkingView mesh = workspace.mesh.view();
  const Index nodes = workspace.mesh.topology->node_count;
  auto holds = exec.template zeros<std::uint8_t>(nodes);
  if (workspace.options.target == Target::shape) return holds;
  std::uint8_t* marks = holds.data();
  const Index seed = first_where(exec, "seed layers", nodes, [=] PLANISH_HD(Index node) {
    marks[node] = layer_mark(mesh, node);
    return marks[node] == zone::seed;
  });
  if (seed != none) grow_zone(exec, workspace.mesh, marks, layer_rows, JoinsLayer{mesh, extents});
  workspace.layer_nodes = count_where(exec, "hold layers", nodes, [=] PLANISH_HD(Index node) {
    marks[node] = zone::has(marks[node]) ? held_by_target : 0;
    return marks[node] != 0 && mesh.roles[node] != Role::fixed;
  });
  return holds;
}

/// Holds the nodes of the layers that the first call finds. Later ones would find those that adapting has made, too.
template <class Exec>
void hold_layers(Workspace<Exec>& workspace, const NodeExtent* extents) {
  if (workspace.layers.size() == 0) workspace.layers = find_layers(workspace, extents);
  workspace.mesh.held = copy_of(workspace.exec, workspace.layers);
  if (workspace.layer_nodes == 0) return;
  warn(workspace.report, Code::stretching_kept,
       std::to_string(workspace.layer_nodes) + " nodes are in layers of thin cells, and stay");
}

/// Flags the cells that have a held node and no other that can move. Returns whether there are any.
template <class Exec>
bool flag_held_cells(Exec& exec, const WorkingView& mesh, std::uint8_t* kept) {
  return none != first_where(exec, "keep layers", mesh.cells.count, [=] PLANISH_HD(Index cell) {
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
}

template <class Exec>
void keep_held_cells(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  auto flags = workspace.exec.template allocate<std::uint8_t>(mesh.cells.count);
  if (flag_held_cells(workspace.exec, mesh, flags.data())) {
    workspace.target.kept_cells = workspace.arena.keep(std::move(flags));
  }
}

}  // namespace planish::detail
